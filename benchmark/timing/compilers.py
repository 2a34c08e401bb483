"""Runs of the two compilers, and what each costs."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

Command = Sequence[str | Path]


@dataclass
class Cost:
    milliseconds: float
    megabytes: float


@dataclass
class Compilers:
    """Both compilers for one device. They write into `scratch`."""

    options: argparse.Namespace
    device: str
    scratch: Path

    def ours(self, source: Path, emit: str) -> Command:
        translate = [self.options.bin / "genx-translate", source, "--device", self.device]
        return [*translate, "--ocloc", self.options.ocloc, "--emit", emit, "-o", "ours"]

    def intel(self, source: Path) -> Command:
        """Intel's compiler reads only bitcode, which is made beforehand."""
        self.run(["llvm-as-14", source, "-o", "source.bc"])
        command = [self.options.ocloc, "compile", "-file", "source.bc", "-llvm_input", "-device", self.device]
        return [*command, "-options", "-vc-codegen", "-output", "intel", "-output_no_suffix"]

    def measure(self, *commands: Command) -> list[Cost]:
        """The median time and the most memory, over rounds in which the commands take turns."""
        rounds = [[self.run(command) for command in commands] for _ in range(self.options.rounds)]
        return [
            Cost(statistics.median(cost.milliseconds for cost in costs), max(cost.megabytes for cost in costs))
            for costs in zip(*rounds, strict=True)
        ]

    def run(self, command: Command) -> Cost:
        """Includes the programs that the command starts. Exits if it fails."""
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            start = time.perf_counter()
            with subprocess.Popen(command, cwd=self.scratch, stdout=log, stderr=log) as process:
                _, status, usage = os.wait4(process.pid, 0)
                process.returncode = os.waitstatus_to_exitcode(status)
            elapsed = time.perf_counter() - start
            if process.returncode:
                log.seek(0)
                sys.exit(f"{' '.join(map(str, command))} exited with {process.returncode}:\n{log.read()}")
        seconds = usage.ru_utime + usage.ru_stime if self.options.cpu else elapsed
        return Cost(1000 * seconds, usage.ru_maxrss / 1024)


def print_row(name: str, device: str, *cells: str) -> None:
    print(f"{name:22}{device:6}" + "".join(cell.rjust(10) for cell in cells), flush=True)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_options(parser: argparse.ArgumentParser, devices: list[str], rounds: int) -> argparse.Namespace:
    """Adds the options that both benchmarks take, and finds the current ocloc."""
    add = parser.add_argument
    add("--bin", type=Path, default=ROOT / "target/release", metavar="DIR", help="the folder of genx-translate")
    add("--device", nargs="+", default=devices, help=f"default: {' '.join(devices)}")
    add("--rounds", type=positive, default=rounds, metavar="N", help=f"runs of each command (default: {rounds})")
    add("--cpu", action="store_true", help="count CPU time rather than elapsed time, for a busy machine")
    options = parser.parse_args()
    options.bin = options.bin.resolve()
    if not (options.bin / "genx-translate").is_file():
        parser.error(f"{options.bin} has no genx-translate; scripts/demo builds one")
    options.ocloc = subprocess.check_output([ROOT / "scripts/current-ocloc"], text=True).strip()
    return options
