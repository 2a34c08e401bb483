"""What was measured."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

HEADLINE = "cycles"
CODE = (HEADLINE, "cycles_one_thread", "pipe_bound", "instructions", "sends", "private_bytes")
METRICS = {"check": (), "dumps": (), "code": CODE, "time": ("ms",)}
ADDED_MOVES = "added_moves"
DPAS_BUSY = "dpas_busy_in_loop"
LANGUAGES = {"kernel.mlir": "MLIR", "kernel.cl": "OpenCL C"}
NEAR_BOUND = 1.05  # no order of the same instructions could gain more
PRIVATE_BIAS = 64  # one register, added to both sides so that no private memory has a ratio

Figures = dict[str, float]


def figures_of(stats: dict[str, Any], shares: float) -> Figures:
    """For one of so many shares of a launch, from the file that `genx-run --stats` wrote for machine code."""
    totals = stats | {
        "sends": sum(count for opcode, count in stats["by_opcode"].items() if opcode.startswith("send")),
        "private_bytes": stats["bytes"]["private_loaded"] + stats["bytes"]["private_stored"],
        "moves": stats["by_opcode"].get("mov", 0),
    }
    return {metric: totals[metric] / shares for metric in (*CODE, "moves")}


@dataclass
class Result:
    kernel: str
    device: str
    language: str = ""  # unless it is for the vector compiler
    is_held_out: bool = False  # nothing was tuned on it
    peer: Figures = field(default_factory=dict)
    ours: Figures = field(default_factory=dict)
    correct: bool | None = None
    failures: list[str] = field(default_factory=list)

    @property
    def is_mlir(self) -> bool:
        return self.language == LANGUAGES["kernel.mlir"]

    @property
    def is_opencl(self) -> bool:
        return self.language == LANGUAGES["kernel.cl"]

    @property
    def group(self) -> str:
        """Kernels are summed up by their device, and by their peer unless they are held out."""
        kind = "held out" if self.is_held_out else self.language
        return f"{self.device}, {kind}" if kind else self.device

    @property
    def is_near_bound(self) -> bool:
        return self.ours[HEADLINE] <= NEAR_BOUND * self.ours["pipe_bound"]

    def ratio(self, metric: str) -> float:
        bias = PRIVATE_BIAS if metric == "private_bytes" else 0
        return (self.ours[metric] + bias) / (self.peer[metric] + bias)


@dataclass
class Headline:
    """The ratios of cycles with eight threads."""

    geomean: float
    median: float
    worst: float
    worst_kernel: str

    @staticmethod
    def of(results: Sequence[Result]) -> "Headline":
        ratios = [result.ratio(HEADLINE) for result in results]
        worst = results[ratios.index(max(ratios))]
        return Headline(statistics.geometric_mean(ratios), statistics.median(ratios), max(ratios), worst.kernel)
