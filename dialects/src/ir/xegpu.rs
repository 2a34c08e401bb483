//! Reading the types and attributes of upstream's `xegpu` and `xevm` dialects.

use std::{ops::Range, ptr::null};

use melior::ir::ShapedTypeLike;
use mlir_sys::{MlirAttribute, MlirStringRef};

use super::{Attr, Op, Type, text};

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
    pub layout: Option<Attr<'c>>,
}

/// `!xegpu.mem_desc`.
#[derive(Clone, Debug)]
pub struct MemDesc<'c> {
    pub sizes: Vec<i64>,
    pub element: Type<'c>,
    pub strides: Option<Attr<'c>>,
    pub block: Option<Attr<'c>>,
}

/// An `#xegpu.layout` that has an `sg_layout`, or an `#xegpu.slice` of one. A list that is not given is empty.
#[derive(Clone, Debug)]
pub struct SubgroupLayout {
    pub sg_layout: Vec<i64>,
    pub sg_data: Vec<i64>,
    pub order: Vec<i64>,
    /// The dimensions of those lists that the data lacks.
    pub sliced: Vec<i64>,
}

#[repr(C)]
struct TensorDescFacts {
    layout: MlirAttribute,
    array_length: i64,
    chunk_size: i64,
    is_scattered: bool,
    is_checked: bool,
    is_in_slm: bool,
}

const NULL: MlirAttribute = MlirAttribute { ptr: null() };

unsafe extern "C" {
    safe fn genxTensorDesc(ty: Type, facts: &mut TensorDescFacts) -> bool;
    safe fn genxMemDesc(ty: Type, strides: &mut MlirAttribute, block: &mut MlirAttribute) -> bool;
    safe fn genxSubgroupLayout(attribute: Attr, lists: &mut [MlirAttribute; 4]) -> bool;
    safe fn genxSubgroupRange(attribute: Attr, start: &mut i64, end: &mut i64) -> bool;
    safe fn genxMentionsSubgroupLayout(op: Op) -> bool;
    safe fn genxXevmChip(target: Attr, chip: &mut MlirStringRef) -> bool;
}

impl<'c> Type<'c> {
    pub fn tensor_desc(self) -> Option<TensorDesc<'c>> {
        // SAFETY: zeros are valid for each field.
        let mut facts: TensorDescFacts = unsafe { std::mem::zeroed() };
        let shaped = genxTensorDesc(self, &mut facts).then(|| self.shaped())??;
        Some(TensorDesc {
            sizes: shaped.sizes(),
            element: Type(shaped.element()),
            array_length: facts.array_length,
            chunk_size: facts.chunk_size.max(1),
            is_scattered: facts.is_scattered,
            is_checked: facts.is_checked,
            is_in_slm: facts.is_in_slm,
            // SAFETY: it is part of the type.
            layout: unsafe { Attr::from_nullable(facts.layout) },
        })
    }

    pub fn mem_desc(self) -> Option<MemDesc<'c>> {
        let [mut strides, mut block] = [NULL; 2];
        let shaped = genxMemDesc(self, &mut strides, &mut block).then(|| self.shaped())??;
        // SAFETY: they are parts of the type.
        let [strides, block] = [strides, block].map(|raw| unsafe { Attr::from_nullable(raw) });
        Some(MemDesc { sizes: shaped.sizes(), element: Type(shaped.element()), strides, block })
    }
}

impl Op<'_> {
    /// Whether there is an `sg_layout` at any depth in its attributes, or in the type of an operand or a result.
    pub fn mentions_subgroup_layout(self) -> bool {
        genxMentionsSubgroupLayout(self)
    }
}

impl Attr<'_> {
    pub fn subgroup_layout(self) -> Option<SubgroupLayout> {
        let mut lists = [NULL; 4];
        genxSubgroupLayout(self, &mut lists).then(|| {
            let [sg_layout, sg_data, order, sliced] = lists.map(|list| {
                // SAFETY: it is part of this attribute.
                let list = unsafe { Attr::from_nullable(list) };
                let narrow = list.and_then(Attr::get::<Vec<i32>>).map(|list| list.into_iter().map(i64::from).collect());
                narrow
                    .or_else(|| Some(list?.numbers()?.into_iter().map(|bits| bits as i64).collect()))
                    .unwrap_or_default()
            });
            SubgroupLayout { sg_layout, sg_data, order, sliced }
        })
    }

    /// The subgroups of an `#xegpu.range`.
    pub fn subgroup_range(self) -> Option<Range<i64>> {
        let mut range = 0..0;
        genxSubgroupRange(self, &mut range.start, &mut range.end).then_some(range)
    }

    /// The chip, if this is an `#xevm.target`.
    pub fn xevm_chip(self) -> Option<String> {
        let mut chip = text::to_ref("");
        // SAFETY: it is part of this attribute.
        genxXevmChip(self, &mut chip).then(|| unsafe { text::from_ref(chip) }.into_owned())
    }
}
