"""What the tests compile."""

import functools
import subprocess
from pathlib import Path

import genx

ROOT = Path(__file__).resolve().parents[2]
SAXPY = ROOT / "examples/saxpy.mlir"


def source(parameters, body):
    """The body starts on line 3."""
    start = f"gpu.module @m {{ gpu.func @k({parameters}) kernel {{\n%c0 = arith.constant 0 : index"
    return f"{start}\n{body}\ngpu.return }} }}"


@functools.cache
def kernel(parameters, body, **options):
    """A function that runs it."""
    return functools.partial(genx.compile(source(parameters, body), device="pvc", **options).run, "k")


def widen(element):
    """From a 4 x 8 array of this type to one of floats."""
    given, wide = f"memref<4x8x{element}>", "memref<4x8xf32>"
    return kernel(
        f"%in: {given}, %out: {wide}",
        f"""%row = gpu.thread_id x
        %x = vector.load %in[%row, %c0] : {given}, vector<8x{element}>
        %wide = arith.extf %x : vector<8x{element}> to vector<8xf32>
        vector.store %wide, %out[%row, %c0] : {wide}, vector<8xf32>""",
    )


def double(element="f32"):
    """Doubles a 4 x 8 array in place."""
    given = f"memref<4x8x{element}>"
    run = kernel(
        f"%data: {given}",
        f"""%row = gpu.thread_id x
        %x = vector.load %data[%row, %c0] : {given}, vector<8x{element}>
        %twice = arith.addf %x, %x : vector<8x{element}>
        vector.store %twice, %data[%row, %c0] : {given}, vector<8x{element}>""",
    )
    return functools.partial(run, threads=4)


def spirv_of_opencl(text, folder):
    (folder / "k.cl").write_text(text)
    command = "ocloc compile -q -spv_only -device pvc -options -g -output_no_suffix -file k.cl"
    subprocess.run(command.split(), cwd=folder, check=True)
    return folder / "k.spv"
