"""The finalizer's schedule of one block, and the time that it leaves out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from .commands import Failure
from .listing import Blocks, blocks_by_label

# The finalizer's latency for the first pattern that a send with a result matches.
LATENCIES = (
    (r"\(32\).*; (load|atomic)\w*\.slm", 45),
    (r"; (load|atomic)\w*\.slm", 28),
    (r"; load\w*\.ugm\S*\.a\d+\.ca\.", 45),
    (r"; (load|atomic)\w*\.ugm", 200),
    (r"; [a-z0-9 ]*(read|gather)", 146),
)
# It divides them by the threads that take turns at each of an execution unit's issue ports.
ISSUE_PORTS = 2

NODE = re.compile(r"^ *(\d+) [^\[\n]*\[\d+\]((?:I\d+)+)L(\d+)E\d+P\d+ (.*)", re.MULTILINE)


@dataclass(frozen=True)
class Load:
    registers: range
    arrival: int


@dataclass
class Schedule:
    plain_cycles: int = 0
    """The length as the finalizer has it."""
    cycles: int = 0
    """The length when each instruction of a group takes its own issue cycles. The times below are on this clock."""
    loads: list[Load] = field(default_factory=list)
    first_use: dict[int, int] = field(default_factory=dict)
    """For each register at which an operand starts, the cycle of the first such instruction."""

    def pending_loads(self) -> list[Load]:
        """The loads that arrive after the block's end, with times counted from there."""
        return [Load(load.registers, load.arrival - self.cycles) for load in self.loads if load.arrival > self.cycles]


def parse_load(instruction: str, threads_per_unit: int) -> Load | None:
    """The load that an instruction starts, if it is issued in cycle 0."""
    send = re.search(r"\) +r(\d+)\b.*dstLen=([1-9]\d*)", instruction)
    latency = next((cycles for pattern, cycles in LATENCIES if re.search(pattern, instruction)), None)
    if not send or not latency:
        return None
    return Load(range(int(send[1]), int(send[1]) + int(send[2])), latency * ISSUE_PORTS // threads_per_unit)


def parse_schedule(text: str, threads_per_unit: int) -> Schedule:
    """The scheduler keeps some instructions together, and gives such a group the issue cycles of one."""
    schedule = Schedule()
    delay = 0  # of our clock against the finalizer's
    delay_of_arrival: dict[int, int] = {}
    for node in NODE.finditer(text):
        time, members, issue_cycles, instructions = int(node[1]), node[2].count("I"), int(node[3]), node[4]
        if (idle := time - schedule.plain_cycles) and time in delay_of_arrival:
            # Groups that were issued while a load was under way shorten the wait for it.
            delay = max(delay - idle, delay_of_arrival[time])
        for register in re.findall(r" r(\d+)\b", instructions):
            schedule.first_use.setdefault(int(register), time + delay)
        if load := parse_load(instructions, threads_per_unit):
            schedule.loads.append(Load(load.registers, time + delay + load.arrival))
            delay_of_arrival[time + load.arrival] = delay
        delay += (members - 1) * issue_cycles
        schedule.plain_cycles = time + issue_cycles
    schedule.cycles = schedule.plain_cycles + delay
    return schedule


def schedules_of(blocks: Blocks, dumps: Iterable[str], threads_per_unit: int) -> dict[int, Schedule]:
    """Gives each dump to the block whose label it starts with. The prologue and empty blocks have none."""
    by_label = blocks_by_label(blocks)
    schedules = {number: Schedule() for number in blocks}
    for text in dumps:
        label = re.match(r" *0 +\[\d+\]\S+ (\S+):, *$", text, re.MULTILINE)
        if not label or label[1] not in by_label or schedules[by_label[label[1]]].cycles:
            # The finalizer cuts a very long block into parts and dumps them over one another.
            raise Failure("no cycle estimate: a schedule matches no block (is one over 4096 instructions?)")
        schedules[by_label[label[1]]] = parse_schedule(text, threads_per_unit)
    return schedules
