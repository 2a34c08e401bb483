//! Atomic updates and fences.

use super::memory::{atomic_place, fence, ordered};
use crate::import::{common::atomics::update, core::prelude::*};

pub const ROWS: &[Row] = &[
    ("llvm.atomicrmw", One(read_modify_write)),
    ("llvm.cmpxchg", Many(compare_exchange)),
    ("llvm.fence", Effect(fence)),
];

/// In the order of `llvm.atomicrmw`'s cases. Those that the hardware has go by our name for them.
const UPDATES: &str = "exchange add sub and nand or xor smax smin umax umin fadd fsub fmax fmin uinc_wrap udec_wrap \
                            usub_cond usub_sat fmaximum fminimum";

fn read_modify_write<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let name = UPDATES.split_whitespace().nth(s.number("bin_op").unwrap_or(0) as usize);
    let place = atomic_place(s, 0, s.result_type()?)?;
    ordered(s, || update(s, name, place, s.operand(1)?, None))
}

fn compare_exchange<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (place, expected, new) = (atomic_place(s, 0, s.source(1)?.ty())?, s.operand(1)?, s.operand(2)?);
    let old = ordered(s, || place.atomic(s, AtomicOp::CompareExchange, &[expected, new], new.shape()))?;
    Ok(vec![old, s.b.icmp(IntRelation::Eq, old, expected)])
}
