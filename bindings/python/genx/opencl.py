"""genx's OpenCL driver, whose one device is the simulator, for PyOpenCL and other hosts in this process."""

import atexit
import functools
import os
import shutil
import subprocess
import tempfile

from ._diagnostics import ArgumentError, error
from ._worker import TOOLS, programs

__all__ = ["enable"]


def enable(device: str = "pvc", *, strict: bool = False) -> None:
    """Makes the simulator the OpenCL device of this process and its children. Call it before any use of OpenCL.

    The driver builds programs from SPIR-V, and writes findings to standard error. With `strict`, they fail the launch.
    """
    listing = subprocess.run(
        [programs() / TOOLS, "genx-run", "--list-devices"], capture_output=True, text=True, check=True
    )
    rows = [line.split() for line in listing.stdout.splitlines()[1:]]
    if not any(device in (row[0], *row[3:]) for row in rows):
        raise ArgumentError(error(f"unknown device {device!r}; the devices are {', '.join(row[0] for row in rows)}"))
    os.environ.pop("OCL_ICD_FILENAMES", None)
    os.environ.update(
        OCL_ICD_VENDORS=_vendors(),
        GENX_DEVICE=device,
        GENX_STRICT=str(int(strict)),
        GENX_COMPILER=str(programs() / "genx-ocloc"),
    )


@functools.cache
def _vendors() -> str:
    """A folder with the driver, which lasts as long as the process that has made it."""
    folder, owner = tempfile.mkdtemp(prefix="genx-opencl-"), os.getpid()

    @atexit.register
    def remove() -> None:
        if os.getpid() == owner:
            shutil.rmtree(folder, ignore_errors=True)

    subprocess.run([programs() / TOOLS, "genx-run", "--install-driver", folder], check=True)
    return folder
