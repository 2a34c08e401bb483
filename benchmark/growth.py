#!/usr/bin/python3
"""Shows how the time and memory to vISA grow from a kernel of 10,000 LLVM instructions to one of 100,000.

The last column is our time to vISA over Intel's time to a zebin, on a kernel of 1,000.
"""

import argparse
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from timing.compilers import Compilers, parse_options, positive, print_row
from timing.shapes import SHAPES, kernel


def write_kernel(path: Path, shape: str, instructions: int) -> None:
    path.write_text(kernel(SHAPES[shape], instructions))


def grow(compilers: Compilers, shape: str, size: int) -> None:
    def source(instructions: int) -> Path:
        path = compilers.scratch / f"{instructions}.ll"
        # Linux counts this process's peak memory as that of each command it starts, so another makes the text.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_kernel, path, shape, instructions).result()
        return path

    tenth = source(size // 10)
    intel, ours = compilers.measure(compilers.intel(tenth), compilers.ours(tenth, "visa"))
    small, large = compilers.measure(*(compilers.ours(source(each), "visa") for each in (size, 10 * size)))
    cells = []
    for before, after in (small.milliseconds, large.milliseconds), (small.megabytes, large.megabytes):
        cells += [f"{before:.0f}", f"{after:.0f}", f"{after / before:.1f}"]
    print_row(shape, compilers.device, *cells, f"{ours.milliseconds / intel.milliseconds:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SHAPES, default=list(SHAPES), help="just these shapes")
    parser.add_argument("--size", type=positive, default=10_000, metavar="N", help="start from N instructions")
    options = parse_options(parser, devices=["pvc"], rounds=3)
    print_row("shape", "device", "ms", "ms at 10x", "growth", "MB", "MB at 10x", "growth", "to Intel")
    with tempfile.TemporaryDirectory(prefix="genx-growth-") as scratch:
        for device in options.device:
            for shape in options.only:
                grow(Compilers(options, device, Path(scratch)), shape, options.size)


if __name__ == "__main__":
    main()
