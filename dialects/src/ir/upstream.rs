//! Reading the types, attributes and ops of upstream's dialects.

use std::ffi::c_void;

use mlir_sys::*;

use super::{Attr, Builder, Op, Type, Value, glue, text};
use crate::Element;

/// What a type is made of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum TypeKind<'c> {
    /// An integer of this many bits, signless or not.
    Integer(u32),
    Index,
    Float(Element),
    /// A complex number with parts of this type.
    Complex(Type<'c>),
    /// A vector of fixed sizes.
    Vector(Vec<i64>, Type<'c>),
    MemRef(MemRef<'c>),
    /// An LLVM pointer into this address space.
    Pointer(u32),
    Array(u64, Type<'c>),
    Struct(Vec<Type<'c>>),
    Other,
}

/// A ranked memref type with a strided layout. `None` is a number known only at run time.
#[derive(Clone, Debug)]
pub struct MemRef<'c> {
    pub element: Type<'c>,
    pub sizes: Vec<Option<i64>>,
    pub strides: Vec<Option<i64>>,
    pub offset: Option<i64>,
    pub has_identity_layout: bool,
    pub space: Option<Attr<'c>>,
}

/// How LLVM lays a type out in memory, in bytes.
#[derive(Clone, Debug)]
pub struct TypeLayout {
    /// What a store writes.
    pub bytes: u64,
    /// The distance between the elements of an array.
    pub stride: u64,
    pub align: u64,
    /// Where each field of a struct starts.
    pub offsets: Vec<u64>,
}

impl<'c> Type<'c> {
    pub fn kind(self) -> TypeKind<'c> {
        let (raw, mut length) = (self.raw, 0);
        unsafe {
            if mlirTypeIsAInteger(raw) {
                TypeKind::Integer(mlirIntegerTypeGetWidth(raw))
            } else if let Some(float) = self.element() {
                TypeKind::Float(float)
            } else if mlirTypeIsAIndex(raw) {
                TypeKind::Index
            } else if mlirTypeIsAComplex(raw) {
                TypeKind::Complex(Type::wrap(mlirComplexTypeGetElementType(raw)))
            } else if mlirTypeIsAVector(raw) && !mlirVectorTypeIsScalable(raw) {
                TypeKind::Vector(self.sizes(), Type::wrap(mlirShapedTypeGetElementType(raw)))
            } else if mlirTypeIsAMemRef(raw) {
                self.memref().map_or(TypeKind::Other, TypeKind::MemRef)
            } else if mlirTypeIsALLVMPointerType(raw) {
                TypeKind::Pointer(mlirLLVMPointerTypeGetAddressSpace(raw))
            } else if glue::genxLlvmArrayLength(raw, &mut length) {
                TypeKind::Array(length, Type::wrap(mlirLLVMArrayTypeGetElementType(raw)))
            } else if mlirTypeIsALLVMStructType(raw) && !mlirLLVMStructTypeIsOpaque(raw) {
                let field = |index| Type::wrap(mlirLLVMStructTypeGetElementType(raw, index));
                TypeKind::Struct((0..mlirLLVMStructTypeGetNumElementTypes(raw)).map(field).collect())
            } else {
                TypeKind::Other
            }
        }
    }

    pub fn is_unsigned(self) -> bool {
        unsafe { mlirTypeIsAInteger(self.raw) && mlirIntegerTypeIsUnsigned(self.raw) }
    }

    /// The number of inputs, if this is a builtin function type.
    pub fn input_count(self) -> Option<usize> {
        unsafe { mlirTypeIsAFunction(self.raw).then(|| mlirFunctionTypeGetNumInputs(self.raw) as usize) }
    }

    /// The inputs and the results, if this is a builtin function type.
    pub fn signature(self) -> Option<[Vec<Self>; 2]> {
        let inputs = 0..self.input_count()? as isize;
        unsafe {
            let results = 0..mlirFunctionTypeGetNumResults(self.raw);
            Some([
                inputs.map(|index| Type::wrap(mlirFunctionTypeGetInput(self.raw, index))).collect(),
                results.map(|index| Type::wrap(mlirFunctionTypeGetResult(self.raw, index))).collect(),
            ])
        }
    }

    /// The result of an LLVM function type, which may be `!llvm.void`.
    pub fn llvm_result(self) -> Option<Self> {
        let is_function = self.to_string().starts_with("!llvm.func<");
        is_function.then(|| Type::wrap(unsafe { mlirLLVMFunctionTypeGetReturnType(self.raw) }))
    }

    /// The layout of a sized LLVM type, under a valid little-endian `data_layout`.
    pub fn layout(self, data_layout: &str) -> Option<TypeLayout> {
        let numbers =
            collect(|sink, list| unsafe { glue::genxLlvmLayout(self.raw, text::to_ref(data_layout), sink, list) })?;
        let (&[bytes, stride, align], offsets) = numbers.split_first_chunk()?;
        Some(TypeLayout { bytes, stride, align, offsets: offsets.to_vec() })
    }

    /// # Safety
    /// The type is shaped and ranked.
    pub(super) unsafe fn sizes(self) -> Vec<i64> {
        unsafe {
            (0..mlirShapedTypeGetRank(self.raw)).map(|at| mlirShapedTypeGetDimSize(self.raw, at as isize)).collect()
        }
    }

    /// # Safety
    /// The type is a ranked memref.
    unsafe fn memref(self) -> Option<MemRef<'c>> {
        let known = |number: i64| (number != i64::MIN).then_some(number);
        unsafe {
            let sizes = self.sizes();
            let (mut strides, mut offset) = (vec![0; sizes.len()], 0);
            let is_strided = mlirMemRefTypeGetStridesAndOffset(self.raw, strides.as_mut_ptr(), &mut offset).value != 0;
            is_strided.then(|| MemRef {
                element: Type::wrap(mlirShapedTypeGetElementType(self.raw)),
                sizes: sizes.into_iter().map(known).collect(),
                strides: strides.into_iter().map(known).collect(),
                offset: known(offset),
                has_identity_layout: mlirAffineMapIsIdentity(mlirMemRefTypeGetAffineMap(self.raw)),
                space: Attr::wrap_optional(mlirMemRefTypeGetMemorySpace(self.raw)),
            })
        }
    }
}

impl Attr<'_> {
    /// The bits, extended with zeros, of a number, of a string's bytes or of an array's numbers. A splat gives one.
    /// A number of more than 64 bits takes several entries, lowest first, and a complex one takes two.
    pub fn numbers(self) -> Option<Vec<u64>> {
        collect(|sink, list| unsafe { glue::genxReadNumbers(self.raw, sink, list) })
    }

    /// For each result of an affine map, the dimension that it is, if it is one.
    pub fn picked_dimensions(self) -> Option<Vec<Option<usize>>> {
        unsafe {
            let map = mlirAttributeIsAAffineMap(self.raw).then(|| mlirAffineMapAttrGetValue(self.raw))?;
            let results = (0..mlirAffineMapGetNumResults(map)).map(|index| mlirAffineMapGetResult(map, index));
            let dimension =
                |result| mlirAffineExprIsADim(result).then(|| mlirAffineDimExprGetPosition(result) as usize);
            Some(results.map(dimension).collect())
        }
    }
}

fn collect(read: impl FnOnce(glue::NumberSink, *mut c_void) -> bool) -> Option<Vec<u64>> {
    unsafe extern "C" fn push(list: *mut c_void, bits: u64) {
        unsafe { (*list.cast::<Vec<u64>>()).push(bits) }
    }
    let mut list = vec![];
    read(push, (&raw mut list).cast()).then_some(list)
}

impl<'c> Op<'c> {
    /// Operand group number `index` of an op that has `operandSegmentSizes`.
    pub fn operand_group(self, index: usize) -> Vec<Value<'c>> {
        let sizes: Vec<i32> = self.attribute("operandSegmentSizes").unwrap_or_default();
        let first = sizes[..index].iter().sum::<i32>();
        (first..first + sizes[index]).map(|index| self.operand(index as usize)).collect()
    }
}

impl<'c> Builder<'c> {
    /// Removes an attribute that is no part of the op's definition.
    pub fn remove_attribute(&self, op: Op<'c>, name: &str) {
        unsafe { mlirOperationRemoveDiscardableAttributeByName(op.raw, text::to_ref(name)) };
    }
}
