//! Sorts the terms of each address, so that the lanes add only what differs between them, and a loop only what it changes.

use super::{each_kernel, forms::Forms, graph::Graph};
use crate::{access::transfer::Transfer, idioms::inputs_of, prelude::*, subgroup::extends_by_parts};

/// How many ops deep an address is taken apart.
const DEPTH: u32 = 8;

pub const PASS: Pass = Pass {
    name: "genx-sort-addresses",
    summary: "Compute apart what is uniform in a work-item's addresses, and what loops do not change",
    options: &[],
    run: |context| each_kernel(context, run),
};

/// `factor` times `value`, which may have to be extended first.
#[derive(Clone, Copy)]
struct Term<'c> {
    value: Value<'c>,
    extension: Option<CastOp>,
    factor: i64,
}

struct Sorter<'a, 'c> {
    forms: &'a Forms<'c>,
    /// How many of the loops around each value change it.
    levels: FxHashMap<Value<'c>, usize>,
}

fn run<'c>(function: Function<'c>, lanes: u32, b: &Builder<'c>) -> Result<'c> {
    let graph = Graph::prepare(function, b)?;
    let forms = Forms::of(&graph, lanes, &[]);
    let mut sorter = Sorter { forms: &forms, levels: FxHashMap::default() };
    for value in graph.blocks.iter().flat_map(|block| block.values()) {
        let inputs = value.definition().filter(|op| op.is_pure()).map(Op::operands);
        let level = inputs.map(|inputs| inputs.iter().map(|input| sorter.levels[input]).max().unwrap_or(0));
        sorter.levels.insert(value, level.unwrap_or_else(|| graph.depth(value.block())));
    }
    let is_access = |op: &Op| Transfer::of(*op).is_some() || op.get::<genx::Atomic>().is_some();
    for op in function.ops().into_iter().filter(|op| is_access(op) && op.operand(0).shape().lanes == 1) {
        b.set_operand(Use { user: op, index: 0 }, sorter.sort(op.operand(0), b.before(op)));
    }
    Ok(())
}

/// A sorted address, as what is computed and the constant that is added last.
pub fn without_constant(address: Value<'_>) -> (Value<'_>, i64) {
    let parts = inputs_of(AluOp::Add, address).and_then(|[base, offset]| Some((base, offset.splat_bits()?)));
    parts.map_or((address, 0), |(base, bits)| (base, address.shape().element.signed(bits)))
}

impl<'c> Sorter<'_, 'c> {
    fn sort(&self, address: Value<'c>, b: &Builder<'c>) -> Value<'c> {
        let (shape, mut terms, mut constant) = (address.shape(), vec![], 0);
        self.take_apart(Term { value: address, extension: None, factor: 1 }, DEPTH, &mut terms, &mut constant);
        terms.sort_by_key(|term| self.levels[&term.value]);
        let build = |Term { value, extension, factor }| {
            let value = extension.map_or(value, |extension| b.cast(extension, value, shape.element));
            if factor == 1 { value } else { b.alu_by(AluOp::Mul, value, factor) }
        };
        let sum = |terms: Vec<Term<'c>>| terms.into_iter().map(build).reduce(|x, y| b.add(x, y));
        let (uniform, others) = terms.into_iter().partition(|term| self.forms.is_uniform(term.value));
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
            View::Cast(genx::Cast { kind: kind @ (CastOp::Zext | CastOp::Sext), input }) if extension.is_none() => {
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
        let class = |value| (self.forms.varies(value), self.forms.is_uniform(value), self.levels[&value]);
        x.literal().is_some() || y.literal().is_some() || class(x) != class(y) || x.shape().element == Element::I64
    }
}
