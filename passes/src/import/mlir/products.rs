//! Matrix products as upstream writes them: `vector.contract`, a sum over a product, or a chain of outer products.

use std::{collections::BTreeMap, iter::successors};

use genx_dialects::Product;

use super::{
    factors::{Factor, is_dead_from},
    linear::{Linear, box_of},
    masked::{enclosing_mask, masked_op, source_mask, with_mask},
    positions,
};
use crate::import::{
    common::{
        arithmetic::extension,
        lanes::{first_lanes, pick},
        reductions::Combiner,
    },
    core::prelude::*,
    types::{dimensions, lane_type},
};

pub const ROWS: &[Row] = &[("vector.contract", One(contract)), ("vector.outerproduct", One(outer_product))];

/// With a shorter inner dimension, or fewer columns, multiply-adds are quicker than a padded dpas.
const LEAST_SYSTOLIC: u32 = 4;

/// Whether `block` has a contraction, and no prefetch.
pub fn is_in(block: Block) -> bool {
    let ops: Vec<_> = block.ops().into_iter().map(masked_op).collect();
    ops.iter().any(|&op| op.name() == "vector.contract" || summed_product(op).is_some())
        && !ops.iter().any(|op| op.name().contains("prefetch"))
}

fn explain(s: &Site, reason: &str) {
    s.b.location().remark(format_args!("dpas cannot make this product: {reason}"));
}

fn outer_product<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    if let Some(product) = chain(s)? {
        return Ok(product);
    }
    let (grid, start) = ([s.carried(0)?.shape().lanes, s.carried(1)?.shape().lanes], s.carried(2).ok());
    let spread = |operand| Ok(pick(s.b, &[s.carried(operand)?], &positions::coordinates(&grid, operand)));
    let result = Combiner::named(s, &s.keyword("kind"))?.accumulate(spread(0)?, spread(1)?, start);
    Ok(enclosing_mask(s).zip(start).map_or(result, |(mask, start)| s.b.select(mask, result, start)))
}

/// The sum of the outer products that end in this one, if their factors are narrow enough for dpas.
fn chain<'c>(s: &Site<'_, 'c>) -> Result<'c, Option<Value<'c>>> {
    let is_link = |op: &Op<'c>| {
        let is_sum = op.name() == "vector.outerproduct" && s.frame.site(*op).keyword("kind") == "add";
        is_sum && source_mask(*op).is_none() && dimensions(op.result().ty()).len() == 2
    };
    let is_continued = |op: Op<'c>| op.result().sole_use().is_some_and(|it| it.index == 2 && is_link(&it.user));
    if !is_link(&s.op) || is_continued(s.op) {
        return Ok(None);
    }
    let before = |op: &Op<'c>| op.operands().get(2)?.definition().filter(|&op| is_link(&op) && is_continued(op));
    let mut links: Vec<_> = successors(Some(s.op), before).collect();
    links.reverse();
    let (&[rows, columns], inner) = (&dimensions(s.op.result().ty())[..], links.len() as u32) else { return Ok(None) };
    let lanes = s.result_lanes()?;
    let is_narrow = |operand| links.iter().all(|link| is_or_was_narrow(link.operand(operand)));
    if inner.min(columns) < LEAST_SYSTOLIC
        || !is_narrow(0)
        || !is_narrow(1)
        || lanes.spare_bits() > 0
        || lanes.shape.is_mask()
    {
        return Ok(None);
    }
    let [left, right] =
        [(0, positions::transposed(&[inner, rows], &[1, 0])), (1, (0..(inner * columns).into()).collect())].map(
            |(operand, picks)| {
                let factors: Vec<_> = links.iter().map(|link| Factor::of(link.operand(operand), [0])).collect();
                let is_alike = |it: &Factor<'c>| {
                    it.loops == [Some(0)]
                        && (it.source.ty(), it.is_unsigned) == (factors[0].source.ty(), factors[0].is_unsigned)
                };
                if factors.iter().all(is_alike) {
                    let joined = pick(s.b, &s.values_of(&Vec::from_iter(factors.iter().map(|it| it.source))), &picks);
                    return for_matmul(s, &factors[0], joined);
                }
                Ok(pick(s.b, &s.values_of(&Vec::from_iter(links.iter().map(|link| link.operand(operand)))), &picks))
            },
        );
    let accumulator = links[0].operands().get(2).map(|&start| s.parts_of(start)[0]);
    Ok(Some(s.b.value(
        genx::Matmul { product: Product { rows, inner, columns }, a: left?, b: right?, accumulator },
        lanes.shape,
    )))
}

/// Whether the lanes have at most 16 bits, or are a part of some that were extended from so few.
fn is_or_was_narrow(value: Value) -> bool {
    let is_step =
        |op: &Op| ["vector.extract", "vector.transpose"].contains(&op.name()) || op.name().starts_with("arith.ext");
    let mut sources = successors(Some(value), |value| Some(value.definition().filter(is_step)?.operand(0))).take(4);
    sources.any(|value| Lanes::of(value.ty()).is_ok_and(|lanes| lanes.bits <= 16))
}

