//! Reductions and scans along the dimensions of a vector.

use super::{masked::enclosing_mask, positions};
use crate::import::{
    common::{
        lanes::{pick, prefixes},
        reductions::Combiner,
    },
    core::prelude::*,
    types::dimensions,
};

pub const ROWS: &[Row] = &[
    ("vector.reduction", One(reduce_vector)),
    ("vector.multi_reduction", One(reduce_dimensions)),
    ("vector.scan", Many(scan)),
];

/// Longer rows are cut in halves, which are whole registers or the tiles of a matrix product.
const LONGEST_PAIRED_ROW: u32 = 16;
/// A vector of so many lanes is reduced in bands of the rows of one dpas, so that the partial results take few registers.
const LEAST_BANDED: u32 = 512;
const BAND_ROWS: u32 = 8;

fn reduce_vector<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let combiner = Combiner::named(s, &s.keyword("kind"))?;
    Ok(combiner.reduce(combiner.enabled_lanes(s.carried(0)?, enclosing_mask(s)), s.carried(1).ok()))
}

/// As in upstream's lowering, only an exclusive scan starts from the initial value, and the second result is the last
/// slice of the first.
fn scan<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (b, combiner, sizes) = (s.b, Combiner::named(s, &s.keyword("kind"))?, dimensions(s.source(0)?.ty()));
    let along = s.number("reduction_dim").unwrap_or(0) as usize;
    s.require(along < sizes.len(), "`reduction_dim` is no dimension of the vector")?;
    let order: Vec<_> = [along].into_iter().chain((0..sizes.len()).filter(|&other| other != along)).collect();
    let (by_slices, initial) = (positions::transposed(&sizes, &order), s.carried(1)?);
    let (mut slices, lanes, row) =
        (pick(b, &[s.carried(0)?], &by_slices), by_slices.len() as u32, initial.shape().lanes);
    if s.number("inclusive") == Some(0) {
        slices = b.slice(b.concat(&[initial, slices]), 0, lanes);
    }
    let scanned = if combiner.is_ordered() {
        let mut last = None;
        let terms = (0..sizes[along]).map(|at| b.slice(slices, at * row, row));
        b.concat(
            &terms.map(|term| *last.insert(last.map_or(term, |sum| combiner.combine(sum, term)))).collect::<Vec<_>>(),
        )
    } else {
        prefixes(b, slices, row, |x, y| combiner.combine(x, y))
    };
    Ok(vec![pick(b, &[scanned], &positions::inverse(&by_slices)), b.slice(scanned, lanes - row, row)])
}

fn reduce_dimensions<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    if let Some(product) = super::products::reduced_product(s)? {
        return Ok(product);
    }
    let (combiner, mut sizes) = (Combiner::named(s, &s.keyword("kind"))?, dimensions(s.source(0)?.ty()));
    let (vector, reduced) = (combiner.enabled_lanes(s.carried(0)?, enclosing_mask(s)), s.numbers("reduction_dims"));
    let lanes = vector.shape().lanes;
    let is_banded = lanes >= LEAST_BANDED && !reduced.contains(&0) && sizes[0].is_multiple_of(BAND_ROWS);
    let bands = if is_banded { sizes[0] / BAND_ROWS } else { 1 };
    sizes.iter_mut().take(1).for_each(|rows| *rows /= bands);
    let band =
        |number| halve(s.b, &combiner, s.b.slice(vector, number * (lanes / bands), lanes / bands), &sizes, &reduced);
    Ok(combiner.combine(s.carried(1)?, s.b.concat(&Vec::from_iter((0..bands).map(band)))))
}

/// Halves each reduced dimension until it is gone, outermost first. Every step works on all rows at once.
fn halve<'c>(
    b: &Builder<'c>,
    combiner: &Combiner<'_, 'c>,
    mut vector: Value<'c>,
    sizes: &[u32],
    reduced: &[i64],
) -> Value<'c> {
    let mut sizes = sizes.to_vec();
    for at in (0..sizes.len()).filter(|&at| reduced.contains(&(at as i64))) {
        let mut odd_ones = vec![];
        while sizes[at] > 1 {
            let (strides, size) = (positions::strides(&sizes), sizes[at]);
            let mut part = |first: u32, count| {
                sizes[at] = count;
                pick(b, &[vector], &positions::walk(strides[at] * i64::from(first), &sizes, &strides))
            };
            odd_ones.extend((size % 2 == 1).then(|| part(size - 1, 1)));
            // Neighbouring lanes make one strided line, where the halves of short rows would not.
            let [low, high] = if strides[at] == 1 && size % 2 == 0 && size <= LONGEST_PAIRED_ROW {
                sizes[at] = size / 2;
                let lanes = vector.shape().lanes / 2;
                [0, 1].map(|first| b.read(vector, Region::strided(first, lanes, 2), lanes))
            } else {
                [part(0, size / 2), part(size / 2, size / 2)]
            };
            vector = combiner.combine(low, high);
        }
        vector = odd_ones.into_iter().fold(vector, |x, y| combiner.combine(x, y));
    }
    vector
}
