//! Reading the types, attributes and ops of upstream's dialects.

use std::ffi::c_void;

use melior::ir::{
    AffineMap, AttributeLike, ShapedTypeLike, TypeLike,
    r#type::{DimSize, FunctionType, IntegerType, MemRefType},
};
use mlir_sys::*;

use super::{Attr, Op, Type, Value, glue, listed, narrow, text};
use crate::Element;

/// What a type is made of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum TypeKind<'c> {
    /// An integer of this many bits, signless or not.
    Integer(u32),
    Index,
    Float(Element),
    SmallFloat(SmallFloat),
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

/// A float that is only stored and converted, or multiplied by `dpas`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SmallFloat {
    /// `f8E4M3FN`.
    E4M3,
    /// `f8E5M2`.
    E5M2,
    /// `f8E8M0FNU`.
    E8M0,
    /// `f4E2M1FN`.
    E2M1,
    Tf32,
}

impl SmallFloat {
    /// Those that it takes in memory.
    pub fn bits(self) -> u32 {
        match self {
            Self::E2M1 => 4,
            Self::Tf32 => 32,
            _ => 8,
        }
    }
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

/// A type with a rank. melior has these accessors only for memrefs and tensors.
pub(super) struct Shaped<'c>(Type<'c>);

impl<'c> TypeLike<'c> for Shaped<'c> {
    fn to_raw(&self) -> MlirType {
        self.0.raw()
    }
}

impl<'c> ShapedTypeLike<'c> for Shaped<'c> {}

impl Shaped<'_> {
    pub(super) fn sizes(&self) -> Vec<i64> {
        let number = |size| if let DimSize::Static(size) = size { size as i64 } else { DYNAMIC };
        listed(self.rank(), |index| self.dim_size(index), number)
    }
}

/// MLIR's mark for a size, stride or offset that is known only at run time.
const DYNAMIC: i64 = i64::MIN;

