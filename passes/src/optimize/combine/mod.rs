//! Cheaper arithmetic for the same result.

mod float;
mod integer;
mod masked;
mod narrow;
mod rotates;

use genx_dialects::{AluOp::*, CastOp::Trunc};

use self::integer::Binary;
use super::simplify;
use crate::prelude::*;

pub use self::float::ALLOW_FUSION;

pub const PASS: Pass = Pass {
    name: "genx-combine",
    summary: "Simplify, and replace arithmetic with cheaper arithmetic",
    options: &[],
    run: |context| {
        pass::each_function(context, simplify::shorten_chains)?;
        pass::rewrite(context, &[simplify::PATTERNS, PATTERNS])?;
        context.set_simplified(true);
        Some(())
    },
};

pub const TIDY: Pass = Pass {
    name: "genx-tidy",
    summary: "Combine and eliminate common subexpressions, unless nothing has changed since the module was simplified",
    options: &[],
    run: |context| if context.is_simplified() { Some(()) } else { pass::sequence(context, [&PASS, &pass::CSE, &PASS]) },
};

/// Runs `sweep`, which says whether it has changed a function, and combines what it leaves, until nothing changes.
pub fn after_each_sweep(
    context: &mut PassContext,
    sweep: impl for<'c> Fn(Function<'c>, &Builder<'c>) -> bool,
) -> Option<()> {
    const MAX_SWEEPS: usize = 4;
    for _ in 0..MAX_SWEEPS {
        let changed =
            context.edit(|module, b| Ok(Function::all_in(module).into_iter().filter(|&it| sweep(it, b)).count()))?;
        if changed == 0 {
            break;
        }
        pass::sequence(context, [&PASS])?;
    }
    Some(())
}

optimizations! {
    static PATTERNS() = {
        "fuse-sum": genx::Alu[Fadd] => float::fuse_sum,
        "fuse-difference": genx::Alu[Fsub] => float::fuse_difference,
        "multiply-by-reciprocal": genx::Alu[Fdiv] => float::by_reciprocal,
        "add-negated-constant": Binary[Sub] => integer::add_negated,
        "by-power-of-two": Binary[Mul, Udiv, Urem] => integer::by_power_of_two,
        "merge-constants": Binary[Add, Mul, And, Or, Xor] => integer::merge_constants,
        "merge-shifts": Binary[Shl, Lshr] => integer::merge_shifts,
        "count-where": Binary[Add, Sub, Or] => integer::count_where,
        "compute-in-words": Binary[Add, Sub, Mul, And, Or, Xor, Shl, Lshr] => narrow::in_words,
        "field-to-region": Binary[And, Lshr] => narrow::field,
        "scale-in-dwords": Binary[Mul, Shl] => narrow::scale_in_dwords,
        "shifts-to-rotation": Binary[Or, Xor, Add] => rotates::of_shifts,
        "clamp-and-truncate": genx::Cast[Trunc] => narrow::clamp,
        "cast-of-cast": genx::Cast => integer::cast_of_cast,
        "small-integer-to-half": genx::Cast => float::small_half,
        "whole-write-to-select": genx::Write => integer::write_to_select,
        "select-to-passthru": genx::Select => masked::load_over,
        "select-to-min-or-max": genx::Select => integer::min_or_max,
        "test-of-predicate": genx::Icmp => integer::test_of_predicate,
        "compare-to-vote": genx::Icmp => integer::vote,
    }
}
