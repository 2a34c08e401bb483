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
fn readers(value: Value<'_>, is_view: fn(Op) -> bool) -> Vec<Op<'_>> {
    let (mut pending, mut seen, mut readers) = (vec![value], FxHashSet::default(), vec![]);
    while let Some(value) = pending.pop() {
        for Use { user, .. } in value.uses().into_iter().filter(|usage| seen.insert(usage.user)) {
            if is_view(user) { pending.push(user.result()) } else { readers.push(user) }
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
        Self::with_views(cfg, room, |op| viewed(op).is_some())
    }

    /// As if shuffles were views too, as most are once their loads have been laid out for them.
    pub fn before_layout(cfg: &Cfg<'c>, room: u64) -> Option<Self> {
        Self::with_views(cfg, room, |op| viewed(op).is_some() || op.get::<genx::Shuffle>().is_some())
    }

    fn with_views(cfg: &Cfg<'c>, room: u64, is_view: fn(Op) -> bool) -> Option<Self> {
        let arguments = cfg.blocks.iter().flat_map(|block| block.arguments());
        let results = cfg.ops().into_iter().filter(|&op| !is_view(op)).flat_map(Op::results);
        let values: Vec<_> =
            arguments.chain(results).map(|it| (it, u64::from(register_bytes(it)))).filter(|it| it.1 > 0).collect();
        (values.iter().map(|it| it.1).sum::<u64>() > room).then_some(())?;
        let liveness = Liveness::of(cfg);
        let ranges: FxHashMap<_, _> =
            values.iter().map(|&(it, _)| (it, liveness.range_to(cfg, it, readers(it, is_view)))).collect();
        let pressure =
            Pressure::of_ranges(&liveness, values.iter().map(|(value, bytes)| (ranges[value].clone(), *bytes)));
        (pressure.peak(&LiveRange::from_runs(liveness.blocks.clone())) > room).then_some(Self {
            liveness,
            pressure,
            ranges,
        })
    }
}
