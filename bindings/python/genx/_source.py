"""What can be compiled."""

from __future__ import annotations

import os
import re
from typing import Any, Protocol

from ._diagnostics import ArgumentError, error

# One past the compiler's limit, which is then refused. A device or a pipe may never end.
MOST_BYTES = (1 << 28) + 1
FILE_NAME = re.compile(r"[^\n;{]*\.(mlir|mlirbc|ll|bc|spv)")


class MlirModule(Protocol):
    """A module or an op of MLIR's Python bindings."""

    @property
    def operation(self) -> Any: ...


Source = str | bytes | bytearray | memoryview | os.PathLike[str] | MlirModule


def read(source: Source, name: str | None, default_name: str) -> dict[str, Any]:
    """Its name in messages, and its bytes."""
    if isinstance(source, os.PathLike):
        with open(source, "rb") as file:
            default_name, data = os.fsdecode(source), file.read(MOST_BYTES)
    elif isinstance(source, str):
        if FILE_NAME.fullmatch(source):
            raise ArgumentError(error(f"a string is the text to compile; for a file, pass pathlib.Path({source!r})"))
        data = source.encode(errors="replace")
    elif isinstance(source, bytes | bytearray | memoryview):
        data = bytes(source)
    elif hasattr(source, "operation"):
        # Text passes between versions of MLIR more often than bytecode does.
        data = source.operation.get_asm(enable_debug_info=True).encode()
    else:
        raise ArgumentError(error(f"a source is text, bytes, a path or an MLIR module, not {type(source).__name__}"))
    return {"name": str(name or default_name).encode(errors="replace").decode(), "bytes": data}
