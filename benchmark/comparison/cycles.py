"""A kernel's cycles from those of its blocks: by the nesting of its loops, or by what was executed."""

from collections.abc import Callable, Iterable, Mapping

from .commands import Failure
from .flow import Counts, name
from .listing import Blocks
from .schedule import Load, Schedule

TRIPS_PER_LOOP = 16


def reachable(starts: Iterable[int], neighbours: Callable[[int], Iterable[int]]) -> set[int]:
    seen: set[int] = set()
    pending = list(starts)
    while pending:
        if (number := pending.pop()) not in seen:
            seen.add(number)
            pending.extend(neighbours(number))
    return seen


def static_cycles(blocks: Blocks, cycles: Mapping[int, int], entry: int, members: set[int] | None = None) -> int:
    """The cycles of one pass through a function, or through the loop `members` headed by `entry`."""

    def onward(number: int) -> list[int]:
        return [s for s in blocks[number].successors if members is None or (s in members and s != entry)]

    later = {number: reachable(onward(number), onward) for number in reachable([entry], onward)}
    total = 0
    counted: set[int] = set()
    for number, block in blocks.items():
        if number not in later or number in counted:
            continue
        if loop := {other for other in later[number] if number in later[other]}:
            entered = {s for other in later.keys() - loop for s in onward(other)} & loop
            total += TRIPS_PER_LOOP * static_cycles(blocks, cycles, min(entered or loop), loop)
            counted |= loop
        else:
            total += cycles[number] + (0 if block.callee is None else static_cycles(blocks, cycles, block.callee))
    return total


def wait(blocks: Blocks, schedules: Mapping[int, Schedule], load: Load, number: int, passed: frozenset[int]) -> int:
    """The least that a thread waits for a load that is under way when it enters a block."""
    if load.arrival <= 0 or number in passed:
        return 0
    schedule = schedules[number]
    if uses := [schedule.first_use[register] for register in load.registers if register in schedule.first_use]:
        return max(0, load.arrival - min(uses))
    # The wait for this block's own loads is charged to it, so that time has passed too.
    elapsed = max([schedule.cycles, *(own.arrival for own in schedule.loads)])
    later = Load(load.registers, load.arrival - elapsed)
    return min((wait(blocks, schedules, later, each, passed | {number}) for each in blocks[number].next()), default=0)


def executed_cycles(blocks: Blocks, schedules: Mapping[int, Schedule], counts: Counts) -> int:
    """The cycles of all threads: those of each block, and the wait for loads that a later block uses."""
    total = 0
    for number, block in blocks.items():
        total += counts[number] * schedules[number].cycles
        loads = schedules[number].pending_loads()
        for target in block.next():
            place = number if block.callee is not None else (number, target)
            if stall := max((wait(blocks, schedules, load, target, frozenset()) for load in loads), default=0):
                if place not in counts:
                    raise Failure(f"the simulator's counts do not say how often {name(place)} was taken")
                total += counts[place] * stall
    return total
