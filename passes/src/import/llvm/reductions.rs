//! The intrinsics that combine the lanes of a vector.

use crate::import::{common::reductions::Combiner, core::prelude::*};

pub const ROWS: &[Row] = &[
    (
        "llvm.intr.vector.reduce.{add,mul,and,or,xor,smin,smax,umin,umax,fmin,fmax,fminimum,fmaximum}",
        One(|s| Ok(Combiner::named(s, s.suffix())?.reduce(s.carried(0)?, None))),
    ),
    (
        "llvm.intr.vector.reduce.{fadd,fmul}",
        One(|s| Ok(Combiner::named(s, s.suffix())?.reduce(s.operand(1)?, Some(s.operand(0)?)))),
    ),
    ("llvm.intr.vector.partial.reduce.{add,fadd}", One(reduce_partly)),
];

/// Adds each run of the second operand to the first.
fn reduce_partly<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (combiner, sums, terms) = (Combiner::named(s, s.suffix())?, s.carried(0)?, s.carried(1)?);
    let lanes = sums.shape().lanes;
    let runs = (0..terms.shape().lanes).step_by(lanes as usize).map(|first| s.b.slice(terms, first, lanes));
    Ok(runs.fold(sums, |sums, run| combiner.combine(sums, run)))
}
