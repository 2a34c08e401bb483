#!/usr/bin/python3
"""Times the simulator on a square f16 GEMM, and checks the product against NumPy's.

The time is that of all of genx-run: it also compiles the kernel, and reads and writes the arrays.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).resolve().parent
TILE_ROWS, TILE_COLUMNS = 8, 16


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--bin", type=Path, default=FOLDER.parent / "target/release", metavar="DIR", help="the folder of genx-run")
    add("--size", type=int, default=1024, metavar="N", help="rows and columns of each matrix (default: 1024)")
    add("--jobs", type=int, metavar="N", help="host threads (default: one for each core)")
    add("--checks", default="none", metavar="LIST", help="the checks of genx-run, such as all (default: none)")
    options = parser.parse_args()
    if options.size < 32 or options.size % TILE_COLUMNS:
        parser.error(f"--size must be a multiple of {TILE_COLUMNS}, and at least 32")
    options.program = options.bin.resolve() / "genx-run"
    if not options.program.is_file():
        parser.error(f"there is no {options.program}; `cargo build --release --package genx` makes it")
    return options


def main() -> int:
    options = parse_options()
    size = options.size
    # Eighths this small make every sum exact in f32, so the product must be equal whatever the order of the sums.
    a, b, c = np.random.default_rng(0).integers(-16, 17, (3, size, size)).astype(np.float32) / 8

    command = [options.program, FOLDER / "simulate.ll", "--device", "pvc"]
    command += ["--groups", f"{size // TILE_ROWS},{size // TILE_COLUMNS},1"]
    command += ["--arg", "a.npy", "--arg", "b.npy", "--arg", "c.npy", "--arg", f"i32:{size}"]
    command += ["--out", "2=product.npy", "--stats", "stats.json", "--checks", options.checks, "--strict"]
    command += [] if options.jobs is None else ["--jobs", str(options.jobs)]
    with tempfile.TemporaryDirectory(prefix="genx-simulate-") as name:
        scratch = Path(name)
        np.save(scratch / "a.npy", a.astype(np.float16))
        np.save(scratch / "b.npy", b.astype(np.float16))
        np.save(scratch / "c.npy", c)
        start = time.perf_counter()
        if status := subprocess.run(command, cwd=scratch, check=False).returncode:
            return status
        seconds = time.perf_counter() - start
        product = np.load(scratch / "product.npy")
        instructions = json.loads((scratch / "stats.json").read_text())["instructions"]

    if wrong := np.count_nonzero(product != c + a @ b):
        print(f"{wrong} of {product.size} elements differ from NumPy's", file=sys.stderr)
        return 1
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"{size}x{size}x{size} f16 GEMM, equal to NumPy's: {instructions:,} instructions"
        f" in {seconds:.2f} s ({usage.ru_utime + usage.ru_stime:.2f} s of CPU)"
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
