//! Strength reduction: an address that grows by the same amount in each round goes round its loop, and costs one addition.

use indexmap::IndexMap;

use super::without_constant;
use crate::{
    access::{address::advance, transfer::Transfer},
    idioms::inputs_of,
    optimize::{
        hoist::preheader,
        vectorize::{Variation, each_with_variation},
    },
    prelude::*,
    progress::Lowering,
    subgroup::{NO_SIGNED_WRAP, NO_UNSIGNED_WRAP, extends_by_parts},
};

/// How many ops deep an address is taken apart.
const DEPTH: u32 = 12;
/// The most addresses that go round one loop. One that varies between lanes counts four times.
const MAX_CARRIED: u32 = 16;

pub const PASS: Pass = Pass {
    name: "genx-step-addresses",
    summary: "Advance the addresses in loops from round to round",
    options: &[],
    run: |context| each_with_variation(context, run),
};

/// A value in the first round, and what each round adds.
#[derive(Clone, Copy)]
struct Progression<'c> {
    start: Value<'c>,
    step: Option<Value<'c>>,
}

struct Loop<'a, 'c> {
    /// It builds before the loop.
    b: &'a Builder<'c>,
    cfg: &'a Cfg<'c>,
    header: usize,
    /// The preheader and the latch.
    sources: [Block<'c>; 2],
    /// The type of the addresses that it is asked about.
    element: Element,
    known: FxHashMap<(Value<'c>, Option<CastOp>, Element), Option<Progression<'c>>>,
}

fn run<'c>(function: Function<'c>, variation: &Variation<'c>, b: &Builder<'c>) {
    let cfg = Cfg::of(function);
    for header in 0..cfg.blocks.len() {
        sources_of(header, &cfg).into_iter().for_each(|[from, _]| _ = preheader(from, cfg.blocks[header], b));
    }
    let cfg = &Cfg::of(function);
    let mut loops = IndexMap::<usize, IndexMap<Value, Vec<(Op, i64)>>>::new();
    for (number, block) in cfg.blocks.iter().enumerate() {
        let Some(header) = cfg.loops(number).innermost() else { continue };
        // A private array is promoted by what is known of its offsets.
        let is_access =
            |&op: &Op| Transfer::of(op).is_some_and(|it| it.is_contiguous() && it.access.space != Space::Private);
        for op in block.ops().into_iter().filter(is_access) {
            let (base, offset) = without_constant(op.operand(0));
            loops.entry(header).or_default().entry(base).or_default().push((op, offset));
        }
    }
    for (header, bases) in loops {
        let Some(sources) = sources_of(header, cfg) else { continue };
        let (mut rounds, mut room) =
            (Loop { b, cfg, header, sources, element: Element::I64, known: FxHashMap::default() }, MAX_CARRIED);
        for (base, accesses) in bases {
            let Some(left) = room.checked_sub(if variation.varies(base) { 4 } else { 1 }) else { continue };
            let Some(carried) = rounds.carry(base) else { continue };
            room = left;
            for (user, offset) in accesses {
                b.set_operand(Use { user, index: 0 }, advance(b.before(user), carried, offset));
            }
        }
    }
    for op in function.ops() {
        [NO_SIGNED_WRAP, NO_UNSIGNED_WRAP]
            .into_iter()
            .filter(|&promise| op.attribute::<()>(promise).is_some())
            .for_each(|promise| b.remove_attribute(op, promise));
    }
}

/// The block that leads into a loop and its latch, if there is one edge from each.
fn sources_of<'c>(header: usize, cfg: &Cfg<'c>) -> Option<[Block<'c>; 2]> {
    let [entry, latch] = cfg.predecessors[header][..] else { return None };
    (entry < header && cfg.loops(latch).contains(header)).then(|| [entry, latch].map(|from| cfg.blocks[from]))
}

