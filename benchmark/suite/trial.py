"""Building one program, and running it on one device."""

import argparse
import json
from dataclasses import dataclass

from comparison.commands import Failure

from .shell import Shell


@dataclass
class Cost:
    cycles: int
    spills: int


@dataclass
class Result:
    program: str
    device: str
    verdict: str
    reason: str = ""
    findings: int = 0
    ours: Cost | None = None
    intel: Cost | None = None

    def ratio(self) -> float | None:
        return self.ours.cycles / self.intel.cycles if self.ours and self.intel and self.intel.cycles else None

    def spills_alone(self) -> bool:
        return bool(self.ours and self.intel and self.ours.spills and not self.intel.spills)


def cost(shell: Shell, launcher: list[str], compiler: str, device: str, seconds: int) -> Cost:
    """Of the program's last run. Intel's does not change with ours, and is kept."""
    stats = shell.folder / f"{device}-{compiler}.json"
    if compiler == "machine" or not stats.exists() or stats.stat().st_mtime < (shell.folder / "built").stat().st_mtime:
        flags = [f"--{compiler}", "--no-checks", "--stats", str(stats)]
        try:
            shell.launch(launcher + flags, f"{device}-{compiler}.log", seconds)
        except Failure:
            stats.unlink(missing_ok=True)
            raise
    figures = json.loads(stats.read_text())
    return Cost(figures.get("cycles", 0), figures.get("spills", 0))


def measure(options: argparse.Namespace, shell: Shell, device: str) -> Result:
    result = Result(shell.program.name, device, "not for the device")
    launcher = [str(options.bin / "genx-run"), "--device", device]
    if not shell.program.is_meant_for(device):
        return result
    try:
        result.verdict = "does not build"
        shell.build(options.flags)
        result.verdict = "FAILS"
        if "check" in options.steps:
            printed = shell.launch(launcher, f"{device}.log", options.timeout)
            result.findings = sum("warning: " in line and "(group " in line for line in printed.splitlines())
        if "cycles" in options.steps:
            result.ours = cost(shell, launcher, "machine", device, options.timeout)
        result.verdict = "passes"
    except Failure as failure:
        result.reason = str(failure)
    if "cycles" in options.steps and result.verdict != "does not build":
        try:
            result.intel = cost(shell, launcher, "intel", device, options.timeout)
        except Failure as failure:
            result.reason = f"{result.reason}; with Intel's compiler: {failure}".lstrip("; ")
    return result
