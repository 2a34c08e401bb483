//! Formulas that build ops: `x * y + 1.0` inserts an `fmul`, a constant and an `fadd`.

use std::ops;

use genx_dialects::ir::PatternOutcome;

use crate::prelude::*;

/// A value, with the builder that its operators use. `>>` fills with zeros, and `/` is for floats.
#[derive(Clone, Copy)]
pub struct Expr<'b, 'c> {
    pub b: &'b Builder<'c>,
    pub value: Value<'c>,
}

impl<'c> PatternOutcome<'c> for Expr<'_, 'c> {
    fn finish(self, op: Op<'c>, b: &Builder<'c>) -> Result<'c, bool> {
        self.value.finish(op, b)
    }
}

/// An [`Expr`], or a number that stands for a constant with the shape of the other input.
pub trait ExprInput<E>: Copy {
    fn beside(self, other: E) -> E;
}

impl ExprInput<Self> for Expr<'_, '_> {
    fn beside(self, _: Self) -> Self {
        self
    }
}

macro_rules! numbers {
    ($($number:ty => $verb:ident),*) => {$(
        impl<'b, 'c> ExprInput<Expr<'b, 'c>> for $number {
            fn beside(self, other: Expr<'b, 'c>) -> Expr<'b, 'c> {
                other.with(other.b.$verb(other.value.shape(), self as _))
            }
        }
    )*};
}
numbers!(i32 => int, u32 => int, u64 => int, f64 => float);

macro_rules! operators {
    ($($operator:ident $method:ident: $integer:ident $float:ident;)*) => {$(
        impl<T: ExprInput<Self>> ops::$operator<T> for Expr<'_, '_> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.binary(self.by_type(AluOp::$integer, AluOp::$float), other)
            }
        }
    )*};
}
operators! {
    Add add: Add Fadd;
    Sub sub: Sub Fsub;
    Mul mul: Mul Fmul;
    Div div: Udiv Fdiv;
    BitAnd bitand: And And;
    BitOr bitor: Or Or;
    BitXor bitxor: Xor Xor;
    Shl shl: Shl Shl;
    Shr shr: Lshr Lshr;
}

impl ops::Not for Expr<'_, '_> {
    type Output = Self;

    fn not(self) -> Self {
        self ^ -1
    }
}

impl ops::Neg for Expr<'_, '_> {
    type Output = Self;

    fn neg(self) -> Self {
        if self.element().is_float() { self.unary(AluOp::Fneg) } else { self.constant(0) - self }
    }
}

/// Integers are signed unless the name starts with `u`.
macro_rules! binary_methods {
    ($($method:ident: $integer:ident $float:ident;)*) => {$(
        pub fn $method(self, other: impl ExprInput<Self>) -> Self {
            self.binary(self.by_type(AluOp::$integer, AluOp::$float), other)
        }
    )*};
}

macro_rules! comparisons {
    ($($method:ident: $integer:ident $float:ident;)*) => {$(
        pub fn $method(self, other: impl ExprInput<Self>) -> Self {
            if self.element().is_float() {
                self.fcmp(FloatRelation::$float, other)
            } else {
                self.icmp(IntRelation::$integer, other)
            }
        }
    )*};
}

