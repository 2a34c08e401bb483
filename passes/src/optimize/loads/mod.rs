//! Issues loads early, so that they are under way while the thread does other work.

mod ahead;
mod early;
mod reads;

use indexmap::IndexSet;

pub use self::reads::Reads;
use crate::{
    analysis::{
        liveness::{LiveRange, Liveness},
        pressure::Pressure,
    },
    prelude::*,
};

/// Of every 128 registers, how many the early loads of one block may take, and how many may then be in use.
const MAX_LOADED: u64 = 16;
const MAX_IN_USE: u64 = 80;
/// An address that takes more ops than this is left where it is.
const MAX_OPS: usize = 32;

pub const PASS: Pass = Pass {
    name: "genx-load-early",
    summary: "Issue loads before the barriers of their block, or a round early in a loop",
    options: Target::OPTIONS,
    run: |context| pass::each_function_for_target(context, run),
};

fn run<'c>(function: Function<'c>, b: &Builder<'c>, target: &Target) -> Result<'c> {
    let (cfg, reads) = (Cfg::of(function), Reads::of(function));
    let plan = |&block: &Block<'c>| {
        // What follows an op that may end the thread may have no valid address.
        let goes_on = !block.ops().iter().any(|op| matches!(op.name(), "genx.call" | "genx.asm" | "lsc.unit"));
        // The vectorizer has unrolled the short loops of work-items, and a mask would have to run ahead too.
        let ahead = || if function.lanes().is_none() { ahead::plan(block, &reads, target.device) } else { None };
        if goes_on { (ahead(), early::candidates(block, &reads)) } else { (None, vec![]) }
    };
    let plans: Vec<_> = cfg.blocks.iter().map(plan).collect();
    if plans.iter().all(|(ahead, early)| ahead.is_none() && early.is_empty()) {
        return Ok(());
    }
    let liveness = Liveness::of(&cfg);
    let (pressure, share) =
        (Pressure::of(&cfg, &liveness), u64::from(target.registers * target.device.grf_bytes) / 128);
    // Last to first, since a plan may name a load of an earlier loop, which that loop's plan replaces.
    for (points, (ahead, early)) in liveness.blocks.iter().zip(plans).rev() {
        let in_use = pressure.peak(&LiveRange::from_runs(vec![points.clone()]));
        let room = (MAX_IN_USE * share).saturating_sub(in_use).min(MAX_LOADED * share);
        match ahead.filter(|plan| plan.bytes() <= room) {
            Some(plan) => plan.carry_out(b),
            None => early::raise(early, room, b),
        }
    }
    Ok(())
}

/// The ops of `block` that `values` are computed by, each after its inputs, if they are few and pure.
fn computation<'c>(values: &[Value<'c>], block: Block<'c>) -> Option<IndexSet<Op<'c>>> {
    fn add<'c>(value: Value<'c>, block: Block<'c>, ops: &mut IndexSet<Op<'c>>, depth: usize) -> Option<()> {
        let Some(op) = value.definition().filter(|op| op.block() == block && !ops.contains(op)) else {
            return Some(());
        };
        (op.is_pure() && depth + ops.len() < MAX_OPS).then_some(())?;
        op.operands().into_iter().try_for_each(|input| add(input, block, ops, depth + 1))?;
        ops.insert(op);
        Some(())
    }
    let mut ops = IndexSet::new();
    values.iter().try_for_each(|&value| add(value, block, &mut ops, 0))?;
    Some(ops)
}
