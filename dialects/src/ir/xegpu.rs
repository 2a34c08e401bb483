//! Reading the types and attributes of upstream's `xegpu` and `xevm` dialects.

use std::ptr::null;

use mlir_sys::*;

use super::{Attr, Type, text};

/// `!xegpu.tensor_desc`.
#[derive(Clone, Debug)]
pub struct TensorDesc<'c> {
    pub sizes: Vec<i64>,
    pub element: Type<'c>,
    /// How many blocks lie side by side.
    pub array_length: i64,
    /// The consecutive elements at each address of a scattered descriptor.
    pub chunk_size: i64,
    pub is_scattered: bool,
    /// Whether the block may reach beyond its memref.
    pub is_checked: bool,
    pub is_in_slm: bool,
}

/// `!xegpu.mem_desc`.
#[derive(Clone, Debug)]
pub struct MemDesc<'c> {
    pub sizes: Vec<i64>,
    pub element: Type<'c>,
    pub strides: Option<Attr<'c>>,
    pub block: Option<Attr<'c>>,
}

#[derive(Default)]
#[repr(C)]
struct TensorDescFacts {
    array_length: i64,
    chunk_size: i64,
    is_scattered: bool,
    is_checked: bool,
    is_in_slm: bool,
}

unsafe extern "C" {
    fn genxTensorDesc(ty: MlirType, facts: *mut TensorDescFacts) -> bool;
    fn genxMemDesc(ty: MlirType, strides: *mut MlirAttribute, block: *mut MlirAttribute) -> bool;
    fn genxXevmChip(target: MlirAttribute, chip: *mut MlirStringRef) -> bool;
}

impl<'c> Type<'c> {
    pub fn tensor_desc(self) -> Option<TensorDesc<'c>> {
        let mut facts = TensorDescFacts::default();
        unsafe {
            genxTensorDesc(self.raw, &mut facts).then(|| TensorDesc {
                sizes: self.sizes(),
                element: Type::wrap(mlirShapedTypeGetElementType(self.raw)),
                array_length: facts.array_length,
                chunk_size: facts.chunk_size.max(1),
                is_scattered: facts.is_scattered,
                is_checked: facts.is_checked,
                is_in_slm: facts.is_in_slm,
            })
        }
    }

    pub fn mem_desc(self) -> Option<MemDesc<'c>> {
        let [mut strides, mut block] = [MlirAttribute { ptr: null() }; 2];
        unsafe {
            genxMemDesc(self.raw, &mut strides, &mut block).then(|| MemDesc {
                sizes: self.sizes(),
                element: Type::wrap(mlirShapedTypeGetElementType(self.raw)),
                strides: Attr::wrap_optional(strides),
                block: Attr::wrap_optional(block),
            })
        }
    }
}

impl Attr<'_> {
    /// The chip, if this is an `#xevm.target`.
    pub fn xevm_chip(self) -> Option<String> {
        let mut chip = text::to_ref("");
        unsafe { genxXevmChip(self.raw, &mut chip).then(|| text::from_ref(chip).into_owned()) }
    }
}
