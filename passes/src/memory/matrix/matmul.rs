//! A matrix product becomes dpas instructions where it fits them, and else multiply-adds.

use genx_dialects::{DpasShape, Precision, Product};

use super::webs::{self, Tiling, is_in_a_web};
use crate::{
    analysis::origins::{Origins, collect, picks, used_views},
    planning::dpas::{DPAS_DEPTH, can_hold_sums},
    prelude::*,
};

const MAX_ROWS: u32 = 8;

lowerings! {
    static PATTERNS(&mut Tiles<'c>) = {
        "multiply-matrices": genx::Matmul => lower,
    }
}

pub fn run(context: &mut PassContext, device: &'static Device) -> Option<()> {
    pass::each_function_with(context, PATTERNS, |function, b, set| {
        let (cfg, mut tiles) = (Cfg::of(function), Tiles { lanes: device.dpas_lanes, ..Tiles::default() });
        // In the order of dominance, so that no operand that is noted here is replaced later.
        set.apply_to_each(cfg.ops(), |rule, op| rule(op, b, &mut tiles))?;
        keep_as_tiles(tiles, &cfg, b);
        Ok(())
    })
}

fn lower<'c>(op: Op<'c>, matmul: genx::Matmul<'c>, b: &Builder<'c>, tiles: &mut Tiles<'c>) -> Value<'c> {
    let shape = op.result().shape();
    tiles.systolic(&matmul, shape, b).unwrap_or_else(|| multiply_and_add(b, &matmul, shape))
}

/// Splits the values around the products as the products have split their operands.
fn keep_as_tiles<'c>(Tiles { sums, factors, mut moves, .. }: Tiles<'c>, cfg: &Cfg<'c>, b: &Builder<'c>) {
    moves.extend(webs::split(cfg, b, &[sums, factors].concat()));
    // Each move goes straight to where its lanes were made, so joining and splitting again leave nothing.
    let mut origins = Origins::default();
    let traced: Vec<_> = used_views(&moves).into_iter().map(|value| (value, origins.of(value))).collect();
    for (value, bytes) in traced {
        b.replace_uses(value, collect(b.after_value(value), &bytes, value.shape().element));
    }
}

/// What the products of a function have made.
#[derive(Default)]
struct Tiles<'c> {
    /// The columns of the device's dpas, if it has one.
    lanes: Option<u32>,
    /// Row-major values, and the tiles in which dpas has them.
    sums: Vec<(Value<'c>, Tiling)>,
    factors: Vec<(Value<'c>, Tiling)>,
    moves: Vec<Value<'c>>,
}

impl<'c> Tiles<'c> {
    fn systolic(&mut self, matmul: &genx::Matmul<'c>, shape: Shape, b: &Builder<'c>) -> Option<Value<'c>> {
        let (lanes, Product { rows, inner, columns }) = (self.lanes?, matmul.product);
        let [(left, a), (right, b_format)] = [narrow_factor(b, matmul.a)?, narrow_factor(b, matmul.b)?];
        let (element, wide) =
            (left.shape().element, if shape.element.is_float() { Element::F32 } else { Element::I32 });
        let packed = 4 / element.bytes();
        let depth = DPAS_DEPTH * packed;
        let fits = inner.is_multiple_of(depth) && columns.is_multiple_of(lanes);
        if !fits || element != right.shape().element || shape.element.bytes() > 4 {
            return None;
        }
        let held = if can_hold_sums(shape.element, a, lanes) { shape.element } else { wide };
        let tilings = [
            Tiling::of([rows, inner], [MAX_ROWS, depth], 1),
            Tiling::of([inner, columns], [depth, lanes], packed),
            Tiling::of([rows, columns], [MAX_ROWS, lanes], 1),
        ];
        let [lefts, rights] = [(left, &tilings[0]), (right, &tilings[1])].map(|(factor, tiling)| {
            self.factors.extend(seed(factor, tiling));
            self.split(factor, tiling, b)
        });
        let (down, steps) = (rows.div_ceil(MAX_ROWS) as usize, (inner / depth) as usize);
        let mut sums = vec![None; down * (columns / lanes) as usize];
        if let Some(accumulator) = matmul.accumulator {
            self.sums.extend(seed(accumulator, &tilings[2]));
            sums =
                self.split(accumulator, &tilings[2], b).into_iter().map(|tile| Some(b.convert(tile, held))).collect();
        }
        // Neighbours share their tile of B, and none waits for the one before it.
        for step in 0..steps {
            for (tile, sum) in sums.iter_mut().enumerate() {
                let (x, y) = (lefts[step * down + tile % down], rights[tile / down * steps + step]);
                let rows = x.shape().lanes / depth;
                let dpas = genx::Dpas { shape: DpasShape { a, b: b_format, rows }, a: x, b: y, accumulator: *sum };
                *sum = Some(b.value(dpas, if step + 1 == steps { held } else { wide }.vector(rows * lanes)));
            }
        }
        let sums: Vec<_> = sums.into_iter().flatten().map(|sum| b.convert(sum, shape.element)).collect();
        let result = *self.moves.push_mut(tilings[2].join(b, &sums));
        self.sums.push((result, tilings[2].clone()));
        Some(result)
    }

    fn split(&mut self, whole: Value<'c>, tiling: &Tiling, b: &Builder<'c>) -> Vec<Value<'c>> {
        let tiles = tiling.split(b, whole);
        self.moves.extend(&tiles);
        tiles
    }
}

