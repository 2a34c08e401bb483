//! An element of a matrix product is undefined if its addend is, or one of the products in its row and column.

use std::ops::Range;

use genx_visa::{Precision, Type};

use crate::alu::Product;
use crate::core::lanes::Mask;
use crate::core::watch::undefined::{Definedness, Doubt, Shadow};

/// Some bytes of a matrix, each with its doubt.
type Matrix = Vec<(u8, Doubt)>;

/// A row of `a` or a column of `b`, with a bit for each factor.
#[derive(Clone, Copy, Default)]
struct Factors {
    undefined: Doubt,
    /// The integers that are surely zero. A float zero hides nothing, since the other factor may be a NaN.
    zeros: u64,
}

impl Factors {
    fn of(matrix: &Matrix, precision: Precision, indices: impl Iterator<Item = usize>) -> Self {
        let width = precision.bits() as usize;
        let mut factors = Self::default();
        for (k, bit) in indices.map(|index| index * width).enumerate() {
            let (bytes, field) =
                (&matrix[bit / 8..][..width.div_ceil(8)], (u8::MAX >> (8 - width.min(8))) << (bit % 8));
            match bytes.iter().find(|(_, doubt)| doubt.bits as u8 & field != 0) {
                Some((_, doubt)) => factors.undefined = factors.undefined.and(doubt.with(1 << k)),
                None => factors.zeros |= u64::from(!precision.is_float() && bytes[0].0 & field == 0) << k,
            }
        }
        factors
    }

    fn times(self, other: Self) -> Doubt {
        self.undefined.with(self.undefined.bits & !other.zeros)
    }
}

fn matrix(range: Range<usize>, registers: &[u8], shadow: &Shadow, site: u32) -> Matrix {
    range.map(|at| (registers[at], shadow.registers.get(at, 1).read_at(site))).collect()
}

impl Product {
    /// Follows the instruction at `site`, before it runs.
    pub fn follow(&self, registers: &[u8], shadow: &mut Shadow, mask: Mask, site: u32) {
        self.follow_with(None, registers, shadow, mask, site);
    }

    /// The same for a `dpasw`. Each thread comes with its index in the group.
    pub fn follow_shared(
        &self,
        threads: [(usize, &[u8], Mask); 2],
        definedness: &mut Definedness<'_>,
        grf_bytes: u32,
        site: u32,
    ) {
        let shares = threads.iter().zip(self.shares(grf_bytes));
        let a = shares
            .flat_map(|(&(index, registers, _), share)| matrix(share, registers, definedness.shadow(index), site));
        let a = a.collect();
        for (index, registers, mask) in threads {
            self.follow_with(Some(&a), registers, definedness.shadow_mut(index), mask, site);
        }
    }

    /// `a` is given if it is not all the thread's own.
    fn follow_with(&self, a: Option<&Matrix>, registers: &[u8], shadow: &mut Shadow, mask: Mask, site: u32) {
        let Self { rows, columns, inner, accumulator, destination, .. } = *self;
        let is_defined = |range| shadow.registers.is_defined(range);
        let has_a = a.map_or_else(|| is_defined(self.a_bytes()), |a| a.iter().all(|it| !it.1.exists()));
        if has_a && is_defined(self.b_bytes()) && mask.0 == Mask::first(columns as u32).0 {
            if accumulator.is_none_or(|addend| is_defined(self.sum_bytes(addend))) {
                return shadow.registers.define(self.sum_bytes(destination));
            }
            // A loop that adds to memory which nothing has written stays like this.
            if accumulator == Some(destination) && shadow.registers.is_lost(self.sum_bytes(destination)) {
                return;
            }
        }
        let own = |range| matrix(range, registers, shadow, site);
        let (a, b) = (a.cloned().unwrap_or_else(|| own(self.a_bytes())), own(self.b_bytes()));
        let column = |column| Factors::of(&b, self.b.1, (0..inner).map(|k| self.b_index(column, k)));
        let by_column: Vec<_> = (0..columns).map(column).collect();
        let mut results = Vec::new();
        for row in 0..rows {
            let factors = Factors::of(&a, self.a.1, row * inner..(row + 1) * inner);
            for column in mask.lanes() {
                let at = |(start, ty): (usize, Type)| start + (row * columns + column) * ty.bytes() as usize;
                let addend = accumulator.map_or(Doubt::NONE, |sums| shadow.registers.get(at(sums), sums.1.bytes()));
                let doubt = addend.and(factors.times(by_column[column])).and(by_column[column].times(factors));
                results.push((at(destination), doubt.read_at(site).with(u64::MAX * u64::from(doubt.exists()))));
            }
        }
        results.into_iter().for_each(|(at, doubt)| shadow.registers.set(at, destination.1.bytes(), doubt));
    }
}