impl<'c> Type<'c> {
    pub fn kind(self) -> TypeKind<'c> {
        if let Some(integer) = self.integer() {
            TypeKind::Integer(integer.width())
        } else if let Some(float) = self.element() {
            TypeKind::Float(float)
        } else if self.0.is_index() {
            TypeKind::Index
        } else if let Some(vector) = self.shaped().filter(|_| self.0.is_vector() && !self.0.is_scalable_vector()) {
            TypeKind::Vector(vector.sizes(), Type(vector.element()))
        } else {
            self.memref().map(TypeKind::MemRef).unwrap_or_else(|| self.kind_beyond_melior())
        }
    }

    fn kind_beyond_melior(self) -> TypeKind<'c> {
        let (raw, mut length) = (self.raw(), 0);
        // SAFETY: each accessor follows the test for its type, and the context owns the types within.
        unsafe {
            if let Some(format) = self.small_float() {
                TypeKind::SmallFloat(format)
            } else if self.0.is_complex() {
                TypeKind::Complex(Type::from_raw(mlirComplexTypeGetElementType(raw)))
            } else if self.0.is_llvm_pointer_type() {
                TypeKind::Pointer(mlirLLVMPointerTypeGetAddressSpace(raw))
            } else if glue::genxLlvmArrayLength(self, &mut length) {
                TypeKind::Array(length, Type::from_raw(mlirLLVMArrayTypeGetElementType(raw)))
            } else if self.0.is_llvm_struct_type() && !mlirLLVMStructTypeIsOpaque(raw) {
                let field = |index| Type::from_raw(mlirLLVMStructTypeGetElementType(raw, index));
                TypeKind::Struct((0..mlirLLVMStructTypeGetNumElementTypes(raw)).map(field).collect())
            } else {
                TypeKind::Other
            }
        }
    }

    pub fn small_float(self) -> Option<SmallFloat> {
        let tests: [(unsafe extern "C" fn(MlirType) -> bool, _); 5] = [
            (mlirTypeIsAFloat8E4M3FN, SmallFloat::E4M3),
            (mlirTypeIsAFloat8E5M2, SmallFloat::E5M2),
            (mlirTypeIsAFloat8E8M0FNU, SmallFloat::E8M0),
            (mlirTypeIsAFloat4E2M1FN, SmallFloat::E2M1),
            (mlirTypeIsATF32, SmallFloat::Tf32),
        ];
        // SAFETY: each takes any type.
        tests.into_iter().find(|(is, _)| unsafe { is(self.raw()) }).map(|(_, format)| format)
    }

    fn integer(self) -> Option<IntegerType<'c>> {
        narrow(self.0, TypeLike::is_integer)
    }

    pub(super) fn shaped(self) -> Option<Shaped<'c>> {
        self.0.is_shaped().then_some(Shaped(self)).filter(Shaped::has_rank)
    }

    pub fn is_unsigned(self) -> bool {
        self.integer().is_some_and(|integer| integer.is_unsigned())
    }

    /// The number of inputs, if this is a builtin function type.
    pub fn input_count(self) -> Option<usize> {
        self.signature().map(|[inputs, _]| inputs.len())
    }

    /// The inputs and the results, if this is a builtin function type.
    pub fn signature(self) -> Option<[Vec<Self>; 2]> {
        let function: FunctionType = narrow(self.0, TypeLike::is_function)?;
        let inputs = listed(function.input_count(), |index| function.input(index), Type);
        Some([inputs, listed(function.result_count(), |index| function.result(index), Type)])
    }

    /// The result of an LLVM function type, which may be `!llvm.void`.
    pub fn llvm_result(self) -> Option<Self> {
        let is_function = self.to_string().starts_with("!llvm.func<");
        // SAFETY: no other type prints so.
        is_function.then(|| unsafe { Type::from_raw(mlirLLVMFunctionTypeGetReturnType(self.raw())) })
    }

    /// The layout of a sized LLVM type, under a valid little-endian `data_layout`.
    pub fn layout(self, data_layout: &str) -> Option<TypeLayout> {
        // SAFETY: the text and the list outlive the call.
        let numbers =
            collect(|sink, list| unsafe { glue::genxLlvmLayout(self, text::to_ref(data_layout), sink, list) })?;
        let (&[bytes, stride, align], offsets) = numbers.split_first_chunk()?;
        Some(TypeLayout { bytes, stride, align, offsets: offsets.to_vec() })
    }

    fn memref(self) -> Option<MemRef<'c>> {
        let memref: MemRefType = narrow(self.0, TypeLike::is_mem_ref)?;
        let (known, sizes) = (|number| (number != DYNAMIC).then_some(number), Shaped(self).sizes());
        let (mut strides, mut offset) = (vec![0; sizes.len()], 0);
        // SAFETY: there is room for each stride. melior would not tell that a layout has none.
        let found = unsafe { mlirMemRefTypeGetStridesAndOffset(self.raw(), strides.as_mut_ptr(), &mut offset) };
        (found.value != 0).then(|| MemRef {
            element: Type(memref.element()),
            sizes: sizes.into_iter().map(known).collect(),
            strides: strides.into_iter().map(known).collect(),
            offset: known(offset),
            has_identity_layout: memref.affine_map().is_identity(),
            space: memref.memory_space().map(Attr),
        })
    }
}

impl Attr<'_> {
    /// The bits, extended with zeros, of a number, of a string's bytes or of an array's numbers. A splat gives one.
    /// A number of more than 64 bits takes several entries, lowest first, and a complex one takes two.
    pub fn numbers(self) -> Option<Vec<u64>> {
        // SAFETY: the list outlives the call.
        collect(|sink, list| unsafe { glue::genxReadNumbers(self, sink, list) })
    }

    /// For each result of an affine map, the dimension that it is, if it is one.
    pub fn picked_dimensions(self) -> Option<Vec<Option<usize>>> {
        // SAFETY: it holds a map, which the context owns.
        let map =
            self.0.is_affine_map().then(|| unsafe { AffineMap::from_raw(mlirAffineMapAttrGetValue(self.raw())) })?;
        Some(listed(
            map.result_count(),
            |index| map.result(index),
            |result| result.is_dim().then(|| result.dim_position()),
        ))
    }
}

fn collect(read: impl FnOnce(glue::NumberSink, *mut c_void) -> bool) -> Option<Vec<u64>> {
    unsafe extern "C" fn push(list: *mut c_void, bits: u64) {
        // SAFETY: it is the list below.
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
