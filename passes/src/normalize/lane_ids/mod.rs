//! Where launches count lanes, a thread stands for 16 of them and has the id of the first. That is right only if the
//! other 15 ids would have made no difference, so this follows all 16 until they are divided away or have an effect.

mod spread;

use indexmap::IndexSet;

use self::spread::Spread;
use super::FIRST_LANE;
use crate::{analysis::calls::CallGraph, idioms::inputs_of, prelude::*};

/// A value that may be spread in more ways than this is taken to be anything.
const MAX_SPREADS: usize = 4;

/// The ways in which a value, or each element of it, may be spread. `None` if it may differ between lanes in any way.
type Spreads = Option<Vec<Spread>>;

pub const PASS: Pass = Pass {
    name: "genx-check-lane-ids",
    summary: "Refuse a subgroup's kernel in which a lane's own id has an effect",
    options: &[],
    run: |context| context.edit(check),
};

fn check<'c>(module: Op<'c>, b: &Builder<'c>) -> Result<'c> {
    let functions = Function::all_in(module);
    let is_id = |op: &Op| op.attribute::<()>(FIRST_LANE).is_some();
    let ids: IndexSet<_> = functions.iter().flat_map(|function| function.ops()).filter(is_id).collect();
    ids.iter().for_each(|&id| b.remove_attribute(id, FIRST_LANE));
    if !ids.iter().any(|id| id.result().is_used()) {
        return Ok(());
    }
    let ops: Vec<_> = functions.iter().flat_map(|&function| Cfg::of(function).ops()).collect();
    let mut solver = Solver {
        calls: CallGraph::of(module),
        callers: FxHashMap::default(),
        spreads: FxHashMap::default(),
        pending: ops.iter().rev().copied().collect(),
        ids,
    };
    solver.start(&functions);
    while let Some(op) = solver.pending.pop() {
        solver.visit(op);
    }
    ops.into_iter().try_for_each(|op| solver.refuse_effect(op))
}

struct Solver<'c> {
    calls: CallGraph<'c>,
    callers: FxHashMap<Op<'c>, Vec<Op<'c>>>,
    ids: IndexSet<Op<'c>>,
    /// A value that nothing has reached yet has no entry.
    spreads: FxHashMap<Value<'c>, Spreads>,
    pending: IndexSet<Op<'c>>,
}