impl<'b, 'c> Expr<'b, 'c> {
    /// The first and the last of `inputs`, which are the same for an op of one input.
    pub fn ends(b: &'b Builder<'c>, inputs: &[Value<'c>]) -> [Self; 2] {
        [inputs[0], inputs[inputs.len() - 1]].map(|value| Self { b, value })
    }

    pub fn with(self, value: Value<'c>) -> Self {
        Self { value, ..self }
    }

    pub fn element(self) -> Element {
        self.value.shape().element
    }

    /// The number of bits in a lane.
    pub fn width(self) -> u32 {
        self.element().bits()
    }

    pub fn lanes(self) -> u32 {
        self.value.shape().lanes
    }

    /// `number` in the shape of this value.
    pub fn constant(self, number: impl ExprInput<Self>) -> Self {
        number.beside(self)
    }

    /// The constant with as many lanes as this value, each an `element` with `bits`.
    pub fn constant_of(self, element: Element, bits: u64) -> Self {
        self.with(self.b.int(element.vector(self.lanes()), bits as i64))
    }

    pub fn is_zero(self) -> bool {
        self.value.splat_bits() == Some(0)
    }

    /// The scalar that all lanes of a vector are copies of.
    pub fn splatted_scalar(self) -> Option<Self> {
        let genx::Read { source, region, index: None } = self.value.defined_by()? else { return None };
        (region.uniform_stride(self.lanes()) == Some(0)).then(|| self.with(self.b.slice(source, region.offset, 1)))
    }

    pub fn splat(self, lanes: u32) -> Self {
        self.with(self.b.splat(self.value, lanes))
    }

    /// `compute(self)`, done just once if all lanes are copies of a scalar.
    pub fn uniformly(self, compute: impl FnOnce(Self) -> Self) -> Self {
        compute(self.splatted_scalar().unwrap_or(self)).splat(self.lanes())
    }

    fn by_type(self, integer: AluOp, float: AluOp) -> AluOp {
        if self.element().is_float() { float } else { integer }
    }

    pub fn unary(self, kind: AluOp) -> Self {
        self.with(self.b.alu(kind, &[self.value]))
    }

    pub fn binary(self, kind: AluOp, other: impl ExprInput<Self>) -> Self {
        self.with(self.b.alu(kind, &[self.value, other.beside(self).value]))
    }

    binary_methods! {
        min: Smin Fmin;
        max: Smax Fmax;
        umin: Umin Umin;
        ashr: Ashr Ashr;
        umulh: Umulh Umulh;
    }

    pub fn abs(self) -> Self {
        self.unary(self.by_type(AluOp::Abs, AluOp::Fabs))
    }

    /// `self * factor + addend`, rounded once.
    pub fn fma(self, factor: impl ExprInput<Self>, addend: impl ExprInput<Self>) -> Self {
        self.with(self.b.fma(self.value, factor.beside(self).value, addend.beside(self).value))
    }

    /// All ones in negative integers, and zero in the others.
    pub fn sign_fill(self) -> Self {
        self.ashr(self.width() - 1)
    }

    /// The integer negated in the lanes where `fill` is all ones; elsewhere `fill` is zero.
    pub fn negated_by(self, fill: Self) -> Self {
        (self ^ fill) - fill
    }

    pub fn icmp(self, relation: IntRelation, other: impl ExprInput<Self>) -> Self {
        self.with(self.b.icmp(relation, self.value, other.beside(self).value))
    }

    pub fn fcmp(self, relation: FloatRelation, other: impl ExprInput<Self>) -> Self {
        self.with(self.b.fcmp(relation, self.value, other.beside(self).value))
    }

    comparisons! {
        eq: Eq Oeq;
        ne: Ne Une;
        lt: Slt Olt;
        le: Sle Ole;
        gt: Sgt Ogt;
        ge: Sge Oge;
        ult: Ult Ult;
        uge: Uge Uge;
    }

    /// Chooses by this mask.
    pub fn select(self, on_true: Self, on_false: impl ExprInput<Self>) -> Self {
        self.with(self.b.select(self.value, on_true.value, on_false.beside(on_true).value))
    }

    /// This value, but `exception` in the lanes of `mask`.
    pub fn unless(self, mask: Self, exception: impl ExprInput<Self>) -> Self {
        mask.select(exception.beside(self), self)
    }

    /// This mask as lanes of all ones and of zeros, which a comparison can write directly.
    pub fn fill(self, element: Element) -> Self {
        self.select(self.constant_of(element, u64::MAX), 0)
    }

    pub fn cast(self, kind: CastOp, to: Element) -> Self {
        self.with(self.b.cast(kind, self.value, to))
    }

    /// Truncates an integer, widens it with zeros, or leaves it as it is.
    pub fn resize(self, to: Element) -> Self {
        self.with(self.b.resize(CastOp::Zext, self.value, to))
    }

    /// A float in the format `to`, which may be its own.
    pub fn convert(self, to: Element) -> Self {
        self.with(self.b.convert(self.value, to))
    }

    pub fn bitcast(self, to: Element) -> Self {
        self.with(self.b.bitcast(self.value, to))
    }

    pub fn bits(self) -> Self {
        self.bitcast(self.element().as_integer())
    }
}
