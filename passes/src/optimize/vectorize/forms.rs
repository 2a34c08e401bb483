//! How each value of a work-item differs between the lanes of a thread.

use genx_dialects::{Coordinate, SubgroupQuery};

use super::{graph::Graph, serial::takes_turns};
use crate::{planning::arms::Plan, prelude::*, subgroup::is_done_once};

/// After so many rounds of finding more divergent branches, all block arguments are taken to vary.
const MAX_ROUNDS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Lane `l` has `first + l * step`, in wrapping arithmetic, and so many low bits of `first` are `zeros`. Only a scalar
    /// integer has a step other than 0.
    Steps {
        step: i64,
        zeros: u32,
    },
    Varies,
}

impl Form {
    const UNIFORM: Self = Self::Steps { step: 0, zeros: 0 };

    fn steps(self) -> Option<(i64, u32)> {
        if let Self::Steps { step, zeros } = self { Some((step, zeros)) } else { None }
    }

    fn or(self, other: Self) -> Self {
        match (self.steps(), other.steps()) {
            (Some((step, x)), Some((same, y))) if step == same => Self::Steps { step, zeros: x.min(y) },
            _ => Self::Varies,
        }
    }
}

pub struct Forms<'c> {
    pub lanes: u32,
    pub plan: Plan,
    /// A value that is undefined has no entry.
    forms: FxHashMap<Value<'c>, Form>,
}

