//! Turns the branches that work-items take on their own into masks, as the [plan](crate::planning::arms) says.
//!
//! The code still describes one work-item afterwards: a mask is an `i1` that says whether it takes part.

use genx_visa::{Mark, Owners};
use indexmap::IndexMap;

use super::{
    SOME_LANE, each_kernel,
    forms::Forms,
    graph::{Graph, branch, jump},
};
use crate::{
    access::transfer::Transfer,
    marks::edit_marks,
    planning::arms::{Arm, Plan},
    prelude::*,
    subgroup::{in_any_lane, is_done_once},
    variables::{Variable, Variables},
};

/// An arm that costs more is skipped when it has no lane. An op costs 1.
const MAX_UNSKIPPED_COST: usize = 6;
const ACCESS_COST: usize = 4;
/// How many ops deep the lane of an exchange is looked into.
const PATTERN_DEPTH: u32 = 4;

pub const PASS: Pass = Pass {
    name: "genx-mask-divergence",
    summary: "Turn the branches that work-items take on their own into masks, and keep the others",
    options: &[],
    run: |context| each_kernel(context, run),
};

/// `None` has all lanes.
type Mask<'c> = Option<Value<'c>>;

struct Masker<'a, 'c> {
    b: &'a Builder<'c>,
    graph: &'a Graph<'c>,
    forms: &'a Forms<'c>,
    plan: &'a Plan,
    variables: Variables<'c>,
    /// For each block, its arguments, and the lanes that wait for it.
    arguments: Vec<Vec<Argument<'c>>>,
    waiting: Vec<Variable>,
    /// For each span, the blocks that come before and after it.
    bounds: Vec<[Block<'c>; 2]>,
    /// For each block, the spans that start with it.
    starting: Vec<Vec<usize>>,
    /// For each arm, the block that comes before it, and its lanes.
    gates: Vec<Block<'c>>,
    masks: Vec<Mask<'c>>,
}

#[derive(Clone, Copy)]
struct Argument<'c> {
    variable: Variable,
    value: Value<'c>,
}

fn run<'c>(function: Function<'c>, lanes: u32, b: &Builder<'c>) -> Result<'c> {
    let graph = Graph::prepare(function, b)?;
    let forms = Forms::of(&graph, lanes, &[]);
    let mut masker = Masker::new(&graph, &forms, b);
    (0..forms.plan.spans.len()).for_each(|span| masker.chain_arms(span));
    masker.mark_common_accesses();
    masker.mask_ops();
    (0..graph.blocks.len()).for_each(|place| masker.leave(place));
    masker.variables.finish(function, b);
    restore_dominance(function, b);
    Ok(())
}

impl<'a, 'c> Masker<'a, 'c> {
    fn new(graph: &'a Graph<'c>, forms: &'a Forms<'c>, b: &'a Builder<'c>) -> Self {
        let (plan, blocks, mut variables) = (&forms.plan, &graph.blocks, Variables::default());
        let mut declare = |value: Value<'c>| Argument { variable: variables.replace_argument(value), value };
        let of_block = |block: &Block<'c>| block.arguments().into_iter().map(&mut declare).collect();
        let arguments = std::iter::once(vec![]).chain(blocks[1..].iter().map(of_block)).collect();
        let waiting = blocks.iter().map(|_| variables.declare(Element::I1.scalar())).collect();
        let (mut starting, near) = (vec![vec![]; blocks.len()], |place: usize| b.block_after(blocks[place]));
        plan.spans.iter().enumerate().for_each(|(number, span)| starting[span.blocks.start].push(number));
        let bounds = plan.spans.iter().map(|span| [near(span.blocks.start - 1), near(span.blocks.end - 1)]).collect();
        let gates = plan.arms.iter().map(|arm| near(arm.blocks.start - 1)).collect();
        let masks = vec![None; plan.arms.len()];
        Self { b, graph, forms, plan, variables, arguments, waiting, bounds, starting, gates, masks }
    }

