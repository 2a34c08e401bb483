//! Upstream's `xegpu` dialect. A subgroup is one hardware thread.

mod barriers;
mod blocks;
mod lanes;
mod levels;
mod scattered;
mod shared;
mod workgroups;

use genx_dialects::{CachePolicy, Product, Scope};
use genx_visa::{Mark, Reach};

use super::{
    common::{
        lanes::pick,
        subgroups::{USUAL_LANES, once},
    },
    core::prelude::*,
    mlir::{descriptor::Descriptor, positions},
    types::{dimensions, lane_type},
};

pub use levels::distribute;

pub const TABLES: &[&[Row]] = &[ROWS, barriers::ROWS, blocks::ROWS, scattered::ROWS, shared::ROWS];

const ROWS: &[Row] = &[
    ("xegpu.dpas", One(dpas)),
    ("xegpu.fence", Effect(fence)),
    ("xegpu.compile_hint", Effect(keep_order)),
    // A thread holds all of a vector, so how it is dealt out to lanes means nothing.
    ("xegpu.convert_layout", One(|s| s.carried(0))),
];

/// The memref or the integer address that is operand number `operand`, as memory that holds `element`s.
fn memory<'c>(s: &Site<'_, 'c>, operand: usize, element: Element, space: Space) -> Result<'c, Descriptor<'c>> {
    if matches!(s.source(operand)?.ty().kind(), TypeKind::MemRef(_)) {
        let memref = Descriptor::of(s, operand)?;
        s.require(
            memref.element == element.scalar() && !memref.is_packed(),
            format_args!("the memref must hold {element}"),
        )?;
        return Ok(memref);
    }
    let base = s.b.resize(CastOp::Zext, s.operand(operand)?, space.address());
    Ok(Descriptor {
        base,
        start: base,
        sizes: vec![],
        strides: vec![],
        element: element.scalar(),
        bits: element.bits(),
        space,
    })
}

/// The hints for L1 and L3. The devices have no level between them.
fn cache_hints(s: &Site) -> [CachePolicy; 2] {
    ["l1_hint", "l3_hint"].map(|name| CachePolicy::from_keyword(&s.keyword(name)).unwrap_or(CachePolicy::Default))
}

fn dpas<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, own, sizes) = (s.b, s.result()?, dimensions(s.source(1)?.ty()));
    let mut operands = (0..s.op.operand_count()).map(|index| s.operand(index)).collect::<Result<Vec<_>>>()?;
    let (is_dealt, [rows, inner, columns]) = match (&dimensions(s.source(0)?.ty())[..], sizes.get(1)) {
        (&[rows, inner], Some(&columns)) => (false, [rows, inner, columns]),
        _ => (true, [own.lanes, operands[1].shape().lanes, USUAL_LANES]),
    };
    for (operand, [rows, columns]) in
        operands.iter_mut().zip([[rows, inner], [inner, columns], [rows, columns]]).filter(|_| is_dealt)
    {
        *operand = lanes::whole(s, *operand, rows * columns, columns)?;
    }
    let (left, mut right, shape) =
        (operands[0], operands[1], if is_dealt { own.with_lanes(rows * columns) } else { own });
    s.support(!left.shape().is_mask() && !shape.is_mask(), "i1 is not supported")?;
    s.require(left.shape().element.is_float() == shape.element.is_float(), "mixes integers and floats")?;
    s.require(right.shape().lanes == inner * columns && shape.lanes == rows * columns, "the sizes do not agree")?;
    if sizes.len() == 3 {
        right = pick(b, &[right], &positions::transposed(&sizes, &[0, 2, 1]));
    }
    let is_unsigned = lane_type(s.source(0)?.ty()).is_unsigned();
    let [left, right] =
        [left, right].map(|factor| if is_unsigned { b.resize(CastOp::Zext, factor, shape.element) } else { factor });
    let (product, accumulator) = (Product { rows, inner, columns }, operands.get(2).copied());
    let sums = once(s, b.value(genx::Matmul { product, a: left, b: right, accumulator }, shape));
    if is_dealt { lanes::dealt(s, sums, columns) } else { Ok(sums) }
}

fn fence<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let is_slm = s.keyword("memory_kind") == "slm";
    let scope = if is_slm || s.keyword("fence_scope") == "workgroup" { Scope::Group } else { Scope::Gpu };
    let other = Mark::Excludes(if is_slm { Reach::Global } else { Reach::Shared });
    crate::marks::marked(s.b, [other], || s.b.op(genx::Fence { scope }));
    Ok(())
}

fn keep_order<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    s.b.op(genx::Sync { kind: genx::SyncOp::SchedulingFence, inputs: vec![] });
    Ok(())
}
