//! Where the rules that cannot be proven are tested: before the outermost loop that allows it, or else before a
//! stretch of ops. What follows a test exists twice, so the version with the messages is as if all had been proven.

use std::{cell::RefCell, iter::successors};

use genx_dialects::Coordinate;
use indexmap::IndexSet;

use super::{
    corners::{CornerSum, NEAR, magnitude},
    rules::{self, BlockRule, LARGEST},
    versions::Guarded,
    windows::Located,
};
use crate::{
    analysis::{
        alignment::Alignments,
        bounds::Bounds,
        ranges::{range, range_given},
    },
    idioms::incoming,
    prelude::*,
};

/// A stretch ends rather than have more ops than this between two windows written twice.
const LONGEST_GAP: usize = 48;

pub struct Guard<'c> {
    pub region: Guarded<'c>,
    pub holds: Value<'c>,
    /// Those in the region that cannot be messages unless it holds, in order.
    pub windows: Vec<Op<'c>>,
}

pub struct GuardPlan<'c> {
    /// Each comes before those within its region.
    pub guards: Vec<Guard<'c>>,
    /// The row and the column of each window, in 32 bits.
    pub corners: FxHashMap<Op<'c>, [Value<'c>; 2]>,
}

/// Also builds the tests and the corners of the `windows`, which may all be messages. Loops must have their preheaders.
pub fn plan<'c>(function: Function<'c>, cfg: &Cfg<'c>, windows: FxHashSet<Op<'c>>, b: &Builder<'c>) -> GuardPlan<'c> {
    let windows: Vec<_> = cfg.ops().into_iter().filter(|op| windows.contains(op)).collect();
    let mut planner = Planner {
        cfg,
        alignments: Alignments::of(function, cfg),
        doubts: FxHashMap::default(),
        sums: FxHashMap::default(),
        tests: vec![],
    };
    windows.iter().for_each(|&window| planner.note(window));
    planner.guard_loops();
    planner.guard_stretches(&windows);

    let Planner { mut sums, tests, .. } = planner;
    let guard = |Test { region, before, rules, windows }| Guard {
        region,
        holds: rules::test(rules, b.before(before)),
        windows,
    };
    let guards = tests.into_iter().map(guard).collect();
    let corner = |op| Some((op, sums.remove(&op)?.map(|sum| sum.build(op, b))));
    GuardPlan { guards, corners: windows.into_iter().filter_map(corner).collect() }
}

struct Test<'c> {
    region: Guarded<'c>,
    before: Op<'c>,
    rules: IndexSet<BlockRule<'c>>,
    windows: Vec<Op<'c>>,
}

/// Where a test would stand.
#[derive(Clone, Copy)]
struct Spot<'a, 'c> {
    is_known: &'a dyn Fn(Value<'c>) -> bool,
    /// A barrier follows, at which all threads must be in the same version.
    meets: bool,
}

impl<'c> Spot<'_, 'c> {
    fn can_test(self, value: Value<'c>) -> bool {
        (self.is_known)(value) && (!self.meets || is_same_in_group(value))
    }

    /// What an earlier block was passed may be from another path, or from another round of its loop.
    fn hides_inputs(self, value: Value<'c>) -> bool {
        (self.is_known)(value) && value.definition().is_none()
    }
}

struct Planner<'a, 'c> {
    cfg: &'a Cfg<'c>,
    alignments: Alignments<'c>,
    /// The windows that still need a test, each with the rules that are not proven.
    doubts: FxHashMap<Op<'c>, Vec<BlockRule<'c>>>,
    sums: FxHashMap<Op<'c>, [CornerSum<'c>; 2]>,
    tests: Vec<Test<'c>>,
}

