//! Rewrites that only remove or rearrange work. None makes an op that a device could lack from ops that it has.

mod branches;
mod lanewise;
mod reads;
mod shuffles;
mod writes;

use genx_dialects::AluOp::Xor;

use crate::prelude::*;

pub use self::branches::shorten_chains;

pub const PASS: Pass = Pass {
    name: "genx-simplify",
    summary: "Fold, remove dead code, and collapse regions, shuffles and bitcasts; safe after any stage before baling",
    options: &[],
    run: |context| {
        if !context.is_simplified() {
            pass::rewrite(context, &[PATTERNS])?;
            context.set_simplified(true);
        }
        Some(())
    },
};

optimizations! {
    pub static PATTERNS() = {
        "read-of-undef": genx::Read => reads::of_undef,
        "forward-read": genx::Read => reads::forward,
        "read-of-indexed-write": genx::Read => reads::of_indexed_write,
        "indexed-read-of-slice": genx::Read => reads::of_slice,
        "read-at-constant-index": genx::Read => reads::at_constant_index,
        "bitcast-of-undef-or-bitcast": genx::Bitcast => reads::bitcast,
        "drop-write-mask": genx::Write => writes::drop_mask,
        "drop-write-index": genx::Write => writes::drop_index,
        "flatten-nested-write": genx::Write => writes::flatten,
        "flatten-indexed-write": genx::Write => writes::flatten_indexed,
        "merge-writes": genx::Write => writes::merge_with_previous,
        "skip-overwritten": genx::Write => writes::skip_overwritten,
        "collapse-shuffle": genx::Shuffle => shuffles::collapse,
        "select-on-negation": genx::Select => lanewise::select_on_negation,
        "icmp-constant-last": genx::Icmp => lanewise::icmp_constant_last,
        "icmp-below-zero": genx::Icmp => lanewise::icmp_below_zero,
        "fcmp-constant-last": genx::Fcmp => lanewise::fcmp_constant_last,
        "absorb-negation": genx::Alu[Xor] => lanewise::absorb_negation,
        "uniform-alu": genx::Alu => lanewise::compute_once,
        "uniform-cast": genx::Cast => lanewise::compute_once,
        "uniform-math": genx::Math => lanewise::compute_once,
        "drop-passthru-of-tile": lsc::Unit => writes::drop_passthru,
        "branch-on-negation": Terminator["cf.cond_br"] => branches::on_negation,
        "switch-on-constant": Terminator["cf.switch"] => branches::on_constant,
        "bypass-arguments": Terminator["cf.br", "cf.cond_br", "cf.switch"] => branches::bypass_arguments,
    }
}
