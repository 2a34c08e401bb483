//! The functions of `glue/*.cpp`.

use std::ffi::{c_char, c_int, c_void};

use mlir_sys::*;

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
    pub fn genxRecordGet(context: MlirContext, number: u32, fields: *const u64) -> MlirAttribute;
    pub fn genxRecordRead(attribute: MlirAttribute, number: u32, fields: *mut u64) -> bool;
    pub fn genxFastMathGet(context: MlirContext, flags: u32) -> MlirAttribute;
    pub fn genxFastMathRead(attribute: MlirAttribute, flags: *mut u32) -> bool;

    pub fn genxOpName(op: MlirOperation) -> MlirStringRef;
    pub fn genxPrevious(op: MlirOperation) -> MlirOperation;
    pub fn genxShapeOf(ty: MlirType) -> Shape;
    pub fn genxI32Array(attribute: MlirAttribute, count: *mut usize) -> *const i32;
    pub fn genxNumberBits(attribute: MlirAttribute) -> u64;
    pub fn genxCreate(location: MlirLocation, state: *const OpState) -> MlirOperation;

    pub fn genxRegisterDialects(registry: MlirDialectRegistry);
    pub fn genxRegisterUpstreamPasses();

    pub fn genxLlvmVersion() -> MlirStringRef;
    pub fn genxOptParse(argc: c_int, argv: *mut *mut c_char, help: MlirStringRef, version: MlirStringRef) -> OptFiles;
    pub fn genxOptRun(
        source: MlirStringRef,
        name: MlirStringRef,
        is_llvm: bool,
        write: MlirStringCallback,
        sink: *mut c_void,
    ) -> bool;

    pub fn genxRegisterPass(info: PassInfo);
    pub fn genxRunUpstream(running: *mut c_void, module: MlirOperation, text: MlirStringRef) -> bool;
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
    pub fn genxRetire(rewriter: MlirRewriterBase, op: MlirOperation);
    pub fn genxIsPure(op: MlirOperation) -> bool;
    pub fn genxIsDead(op: MlirOperation) -> bool;

    pub fn genxReadNumbers(attribute: MlirAttribute, sink: NumberSink, numbers: *mut c_void) -> bool;
    pub fn genxLlvmArrayLength(ty: MlirType, length: *mut u64) -> bool;
    pub fn genxLlvmLayout(ty: MlirType, data_layout: MlirStringRef, sink: NumberSink, numbers: *mut c_void) -> bool;

    pub fn genxParse(context: MlirContext, source: MlirStringRef, name: MlirStringRef) -> MlirModule;
    pub fn genxIsWithinLimits(module: MlirOperation) -> bool;
    pub fn genxTryLlvm(context: MlirContext, source: MlirStringRef, name: MlirStringRef) -> bool;
    pub fn genxImportLlvm(context: MlirContext, source: MlirStringRef, name: MlirStringRef) -> MlirModule;
}
