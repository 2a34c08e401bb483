//! What the lanes of a subgroup do together.

use genx_dialects::Combination;

use super::Widener;
use crate::{optimize::vectorize::DISPATCHED, prelude::*, subgroup::combine};

impl<'c> Widener<'_, 'c> {
    /// `None` if `op` is no such op.
    pub(super) fn collective(&self, op: Op<'c>) -> Result<'c, Option<Value<'c>>> {
        let (b, lanes) = (self.b, self.lanes);
        let check = |part: Value, whole: Value| match whole.shape().lanes / part.shape().lanes {
            size if size == lanes => Ok(()),
            size => {
                Err(op
                    .unsupported(format_args!("this needs subgroups of {size} work-items, and the kernel has {lanes}")))
            }
        };
        Ok(Some(match op.view() {
            View::IsActive(_) => b.int(Element::I1.vector(lanes), 1),
            View::Pool(genx::Pool { input }) => check(input, op.result()).map(|()| self.all(input))?,
            View::Share(genx::Share { input }) if self.forms.is_uniform(input) => {
                check(op.result(), input).map(|()| self.first(input))?
            }
            View::Ballot(genx::Ballot { condition }) => {
                let bits = Element::integer(lanes).expect("each number of lanes has an integer");
                b.resize(CastOp::Zext, b.bitcast(self.all(condition), bits), Element::I32)
            }
            View::Exchange(genx::Exchange { value, lane }) => self.exchange(value, lane),
            View::Combine(genx::Combine { combination, value, scan }) => {
                let all = self.all(value);
                let of_element = |index| match scan {
                    true => self.scan(combination, self.element(all, index)),
                    false => self.reduce(combination, self.element(all, index)),
                };
                b.concat(&Vec::from_iter((0..value.shape().lanes).map(of_element)))
            }
            _ => return Ok(None),
        }))
    }

    fn exchange(&self, value: Value<'c>, lane: Value<'c>) -> Value<'c> {
        let (b, element, is_broadcast) = (self.b, value.shape().element, self.forms.is_uniform(lane));
        let lane =
            b.alu_by(AluOp::And, if is_broadcast { self.first(lane) } else { self.all(lane) }, (self.lanes - 1).into());
        match self.forms.step(value) {
            Some(0) => return self.first(value),
            Some(step) => {
                let distance = b.alu_by(AluOp::Mul, b.resize(CastOp::Zext, lane, element), step);
                return b.add(b.splat(self.first(value), lane.shape().lanes), distance);
            }
            None => {}
        }
        let source =
            if element == Element::I1 { b.cast(CastOp::Zext, self.all(value), Element::I16) } else { self.all(value) };
        let (held, count) = (source.shape().element, lane.shape().lanes);
        let index = Some(b.alu_by(AluOp::Mul, b.cast(CastOp::Trunc, lane, Element::I16), held.bytes().into()));
        let part = |own: u32| {
            b.value(genx::Read { source, region: Region::run(own * self.lanes, 1), index }, held.vector(count))
        };
        let parts = b.concat(&Vec::from_iter((0..value.shape().lanes).map(part)));
        if element == Element::I1 { b.icmp_to(IntRelation::Ne, parts, 0) } else { parts }
    }

    fn reduce(&self, combination: Combination, mut lanes: Value<'c>) -> Value<'c> {
        let b = self.b;
        if lanes.shape().is_mask() && matches!(combination, Combination::Or | Combination::And) {
            let vote = b.vote(if combination == Combination::Or { VoteOp::Any } else { VoteOp::All }, lanes);
            vote.definition().into_iter().for_each(|op| b.set_attribute(op, DISPATCHED, ()));
            return vote;
        }
        while let half @ 1.. = lanes.shape().lanes / 2 {
            lanes = combine(b, combination, b.slice(lanes, 0, half), b.slice(lanes, half, half));
        }
        lanes
    }

    /// In each step, the upper half of each run of lanes takes in the last of its lower half.
    fn scan(&self, combination: Combination, mut lanes: Value<'c>) -> Value<'c> {
        const MAX_STRIDE: u32 = 4;
        let b = self.b;
        for half in (0..self.lanes.ilog2()).map(|step| 1 << step) {
            let (run, runs) = (2 * half, self.lanes / (2 * half));
            // A destination is one line: the same lane of each run, or else one run.
            let lines: Vec<_> = match run <= MAX_STRIDE {
                true => (half..run).map(|lane| ([lane, half - 1], [run, run], runs)).collect(),
                false => (0..runs).map(|index| ([index * run + half, index * run + half - 1], [1, 0], half)).collect(),
            };
            for (offsets, strides, count) in lines {
                let [upper, last] = [0, 1].map(|side| Region::strided(offsets[side], count, strides[side]));
                lanes = b.write(
                    lanes,
                    combine(b, combination, b.read(lanes, last, count), b.read(lanes, upper, count)),
                    upper,
                );
            }
        }
        lanes
    }
}
