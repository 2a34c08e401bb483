//! A matrix product becomes dpas instructions where it fits them, and else multiply-adds.

use std::cmp::Reverse;

use genx_dialects::{DpasShape, Precision, Product, Window};

use super::{
    formats, multiply_add,
    webs::{self, Tiling, is_in_a_web},
};
use crate::{
    analysis::origins::{Origins, collect, used_views},
    planning::{
        dpas::{can_hold_sums, inner_size, takes},
        tiles::MAX_ROW_BYTES,
    },
    prelude::*,
};

const MAX_ROWS: u32 = 8;

type Outcome<T> = std::result::Result<T, &'static str>;

lowerings! {
    static PATTERNS(&mut Tiles<'c>) = {
        "multiply-matrices": genx::Matmul => lower,
    }
}

pub fn run(context: &mut PassContext, target: &Target) -> Option<()> {
    pass::each_function_with(context, PATTERNS, |function, b, set| {
        let (cfg, mut tiles) = (Cfg::of(function), Tiles { lanes: target.device.dpas_lanes, ..Tiles::default() });
        // In the order of dominance, so that no operand that is noted here is replaced later.
        set.apply_to_each(cfg.ops(), |rule, op| rule(op, b, &mut tiles))?;
        keep_as_tiles(tiles, &Cfg::of(function), b, target.device);
        Ok(())
    })
}

fn lower<'c>(op: Op<'c>, matmul: genx::Matmul<'c>, b: &Builder<'c>, tiles: &mut Tiles<'c>) -> Value<'c> {
    tiles.systolic(&matmul, op.result().shape(), b).unwrap_or_else(|reason| {
        op.location().remark(format_args!("dpas cannot make this product: {reason}"));
        multiply_add::multiply(b, op, &matmul)
    })
}

/// Splits the values around the products as the products have split their operands, and others as blocks have them.
fn keep_as_tiles<'c>(
    Tiles { sums, factors, mut moves, .. }: Tiles<'c>,
    cfg: &Cfg<'c>,
    b: &Builder<'c>,
    device: &Device,
) {
    let windows = if device.block_2d { window_seeds(cfg) } else { vec![] };
    moves.extend(webs::split(cfg, b, &[sums, factors, windows].concat()));
    // Each move goes straight to where its lanes were made, so joining and splitting again leave nothing.
    let mut origins = Origins::default();
    let traced: Vec<_> = used_views(&moves).into_iter().map(|value| (value, origins.of(value))).collect();
    for (value, bytes) in traced {
        b.replace_uses(value, collect(b.after_value(value), &bytes, value.shape().element));
    }
}