impl<'c> Forms<'c> {
    /// Some values are known to be `varying`. A `genx.alloca` that is not among them is the thread's.
    pub fn of(graph: &Graph<'c>, lanes: u32, varying: &[Value<'c>]) -> Self {
        let mut diverges = vec![false; graph.blocks.len()];
        let arguments = graph.blocks[0].arguments().into_iter().map(|argument| (argument, Form::UNIFORM));
        let forms = arguments.chain(varying.iter().map(|&value| (value, Form::Varies))).collect();
        let mut known = Self { lanes, plan: Plan::of(&graph.flow, &diverges), forms };
        for round in 1.. {
            known.settle(graph);
            let now: Vec<_> = graph.blocks.iter().map(|&block| known.diverges(block)).collect();
            if now == diverges {
                break;
            }
            (known.plan, diverges) = (Plan::of(&graph.flow, &now), now);
            if round == MAX_ROUNDS {
                let arguments = graph.blocks[1..].iter().flat_map(|block| block.arguments());
                known.forms.extend(arguments.map(|argument| (argument, Form::Varies)));
            }
        }
        known
    }

    pub fn form(&self, value: Value<'c>) -> Form {
        self.forms.get(&value).copied().unwrap_or(Form::UNIFORM)
    }

    /// By how much it grows from lane to lane, if that is a constant.
    pub fn step(&self, value: Value<'c>) -> Option<i64> {
        self.form(value).steps().map(|(step, _)| step)
    }

    pub fn is_uniform(&self, value: Value<'c>) -> bool {
        self.step(value) == Some(0)
    }

    pub fn varies(&self, value: Value<'c>) -> bool {
        self.form(value) == Form::Varies
    }

    pub fn has_uniform_operands(&self, op: Op<'c>) -> bool {
        op.operands().into_iter().all(|operand| self.is_uniform(operand))
    }

    pub fn diverges(&self, block: Block<'c>) -> bool {
        let end = block.terminator();
        end.successors().len() > 1 && !self.is_uniform(end.operand(0))
    }

    /// Whether the lanes grow without a wrap, with a sign or without.
    pub fn rises(&self, value: Value<'c>) -> bool {
        self.lane_bits(value).is_some_and(|bits| bits < value.shape().element.bits())
    }

    /// How many low bits the lanes differ in, if the first has only zeros there.
    fn lane_bits(&self, value: Value<'c>) -> Option<u32> {
        let (step, zeros) = self.form(value).steps()?;
        let reach = u64::try_from(step).ok()?.checked_mul((self.lanes - 1).into())?;
        Some(u64::BITS - reach.leading_zeros()).filter(|&bits| bits <= zeros)
    }

    /// Starts from the best case for loop-carried values. A loop settles before what follows it is looked at.
    fn settle(&mut self, graph: &Graph<'c>) {
        let (mut place, mut deposits) = (0, FxHashMap::default());
        while let Some(&block) = graph.blocks.get(place) {
            for op in block.ops().into_iter().filter(|op| op.optional_result().is_some_and(|it| !it.is_undef())) {
                let form = self.derive(op);
                op.results().into_iter().for_each(|result| _ = self.widen(result, form));
            }
            let mut next = place + 1;
            for edge in block.edges() {
                let target = graph.place(edge.target);
                let left = self.plan.left_by(place, target).filter(|&arm| !self.plan.is_way_back(arm, target));
                let loops =
                    left.into_iter().flat_map(|arm| self.plan.spans_left(arm, target)).filter(|span| span.is_loop);
                let rounds = loops.last().map(|span| span.blocks.clone()).unwrap_or_default();
                for (parameter, argument) in edge.target.arguments().into_iter().zip(edge.arguments) {
                    if argument.is_undef() {
                        continue;
                    }
                    // Lanes that wait for a block may have come in different ways, or in different rounds.
                    let (first, is_mixed, waits) = deposits.entry(parameter).or_insert((argument, false, false));
                    *is_mixed |= *first != argument || rounds.contains(&graph.place(argument.block()));
                    *waits |= left.is_some();
                    let form =
                        if *is_mixed && *waits { Some(Form::Varies) } else { self.forms.get(&argument).copied() };
                    if form.is_some_and(|form| self.widen(parameter, form)) {
                        next = next.min(target);
                    }
                }
            }
            place = next;
        }
    }

    /// Returns whether that has changed anything.
    fn widen(&mut self, value: Value<'c>, form: Form) -> bool {
        let widened = self.forms.get(&value).map_or(form, |known| known.or(form));
        self.forms.insert(value, widened) != Some(widened)
    }

    fn derive(&self, op: Op<'c>) -> Form {
        let uniform_if = |holds| if holds { Form::UNIFORM } else { Form::Varies };
        match op.view() {
            View::Subgroup(genx::Subgroup { query: SubgroupQuery::Lane }) => Form::Steps { step: 1, zeros: u64::BITS },
            View::Launch(launch) => uniform_if(launch.coordinate != Coordinate::LocalId || is_done_once(op)),
            View::IsActive(_) | View::Share(_) | View::Atomic(_) => Form::Varies,
            View::Exchange(genx::Exchange { value, lane }) => {
                uniform_if(self.is_uniform(value) || self.is_uniform(lane))
            }
            View::Combine(combine) => uniform_if(!combine.scan),
            View::Ballot(_) | View::Pool(_) => Form::UNIFORM,
            _ if takes_turns(op) => Form::Varies,
            view => self.of_integer(op.result(), view).unwrap_or_else(|| uniform_if(self.has_uniform_operands(op))),
        }
    }

    /// `None` if nothing but its operands' uniformity tells of it.
    fn of_integer(&self, result: Value<'c>, view: View<'c>) -> Option<Form> {
        let Shape { element, lanes: 1 } = result.shape() else { return None };
        let (step, zeros) = match view {
            View::Icmp(genx::Icmp { relation, lhs, rhs }) => {
                return self.agree(relation, lhs, rhs).then_some(Form::UNIFORM);
            }
            _ if element.is_float() || element == Element::I1 => return None,
            View::Constant(constant) => (0, constant.value.lane(0).trailing_zeros()),
            View::Cast(genx::Cast { kind: CastOp::Trunc, input }) | View::Freeze(genx::Freeze { input }) => {
                self.form(input).steps()?
            }
            View::Cast(genx::Cast { kind: CastOp::Zext | CastOp::Sext, input }) if self.rises(input) => {
                self.form(input).steps()?
            }
            View::Select(select) if self.is_uniform(select.condition) => {
                return Some(self.form(select.on_true).or(self.form(select.on_false)));
            }
            View::Alu(genx::Alu { kind, inputs, .. }) => self.compute(kind, inputs.try_into().ok()?)?,
            _ => return None,
        };
        Some(Form::Steps { step: element.signed(step as u64), zeros: zeros.min(u64::BITS) })
    }

    fn compute(&self, kind: AluOp, [x, y]: [Value<'c>; 2]) -> Option<(i64, u32)> {
        use AluOp::*;
        let ((step, zeros), (y_step, y_zeros), constant) =
            (self.form(x).steps()?, self.form(y).steps()?, y.splat_bits());
        let count = constant.filter(|&count| count < x.shape().element.bits().into()).map(|count| count as u32);
        // Whether `y` is the same in all lanes, and a multiple of the block that those of `x` lie in.
        let is_coarse = y_step == 0 && self.lane_bits(x).is_some_and(|bits| bits <= y_zeros);
        match kind {
            Add => Some((step.wrapping_add(y_step), zeros.min(y_zeros))),
            Sub => Some((step.wrapping_sub(y_step), zeros.min(y_zeros))),
            Mul if step == 0 && y_step == 0 => Some((0, zeros + y_zeros)),
            Mul => Some((step.wrapping_mul(constant? as i64), zeros + y_zeros)),
            Shl => Some((step << count?, zeros + count?)),
            Lshr | Ashr if self.rises(x) && self.lane_bits(x)? <= count? => Some((0, zeros.saturating_sub(count?))),
            Udiv if is_coarse => Some((0, 0)),
            And if is_coarse => Some((0, zeros.max(y_zeros))),
            And if constant?.trailing_ones() >= self.lane_bits(x)? => Some((step, zeros)),
            Or | Xor | Urem if is_coarse => Some((step, zeros.min(y_zeros))),
            Or if step == 0 && self.lane_bits(y)? <= zeros => Some((y_step, zeros.min(y_zeros))),
            // It sets bits that are zero in every lane.
            Or if u64::BITS - constant?.leading_zeros() <= zeros.min(step.trailing_zeros()) => {
                Some((step, y_zeros.min(zeros)))
            }
            _ => None,
        }
    }

    /// Whether all lanes are on one side of a bound.
    fn agree(&self, relation: IntRelation, lhs: Value<'c>, rhs: Value<'c>) -> bool {
        use IntRelation::*;
        let (value, bound) = match relation {
            Slt | Sge | Ult | Uge => (lhs, rhs),
            Sgt | Sle | Ugt | Ule => (rhs, lhs),
            Eq | Ne => return self.step(lhs).is_some() && self.step(lhs) == self.step(rhs),
        };
        let is_coarse = |bits| matches!(self.form(bound), Form::Steps { step: 0, zeros } if bits <= zeros);
        self.rises(value) && self.lane_bits(value).is_some_and(is_coarse)
    }
}
