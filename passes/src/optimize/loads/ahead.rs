//! In a loop of one block, loads the data of the next round at the start of this one.
//!
//! A second set of the loop's counters runs ahead, so that the addresses are ready by then. It stops at the last round,
//! so no address is read that the source does not read.

use indexmap::IndexSet;

use super::{
    computation,
    reads::{Reads, address_of, is_obstacle},
};
use crate::{idioms::replay, optimize::unroll::instructions, prelude::*};

/// Running ahead takes a round further counters and copies, so it must have so many instructions for each.
const WORK_FOR_EACH: usize = 4;

/// What the values of the loop are in some round.
type Round<'c> = FxHashMap<Value<'c>, Value<'c>>;

pub struct LoopPlan<'c> {
    body: Block<'c>,
    /// The only other block that leads there.
    before: Block<'c>,
    loads: Vec<Op<'c>>,
    /// The operands of the loads that the loop computes, and the ops that do so.
    operands: Vec<Value<'c>>,
    addressing: IndexSet<Op<'c>>,
    counters: Counters<'c>,
}

/// The arguments of a loop that some values depend on, which depend on nothing else that changes.
struct Counters<'c> {
    /// Each with its value in the next round.
    arguments: Vec<(Value<'c>, Value<'c>)>,
    condition: Value<'c>,
    repeats_if: bool,
    stepping: IndexSet<Op<'c>>,
}

pub fn plan<'c>(body: Block<'c>, reads: &Reads<'c>, device: &Device) -> Option<LoopPlan<'c>> {
    let others =
        body.successors().contains(&body).then(|| body.predecessors())?.into_iter().filter(|&from| from != body);
    let [before] = <[_; 1]>::try_from(Vec::from_iter(others)).ok()?;
    before.terminator().get::<Terminator>()?;

    // A load whose address is loaded must wait in any case. Any other that stayed would keep the round as long as ever.
    let ops = body.ops();
    let loads: Vec<Op> = ops
        .iter()
        .copied()
        .filter(|&op| address_of(op).is_some() && computation(&op.operands(), body).is_some())
        .collect();
    let may_move = loads.iter().all(|&load| reads.is_invariant(load)) || !ops.iter().any(|&op| is_obstacle(op));
    let operands = loads.iter().flat_map(|load| load.operands()).filter(|operand| operand.block() == body);
    let operands = Vec::from_iter(IndexSet::<Value>::from_iter(operands));
    let addressing = (may_move && !loads.is_empty()).then(|| computation(&operands, body))??;
    let counters = Counters::of(body, &operands)?;

    let is_other = |op: &&Op<'c>| !addressing.contains(*op) && !counters.stepping.contains(*op) && !loads.contains(op);
    let work: usize = ops.iter().filter(is_other).map(|&op| instructions(op, device.grf_bytes)).sum();
    let copies: usize = loads.iter().map(|&load| instructions(load, device.grf_bytes)).sum();
    // An unrolled loop has several loads under way already.
    let waits_twice = loads.len() <= 2 && ops.iter().filter(|&&op| address_of(op).is_some()).count() > loads.len();
    let is_worthwhile = operands.is_empty()
        || waits_twice
        || work >= WORK_FOR_EACH * (counters.stepping.len() + counters.arguments.len() + copies);
    is_worthwhile.then_some(LoopPlan { body, before, loads, operands, addressing, counters })
}

