"""Compiles kernels for Intel GPUs, and runs them in a checking simulator.

    program = genx.compile(Path("saxpy.mlir"), device="pvc")
    program.run("saxpy", 2.5, x, y, groups=4, threads=4)

Neither needs a GPU. Device binaries and cycles need Intel's `ocloc`.
"""

from importlib import metadata as _metadata

from . import opencl
from ._arguments import Image, SharedMemory
from ._diagnostics import (
    ArgumentError,
    CompileError,
    CompileWarning,
    Diagnostic,
    Error,
    Finding,
    FindingError,
    FindingWarning,
    RunError,
)
from ._program import Program, compile
from ._result import Profile, Result

__all__ = [
    "ArgumentError",
    "CompileError",
    "CompileWarning",
    "Diagnostic",
    "Error",
    "Finding",
    "FindingError",
    "FindingWarning",
    "Image",
    "Profile",
    "Program",
    "Result",
    "RunError",
    "SharedMemory",
    "compile",
    "opencl",
]

__version__ = _metadata.version(__name__)

# Tracebacks then show the names that users write.
for _name in __all__:
    if _name.endswith(("Error", "Warning")):
        globals()[_name].__module__ = __name__