/// A sum of products over some loops.
struct Contraction<'c> {
    extents: BTreeMap<usize, u32>,
    factors: [Factor<'c>; 2],
    /// The loop that each dimension of the result follows.
    kept: Vec<usize>,
    start: Value<'c>,
}

impl<'c> Contraction<'c> {
    fn sizes(&self, loops: &[usize]) -> Vec<u32> {
        loops.iter().map(|each| self.extents[each]).collect()
    }

    /// The element of a vector of `sizes`, whose dimensions follow `own`, at each step of `loops`.
    fn elements(&self, sizes: &[u32], own: &[Option<usize>], loops: &[usize]) -> Vec<i64> {
        let strides = positions::strides(sizes);
        let step = |&each: &usize| own.iter().position(|&at| at == Some(each)).map_or(0, |at| strides[at]);
        positions::walk(0, &self.sizes(loops), &loops.iter().map(step).collect::<Vec<_>>())
    }

    /// Those of a vector that has a dimension for each of `own`.
    fn places(&self, own: &[usize], loops: &[usize]) -> Vec<i64> {
        self.elements(&self.sizes(own), &own.iter().copied().map(Some).collect::<Vec<_>>(), loops)
    }

    /// The loops that index just these of the factors and the result.
    fn indexing(&self, operands: [bool; 3]) -> Vec<usize> {
        let follows = |at: usize, each| self.factors[at].loops.contains(&Some(each));
        let fits = |&each: &usize| [follows(0, each), follows(1, each), self.kept.contains(&each)] == operands;
        self.extents.keys().copied().filter(fits).collect()
    }

    /// A matrix product for each batch, if that is what it is and dpas may fit it.
    fn as_matrices(&self, s: &Site<'_, 'c>) -> Result<'c, Option<Value<'c>>> {
        let (b, lanes) = (s.b, s.result_lanes()?);
        let mut groups =
            [[true; 3], [true, false, true], [true, true, false], [false, true, true]].map(|by| self.indexing(by));
        // Where neither factor changes, more rows are repeated.
        groups[1].extend(self.indexing([false, false, true]));
        let [batches, rows, inner, columns] =
            groups.each_ref().map(|group| self.sizes(group).into_iter().product::<u32>());
        let bounds = source_mask(s.op).map_or(Some(vec![]), box_of);
        let fault = match &bounds {
            _ if inner == 1 || rows * columns == 1 => return Ok(None),
            _ if s.keyword("kind") != "add" => "its kind is not `add`",
            _ if batches * rows * inner * columns != self.extents.values().product() => {
                "it sums over a dimension that only one factor has"
            }
            _ if lanes.spare_bits() > 0 || lanes.shape.is_mask() => "its sums are not whole bytes",
            _ if inner.min(columns) < LEAST_SYSTOLIC => "it has fewer than 4 columns, or fewer than 4 terms in a sum",
            None => "its mask is not from `vector.create_mask`",
            Some(_) => "",
        };
        let Some(bounds) = bounds.filter(|_| fault.is_empty()) else {
            explain(s, fault);
            return Ok(None);
        };
        let order = |[x, y]: [usize; 2]| [&groups[0][..], &groups[x], &groups[y]].concat();
        // Where each of the `loops` that `is_needed` is within its bound.
        let within = |loops: &[usize], is_needed: &dyn Fn(usize, &Linear<'c>) -> bool| {
            let is_bounded = |&(each, bound): &(usize, &Linear<'c>)| {
                !bound.limits(self.extents[&each]).is_empty() && is_needed(each, bound)
            };
            let along = |(each, bound): (usize, &Linear<'c>)| {
                Ok(pick(b, &[first_lanes(b, bound.build(s)?, self.extents[&each])], &self.places(&[each], loops)))
            };
            let masks = bounds.iter().enumerate().filter(is_bounded).map(along).collect::<Result<Vec<_>>>()?;
            Result::Ok(masks.into_iter().reduce(|x, y| b.and(x, y)))
        };
        let arranged = |factor: &Factor<'c>, loops: Vec<usize>| {
            let picks = self.elements(&dimensions(factor.source.ty()), &factor.loops, &loops);
            let value = b.shuffle(&s.values_of(&[factor.source]), picks.into_iter().map(|lane| lane as i32).collect());
            let mask = within(&loops, &|each, bound| !self.kept.contains(&each) && !factor.is_zero_from(each, bound))?;
            for_matmul(s, factor, mask.map_or(value, |mask| b.select(mask, value, b.int(value.shape(), 0))))
        };
        let places = self.places(&self.kept, &order([1, 3]));
        let values = [
            arranged(&self.factors[0], order([1, 2]))?,
            arranged(&self.factors[1], order([2, 3]))?,
            pick(b, &[self.start], &places),
        ];
        let multiply = |batch: u32| {
            let [x, y, sum] =
                values.map(|all| b.slice(all, batch * all.shape().lanes / batches, all.shape().lanes / batches));
            b.value(
                genx::Matmul { product: Product { rows, inner, columns }, a: x, b: y, accumulator: Some(sum) },
                sum.shape(),
            )
        };
        let sums = pick(b, &(0..batches).map(multiply).collect::<Vec<_>>(), &positions::inverse(&places));
        let counts = |each, bound: &Linear<'c>| {
            self.kept
                .iter()
                .position(|&it| it == each)
                .is_some_and(|at| !is_dead_from(with_mask(s.op).result(), at, bound))
        };
        Ok(Some(within(&self.kept, &counts)?.map_or(sums, |mask| b.select(mask, sums, self.start))))
    }
}

