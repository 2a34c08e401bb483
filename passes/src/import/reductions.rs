//! Combining the lanes of a vector.

use genx_dialects::{
    AluOp, FastMath, MathFunction, Region, VoteOp,
    ir::{Builder, Result, Value},
};

use super::{
    arithmetic::narrow_alu,
    floats::math,
    lanes::{pick, prefixes},
    mlir::{positions, regions::enclosing_mask},
    rules::{Row, Rule::*},
    site::Site,
    types::{Lanes, dimensions},
};

pub const ROWS: &[Row] = &[
    (
        "llvm.intr.vector.reduce.{add,mul,and,or,xor,smin,smax,umin,umax,fmin,fmax,fminimum,fmaximum}",
        One(|s| Ok(Combiner::named(s, s.suffix())?.reduce(s.carried(0)?, None))),
    ),
    (
        "llvm.intr.vector.reduce.{fadd,fmul}",
        One(|s| Ok(Combiner::named(s, s.suffix())?.reduce(s.operand(1)?, Some(s.operand(0)?)))),
    ),
    ("llvm.intr.vector.partial.reduce.{add,fadd}", One(reduce_partly)),
    ("vector.reduction", One(reduce_vector)),
    ("vector.multi_reduction", One(reduce_dimensions)),
    ("vector.scan", Many(scan)),
    ("llvm.genx.any", One(|s| Ok(s.b.vote(VoteOp::Any, s.operand(0)?)))),
    ("llvm.genx.all", One(|s| Ok(s.b.vote(VoteOp::All, s.operand(0)?)))),
];

/// Longer rows are cut in halves, which are whole registers or the tiles of a matrix product.
const LONGEST_PAIRED_ROW: u32 = 16;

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

    /// The first operand, with lanes that change nothing where a `vector.mask` leaves them out.
    fn enabled_lanes(&self, s: &Site<'a, 'c>) -> Result<'c, Value<'c>> {
        let (b, vector, ones) = (self.b, s.carried(0)?, (u64::MAX >> (64 - self.lanes.bits)) as i64);
        let Some(mask) = enclosing_mask(s) else { return Ok(vector) };
        let (float, int) = (|value| b.float(vector.shape(), value), |bits| b.int(vector.shape(), bits));
        let neutral = match self.kind {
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
        };
        Ok(b.select(mask, vector, neutral))
    }

    fn reduce(&self, vector: Value<'c>, start: Option<Value<'c>>) -> Value<'c> {
        let terms = match self.kind {
            Kind::Alu(AluOp::Or) if vector.shape().is_mask() => vec![self.b.vote(VoteOp::Any, vector)],
            Kind::Alu(AluOp::And) if vector.shape().is_mask() => vec![self.b.vote(VoteOp::All, vector)],
            _ => self.terms(vector),
        };
        start.into_iter().chain(terms).reduce(|x, y| self.combine(x, y)).expect("a vector has a lane")
    }

    /// Whether the order of the lanes can change the result.
    fn is_ordered(&self) -> bool {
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

/// Adds each run of the second operand to the first.
fn reduce_partly<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (combiner, sums, terms) = (Combiner::named(s, s.suffix())?, s.carried(0)?, s.carried(1)?);
    let lanes = sums.shape().lanes;
    let runs = (0..terms.shape().lanes).step_by(lanes as usize).map(|first| s.b.slice(terms, first, lanes));
    Ok(runs.fold(sums, |sums, run| combiner.combine(sums, run)))
}

fn reduce_vector<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let combiner = Combiner::named(s, &s.keyword("kind"))?;
    Ok(combiner.reduce(combiner.enabled_lanes(s)?, s.carried(1).ok()))
}

/// As in upstream's lowering, only an exclusive scan starts from the initial value, and the second result is the last
/// slice of the first.
fn scan<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let (b, combiner, sizes) = (s.b, Combiner::named(s, &s.keyword("kind"))?, dimensions(s.source(0)?.ty()));
    let along = s.number("reduction_dim").unwrap_or(0) as usize;
    s.require(along < sizes.len(), "`reduction_dim` is no dimension of the vector")?;
    let order: Vec<_> = [along].into_iter().chain((0..sizes.len()).filter(|&other| other != along)).collect();
    let (by_slices, initial) = (positions::transposed(&sizes, &order), s.carried(1)?);
    let (mut slices, lanes, row) =
        (pick(b, &[s.carried(0)?], &by_slices), by_slices.len() as u32, initial.shape().lanes);
    if s.number("inclusive") == Some(0) {
        slices = b.slice(b.concat(&[initial, slices]), 0, lanes);
    }
    let scanned = if combiner.is_ordered() {
        let mut last = None;
        let terms = (0..sizes[along]).map(|at| b.slice(slices, at * row, row));
        b.concat(
            &terms.map(|term| *last.insert(last.map_or(term, |sum| combiner.combine(sum, term)))).collect::<Vec<_>>(),
        )
    } else {
        prefixes(b, slices, row, |x, y| combiner.combine(x, y))
    };
    Ok(vec![pick(b, &[scanned], &positions::inverse(&by_slices)), b.slice(scanned, lanes - row, row)])
}

/// Halves each reduced dimension until it is gone, outermost first. Every step works on all rows at once.
fn reduce_dimensions<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (combiner, mut sizes) = (Combiner::named(s, &s.keyword("kind"))?, dimensions(s.source(0)?.ty()));
    let (mut vector, reduced) = (combiner.enabled_lanes(s)?, s.numbers("reduction_dims"));
    for at in (0..sizes.len()).filter(|&at| reduced.contains(&(at as i64))) {
        let mut odd_ones = vec![];
        while sizes[at] > 1 {
            let (strides, size) = (positions::strides(&sizes), sizes[at]);
            let mut part = |first: u32, count| {
                sizes[at] = count;
                pick(s.b, &[vector], &positions::walk(strides[at] * i64::from(first), &sizes, &strides))
            };
            odd_ones.extend((size % 2 == 1).then(|| part(size - 1, 1)));
            // Neighbouring lanes make one strided line, where the halves of short rows would not.
            let [low, high] = if strides[at] == 1 && size % 2 == 0 && size <= LONGEST_PAIRED_ROW {
                sizes[at] = size / 2;
                let lanes = vector.shape().lanes / 2;
                [0, 1].map(|first| s.b.read(vector, Region::strided(first, lanes, 2), lanes))
            } else {
                [part(0, size / 2), part(size / 2, size / 2)]
            };
            vector = combiner.combine(low, high);
        }
        vector = odd_ones.into_iter().fold(vector, |x, y| combiner.combine(x, y));
    }
    Ok(combiner.combine(s.carried(1)?, vector))
}
