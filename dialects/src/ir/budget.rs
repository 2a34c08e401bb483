//! Bounds what one pass may make, since a small source can unroll into any amount of IR.
//!
//! Every builder call could be the one too many, so a pass that overspends is unwound rather than told.

use std::{cell::Cell, panic::resume_unwind};

use genx_diagnostics::limits::{self, Limit};
use mlir_sys::MlirLocation;

use super::Location;

#[derive(Clone, Copy)]
struct Budget {
    /// That of the op which is being rewritten.
    location: MlirLocation,
    ops: u64,
    ops_here: u64,
    lanes: u64,
    is_overspent: bool,
}

thread_local! {
    /// That of the innermost running pass.
    static BUDGET: Cell<Option<Budget>> = const { Cell::new(None) };
}

/// What a pass is unwound with.
pub struct Overspent(Limit, Budget);

// SAFETY: it is caught on the thread that throws it.
unsafe impl Send for Overspent {}

impl Overspent {
    pub(super) fn error<'c>(&self) -> super::Error<'c> {
        // SAFETY: it is caught within its pass, whose context owns the location.
        unsafe { Location::from_raw(self.1.location) }.error(self.0)
    }
}

/// Runs a pass on the module at `location`, and says whether it succeeded within its budget.
pub fn within(location: Location, pass: impl FnOnce() -> bool) -> bool {
    let outer =
        BUDGET.replace(Some(Budget { location: location.raw(), ops: 0, ops_here: 0, lanes: 0, is_overspent: false }));
    let succeeded = pass() && !is_overspent();
    BUDGET.set(outer);
    succeeded
}

pub fn is_overspent() -> bool {
    BUDGET.get().is_some_and(|budget| budget.is_overspent)
}

/// Says that what is made from now on stands for the op at `location`.
pub fn move_to(location: Location) {
    BUDGET.set(BUDGET.get().map(|budget| Budget { location: location.raw(), ops_here: 0, ..budget }));
}

pub fn spend_op() {
    spend(|budget| {
        (budget.ops, budget.ops_here) = (budget.ops + 1, budget.ops_here + 1);
        limits::UNROLLED_OPS.check(budget.ops_here).and(limits::MADE_OPS.check(budget.ops))
    });
}

/// For a constant that stores each lane. The context keeps it for good, even when no op has it any more.
pub fn spend_lanes(lanes: u32) {
    spend(|budget| {
        budget.lanes += u64::from(lanes);
        limits::CONSTANT_LANES.check(budget.lanes)
    });
}

fn spend(charge: impl FnOnce(&mut Budget) -> Result<(), Limit>) {
    let Some(mut budget) = BUDGET.get() else { return };
    let charged = charge(&mut budget);
    budget.is_overspent |= charged.is_err();
    BUDGET.set(Some(budget));
    if let Err(limit) = charged {
        resume_unwind(Box::new(Overspent(limit, budget)));
    }
}
