//! An element of a matrix product is undefined if its addend is, or one of the products in its row and column.

use std::ops::Range;

use genx_visa::{Dpas, Precision, Raw};

use crate::core::interface::Interpreter;
use crate::core::lanes::Mask;
use crate::core::watch::undefined::{Doubt, Shadow};
use crate::visa::dpas::b_index;
use crate::visa::thread::Thread;

/// Some bytes of a matrix, each with its doubt.
pub(super) type Matrix = Vec<(u8, Doubt)>;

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

impl Shadow {
    fn matrix(&self, thread: &Thread<'_>, range: Range<usize>) -> Matrix {
        range.map(|at| (thread.variables.registers[at], self.registers.get(at, 1).read_at(thread.site()))).collect()
    }

    /// The first `bytes` of the thread's `a`.
    pub(super) fn a(&self, thread: &Thread<'_>, dpas: &Dpas, bytes: u32) -> Matrix {
        let start = thread.routine.element(dpas.a).0;
        self.matrix(thread, start..start + bytes as usize)
    }

    /// `a` is given if it is not all the thread's own.
    pub(super) fn multiply(&mut self, thread: &Thread<'_>, dpas: &Dpas, a: Option<&Matrix>, mask: Mask) {
        let (routine, lanes) = (thread.routine, thread.instruction().execution.size);
        let (rows, columns, inner) = (dpas.rows as usize, lanes as usize, dpas.inner_size() as usize);
        let size = |raw: Raw| routine.slot(raw.variable).ty.bytes();
        let sums = |raw: Raw| routine.raw(raw)..routine.raw(raw) + rows * columns * size(raw) as usize;
        let b = routine.raw(dpas.b)..routine.raw(dpas.b) + dpas.b_bytes(lanes) as usize;
        let (own_a, addend) = (routine.element(dpas.a).0, Some(dpas.accumulator).filter(|raw| !raw.is_null()));

        let is_defined = |range| self.registers.is_defined(range);
        let has_a =
            a.map_or_else(|| is_defined(own_a..own_a + dpas.a_bytes() as usize), |a| a.iter().all(|it| !it.1.exists()));
        if has_a && is_defined(b.clone()) && mask.0 == Mask::first(lanes).0 {
            if addend.map(sums).is_none_or(is_defined) {
                return self.registers.define(sums(dpas.destination));
            }
            // A loop that adds to memory which nothing has written stays like this.
            if addend == Some(dpas.destination) && self.registers.is_lost(sums(dpas.destination)) {
                return;
            }
        }

        let (a, b) = (a.cloned().unwrap_or_else(|| self.a(thread, dpas, dpas.a_bytes())), self.matrix(thread, b));
        let column = |column| Factors::of(&b, dpas.b_precision, (0..inner).map(|k| b_index(dpas, columns, column, k)));
        let by_column: Vec<_> = (0..columns).map(column).collect();
        let mut results = Vec::new();
        for row in 0..rows {
            let factors = Factors::of(&a, dpas.a_precision, row * inner..(row + 1) * inner);
            for column in mask.lanes() {
                let at = |raw: Raw| routine.raw(raw) + (row * columns + column) * size(raw) as usize;
                let addend = addend.map_or(Doubt::NONE, |raw| self.registers.get(at(raw), size(raw)));
                let doubt = addend.and(factors.times(by_column[column])).and(by_column[column].times(factors));
                results.push((
                    at(dpas.destination),
                    doubt.read_at(thread.site()).with(u64::MAX * u64::from(doubt.exists())),
                ));
            }
        }
        results.into_iter().for_each(|(at, doubt)| self.registers.set(at, size(dpas.destination), doubt));
    }
}
