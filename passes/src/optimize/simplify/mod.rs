//! Rewrites that only remove or rearrange work. None makes an op that a device could lack from ops that it has.

mod branches;
mod lanewise;
mod reads;
mod shuffles;
mod writes;

use genx_dialects::{
    View, genx,
    ir::{Builder, Op},
};

pub use self::branches::shorten_chains;

/// Applies the first rewrite that fits `op`, and says whether one did.
pub fn simplify<'c>(op: Op<'c>, b: &Builder<'c>) -> bool {
    let replacement = match op.view() {
        View::Read(read) => reads::simplify(op, read, b),
        View::Write(write) => return writes::simplify(op, write, b),
        View::Shuffle(shuffle) => shuffles::simplify(shuffle, b),
        View::Bitcast(genx::Bitcast { input }) => reads::simplify_bitcast(input, op.result().shape(), b),
        View::Other => return branches::simplify(op, b),
        view => lanewise::simplify(op, view, b),
    };
    replacement.map(|value| b.replace(op, value)).is_some()
}
