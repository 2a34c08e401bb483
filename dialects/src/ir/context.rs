//! Contexts and modules, for programs that run passes.

use std::fmt;

use melior::{dialect::DialectRegistry, pass::PassManager};
use mlir_sys::*;

use super::{Diagnostic, Op, Result, diagnostic::Collector, glue, hooks::guarded, text};
use crate::Language;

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
        super::register_dialects(&registry);
        let inner = melior::Context::new_with_registry(&registry, false);
        Self { diagnostics: unsafe { Collector::attach(inner.to_raw()) }, inner }
    }
}

impl Context {
    /// Reads and verifies MLIR text or bytecode. `name` is the file name in locations.
    pub fn parse(&self, source: &[u8], name: &str) -> Option<Module<'_>> {
        self.admit(source, name, Language::Mlir)?;
        self.parse_trusted(source, name)
    }

    /// As [`Self::parse`], for bytecode that this process has written.
    pub fn parse_trusted(&self, source: &[u8], name: &str) -> Option<Module<'_>> {
        self.adopt(unsafe { glue::genxParse(self.inner.to_raw(), text::to_ref(source), text::to_ref(name)) })
    }

    /// Reads and verifies LLVM IR, as text or bitcode, into the LLVM dialect. `name` is the file name in locations.
    pub fn import_llvm(&self, source: &[u8], name: &str) -> Option<Module<'_>> {
        self.admit(source, name, Language::Llvm)?;
        self.adopt(unsafe { glue::genxImportLlvm(self.inner.to_raw(), text::to_ref(source), text::to_ref(name)) })
    }

    fn adopt(&self, raw: MlirModule) -> Option<Module<'_>> {
        Some(Module { context: self, inner: unsafe { melior::ir::Module::from_option_raw(raw) }? })
    }

    pub fn take_diagnostics(&self) -> Vec<Diagnostic> {
        self.diagnostics.take()
    }
}

/// A module that this program owns.
pub struct Module<'x> {
    context: &'x Context,
    inner: melior::ir::Module<'x>,
}

impl Module<'_> {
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

    /// Lets `read` look at the module.
    pub fn inspect<T>(&self, read: impl for<'c> FnOnce(Op<'c>) -> Result<'c, T>) -> Option<T> {
        let module = Op::wrap(unsafe { mlirModuleGetOperation(self.inner.to_raw()) });
        guarded(module.location(), || read(module))
    }
}

impl fmt::Display for Module<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.as_operation().fmt(f)
    }
}
