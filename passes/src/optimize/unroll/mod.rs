//! Unrolling: always where the source asks, and otherwise where it makes indices constant or saves enough.

mod choice;
mod copy;
mod count;
mod counted;
mod natural;
mod short;

use std::cell::{Cell, RefCell};

use self::{
    choice::{Budget, Chooser},
    natural::NaturalLoop,
};
use super::combine;
use crate::{pass::CSE, prelude::*};

pub use self::{choice::instructions, short::PASS as SHORT};

/// Each sweep takes one level of a nest, and a deeper one would be past the budget.
const MAX_SWEEPS: usize = 24;

pub const AS_ASKED: Pass = Pass {
    name: "genx-unroll-as-asked",
    summary: "Unroll the loops that have a genx.unroll, so that promotion sees constant addresses",
    options: &[],
    run: |context| sweep_until_done(context, None),
};

pub const PASS: Pass = Pass {
    name: "genx-unroll",
    summary: "Unroll loops where the source asks, where indices become constant, and where the loop itself costs much",
    options: Target::OPTIONS,
    run: |context| {
        let target = Target::of(context)?;
        sweep_until_done(context, Some(target))
    },
};

/// Without a `target` to reckon with, only what is asked for is done.
fn sweep_until_done(context: &mut PassContext, target: Option<Target>) -> Option<()> {
    let budgets = RefCell::new(FxHashMap::<String, Budget>::default());
    for number in 0..MAX_SWEEPS {
        let (has_changed, has_hints) = (Cell::new(false), Cell::new(false));
        pass::each_function(context, |function, b| {
            let mut budgets = budgets.borrow_mut();
            let is_changed = sweep(function, b, target.as_ref(), budgets.entry(function.name()).or_default());
            has_changed.set(has_changed.get() || is_changed);
            has_hints.set(has_hints.get() || function.ops().iter().any(|op| op.get::<genx::Unroll>().is_some()));
            Ok(())
        })?;
        // Nothing has simplified the input yet, so a count may only seem unknown.
        let has_work_left = number == 0 && target.is_none() && has_hints.get();
        if !has_changed.get() && !has_work_left {
            break;
        }
        pass::sequence(context, [&combine::PASS, &CSE, &combine::PASS])?;
    }
    Some(())
}

/// Unrolls the innermost loops that are to be, and says whether there were any.
fn sweep<'c>(function: Function<'c>, b: &Builder<'c>, target: Option<&Target>, budget: &mut Budget) -> bool {
    let cfg = Cfg::of(function);
    let loops = NaturalLoop::all_in(&cfg);
    if loops.is_empty() || cfg.blocks.iter().any(|block| block.terminator().get::<Terminator>().is_none()) {
        return false;
    }
    let (chooser, mut chosen, mut waiting) = (Chooser::new(&cfg, target), vec![], FxHashSet::<usize>::default());
    for natural in loops.iter().rev() {
        if !waiting.contains(&natural.number)
            && let Some(plan) = chooser.choose(natural, budget)
        {
            _ = cfg.loops(natural.number).outwards().all(|header| waiting.insert(header));
            chosen.push((natural, plan));
        }
    }
    loops.iter().for_each(|natural| natural.keep_hint_within(b));
    // Closing a loop may give arguments to the blocks of later ones.
    chosen.iter().rev().for_each(|(natural, _)| natural.close(&cfg, b));
    chosen.iter().for_each(|(natural, plan)| copy::unroll(natural, plan, b));
    !chosen.is_empty()
}
