//! The systolic matrix product.

use std::ops::Range;

use genx_visa::{Precision, Type};

use crate::core::float::{NEAREST, decode, encode, round};
use crate::core::lanes::{Mask, extend, little_endian, set_little_endian};

const STAGES: usize = 8;

/// Places count bytes of the register file.
#[derive(Clone, Copy)]
pub(crate) struct Product {
    pub a: (usize, Precision),
    pub b: (usize, Precision),
    pub accumulator: Option<(usize, Type)>,
    pub destination: (usize, Type),
    pub rows: usize,
    pub columns: usize,
    /// The columns of `a`, which are the rows of `b`.
    pub inner: usize,
}

impl Product {
    pub fn inner_size(a: Precision, b: Precision) -> usize {
        STAGES * (32 / a.bits().max(b.bits())).min(8) as usize
    }

    pub fn a_bytes(&self) -> Range<usize> {
        self.a.0..self.a.0 + self.rows * self.inner * self.a.1.bits() as usize / 8
    }

    pub fn b_bytes(&self) -> Range<usize> {
        self.b.0..self.b.0 + self.inner * self.columns * self.b.1.bits() as usize / 8
    }

    /// Those of the accumulator or of the destination.
    pub fn sum_bytes(&self, (start, ty): (usize, Type)) -> Range<usize> {
        start..start + self.rows * self.columns * ty.bytes() as usize
    }

    /// The bytes of `a` that each thread of a `dpasw` gives.
    pub fn shares(&self, grf_bytes: u32) -> [Range<usize>; 2] {
        let (start, all) = (self.a.0, self.a_bytes().len());
        let first = all.div_ceil(2).next_multiple_of(grf_bytes as usize).min(all);
        [start..start + first, start..start + all - first]
    }

    pub fn run(&self, registers: &mut [u8], mask: Mask) {
        let a = registers[self.a_bytes()].to_vec();
        self.run_with(&a, registers, mask);
    }

    /// A `dpasw` of two fused threads.
    pub fn run_shared(&self, threads: [(&mut [u8], Mask); 2], grf_bytes: u32) {
        let [first, second] = self.shares(grf_bytes);
        let a = [&threads[0].0[first], &threads[1].0[second]].concat();
        threads.into_iter().for_each(|(registers, mask)| self.run_with(&a, registers, mask));
    }

    fn run_with(&self, a: &[u8], registers: &mut [u8], mask: Mask) {
        let Self { rows, columns, inner, destination: (destination, ty), .. } = *self;
        let a: Vec<_> = (0..rows * inner).map(|index| factor(a, index, self.a.1)).collect();
        // Here each column becomes contiguous.
        let b: Vec<_> = (0..columns * inner)
            .map(|index| factor(&registers[self.b.0..], self.b_index(index / inner, index % inner), self.b.1))
            .collect();
        let pairs = a.chunks(inner).flat_map(|row| b.chunks(inner).map(move |column| (row, column)));
        let sums = pairs.enumerate().map(|(index, (row, column))| {
            let stages = row.chunks(inner / STAGES).zip(column.chunks(inner / STAGES));
            let products = stages.map(|(a, b)| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>());
            let start = self.addend(registers, index);
            if ty.is_float() {
                encode(products.fold(start, |sum, product| round(sum + product, Type::F, NEAREST)), ty, NEAREST)
            } else {
                (start + products.sum::<f64>()) as i64 as u64
            }
        });
        let sums: Vec<_> = sums.collect();
        for (index, sum) in sums.into_iter().enumerate().filter(|(index, _)| mask.has(index % columns)) {
            set_little_endian(&mut registers[destination + index * ty.bytes() as usize..], ty.bytes(), sum);
        }
    }

    fn addend(&self, registers: &[u8], index: usize) -> f64 {
        let Some((start, ty)) = self.accumulator else { return 0.0 };
        let bits = little_endian(&registers[start + index * ty.bytes() as usize..], ty.bytes());
        if ty.is_float() { decode(bits, ty) } else { bits as f64 }
    }

    /// A dword of `b` holds consecutive elements of one column.
    pub(super) fn b_index(&self, column: usize, row: usize) -> usize {
        let packed = (32 / self.b.1.bits()) as usize;
        (row / packed * self.columns + column) * packed + row % packed
    }
}

/// Element `index` of packed elements. An `f64` holds every integer sum exactly.
fn factor(bytes: &[u8], index: usize, precision: Precision) -> f64 {
    let bit = index * precision.bits() as usize;
    let bits = little_endian(&bytes[bit / 8..], precision.bits().div_ceil(8)) >> (bit % 8);
    match precision {
        Precision::Bf16 => decode(bits, Type::BF),
        Precision::F16 => decode(bits, Type::HF),
        Precision::Tf32 => decode(bits & !0x1fff, Type::F),
        Precision::S2 | Precision::S4 | Precision::S8 => extend(bits.into(), precision.bits(), true) as f64,
        Precision::U2 | Precision::U4 | Precision::U8 => extend(bits.into(), precision.bits(), false) as f64,
    }
}
