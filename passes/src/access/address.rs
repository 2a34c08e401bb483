//! An address as a sum of run-time terms and a constant per lane.

use crate::{analysis::alignment::Alignments, prelude::*};

/// How many ops deep an address is taken apart. A deeper value is a term.
const DEPTH: u32 = 10;

/// Lane `i` is `constants[i]` plus the terms, in wrapping arithmetic. A scalar term counts in every lane.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sum<'c> {
    element: Element,
    terms: Vec<Term<'c>>,
    pub constants: Vec<i64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Term<'c> {
    factor: i64,
    leaf: Leaf<'c>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Leaf<'c> {
    Value(Value<'c>),
    Widened(CastOp, Sum<'c>),
}

impl<'c> Sum<'c> {
    pub fn of(value: Value<'c>, alignments: &Alignments<'c>) -> Self {
        Self::to_depth(value, alignments, DEPTH)
    }

    /// Whether the lanes differ only in their constants.
    pub fn has_uniform_terms(&self) -> bool {
        self.terms.iter().all(|term| match &term.leaf {
            Leaf::Value(value) => value.shape().lanes == 1,
            Leaf::Widened(_, sum) => sum.has_uniform_terms(),
        })
    }

    pub fn is_constant(&self) -> bool {
        self.terms.is_empty()
    }

    /// A power of two that divides the terms.
    pub fn terms_multiple(&self, alignments: &Alignments<'c>) -> u32 {
        let zeros = |term: &Term<'c>| {
            let multiple = match &term.leaf {
                Leaf::Value(value) => alignments.multiple(*value),
                Leaf::Widened(_, sum) => sum.terms_multiple(alignments),
            };
            multiple.trailing_zeros() + term.factor.trailing_zeros()
        };
        1 << self.terms.iter().map(zeros).fold(u32::BITS - 1, u32::min)
    }

    /// The `genx.alloca` or `genx.own` that the address points into, and the distance from its start.
    pub fn into_region(mut self) -> Option<(Op<'c>, Self)> {
        let position = self.terms.iter().position(|term| term.region().is_some())?;
        let region = self.terms.remove(position).region()?;
        self.terms.iter().all(|term| term.region().is_none()).then_some((region, self))
    }

    pub fn plus(mut self, constant: i64) -> Self {
        self.constants.iter_mut().for_each(|lane| *lane = self.element.signed(lane.wrapping_add(constant) as u64));
        self
    }

    /// One lane of a sum whose terms are uniform.
    pub fn lane(&self, lane: u32) -> Self {
        Self { constants: vec![self.constants[lane as usize]], ..self.clone() }
    }

    /// Computes the sum, adding the scalars while they are still scalars.
    pub fn build(&self, b: &Builder<'c>) -> Value<'c> {
        let shape = self.element.vector(self.constants.len() as u32);
        let mut parts: Vec<_> = self.terms.iter().map(|term| term.build(b, self.element)).collect();
        let constants = Literal::from_fn(shape, |lane| self.constants[lane as usize] as u64);
        match constants.as_splat() {
            Some(0) if !parts.is_empty() => {}
            Some(bits) => parts.push(b.int(self.element.scalar(), bits as i64)),
            None => parts.push(b.constant(constants)),
        }
        parts.sort_by_key(|part| part.shape().lanes);
        let sum = parts.into_iter().reduce(|sum, part| b.add(b.splat(sum, part.shape().lanes), part));
        b.splat(sum.expect("a constant stands in for no terms"), shape.lanes)
    }

    fn to_depth(value: Value<'c>, alignments: &Alignments<'c>, depth: u32) -> Self {
        let shape = value.shape();
        let whole = || Self::term(shape.element, Leaf::Value(value), vec![0; shape.lanes as usize]);
        let parts = depth.checked_sub(1).and_then(|depth| Self::take_apart(value, alignments, depth));
        // A value with nothing to find in it stays whole, so that it is not computed twice.
        let is_telling = |sum: &Self| {
            sum.is_constant()
                || sum.constants.iter().any(|&constant| constant != 0)
                || sum.terms.iter().any(|term| term.region().is_some())
                || (shape.lanes > 1 && sum.has_uniform_terms())
        };
        parts.filter(is_telling).unwrap_or_else(whole)
    }

    fn take_apart(value: Value<'c>, alignments: &Alignments<'c>, depth: u32) -> Option<Self> {
        let (element, lanes) = (value.shape().element, value.shape().lanes);
        let sum = |value| Self::to_depth(value, alignments, depth);
        match value.definition()?.view() {
            View::Constant(genx::Constant { value }) => Some(Self {
                element,
                terms: vec![],
                constants: value.lanes().map(|bits| element.signed(bits)).collect(),
            }),
            View::Alu(genx::Alu { kind, inputs, .. }) => match (kind, inputs.as_slice()) {
                (AluOp::Add, &[x, y]) => Some(sum(x).add(sum(y))),
                (AluOp::Sub, &[x, y]) => Some(sum(x).add(sum(y).times(-1))),
                (AluOp::Mul, &[x, y]) => Some(sum(x).times(y.splat_bits()? as i64)),
                (AluOp::Shl, &[x, y]) => Some(sum(x).times(1i64.checked_shl(y.splat_bits()?.try_into().ok()?)?)),
                (AluOp::Or, &[x, y]) => {
                    let is_disjoint = y.literal()?.lanes().all(|bits| bits < alignments.multiple(x).into());
                    is_disjoint.then(|| sum(x).add(sum(y)))
                }
                _ => None,
            },
            View::Read(genx::Read { source, region, index: None }) => {
                let source = Some(sum(source)).filter(Self::has_uniform_terms)?;
                let constants = region.elements(lanes).map(|lane| source.constants[lane as usize]).collect();
                Some(Self { constants, ..source })
            }
            View::Cast(genx::Cast { kind: kind @ (CastOp::Zext | CastOp::Sext), input })
                if !input.shape().is_mask() =>
            {
                sum(input).widened(kind, element, alignments)
            }
            _ => None,
        }
    }

    /// Constants may leave an extension only if they fit in low bits that the terms leave zero, and so cannot carry.
    fn widened(mut self, kind: CastOp, to: Element, alignments: &Alignments<'c>) -> Option<Self> {
        let room = 0..i64::from(self.terms_multiple(alignments));
        if !self.constants.iter().all(|constant| room.contains(constant)) {
            return None;
        }
        let lanes = if self.has_uniform_terms() { 1 } else { self.constants.len() };
        let constants = std::mem::replace(&mut self.constants, vec![0; lanes]);
        Some(Self::term(to, Leaf::Widened(kind, self), constants))
    }

    fn term(element: Element, leaf: Leaf<'c>, constants: Vec<i64>) -> Self {
        Self { element, terms: vec![Term { factor: 1, leaf }], constants }
    }

    fn add(mut self, other: Self) -> Self {
        self.terms.extend(other.terms);
        for (lane, other) in self.constants.iter_mut().zip(other.constants) {
            *lane = self.element.signed(lane.wrapping_add(other) as u64);
        }
        self
    }

    fn times(mut self, factor: i64) -> Self {
        for number in self.terms.iter_mut().map(|term| &mut term.factor).chain(&mut self.constants) {
            *number = self.element.signed(number.wrapping_mul(factor) as u64);
        }
        self
    }
}

impl<'c> Term<'c> {
    fn region(&self) -> Option<Op<'c>> {
        let Self { factor: 1, leaf: Leaf::Value(value) } = self else { return None };
        value.definition().filter(|op| matches!(op.view(), View::Alloca(_) | View::Own(_)))
    }

    fn build(&self, b: &Builder<'c>, element: Element) -> Value<'c> {
        let value = match &self.leaf {
            Leaf::Value(value) => *value,
            Leaf::Widened(kind, sum) => b.cast(*kind, sum.build(b), element),
        };
        let scaled = match self.factor.unsigned_abs() {
            1 => value,
            size if size.is_power_of_two() => b.alu_by(AluOp::Shl, value, size.ilog2().into()),
            size => b.alu_by(AluOp::Mul, value, size as i64),
        };
        if self.factor < 0 { b.neg(scaled) } else { scaled }
    }
}

/// `address` moved by `bytes`.
pub fn advance<'c>(b: &Builder<'c>, address: Value<'c>, bytes: impl Into<i64>) -> Value<'c> {
    match bytes.into() {
        0 => address,
        bytes => b.alu_by(AluOp::Add, address, bytes),
    }
}
