//! Chains of `dpas`.

use super::Generator;
use crate::meaning::{Cast, Precision, Product, Sign};
use crate::program::{Op, Value};
use crate::types::{Element, Type};

impl Generator {
    /// Each product has the last one's result as its addend or stands beside it, and may share its `b`.
    pub(super) fn product_step(&mut self) {
        let Some(columns) = self.device.dpas_lanes.filter(|_| !self.has_work_items()) else { return };
        let (a, b) = match self.pick(&[None, None, Some(Precision::Bf16), Some(Precision::F16)]) {
            Some(float) => (float, float),
            None if self.chance(60) => {
                (self.pick(&[Precision::U8, Precision::S8]), self.pick(&[Precision::U8, Precision::S8]))
            }
            None => (self.pick(&Precision::INTEGERS), self.pick(&Precision::INTEGERS)),
        };
        let shape = Product { a, b, rows: if self.chance(50) { 8 } else { self.rng.u32(1..=8) } };
        let ty = if a.float().is_some() { Element::F32 } else { Element::I32 }.by(shape.rows * columns);
        let mut addend =
            self.chance(75).then(|| if a.float().is_some() { self.whole_floats(ty) } else { self.value(ty) });
        let mut right = self.factors(b, shape.inner() * columns);
        for _ in 0..self.rng.u32(1..=3) {
            let inputs = Vec::from_iter([self.factors(a, shape.rows * shape.inner()), right].into_iter().chain(addend));
            let result = self.compute(Op::Dpas(shape), &inputs, ty);
            addend = if self.chance(70) { Some(result) } else { addend };
            right = if self.chance(60) { right } else { self.factors(b, shape.inner() * columns) };
        }
    }

    /// So many elements, in dwords.
    fn factors(&mut self, precision: Precision, count: u32) -> Value {
        let dwords = Element::I32.by(count * precision.bits() / 32);
        let Some(element) = precision.float() else { return self.value(dwords) };
        let floats = self.whole_floats(element.by(count));
        self.emit(Op::Bitcast, &[floats], dwords)
    }

    /// Small integers, whose products and sums are exact.
    fn whole_floats(&mut self, ty: Type) -> Value {
        let bytes = self.value(Element::I8.by(ty.lanes));
        self.emit(Op::Cast(Cast::ToFloat(Sign::Signed)), &[bytes], ty)
    }
}
