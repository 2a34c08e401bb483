#!/usr/bin/python3
"""Times the simulator on a square f16 GEMM, and checks the product against NumPy's.

It runs as vISA and as a device binary. A time is that of all of genx-run, which also reads and
writes the arrays. Both forms are compiled beforehand.
"""

import argparse
import os
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
from comparison.commands import Failure, produce, run

FOLDER = Path(__file__).resolve().parent
TILE_ROWS, TILE_COLUMNS = 8, 16
FORMS = {"vISA": ("visa", "gemm.visaasm"), "machine code": ("zebin", "gemm.zebin")}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--bin", type=Path, default=FOLDER.parent / "target/release", metavar="DIR", help="the folder of genx-run")
    add("--size", type=int, default=1024, metavar="N", help="rows and columns of each matrix (default: 1024)")
    add("--jobs", type=int, metavar="N", help="host threads (default: one for each core)")
    add("--checks", default="none", metavar="LIST", help="the checks of genx-run, such as all (default: none)")
    add("--rounds", type=int, default=3, metavar="N", help="timed runs of each form (default: 3)")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if options.size < 32 or options.size % TILE_COLUMNS:
        parser.error(f"--size must be a multiple of {TILE_COLUMNS}, and at least 32")
    options.bin = options.bin.resolve()
    if not (program := options.bin / "genx-run").is_file():
        parser.error(f"there is no {program}; `cargo build --release --package genx` makes it")
    return options


def time_run(options: argparse.Namespace, file: str, scratch: Path) -> float:
    size = options.size
    command = [options.bin / "genx-run", file, "--device", "pvc"]
    command += ["--groups", f"{size // TILE_ROWS},{size // TILE_COLUMNS},1"]
    command += ["--arg", "a.npy", "--arg", "b.npy", "--arg", "c.npy", "--arg", f"i32:{size}"]
    command += ["--out", "2=product.npy", "--checks", options.checks, "--strict"]
    command += [] if options.jobs is None else ["--jobs", str(options.jobs)]
    return produce(command, scratch / "product.npy") / 1000


def measure(options: argparse.Namespace, scratch: Path) -> dict[str, float]:
    """The median seconds of each form. They take turns."""
    # Eighths this small make every sum exact in f32, so the product must be equal whatever the order of the sums.
    a, b, c = np.random.default_rng(0).integers(-16, 17, (3, options.size, options.size)).astype(np.float32) / 8
    np.save(scratch / "a.npy", a.astype(np.float16))
    np.save(scratch / "b.npy", b.astype(np.float16))
    np.save(scratch / "c.npy", c)
    expected = c + a @ b
    ocloc = run([FOLDER.parent / "scripts/current-ocloc"], scratch).strip()
    for kind, file in FORMS.values():
        command = [options.bin / "genx-translate", FOLDER / "simulate.ll", "--device", "pvc", "--emit", kind]
        produce([*command, "-o", file], scratch / file, {**os.environ, "GENX_OCLOC": ocloc})
    samples: dict[str, list[float]] = {form: [] for form in FORMS}
    for _ in range(options.rounds):
        for form, (_, file) in FORMS.items():
            samples[form].append(time_run(options, file, scratch))
            if wrong := np.count_nonzero(np.load(scratch / "product.npy") != expected):
                raise Failure(f"as {form}, {wrong} of {expected.size} elements differ from NumPy's")
    return {form: statistics.median(seconds) for form, seconds in samples.items()}


def main() -> int:
    options = parse_options()
    try:
        with tempfile.TemporaryDirectory(prefix="genx-simulate-") as scratch:
            visa, machine = measure(options, Path(scratch)).values()
    except Failure as failure:
        print(failure, file=sys.stderr)
        return 1
    print(
        f"{options.size}x{options.size}x{options.size} f16 GEMM, equal to NumPy's: {visa:.2f} s as vISA,"
        f" {machine:.2f} s as machine code, which is {visa / machine:.2f} of the speed"
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