    fn mask_of(&self, arm: Option<usize>) -> Mask<'c> {
        self.masks[arm?]
    }

    fn or_all(&self, mask: Mask<'c>) -> Value<'c> {
        mask.unwrap_or_else(|| self.b.int(Element::I1.scalar(), 1))
    }

    /// What comes after `arm`.
    fn after(&self, arm: usize) -> Block<'c> {
        let span = self.plan.arms[arm].span;
        if arm + 1 < self.plan.spans[span].arms.end { self.gates[arm + 1] } else { self.bounds[span][1] }
    }

    /// The way into the block at `target`, past the spans that `is_within` already.
    fn entrance(&self, target: usize, is_within: impl Fn(usize) -> bool) -> Block<'c> {
        let span = self.starting[target].iter().find(|&&span| !is_within(span));
        span.map_or(self.graph.blocks[target], |&span| self.bounds[span][0])
    }

    /// Fills the blocks around a span and between its arms.
    fn chain_arms(&mut self, number: usize) {
        let (b, plan, [start, end]) = (self.b, self.plan, self.bounds[number]);
        let span = &plan.spans[number];
        let (header, outer, first) = (span.blocks.start, self.mask_of(span.outer_arm), span.arms.start);
        let left = span.outer_arm.filter(|&arm| span.exits.iter().all(|&exit| plan.leaves(arm, exit)));
        b.at_end(start).locate(self.graph.blocks[header].terminator().location());
        span.exits.iter().filter(|_| left.is_none()).for_each(|&exit| self.clear_arguments(exit));
        span.is_loop.then(|| self.variables.set(self.waiting[header], start, self.or_all(outer)));
        jump(b, self.gates[first]);

        b.at_end(self.gates[first]);
        self.masks[first] = if span.is_loop { Some(self.variables.get(self.waiting[header], b)) } else { outer };
        for arm in span.arms.clone().filter(|&arm| arm != first || span.is_loop) {
            let place = plan.arms[arm].blocks.start;
            self.variables.set(self.waiting[place], b.block(), b.int(Element::I1.scalar(), 0));
            (arm != first).then(|| self.clear_arguments(place));
        }
        span.arms.clone().for_each(|arm| self.fill_gate(arm, arm == first));

        b.at_end(end).locate(self.graph.blocks[span.blocks.end - 1].terminator().location());
        let onward = match (left, span.exits.first()) {
            (Some(arm), _) => self.after(arm),
            (None, Some(&exit)) => self.entrance(exit, |other| plan.spans[other].blocks.contains(&header)),
            // No lane gets here.
            (None, None) => b.block_after(end),
        };
        if span.is_loop {
            branch(b, in_any_lane(b, self.variables.get(self.waiting[header], b)), [self.gates[first], onward]);
        } else {
            jump(b, onward);
        }
        if left.is_none() && span.exits.is_empty() {
            b.at_end(onward).op(Terminator::Return(vec![]));
        }
    }

    fn clear_arguments(&mut self, place: usize) {
        self.arguments[place].iter().for_each(|argument| self.variables.clear(argument.variable, self.b));
    }

    fn fill_gate(&mut self, number: usize, is_first: bool) {
        let (b, arm) = (self.b.at_end(self.gates[number]), &self.plan.arms[number]);
        if !is_first {
            self.masks[number] = Some(self.variables.get(self.waiting[arm.blocks.start], b));
        }
        let mask = self.or_all(self.masks[number]);
        if let [target] = arm.targets[..]
            && self.plan.spans[arm.span].blocks.contains(&target)
        {
            self.wait_for(target, mask);
        }
        let entrance = self.entrance(arm.blocks.start, |span| span <= arm.span);
        if is_first || !self.is_worth_skipping(&self.graph.blocks[arm.blocks.clone()]) {
            jump(b, entrance);
        } else {
            branch(b, in_any_lane(b, mask), [entrance, self.after(number)]);
        }
    }

    /// What the thread does once for all lanes must be skipped.
    fn is_worth_skipping(&self, blocks: &[Block<'c>]) -> bool {
        let cost = |op: Op<'c>| match op.view() {
            View::Read(genx::Read { index: None, .. }) | View::Constant(_) | View::Undef(_) | View::IsActive(_) => 0,
            View::Read(_) | View::Write(genx::Write { index: Some(_), .. }) | View::Math(_) => usize::MAX,
            _ if op.is_pure() => 1,
            _ if self.is_masked(op) => ACCESS_COST,
            _ if op.successors().is_empty() => usize::MAX,
            _ => 0,
        };
        let has_loop = blocks.iter().any(|&block| self.graph.flow.loop_ends[self.graph.place(block)].is_some());
        let mut costs = blocks.iter().flat_map(|block| block.ops()).map(cost);
        let is_cheap = costs.try_fold(MAX_UNSKIPPED_COST, usize::checked_sub).is_some();
        (has_loop || !is_cheap) && !has_all_work_items(blocks[0])
    }

    /// Whether `op` is an access that each lane makes for itself.
    fn is_masked(&self, op: Op<'c>) -> bool {
        op.get::<genx::Atomic>().is_some() || Transfer::of(op).is_some() && !self.forms.has_uniform_operands(op)
    }

    fn wait_for(&mut self, target: usize, lanes: Value<'c>) {
        let earlier = self.variables.get(self.waiting[target], self.b);
        self.variables.set(self.waiting[target], self.b.block(), self.b.or(earlier, lanes));
    }

    /// Rewires the edges from the block at `place`.
    fn leave(&mut self, place: usize) {
        let (b, plan, block) = (self.b, self.plan, self.graph.blocks[place]);
        let targets = &self.graph.targets(place);
        b.change_terminator(block, |terminator| {
            let forks = |&arm: &usize| targets.len() > 1 && targets.iter().all(|&target| plan.leaves(arm, target));
            if let Some(arm) = plan.arm_of[place].filter(|arm| forks(arm) && plan.arms[*arm].targets.len() > 1) {
                self.fork(place, arm, terminator);
                return *terminator = Terminator::Jump(Edge { target: self.after(arm), arguments: vec![] });
            }
            for (edge, &target) in terminator.edges_mut().iter_mut().zip(targets) {
                let (landing, left) = (b.block_after(block), plan.left_by(place, target));
                b.at_end(landing);
                self.deposit(left, target, &edge.arguments);
                if left.is_some_and(|arm| self.is_awaited(arm, target)) {
                    self.wait_for(target, self.or_all(self.mask_of(left)));
                }
                let inward = || self.entrance(target, |span| plan.spans[span].blocks.contains(&place));
                jump(b, left.map_or_else(inward, |arm| self.after(arm)));
                *edge = Edge { target: landing, arguments: vec![] };
            }
        });
    }

    /// Whether an edge from `arm` must itself add to the lanes that wait for `target`. No gate does that for it.
    fn is_awaited(&self, arm: usize, target: usize) -> bool {
        let outer = self.plan.spans_left(arm, target).map(|span| span.outer_arm.filter(|_| span.is_loop));
        let forks = |arm: usize| self.plan.arms[arm].targets.len() > 1 && self.plan.leaves(arm, target);
        std::iter::once(Some(arm)).chain(outer).all(|arm| arm.is_some_and(forks))
    }

    /// Deals the lanes of `arm` out to the targets of its last block.
    fn fork(&mut self, place: usize, arm: usize, terminator: &Terminator<'c>) {
        let (b, targets) = (self.b, &self.graph.targets(place));
        let mut conditions = match terminator {
            Terminator::Switch(flag, cases, _) => {
                cases.iter().map(|&case| b.icmp_to(IntRelation::Eq, *flag, case.into())).collect()
            }
            _ => vec![self.graph.blocks[place].terminator().operand(0)],
        };
        conditions.push(b.not(conditions.iter().copied().reduce(|x, y| b.or(x, y)).expect("there are several edges")));
        let mut ways = IndexMap::<usize, (Value, Vec<Value>)>::new();
        for ((edge, &target), condition) in terminator.edges().iter().zip(targets).zip(conditions) {
            let way = ways.entry(target).and_modify(|(earlier, _)| *earlier = b.or(*earlier, condition));
            way.or_insert((condition, edge.arguments.clone()));
        }
        let kept = self.keep_in_place(arm, &mut ways);
        // A loop's new mask comes last, so that it can take the place of the old one.
        ways.iter().for_each(|(&target, (_, arguments))| self.deposit(Some(arm), target, arguments));
        for (&target, (condition, _)) in &ways {
            if self.is_awaited(arm, target) {
                self.wait_for(target, self.masks[arm].map_or(*condition, |mask| b.and(mask, *condition)));
            }
        }
        kept.into_iter().for_each(|(variable, value)| self.variables.set(variable, b.block(), value));
    }

    /// A value that goes round a loop, and is what lanes leave it with, needs no copy if those that are off keep it.
    fn keep_in_place(
        &self,
        arm: usize,
        ways: &mut IndexMap<usize, (Value<'c>, Vec<Value<'c>>)>,
    ) -> Vec<(Variable, Value<'c>)> {
        let header = self.plan.spans[self.plan.arms[arm].span].blocks.start;
        let is_own = |target: usize| {
            let number = self.graph.cfg.number(self.graph.blocks[target]);
            target != header && number.is_some_and(|number| self.graph.cfg.predecessors[number].len() == 1)
        };
        let exits = ways.iter().filter(|&(&target, _)| is_own(target));
        let leaving: Vec<_> =
            exits.flat_map(|(&exit, (_, values))| values.clone().into_iter().zip(&self.arguments[exit])).collect();
        let (Some((_, again)), Some(mask)) = (ways.get_mut(&header), self.masks[arm]) else { return vec![] };
        let mut kept = vec![];
        for (value, old) in
            again.iter_mut().zip(&self.arguments[header]).filter(|(_, old)| self.forms.varies(old.value))
        {
            if let Some((_, exit)) = leaving.iter().find(|(left, exit)| left == value && self.forms.varies(exit.value))
            {
                *value = self.b.select(mask, *value, old.value);
                kept.push((exit.variable, *value));
            }
        }
        kept
    }

    /// Passes `values` to the block at `target`. Other lanes may wait for it if that has `left` an arm.
    fn deposit(&mut self, left: Option<usize>, target: usize, values: &[Value<'c>]) {
        // Lanes of the arm that go elsewhere get their own values if they come later.
        let (b, mask) = (self.b, self.mask_of(left.filter(|&arm| !self.plan.is_way_back(arm, target))));
        for (&Argument { variable, value: parameter }, &value) in self.arguments[target].iter().zip(values) {
            let value = match mask.filter(|_| self.forms.varies(parameter)) {
                _ if value.is_undef() && left.is_some() => continue,
                Some(mask) => b.select(mask, value, self.variables.get(variable, b)),
                None => value,
            };
            self.variables.set(variable, b.block(), value);
        }
    }

    /// Tells the check of races which accesses the thread makes once for all its work-items.
    fn mark_common_accesses(&self) {
        let has_all = |arm: usize| {
            let (Arm { span, blocks, .. }, plan) = (&self.plan.arms[arm], self.plan);
            arm == plan.spans[*span].arms.start && !plan.spans[*span].is_loop
                || has_all_work_items(self.graph.blocks[blocks.start])
        };
        for (block, &arm) in self.graph.blocks.iter().zip(&self.plan.arm_of) {
            let is_common = |&op: &Op<'c>| Transfer::of(op).is_some() && !self.is_masked(op) && !is_done_once(op);
            if std::iter::successors(arm, |&arm| self.plan.spans[self.plan.arms[arm].span].outer_arm).all(has_all) {
                let common = block.ops().into_iter().filter(is_common);
                common.for_each(|op| edit_marks(self.b, op, |marks| marks.push(Mark::For(Owners::Every))));
            }
        }
    }

    /// Keeps what each op does to the lanes that are on.
    fn mask_ops(&self) {
        let has_own_index = |op: Op<'c>| index_of(op).is_some_and(|index| !self.forms.is_uniform(op.operand(index)));
        let needs_mask = |&op: &Op<'c>| self.is_masked(op) || has_own_index(op) || op.get::<genx::IsActive>().is_some();
        let ops = self.graph.blocks.iter().flat_map(|block| block.ops());
        for op in Vec::from_iter(ops.filter(needs_mask)) {
            let (b, mut view) = (self.b.before(op), op.view());
            match (self.mask_of(self.plan.arm_of[self.graph.place(op.block())]), index_of(op)) {
                (mask, _) if matches!(view, View::IsActive(_)) => b.replace(op, self.or_all(mask)),
                (None, _) => {}
                (Some(mask), Some(index)) => {
                    let own = op.operand(index);
                    b.set_operand(Use { user: op, index }, b.select(mask, own, b.int(own.shape(), 0)));
                }
                (Some(mask), None) => {
                    let mask = b.splat(mask, op.optional_result().unwrap_or_else(|| op.operand(1)).shape().lanes);
                    let own = view.mask_mut().expect("an access has a mask");
                    *own = Some(own.map_or(mask, |own| b.and(own, mask)));
                    b.rebuild(op, view);
                }
            }
        }
    }
}

