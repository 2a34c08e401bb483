//! Steps that compute lane by lane.

use std::cmp::Ordering;

use super::{Generator, weighted};
use crate::meaning::{
    Cast, FLOAT_OPS, FLOAT_RELATIONS, FloatOp, INTEGER_OPS, INTEGER_RELATIONS, IntegerOp, Operands, Sign,
};
use crate::program::{Op, Value};
use crate::types::{Element, Type};

impl Generator {
    fn arithmetic_value(&mut self) -> Value {
        let has_arithmetic = self.has_arithmetic();
        self.value_where(|ty| has_arithmetic(ty.element), |this| this.arithmetic_element().by(this.any_width()))
    }

    /// A second operand for `first`, which is seldom the same value.
    pub(super) fn partner(&mut self, first: Value) -> Value {
        let value = if self.chance(22) { self.random_constant(first.ty) } else { self.value(first.ty) };
        if value != first || self.chance(15) {
            return value;
        }
        let fresh = self.input(first.ty);
        self.offer(fresh)
    }

    /// A random operation on `first` and on what `other` gives.
    pub(super) fn operation(&mut self, first: Value, mut other: impl FnMut(&mut Self) -> Value) -> Value {
        let (ty, most_weight) = (first.ty, self.pick(&[2, u32::MAX, u32::MAX]));
        if ty.element.is_float() {
            let op = weighted(&mut self.rng, FLOAT_OPS, |op| op.weight.min(most_weight));
            let mut inputs: Vec<_> = (1..op.arity).map(|_| other(self)).chain([first]).collect();
            self.rng.shuffle(&mut inputs);
            return self.compute(Op::Float(op), &inputs, ty);
        }
        let op = weighted(&mut self.rng, INTEGER_OPS, |op| op.weight.min(most_weight));
        let mut inputs = vec![first];
        inputs.extend((op.operands != Operands::One).then(|| other(self)));
        match op.operands {
            Operands::ShiftCount => inputs[1] = self.with_constant("and", inputs[1], ty.element.bits() - 1),
            Operands::Divisor if self.chance(70) => inputs[1] = self.with_constant("umax", inputs[1], 1),
            _ => self.rng.shuffle(&mut inputs),
        }
        self.compute(Op::Integer(op), &inputs, ty)
    }

    pub(super) fn arithmetic_step(&mut self) {
        let first = self.arithmetic_value();
        self.operation(first, |this| this.partner(first));
    }

    fn sign(&mut self) -> Sign {
        self.pick(&[Sign::Signed, Sign::Unsigned])
    }

    /// `source` as another element, if the device can convert it.
    pub(super) fn cast(&mut self, source: Value, to: Element) -> Option<Value> {
        let from = source.ty.element;
        if !self.has_arithmetic()(from) || !self.has_arithmetic()(to) {
            return None;
        }
        let cast = match (from.is_float(), to.is_float(), from.bits().cmp(&to.bits())) {
            (true, true, _) if from == to => return None,
            (true, true, _) => Cast::Convert,
            (true, false, _) => Cast::ToInteger(self.sign()),
            (false, true, _) => Cast::ToFloat(self.sign()),
            (.., Ordering::Less) => Cast::Extend(self.sign()),
            (.., Ordering::Greater) if to == Element::I1 || self.chance(55) => Cast::Truncate,
            _ if to == Element::I1 => return None,
            _ => Cast::Clamp(self.sign(), self.sign()),
        };
        Some(self.compute(Op::Cast(cast), &[source], to.by(source.ty.lanes)))
    }

    pub(super) fn cast_step(&mut self) {
        let (source, to) = (self.arithmetic_value(), super::data::element(&mut self.rng));
        self.cast(source, to);
    }

    fn compare_with(&mut self, a: Value, b: Value) -> Value {
        let relations = if a.ty.element.is_float() { FLOAT_RELATIONS } else { INTEGER_RELATIONS };
        let relation = &relations[self.rng.usize(..relations.len())];
        self.compute(Op::Compare(relation), &[a, b], a.ty.mask())
    }

    pub(super) fn compare(&mut self, lanes: u32) -> Value {
        let element = Some(self.arithmetic_element()).filter(|&element| element != Element::I1);
        let ty = element.unwrap_or(Element::I32).by(lanes);
        let a = self.value(ty);
        let b = self.partner(a);
        self.compare_with(a, b)
    }

    pub(super) fn compare_step(&mut self) {
        let first = self.arithmetic_value();
        let (a, b) = (self.modified(first), self.partner(first));
        let mask = self.compare_with(a, b);
        if self.chance(40) {
            let choices = if self.chance(50) { [mask, a, b] } else { [mask, b, a] };
            self.compute(Op::Select, &choices, a.ty);
        }
    }

    pub(super) fn select_step(&mut self) {
        let first = self.any_value();
        let mut inputs = [self.value(first.ty.mask()), first, self.partner(first)];
        self.rng.shuffle(&mut inputs[1..]);
        self.compute(Op::Select, &inputs, first.ty);
    }

