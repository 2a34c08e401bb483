//! The instructions that combine lanes, and `lrp`.

use genx_visa::{Opcode, Type};

use super::Computation;
use crate::core::float::Exact;
use crate::core::garbage::Garbage;

impl Computation {
    pub(super) fn sum_of_differences(&self, lane: usize) -> u64 {
        if lane % 2 == 1 {
            return Garbage::new().bits() >> lane;
        }
        let [a, b, addend, _] = &self.sources;
        let difference = |lane| (a.integer(lane) - b.integer(lane)).abs();
        self.fit_integer(difference(lane) + difference(lane + 1) + addend.integer(lane))
    }

    /// Each product is added, in order, as by `mad`.
    pub(super) fn sum_of_products(&self, lane: usize) -> f64 {
        use Opcode::*;
        let [a, b, c] = [0, 1, 2].map(|source| move |lane| self.float_input(&self.sources[source], lane));
        let exact = |operation: Exact| self.control.flush(operation.rounded(Type::F, self.control.rounding()), Type::F);
        let mad = |a, b, sum| exact(Exact::MultiplyAdd(a, b, sum));
        let four = lane & !3;
        let dot = |count| {
            (four + 1..four + count).fold(exact(Exact::Multiply(a(four), b(four))), |sum, at| mad(a(at), b(at), sum))
        };
        match self.opcode {
            Dp2 => dot(2),
            Dp3 => dot(3),
            Dp4 => dot(4),
            Dph => mad(1.0, b(four + 3), dot(3)),
            Line => mad(a(0), b(lane), a(3)),
            Plane => {
                let u = lane / 8 * 16 + lane % 8;
                mad(a(1), b(u + 8), mad(a(0), b(u), a(3)))
            }
            _ => mad(-a(lane), c(lane), mad(a(lane), b(lane), c(lane))),
        }
    }
}
