//! Named barriers. One is carried as its id and its number of threads, each of which both signals and waits.

use genx_dialects::genx::SyncOp;

use crate::import::{common::launch::reserve_barriers, core::prelude::*};

pub const ROWS: &[Row] = &[
    ("xegpu.alloc_nbarrier", Effect(allocate)),
    ("xegpu.init_nbarrier", Many(|s| Ok(s.operands::<2>()?.into()))),
    (
        "xegpu.nbarrier_arrive",
        Effect(|s| sync(s, SyncOp::NamedSignal, |id, all| vec![id, s.b.int(id.shape(), 0), all, all])),
    ),
    ("xegpu.nbarrier_wait", Effect(|s| sync(s, SyncOp::NamedWait, |id, _| vec![id]))),
];

fn allocate<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let count = s.op.attribute("nbarrier_num").ok_or_else(|| s.error("the number is out of range"))?;
    s.check(reserve_barriers(s.frame.unit.function, count, s.b))
}

fn sync<'c>(s: &Site<'_, 'c>, kind: SyncOp, inputs: impl Fn(Value<'c>, Value<'c>) -> Vec<Value<'c>>) -> Result<'c> {
    let barrier = s.parts_of(s.source(0)?);
    s.b.op(genx::Sync { kind, inputs: inputs(barrier[0], barrier[1]) });
    Ok(())
}
