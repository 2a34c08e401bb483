//! `vector.contract` and `vector.outerproduct`.

use std::collections::BTreeMap;

use genx_dialects::Product;

use super::{masked::enclosing_mask, positions};
use crate::import::{
    common::{arithmetic::extension, lanes::pick, reductions::Combiner},
    core::prelude::*,
    types::{dimensions, lane_type},
};

pub const ROWS: &[Row] = &[("vector.contract", One(contract)), ("vector.outerproduct", One(outer_product))];

/// No device's dpas has fewer columns, or a shorter inner dimension.
const LEAST_SYSTOLIC: u32 = 8;

fn outer_product<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (grid, start) = ([s.carried(0)?.shape().lanes, s.carried(1)?.shape().lanes], s.carried(2).ok());
    let spread = |operand| Ok(pick(s.b, &[s.carried(operand)?], &positions::coordinates(&grid, operand)));
    let result = Combiner::named(s, &s.keyword("kind"))?.accumulate(spread(0)?, spread(1)?, start);
    Ok(enclosing_mask(s).zip(start).map_or(result, |(mask, start)| s.b.select(mask, result, start)))
}

/// The loops of a contraction.
struct Loops {
    /// For the two factors, the result and the mask: the loop that each of its dimensions follows.
    maps: Vec<Vec<usize>>,
    extents: BTreeMap<usize, u32>,
}

impl Loops {
    fn sizes(&self, loops: &[usize]) -> Vec<u32> {
        loops.iter().map(|each| self.extents[each]).collect()
    }

    /// The element of operand number `operand` at each step of these loops.
    fn elements(&self, operand: usize, loops: &[usize]) -> Vec<i64> {
        let (map, strides) = (&self.maps[operand], positions::strides(&self.sizes(&self.maps[operand])));
        let step = |each| map.iter().position(|at| at == each).map_or(0, |at| strides[at]);
        positions::walk(0, &self.sizes(loops), &loops.iter().map(step).collect::<Vec<_>>())
    }

    /// The loops that index just these of the factors and the result.
    fn indexing(&self, operands: [bool; 3]) -> Vec<usize> {
        let fits = |each: &usize| [0, 1, 2].map(|operand| self.maps[operand].contains(each)) == operands;
        self.extents.keys().copied().filter(fits).collect()
    }
}

fn contract<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let maps = s.op.attribute::<Vec<Attr>>("indexing_maps").unwrap_or_default().into_iter();
    let mut maps: Vec<Vec<usize>> = maps.filter_map(|map| map.picked_dimensions()?.into_iter().collect()).collect();
    s.support(maps.len() == 3, "each indexing map must be a list of dimensions")?;
    let sizes = [0, 1, 2].map(|operand| dimensions(s.op.operand(operand).ty()));
    let extents: BTreeMap<usize, u32> = maps.concat().into_iter().zip(sizes.concat()).collect();
    maps.push(extents.keys().copied().collect());
    let loops = Loops { maps, extents };
    as_matrices(s, &loops)?.map_or_else(|| step_by_step(s, &loops), Ok)
}

/// Factor number `operand` in the result's type.
fn promoted<'c>(s: &Site<'_, 'c>, operand: usize) -> Result<'c, Value<'c>> {
    let (b, lanes, is_signed) = (s.b, s.result_lanes()?, !lane_type(s.source(operand)?.ty()).is_unsigned());
    let (value, element) = (s.extended(operand, is_signed)?, lanes.shape.element);
    s.require(value.shape().element.is_float() == element.is_float(), "mixes integers and floats")?;
    Ok(match value {
        _ if element.is_float() && value.shape().element != element => b.cast(CastOp::Fconvert, value, element),
        _ => lanes.wrap(b, b.resize(extension(is_signed), value, element)),
    })
}

/// A matrix product for each batch, if that is what the op is and dpas may fit it.
fn as_matrices<'c>(s: &Site<'_, 'c>, loops: &Loops) -> Result<'c, Option<Value<'c>>> {
    let (b, lanes) = (s.b, s.result_lanes()?);
    let groups =
        [[true; 3], [true, false, true], [true, true, false], [false, true, true]].map(|by| loops.indexing(by));
    let [batches, rows, inner, columns] =
        groups.each_ref().map(|group| loops.sizes(group).into_iter().product::<u32>());
    let is_plain =
        s.keyword("kind") == "add" && enclosing_mask(s).is_none() && groups.concat().len() == loops.extents.len();
    let is_data = lanes.spare_bits() == 0 && !lanes.shape.is_mask();
    if !is_plain || !is_data || !inner.is_multiple_of(LEAST_SYSTOLIC) || !columns.is_multiple_of(LEAST_SYSTOLIC) {
        return Ok(None);
    }
    let elements =
        |operand, [x, y]: [usize; 2]| loops.elements(operand, &[&groups[0][..], &groups[x], &groups[y]].concat());
    let (places, values) = (
        [elements(0, [1, 2]), elements(1, [2, 3]), elements(2, [1, 3])],
        [promoted(s, 0)?, promoted(s, 1)?, s.carried(2)?],
    );
    // A constant would lose its narrow type as soon as it is extended.
    let keeps_type = |operand: usize| {
        let (narrow, is_unsigned) = (s.operand(operand).ok()?, lane_type(s.op.operand(operand).ty()).is_unsigned());
        let bits = narrow.shape().element.bits();
        (!is_unsigned && (8..lanes.bits).contains(&bits)).then_some(narrow)
    };
    let multiply = |batch: usize| {
        let [x, y, sum] = [0, 1, 2].map(|operand| {
            let count = places[operand].len() / batches as usize;
            pick(b, &[keeps_type(operand).unwrap_or(values[operand])], &places[operand][batch * count..][..count])
        });
        b.value(
            genx::Matmul { product: Product { rows, inner, columns }, a: x, b: y, accumulator: Some(sum) },
            sum.shape(),
        )
    };
    let products: Vec<_> = (0..batches as usize).map(multiply).collect();
    Ok(Some(pick(b, &products, &positions::inverse(&places[2]))))
}

/// Accumulates one product of the result's size for each step of the loops that the result lacks.
fn step_by_step<'c>(s: &Site<'_, 'c>, loops: &Loops) -> Result<'c, Value<'c>> {
    let (b, combiner, kept) = (s.b, Combiner::named(s, &s.keyword("kind"))?, &loops.maps[2]);
    let reduced: Vec<_> = loops.extents.keys().copied().filter(|each| !kept.contains(each)).collect();
    let steps = |operand, value: Value<'c>| {
        let across = loops.elements(operand, kept);
        let step = move |first| pick(b, &[value], &across.iter().map(|lane| first + lane).collect::<Vec<_>>());
        loops.elements(operand, &reduced).into_iter().map(step)
    };
    let mut masks = enclosing_mask(s).map(|mask| steps(3, mask));
    Ok(steps(0, promoted(s, 0)?).zip(steps(1, promoted(s, 1)?)).fold(s.carried(2)?, |sum, (x, y)| {
        let next = combiner.accumulate(x, y, Some(sum));
        masks.as_mut().and_then(Iterator::next).map_or(next, |mask| b.select(mask, next, sum))
    }))
}
