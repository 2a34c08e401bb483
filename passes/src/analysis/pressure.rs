//! How many bytes of general registers are in use at each point.

use genx_dialects::ir::Value;

use super::{
    flow::Flow,
    liveness::{LiveRange, Liveness},
};

#[derive(Clone)]
pub struct Pressure {
    bytes: Vec<u64>,
}

impl Pressure {
    pub fn of<'c>(flow: &Flow<'c>, liveness: &Liveness<'c>) -> Self {
        let points = liveness.blocks.last().map_or(0, |block| block.end as usize);
        let arguments = flow.blocks.iter().flat_map(|block| block.arguments());
        let mut changes = vec![0; points + 1];
        for value in arguments.chain(flow.ops().into_iter().flat_map(|op| op.results())) {
            let bytes = register_bytes(value) as i64;
            for run in liveness.range(flow, value).runs() {
                changes[run.start as usize] += bytes;
                changes[run.end as usize] -= bytes;
            }
        }
        let accumulate = |sum: &mut i64, change: i64| {
            *sum += change;
            Some(*sum as u64)
        };
        Self { bytes: changes.into_iter().scan(0, accumulate).collect() }
    }

    pub fn peak(&self, range: &LiveRange) -> u64 {
        points(range).map(|point| self.bytes[point]).max().unwrap_or(0)
    }

    /// Counts something new that takes `bytes` throughout `range`.
    pub fn add(&mut self, range: &LiveRange, bytes: u64) {
        points(range).for_each(|point| self.bytes[point] += bytes);
    }

    /// Stops counting `value`, which is live in `range`.
    pub fn remove(&mut self, range: &LiveRange, value: Value) {
        let bytes = register_bytes(value);
        points(range).for_each(|point| self.bytes[point] = self.bytes[point].saturating_sub(bytes));
    }
}

fn points(range: &LiveRange) -> impl Iterator<Item = usize> {
    range.runs().iter().flat_map(|run| run.start as usize..run.end as usize)
}

/// Predicates have registers of their own, and a constant with equal lanes is an immediate.
fn register_bytes(value: Value) -> u64 {
    let shape =
        value.ty().shape().filter(|shape| !shape.is_mask() && !value.is_undef() && value.splat_bits().is_none());
    shape.map_or(0, |shape| shape.bytes().into())
}
