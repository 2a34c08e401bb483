import unittest

from comparison.commands import Failure
from comparison.cycles import executed_cycles, static_cycles
from comparison.flow import count_runs
from comparison.listing import parse_blocks
from comparison.profile import Profile, read_profile, with_probes
from comparison.schedule import Schedule, parse_schedule

THREADS_PER_UNIT = 8  # a load then takes 50 cycles
LOAD = "sends.ugm (1)  r8:f r3 null // $1:&1:; load.ugm.d32x32t.a64 flat[A]; dstLen=2, src0Len=1, src1Len=0"
USE = "mov (16)  r20.0<1>:f  r9.0<1;1,0>:f"
OTHER = "mad (32)  r30.0<1>:f  r32.0<1;0>:f  r34.0<1;0>:f  r36.0<0;0>:f"


def listing(*blocks):
    """Each block is its successors, its instructions as `opcode $origin`, and perhaps its kind."""
    text = ""
    for number, (successors, instructions, *kind) in enumerate(blocks):
        targets = ", ".join(f"B{target:03}" for target in successors)
        text += f"// B{number:03}: {''.join(kind)} Preds:{{}},  Succs:{{{targets}}}\n"
        text += "".join(f"(W)     {each.replace('$', ' //  ALU pipe: int; $')}\n" for each in instructions)
    return parse_blocks(text)


def schedule(*nodes):
    """Each node is its cycle, its instruction, and perhaps how many there are of that. Each issues in 4 cycles."""
    lines = (f"{time:4} op[1]{'I1' * (count or [1])[0]}L4E0P1 {text}, \n" for time, text, *count in nodes)
    return parse_schedule("".join(lines), THREADS_PER_UNIT)


def block_counts(blocks, executed, threads):
    counts = count_runs(blocks, Profile(executed), threads)
    return [counts[number] for number in blocks]


class Counts(unittest.TestCase):
    def test_lines_become_origins(self):
        visa = "bb1:\n    (!P1) jmp (M1, 1) bb1  /// $1\n    lifetime.start c /// $2\n    mov c d /// $3\n"
        self.assertEqual(read_profile(with_probes(visa), {"2": 7, "3": 2}), Profile({1: 7, 3: 0}, {1: ("bb1", 2)}))

    def test_a_guarded_loop_needs_to_know_which_way_the_guard_went(self):
        blocks = listing(([1, 3], ["jmpi end $1"]), ([2], []), ([3, 2], ["jmpi $2"]), ([], ["send $3"]))
        blocks[2].labels, blocks[3].labels = ["loop"], ["end"]
        runs = {1: 8, 2: 50, 3: 8}
        self.assertEqual(count_runs(blocks, Profile(runs, {1: ("end", 5)}), 8)[2, 2], 45)
        with self.assertRaisesRegex(Failure, "how often these blocks ran: B001"):
            count_runs(blocks, Profile(runs, {1: ("loop", 3)}), 8)

    def test_a_preheader_and_a_latch_that_the_finalizer_added(self):
        # The preheader holds an instruction from the loop, whose count is not its own.
        blocks = listing(([1], ["mov $1"]), ([2], ["mov $2"]), ([3, 4], ["jmpi $3"]), ([2], []), ([], ["send $5"]))
        self.assertEqual(block_counts(blocks, {1: 2, 2: 20, 3: 20, 5: 2}, 2), [2, 2, 20, 18, 2])

    def test_a_side_without_a_branch_is_counted_by_its_instructions(self):
        blocks = listing(([1, 2], ["jmpi $1"]), ([2], ["mov $2", "add $3"]), ([], ["send $4"]))
        self.assertEqual(block_counts(blocks, {1: 8, 2: 3, 3: 3, 4: 8}, 8), [8, 3, 8])
        with self.assertRaisesRegex(Failure, "how often these blocks ran: B001"):
            block_counts(blocks, {1: 8, 2: 3, 3: 8, 4: 8}, 8)

    def test_a_subroutine_runs_once_for_each_call(self):
        blocks = listing(
            ([3], ["call $1"], "[CALL]"), ([3], ["call $2"], "[CALL]"), ([], []), ([4], []), ([1, 2], [], "[EXIT]")
        )
        self.assertEqual(block_counts(blocks, {1: 5, 2: 5}, 5), [5, 5, 5, 10, 10])

    def test_counts_that_contradict_the_code_are_refused(self):
        with self.assertRaisesRegex(Failure, "do not fit"):
            block_counts(listing(([1], ["jmpi $1"]), ([], ["ret $2"])), {1: 4, 2: 5}, 4)


class Cycles(unittest.TestCase):
    LOOP = listing(([1], ["mov $1"]), ([1, 2], ["jmpi $2"]), ([], ["send $3"]))

    def executed(self, *schedules):
        """One thread goes round the loop 10 times."""
        counts = count_runs(self.LOOP, Profile({1: 1, 2: 10, 3: 1}), 1)
        return executed_cycles(self.LOOP, dict(enumerate(schedules)), counts)

    def test_a_group_costs_what_its_members_would(self):
        grouped, apart = schedule((0, OTHER, 3), (4, OTHER)), schedule(*((4 * i, OTHER) for i in range(4)))
        self.assertEqual((grouped.plain_cycles, grouped.cycles, apart.cycles), (8, 16, 16))

    def test_a_group_can_fill_the_wait_for_a_load(self):
        self.assertEqual(schedule((0, LOAD), (4, OTHER, 8), (50, USE)).cycles, 54)
        self.assertEqual(schedule((0, LOAD), (4, OTHER, 16), (50, USE)).cycles, 4 + 64 + 4)
        self.assertEqual(schedule((0, OTHER, 8), (4, LOAD), (54, USE)).cycles, 32 + 50 + 4)

    def test_loops_count_16_times_or_as_they_ran(self):
        self.assertEqual(static_cycles(self.LOOP, {0: 4, 1: 8, 2: 0}, 0), 4 + 16 * 8)
        self.assertEqual(self.executed(schedule((0, OTHER)), schedule((4, OTHER)), Schedule()), 4 + 10 * 8)

    def test_a_load_before_a_loop_delays_its_first_round(self):
        self.assertEqual(self.executed(schedule((0, LOAD)), schedule((0, OTHER), (4, USE)), Schedule()), 46 + 10 * 8)

    def test_a_load_for_the_next_round_delays_all_but_the_first(self):
        self.assertEqual(self.executed(Schedule(), schedule((0, USE), (4, LOAD)), Schedule()), 10 * 8 + 9 * 46)

    def test_a_block_between_hides_its_length(self):
        blocks = listing(([1], []), ([2], []), ([], []))
        schedules = dict(enumerate([schedule((0, LOAD)), schedule((0, OTHER, 5)), schedule((0, USE))]))
        self.assertEqual(executed_cycles(blocks, schedules, count_runs(blocks, Profile({}), 1)), 50 + 4)


unittest.main()
