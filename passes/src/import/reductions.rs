//! Combining the lanes of a vector.

use std::collections::BTreeMap;

use genx_dialects::{
    AluOp, CastOp, FastMath, MathFunction, VoteOp,
    ir::{Attr, Builder, Result, Value},
};

use super::{
    arithmetic::narrow_alu,
    floats::math,
    lanes::pick,
    mlir::positions,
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
    ("vector.reduction", One(|s| Ok(Combiner::named(s, &s.keyword("kind"))?.reduce(s.carried(0)?, s.carried(1).ok())))),
    ("vector.multi_reduction", One(reduce_dimensions)),
    ("vector.contract", One(contract)),
    ("vector.outerproduct", One(outer_product)),
    ("llvm.genx.any", One(|s| Ok(s.b.vote(VoteOp::Any, s.operand(0)?)))),
    ("llvm.genx.all", One(|s| Ok(s.b.vote(VoteOp::All, s.operand(0)?)))),
];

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
    fn accumulate(&self, x: Value<'c>, y: Value<'c>, accumulator: Option<Value<'c>>) -> Value<'c> {
        let multiply = if x.shape().element.is_float() { AluOp::Fmul } else { AluOp::Mul };
        let product = || Self { kind: Kind::Alu(multiply), ..*self }.combine(x, y);
        match accumulator {
            Some(sum) if self.kind == Kind::Alu(AluOp::Fadd) => self.b.fma(x, y, sum),
            Some(accumulator) => self.combine(product(), accumulator),
            None => product(),
        }
    }

    fn reduce(&self, vector: Value<'c>, start: Option<Value<'c>>) -> Value<'c> {
        let terms = match self.kind {
            Kind::Alu(AluOp::Or) if vector.shape().is_mask() => vec![self.b.vote(VoteOp::Any, vector)],
            Kind::Alu(AluOp::And) if vector.shape().is_mask() => vec![self.b.vote(VoteOp::All, vector)],
            _ => self.terms(vector, 1),
        };
        start.into_iter().chain(terms).reduce(|x, y| self.combine(x, y)).expect("a vector has a lane")
    }

    /// What is left to combine, in order, of the runs of `run` lanes in `vector`: one value, if order doesn't matter.
    fn terms(&self, mut vector: Value<'c>, run: u32) -> Vec<Value<'c>> {
        let (b, mut runs) = (self.b, vector.shape().lanes / run);
        if matches!(self.kind, Kind::Alu(AluOp::Fadd | AluOp::Fmul)) && !self.fastmath.contains(FastMath::REASSOC) {
            return (0..runs).map(|index| b.slice(vector, index * run, run)).collect();
        }
        while runs > 1 {
            let kept = runs.next_power_of_two() / 2;
            let (head, tail) = (kept * run, (runs - kept) * run);
            let folded = self.combine(b.slice(vector, 0, tail), b.slice(vector, head, tail));
            (vector, runs) = (b.insert(b.slice(vector, 0, head), folded, 0), kept);
        }
        vec![vector]
    }
}

/// Moves the reduced dimensions outermost, and combines the runs that this leaves.
fn reduce_dimensions<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (combiner, sizes) = (Combiner::named(s, &s.keyword("kind"))?, dimensions(s.source(0)?.ty()));
    let reduced = s.numbers("reduction_dims");
    let mut order: Vec<_> = (0..sizes.len()).collect();
    order.sort_by_key(|&dimension| !reduced.contains(&(dimension as i64)));
    let arranged = pick(s.b, &[s.carried(0)?], &positions::transposed(&sizes, &order));
    let terms = combiner.terms(arranged, combiner.lanes.shape.lanes);
    Ok(terms.into_iter().fold(s.carried(1)?, |x, y| combiner.combine(x, y)))
}

fn outer_product<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let grid = [s.carried(0)?.shape().lanes, s.carried(1)?.shape().lanes];
    let spread = |operand| Ok(pick(s.b, &[s.carried(operand)?], &positions::coordinates(&grid, operand)));
    Ok(Combiner::named(s, &s.keyword("kind"))?.accumulate(spread(0)?, spread(1)?, s.carried(2).ok()))
}

/// Accumulates one product of the result's size for each index of the dimensions that the result lacks.
fn contract<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, combiner) = (s.b, Combiner::named(s, &s.keyword("kind"))?);
    let maps = s.op.attribute::<Vec<Attr>>("indexing_maps").unwrap_or_default().into_iter();
    let maps: Vec<Vec<usize>> = maps.filter_map(|map| map.picked_dimensions()?.into_iter().collect()).collect();
    s.require(maps.len() == 3, "each indexing map must be a list of dimensions")?;
    let sizes = [0, 1, 2].map(|operand| dimensions(s.op.operand(operand).ty()));
    let extents: BTreeMap<usize, u32> = maps.concat().into_iter().zip(sizes.concat()).collect();
    let (reduced, reduced_sizes): (Vec<_>, Vec<_>) =
        extents.into_iter().filter(|(at, _)| !maps[2].contains(at)).unzip();

    let factors = |operand: usize| {
        let (element, strides) = (combiner.lanes.shape.element, positions::strides(&sizes[operand]));
        let value = match s.extended(operand, true)? {
            value if element.is_float() && value.shape().element != element => b.cast(CastOp::Fconvert, value, element),
            value => combiner.lanes.wrap(b, b.resize(CastOp::Sext, value, element)),
        };
        let step = |dimension| maps[operand].iter().position(|at| at == dimension).map_or(0, |at| strides[at]);
        let [across, along] = [&maps[2], &reduced].map(|dimensions| dimensions.iter().map(step).collect::<Vec<_>>());
        let (firsts, lanes) = (positions::walk(0, &reduced_sizes, &along), &sizes[2]);
        Ok(firsts.into_iter().map(move |first| pick(b, &[value], &positions::walk(first, lanes, &across))))
    };
    Ok(factors(0)?.zip(factors(1)?).fold(s.carried(2)?, |sum, (x, y)| combiner.accumulate(x, y, Some(sum))))
}
