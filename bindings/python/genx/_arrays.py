"""A caller's array, of any library and layout."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _dlpack

# The driver's `DtypeKind`, by a dtype's name without its number of bits, or else by its whole name.
KINDS = {
    "bool": "Bool",
    "int": "Signed",
    "uint": "Unsigned",
    "float": "Float",
    "complex": "Complex",
    "void": "Raw",
    "record": "Raw",
    "bytes": "Raw",
    "bfloat": "BFloat",
    "float8_e4m3fn": "E4M3",
    "float8_e5m2": "E5M2",
    "float8_e8m0fnu": "E8M0",
}
MOST_BYTES = 1 << 31
MOST_OVERLAP_WORK = 100_000


@dataclass(frozen=True, eq=False)
class Array:
    view: NDArray[Any]
    """The caller's memory."""
    kind: str

    @staticmethod
    def of(value: Any) -> Array:
        if hasattr(value, "__dlpack__") and not isinstance(value, np.ndarray):
            view, name = _dlpack.view(value)
        else:
            view = np.asarray(value if isinstance(value, np.ndarray | np.generic) else _buffer_of(value))
            name = view.dtype.name
        if view.dtype.hasobject:
            raise TypeError("its elements hold Python objects")
        kind = KINDS.get(name.removesuffix(str(8 * view.itemsize)), KINDS.get(name))
        if kind is None:
            raise TypeError(f"no kernel has the dtype {name}; pass the bytes that it should see as uint8")
        return Array(view, kind)

    def describe(self) -> dict[str, Any]:
        """For the worker, with a row-major and little-endian copy of the elements."""
        elements = self.view.astype(self._little_endian(), copy=False).tobytes()
        return {"dtype": {"kind": self.kind, "bytes": self.view.itemsize}, "shape": self.view.shape, "bytes": elements}

    def update(self, before: bytes, after: bytes) -> None:
        """Writes only the elements that differ, since a run in another thread may have written the others."""
        word = f"u{math.gcd(self.view.itemsize, 8)}"
        changed = (np.frombuffer(before, word) != np.frombuffer(after, word)).reshape(*self.view.shape, -1).any(axis=-1)
        np.copyto(self.view, np.frombuffer(after, self._little_endian()).reshape(self.view.shape), where=changed)

    def is_same(self, other: Array) -> bool:
        return self._identity() == other._identity()

    def overlaps(self, other: Array) -> bool:
        try:
            return bool(np.shares_memory(self.view, other.view, MOST_OVERLAP_WORK))  # type: ignore[arg-type]
        except RuntimeError:
            return True

    def overlaps_itself(self) -> bool:
        """Whether two elements may be in one place, as after a broadcast."""
        reach = self.view.itemsize
        for stride, size in sorted(zip(map(abs, self.view.strides), self.view.shape, strict=True)):
            if size > 1 and stride < reach:
                return True
            reach += stride * (size - 1)
        return False

    def _identity(self) -> object:
        view = self.view
        return view.ctypes.data, view.shape, view.strides, view.itemsize, view.dtype.isnative, self.kind

    def _little_endian(self) -> np.dtype[Any]:
        dtype = self.view.dtype
        return dtype if dtype.isnative and not dtype.names else dtype.newbyteorder("<")


def _buffer_of(value: Any) -> memoryview:
    try:
        return memoryview(value)
    except TypeError:
        raise TypeError(f"a {type(value).__name__} is neither a number nor an array") from None
