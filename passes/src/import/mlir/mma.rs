//! `gpu.subgroup_mma_*`. A thread holds all of a matrix, in row-major order.

use genx_dialects::{CachePolicy, Product, Window};

use super::{
    accesses::{Dimension, VectorAccess, indexed},
    descriptor::{Descriptor, index},
    positions,
};
use crate::{
    import::{
        common::{
            floats::math,
            lanes::{extract, insert, pick},
            subgroups::{USUAL_LANES, for_subgroup, has_work_items, once, require_work_items},
        },
        core::prelude::*,
        types::descriptors::mma_matrix,
    },
    subgroup::{pool, share},
};

pub const ROWS: &[Row] = &[
    ("gpu.subgroup_mma_load_matrix", One(load)),
    ("gpu.subgroup_mma_store_matrix", Effect(store)),
    ("gpu.subgroup_mma_compute", One(compute)),
    ("gpu.subgroup_mma_constant_matrix", One(|s| Ok(s.b.splat(s.operand(0)?, s.result()?.lanes)))),
    ("gpu.subgroup_mma_elementwise", One(elementwise)),
    ("gpu.subgroup_mma_extract_thread_local", One(|s| extract(s, own_part(s, 0)?, s.operand(1)?, 1))),
    (
        "gpu.subgroup_mma_insert_thread_local",
        One(|s| Ok(pool(s.b, insert(s, own_part(s, 1)?, s.operand(2)?, s.operand(0)?)?, lanes(s)))),
    ),
];

/// The elements of the matrix in operand number `operand` are dealt out to the lanes in turn.
fn own_part<'c>(s: &Site<'_, 'c>, operand: usize) -> Result<'c, Value<'c>> {
    let matrix = s.operand(operand)?;
    require_work_items(s, usual_lanes(s))?;
    let lanes = lanes(s);
    let fits = matrix.shape().lanes.is_multiple_of(lanes) && s.op.operand_count() == operand + 2;
    s.support(fits, format_args!("this needs one index, and a multiple of {lanes} elements"))?;
    Ok(share(s.b, matrix, lanes))
}

fn sizes(matrix: Value) -> [u32; 2] {
    mma_matrix(matrix.ty()).expect("the verifier has seen a matrix").0
}

/// The rows and the columns that `matrix` has in memory.
fn stored_sizes(s: &Site, matrix: Value) -> ([u32; 2], [usize; 2]) {
    let order = if s.op.attribute::<()>("transpose").is_some() { [1, 0] } else { [0, 1] };
    (order.map(|at| sizes(matrix)[at]), order)
}

/// A window of the memref's own matrix if `leadDimension` is its pitch, or else rows that are so far apart.
fn locate<'s, 'a, 'c>(
    s: &'s Site<'a, 'c>,
    operand: usize,
    matrix: Value<'c>,
) -> Result<'c, std::result::Result<genx::LoadWindow<'c>, VectorAccess<'s, 'a, 'c>>> {
    let (b, (memref, mut indices), ([rows, columns], _)) = (s.b, indexed(s, operand)?, stored_sizes(s, matrix));
    if has_work_items(s) {
        require_work_items(s, usual_lanes(s))?;
    }
    for_subgroup(s, &mut indices)?;
    let (lead, element) = (s.number("leadDimension").unwrap_or(0), s.check(Lanes::of(matrix.ty()))?.shape.element);
    s.support(
        memref.element == element.scalar() && memref.bits >= 8,
        "the matrix and the memref must have the same element type",
    )?;
    let pitch = index(b, lead);
    if let ([.., row, column], &[.., height, width], [.., stride, _]) =
        (&mut indices[..], &memref.sizes[..], &memref.strides[..])
        && stride.splat_bits() == Some(lead as u64)
        && memref.space == Space::Global
    {
        let [row, column] = [row, column].map(|start| std::mem::replace(start, index(b, 0)));
        let (space, element_bytes, [l1, l3]) = (memref.space, element.bytes(), [CachePolicy::Default; 2]);
        let window = Window { space, element_bytes, rows, columns, is_inside: true, l1, l3 };
        return Ok(Ok(genx::LoadWindow {
            window,
            base: memref.address(b, &indices),
            height,
            width,
            pitch,
            row,
            column,
        }));
    }
    let (start, sizes) = (memref.address(b, &indices), vec![index(b, rows.into()), index(b, columns.into())]);
    let axes = [(0, rows), (1, columns)].map(|(at, size)| Dimension { size, along: Some(at), is_in_bounds: true });
    let memref = Descriptor { start, sizes, strides: vec![pitch, index(b, 1)], ..memref };
    Ok(Err(VectorAccess::along(s, memref, vec![index(b, 0); 2], axes.into())))
}

