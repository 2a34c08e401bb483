//! The systolic matrix product.

use std::ptr;

use genx_visa::{Dpas, Operation, Precision, Raw, Type};

use crate::core::float::{NEAREST, decode, encode, round};
use crate::core::lanes::{Mask, extend, little_endian};
use crate::visa::thread::Thread;

/// The `dpasw` of two fused threads that wait, if it is the same for both.
pub(crate) fn reached_by<'a>([first, second]: &[Thread<'a>; 2]) -> Option<&'a Dpas> {
    match &first.instruction().operation {
        Operation::Dpasw(dpas) if ptr::eq(first.instruction(), second.instruction()) => Some(dpas),
        _ => None,
    }
}

pub(crate) fn run_pair(pair: &mut [Thread<'_>; 2], dpas: &Dpas) {
    let [first, second] = &*pair;
    let execution = first.instruction().execution;
    let share = dpas.first_share(first.routine.device);
    let a = [first.a(dpas, share), second.a(dpas, dpas.a_bytes() - share)].concat();
    for thread in pair {
        thread.multiply(dpas, &a, execution.size, thread.enabled(execution));
    }
}

impl Thread<'_> {
    pub(crate) fn dpas(&mut self, dpas: &Dpas, lanes: u32, mask: Mask) {
        let a = self.a(dpas, dpas.a_bytes()).to_vec();
        self.multiply(dpas, &a, lanes, mask);
    }

    fn a(&self, dpas: &Dpas, bytes: u32) -> &[u8] {
        &self.variables.registers[self.routine.element(dpas.a).0..][..bytes as usize]
    }

    fn multiply(&mut self, dpas: &Dpas, a: &[u8], lanes: u32, mask: Mask) {
        let (rows, columns, inner) = (dpas.rows as usize, lanes as usize, dpas.inner_size() as usize);
        let a: Vec<_> = (0..rows * inner).map(|index| factor(a, index, dpas.a_precision)).collect();
        let b = &self.variables.registers[self.routine.raw(dpas.b)..];
        // Here each column becomes contiguous.
        let b: Vec<_> = (0..columns * inner)
            .map(|index| factor(b, b_index(dpas, columns, index / inner, index % inner), dpas.b_precision))
            .collect();

        let ty = self.routine.slot(dpas.destination.variable).ty;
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
        let destination = self.routine.raw(dpas.destination);
        for (index, sum) in
            sums.collect::<Vec<_>>().into_iter().enumerate().filter(|(index, _)| mask.has(index % columns))
        {
            self.set(destination + index * ty.bytes() as usize, ty.bytes(), sum);
        }
    }

    fn accumulator(&self, accumulator: Raw, index: usize) -> f64 {
        if accumulator.is_null() {
            return 0.0;
        }
        let ty = self.routine.slot(accumulator.variable).ty;
        let bits = self.get(self.routine.raw(accumulator) + index * ty.bytes() as usize, ty.bytes());
        if ty.is_float() { decode(bits, ty) } else { bits as f64 }
    }
}

/// A dword of `b` holds consecutive elements of one column.
pub(crate) fn b_index(dpas: &Dpas, columns: usize, column: usize, row: usize) -> usize {
    let packed = (32 / dpas.b_precision.bits()) as usize;
    (row / packed * columns + column) * packed + row % packed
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
