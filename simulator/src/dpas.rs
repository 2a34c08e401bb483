//! The systolic matrix product.

use genx_visa::{Dpas, Precision, Raw, Type};

use crate::alu::extend;
use crate::float::{NEAREST, decode, encode, round};
use crate::thread::Thread;

impl Thread<'_> {
    pub(crate) fn dpas(&mut self, dpas: &Dpas, lanes: u32) {
        let (rows, columns, inner) = (dpas.rows as usize, lanes as usize, dpas.inner_size() as usize);
        let (a_start, b_start) = (self.layout.element(dpas.a).0, self.layout.raw(dpas.b));
        let a: Vec<_> = (0..rows * inner).map(|index| self.factor(a_start, index, dpas.a_precision)).collect();
        // A dword of `b` holds consecutive elements of one column. Here each column becomes contiguous.
        let packed = (32 / dpas.b_precision.bits()) as usize;
        let b_index = |column: usize, k: usize| (k / packed * columns + column) * packed + k % packed;
        let b: Vec<_> = (0..columns * inner)
            .map(|index| self.factor(b_start, b_index(index / inner, index % inner), dpas.b_precision))
            .collect();

        let ty = self.layout.slot(dpas.destination.variable).ty;
        let per_stage = inner / dpas.depth as usize;
        let pairs = a.chunks(inner).flat_map(|row| b.chunks(inner).map(move |column| (row, column)));
        let sums = pairs.enumerate().map(|(index, (row, column))| {
            let stages = row.chunks(per_stage).zip(column.chunks(per_stage));
            let products = stages.map(|(a, b)| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>());
            let start = self.accumulator(dpas.accumulator, index);
            if ty.is_float() {
                encode(products.fold(start, |sum, product| round(sum + product, Type::F, NEAREST)), ty, NEAREST)
            } else {
                (start + products.sum::<f64>()) as i64 as u64
            }
        });
        let destination = self.layout.raw(dpas.destination);
        for (index, sum) in sums.collect::<Vec<_>>().into_iter().enumerate() {
            self.set(destination + index * ty.bytes() as usize, ty.bytes(), sum);
        }
    }

    /// Element `index` of the packed elements from `start` on. An `f64` holds every integer sum exactly.
    fn factor(&self, start: usize, index: usize, precision: Precision) -> f64 {
        let bit = index * precision.bits() as usize;
        let bits = self.get(start + bit / 8, precision.bits().div_ceil(8)) >> (bit % 8);
        match precision {
            Precision::BF => decode(bits, Type::BF),
            Precision::HF => decode(bits, Type::HF),
            Precision::TF32 => decode(bits & !0x1fff, Type::F),
            Precision::S2 | Precision::S4 | Precision::S8 => extend(bits.into(), precision.bits(), true) as f64,
            Precision::U2 | Precision::U4 | Precision::U8 => extend(bits.into(), precision.bits(), false) as f64,
        }
    }

    fn accumulator(&self, accumulator: Raw, index: usize) -> f64 {
        if accumulator.is_null() {
            return 0.0;
        }
        let ty = self.layout.slot(accumulator.variable).ty;
        let bits = self.get(self.layout.raw(accumulator) + index * ty.bytes() as usize, ty.bytes());
        if ty.is_float() { decode(bits, ty) } else { bits as f64 }
    }
}
