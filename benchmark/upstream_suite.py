#!/usr/bin/python3
"""Runs MLIR's own integration tests of the gpu and xegpu dialects as whole programs in the simulator.

Each output must match the test's CHECK lines. A test that needs another vendor's dialect, or that checks what another
vendor's tools print, is left out. The exit status is 1 if a test fails.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from comparison.commands import execute, run
from comparison.suites import count_warnings, run_all

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ["mlir/test/Integration/Dialect/XeGPU", "mlir/test/Integration/GPU"]
OF_OTHERS = re.compile(r"\b(?:nvvm|nvgpu|rocdl|amdgpu)\.\w|clusters in|-debug-only|Command buffer submit time")
# What the runtimes for Vulkan, SPIR-V and ROCm offer their tests.
FILL = re.compile(r"func\.func private (@fill\w+)\(%\w+ : (memref<([?x]+)\w+>), %\w+ : (\w+)\)")
DEVICE_VIEW = re.compile(r"func\.func private (@mgpuMemGetDeviceMemRef\w+)\(%\w+ : (memref<[^>]+>)\).*")
# The first two also let kernels reach any of the host's memory.
ALLOCATION = re.compile(r"(%\w+) = memref\.alloc\(\) : (memref<(?:\d+x)+(\w+)>)")
REGISTERED = r"\g<0> \1_any = memref.cast \1 : \2 to memref<*x\3> gpu.host_register \1_any : memref<*x\3>"
LOWER_ASYNC = "--gpu-kernel-outlining --async-to-async-runtime --async-runtime-ref-counting --convert-async-to-llvm"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("checkout", type=Path, help="of llvm-project 22")
    add("--only", default="", metavar="REGEX", help="just the tests whose names match")
    add("--device", default="pvc", help="default: pvc")
    add("--bin", type=Path, default=ROOT / "target/release", metavar="DIR", help="the compiler's executables")
    add("--jobs", type=int, default=os.cpu_count(), metavar="N")
    options = parser.parse_args()
    files = (file for folder in FOLDERS for file in sorted((options.checkout.resolve() / folder).rglob("*.mlir")))
    options.tests = [it for it in files if re.search(options.only, it.name) and not OF_OTHERS.search(it.read_text())]
    if not options.tests:
        parser.error(f"no tests in {options.checkout}")
    return options


def define_fill(declaration: re.Match[str]) -> str:
    name, memref, sizes, element = declaration.groups()
    axes = range(sizes.count("?"))
    numbers = "".join(f"%c{number} = arith.constant {number} : index " for number in range(3))
    loops = "".join(
        f"%n{i} = memref.dim %all, %c{i} : {memref} scf.for %i{i} = %c0 to %n{i} step %c1 {{ " for i in axes
    )
    store = f"memref.store %value, %all[{', '.join(f'%i{axis}' for axis in axes)}] : {memref}"
    return f"func.func {name}(%all: {memref}, %value: {element}) {{ {numbers}{loops}{store} {'}' * len(axes)} return }}"


def run_test(options: argparse.Namespace, test: Path) -> list[str]:
    text = test.read_text()
    level = re.search(r"xegpu-op-level=(\w+)", text)
    flags = ["--device", options.device, "--xegpu-op-level", level[1] if level else "lane", "--entry", "main"]
    program = DEVICE_VIEW.sub(r"func.func \1(%all: \2) -> \2 { return %all : \2 }", FILL.sub(define_fill, text))
    if test.parent.name in ["Vulkan", "SPIRV"]:
        program = ALLOCATION.sub(REGISTERED, program)
    if "async.execute" in text:
        program = execute(["mlir-opt-22", *LOWER_ASYNC.split()], ROOT, given=program).stdout
        flags += ["--shared-libs", run(["llvm-config-22", "--libdir"], ROOT).strip() + "/libmlir_async_runtime.so"]
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / test.name).write_text(program)
        command = [options.bin.resolve() / "genx-run", test.name, *flags]
        if "2>&1" in text:  # It checks the messages of a run that fails.
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            done.stdout += done.stderr
        else:
            done = execute(command, Path(folder))
    if "CHECK" in text:
        execute(["FileCheck-22", test.name], test.parent, given=done.stdout)
    return count_warnings(done.stderr)


def main() -> int:
    options = parse_options()
    return run_all(options.tests, partial(run_test, options), options.jobs)


if __name__ == "__main__":
    sys.exit(main())
