//! Combining the lanes of a vector.

use genx_dialects::{Combination, MathFunction};

use super::{arithmetic::narrow_alu, floats::math};
use crate::import::core::prelude::*;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Alu(AluOp),
    Math(MathFunction),
}

/// A binary op on the lanes of a site's result.
pub struct Combiner<'a, 'c> {
    b: &'a Builder<'c>,
    kind: Kind,
    lanes: Lanes,
    fastmath: FastMath,
}

impl<'a, 'c> Combiner<'a, 'c> {
    /// By the name that LLVM or the vector dialect gives it.
    pub fn named(s: &Site<'a, 'c>, name: &str) -> Result<'c, Self> {
        let lanes = s.result_lanes()?;
        let kind = match name {
            "add" if lanes.shape.element.is_float() => Kind::Alu(AluOp::Fadd),
            "mul" if lanes.shape.element.is_float() => Kind::Alu(AluOp::Fmul),
            "minsi" => Kind::Alu(AluOp::Smin),
            "maxsi" => Kind::Alu(AluOp::Smax),
            "minui" => Kind::Alu(AluOp::Umin),
            "maxui" => Kind::Alu(AluOp::Umax),
            "minnumf" => Kind::Alu(AluOp::Fmin),
            "maxnumf" => Kind::Alu(AluOp::Fmax),
            "minimumf" | "fminimum" => Kind::Math(MathFunction::Minimum),
            "maximumf" | "fmaximum" => Kind::Math(MathFunction::Maximum),
            _ => Kind::Alu(AluOp::from_keyword(name).ok_or_else(|| s.error(format_args!("unknown kind `{name}`")))?),
        };
        Ok(Self { b: s.b, kind, lanes, fastmath: s.fastmath() })
    }

    pub fn combine(&self, x: Value<'c>, y: Value<'c>) -> Value<'c> {
        match self.kind {
            Kind::Math(function) => math(self.b, function, &[x, y], self.fastmath),
            Kind::Alu(kind) if x.shape().element.is_float() => self.b.alu_with(kind, &[x, y], self.fastmath),
            Kind::Alu(kind) => narrow_alu(self.b, kind, &[x, y], self.lanes),
        }
    }

    /// Combines the product of `x` and `y` into `accumulator`.
    pub fn accumulate(&self, x: Value<'c>, y: Value<'c>, accumulator: Option<Value<'c>>) -> Value<'c> {
        let multiply = if x.shape().element.is_float() { AluOp::Fmul } else { AluOp::Mul };
        let product = || Self { kind: Kind::Alu(multiply), ..*self }.combine(x, y);
        match accumulator {
            Some(sum) if self.kind == Kind::Alu(AluOp::Fadd) => self.b.fma(x, y, sum),
            Some(accumulator) => self.combine(product(), accumulator),
            None => product(),
        }
    }

    /// `vector`, with lanes that change nothing where `mask` leaves them out.
    pub fn enabled_lanes(&self, vector: Value<'c>, mask: Option<Value<'c>>) -> Value<'c> {
        mask.map_or(vector, |mask| self.b.select(mask, vector, self.neutral(vector.shape())))
    }

    pub fn neutral(&self, shape: Shape) -> Value<'c> {
        let (b, ones) = (self.b, (u64::MAX >> (64 - self.lanes.bits)) as i64);
        let (float, int) = (|value| b.float(shape, value), |bits| b.int(shape, bits));
        match self.kind {
            Kind::Alu(AluOp::Fadd) => float(-0.0),
            Kind::Alu(AluOp::Fmul) => float(1.0),
            Kind::Alu(AluOp::Fmin | AluOp::Fmax) => float(f64::NAN),
            Kind::Math(MathFunction::Minimum) => float(f64::INFINITY),
            Kind::Math(_) => float(f64::NEG_INFINITY),
            Kind::Alu(AluOp::Mul) => int(1),
            Kind::Alu(AluOp::And | AluOp::Umin) => int(ones),
            Kind::Alu(AluOp::Smin) => int((ones as u64 >> 1) as i64),
            Kind::Alu(AluOp::Smax) => int(1 << (self.lanes.bits - 1)),
            Kind::Alu(_) => int(0),
        }
    }

    pub fn combination(&self) -> Combination {
        let name = match self.kind {
            Kind::Alu(kind) => kind.to_string(),
            Kind::Math(function) => function.to_string(),
        };
        Combination::from_keyword(&name).expect("a reduction has no other kinds")
    }

    pub fn reduce(&self, vector: Value<'c>, start: Option<Value<'c>>) -> Value<'c> {
        let terms = match self.kind {
            Kind::Alu(AluOp::Or) if vector.shape().is_mask() => vec![self.b.vote(VoteOp::Any, vector)],
            Kind::Alu(AluOp::And) if vector.shape().is_mask() => vec![self.b.vote(VoteOp::All, vector)],
            _ => self.terms(vector),
        };
        start.into_iter().chain(terms).reduce(|x, y| self.combine(x, y)).expect("a vector has a lane")
    }

    /// Whether the order of the lanes can change the result.
    pub fn is_ordered(&self) -> bool {
        matches!(self.kind, Kind::Alu(AluOp::Fadd | AluOp::Fmul)) && !self.fastmath.contains(FastMath::REASSOC)
    }

    /// What is left to combine, in order, of the lanes of `vector`: one value, if order doesn't matter.
    fn terms(&self, mut vector: Value<'c>) -> Vec<Value<'c>> {
        let (b, mut lanes) = (self.b, vector.shape().lanes);
        if self.is_ordered() {
            return (0..lanes).map(|lane| b.slice(vector, lane, 1)).collect();
        }
        while lanes > 1 {
            let kept = lanes.next_power_of_two() / 2;
            let folded = self.combine(b.slice(vector, 0, lanes - kept), b.slice(vector, kept, lanes - kept));
            (vector, lanes) = (b.insert(b.slice(vector, 0, kept), folded, 0), kept);
        }
        vec![vector]
    }
}
