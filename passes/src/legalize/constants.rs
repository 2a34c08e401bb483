//! Builds each constant that cannot be an immediate, near where it is needed.

use genx_visa::Mark;

use crate::{
    idioms::negation_of,
    marks::mark,
    planning::{
        constants::{Recipe, plan, plan_small_floats},
        pieces::PREDICATE_PART,
    },
    prelude::*,
};

pub const PASS: Pass = Pass {
    name: "genx-load-constants",
    summary: "Build each constant that cannot be an immediate from ones that can",
    options: Target::OPTIONS,
    run,
};

lowerings! {
    static PATTERNS(&Facts<'c>) = {
        "load-constant": genx::Constant => place,
        "load-undefined": genx::Undef => load_undefined,
    }
}

struct Facts<'c> {
    cfg: Cfg<'c>,
    has_packed_floats: bool,
}

fn run(context: &mut PassContext) -> Option<()> {
    // Without a device, it uses only what every device has.
    let has_packed_floats =
        crate::progress::Lowering::current().options.device.is_some_and(|device| device.packed_float_immediates);
    pass::each_function_with(context, PATTERNS, |function, b, set| {
        let facts = Facts { cfg: Cfg::of(function), has_packed_floats };
        // A walk would come to the constants that are built here.
        set.apply_to_each(facts.cfg.ops(), |rule, op| rule(op, b, &facts))
    })
}

/// Gives zeros, in a variable of their own so that the simulator can tell them from a zero that was meant.
fn load_undefined<'c>(op: Op<'c>, _: genx::Undef, b: &Builder<'c>, _: &Facts) {
    let shape = op.result().shape();
    for usage in op.result().uses().into_iter().filter(|&usage| !may_stay_undefined(usage)) {
        let input = load(&Literal::splat(shape, 0), mark(b.before(usage.user), Mark::Undefined));
        b.set_operand(usage, if shape.is_mask() { input } else { b.value(genx::Freeze { input }, shape) });
    }
}

fn may_stay_undefined(Use { user, index }: Use) -> bool {
    match user.get() {
        Some(Terminator::Branch(..) | Terminator::Switch(..)) => index > 0,
        Some(_) => true,
        None => index == 0 && user.get::<genx::Write>().is_some(),
    }
}

fn place<'c>(op: Op<'c>, constant: genx::Constant, b: &Builder<'c>, facts: &Facts<'c>) {
    let (literal, shape) = (&constant.value, op.result().shape());
    let (mut shared, mut twins, mut selects, uses) = (vec![], vec![], vec![], op.result().uses());
    for (twin, usage) in uses.iter().map(|&usage| (earlier_twin(usage), usage)).collect::<Vec<_>>() {
        match usage.user.view() {
            _ if let Some(twin) = twin.filter(|_| shape.is_mask() || literal.as_splat().is_some()) => {
                twins.push((usage, twin));
            }
            View::Alu(_) if usage.index == 1 && negation_of(usage.user.result()).is_some() => {}
            View::Select(_) if shape.is_mask() && usage.index == 0 => selects.push(usage),
            // Flag registers are few, and one instruction sets them.
            _ if shape.is_mask() => load_at(usage, literal, b),
            _ if literal.as_splat().is_none() => shared.push(usage),
            // An instruction of three sources has room for 16 bits of immediate.
            View::Alu(genx::Alu { kind: AluOp::Fma, .. }) | View::Dp4a(_) | View::Bfn(_) => shared.push(usage),
            View::Alu(_) | View::Icmp(_) | View::Fcmp(_) | View::Select(_) => {}
            _ => load_at(usage, literal, b),
        }
    }
    load_for_selects(&selects, literal, b);
    twins.into_iter().for_each(|(usage, twin)| b.set_operand(usage, twin.user.operand(twin.index)));
    let Some(first) = first_place_outside_loops(&shared, &facts.cfg) else { return };
    let loaded = match literal.as_splat() {
        Some(bits) => {
            let scalar = b.before(first).constant(Literal::splat(shape.with_lanes(1), bits));
            b.value(genx::Read { source: scalar, region: Region::strided(0, shape.lanes, 0), index: None }, shape)
        }
        None if is_offsets(literal, &shared) => load_offsets(literal, b.before(first)),
        None if facts.has_packed_floats => load_floats(literal, b.before(first)),
        None => load(literal, b.before(first)),
    };
    shared.into_iter().for_each(|usage| b.set_operand(usage, loaded));
}

