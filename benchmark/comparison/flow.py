"""How often each native block and edge ran, from how often each vISA instruction did."""

from dataclasses import dataclass, field

from .commands import Failure
from .listing import Blocks, blocks_by_label
from .profile import Profile

Edge = tuple[int, int]
Place = int | Edge
Counts = dict[Place, int]


def name(place: Place) -> str:
    return f"B{place:03}" if isinstance(place, int) else " to ".join(map(name, place))


@dataclass
class Flow:
    sums: list[tuple[int, list[Place]]]
    """Each says that a block ran as often as these places together."""
    counts: Counts = field(default_factory=dict)

    def settle(self, place: Place, count: int) -> None:
        """Records a count and all that follows from it."""
        pending = [(place, count)]
        while pending:
            place, count = pending.pop()
            if count < 0 or self.counts.get(place, count) != count:
                raise Failure(f"the simulator's counts do not fit the native code at {name(place)}")
            if place not in self.counts:
                self.counts[place] = count
                for block, parts in self.sums:
                    if place == block or place in parts:
                        pending += self.consequences(block, parts)

    def consequences(self, block: int, parts: list[Place]) -> list[tuple[Place, int]]:
        unknown = [part for part in parts if part not in self.counts]
        known = sum(self.counts.get(part, 0) for part in parts)
        if not unknown:
            return [(block, known)]
        if block in self.counts and (len(unknown) == 1 or self.counts[block] <= known):
            return [(unknown[0], self.counts[block] - known)]
        return []


def conservation(blocks: Blocks) -> list[tuple[int, list[Place]]]:
    """What enters a block, by an edge or a call, also leaves it."""
    entering: dict[int, list[Place]] = {number: [] for number in blocks}
    leaving: dict[int, list[Place]] = {}
    for number, block in blocks.items():
        if block.callee is not None:
            entering[block.callee].append(number)
        for successor in block.successors:
            entering[successor].append((number, successor))
            leaving.setdefault(number, []).append((number, successor))
    del entering[min(blocks)]
    return [*entering.items(), *leaving.items()]


def count_runs(blocks: Blocks, profile: Profile, threads: int) -> Counts:
    """The count of every block, and of each edge that can be known.

    The finalizer moves other instructions between blocks, but not branches, so those speak first. Where conservation
    leaves a block open, its instructions decide if they all agree.
    """
    flow, executed = Flow(conservation(blocks)), profile.runs
    by_label = blocks_by_label(blocks)
    flow.settle(min(blocks), threads)
    for number, block in blocks.items():
        if block.branch is not None and block.branch in executed:
            flow.settle(number, executed[block.branch])
        if block.branch is not None and block.branch in profile.falls:
            label, count = profile.falls[block.branch]
            # The finalizer may have turned the jump round.
            if label in by_label and by_label[label] == by_label.get(block.target) and len(block.successors) == 2:
                flow.settle((number, number + 1), count)
    for number, block in blocks.items():
        votes = {executed[origin] for origin in block.origins if origin in executed}
        if number not in flow.counts and len(votes) == 1:
            flow.settle(number, votes.pop())
    if unknown := [name(number) for number in blocks if number not in flow.counts]:
        raise Failure(f"the simulator's counts do not say how often these blocks ran: {', '.join(unknown)}")
    return flow.counts