/// Lanes of `factor` as `genx.matmul` takes them, which extends with the sign. A constant would lose a narrow type otherwise.
fn for_matmul<'c>(s: &Site<'_, 'c>, factor: &Factor<'c>, value: Value<'c>) -> Result<'c, Value<'c>> {
    let (b, own, sums) = (s.b, s.check(Lanes::of(factor.source.ty()))?, s.result()?.element);
    s.require(own.shape.element.is_float() == sums.is_float(), "mixes integers and floats")?;
    Ok(match value {
        _ if sums.is_float() && own.bits < sums.bits() => value,
        _ if sums.is_float() => b.convert(value, sums),
        _ if factor.is_unsigned => b.resize(CastOp::Zext, value, sums),
        _ if (2..sums.bits()).contains(&own.bits) => own.signed(b, value),
        _ => b.resize(CastOp::Sext, own.signed(b, value), sums),
    })
}

/// The product that `op` sums, if it is a reduction of one.
fn summed_product(op: Op<'_>) -> Option<Op<'_>> {
    (op.name() == "vector.multi_reduction")
        .then(|| op.operand(0).definition())?
        .filter(|op| matches!(op.name(), "arith.mulf" | "arith.muli"))
}

/// A `vector.multi_reduction` as matrix products, if its source is a product of two vectors that were spread along each other.
pub fn reduced_product<'c>(s: &Site<'_, 'c>) -> Result<'c, Option<Value<'c>>> {
    let Some(product) = summed_product(s.op) else { return Ok(None) };
    let (sizes, reduced) = (dimensions(product.result().ty()), s.numbers("reduction_dims"));
    let contraction = Contraction {
        factors: [0, 1].map(|operand| Factor::of(product.operand(operand), 0..sizes.len())),
        kept: (0..sizes.len()).filter(|&at| !reduced.contains(&(at as i64))).collect(),
        extents: sizes.into_iter().enumerate().collect(),
        start: s.carried(1)?,
    };
    let is_spread = |by| !contraction.indexing(by).is_empty();
    if is_spread([false, true, true]) || is_spread([true, false, true]) { contraction.as_matrices(s) } else { Ok(None) }
}

fn contract<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let maps = s.op.attribute::<Vec<Attr>>("indexing_maps").unwrap_or_default().into_iter();
    let maps: Vec<Vec<usize>> = maps.filter_map(|map| map.picked_dimensions()?.into_iter().collect()).collect();
    s.support(maps.len() == 3, "each indexing map must be a list of dimensions")?;
    let sizes = [0, 1, 2].map(|operand| dimensions(s.op.operand(operand).ty()));
    let is_as_wide = |operand| lane_type(s.op.operand(operand).ty()) == lane_type(s.op.result().ty());
    // A factor that is extended twice, the second time by the op, may change its sign between.
    let factor = |operand: usize| match Factor::of(s.op.operand(operand), maps[operand].clone()) {
        peeled if is_as_wide(operand) || !peeled.is_unsigned => peeled,
        _ => Factor::whole(s.op.operand(operand), &maps[operand]),
    };
    let contraction = Contraction {
        extents: maps.concat().into_iter().zip(sizes.concat()).collect(),
        factors: [0, 1].map(factor),
        kept: maps[2].clone(),
        start: s.carried(2)?,
    };
    contraction.as_matrices(s)?.map_or_else(|| step_by_step(s, &contraction, &maps), Ok)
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

/// Accumulates one product of the result's size for each step of the loops that the result lacks.
fn step_by_step<'c>(s: &Site<'_, 'c>, loops: &Contraction<'c>, maps: &[Vec<usize>]) -> Result<'c, Value<'c>> {
    let (b, combiner, all) =
        (s.b, Combiner::named(s, &s.keyword("kind"))?, Vec::from_iter(loops.extents.keys().copied()));
    let reduced: Vec<_> = all.iter().copied().filter(|each| !loops.kept.contains(each)).collect();
    let steps = |own: &[usize], value: Value<'c>| {
        let across = loops.places(own, &loops.kept);
        let step = move |first| pick(b, &[value], &across.iter().map(|lane| first + lane).collect::<Vec<_>>());
        loops.places(own, &reduced).into_iter().map(step)
    };
    let mut masks = enclosing_mask(s).map(|mask| steps(&all, mask));
    Ok(steps(&maps[0], promoted(s, 0)?).zip(steps(&maps[1], promoted(s, 1)?)).fold(loops.start, |sum, (x, y)| {
        let next = combiner.accumulate(x, y, Some(sum));
        masks.as_mut().and_then(Iterator::next).map_or(next, |mask| b.select(mask, next, sum))
    }))
}
