"""The files that ocloc dumps about a kernel, and the figures in them."""

import json
import os
from pathlib import Path

from .commands import Failure
from .cycles import executed_cycles, static_cycles
from .flow import count_runs
from .listing import parse_blocks
from .profile import Profile
from .results import Figures
from .schedule import schedules_of

FINALIZER_FLAGS = "-Xfinalizer '-dumpVISAJsonStats -dumpSchedule'"


def dumping_to(folder: Path) -> dict[str, str]:
    """The environment in which ocloc writes its intermediate files to `folder`."""
    return {**os.environ, "IGC_ShaderDumpEnable": "1", "IGC_DumpToCustomDir": str(folder)}


def the_dump(folder: Path, suffix: str) -> Path:
    found = list(folder.glob(f"*.{suffix}"))
    if len(found) != 1:
        raise Failure(f"ocloc dumped {len(found)} .{suffix} files, not that of one kernel")
    return found[0]


def read_figures(folder: Path, profile: Profile, threads: int) -> Figures:
    """`profile` says what a launch of `threads` executed of the dumped vISA."""
    stats = json.loads(the_dump(folder, "stats.json").read_text())[0]
    blocks = parse_blocks(the_dump(folder, "asm").read_text())
    if not (dumps := [path.read_text() for path in folder.glob("*.schedule")]):
        raise Failure("ocloc dumped no schedules")
    schedules = schedules_of(blocks, dumps, stats["numThreads"])
    counts = count_runs(blocks, profile, threads)
    return {
        "instructions": stats["numAsmCount"],
        "sends": sum(block.sends for block in blocks.values()),
        "spill_bytes": stats["GRFSpillSize"],
        "plain_cycles": static_cycles(blocks, {n: each.plain_cycles for n, each in schedules.items()}, min(blocks)),
        "static_cycles": static_cycles(blocks, {n: each.cycles for n, each in schedules.items()}, min(blocks)),
        "executed_cycles": executed_cycles(blocks, schedules, counts) / threads,
    }
