//! `dpas` and `dpasw`.

use std::ptr;

use genx_visa::{Dpas, Operation, Raw};

use super::routine::Routine;
use super::thread::Thread;
use crate::alu::Product;

impl Routine<'_> {
    pub(crate) fn product(&self, dpas: &Dpas, lanes: u32) -> Product {
        let sums = |raw: Raw| (self.raw(raw), self.slot(raw.variable).ty);
        Product {
            a: (self.element(dpas.a).0, dpas.a_precision),
            b: (self.raw(dpas.b), dpas.b_precision),
            accumulator: (!dpas.accumulator.is_null()).then(|| sums(dpas.accumulator)),
            destination: sums(dpas.destination),
            rows: dpas.rows as usize,
            columns: lanes as usize,
            inner: dpas.inner_size() as usize,
        }
    }
}

/// The `dpasw` of two fused threads that wait, if it is the same for both.
pub(crate) fn reached_by<'a>([first, second]: &[Thread<'a>; 2]) -> Option<&'a Dpas> {
    match &first.instruction().operation {
        Operation::Dpasw(dpas) if ptr::eq(first.instruction(), second.instruction()) => Some(dpas),
        _ => None,
    }
}

pub(crate) fn run_pair(pair: &mut [Thread<'_>; 2], dpas: &Dpas) {
    let (routine, execution) = (pair[0].routine, pair[0].instruction().execution);
    let threads = pair.each_mut().map(|thread| {
        let mask = thread.enabled(execution);
        (&mut thread.variables.registers[..], mask)
    });
    routine.product(dpas, execution.size).run_shared(threads, routine.device.grf_bytes);
}