impl<'c> Counters<'c> {
    fn of(body: Block<'c>, values: &[Value<'c>]) -> Option<Self> {
        let Terminator::Branch(condition, edges) = body.terminator().get()? else { return None };
        let repeats_if = edges[0].target == body;
        let back = Some(&edges[usize::from(!repeats_if)]).filter(|_| edges[0].target != edges[1].target)?;
        let mut arguments: Vec<(Value, Value)> = vec![];
        loop {
            let steps: Vec<_> = arguments.iter().map(|&(_, next)| next).chain([condition]).collect();
            let needed = [&steps, values].concat();
            let inputs: Vec<_> =
                computation(&needed, body)?.iter().flat_map(|op| op.operands()).chain(needed).collect();
            let all = body.arguments().into_iter().zip(back.arguments.iter().copied());
            let used: Vec<_> = all.filter(|(now, _)| inputs.contains(now)).collect();
            if used.len() == arguments.len() {
                return Some(Self { arguments, condition, repeats_if, stepping: computation(&steps, body)? });
            }
            arguments = used;
        }
    }

    /// Their values in the round after `round`, or in that one again if it is the last.
    fn step(&self, mut round: Round<'c>, b: &Builder<'c>) -> Round<'c> {
        replay(self.stepping.iter().copied(), &mut round, b);
        let known = |value| round.get(&value).copied().unwrap_or(value);
        let step = |&(now, next): &(Value<'c>, Value<'c>)| {
            let [if_true, if_false] = if self.repeats_if { [next, now] } else { [now, next] }.map(known);
            (now, b.select(known(self.condition), if_true, if_false))
        };
        self.arguments.iter().map(step).collect()
    }
}

impl<'c> LoopPlan<'c> {
    /// The registers that hold the next round's data and addresses.
    pub fn bytes(&self) -> u64 {
        let values = self.loads.iter().map(|load| load.result()).chain(self.operands.iter().copied());
        values.map(|value| u64::from(value.shape().bytes())).sum()
    }

    pub fn carry_out(self, b: &Builder<'c>) {
        let (body, preheader) = (self.body, b.append_block(self.body.parent()));
        b.move_block_after(preheader, self.before);
        let mut entry = Edge { target: preheader, arguments: vec![] };
        b.change_terminator(self.before, |terminator| std::mem::swap(edge_to(body, terminator), &mut entry));
        let mut first: Round = body.arguments().into_iter().zip(entry.arguments.iter().copied()).collect();
        replay(self.addressing.iter().chain(&self.loads).copied(), &mut first, b.at_end(preheader));
        let data: Vec<_> = self.loads.iter().map(|load| first[&load.result()]).collect();
        if self.operands.is_empty() {
            b.op(Terminator::Jump(entry));
            return self.loads.into_iter().zip(data).for_each(|(load, data)| b.replace(load, data));
        }
        entry.arguments.extend([self.look_ahead(first, b), data].concat());
        b.op(Terminator::Jump(entry));

        let mut next: Round = self.carried().map(|value| (value, b.add_argument(body, value.shape()))).collect();
        replay(self.loads.iter().copied(), &mut next, b.at_start(body));
        let data: Vec<_> = self.loads.iter().map(|load| next[&load.result()]).collect();
        let ahead = self.look_ahead(next, b);
        self.loads.iter().for_each(|&load| b.replace(load, b.add_argument(body, load.result().shape())));
        b.change_terminator(body, |terminator| edge_to(body, terminator).arguments.extend([ahead, data].concat()));
    }

    /// The values of which the loop carries the next round's too.
    fn carried(&self) -> impl Iterator<Item = Value<'c>> {
        let counters = self.counters.arguments.iter().map(|&(now, _)| now);
        IndexSet::<Value>::from_iter(counters.chain(self.operands.iter().copied())).into_iter()
    }

    /// What those are in the round after `round`.
    fn look_ahead(&self, round: Round<'c>, b: &Builder<'c>) -> Vec<Value<'c>> {
        let mut after = self.counters.step(round, b);
        replay(self.addressing.iter().copied(), &mut after, b);
        self.carried().map(|value| after[&value]).collect()
    }
}

fn edge_to<'t, 'c>(target: Block<'c>, terminator: &'t mut Terminator<'c>) -> &'t mut Edge<'c> {
    terminator.edges_mut().iter_mut().find(|edge| edge.target == target).expect("an edge to the loop")
}
