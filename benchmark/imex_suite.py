#!/usr/bin/python3
"""Runs the XeGPU integration tests of intel/mlir-extensions (IMEX), unmodified, in the simulator.

A test whose RUN lines use FileCheck runs as a whole program, and its output must match its CHECK
lines. Any other is only compiled. The level and the size of the register file come from the RUN
lines. The checks' findings are listed for each test. The exit status is 1 if a test fails.
"""

import argparse
import os
import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from comparison.commands import Failure, execute

ROOT = Path(__file__).resolve().parent.parent
TESTS = "test/Integration/Dialect/XeGPU"


@dataclass
class Result:
    folder: str
    passes: bool
    note: str


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("checkout", type=Path, help="of IMEX")
    add("--folders", nargs="+", default=["VC", "SG", "WG"], metavar="NAME", help="default: VC SG WG")
    add("--only", default="", metavar="REGEX", help="just the tests whose names match")
    add("--device", default="pvc", help="default: pvc")
    add("--checks", help="as for genx-run")
    add("--bin", type=Path, default=ROOT / "target/release", metavar="DIR", help="the compiler's executables")
    add("--timeout", type=int, default=300, metavar="SECONDS", help="for each test (default: 300)")
    add("--jobs", type=int, default=os.cpu_count(), metavar="N")
    options = parser.parse_args()
    options.bin, tests = options.bin.resolve(), options.checkout.resolve() / TESTS
    files = (file for folder in options.folders for file in sorted((tests / folder).glob("*.mlir")))
    options.tests = [file for file in files if re.search(options.only, file.name)]
    if not options.tests:
        parser.error(f"no tests in {tests}")
    return options


def run_test(options: argparse.Namespace, test: Path) -> list[str]:
    """Returns what is worth saying about its success."""
    recipe = " ".join(re.findall(r"//\s*RUN:(.*)", test.read_text()))
    level = re.search(r"xegpu-op-level=(\w+)", recipe)
    flags = [test.name, "--device", options.device, "--xegpu-op-level", level[1] if level else "thread"]
    flags += ["--large-grf"] * ("large-register-file" in recipe)

    def step(*command: str | Path, given: str = "") -> subprocess.CompletedProcess[str]:
        return execute(command, test.parent, given=given, seconds=options.timeout)

    if "filecheck" not in recipe.lower():
        step(options.bin / "genx-translate", *flags)
        return ["only compiled"]
    flags += ["--checks", options.checks] * bool(options.checks)
    done = step(options.bin / "genx-run", *flags, "--entry", "main")
    step("FileCheck-22", test.name, given=done.stdout)
    warnings = Counter(re.findall(r"warning: (?:kernel '\w+':? )?(?:\d+ of \d+ )?([^:;,\d\n]*)", done.stderr))
    return [f"{count} x {warning.strip()}" for warning, count in warnings.items()]


def measure(options: argparse.Namespace, test: Path) -> Result:
    start = time.monotonic()
    try:
        notes = run_test(options, test)
    except Failure as failure:
        return Result(test.parent.name, False, str(failure))
    return Result(test.parent.name, True, ", ".join([f"{time.monotonic() - start:.1f} s", *notes]))


def main() -> int:
    options = parse_options()
    results: list[Result] = []
    with ThreadPoolExecutor(options.jobs) as pool:
        for test, result in zip(options.tests, pool.map(partial(measure, options), options.tests), strict=True):
            print(f"{'passes' if result.passes else 'FAILS '} {result.folder}/{test.name}: {result.note}", flush=True)
            results.append(result)
    passed = Counter(result.folder for result in results if result.passes)
    for folder, count in Counter(result.folder for result in results).items():
        print(f"{folder}: {passed[folder]} of {count}")
    print(f"{passed.total()} of {len(results)} pass")
    return int(passed.total() < len(results))


if __name__ == "__main__":
    sys.exit(main())
