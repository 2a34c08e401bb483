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
from functools import partial
from pathlib import Path

from comparison.commands import execute
from comparison.suites import count_warnings, run_all

ROOT = Path(__file__).resolve().parent.parent
TESTS = "test/Integration/Dialect/XeGPU"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("checkout", type=Path, help="of IMEX")
    add("--folders", nargs="+", default=["VC", "SG", "WG", "SIMT"], metavar="NAME", help="default: VC SG WG SIMT")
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
    return count_warnings(done.stderr)


def main() -> int:
    options = parse_options()
    return run_all(options.tests, partial(run_test, options), options.jobs)


if __name__ == "__main__":
    sys.exit(main())
