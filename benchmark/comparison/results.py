"""What was measured."""

from dataclasses import dataclass, field

CYCLES = ("plain_cycles", "static_cycles", "executed_cycles")
METRICS = {"check": (), "dumps": (), "code": ("instructions", "sends", "spill_bytes", *CYCLES), "time": ("ms",)}
SPILL_BIAS = 64  # one register, added to both sides so that zero spills have a ratio

Figures = dict[str, float]


@dataclass
class Result:
    kernel: str
    device: str
    peer: Figures = field(default_factory=dict)
    ours: Figures = field(default_factory=dict)
    correct: bool | None = None
    failures: list[str] = field(default_factory=list)

    def ratio(self, metric: str) -> float:
        bias = SPILL_BIAS if metric == "spill_bytes" else 0
        return (self.ours[metric] + bias) / (self.peer[metric] + bias)
