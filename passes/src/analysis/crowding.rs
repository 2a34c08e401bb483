//! Where values take more registers than there are. A view takes none, but keeps its source.

use super::{
    liveness::{LiveRange, Liveness},
    pressure::{Pressure, register_bytes},
};
use crate::prelude::*;

/// The registers that are left to the finalizer, and to what later passes add.
const RESERVE: u32 = 12;

/// The bytes of the register file that values may take.
pub fn room(target: &Target) -> u64 {
    u64::from((target.registers - RESERVE) * target.device.grf_bytes)
}

/// The value that `op` only reads in place, as its users will.
pub fn viewed(op: Op<'_>) -> Option<Value<'_>> {
    let source = match op.view() {
        View::Read(genx::Read { source, index: None, .. }) | View::Bitcast(genx::Bitcast { input: source }) => source,
        _ => return None,
    };
    (!source.shape().is_mask() && !op.result().shape().is_mask()).then_some(source)
}

/// The ops that use `value` or a view of it, other than the views.
pub fn readers(value: Value<'_>) -> Vec<Op<'_>> {
    let (mut pending, mut readers) = (vec![value], vec![]);
    while let Some(value) = pending.pop() {
        for Use { user, .. } in value.uses() {
            if viewed(user).is_some() { pending.push(user.result()) } else { readers.push(user) }
        }
    }
    readers
}

pub struct Crowding<'c> {
    pub liveness: Liveness<'c>,
    pub pressure: Pressure,
    /// Of each value that takes registers.
    pub ranges: FxHashMap<Value<'c>, LiveRange>,
}

impl<'c> Crowding<'c> {
    /// `None` if all fits in `room` bytes.
    pub fn of(cfg: &Cfg<'c>, room: u64) -> Option<Self> {
        let arguments = cfg.blocks.iter().flat_map(|block| block.arguments());
        let results = cfg.ops().into_iter().filter(|&op| viewed(op).is_none()).flat_map(Op::results);
        let values: Vec<_> =
            arguments.chain(results).map(|it| (it, u64::from(register_bytes(it)))).filter(|it| it.1 > 0).collect();
        (values.iter().map(|it| it.1).sum::<u64>() > room).then_some(())?;
        let liveness = Liveness::of(cfg);
        let ranges: FxHashMap<_, _> =
            values.iter().map(|&(it, _)| (it, liveness.range_to(cfg, it, readers(it)))).collect();
        let pressure =
            Pressure::of_ranges(&liveness, values.iter().map(|(value, bytes)| (ranges[value].clone(), *bytes)));
        (pressure.peak(&LiveRange::from_runs(liveness.blocks.clone())) > room).then_some(Self {
            liveness,
            pressure,
            ranges,
        })
    }
}
