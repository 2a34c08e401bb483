//! The functions of `glue/*.cpp`. One is `safe` if it takes only handles and references, and checks what they are.

use std::ffi::{c_char, c_int, c_void};

use mlir_sys::*;

use super::{Attr, Ir, Location, Op, Type, Value, attribute::MAX_FIELDS};

#[repr(C)]
pub struct OptionInfo {
    pub name: MlirStringRef,
    pub help: MlirStringRef,
}

#[repr(C)]
pub struct PassInfo {
    pub pass: *const c_void,
    pub name: MlirStringRef,
    pub summary: MlirStringRef,
    pub options: *const OptionInfo,
    pub option_count: usize,
}

#[repr(C)]
pub struct OptFiles {
    pub input: MlirStringRef,
    pub output: MlirStringRef,
    pub reads_input: bool,
}

#[repr(C)]
pub struct Shape {
    pub lanes: u32,
    pub integer_bits: u8,
    pub float_bits: u8,
    pub is_brain_float: bool,
}

#[repr(C)]
pub struct Attribute {
    pub name: MlirStringRef,
    pub value: MlirAttribute,
}

#[repr(C)]
pub struct OpState {
    pub name: MlirStringRef,
    pub operands: *const MlirValue,
    pub results: *const MlirType,
    pub successors: *const MlirBlock,
    pub attributes: *const Attribute,
    pub operand_count: usize,
    pub result_count: usize,
    pub successor_count: usize,
    pub attribute_count: usize,
    pub region_count: usize,
}

#[repr(C)]
pub struct PatternInfo {
    pub name: MlirStringRef,
    pub root: MlirStringRef,
    pub rule: usize,
}

#[repr(C)]
pub struct PatternCallback {
    pub call: unsafe extern "C" fn(*mut c_void, rule: usize, MlirOperation, MlirRewriterBase) -> bool,
    pub state: *mut c_void,
}

pub type NumberSink = unsafe extern "C" fn(numbers: *mut c_void, bits: u64);

unsafe extern "C" {
    pub safe fn genxRecordGet<'c>(ir: Ir<'c>, number: u32, fields: &[u64; MAX_FIELDS]) -> Attr<'c>;
    pub safe fn genxRecordRead(attribute: Attr, number: u32, fields: &mut [u64; MAX_FIELDS]) -> bool;
    pub safe fn genxFastMathGet(ir: Ir<'_>, flags: u32) -> Attr<'_>;
    pub safe fn genxFastMathRead(attribute: Attr, flags: &mut u32) -> bool;

    pub safe fn genxOpName(op: Op) -> MlirStringRef;
    pub fn genxPrevious(op: Op) -> MlirOperation;
    pub fn genxProperty(op: Op, name: MlirStringRef) -> MlirAttribute;
    pub safe fn genxShapeOf(ty: Type) -> Shape;
    pub fn genxCreate(location: Location, state: &OpState) -> MlirOperation;

    pub fn genxRegisterDialects(registry: MlirDialectRegistry);
    pub fn genxRegisterUpstreamPasses();

    pub fn genxLlvmVersion() -> MlirStringRef;
    pub fn genxServeEditor(argc: c_int, argv: *mut *mut c_char) -> bool;
    pub fn genxOptParse(argc: c_int, argv: *mut *mut c_char, help: MlirStringRef, version: MlirStringRef) -> OptFiles;
    pub fn genxOptRun(source: MlirStringRef, name: MlirStringRef, write: MlirStringCallback, sink: *mut c_void)
    -> bool;

    pub fn genxRegisterPass(info: PassInfo);
    pub fn genxRunUpstream(
        running: *mut c_void,
        module: MlirOperation,
        text: MlirStringRef,
        has_error: &mut bool,
    ) -> bool;
    pub fn genxRunPipeline(running: *mut c_void, text: MlirStringRef) -> bool;
    pub fn genxIsSimplified(pass: *mut c_void) -> bool;
    pub fn genxSetSimplified(pass: *mut c_void, is_simplified: bool);
    pub fn genxFreezePatterns(
        context: MlirContext,
        infos: *const PatternInfo,
        count: usize,
        greedy: bool,
    ) -> *mut c_void;
    pub fn genxDestroyPatterns(set: *mut c_void);
    pub fn genxApplyPatterns(set: *mut c_void, op: MlirOperation, callback: PatternCallback) -> bool;
    pub fn genxWalkPatterns(set: *mut c_void, parent: MlirOperation, callback: PatternCallback) -> bool;
    pub fn genxApplyGreedily(set: *mut c_void, module: MlirOperation, callback: PatternCallback);
    pub fn genxRetire(rewriter: MlirRewriterBase, op: Op);
    pub fn genxRetireArgument(argument: Value, graveyard: MlirBlock) -> bool;
    pub safe fn genxIsPure(op: Op) -> bool;
    pub safe fn genxIsDead(op: Op) -> bool;

    pub fn genxReadNumbers(attribute: Attr, sink: NumberSink, numbers: *mut c_void) -> bool;
    pub safe fn genxLlvmArrayLength(ty: Type, length: &mut u64) -> bool;
    pub fn genxLlvmLayout(ty: Type, data_layout: MlirStringRef, sink: NumberSink, numbers: *mut c_void) -> bool;
}