impl<'c> Planner<'_, 'c> {
    fn note(&mut self, window: Op<'c>) {
        let at = located(window);
        let doubts: Vec<_> = rules::of(at).into_iter().map(|row| row.0).filter(|&rule| !self.is_proven(rule)).collect();
        if !doubts.is_empty() {
            self.doubts.insert(window, doubts);
        }
        let sums = [false, true].map(|is_column| self.sum(at, is_column, |value| range(value, self.cfg)));
        self.sums.insert(window, sums);
    }

    fn sum(&self, at: Located<'c>, is_column: bool, bounds: impl Fn(Value<'c>) -> Bounds) -> CornerSum<'c> {
        let may_part = |term| !is_column || self.alignments.multiple(term) * at.window.element_bytes >= 4;
        let value = if is_column { at.column } else { at.row };
        if at.window.is_inside { CornerSum::fitting(value) } else { CornerSum::of(value, bounds, may_part) }
    }

    fn is_proven(&self, rule: BlockRule<'c>) -> bool {
        let range = |value| range(value, self.cfg);
        match rule {
            BlockRule::Multiple(value, of) => self.alignments.multiple(value) >= of,
            BlockRule::Between(value, least, greatest) => {
                i128::from(least) <= range(value).0 && range(value).1 <= greatest.into()
            }
            BlockRule::Ordered(x, y) => x == y || range(x).1 <= range(y).0,
        }
    }

    fn guard_loops(&mut self) {
        let cfg = self.cfg;
        let mut bodies = vec![vec![]; cfg.blocks.len()];
        for (number, &block) in cfg.blocks.iter().enumerate() {
            cfg.loops(number).outwards().for_each(|header| bodies[header].push(block));
        }
        // An outer loop's header comes first.
        for (header, body) in bodies.into_iter().enumerate() {
            let ops: Vec<_> = body.iter().flat_map(|block| block.ops()).collect();
            let is_outside = |&block: &usize| !cfg.loops(block).contains(header);
            let entries: Vec<_> = cfg.predecessors[header].iter().copied().filter(is_outside).collect();
            let (&[entry], false) = (&entries[..], ops.iter().any(|&op| is_assembly(op))) else { continue };
            let is_known = |value: Value<'c>| cfg.number(value.block()).as_ref().is_some_and(is_outside);
            let spot = Spot { is_known: &is_known, meets: ops.iter().any(|&op| is_barrier(op)) };
            let windows: Vec<_> = ops.into_iter().filter(|op| self.doubts.contains_key(op)).collect();
            let mut rules = IndexSet::new();
            for &window in &windows {
                if let Some(enough) = self.settle(window, spot) {
                    rules.extend(enough);
                    rules.extend(self.spare_clamps(window, spot));
                }
            }
            if !rules.is_empty() {
                let entry = cfg.blocks[entry];
                self.tests.push(Test {
                    region: Guarded::Loop { entry, body },
                    before: entry.terminator(),
                    rules,
                    windows,
                });
            }
        }
    }

    fn guard_stretches(&mut self, windows: &[Op<'c>]) {
        let mut stretches = vec![];
        for &first in windows {
            let is_earlier = |op: Op<'c>| op.block() != first.block() || op.is_before(first);
            let spot = Spot { is_known: &|value| value.definition().is_none_or(is_earlier), meets: false };
            let (mut rules, mut windows, mut gap) = (IndexSet::new(), vec![], 0);
            for op in successors(self.doubts.contains_key(&first).then_some(first), |op| op.next()) {
                if self.doubts.contains_key(&op) {
                    let Some(enough) = self.settle(op, spot) else { break };
                    rules.extend(enough);
                    windows.push(op);
                    gap = 0;
                } else if gap == LONGEST_GAP || is_barrier(op) || is_assembly(op) {
                    break;
                } else {
                    gap += 1;
                }
            }
            if let Some(&last) = windows.last() {
                stretches.push(Test { region: Guarded::Stretch { last }, before: first, rules, windows });
            }
        }
        // From the end, so that splitting a block moves each op once.
        self.tests.extend(stretches.into_iter().rev());
    }

    /// Rules on values that can be tested at `spot`, from which those of `window` follow. It is then no longer in doubt.
    fn settle(&mut self, window: Op<'c>, spot: Spot<'_, 'c>) -> Option<Vec<BlockRule<'c>>> {
        let (mut pending, mut seen, mut enough) = (self.doubts[&window].clone(), FxHashSet::default(), vec![]);
        while let Some(rule) = pending.pop() {
            match rule {
                // What a loop carries is as aligned as its first value, if each round keeps it so.
                _ if !seen.insert(rule) || self.is_proven(rule) => {}
                BlockRule::Multiple(value, _) | BlockRule::Between(value, ..) if spot.can_test(value) => {
                    enough.push(rule)
                }
                BlockRule::Ordered(x, y) if spot.can_test(x) && spot.can_test(y) => enough.push(rule),
                BlockRule::Multiple(value, of) => pending.extend(self.factors(value, of, spot)?),
                _ => return None,
            }
        }
        self.doubts.remove(&window);
        Some(enough)
    }

    /// Rules on the inputs of `value` that make it a multiple `of` this.
    fn factors(&self, value: Value<'c>, of: u32, spot: Spot<'_, 'c>) -> Option<Vec<BlockRule<'c>>> {
        use AluOp::*;
        let each = |inputs: Vec<_>| Some(inputs.into_iter().map(|input| BlockRule::Multiple(input, of)).collect());
        let Some(op) = value.definition() else {
            return if spot.hides_inputs(value) { None } else { each(incoming(value)) };
        };
        match op.view() {
            View::Alu(genx::Alu { kind: Add | Sub | Or | Smin | Smax | Umin | Umax, inputs, .. }) => each(inputs),
            View::Alu(genx::Alu { kind: Mul, mut inputs, .. }) => {
                inputs.sort_by_key(|&input| (input.splat_bits().is_some(), !spot.can_test(input)));
                Some(vec![BlockRule::Multiple(inputs[0], of.div_ceil(self.alignments.multiple(inputs[1])))])
            }
            View::Alu(genx::Alu { kind: Shl, inputs, .. }) => {
                Some(vec![BlockRule::Multiple(inputs[0], of.div_ceil(1 << inputs[1].splat_bits()?.min(31)))])
            }
            View::Cast(genx::Cast { kind: CastOp::Zext | CastOp::Sext | CastOp::Trunc, input }) => {
                each(vec![Some(input).filter(|input| !input.shape().is_mask())?])
            }
            View::Select(genx::Select { on_true, on_false, .. }) => each(vec![on_true, on_false]),
            _ => None,
        }
    }

    /// Rules that keep the corner of `window` so small that its loop need not clamp it, if there are such.
    fn spare_clamps(&mut self, window: Op<'c>, spot: Spot<'_, 'c>) -> Vec<BlockRule<'c>> {
        let (cfg, mut rules) = (self.cfg, vec![]);
        let clamps_in_loop = |sum: &CornerSum<'c>| sum.wide.is_some_and(|wide| !(spot.is_known)(wide));
        for is_column in [false, true] {
            let attempt = |limit: i64| {
                let assumed = RefCell::new(vec![]);
                let given = |value: Value<'c>| match range(value, cfg) {
                    known if magnitude(known) <= NEAR || value.splat_bits().is_some() => Some(known),
                    _ if spot.can_test(value) => {
                        assumed.borrow_mut().push(BlockRule::Between(value, -limit, limit));
                        Some(((-limit).into(), limit.into()))
                    }
                    known => spot.hides_inputs(value).then_some(known),
                };
                let bounds =
                    |value| if (spot.is_known)(value) { range(value, cfg) } else { range_given(value, cfg, &given) };
                let sum = self.sum(located(window), is_column, bounds);
                (!clamps_in_loop(&sum)).then(|| (sum, assumed.take()))
            };
            // A limit may count blocks, not elements.
            if clamps_in_loop(&self.sums[&window][usize::from(is_column)])
                && let Some((sum, assumed)) = [LARGEST, LARGEST / 64].into_iter().find_map(attempt)
            {
                self.sums.entry(window).and_modify(|sums| sums[usize::from(is_column)] = sum);
                rules.extend(assumed);
            }
        }
        rules
    }
}

fn located(window: Op<'_>) -> Located<'_> {
    Located::of(window).expect("an op on a window")
}

fn is_barrier(op: Op) -> bool {
    matches!(op.view(), View::Barrier(_) | View::Sync(genx::Sync { kind: genx::SyncOp::BarrierSignal, .. }))
}

/// Its labels could not be written twice.
fn is_assembly(op: Op) -> bool {
    matches!(op.view(), View::Asm(_))
}

/// Whether `value` comes only from the kernel's arguments, the group's id, and what is loaded at such addresses.
fn is_same_in_group(value: Value) -> bool {
    let (mut pending, mut seen) = (vec![value], FxHashSet::default());
    while let Some(value) = pending.pop() {
        let Some(op) = value.definition() else {
            if value.block().predecessors().is_empty() && Function(value.block().parent()).is_kernel() {
                continue;
            }
            return false;
        };
        match op.view() {
            View::Launch(genx::Launch { coordinate: Coordinate::LocalId, .. }) | View::PrivateBase(_) => return false,
            view if op.is_pure() || matches!(view, View::Load(_)) => {
                pending.extend(op.operands().into_iter().filter(|&operand| seen.insert(operand)));
            }
            _ => return false,
        }
    }
    true
}