/// For an argument on a branch's second edge, or on the jump that ends a block which only the branch leads to, the
/// operand that gives the same value to the branch's other edge. If they share one load, a loop's start value and what its
/// result is when it is skipped can share a variable.
fn earlier_twin(Use { user, index }: Use) -> Option<Use> {
    let value = user.operand(index);
    let (branch, other, before) = match user.get()? {
        Terminator::Branch(_, [first, second]) => {
            (user, 0, second.arguments[..index.checked_sub(1 + first.arguments.len())?].to_vec())
        }
        Terminator::Jump(edge) => {
            let [from] = user.block().predecessors().try_into().ok()?;
            (from.terminator(), usize::from(from.successors()[0] == user.block()), edge.arguments[..index].to_vec())
        }
        _ => return None,
    };
    let Terminator::Branch(_, edges) = branch.get()? else { return None };
    let start = 1 + other * edges[0].arguments.len();
    let mut same = (start..).zip(&edges[other].arguments).filter(|&(_, &argument)| argument == value);
    let twin = Use { user: branch, index: same.nth(before.iter().filter(|&&argument| argument == value).count())?.0 };
    // A twin must be loaded itself, not wait for another.
    earlier_twin(twin).or(Some(twin))
}

fn load_at<'c>(usage: Use<'c>, literal: &Literal, b: &Builder<'c>) {
    b.set_operand(usage, load(literal, b.before(usage.user)));
}

/// Selects share their condition if they are close, and nothing between them needs a flag register.
fn load_for_selects<'c>(selects: &[Use<'c>], literal: &Literal, b: &Builder<'c>) {
    const MAX_OPS_BETWEEN: usize = 16;
    let waiting = FxHashSet::from_iter(selects.iter().map(|usage| usage.user));
    let has_flags = |op: &Op| {
        op.operands()
            .into_iter()
            .chain(op.results())
            .any(|value| value.ty().shape().is_some_and(|shape| shape.is_mask()))
    };
    let follower = |select: Op<'c>| {
        let mut later = std::iter::successors(select.next(), |op| op.next()).take(MAX_OPS_BETWEEN);
        later.find(has_flags).filter(|op| waiting.contains(op)).map(|next| (select, next))
    };
    let followers: FxHashMap<_, _> = selects.iter().filter_map(|usage| follower(usage.user)).collect();
    let led = FxHashSet::from_iter(followers.values());
    for first in selects.iter().map(|usage| usage.user).filter(|select| !led.contains(select)) {
        let condition = load(literal, b.before(first));
        for user in std::iter::successors(Some(first), |select| followers.get(select).copied()) {
            b.set_operand(Use { user, index: 0 }, condition);
        }
    }
}

/// The last op that comes before all of `uses` and is in no loop.
fn first_place_outside_loops<'c>(uses: &[Use<'c>], cfg: &Cfg<'c>) -> Option<Op<'c>> {
    let blocks = uses.iter().filter_map(|usage| cfg.number(usage.user.block()));
    let mut number = blocks.reduce(|a, b| cfg.common_dominator(a, b))?;
    while let Some(header) = cfg.loops(number).outwards().last() {
        number = cfg.immediate_dominator(header);
    }
    let block = cfg.blocks[number];
    let users = uses.iter().map(|usage| usage.user).filter(|user| user.block() == block);
    Some(users.fold(block.terminator(), |x, y| if x.is_before(y) { x } else { y }))
}

/// Whether these are qwords that are only added, and whose high halves are zero.
fn is_offsets(literal: &Literal, uses: &[Use]) -> bool {
    let is_added =
        |usage: &Use| usage.index == 1 && usage.user.get::<genx::Alu>().is_some_and(|it| it.kind == AluOp::Add);
    literal.shape().element == Element::I64 && literal.lanes().all(|bits| bits >> 32 == 0) && uses.iter().all(is_added)
}