impl<'c> Loop<'_, 'c> {
    /// A value that goes round the loop, and equals `address`.
    fn carry(&mut self, address: Value<'c>) -> Option<Value<'c>> {
        let (b, header) = (self.b.before(self.sources[0].terminator()), self.cfg.blocks[self.header]);
        address.definition()?;
        self.element = address.shape().element;
        let Progression { start, step: Some(step) } = self.progression(address, None, DEPTH)? else { return None };
        let carried = b.add_argument(header, address.shape());
        let steps_first = Lowering::current().options.device.is_some_and(|device| device.waits_to_overwrite_payloads);
        let start = if steps_first { b.sub(start, step) } else { start };
        let next =
            if steps_first { b.at_start(header) } else { b.before(self.sources[1].terminator()) }.add(carried, step);
        for (from, value) in self.sources.into_iter().zip([start, next]) {
            b.change_terminator(from, |end| {
                end.edges_mut()
                    .iter_mut()
                    .filter(|edge| edge.target == header)
                    .for_each(|edge| edge.arguments.push(value));
            });
        }
        Some(if steps_first { next } else { carried })
    }

    /// That of `value` after an `extension`.
    fn progression(&mut self, value: Value<'c>, extension: Option<CastOp>, depth: u32) -> Option<Progression<'c>> {
        let key = (value, extension, self.element);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        // A step that depends on its own counter finds this.
        self.known.insert(key, None);
        let found = self.derive(value, extension, depth.checked_sub(1)?);
        self.known.insert(key, found);
        found
    }

    fn invariant(&mut self, value: Value<'c>, depth: u32) -> Option<Value<'c>> {
        self.progression(value, None, depth).filter(|it| it.step.is_none()).map(|it| it.start)
    }

    fn derive(&mut self, value: Value<'c>, extension: Option<CastOp>, depth: u32) -> Option<Progression<'c>> {
        let (b, element) = (self.b, self.element);
        let extended = |value| extension.map_or(value, |extension| b.cast(extension, value, element));
        if !self.cfg.loops(self.cfg.number(value.block())?).contains(self.header) {
            return Some(Progression { start: extended(value), step: None });
        }
        let Some(op) = value.definition() else {
            let [first, next] = self.ends_of(value)?;
            let [x, y] = inputs_of(AluOp::Add, next).filter(|terms| terms.contains(&value))?;
            extends_by_parts(next.definition()?, extension).then_some(())?;
            let step = self.invariant(if x == value { y } else { x }, depth)?;
            return Some(Progression { start: extended(first), step: Some(extended(step)) });
        };
        match op.view() {
            View::Cast(genx::Cast { kind: kind @ (CastOp::Zext | CastOp::Sext), input })
                if extension.is_none() && value.shape() == element.scalar() && !input.shape().is_mask() =>
            {
                self.progression(input, Some(kind), depth)
            }
            View::Alu(genx::Alu {
                kind: kind @ (AluOp::Add | AluOp::Sub | AluOp::Mul | AluOp::Shl), inputs, ..
            }) if extends_by_parts(op, extension) => {
                let [x, y] = [0, 1].map(|index| self.progression(inputs[index], extension, depth));
                combine(b, kind, x?, y?)
            }
            View::Alu(_) | View::Cast(_) | View::Constant(_) | View::Launch(_) => {
                let inputs: Option<Vec<_>> = op.operands().into_iter().map(|it| self.invariant(it, depth)).collect();
                Some(Progression { start: extended(b.copy_with(op, &inputs?, value.shape())), step: None })
            }
            _ => None,
        }
    }

    /// What an argument of the header gets from before the loop, and from the latch.
    fn ends_of(&self, argument: Value<'c>) -> Option<[Value<'c>; 2]> {
        let header = self.cfg.blocks[self.header];
        let position = header.arguments().iter().position(|&it| it == argument)?;
        let [first, next] = self.sources.map(|from| from.edges().into_iter().find(|edge| edge.target == header));
        Some([first?.arguments[position], next?.arguments[position]])
    }
}

fn combine<'c>(b: &Builder<'c>, kind: AluOp, x: Progression<'c>, y: Progression<'c>) -> Option<Progression<'c>> {
    let step = match (kind, x.step, y.step) {
        (_, None, None) => None,
        (AluOp::Add | AluOp::Sub, Some(x), Some(y)) => Some(b.alu(kind, &[x, y])),
        (AluOp::Add | AluOp::Sub, Some(step), None) | (AluOp::Add, None, Some(step)) => Some(step),
        (AluOp::Sub, None, Some(step)) => Some(b.neg(step)),
        (_, Some(step), None) => Some(b.alu(kind, &[step, y.start])),
        (AluOp::Mul, None, Some(step)) => Some(b.alu(kind, &[step, x.start])),
        _ => return None,
    };
    Some(Progression { start: b.alu(kind, &[x.start, y.start]), step })
}
