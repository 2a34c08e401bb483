//! IR and diagnostics that pass from one context to another.

use melior::dialect::DialectRegistry;
use mlir_sys::*;

use super::{Attr, Diagnostic, Ir, Location, Op, Severity, Type, diagnostic::Collector, glue, text};

#[repr(C)]
struct Message {
    location: MlirLocation,
    text: MlirStringRef,
}

unsafe extern "C" {
    fn genxEmit(severity: MlirDiagnosticSeverity, messages: *const Message, count: usize);
}

/// Adds our three dialects, and those of upstream's that the compiler reads.
pub fn register_dialects(registry: &DialectRegistry) {
    unsafe { glue::genxRegisterDialects(registry.to_raw()) }
}

/// The bytecode of a module in a front end's own context, with its locations. It fails if the module is too large or
/// does not verify.
pub fn bytecode_of(module: &melior::ir::Module) -> Result<Vec<u8>, Vec<Diagnostic>> {
    let op = unsafe { mlirModuleGetOperation(module.to_raw()) };
    let diagnostics = unsafe { Collector::attach(mlirOperationGetContext(op)) };
    let is_valid = unsafe { glue::genxIsWithinLimits(op) && mlirOperationVerify(op) };
    if is_valid { Ok(Op::wrap(op).bytecode()) } else { Err(diagnostics.take()) }
}

impl Op<'_> {
    /// The op must use no value from outside.
    pub fn bytecode(self) -> Vec<u8> {
        text::written(|callback, data| unsafe { mlirOperationWriteBytecode(self.raw, callback, data) })
    }
}

impl<'c> Ir<'c> {
    /// Makes the ops of a registered dialect available, even if the input has none.
    pub fn load_dialect(self, name: &str) {
        unsafe { mlirContextGetOrLoadDialect(self.raw, text::to_ref(name)) };
    }

    pub fn parse_attribute(self, source: &str) -> Option<Attr<'c>> {
        Attr::wrap_optional(unsafe { mlirAttributeParseGet(self.raw, text::to_ref(source)) })
    }

    pub fn parse_type(self, source: &str) -> Option<Type<'c>> {
        Type::wrap_optional(unsafe { mlirTypeParseGet(self.raw, text::to_ref(source)) })
    }
}

impl Location<'_> {
    /// Emits what another context has collected. A diagnostic without a position is put here.
    pub fn relay(self, diagnostics: &[Diagnostic]) {
        let message = |diagnostic: &Diagnostic| Message {
            location: diagnostic.position.as_ref().map_or(self.raw, |at| unsafe {
                mlirLocationFileLineColGet(self.ir().raw, text::to_ref(&at.file), at.line, at.column)
            }),
            text: text::to_ref(&diagnostic.message),
        };
        for with_notes in diagnostics.chunk_by(|_, next| next.severity == Severity::Note) {
            let severity = match with_notes[0].severity {
                Severity::Error => MlirDiagnosticSeverity_MlirDiagnosticError,
                Severity::Warning => MlirDiagnosticSeverity_MlirDiagnosticWarning,
                Severity::Note | Severity::Remark => MlirDiagnosticSeverity_MlirDiagnosticRemark,
            };
            let messages: Vec<_> = with_notes.iter().map(message).collect();
            unsafe { genxEmit(severity, messages.as_ptr(), messages.len()) };
        }
    }
}