/// Whether only the lanes without a work-item pass by `block`.
fn has_all_work_items(block: Block) -> bool {
    block.predecessors().into_iter().any(|from| {
        let condition = from.terminator().operands().into_iter().next().and_then(Value::definition);
        condition.is_some_and(|op| op.attribute::<()>(SOME_LANE).is_some()) && from.successors()[0] == block
    })
}

/// The number of the operand that indexes a vector, or the subgroup, at run time.
fn index_of(op: Op) -> Option<usize> {
    match op.view() {
        View::Read(read) => read.index.map(|_| 1),
        View::Write(write) => write.index.map(|_| 2),
        View::Exchange(exchange) => (!is_pattern(exchange.lane, PATTERN_DEPTH)).then_some(1),
        _ => None,
    }
}

/// Whether `value` follows from nothing but the lane, and so will be a constant.
fn is_pattern(value: Value, depth: u32) -> bool {
    value.definition().is_some_and(|op| match op.view() {
        View::Constant(_) | View::Subgroup(_) => true,
        View::Alu(_) | View::Cast(_) => {
            depth > 0 && op.operands().into_iter().all(|input| is_pattern(input, depth - 1))
        }
        _ => false,
    })
}

/// A block that may be skipped no longer dominates what it did.
fn restore_dominance<'c>(function: Function<'c>, b: &Builder<'c>) {
    let (cfg, mut variables) = (Cfg::of(function), Variables::default());
    for (number, block) in cfg.blocks.iter().enumerate() {
        for value in block.values() {
            let at = |usage: &Use<'c>| cfg.number(usage.user.block()).expect("all blocks are reached");
            let cut_off: Vec<_> = value.uses().into_iter().filter(|usage| !cfg.dominates(number, at(usage))).collect();
            let above = cut_off.iter().fold(number, |above, usage| cfg.common_dominator(above, at(usage)));
            if above != number {
                let variable = variables.carry(value, &cut_off, b);
                variables.clear(variable, b.before(cfg.blocks[above].terminator()));
            }
        }
    }
    variables.finish(function, b);
}
