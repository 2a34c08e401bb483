//! Contexts and modules, for programs that run passes.

use std::fmt;

use melior::{
    dialect::DialectRegistry,
    ir::{
        Attribute,
        operation::{OperationLike, OperationMutLike, OperationRefMut},
    },
    pass::PassManager,
};

use super::{Diagnostic, Op, Result, diagnostic::Collector, glue, hooks::guarded};

/// Adds our three dialects, and those of upstream's that the compiler reads.
pub fn register_dialects(registry: &DialectRegistry) {
    // SAFETY: the registry is alive.
    unsafe { glue::genxRegisterDialects(registry.to_raw()) }
}

/// An MLIR context that knows our dialects and collects diagnostics. A step that fails returns `None` and leaves its
/// reasons in [`Context::take_diagnostics`].
pub struct Context {
    /// First, so that it is dropped before its context.
    diagnostics: Collector,
    pub(super) inner: melior::Context,
}

impl Default for Context {
    fn default() -> Self {
        let registry = DialectRegistry::new();
        register_dialects(&registry);
        let inner = melior::Context::new_with_registry(&registry, false);
        // SAFETY: the collector is dropped first.
        Self { diagnostics: unsafe { Collector::attach(inner.to_raw()) }, inner }
    }
}

impl Context {
    pub fn take_diagnostics(&self) -> Vec<Diagnostic> {
        self.diagnostics.take()
    }
}

/// A module that this program owns.
pub struct Module<'x> {
    pub(super) context: &'x Context,
    pub(super) inner: melior::ir::Module<'x>,
}

impl Module<'_> {
    pub fn verify(&self) -> bool {
        self.inner.as_operation().verify()
    }

    /// Runs registered passes, given as for [`PassContext::pipeline`](super::PassContext::pipeline).
    pub fn run(&mut self, passes: &str) -> Option<()> {
        self.run_passes(passes, true)
    }

    /// As [`Self::run`], but the IR is verified only where a pass [asks for it](super::PassContext::verify).
    pub fn run_unverified(&mut self, passes: &str) -> Option<()> {
        self.run_passes(passes, false)
    }

    fn run_passes(&mut self, passes: &str, verifies_each: bool) -> Option<()> {
        let manager = PassManager::new(&self.context.inner);
        manager.enable_verifier(verifies_each);
        let pipeline = format!("builtin.module({passes})");
        let parsed = melior::utility::parse_pass_pipeline(manager.as_operation_pass_manager(), &pipeline);
        self.inspect(|module| parsed.map_err(|error| module.error(error.to_string())))?;
        manager.run(&mut self.inner).ok()
    }

    /// Gives a unit attribute to each of the ops that `choose` finds in the module.
    pub fn flag(&mut self, name: &str, choose: impl for<'c> FnOnce(Op<'c>) -> Vec<Op<'c>>) {
        let (module, unit) = (Op(self.inner.as_operation()), Attribute::unit(&self.context.inner));
        for op in choose(module) {
            // SAFETY: the op is allocated, and no Rust reference points into it.
            unsafe { OperationRefMut::from_raw(op.raw()) }.set_attribute(name, unit);
        }
    }

    /// Lets `read` look at the module.
    pub fn inspect<T>(&self, read: impl for<'c> FnOnce(Op<'c>) -> Result<'c, T>) -> Option<T> {
        let module = Op(self.inner.as_operation());
        guarded(module.location(), || read(module))
    }
}

impl fmt::Display for Module<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.as_operation().fmt(f)
    }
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
