//! Two changes to a work-item's loops, which spend most of their time waiting for loads.

use super::{each_kernel, forms::Forms, graph::Graph};
use crate::{
    access::transfer::Transfer,
    idioms::{inputs_of, replay},
    prelude::*,
};

/// So many rounds of a short loop run between two tests.
const COPIES: i64 = 4;
/// The most ops, and the most loads among them, in a loop that is short.
const MAX_OPS: usize = 32;
const MAX_LOADS: usize = 4;

pub const HOIST: Pass = Pass {
    name: "genx-hoist-loads",
    summary: "Load once what each round of a work-item's loop starts by loading",
    options: &[],
    run: |context| pass::each_function(context, hoist),
};

pub const UNROLL: Pass = Pass {
    name: "genx-unroll-short-loops",
    summary: "Run four rounds of a work-item's short loop at a time, so that their loads overlap",
    options: &[],
    run: |context| each_kernel(context, unroll),
};

fn is_plain_load(op: Op) -> bool {
    Transfer::of(op).is_some_and(|transfer| !transfer.is_store && !transfer.access.is_volatile)
}

fn is_hint(op: Op) -> bool {
    op.get::<genx::Unroll>().is_some()
}

fn hoist<'c>(function: Function<'c>, b: &Builder<'c>) -> Result<'c> {
    if !function.describes_work_item() {
        return Ok(());
    }
    let cfg = Graph::prepare(function, b)?.cfg;
    let may_write = |op: Op| !(op.is_pure() || is_plain_load(op) || is_hint(op) || !op.successors().is_empty());
    let writing = (0..cfg.blocks.len()).filter(|&number| cfg.blocks[number].ops().into_iter().any(may_write));
    let writing = FxHashSet::from_iter(writing.flat_map(|number| cfg.loops(number)));
    for header in (0..cfg.blocks.len()).filter(|it| cfg.loops(*it).last() == Some(it) && !writing.contains(it)) {
        let (ops, before) = (cfg.blocks[header].ops(), cfg.blocks[cfg.immediate_dominator(header)].terminator());
        let is_outside = |value: Value<'c>| value.block() != cfg.blocks[header];
        for op in ops.into_iter().filter(|&op| is_plain_load(op) || matches!(op.view(), View::Alu(_) | View::Cast(_))) {
            if op.operands().into_iter().all(is_outside) {
                b.move_before(op, before);
            }
        }
    }
    Ok(())
}

fn unroll<'c>(function: Function<'c>, lanes: u32, b: &Builder<'c>) -> Result<'c> {
    let graph = Graph::prepare(function, b)?;
    let forms = Forms::of(&graph, lanes, &[]);
    let short = graph.blocks.iter().filter(|&&block| is_short(block) && !forms.diverges(block));
    Vec::from_iter(short.filter_map(|&block| Counted::of(block))).into_iter().for_each(|counted| counted.unroll(b));
    function.ops().into_iter().filter(|&op| is_hint(op)).for_each(|op| b.erase(op));
    Ok(())
}

/// A loop that has a hint is unrolled as far as its author wants.
fn is_short(block: Block) -> bool {
    let ops = block.ops();
    let is_cheap = |op: &Op| op.is_pure() && op.get::<genx::Math>().is_none() || Transfer::of(*op).is_some();
    let loads = ops.iter().filter(|&&op| is_plain_load(op)).count();
    ops.len() <= MAX_OPS && (1..=MAX_LOADS).contains(&loads) && ops[..ops.len() - 1].iter().all(is_cheap)
}

/// A loop of one block, which adds `step` to a counter and goes on while that is in `relation` to `bound`.
struct Counted<'c> {
    body: Block<'c>,
    /// The place of the counter among the arguments.
    counter: usize,
    step: i64,
    relation: IntRelation,
    bound: Value<'c>,
    /// The edge back, and the one out.
    edges: [Edge<'c>; 2],
}

impl<'c> Counted<'c> {
    fn of(body: Block<'c>) -> Option<Self> {
        use IntRelation::*;
        let Terminator::Branch(condition, mut edges) = body.terminator().get()? else { return None };
        let genx::Icmp { mut relation, lhs, rhs } = condition.defined_by()?;
        if edges[0].target != body {
            edges.reverse();
            relation = relation.negated();
        }
        let (relation, next, bound) =
            if lhs.block() == body { (relation, lhs, rhs) } else { (relation.swapped(), rhs, lhs) };
        let [old, step] = inputs_of(AluOp::Add, next).filter(|_| edges[0].target == body && bound.block() != body)?;
        let counter = body.arguments().iter().position(|&it| it == old).filter(|&at| edges[0].arguments[at] == next)?;
        let step = i64::from(i16::try_from(step.splat_bits()?).ok().filter(|_| old.shape().element.bits() >= 32)?);
        let is_counted = matches!(relation, Slt | Sle | Ult | Ule) || relation == Ne && step == 1;
        is_counted.then_some(Self { body, counter, step, relation, bound, edges })
    }

    /// Whether the tests before the last of the copies surely let a round that starts with `counter` go on.
    fn has_rounds_left(&self, b: &Builder<'c>) -> impl Fn(Value<'c>) -> Value<'c> {
        use IntRelation::*;
        let (reach, element) = ((COPIES - 1) * self.step, self.bound.shape().element);
        let (relation, max, least) = match self.relation {
            Slt | Sle => (Slt, AluOp::Smax, element.signed(element.sign_bit())),
            _ => (Ult, AluOp::Umax, 0),
        };
        let limit = b.alu_by(AluOp::Sub, b.alu_by(max, self.bound, least + reach), reach);
        move |counter| b.icmp(relation, counter, limit)
    }

    fn unroll(self, b: &Builder<'c>) {
        let (body, [back, out]) = (self.body, &self.edges);
        let before = body.predecessors().into_iter().find(|&from| from != body).expect("a loop has a preheader");
        let (wide, first) = (b.block_after(before), before.edges().swap_remove(0).arguments);
        let has_rounds_left = self.has_rounds_left(b.before(before.terminator()));
        let either = |arguments: &Vec<_>, other| {
            let edges = [Edge { target: wide, arguments: arguments.clone() }, other];
            Terminator::Branch(has_rounds_left(arguments[self.counter]), edges)
        };
        let entry = either(&first, Edge { target: body, arguments: first.clone() });
        b.rebuild(before.terminator(), entry);

        let (mut values, ops) = (FxHashMap::default(), body.ops());
        let mut state = Vec::from_iter(body.arguments().iter().map(|it| b.add_argument(wide, it.shape())));
        let passed = |edge: &Edge<'c>, values: &FxHashMap<_, _>| {
            Vec::from_iter(edge.arguments.iter().map(|value| *values.get(value).unwrap_or(value)))
        };
        for _ in 0..COPIES {
            values = body.arguments().into_iter().zip(state).collect();
            replay(ops[..ops.len() - 1].iter().copied(), &mut values, b.at_end(wide));
            state = passed(back, &values);
        }
        let rest = b.block_after(wide);
        b.at_end(wide).op(either(&state, Edge { target: rest, arguments: vec![] }));
        let goes_on = b.at_end(rest).icmp(self.relation, state[self.counter], self.bound);
        let leaving = Edge { target: out.target, arguments: passed(out, &values) };
        b.op(Terminator::Branch(goes_on, [Edge { target: body, arguments: state }, leaving]));
    }
}
