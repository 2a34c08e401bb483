//! The ops of the vector dialect that stay in registers.

use super::{descriptor::mixed, positions};
use crate::import::{
    common::{
        arithmetic::alu,
        lanes::{extract, first_lanes, insert, pick, pick_for_result, place},
    },
    core::prelude::*,
    types::dimensions,
};

pub const ROWS: &[Row] = &[
    ("vector.fma", One(|s| alu(s, AluOp::Fma))),
    ("builtin.unrealized_conversion_cast", Many(same_bits)),
    ("vector.step", One(|s| Ok(s.b.steps(s.result()?, 1)))),
    ("vector.shape_cast", One(|s| Ok(s.of_any_width(0)?.0))),
    ("vector.broadcast", One(|s| rearrange(s, &positions::broadcast(&sizes(s, 0), &result_sizes(s))))),
    ("vector.transpose", One(transpose)),
    ("vector.shuffle", One(shuffle)),
    ("vector.interleave", One(|s| Ok(s.b.interleave(&[s.carried(0)?, s.carried(1)?])))),
    ("vector.deinterleave", Many(deinterleave)),
    ("vector.extract", One(|s| extract(s, s.of_any_width(0)?.0, position(s, 0), s.result_of_any_width()?.shape.lanes))),
    ("vector.insert", One(|s| insert(s, s.of_any_width(1)?.0, position(s, 1), s.of_any_width(0)?.0))),
    (
        "vector.extract_strided_slice",
        One(|s| rearrange(s, &positions::slice(&sizes(s, 0), &s.numbers("offsets"), &result_sizes(s)))),
    ),
    ("vector.insert_strided_slice", One(insert_slice)),
    ("vector.from_elements", One(|s| Ok(s.b.concat(&s.values_of(&s.op.operands()))))),
    ("vector.to_elements", Many(to_elements)),
    ("vector.create_mask", One(create_mask)),
    ("vector.constant_mask", One(constant_mask)),
];

/// Front ends change the signedness of an integer in this way, and workgroup-level code the size of a descriptor's block.
fn same_bits<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let is_single = s.op.operand_count() == 1 && s.op.results().len() == 1;
    let block = |value: Value<'c>| {
        value.ty().tensor_desc().map(|ty| (ty.element, ty.sizes.len(), ty.is_scattered, ty.is_in_slm))
    };
    if is_single && block(s.op.operand(0)).is_some_and(|ty| !ty.2 && Some(ty) == block(s.op.result())) {
        return Ok(s.parts_of(s.op.operand(0)).to_vec());
    }
    s.support(
        is_single && s.operand_lanes(0)? == s.result_lanes()?,
        "it is supported only between types with the same lanes",
    )?;
    Ok(vec![s.carried(0)?])
}

fn sizes(s: &Site, operand: usize) -> Vec<u32> {
    dimensions(s.op.operand(operand).ty())
}

fn result_sizes(s: &Site) -> Vec<u32> {
    dimensions(s.op.result().ty())
}

fn rearrange<'c>(s: &Site<'_, 'c>, picks: &[i64]) -> Result<'c, Value<'c>> {
    pick_for_result(s, &[s.of_any_width(0)?.0], picks.iter().copied())
}

fn transpose<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let order: Vec<_> = s.numbers("permutation").into_iter().map(|dimension| dimension as usize).collect();
    rearrange(s, &positions::transposed(&sizes(s, 0), &order))
}

/// The mask picks along the outermost dimension, and is -1 for poison.
fn shuffle<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let row = i64::from(sizes(s, 0).iter().skip(1).product::<u32>());
    let picks = s.numbers("mask").into_iter().flat_map(|pick| pick * row..(pick + 1) * row);
    pick_for_result(s, &[s.of_any_width(0)?.0, s.of_any_width(1)?.0], picks)
}

fn deinterleave<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (vector, lanes) = (s.carried(0)?, s.result_lanes()?.shape.lanes);
    Ok((0..2).map(|first| s.b.read(vector, Region::strided(first, lanes, 2), lanes)).collect())
}

/// The op's position in operand number `vector`, counted in the pieces that it extracts or inserts.
fn position<'c>(s: &Site<'_, 'c>, vector: usize) -> Value<'c> {
    let (b, index) = (s.b, Element::I64.scalar());
    let indices = mixed(s, "static_position", &s.op.operands()[vector + 1..]);
    let steps = positions::strides(&sizes(s, vector)[..indices.len()]);
    let (mut known, mut terms) = (0_i64, vec![]);
    for (index, step) in indices.into_iter().zip(steps) {
        match index.splat_bits() {
            Some(bits) => known = known.wrapping_add(step.wrapping_mul(bits as i64)),
            None => terms.push(b.alu_by(AluOp::Mul, index, step)),
        }
    }
    terms.into_iter().fold(b.int(index, known), |sum, term| b.add(term, sum))
}

fn insert_slice<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let places = positions::slice(&sizes(s, 1), &s.numbers("offsets"), &sizes(s, 0));
    Ok(place(s.b, s.carried(1)?, s.carried(0)?, &places, None))
}

fn to_elements<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let vector = s.carried(0)?;
    Ok((0..vector.shape().lanes).map(|lane| s.b.slice(vector, lane, 1)).collect())
}

/// A mask of rank 0 has a bound too.
fn mask_sizes(s: &Site) -> Vec<u32> {
    Some(result_sizes(s)).filter(|sizes| !sizes.is_empty()).unwrap_or(vec![1])
}

fn create_mask<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, sizes) = (s.b, mask_sizes(s));
    let along = |(dimension, bound)| {
        pick(b, &[first_lanes(b, bound, sizes[dimension])], &positions::coordinates(&sizes, dimension))
    };
    let masks = s.values_of(&s.op.operands()).into_iter().enumerate().map(along);
    masks.reduce(|x, y| b.and(x, y)).ok_or_else(|| s.error("a bound is missing"))
}

fn constant_mask<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let bounds: Vec<_> = s.numbers("mask_dim_sizes").into_iter().map(|bound| bound as u32).collect();
    let set = positions::slice(&mask_sizes(s), &[], &bounds);
    Ok(s.b.constant(Literal::from_fn(s.result()?, |lane| set.binary_search(&lane.into()).is_ok().into())))
}
