//! Runs four rounds of a loop between two tests while that many are left, and then the rest one by one.

use super::natural::NaturalLoop;
use crate::{
    idioms::{inputs_of, replay},
    optimize::hoist::preheader,
    prelude::*,
};

const COPIES: i64 = 4;

/// A loop of one block, which adds `step` to a counter and goes on while that is in `relation` to `bound`.
pub struct Counted<'c> {
    body: Block<'c>,
    /// The only other block that leads there.
    before: Block<'c>,
    /// The place of the counter among the arguments.
    counter: usize,
    pub next: Value<'c>,
    step: Value<'c>,
    counts_down: bool,
    relation: IntRelation,
    bound: Value<'c>,
    /// The edge back, and the one out.
    edges: [Edge<'c>; 2],
}

impl<'c> Counted<'c> {
    pub fn of(natural: &NaturalLoop<'c>) -> Option<Self> {
        use IntRelation::*;
        let [body] = natural.blocks[..] else { return None };
        let [before] = Vec::from_iter(body.predecessors().into_iter().filter(|&from| from != body))[..] else {
            return None;
        };
        let Terminator::Branch(condition, mut edges) = body.terminator().get()? else { return None };
        let genx::Icmp { mut relation, lhs, rhs } = condition.defined_by()?;
        if edges[0].target != body {
            edges.reverse();
            relation = relation.negated();
        }
        let (relation, next, bound) =
            if lhs.block() == body { (relation, lhs, rhs) } else { (relation.swapped(), rhs, lhs) };
        let [x, y] = inputs_of(AluOp::Add, next).filter(|_| edges[1].target != body && bound.block() != body)?;
        let (old, step) = if x.block() == body { (x, y) } else { (y, x) };
        let counter = body.arguments().iter().position(|&it| it == old).filter(|&at| edges[0].arguments[at] == next)?;
        let element = Some(old.shape().element).filter(|element| element.bits() >= 32 && step.block() != body)?;
        let counts_down = step.splat_bits().is_some_and(|bits| element.signed(bits) < 0);
        let is_counted = relation == Ne || matches!(relation, Sgt | Sge | Ugt | Uge) == counts_down && relation != Eq;
        is_counted.then_some(Self { body, before, counter, next, step, counts_down, relation, bound, edges })
    }

    /// Whether the tests before the last of the copies surely let a round that starts with `counter` go on.
    fn has_rounds_left(&self, b: &Builder<'c>) -> impl Fn(Value<'c>) -> Value<'c> {
        use IntRelation::*;
        let (shape, is_signed) = (self.bound.shape(), self.relation.is_signed());
        let (element, step) =
            (shape.element, self.step.splat_bits().map(|bits| shape.element.signed(bits).unsigned_abs()));
        let short = step.filter(|&step| step < 1 << 24).map(|step| b.int(shape, (COPIES - 1) * step as i64));
        let (is_short, stride) = (short.is_some(), if self.counts_down { b.neg(self.step) } else { self.step });
        let reach =
            short.unwrap_or_else(|| (2..COPIES).fold(stride, |reach, _| b.alu(AluOp::UaddSat, &[reach, stride])));
        let least = if is_signed { element.sign_bit() } else { 0 };
        // The limit is `reach` short of the bound, or else the first number in the counter's direction.
        let first = b.int(shape, if self.counts_down { !least } else { least } as i64);
        let limit = match (is_short, self.counts_down) {
            (true, false) => {
                let max = if is_signed { AluOp::Smax } else { AluOp::Umax };
                b.sub(b.alu(max, &[self.bound, b.add(first, reach)]), reach)
            }
            (true, true) => {
                let min = if is_signed { AluOp::Smin } else { AluOp::Umin };
                b.add(b.alu(min, &[self.bound, b.sub(first, reach)]), reach)
            }
            (false, _) => b.xor(b.alu(AluOp::UsubSat, &[b.xor(self.bound, first), reach]), first),
        };
        let relation = if is_signed { Slt } else { Ult };
        let relation = if self.counts_down { relation.swapped() } else { relation };
        move |counter| b.icmp(relation, counter, limit)
    }

    pub fn unroll(self, b: &Builder<'c>) {
        let (body, [back, out]) = (self.body, &self.edges);
        let entry = preheader(self.before, body, b);
        let (wide, first) = (b.block_after(entry), entry.edges().swap_remove(0).arguments);
        let has_rounds_left = self.has_rounds_left(b.before(entry.terminator()));
        let either = |arguments: &Vec<_>, other| {
            let edges = [Edge { target: wide, arguments: arguments.clone() }, other];
            Terminator::Branch(has_rounds_left(arguments[self.counter]), edges)
        };
        b.rebuild(entry.terminator(), either(&first, Edge { target: body, arguments: first.clone() }));

        let (mut values, ops) = (FxHashMap::default(), body.ops());
        let mut state = Vec::from_iter(body.arguments().iter().map(|it| b.add_argument(wide, it.shape())));
        let passed = |edge: &Edge<'c>, values: &FxHashMap<_, _>| {
            Vec::from_iter(edge.arguments.iter().map(|value| *values.get(value).unwrap_or(value)))
        };
        for _ in 0..COPIES {
            values = body.arguments().into_iter().zip(state).collect();
            replay(ops[..ops.len() - 1].iter().copied(), &mut values, b.at_end(wide));
            state = passed(back, &values);
        }
        let rest = b.block_after(wide);
        b.at_end(wide).op(either(&state, Edge { target: rest, arguments: vec![] }));
        let goes_on = b.at_end(rest).icmp(self.relation, state[self.counter], self.bound);
        let leaving = Edge { target: out.target, arguments: passed(out, &values) };
        b.op(Terminator::Branch(goes_on, [Edge { target: body, arguments: state }, leaving]));
    }
}