/// A sum of qwords extends dwords itself.
fn load_offsets<'c>(literal: &Literal, b: &Builder<'c>) -> Value<'c> {
    let dwords = Literal::from_fn(literal.shape().with_element(Element::I32), |lane| literal.lane(lane));
    b.cast(CastOp::Zext, super::pitches::spaced(load(&dwords, b), b), Element::I64)
}

fn load_floats<'c>(literal: &Literal, b: &Builder<'c>) -> Value<'c> {
    match plan_small_floats(literal) {
        Some(recipe) => follow(recipe, literal, b, load_floats),
        None => load(literal, b),
    }
}

fn load<'c>(literal: &Literal, b: &Builder<'c>) -> Value<'c> {
    let shape = literal.shape();
    if shape.is_mask() {
        let part = |start| {
            Literal::from_fn(shape.with_lanes(PREDICATE_PART.min(shape.lanes - start)), |lane| {
                literal.lane(start + lane)
            })
        };
        return b.concat(
            &(0..shape.lanes).step_by(PREDICATE_PART as usize).map(|start| b.constant(part(start))).collect::<Vec<_>>(),
        );
    }
    follow(plan(literal), literal, b, load)
}

type Load<'c> = fn(&Literal, &Builder<'c>) -> Value<'c>;

/// `load` gives the simpler constants that the recipe names.
fn follow<'c>(recipe: Recipe, literal: &Literal, b: &Builder<'c>, load: Load<'c>) -> Value<'c> {
    let shape = literal.shape();
    match recipe {
        Recipe::Immediate => b.constant(literal.clone()),
        Recipe::Bitcast(other) => b.bitcast(load(&other, b), shape.element),
        Recipe::Repeat(unit) => b.read(load(&unit, b), Region::run(0, unit.shape().lanes), shape.lanes),
        Recipe::Continue { head, delta } => continued(&head, delta, shape, b, load),
        Recipe::Scale { small, scale, base } => {
            let apply = |value, (kind, operand, neutral)| {
                if operand == neutral { value } else { b.alu_by(kind, value, operand as i64) }
            };
            [(AluOp::Mul, scale, 1), (AluOp::Add, base, 0)].into_iter().fold(load(&small, b), apply)
        }
        Recipe::Truncate(words) => b.cast(CastOp::Trunc, load(&words, b), Element::I8),
        Recipe::Extend(narrow) => b.cast(CastOp::Zext, load(&narrow, b), shape.element),
        Recipe::Interleave(halves) => b.bitcast(b.interleave(&halves.map(|half| load(&half, b))), Element::I64),
        Recipe::Concatenate(parts) => b.concat(&parts.iter().map(|part| load(part, b)).collect::<Vec<_>>()),
        Recipe::Patch { fill } => {
            let base = fill.map_or_else(|| b.undef(shape), |bits| b.int(shape, bits as i64));
            let patches = (0..).zip(literal.lanes()).filter(|&(_, bits)| Some(bits) != fill);
            patches.fold(base, |whole, (lane, bits)| b.insert(whole, b.int(shape.with_lanes(1), bits as i64), lane))
        }
    }
}

/// `head`, and then its lanes again with `delta` added, as far as `shape` goes. A head that is itself continued stays in place.
fn continued<'c>(head: &Literal, delta: u64, shape: Shape, b: &Builder<'c>, load: Load<'c>) -> Value<'c> {
    let (mut steps, mut head, mut end) = (vec![], head.clone(), (shape.lanes, delta));
    while let Recipe::Continue { head: shorter, delta } = plan(&head) {
        steps.push(std::mem::replace(&mut end, (head.shape().lanes, delta)));
        head = shorter;
    }
    let first = (b.insert(b.undef(shape), load(&head, b), 0), head.shape().lanes);
    let go_on = |(whole, start), (end, delta): (u32, u64)| {
        (b.insert(whole, b.alu_by(AluOp::Add, b.slice(whole, 0, end - start), delta as i64), start), end)
    };
    std::iter::once(end).chain(steps.into_iter().rev()).fold(first, go_on).0
}
