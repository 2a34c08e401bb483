//! Sorts the terms of each address, so that the lanes add only what differs between them, and a loop only what it changes.

use crate::{
    access::transfer::Transfer,
    optimize::vectorize::{Variation, each_with_variation},
    prelude::*,
    subgroup::extends_by_parts,
};

/// How many ops deep an address is taken apart.
const DEPTH: u32 = 8;

pub const PASS: Pass = Pass {
    name: "genx-sort-addresses",
    summary: "Compute apart what is uniform in an address, and what loops do not change",
    options: &[],
    run: |context| each_with_variation(context, run),
};

/// `factor` times `value`, which may have to be extended first.
#[derive(Clone, Copy)]
struct Term<'c> {
    value: Value<'c>,
    extension: Option<CastOp>,
    factor: i64,
}

struct Sorter<'a, 'c> {
    variation: &'a Variation<'c>,
    /// How many of the loops around each value change it.
    levels: FxHashMap<Value<'c>, usize>,
}

fn run<'c>(function: Function<'c>, variation: &Variation<'c>, b: &Builder<'c>) {
    let is_access = |op: &Op| Transfer::of(*op).is_some() || op.get::<genx::Atomic>().is_some();
    let (cfg, mut sorter) = (Cfg::of(function), Sorter { variation, levels: FxHashMap::default() });
    for (number, block) in cfg.blocks.iter().enumerate() {
        for value in block.values() {
            let inputs = value.definition().filter(|op| op.is_pure()).map(Op::operands);
            let level = inputs.map(|inputs| inputs.iter().map(|input| sorter.levels[input]).max().unwrap_or(0));
            sorter.levels.insert(value, level.unwrap_or(cfg.loops(number).depth()));
        }
    }
    for op in cfg.ops().into_iter().filter(|op| is_access(op) && op.operand(0).shape().lanes == 1) {
        b.set_operand(Use { user: op, index: 0 }, sorter.sort(op.operand(0), b.before(op)));
    }
}

impl<'c> Sorter<'_, 'c> {
    fn sort(&self, address: Value<'c>, b: &Builder<'c>) -> Value<'c> {
        let (shape, mut terms, mut constant) = (address.shape(), vec![], 0);
        self.take_apart(Term { value: address, extension: None, factor: 1 }, DEPTH, &mut terms, &mut constant);
        let class = |term: &Term<'c>| (self.levels[&term.value], self.variation.varies(term.value));
        terms.sort_by_key(class);
        let is_mixed = terms.first().map(class) != terms.last().map(class);
        if !is_mixed && constant == 0 && !self.variation.has_lanes() {
            return address;
        }
        let extended =
            |term: &Term<'c>| term.extension.map_or(term.value, |kind| b.cast(kind, term.value, shape.element));
        let scaled = |alike: &[Term<'c>]| {
            let sum = alike.iter().map(extended).reduce(|x, y| b.add(x, y)).expect("a chunk has a term");
            b.alu_by(AluOp::Mul, sum, alike[0].factor)
        };
        let sum = |terms: Vec<Term<'c>>| {
            terms.chunk_by(|x, y| (class(x), x.factor) == (class(y), y.factor)).map(scaled).reduce(|x, y| b.add(x, y))
        };
        let (uniform, others) = terms.into_iter().partition(|term| self.variation.is_uniform(term.value));
        let parts = [sum(others), sum(uniform), (constant != 0).then(|| b.int(shape, constant))];
        parts.into_iter().flatten().reduce(|x, y| b.add(x, y)).unwrap_or(address)
    }

    fn take_apart(&self, term: Term<'c>, depth: u32, terms: &mut Vec<Term<'c>>, constant: &mut i64) {
        match (self.constant(term.value, term.extension), self.parts(term).filter(|_| depth > 0)) {
            (Some(number), _) => *constant = constant.wrapping_add(number.wrapping_mul(term.factor)),
            (_, Some(parts)) => parts.into_iter().for_each(|part| self.take_apart(part, depth - 1, terms, constant)),
            (None, None) => terms.push(term),
        }
    }

    fn constant(&self, value: Value<'c>, extension: Option<CastOp>) -> Option<i64> {
        let bits = value.splat_bits()?;
        Some(if extension == Some(CastOp::Zext) { bits as i64 } else { value.shape().element.signed(bits) })
    }

    /// The terms that add up to `term`, if there is a gain in computing them apart.
    fn parts(&self, term: Term<'c>) -> Option<Vec<Term<'c>>> {
        let (op, Term { extension, factor, .. }) = (term.value.definition()?, term);
        let times = |value, by: i64| Term { value, extension, factor: factor.wrapping_mul(by) };
        match op.view() {
            View::Cast(genx::Cast { kind: kind @ (CastOp::Zext | CastOp::Sext), input })
                if extension.is_none() && !input.shape().is_mask() =>
            {
                Some(vec![Term { value: input, extension: Some(kind), factor }])
            }
            View::Alu(genx::Alu { kind, inputs, .. }) if extends_by_parts(op, extension) => {
                let [x, y] = inputs.try_into().ok().filter(|&[x, y]: &[_; 2]| self.is_worth_parting(x, y))?;
                match kind {
                    AluOp::Add => Some(vec![times(x, 1), times(y, 1)]),
                    AluOp::Sub => Some(vec![times(x, 1), times(y, -1)]),
                    AluOp::Mul => Some(vec![times(x, self.constant(y, extension)?)]),
                    AluOp::Shl => Some(vec![times(x, 1_i64.checked_shl(y.splat_bits()?.try_into().ok()?)?)]),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Whether the two are, or have parts that are, computed in different places or at different widths.
    fn is_worth_parting(&self, x: Value<'c>, y: Value<'c>) -> bool {
        let class = |value| (self.variation.varies(value), self.variation.is_uniform(value), self.levels[&value]);
        x.literal().is_some() || y.literal().is_some() || class(x) != class(y) || x.shape().element == Element::I64
    }
}
