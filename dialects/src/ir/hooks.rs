//! Where MLIR calls Rust to verify and fold our ops.

use std::{
    any::Any,
    panic::{AssertUnwindSafe, catch_unwind},
};

use genx_diagnostics::Refusal;
use mlir_sys::{MlirAttribute, MlirValue};

use super::{
    AttrValue, Location, Op, Result,
    budget::{self, Overspent},
    generated::BadAttribute,
};
use crate::fold::{Folded, fold};

/// Runs `work` and emits its error. A panic must not unwind into C++, so it becomes an error too.
pub(super) fn guarded<'c, T>(location: Location<'c>, work: impl FnOnce() -> Result<'c, T>) -> Option<T> {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        if let Some(overspent) = panic.downcast_ref::<Overspent>() {
            return Err(overspent.error());
        }
        if let Some(BadAttribute(name)) = panic.downcast_ref() {
            return Err(location.error(format_args!("the attribute `{name}` has a value that this op cannot take")));
        }
        Err(location.error(Refusal::bug(cause_of(&*panic))))
    });
    outcome.inspect_err(|error| error.emit()).ok()
}

/// The message of a caught panic.
pub fn cause_of(panic: &dyn Any) -> &str {
    panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied()).unwrap_or("unknown cause")
}

#[unsafe(no_mangle)]
extern "C" fn genxVerify(op: Op) -> bool {
    let explain = |fault: Refusal| op.error(Refusal { message: format!("'{}' op {fault}", op.name()), ..fault });
    guarded(op.location(), || crate::verify::verify(op).map_err(explain)).is_some()
}

#[unsafe(no_mangle)]
extern "C" fn genxFold(op: Op, value: &mut MlirValue, constant: &mut MlirAttribute) {
    if op.name() == "genx.constant" {
        *constant = op.attribute::<super::Attr>("value").map_or(*constant, super::Attr::raw);
        return;
    }
    if budget::is_overspent() {
        return;
    }
    budget::move_to(op.location());
    guarded(op.location(), || {
        match fold(op) {
            Some(Folded::Value(folded)) => *value = folded.raw(),
            Some(Folded::Literal(literal)) => *constant = literal.to_attr(op.ir()).raw(),
            None => {}
        }
        Ok(())
    });
}
