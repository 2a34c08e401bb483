//! Fewer messages: what a block has loaded or stored is not loaded again, and neighbours are accessed together.

mod join;
mod place;
mod reuse;

use self::place::Place;
use super::{loads::Reads, vectorize::each_with_variation};
use crate::prelude::*;

/// Accesses that are further apart have nothing to do with one another, which keeps the time linear.
const WINDOW: usize = 64;

pub const PASS: Pass = Pass {
    name: "genx-merge-accesses",
    summary: "Reuse what a block has loaded or stored, and join the accesses of neighbouring bytes",
    options: &[],
    run: |context| {
        each_with_variation(context, |function, variation, b| {
            let reads = Reads::of(function);
            for block in function.0.blocks() {
                stretches(block, &reads).iter().for_each(|places| reuse::reuse(places, b));
                // One after the other, since loads move up and stores move down.
                for is_store in [false, true] {
                    let runs = stretches(block, &reads).into_iter().flat_map(|it| join::runs(&it, is_store, variation));
                    Vec::from_iter(runs).iter().for_each(|run| join::join(run, b));
                }
            }
        })
    },
};

/// The accesses of a block, between the ops that none may pass.
fn stretches<'c>(block: Block<'c>, reads: &Reads<'c>) -> Vec<Vec<Place<'c>>> {
    let effects = block.ops().into_iter().filter(|op| !op.is_pure() && op.get::<genx::Unroll>().is_none());
    let places = Vec::from_iter(effects.map(|op| Place::of(op, reads)));
    let stretches = places.split(Option::is_none).filter(|stretch| stretch.len() > 1);
    stretches.map(|stretch| stretch.iter().flatten().copied().collect()).collect()
}
