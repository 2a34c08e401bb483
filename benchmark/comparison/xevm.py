"""Upstream's pipeline from xegpu to SPIR-V, which is the peer of the kernels in MLIR."""

import re
from pathlib import Path

import numpy as np

from .commands import Failure, run

LANES = 16  # that a thread counts for in a launch


def to_spirv(source: Path, device: str, output: Path) -> None:
    """The first line of a source at lane level says so."""
    level = "lane" if "Level: lane" in source.read_text().partition("\n")[0] else "workgroup"
    options = f"xegpu-op-level={level} zebin-chip={device} binary-format=bin"
    text = run(["mlir-opt-22", source, f"--gpu-lower-to-xevm-pipeline={options}"], output.parent)
    if not (found := re.search(r'bin = "(\\03\\02#\\07[^"]*)"', text)):
        raise Failure("upstream's pipeline gave no SPIR-V")
    spirv = re.sub(rb"\\(\\|..)", unescape, found[1].encode())
    # MLIR 22 misspells the product of signed bytes.
    output.write_bytes(spirv.replace(b"_s8_s8_matrix_mad", b"_i8_i8_matrix_mad"))


def unescape(escape: re.Match[bytes]) -> bytes:
    return b"\\" if escape[1] == b"\\" else bytes.fromhex(escape[1].decode())


def as_descriptor(file: Path) -> list[str | Path]:
    """The arguments that stand for a matrix. The second is the one that the kernel accesses."""
    rows, columns = np.load(file).shape
    return [file, file, *(f"i64:{number}" for number in (0, rows, columns, columns, 1))]
