//! Upstream's lexers and readers, step by step.
//!
//! They trust their input, and may crash on it. `genx_driver::confine` makes them fit for a user's files.

use std::{ffi::c_void, marker::PhantomData, ops::Range, ptr::NonNull};

use mlir_sys::{MlirContext, MlirModule, MlirStringRef};

use super::{Context, Location, Module, Op, Result, hooks::guarded, text};
use crate::Language;

/// The largest amount of something in a module, and where it is.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Peak<'c> {
    pub amount: u64,
    pub location: Location<'c>,
}

/// What the limits count. The fields are in the order of `Measure` in `glue/measure.h`.
#[repr(C)]
pub struct Peaks<'c> {
    pub statements: Peak<'c>,
    pub region_nesting: Peak<'c>,
    pub functions: Peak<'c>,
    pub function_statements: Peak<'c>,
    pub nesting: Peak<'c>,
    pub metadata_nesting: Peak<'c>,
    pub expanded_parts: Peak<'c>,
    pub integer_bits: Peak<'c>,
    pub lanes: Peak<'c>,
    pub zeroed_elements: Peak<'c>,
}

type Visit<'a> = &'a mut dyn FnMut(Range<usize>) -> bool;

unsafe extern "C" {
    fn genxLex(
        context: MlirContext,
        text: MlirStringRef,
        is_llvm: bool,
        call: extern "C" fn(&mut Visit, usize, usize) -> bool,
        visit: &mut Visit,
    );
    fn genxParse(context: MlirContext, source: MlirStringRef, name: MlirStringRef) -> MlirModule;
    fn genxHasValidTypes(module: MlirModule) -> bool;
    safe fn genxVerifyAlone(op: Op<'_>) -> bool;
    safe fn genxMeasure(op: Op<'_>) -> Peaks<'_>;

    fn genxParseLlvm(context: MlirContext, source: MlirStringRef, name: MlirStringRef) -> Option<NonNull<c_void>>;
    fn genxMeasureLlvm<'c>(module: NonNull<c_void>) -> Peaks<'c>;
    fn genxVerifyLlvm(module: NonNull<c_void>) -> bool;
    fn genxImportLlvm(module: NonNull<c_void>) -> MlirModule;
    fn genxDestroyLlvm(module: NonNull<c_void>);
}

impl Context {
    /// Shows `visit` where each token is, for as long as it returns true. In MLIR, what is no token has an empty range;
    /// in LLVM IR, it is the last.
    pub fn lex(&self, source: &[u8], language: Language, mut visit: impl FnMut(Range<usize>) -> bool) {
        extern "C" fn call(visit: &mut Visit, start: usize, end: usize) -> bool {
            visit(start..end)
        }
        let mut visit: Visit = &mut visit;
        // SAFETY: nothing is kept beyond the call.
        unsafe { genxLex(self.inner.to_raw(), text::to_ref(source), language == Language::Llvm, call, &mut visit) }
    }

    /// Reads and verifies MLIR text or bytecode. `name` is the file name in locations.
    pub fn parse(&self, source: &[u8], name: &str) -> Option<Module<'_>> {
        self.parse_unverified(source, name).filter(Module::verify)
    }

    /// melior's parser takes neither bytecode nor a name, and verifies at once.
    pub fn parse_unverified(&self, source: &[u8], name: &str) -> Option<Module<'_>> {
        // SAFETY: the parser copies the source, and the module is new.
        unsafe { self.adopt(genxParse(self.inner.to_raw(), text::to_ref(source), text::to_ref(name))) }
    }

    /// Reads LLVM IR, as text or bitcode.
    pub fn parse_llvm<'s>(&self, source: &'s [u8], name: &'s str) -> Option<LlvmModule<'_, 's>> {
        // SAFETY: the result borrows all three.
        let raw = unsafe { genxParseLlvm(self.inner.to_raw(), text::to_ref(source), text::to_ref(name)) }?;
        Some(LlvmModule { context: self, raw, source: PhantomData })
    }

    /// # Safety
    /// The module is null, or is in this context and has no other owner.
    unsafe fn adopt(&self, raw: MlirModule) -> Option<Module<'_>> {
        // SAFETY: the caller vouches for it.
        Some(Module { context: self, inner: unsafe { melior::ir::Module::from_option_raw(raw) }? })
    }
}

impl Module<'_> {
    /// The reader of bytecode builds shaped types without the checks that the parser of text makes.
    pub fn has_valid_types(&self) -> bool {
        // SAFETY: the module is alive.
        unsafe { genxHasValidTypes(self.inner.to_raw()) }
    }
}

impl<'c> Op<'c> {
    /// This does not recurse, and the op need not be verified.
    pub fn peaks(self) -> Peaks<'c> {
        genxMeasure(self)
    }

    /// Verifies the op without those within it.
    pub fn verify_alone(self) -> bool {
        genxVerifyAlone(self)
    }
}

/// LLVM IR that has been parsed.
pub struct LlvmModule<'x, 's> {
    context: &'x Context,
    raw: NonNull<c_void>,
    source: PhantomData<&'s [u8]>,
}

impl<'x> LlvmModule<'x, '_> {
    /// Whether the module passes `check`, and then LLVM's verifier.
    pub fn verify(&self, check: impl for<'c> FnOnce(Peaks<'c>) -> Result<'c>) -> bool {
        // SAFETY: the module has not been imported, and the locations are in the context.
        let peaks = unsafe { genxMeasureLlvm(self.raw) };
        // SAFETY: likewise.
        guarded(peaks.statements.location, || check(peaks)).is_some() && unsafe { genxVerifyLlvm(self.raw) }
    }

    /// Translates a verified module to the LLVM dialect.
    pub fn import(self) -> Option<Module<'x>> {
        // SAFETY: this uses the module up, and the result is new.
        unsafe { self.context.adopt(genxImportLlvm(self.raw)) }
    }
}

impl Drop for LlvmModule<'_, '_> {
    fn drop(&mut self) {
        // SAFETY: this is its owner.
        unsafe { genxDestroyLlvm(self.raw) }
    }
}
