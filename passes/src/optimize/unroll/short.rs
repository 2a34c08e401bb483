//! A short loop spends much of a round on its jump and on waiting for its loads, so it runs several rounds at a time.

use super::{
    choice::{Plan, instructions},
    copy,
    counted::Counted,
    natural::NaturalLoop,
};
use crate::{
    access::transfer::Transfer,
    optimize::vectorize::{Variation, each_with_variation},
    prelude::*,
};

/// The most instructions in a round of which four are written, and two.
const MAX_FOR_FOUR: usize = 32;
const MAX_FOR_TWO: usize = 64;
/// The most that a round may load, for each work-item and for a thread: the loads of four must be live together.
const MAX_LOADS: usize = 4;
const MAX_LOADED_BYTES: u32 = 512;
/// A function gets no more than about so many instructions.
const BUDGET: usize = 4096;

pub const PASS: Pass = Pass {
    name: "genx-unroll-short-loops",
    summary: "Run several rounds of a short loop at a time, and drop each genx.unroll",
    options: &[],
    run: |context| each_with_variation(context, unroll),
};

fn unroll<'c>(function: Function<'c>, variation: &Variation<'c>, b: &Builder<'c>) {
    let (cfg, mut budget) = (Cfg::of(function), BUDGET);
    let loops = NaturalLoop::all_in(&cfg);
    let within_budget = |natural| {
        let size = size_of(natural).filter(|&size| size <= MAX_FOR_TWO)?;
        let is_uniform = natural.blocks.iter().all(|&block| !variation.diverges(block));
        let copies = match Counted::of(natural).map(|counted| variation.step(counted.next)) {
            // It deals its rounds out to the work-items, and has few for each.
            Some(Some(step)) if step != 0 => return None,
            Some(None) => 2,
            _ if !is_uniform => return None,
            _ if size <= MAX_FOR_FOUR => 4,
            _ => 2,
        };
        budget = budget.checked_sub(copies * size)?;
        Some((natural, copies))
    };
    let chosen = Vec::from_iter(loops.iter().filter_map(within_budget));
    // Closing a loop may give arguments to the blocks of later ones.
    chosen.iter().for_each(|(natural, _)| natural.close(&cfg, b));
    for (natural, copies) in chosen.into_iter().rev() {
        match Counted::of(natural).filter(|_| copies == 4 && loads_little(natural, variation)) {
            Some(counted) => counted.unroll(b),
            None => copy::unroll(natural, &Plan::Partial(copies, None), b),
        }
    }
    function.ops().into_iter().filter(|op| op.get::<genx::Unroll>().is_some()).for_each(|op| b.erase(op));
}

/// `None` for a loop that is left as it is. One that has a hint is unrolled as far as its author wants.
fn size_of(natural: &NaturalLoop) -> Option<usize> {
    const GRF_BYTES: u32 = 64;
    let is_cheap = |op: Op| {
        // A loop on a vote ends in a `goto`, unless it has several exits.
        let is_long = matches!(op.view(), View::Math(_) | View::Dpas(_) | View::Matmul(_) | View::Vote(_));
        op.is_pure() && !is_long
            || Transfer::of(op).is_some()
            || op.get::<genx::Atomic>().is_some()
            || !op.successors().is_empty()
    };
    let is_plain = natural.inner_headers.is_empty() && natural.ops().all(is_cheap);
    is_plain.then(|| natural.ops().map(|op| instructions(op, GRF_BYTES)).sum())
}

fn loads_little(natural: &NaturalLoop, variation: &Variation) -> bool {
    let loads = Vec::from_iter(natural.ops().filter_map(Transfer::of).filter(|transfer| !transfer.is_store));
    match variation.has_lanes() {
        true => loads.len() <= MAX_LOADS,
        false => loads.iter().map(|load| load.shape.bytes()).sum::<u32>() <= MAX_LOADED_BYTES,
    }
}