/// The web that an operand is in, or is a slice of: front ends that unroll by hand carry whole strips around loops.
fn seed<'c>(operand: Value<'c>, tiling: &Tiling) -> Option<(Value<'c>, Tiling)> {
    let Some(genx::Read { source, region, index: None }) = operand.defined_by() else {
        return is_in_a_web(operand).then(|| (operand, tiling.clone()));
    };
    let (lanes, all) = (operand.shape().lanes, source.shape().lanes);
    let is_slice = region.is_contiguous(lanes) && region.offset.is_multiple_of(lanes) && all.is_multiple_of(lanes);
    (is_slice && tiling.is_trivial() && is_in_a_web(source)).then(|| (source, Tiling::of([1, all], [1, lanes], 1)))
}

/// A factor in a format that dpas takes, which may be what it was extended from.
fn narrow_factor<'c>(b: &Builder<'c>, factor: Value<'c>) -> Option<(Value<'c>, Precision)> {
    let format = |element, extension| match (element, extension) {
        (Element::F16, CastOp::Fconvert) => Some(Precision::F16),
        (Element::BF16, CastOp::Fconvert) => Some(Precision::Bf16),
        (Element::I8, CastOp::Sext) => Some(Precision::S8),
        (Element::I8, CastOp::Zext) => Some(Precision::U8),
        _ => None,
    };
    let element = factor.shape().element;
    if let Some(format) = format(element, if element.is_float() { CastOp::Fconvert } else { CastOp::Sext }) {
        return Some((factor, format));
    }
    let bytes = Origins::default().of(factor);
    let (wide, _) = bytes[0].filter(|(wide, _)| wide.shape().element == element)?;
    let genx::Cast { kind, input } = wide.defined_by()?;
    let picks = picks(&bytes, &[wide], element.bytes())?;
    Some((b.shuffle(&[input], picks), format(input.shape().element, kind)?))
}

/// Adds the product of a column of A and a row of B for each step along the inner dimension.
fn multiply_and_add<'c>(b: &Builder<'c>, matmul: &genx::Matmul<'c>, shape: Shape) -> Value<'c> {
    let Product { inner, columns, .. } = matmul.product;
    let element = if shape.element.is_float() && shape.element.bytes() < 4 { Element::F32 } else { shape.element };
    let [left, right] = [matmul.a, matmul.b].map(|factor| b.convert(factor, element));
    let start = matmul.accumulator.unwrap_or_else(|| b.int(shape, 0));
    let sum = (0..inner).fold(b.convert(start, element), |sum, step| {
        let x = b.read(left, Region { offset: step, vstride: inner, width: columns, stride: 0 }, shape.lanes);
        let y = b.read(right, Region::strided(step * columns, columns, 1), shape.lanes);
        if element.is_float() { b.fma(x, y, sum) } else { b.add(b.mul(x, y), sum) }
    });
    b.convert(sum, shape.element)
}
