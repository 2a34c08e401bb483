"""The arguments of a launch: what the worker is told of them, and how its results get back into the arrays."""

from __future__ import annotations

import numbers
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arrays import MOST_BYTES, Array
from ._diagnostics import ArgumentError, ErrorKind, error


@dataclass(frozen=True)
class SharedMemory:
    """The argument for a pointer to shared local memory: so many bytes in each group."""

    bytes: int


@dataclass(frozen=True)
class Image:
    """An array as an image. A plain array also serves, where the kernel's type says all that is needed."""

    array: Any
    rank: int | None = None
    """Its dimensions, 1 to 3. If the array has one more, that is the channels."""
    normalized: bool = False
    """Whether its integers stand for floats from 0 or -1 to 1."""


class Arguments:
    def __init__(self, kernel: str, values: Sequence[Any]) -> None:
        self._kernel = kernel
        self._arrays: dict[int, Array] = {}
        self.described: list[dict[str, Any]] = []
        for index, value in enumerate(values):
            try:
                self.described.append(self._describe(index, value))
            except (TypeError, ValueError, OverflowError, BufferError, RuntimeError) as fault:
                raise fault if isinstance(fault, ArgumentError) else self._refusal(index, str(fault)) from None

    def update(self, changed: dict[int, bytes]) -> None:
        """Changes all these arrays, or none."""
        for index in changed:
            array = self._arrays[index]
            if not array.view.flags.writeable:
                raise self._refusal(index, "the kernel writes to it, but it is read-only")
            if array.overlaps_itself():
                raise self._refusal(index, "the kernel writes to it, but its elements overlap; pass a copy")
            for other, neighbour in self._arrays.items():
                if other != index and array.overlaps(neighbour):
                    cause = f"the kernel writes to it, but it overlaps argument {other} without being the same view"
                    raise self._refusal(index, cause, "unsupported")
        for index, elements in changed.items():
            self._arrays[index].update(self.described[index]["array"]["bytes"], elements)

    def _describe(self, index: int, value: Any) -> dict[str, Any]:
        if isinstance(value, SharedMemory):
            if not (isinstance(value.bytes, numbers.Integral) and 0 <= value.bytes < MOST_BYTES):
                raise ValueError(f"{value.bytes!r} is not a size of shared local memory")
            return {"shared": int(value.bytes)}
        if isinstance(value, list | tuple) or _is_number(value):
            lanes = value if isinstance(value, list | tuple) else [value]
            return {"numbers": [part for lane in lanes for part in _describe_number(lane)]}
        image = None
        if isinstance(value, Image):
            if value.rank not in (None, 1, 2, 3):
                raise ValueError(f"an image has 1 to 3 dimensions, not {value.rank!r}")
            value, image = value.array, {"rank": value.rank and int(value.rank), "normalized": bool(value.normalized)}
        array = Array.of(value)
        if array.view.nbytes > MOST_BYTES:
            raise self._refusal(index, f"it has {array.view.nbytes} bytes, and the limit is {MOST_BYTES}", "limit")
        for earlier, other in self._arrays.items():
            if array.is_same(other) and image == self.described[earlier]["array"]["image"]:
                return {"same": earlier}
        self._arrays[index] = array
        return {"array": array.describe() | {"image": image}}

    def _refusal(self, index: int, cause: str, kind: ErrorKind = "bad_input") -> ArgumentError:
        return ArgumentError(error(f"argument {index} of kernel '{self._kernel}': {cause}", kind))


def _is_number(value: Any) -> bool:
    return isinstance(value, numbers.Number | np.generic) and not isinstance(value, np.flexible | np.datetime64)


def _describe_number(value: Any) -> list[dict[str, Any]]:
    """A complex number is two lanes."""
    if not _is_number(value):
        raise TypeError(f"the lanes of a vector are numbers, not {type(value).__name__}; for a buffer, pass an array")
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, numbers.Integral):
        return [{"digits": str(int(value))}]
    parts = [value.real, value.imag] if isinstance(value, complex) else [float(value)]
    return [{"float_bits": int.from_bytes(struct.pack("<d", part), "little")} for part in parts]
