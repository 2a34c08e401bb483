//! The bounds of an index. Unlike [`bounds`](super::bounds), this follows 64 bits, and counts the rounds of loops.

use std::cell::RefCell;

use super::bounds::{self, Bounds, union};
use crate::{
    idioms::{incoming, inputs_of, is_entered_by_branches},
    prelude::*,
};

/// How many ops are looked at on the way to each input.
const DEPTH: u32 = 16;

/// The least and the greatest number that an integer can be, read with its sign.
pub fn range<'c>(value: Value<'c>, cfg: &Cfg<'c>) -> Bounds {
    range_given(value, cfg, &|_| None)
}

/// As [`range`], if the values that it is made from have the bounds that are `given` for them.
pub fn range_given<'c>(value: Value<'c>, cfg: &Cfg<'c>, given: &dyn Fn(Value<'c>) -> Option<Bounds>) -> Bounds {
    Ranges { cfg, given, known: RefCell::default() }.range(value)
}

/// It remembers what it has found, for many questions about one function.
pub struct Ranges<'a, 'c> {
    cfg: &'a Cfg<'c>,
    given: &'a dyn Fn(Value<'c>) -> Option<Bounds>,
    known: RefCell<FxHashMap<Value<'c>, Bounds>>,
}

/// A header's argument that grows by the same step in each round.
struct Counter<'c> {
    first: Value<'c>,
    step: Value<'c>,
    next: Value<'c>,
}

impl<'a, 'c> Ranges<'a, 'c> {
    pub fn of(cfg: &'a Cfg<'c>) -> Self {
        Self { cfg, given: &|_| None, known: RefCell::default() }
    }

    pub fn range(&self, value: Value<'c>) -> Bounds {
        self.bounds(value, DEPTH)
    }

    fn bounds(&self, value: Value<'c>, depth: u32) -> Bounds {
        if let Some(&known) = self.known.borrow().get(&value) {
            return known;
        }
        let all = all_numbers(value);
        // A value that is met again on the way to its own inputs can be anything.
        self.known.borrow_mut().insert(value, all);
        let found = (self.given)(value).or_else(|| self.derive(value, depth.checked_sub(1)?));
        let found = found.filter(|&found| union(found, all) == all).unwrap_or(all);
        self.known.borrow_mut().insert(value, found);
        found
    }

    fn derive(&self, value: Value<'c>, depth: u32) -> Option<Bounds> {
        let of = |input| self.bounds(input, depth);
        let Some(op) = value.definition() else { return self.of_argument(value, depth) };
        match op.view() {
            View::Alu(genx::Alu {
                kind: kind @ (AluOp::Udiv | AluOp::Sdiv | AluOp::Urem | AluOp::Srem),
                inputs,
                ..
            }) => {
                let (divisor, (least, greatest)) =
                    (Some(of(inputs[1])).filter(|divisor| divisor.0 > 0)?, of(inputs[0]));
                match kind {
                    AluOp::Urem => Some((0, divisor.1 - 1)),
                    AluOp::Srem => Some((least.clamp(1 - divisor.1, 0), divisor.1 - 1)),
                    _ if kind == AluOp::Udiv && least < 0 => None,
                    _ => Some((least.min(0) / divisor.0, greatest.max(0) / divisor.0)),
                }
            }
            _ => bounds::derive(value, &|input| Some(of(input))),
        }
    }

    fn of_argument(&self, argument: Value<'c>, depth: u32) -> Option<Bounds> {
        let of = |input| self.bounds(input, depth);
        let Some(Counter { first, step, .. }) = self.counter(argument) else {
            return is_entered_by_branches(argument.block())
                .then(|| incoming(argument).into_iter().map(of).reduce(union))?;
        };
        let counters = argument.block().arguments().into_iter();
        let repeats = counters.filter_map(|counter| self.most_repeats(counter, depth)).min()?;
        let ((least, greatest), (down, up)) = (of(first), of(step));
        Some((
            least.checked_add(down.min(0).checked_mul(repeats)?)?,
            greatest.checked_add(up.max(0).checked_mul(repeats)?)?,
        ))
    }

    fn counter(&self, argument: Value<'c>) -> Option<Counter<'c>> {
        let header = self.cfg.number(argument.block())?;
        let [x, y] = is_entered_by_branches(argument.block()).then(|| incoming(argument).try_into().ok())??;
        [(x, y), (y, x)].into_iter().find_map(|(first, next)| {
            let [p, q] = inputs_of(AluOp::Add, next)?;
            let step = [(p, q), (q, p)].into_iter().find(|terms| terms.0 == argument)?.1;
            (self.is_invariant(first, header) && self.is_invariant(step, header)).then_some(Counter {
                first,
                step,
                next,
            })
        })
    }

    /// How often its loop can go back to the start, if each round tests that `argument` is below a limit.
    fn most_repeats(&self, argument: Value<'c>, depth: u32) -> Option<i128> {
        let (Counter { first, step, next }, header) = (self.counter(argument)?, self.cfg.number(argument.block())?);
        let is_inside = |block: usize| self.cfg.loops(block).contains(header);
        let latch = self.cfg.predecessors[header].iter().copied().find(|&block| is_inside(block))?;
        [latch, header].into_iter().find_map(|block| {
            let Terminator::Branch(condition, _) = self.cfg.blocks[block].terminator().get()? else { return None };
            let genx::Icmp { relation, lhs, rhs } = condition.defined_by()?;
            let tested = all_numbers(lhs);
            let lhs = lhs.defined_by::<genx::Cast>().filter(|it| it.kind == CastOp::Trunc).map_or(lhs, |it| it.input);
            let is_test = [argument, next].contains(&lhs) && self.is_invariant(rhs, header);
            if !is_test || is_inside(self.cfg.successors[block][1]) {
                return None;
            }
            let [first, step, limit] = [first, step, rhs].map(|value| self.bounds(value, depth));
            let last = match relation {
                IntRelation::Slt => limit.1 - 1,
                IntRelation::Sle => limit.1,
                IntRelation::Ult if first.0 >= 0 && limit.0 >= 0 => limit.1 - 1,
                _ => return None,
            };
            let rises = step.0 > 0 && first.0 >= tested.0 && first.1.max(last) + step.1 <= tested.1;
            rises.then(|| (last - first.0).max(0) / step.0 + i128::from(lhs == argument))
        })
    }

    fn is_invariant(&self, value: Value<'c>, header: usize) -> bool {
        self.cfg.number(value.block()).is_some_and(|block| !self.cfg.loops(block).contains(header))
    }
}

fn all_numbers(value: Value) -> Bounds {
    let half = 1 << (value.shape().element.bits() - 1);
    (-half, half - 1)
}
