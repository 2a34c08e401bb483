#!/usr/bin/python3
"""Builds the SYCL programs in a folder with DPC++, and runs them in the simulator.

A program is a .cpp file with lit's RUN lines, as Intel's ESIMD tests are, or else one with a
`main`, as XeTLA's examples are. It passes if it exits with 0.

  --check   runs its vISA, with the checks
  --cycles  runs our machine code and that of Intel's compiler, and compares the estimated cycles

With neither, both are done. DPC++ is installed from conda-forge on first use, which needs
micromamba and 3.4 GB. The exit status is 1 if a program fails. docs/reference/benchmark.md has examples.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from comparison.commands import run
from suite.programs import FEATURES, Program, find
from suite.shell import Shell
from suite.trial import Result, measure

ROOT = Path(__file__).resolve().parent.parent


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("folder", type=Path)
    add("--flags", default="", help="more flags for icpx, as in --flags='-std=c++20 -I/path'")
    add("--device", nargs="+", choices=FEATURES, default=["pvc", "bmg"], help="default: pvc bmg")
    add("--only", default="", metavar="REGEX", help="just the programs whose paths match")
    add("--check", action="store_true")
    add("--cycles", action="store_true")
    add("--bin", type=Path, default=ROOT / "target/release", metavar="DIR", help="the compiler's executables")
    add("--work", type=Path, default=ROOT / "target/sycl-suite", metavar="DIR", help="for the builds and the logs")
    add("--timeout", type=int, default=300, metavar="SECONDS", help="for each run (default: 300)")
    add("--jobs", type=int, default=os.cpu_count(), metavar="N")
    options = parser.parse_args()
    options.steps = [step for step in ("check", "cycles") if getattr(options, step)] or ["check", "cycles"]
    options.bin, options.work = options.bin.resolve(), options.work.resolve()
    options.programs = [each for each in find(options.folder.resolve()) if re.search(options.only, each.name)]
    if not options.programs:
        parser.error(f"no programs in {options.folder}")
    return options


def print_result(result: Result) -> None:
    figures = ""
    if result.ours and result.intel and (ratio := result.ratio()):
        figures = f"{result.ours.cycles:>12} /{result.intel.cycles:>12} cycles = {ratio:.3f}"
    notes = ["spills, and Intel's does not"] * result.spills_alone()
    notes += [f"{result.findings} findings"] * (result.findings > 0) + [result.reason]
    print(f"{result.program:48} {result.device:5} {result.verdict:14} {figures} {' '.join(notes)}".rstrip(), flush=True)


def summary(results: list[Result]) -> str:
    passed, failed, unbuilt = ([r for r in results if r.verdict == v] for v in ("passes", "FAILS", "does not build"))
    text = f"{len(passed)} of {len(passed + failed)} pass; {len(unbuilt)} more do not build"
    if ratios := {result.program: ratio for result in passed if (ratio := result.ratio())}:
        worst = max(ratios, key=lambda name: ratios[name])
        text += (
            f"\n  cycles of {len(ratios)}, ours/Intel's: geomean {statistics.geometric_mean(ratios.values()):.3f},"
            f" median {statistics.median(ratios.values()):.3f}, worst {ratios[worst]:.3f} ({worst});"
            f" {sum(result.spills_alone() for result in passed)} spill where Intel's does not"
        )
    return text


def main() -> int:
    options = parse_options()
    dpcpp = Path(subprocess.run([ROOT / "scripts/dpcpp"], stdout=subprocess.PIPE, text=True, check=True).stdout.strip())
    if "cycles" in options.steps:
        os.environ["GENX_OCLOC"] = run([ROOT / "scripts/current-ocloc"], ROOT).strip()

    def on_each_device(program: Program) -> list[Result]:
        shell = Shell(program, options.work / program.name, dpcpp)
        return [measure(options, shell, device) for device in options.device]

    results: list[Result] = []
    with ThreadPoolExecutor(options.jobs) as pool:
        for of_program in pool.map(on_each_device, options.programs):
            for result in of_program:
                print_result(result)
            results += of_program
    for device in options.device:
        print(f"{device}: {summary([result for result in results if result.device == device])}")
    return int(any(result.verdict == "FAILS" for result in results))


if __name__ == "__main__":
    sys.exit(main())