impl<'c> Solver<'c> {
    fn start(&mut self, functions: &[Function<'c>]) {
        for &function in functions {
            for &call in self.calls.calls_in(function) {
                self.calls
                    .targets(call)
                    .into_iter()
                    .for_each(|callee| self.callers.entry(callee.0).or_default().push(call));
            }
        }
        for function in functions.iter().filter(|function| !self.callers.contains_key(&function.0)).collect::<Vec<_>>()
        {
            function
                .entry()
                .arguments()
                .into_iter()
                .for_each(|argument| self.widen(argument, Some(vec![Spread::UNIFORM])));
        }
    }

    fn of(&self, value: Value<'c>) -> Spreads {
        self.spreads.get(&value).cloned().unwrap_or(Some(vec![]))
    }

    fn differs(&self, value: Value<'c>) -> bool {
        self.of(value).is_none_or(|spreads| !spreads.into_iter().all(Spread::is_uniform))
    }

    fn widen(&mut self, value: Value<'c>, more: Spreads) {
        let known = self.of(value);
        let widened = union([known.clone(), more]);
        if widened != known {
            self.spreads.insert(value, widened);
            self.pending.extend(value.uses().into_iter().map(|usage| usage.user));
        }
    }

    fn pass(&mut self, from: &[Value<'c>], to: Vec<Value<'c>>) {
        from.iter().zip(to).for_each(|(&from, to)| self.widen(to, self.of(from)));
    }

    /// The functions that a call may enter, if they are all in this module.
    fn callees(&self, call: Op<'c>) -> Option<Vec<Function<'c>>> {
        Some(self.calls.targets(call)).filter(|all| !all.is_empty() && all.iter().all(|it| !it.0.blocks().is_empty()))
    }

    fn visit(&mut self, op: Op<'c>) {
        match (op.get::<Terminator>(), op.get::<genx::Call>()) {
            (Some(Terminator::Return(values)), _) => {
                let calls = self.callers.get(&op.block().parent()).cloned().unwrap_or_default();
                calls.into_iter().for_each(|call| self.pass(&values, call.results()));
            }
            (Some(branch), _) => {
                branch.edges().iter().for_each(|edge| self.pass(&edge.arguments, edge.target.arguments()))
            }
            (_, Some(call)) if let Some(callees) = self.callees(op) => {
                callees.into_iter().for_each(|callee| self.pass(&call.arguments, callee.entry().arguments()));
            }
            _ => {
                let any =
                    || (!op.operands().into_iter().any(|operand| self.differs(operand))).then(|| vec![Spread::UNIFORM]);
                let spreads = self.derive(op).or_else(any);
                op.results().into_iter().for_each(|result| self.widen(result, spreads.clone()));
            }
        }
    }

    /// `None` also for an op of which nothing is known.
    fn derive(&self, op: Op<'c>) -> Spreads {
        let shape = op.optional_result()?.ty().shape()?;
        let pairs = |x, y| {
            let (xs, ys) = (self.of(x)?, self.of(y)?);
            Some(xs.into_iter().flat_map(move |x| ys.clone().into_iter().map(move |y| (x, y))))
        };
        let agree = |relation, x, y| {
            Some(pairs(x, y)?.all(|(x, y): (Spread, _)| x.compares_alike(relation, y))).filter(|&all| all)
        };
        let either = |values: &[Value<'c>]| union(values.iter().map(|&value| self.of(value)));
        match op.view() {
            _ if self.ids.contains(&op) => Some(vec![Spread::lane_id()]),
            View::Icmp(genx::Icmp { relation, lhs, rhs }) => agree(relation, lhs, rhs).map(|_| vec![Spread::UNIFORM]),
            _ if !shape.element.is_integer() || shape.element.bits() < 16 => None,
            View::Constant(genx::Constant { value }) => {
                union(value.lanes().map(|bits| Some(vec![Spread::constant(shape.element.signed(bits))])))
            }
            View::Cast(genx::Cast { kind: CastOp::Zext | CastOp::Sext | CastOp::Trunc, input })
            | View::Freeze(genx::Freeze { input }) => self.of(input),
            View::Read(genx::Read { source, index: None, .. }) => self.of(source),
            View::Write(genx::Write { base, part, index: None, mask: None, .. }) => either(&[base, part]),
            View::Shuffle(shuffle) => either(&shuffle.sources),
            View::Select(select) if is_rounding_down(&select) => self.of(select.on_false),
            View::Select(select) if !self.differs(select.condition) => either(&[select.on_true, select.on_false]),
            View::Alu(genx::Alu { kind, inputs, .. }) => match (kind, &inputs[..]) {
                (AluOp::Smin | AluOp::Smax, &[x, y]) => agree(IntRelation::Slt, x, y).and(either(&inputs)),
                (AluOp::Umin | AluOp::Umax, &[x, y]) => agree(IntRelation::Ult, x, y).and(either(&inputs)),
                (_, &[x, y]) => union(pairs(x, y)?.map(|(x, y)| Some(vec![compute(kind, x, y)?]))),
                _ => None,
            },
            _ => None,
        }
    }

    fn refuse_effect(&self, op: Op<'c>) -> Result<'c> {
        let (inputs, what) = match (op.get::<Terminator>(), op.get::<genx::Call>()) {
            (Some(Terminator::Branch(choice, _) | Terminator::Switch(choice, ..)), _) => (vec![choice], "this branch"),
            (_, Some(call)) if self.callees(op).is_some() => (Vec::from_iter(call.address), "this call"),
            (None, _) if !op.is_pure() => (op.operands(), "this access"),
            _ => return Ok(()),
        };
        if !inputs.into_iter().any(|input| self.differs(input)) {
            return Ok(());
        }
        Err(op.unsupported(format_args!(
            "{what} depends on a lane's own id, but at this `xegpu-op-level` a kernel runs once for 16 lanes; use \
             `gpu.subgroup_id` or divide the id by 16, or compile a kernel for single work-items at `lane` level"
        )))
    }
}

/// Whether this is how `floordivsi` corrects a negative quotient. Here all quotients are rounded down already.
fn is_rounding_down(&genx::Select { condition, on_true, on_false: quotient }: &genx::Select) -> bool {
    let is_inexact = || {
        let ([x, y], [inexact, _]) = (inputs_of(AluOp::Sdiv, quotient)?, inputs_of(AluOp::And, condition)?);
        let genx::Icmp { relation, lhs, rhs } = inexact.defined_by()?;
        Some(relation == IntRelation::Ne && inputs_of(AluOp::Mul, lhs)? == [quotient, y] && rhs == x)
    };
    let is_minus_one = |value: Value| value.splat_bits() == Some(value.shape().element.all_ones());
    inputs_of(AluOp::Add, on_true).is_some_and(|[x, y]| x == quotient && is_minus_one(y)) && is_inexact() == Some(true)
}

fn compute(kind: AluOp, x: Spread, y: Spread) -> Option<Spread> {
    use AluOp::*;
    let power = || y.as_constant().filter(|count| (0..63).contains(count)).map(|count| Spread::constant(1 << count));
    match kind {
        Add => x.add(y),
        Sub => x.sub(y),
        Mul => x.mul(y),
        Shl => x.mul(power()?),
        Lshr | Ashr => Some(x.divide(power()?)?[0]),
        Udiv | Sdiv => Some(x.divide(y)?[0]),
        Urem | Srem => Some(x.divide(y)?[1]),
        And => x.bitwise(y, |x, y| x & y),
        Or => x.bitwise(y, |x, y| x | y),
        Xor => x.bitwise(y, |x, y| x ^ y),
        _ => None,
    }
}

fn union(all: impl IntoIterator<Item = Spreads>) -> Spreads {
    let mut united: Vec<Spread> = vec![];
    for spread in all.into_iter().collect::<Option<Vec<_>>>()?.concat() {
        match united.iter_mut().find_map(|known| Some((known.merge(spread)?, known))) {
            Some((merged, known)) => *known = merged,
            None => united.push(spread),
        }
    }
    (united.len() <= MAX_SPREADS).then_some(united)
}
