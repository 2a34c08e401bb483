import os
import subprocess
import sys
from pathlib import Path

import genx
import pytest
from kernels import spirv_of_opencl

SCALE = "kernel void scale(global float *x, float a) { x[get_global_id(0)] *= a; }"
HOST = """
import numpy as np, pyopencl as cl
context = cl.Context(cl.get_platforms()[0].get_devices())
queue, data = cl.CommandQueue(context), np.arange(64, dtype="f4")
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=data)
cl.Program(context, open("k.spv", "rb").read()).build().scale(queue, (64,), (32,), buffer, np.float32(3))
cl.enqueue_copy(queue, data, buffer)
print(context.devices[0].name, (data == 3 * np.arange(64)).all())
"""


@pytest.mark.parametrize(
    "command",
    [
        [sys.executable, "-c", f"import genx; genx.opencl.enable('bmg', strict=True)\n{HOST}"],
        [Path(sys.executable).with_name("genx-run"), "--device=bmg", "--", sys.executable, "-c", HOST],
    ],
    ids=["enable", "genx-run"],
)
def test_pyopencl_runs_spirv(command, tmp_path):
    spirv_of_opencl(SCALE, tmp_path)
    environment = os.environ | {"PATH": "", "TMPDIR": str(tmp_path), "PYOPENCL_NO_CACHE": "1"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
    assert (done.stdout, done.stderr) == ("Intel(R) bmg in the genx simulator True\n", "")
    assert not list(tmp_path.glob("genx*"))


def test_debians_ocloc_can_build_for_comparison(tmp_path):
    spirv_of_opencl(SCALE, tmp_path)
    command = [Path(sys.executable).with_name("genx-run"), "--device=pvc", "--intel", "--", sys.executable, "-c", HOST]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).endswith(" True\n")


def test_an_unknown_device_is_refused():
    with pytest.raises(genx.ArgumentError, match="unknown device 'h100'; the devices are skl, "):
        genx.opencl.enable("h100")