fn load<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let ((sizes, order), shape) = (stored_sizes(s, s.op.result()), s.result()?);
    let loaded =
        locate(s, 0, s.op.result())?.map_or_else(|rows| rows.load(None, None), |window| s.b.value(window, shape));
    Ok(pick(s.b, &[loaded], &positions::transposed(&sizes, &order)))
}

fn store<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let matrix = s.source(0)?;
    let value = pick(s.b, &[s.operand(0)?], &positions::transposed(&sizes(matrix), &stored_sizes(s, matrix).1));
    match locate(s, 1, matrix)? {
        Ok(genx::LoadWindow { window, base, height, width, pitch, row, column }) => {
            s.b.op(genx::StoreWindow { window, base, height, width, pitch, row, column, value });
        }
        Err(rows) => rows.store(value, None),
    }
    Ok(())
}

/// `a_transpose` and `b_transpose` only repeat how the factors were loaded.
fn compute<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (shape, [[rows, inner], [_, columns]]) = (s.result()?, [0, 1].map(|operand| sizes(s.op.operand(operand))));
    let factor = |operand| {
        let (value, is_unsigned) =
            (s.operand(operand)?, mma_matrix(s.op.operand(operand).ty()).is_some_and(|it| it.1.is_unsigned()));
        s.require(value.shape().element.is_float() == shape.element.is_float(), "mixes integers and floats")?;
        let is_narrower = value.shape().element.bits() < shape.element.bits();
        Ok(if is_unsigned {
            s.b.resize(CastOp::Zext, value, shape.element)
        } else if is_narrower {
            value
        } else {
            s.b.convert(value, shape.element)
        })
    };
    let product = Product { rows, inner, columns };
    Ok(once(
        s,
        s.b.value(genx::Matmul { product, a: factor(0)?, b: factor(1)?, accumulator: Some(s.operand(2)?) }, shape),
    ))
}

/// Code that was written for warps means a group of 32 as one of them.
fn usual_lanes(s: &Site) -> u32 {
    if s.frame.unit.function.group_size() == Some([32, 1, 1]) { 32 } else { USUAL_LANES }
}

fn lanes(s: &Site) -> u32 {
    s.frame.unit.function.lanes().unwrap_or(USUAL_LANES)
}

fn elementwise<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    use AluOp::*;
    use genx_dialects::MathFunction::{Maximum, Minimum};
    let (b, name, inputs, shape) = (s.b, s.keyword("opType"), s.values_of(&s.op.operands()), s.result()?);
    let is_unary = matches!(&name[..], "negatef" | "negates" | "extf");
    let fits = |input: &Value| {
        input.shape() == shape
            || name == "extf" && input.shape().lanes == shape.lanes && input.shape().element.is_float()
    };
    let agree = inputs.len() == 2 - usize::from(is_unary) && inputs.iter().all(fits);
    s.require(
        agree && name.ends_with('f') == shape.element.is_float(),
        format_args!("`{name}` does not fit these matrices"),
    )?;
    let kinds = [
        ("addf", Fadd),
        ("mulf", Fmul),
        ("subf", Fsub),
        ("divf", Fdiv),
        ("negatef", Fneg),
        ("addi", Add),
        ("muli", Mul),
        ("subi", Sub),
        ("divs", Sdiv),
        ("divu", Udiv),
    ];
    Ok(match (kinds.into_iter().find(|kind| kind.0 == name), &name[..]) {
        (Some((_, kind)), _) => b.alu(kind, &inputs),
        (_, "maxf") => math(b, Maximum, &inputs, FastMath::empty()),
        (_, "minf") => math(b, Minimum, &inputs, FastMath::empty()),
        (_, "negates") => b.neg(inputs[0]),
        _ => b.convert(inputs[0], shape.element),
    })
}
