//! How many bytes of general registers are in use at each point.

use super::liveness::{LiveRange, Liveness, Point};
use crate::prelude::*;

pub struct Pressure {
    bytes: Vec<u64>,
}

impl Pressure {
    pub fn of<'c>(cfg: &Cfg<'c>, liveness: &Liveness<'c>) -> Self {
        let arguments = cfg.blocks.iter().flat_map(|block| block.arguments());
        let values = arguments.chain(cfg.ops().into_iter().flat_map(|op| op.results()));
        let sized = values.map(|value| (value, register_bytes(value))).filter(|&(_, bytes)| bytes > 0);
        Self::of_ranges(liveness, sized.map(|(value, bytes)| (liveness.range(cfg, value), bytes.into())))
    }

    /// Of things that each take so many bytes throughout a range.
    pub fn of_ranges(liveness: &Liveness, things: impl IntoIterator<Item = (LiveRange, u64)>) -> Self {
        let points = liveness.blocks.last().map_or(0, |block| block.end as usize);
        let mut changes = vec![0; points + 1];
        for (range, bytes) in things {
            for run in range.runs() {
                changes[run.start as usize] += bytes as i64;
                changes[run.end as usize] -= bytes as i64;
            }
        }
        let accumulate = |sum: &mut i64, change: i64| {
            *sum += change;
            Some(*sum as u64)
        };
        Self { bytes: changes.into_iter().scan(0, accumulate).collect() }
    }

    pub fn at(&self, point: Point) -> u64 {
        self.bytes[point as usize]
    }

    pub fn peak(&self, range: &LiveRange) -> u64 {
        points(range).map(|point| self.bytes[point]).max().unwrap_or(0)
    }

    /// Counts something that takes `bytes` throughout `range`, or with negative `bytes` stops counting it.
    pub fn add(&mut self, range: &LiveRange, bytes: i64) {
        points(range).for_each(|point| self.bytes[point] = self.bytes[point].saturating_add_signed(bytes));
    }
}

fn points(range: &LiveRange) -> impl Iterator<Item = usize> {
    range.runs().iter().flat_map(|run| run.start as usize..run.end as usize)
}

/// Predicates have registers of their own, a constant with equal lanes is an immediate, and a private array lies at a
/// constant offset.
pub fn register_bytes(value: Value) -> u32 {
    let is_free = || value.is_undef() || value.splat_bits().is_some() || value.defined_by::<genx::Alloca>().is_some();
    value.ty().shape().filter(|shape| !shape.is_mask() && !is_free()).map_or(0, |shape| shape.bytes())
}
