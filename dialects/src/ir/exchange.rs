//! IR that passes from one context to another.

use melior::dialect::DialectRegistry;
use mlir_sys::*;

use super::{Attr, Diagnostic, Ir, Op, Type, diagnostic::Collector, glue, text};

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
