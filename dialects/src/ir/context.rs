//! Contexts and modules, for programs that run passes.

use std::{cell::RefCell, fmt, rc::Rc};

use melior::{
    diagnostic::{DiagnosticHandlerId, DiagnosticSeverity},
    dialect::DialectRegistry,
    pass::PassManager,
};
use mlir_sys::*;

use super::{Location, Op, Position, Result, glue, hooks::guarded, text};
use crate::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    Note,
    Remark,
}

/// A message for the user. It prints as `file:line:col: error: ...`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub position: Option<Position>,
    pub message: String,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(position) = &self.position {
            write!(f, "{position}: ")?;
        }
        write!(f, "{}: {}", format!("{:?}", self.severity).to_lowercase(), self.message)
    }
}

/// An MLIR context that knows our dialects and collects diagnostics. A step that fails returns `None` and leaves its
/// reasons in [`Context::take_diagnostics`].
pub struct Context {
    pub(super) inner: melior::Context,
    diagnostics: Rc<RefCell<Vec<Diagnostic>>>,
}

impl Default for Context {
    fn default() -> Self {
        let registry = DialectRegistry::new();
        super::register_dialects(&registry);
        let inner = melior::Context::new_with_registry(&registry, false);
        let (_, diagnostics) = collect_diagnostics(&inner);
        Self { inner, diagnostics }
    }
}

/// Attaches a handler that keeps every diagnostic of `context`.
pub(super) fn collect_diagnostics(context: &melior::Context) -> (DiagnosticHandlerId, Rc<RefCell<Vec<Diagnostic>>>) {
    let diagnostics = Rc::<RefCell<Vec<_>>>::default();
    let sink = Rc::clone(&diagnostics);
    let handler = context.attach_diagnostic_handler(move |diagnostic| {
        let notes = (0..diagnostic.note_count()).filter_map(|index| diagnostic.note(index).ok());
        // MLIR's verifier appends the whole op in generic form, which means little to the author of the source.
        let notes = notes.map(|note| convert(&note)).filter(|note| !note.message.starts_with("see current operation"));
        sink.borrow_mut().extend([convert(&diagnostic)].into_iter().chain(notes));
        true
    });
    (handler, diagnostics)
}

fn convert(diagnostic: &melior::diagnostic::Diagnostic) -> Diagnostic {
    let severity = match diagnostic.severity() {
        DiagnosticSeverity::Error => Severity::Error,
        DiagnosticSeverity::Warning => Severity::Warning,
        DiagnosticSeverity::Note => Severity::Note,
        DiagnosticSeverity::Remark => Severity::Remark,
    };
    let position = Location::wrap(diagnostic.location().to_raw()).position();
    Diagnostic { severity, position, message: diagnostic.to_string() }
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
    /// Runs registered passes, given as for [`Running::pipeline`](super::Running::pipeline).
    pub fn run(&mut self, passes: &str) -> Option<()> {
        self.run_passes(passes, true)
    }

    /// As [`Self::run`], but the IR is verified only where a pass [asks for it](super::Running::verify).
    pub fn run_unverified(&mut self, passes: &str) -> Option<()> {
        self.run_passes(passes, false)
    }

    fn run_passes(&mut self, passes: &str, verifies_each: bool) -> Option<()> {
        let manager = PassManager::new(&self.context.inner);
        manager.enable_verifier(verifies_each);
        let pipeline = format!("builtin.module({passes})");
        let parsed = melior::utility::parse_pass_pipeline(manager.as_operation_pass_manager(), &pipeline);
        self.inspect(|module| parsed.map_err(|error| module.error(error)))?;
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
