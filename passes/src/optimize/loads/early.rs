//! Raises loads of read-only memory above the stores, fences and barriers of their block, as the finalizer cannot.

use indexmap::IndexSet;

use super::{
    computation,
    reads::{Reads, is_obstacle},
};
use crate::prelude::*;

/// A load, last among the ops that must go with it, and the op that it should precede.
pub struct Candidate<'c> {
    ops: IndexSet<Op<'c>>,
    anchor: Op<'c>,
}

pub fn candidates<'c>(block: Block<'c>, reads: &Reads<'c>) -> Vec<Candidate<'c>> {
    let ops = block.ops();
    let Some(first) = ops.iter().position(|&op| is_obstacle(op)) else { return vec![] };
    let candidate = |&load: &Op<'c>| {
        let mut needed = reads.is_invariant(load).then(|| computation(&load.operands(), block))??;
        needed.insert(load);
        Some(Candidate { ops: needed, anchor: ops[first] })
    };
    ops[first..].iter().filter_map(candidate).collect()
}

/// Raises the first loads that fit in `room` bytes.
pub fn raise<'c>(candidates: Vec<Candidate<'c>>, mut room: u64, b: &Builder<'c>) {
    for Candidate { ops, anchor } in candidates {
        let load = *ops.last().expect("a load");
        let Some(left) = room.checked_sub(load.result().shape().bytes().into()) else { return };
        room = left;
        ops.into_iter().filter(|&op| anchor.is_before(op)).for_each(|op| b.move_before(op, anchor));
    }
}
