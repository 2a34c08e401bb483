//! The rules of divergent control flow and of calls.

use genx_diagnostics::{Checked, require};

use crate::{
    View, genx,
    ir::{Op, Value},
};

pub fn verify(op: Op) -> Checked {
    let parent = || op.block().parent();
    match op.view() {
        View::SimdIf(_) => {
            require!(op.results().is_empty() || op.entries()[1].is_some(), "needs an `else` region for its results");
        }
        View::SimdLoop(genx::SimdLoop { initial }) => {
            require!(agree(&initial, &op.results()), "needs an initial value for each result");
            require!(agree(&initial, &op.blocks()[0].arguments()), "needs a region argument for each result");
        }
        View::Yield(genx::Yield { values }) => {
            require!(parent().get::<genx::SimdIf>().is_some(), "must end a region of `genx.simd_if`");
            require!(agree(&values, &parent().results()), "needs a value for each result of its `genx.simd_if`");
        }
        View::Repeat(genx::Repeat { values, .. }) => {
            require!(parent().get::<genx::SimdLoop>().is_some(), "must end the region of `genx.simd_loop`");
            require!(agree(&values, &parent().results()), "needs a value for each result of its `genx.simd_loop`");
        }
        View::Call(genx::Call { callee, address, .. }) => {
            require!(callee.is_some() != address.is_some(), "needs either a callee or an address");
        }
        _ => {}
    }
    Ok(())
}

fn agree<'c>(these: &[Value<'c>], those: &[Value<'c>]) -> bool {
    these.iter().map(|value| value.ty()).eq(those.iter().map(|value| value.ty()))
}