    fn any_mask(&mut self) -> Value {
        self.value_where(|ty| ty.element == Element::I1, |this| Element::I1.by(this.any_width()))
    }

    /// `any` or `all`. Over many random lanes the answer would always be the same, so most are first made to agree.
    pub(super) fn vote(&mut self) -> Value {
        let mut mask = self.any_mask();
        let (op, combine, neutral) = if self.chance(50) { (Op::Any, "and", 0) } else { (Op::All, "or", 1) };
        if self.chance(60) {
            let voter = self.rng.u32(..mask.ty.lanes);
            let others = self.constant(mask.ty, |lane| neutral ^ i128::from(lane == voter));
            mask = self.integer_op(combine, mask, others);
        }
        self.compute(op, &[mask], Element::I1.by(1))
    }

    pub(super) fn predicate_step(&mut self) {
        if self.chance(25) {
            self.vote();
            return;
        }
        let (mask, name) = (self.any_mask(), self.pick(&["and", "or", "xor"]));
        let other = if self.chance(25) { self.constant(mask.ty, |_| 1) } else { self.partner(mask) };
        self.compute(Op::Integer(IntegerOp::named(name)), &[mask, other], mask.ty);
    }

    pub(super) fn bitcast_step(&mut self) {
        let mut source = if self.chance(25) { self.any_mask() } else { self.any_value() };
        let to = if self.chance(20) { Element::I1 } else { super::data::element(&mut self.rng) };
        let from = source.ty.element.bits();
        let lanes = source.ty.lanes.min(300 * to.bits() / from).next_multiple_of(to.bits().div_ceil(from));
        if lanes != source.ty.lanes {
            source = self.value(source.ty.element.by(lanes));
        }
        self.compute(Op::Bitcast, &[source], to.by(lanes * from / to.bits()));
    }

    /// `value`, perhaps after what the hardware has source modifiers for.
    fn modified(&mut self, mut value: Value) -> Value {
        while self.chance(25) {
            let ty = value.ty;
            let changed = match self.rng.u32(0..3) {
                0 if ty.element.is_float() => self.emit(Op::Float(FloatOp::named("fabs")), &[value], ty),
                _ if ty.element.is_float() => self.emit(Op::Float(FloatOp::named("fneg")), &[value], ty),
                0 => self.emit(Op::Integer(IntegerOp::named("abs")), &[value], ty),
                1 => self.with_constant("xor", value, -1),
                _ => {
                    let zero = self.constant(ty, |_| 0);
                    self.integer_op("sub", zero, value)
                }
            };
            value = self.offer(changed);
        }
        value
    }

    /// An element that one instruction might convert to or from `element`.
    fn neighbour(&mut self, element: Element) -> Element {
        use Element::*;
        if self.chance(10) {
            return self.arithmetic_element();
        }
        if element.is_float() { self.pick(&[F16, F32, element]) } else { self.pick(&[I8, I16, I32, element]) }
    }

    /// What could be one source operand: a region, converted and modified.
    fn chain_source(&mut self, ty: Type) -> Value {
        let element = if self.chance(50) { self.neighbour(ty.element) } else { ty.element };
        let mut value = if self.chance(60) {
            let whole = self.wider(element.by(ty.lanes));
            self.read(whole, ty.lanes)
        } else {
            self.value(element.by(ty.lanes))
        };
        if element != ty.element {
            value = self.modified(value);
            value = self.cast(value, ty.element).expect("the device has both elements");
        }
        self.modified(value)
    }

    /// Ops that invite baling into one instruction.
    pub(super) fn chain_step(&mut self) {
        let ty = self.arithmetic_element().by(self.any_width());
        let first = self.chain_source(ty);
        let mut value = match self.rng.u32(0..10) {
            0 => first,
            1 => {
                let second = self.chain_source(ty);
                self.compare_with(first, second)
            }
            2 => {
                let inputs = [self.value(ty.mask()), first, self.chain_source(ty)];
                self.compute(Op::Select, &inputs, ty)
            }
            3 => self.multiply_add(first),
            _ => self.operation(first, |this| this.chain_source(ty)),
        };
        if value.ty.element.is_float() && self.chance(25) {
            value = self.compute(Op::Float(FloatOp::named("fsat")), &[value], ty);
        }
        if self.chance(50) {
            let element = self.neighbour(ty.element);
            value = self.cast(value, element).unwrap_or(value);
        }
        if self.chance(60) {
            self.write(value);
        }
    }

    fn multiply_add(&mut self, first: Value) -> Value {
        let ty = first.ty;
        [["mul", "fmul"], self.pick(&[["add", "fadd"], ["sub", "fsub"]])].into_iter().fold(first, |value, names| {
            let mut inputs = [value, self.chain_source(ty)];
            self.rng.shuffle(&mut inputs);
            let op = match ty.element.is_float() {
                true => Op::Float(FloatOp::named(names[1])),
                false => Op::Integer(IntegerOp::named(names[0])),
            };
            self.compute(op, &inputs, ty)
        })
    }
}
