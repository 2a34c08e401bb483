"""DLPack tensors as NumPy arrays. NumPy's own `from_dlpack` lacks bf16 and fp8, and before 2.1 is read-only."""

from __future__ import annotations

import ctypes
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

# The CPU's memory, and what CUDA and ROCm have pinned of it.
HOST_DEVICES = (1, 3, 11)
READ_ONLY, IS_COPIED = 1, 2
# By type code, as NumPy and ml_dtypes name them.
SIZED_NAMES = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
NAMES = {6: "bool", 10: "float8_e4m3fn", 12: "float8_e5m2", 14: "float8_e8m0fnu"}


class Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class VersionedTensor(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("manager", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("tensor", Tensor),
    )


_name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_open = ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def view(exporter: Any) -> tuple[NDArray[Any], str]:
    """The tensor's own memory as an array of raw elements, and the name of their dtype."""
    # PyTorch exports such a view without its sign.
    if hasattr(exporter, "is_neg") and exporter.is_neg():
        raise TypeError("the tensor is negated lazily; call resolve_neg()")
    try:
        capsule = exporter.__dlpack__(max_version=(1, 0))
    except TypeError:
        # The protocol's way to tell an exporter from before its version 1.
        capsule = exporter.__dlpack__()
    if _name_of(capsule) == b"dltensor_versioned":
        versioned = VersionedTensor.from_address(_open(capsule, b"dltensor_versioned"))
        tensor, is_read_only = versioned.tensor, bool(versioned.flags & (READ_ONLY | IS_COPIED))
    else:
        tensor, is_read_only = Tensor.from_address(_open(capsule, b"dltensor")), False
    if tensor.device_type not in HOST_DEVICES:
        raise TypeError("the tensor is not in the CPU's memory")
    name = f"{SIZED_NAMES[tensor.code]}{tensor.bits}" if tensor.code in SIZED_NAMES else NAMES.get(tensor.code)
    if name is None or tensor.lanes != 1 or tensor.bits % 8:
        raise TypeError(f"no kernel has the tensor's type (DLPack's code {tensor.code}); view it as uint8")
    width, shape = tensor.bits // 8, tuple(tensor.shape[: tensor.ndim])
    if 0 in shape:
        return np.empty(shape, f"V{width}"), name
    interface = {
        "version": 3,
        "typestr": f"|V{width}",
        "shape": shape,
        "strides": tuple(width * stride for stride in tensor.strides[: tensor.ndim]) if tensor.strides else None,
        "data": (tensor.data + tensor.byte_offset, is_read_only),
    }
    # The array keeps the capsule, which frees the tensor in the end, since we do not mark it as used.
    return np.asarray(SimpleNamespace(__array_interface__=interface, capsule=capsule)), name