/// The data of the windows that are wider than a block, with the widest elements first.
fn window_seeds<'c>(cfg: &Cfg<'c>) -> Vec<(Value<'c>, Tiling)> {
    let seed = |op: Op<'c>| {
        let (Window { rows, columns, element_bytes, .. }, data) = match op.view() {
            View::LoadWindow(load) => (load.window, op.result()),
            View::StoreWindow(store) => (store.window, store.value),
            _ => return None,
        };
        let width = MAX_ROW_BYTES / element_bytes;
        let is_cut =
            rows > 1 && columns > width && columns.is_multiple_of(width) && data.shape().lanes == rows * columns;
        is_cut.then(|| (data, Tiling::of([rows, columns], [MAX_ROWS, width], 1)))
    };
    let mut seeds: Vec<_> = cfg.ops().into_iter().filter_map(seed).collect();
    seeds.sort_by_key(|(data, _)| Reverse(data.shape().element.bytes()));
    seeds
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
    /// An error is the reason why dpas cannot make it.
    fn systolic(&mut self, matmul: &genx::Matmul<'c>, shape: Shape, b: &Builder<'c>) -> Outcome<Value<'c>> {
        const FORMATS: &str = "its factors are not both `f16`, `bf16`, `tf32` or integers of at most 8 bits";
        let (lanes, product @ Product { rows, inner, columns }) =
            (self.lanes.ok_or("the device has none")?, matmul.product);
        let mut factors = [formats::narrow(b, matmul.a).ok_or(FORMATS)?, formats::narrow(b, matmul.b).ok_or(FORMATS)?];
        (factors[0].0.shape().element == factors[1].0.shape().element).then_some(()).ok_or(FORMATS)?;
        takes(factors[0].1, lanes).then_some(()).ok_or("the device's dpas does not take `tf32`")?;
        (shape.element.bytes() <= 4).then_some(()).ok_or("its sums have 64 bits")?;
        let depth = inner_size(factors[0].1, factors[1].1);
        if !inner.is_multiple_of(depth) || !columns.is_multiple_of(lanes) {
            let padded =
                Product { rows, inner: inner.next_multiple_of(depth), columns: columns.next_multiple_of(lanes) };
            let factors = [
                (resized(b, factors[0].0, [rows, inner], [rows, padded.inner]), factors[0].1),
                (resized(b, factors[1].0, [inner, columns], [padded.inner, padded.columns]), factors[1].1),
            ];
            let start = matmul.accumulator.map(|start| resized(b, start, [rows, columns], [rows, padded.columns]));
            let sums = self.multiply(padded, factors, start, shape.element, b);
            return Ok(resized(b, sums, [rows, padded.columns], [rows, columns]));
        }
        for (at, step) in [(1, columns as usize), (0, 1)] {
            let packed =
                (!factors[at].1.is_float()).then(|| formats::packed(b, factors[at].0, factors[at].1, step)).flatten();
            factors[at] =
                packed.filter(|it| inner.is_multiple_of(inner_size(it.1, factors[1 - at].1))).unwrap_or(factors[at]);
        }
        Ok(self.multiply(product, factors, matmul.accumulator, shape.element, b))
    }

    /// The sizes fit the device's dpas.
    fn multiply(
        &mut self,
        Product { rows, inner, columns }: Product,
        [(left, a), (right, b_format)]: [(Value<'c>, Precision); 2],
        accumulator: Option<Value<'c>>,
        element: Element,
        b: &Builder<'c>,
    ) -> Value<'c> {
        let (lanes, depth) = (self.lanes.expect("the device has dpas"), inner_size(a, b_format));
        let wide = if element.is_float() { Element::F32 } else { Element::I32 };
        let held = if can_hold_sums(element, a, lanes) { element } else { wide };
        // Several elements may share a lane.
        let in_lanes = |count: u32, format: Precision| count * format.bits().min(8) / 8;
        let tilings = [
            Tiling::of([rows, in_lanes(inner, a)], [MAX_ROWS, in_lanes(depth, a)], 1),
            Tiling::of(
                [in_lanes(inner, b_format), columns],
                [in_lanes(depth, b_format), lanes],
                4 / right.shape().element.bytes(),
            ),
            Tiling::of([rows, columns], [MAX_ROWS, lanes], 1),
        ];
        let [lefts, rights] = [(left, &tilings[0]), (right, &tilings[1])].map(|(factor, tiling)| {
            self.factors.push(seed(factor, tiling).unwrap_or_else(|| (factor, tiling.clone())));
            self.split(factor, tiling, b)
        });
        let (down, steps) = (rows.div_ceil(MAX_ROWS) as usize, (inner / depth) as usize);
        let mut sums = vec![None; down * (columns / lanes) as usize];
        if let Some(accumulator) = accumulator {
            self.sums.extend(seed(accumulator, &tilings[2]));
            sums =
                self.split(accumulator, &tilings[2], b).into_iter().map(|tile| Some(b.convert(tile, held))).collect();
        }
        // Neighbours share their tile of B, and none waits for the one before it.
        for step in 0..steps {
            for (tile, sum) in sums.iter_mut().enumerate() {
                let (x, y) = (lefts[step * down + tile % down], rights[tile / down * steps + step]);
                let rows = x.shape().lanes / in_lanes(depth, a);
                let dpas = genx::Dpas { shape: DpasShape { a, b: b_format, rows }, a: x, b: y, accumulator: *sum };
                *sum = Some(b.value(dpas, if step + 1 == steps { held } else { wide }.vector(rows * lanes)));
            }
        }
        let sums: Vec<_> = sums.into_iter().flatten().map(|sum| b.convert(sum, element)).collect();
        let result = *self.moves.push_mut(tilings[2].join(b, &sums));
        self.sums.push((result, tilings[2].clone()));
        result
    }

    fn split(&mut self, whole: Value<'c>, tiling: &Tiling, b: &Builder<'c>) -> Vec<Value<'c>> {
        let tiles = tiling.split(b, whole);
        self.moves.extend(&tiles);
        tiles
    }
}

/// A matrix with rows and columns cut off, or with zeros added.
fn resized<'c>(b: &Builder<'c>, matrix: Value<'c>, from: [u32; 2], to: [u32; 2]) -> Value<'c> {
    let (shape, width) = (matrix.shape(), to[1]);
    // Consecutive zeros are one move.
    let pick =
        |(row, column)| if row < from[0] && column < from[1] { row * from[1] + column } else { shape.lanes + column };
    let picks = (0..to[0] * width).map(|lane| pick((lane / width, lane % width)) as i32).collect();
    if from == to { matrix } else { b.shuffle(&[matrix, b.int(shape.with_lanes(width), 0)], picks) }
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
