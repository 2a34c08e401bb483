//! Which loops are unrolled, and how far. Sizes are in instructions, by an estimate from the sizes of values.

use std::cell::OnceCell;

use super::{
    count::{Count, Countable},
    natural::NaturalLoop,
};
use crate::{access::transfer::Transfer, idioms::inputs_of, prelude::*};

/// The largest that a loop becomes for the sake of its indices, and just to save its counting.
const MAX_FOR_INDICES: usize = 4096;
const MAX_FOR_SPEED: usize = 512;
/// The timing model's cost of a round's comparison and jump.
const BRANCH: usize = 3;
/// Unrolling pays if counting takes at least this part of a round.
const WORTHWHILE_SHARE: usize = 8;
/// The ops that a function grows by without being asked.
const MAX_UNASKED_OPS: usize = 20_000;

#[derive(Clone, Copy)]
pub enum Plan<'c> {
    /// No loop is left.
    Full(Count<'c>),
    /// A loop with so many copies of the body.
    Partial(usize, Option<Count<'c>>),
}

/// The ops that unrolling has added to a function.
#[derive(Default)]
pub struct Budget {
    asked: usize,
    unasked: usize,
}

pub struct Chooser<'a, 'c> {
    cfg: &'a Cfg<'c>,
    target: Option<&'a Target>,
    countable: OnceCell<Countable<'c>>,
}

impl<'a, 'c> Chooser<'a, 'c> {
    pub fn new(cfg: &'a Cfg<'c>, target: Option<&'a Target>) -> Self {
        Self { cfg, target, countable: OnceCell::new() }
    }

    pub fn choose(&self, natural: &NaturalLoop<'c>, budget: &mut Budget) -> Option<Plan<'c>> {
        let asked = natural.hints.first().and_then(|hint| hint.get::<genx::Unroll>()).map(|hint| hint.count as usize);
        if asked == Some(1)
            || asked.is_none() && self.target.is_none()
            || natural.ops().any(|op| !op.entries().is_empty())
        {
            return None;
        }
        let count = Count::of(natural, self.cfg);
        let (plan, spent, most) = match asked {
            Some(copies) => {
                (self.as_asked(natural, copies, count)?, &mut budget.asked, limits::UNROLLED_OPS.most as usize)
            }
            None => (self.if_it_pays(natural, count?, self.target?)?, &mut budget.unasked, MAX_UNASKED_OPS),
        };
        let (Plan::Full(Count { rounds: copies, .. }) | Plan::Partial(copies, _)) = plan;
        let total = *spent + (copies - 1) * natural.ops().count();
        if total > most {
            self.explain(natural, format_args!("the function would grow by more than {most} ops"));
            return None;
        }
        *spent = total;
        Some(plan)
    }

    fn as_asked(&self, natural: &NaturalLoop<'c>, copies: usize, count: Option<Count<'c>>) -> Option<Plan<'c>> {
        match count {
            // A loop that tests first reaches its test once more than its body.
            Some(count) if copies == 0 || count.rounds <= copies + usize::from(count.block != natural.latches[0]) => {
                Some(Plan::Full(count))
            }
            None if copies == 0 => {
                self.explain(natural, "its number of rounds is not known");
                None
            }
            // A later sweep may yet find the count.
            None if self.target.is_none() => None,
            _ => Some(Plan::Partial(copies, count)),
        }
    }

    fn explain(&self, natural: &NaturalLoop<'c>, reason: impl std::fmt::Display) {
        if let Some(hint) = natural.hints.first().filter(|_| self.target.is_some()) {
            hint.location().remark(format_args!("this loop is not unrolled: {reason}"));
        }
    }

    /// What a work-item adds to the start of a private array for an access. Such an array is promoted later.
    fn private_offset(op: Op<'c>) -> Option<Value<'c>> {
        let [array, offset] = inputs_of(AluOp::Add, Transfer::of(op)?.address)?;
        array
            .defined_by::<genx::Alloca>()
            .filter(|_| Function(op.block().parent()).describes_work_item())
            .map(|_| offset)
    }

    fn if_it_pays(&self, natural: &NaturalLoop<'c>, count: Count<'c>, target: &Target) -> Option<Plan<'c>> {
        let countable = self.countable.get_or_init(|| Countable::of(self.cfg));
        let (mut counting, mut work, mut has_indices) = (BRANCH, 0, false);
        let mut changing = FxHashSet::from_iter(natural.header().arguments());
        for op in natural.ops() {
            if op.operands().iter().any(|operand| changing.contains(operand)) {
                changing.extend(op.results());
            }
            let index = match op.view() {
                View::Read(read) => read.index,
                View::Write(write) => write.index,
                _ => Self::private_offset(op),
            };
            has_indices |= index.is_some_and(|index| countable.has(index) && changing.contains(&index));
            let folds = op.optional_result().is_some_and(|result| countable.has(result) && result.shape().lanes == 1);
            *(if folds { &mut counting } else { &mut work }) += instructions(op, target.device.grf_bytes);
        }
        let is_short = natural.inner_headers.is_empty() && counting * WORTHWHILE_SHARE >= counting + work;
        let most = if has_indices { MAX_FOR_INDICES } else { MAX_FOR_SPEED * usize::from(is_short) };
        (count.rounds == 1 || count.rounds * work.max(1) <= most).then_some(Plan::Full(count))
    }
}

/// An instruction takes two registers, and most regions cost none.
pub fn instructions(op: Op, grf_bytes: u32) -> usize {
    let widest = match op.view() {
        View::Constant(_) | View::Undef(_) | View::Bitcast(_) | View::Read(_) | View::Other => return 0,
        View::Write(write) => write.part.shape().bytes(),
        _ => op.operands().into_iter().chain(op.results()).map(|value| value.shape().bytes()).max().unwrap_or(1),
    };
    widest.div_ceil(2 * grf_bytes) as usize
}
