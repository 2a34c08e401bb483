//! IR that passes from one context to another.

use melior::{dialect::DialectRegistry, ir::operation::OperationLike};

use super::{Diagnostic, Op, Result, diagnostic::Collector, glue, hooks::guarded};

/// Adds our three dialects, and those of upstream's that the compiler reads.
pub fn register_dialects(registry: &DialectRegistry) {
    // SAFETY: the registry is alive.
    unsafe { glue::genxRegisterDialects(registry.to_raw()) }
}

/// The bytecode of a module in a front end's own context, with its locations, if it passes `check` and then verifies.
pub fn bytecode_of(
    module: &melior::ir::Module,
    check: impl for<'c> FnOnce(Op<'c>) -> Result<'c>,
) -> std::result::Result<Vec<u8>, Vec<Diagnostic>> {
    let op = Op(module.as_operation());
    // SAFETY: the module borrows its context.
    let diagnostics = unsafe { Collector::attach(op.ir().raw()) };
    let is_valid = guarded(op.location(), || check(op)).is_some() && op.0.verify();
    if is_valid { Ok(op.bytecode()) } else { Err(diagnostics.take()) }
}

impl Op<'_> {
    /// The op must use no value from outside.
    pub fn bytecode(self) -> Vec<u8> {
        self.0.write_bytecode()
    }
}
