//! What is known of each round of a loop before it runs.

use genx_dialects::fold::evaluate;

use super::natural::NaturalLoop;
use crate::{idioms::parameter_for, prelude::*};

/// The most ops that are evaluated to count the rounds of one loop.
const MAX_STEPS: usize = 1 << 15;

/// The values that depend on nothing but constants and the way through the function. Unrolling makes them constants.
pub struct Countable<'c>(FxHashSet<Value<'c>>);

impl<'c> Countable<'c> {
    pub fn of(cfg: &Cfg<'c>) -> Self {
        let (ops, mut unknown) = (cfg.ops(), FxHashSet::default());
        let mut pending = cfg.blocks[0].arguments();
        pending.extend(ops.iter().filter(|op| !is_evaluated(**op)).flat_map(|op| op.results()));
        while let Some(value) = pending.pop() {
            if unknown.insert(value) {
                pending
                    .extend(value.uses().into_iter().filter_map(|it| parameter_for(it).or(it.user.optional_result())));
            }
        }
        Self(unknown)
    }

    pub fn has(&self, value: Value<'c>) -> bool {
        !self.0.contains(&value)
    }
}

fn is_evaluated(op: Op) -> bool {
    use View::*;
    matches!(
        op.view(),
        Constant(_) | Undef(_) | Alu(_) | Cast(_) | Icmp(_) | Select(_) | Vote(_) | Bitcast(_) | Read(_) | Write(_)
    )
}

/// The constant that each argument of the header starts as, if it is one.
pub fn initial_values<'c>(natural: &NaturalLoop<'c>) -> FxHashMap<Value<'c>, Literal> {
    let header = natural.header();
    let outside = header.predecessors().into_iter().filter(|&from| !natural.holds(from));
    let entries: Vec<_> = outside.flat_map(Block::edges).filter(|edge| edge.target == header).collect();
    let initial = |(index, argument): (usize, _)| {
        let first = entries.first()?.arguments[index].literal()?;
        entries.iter().all(|edge| edge.arguments[index].literal().as_ref() == Some(&first)).then_some((argument, first))
    };
    header.arguments().into_iter().enumerate().filter_map(initial).collect()
}

/// A branch that leaves the loop in a known round, unless another has before.
#[derive(Clone, Copy)]
pub struct Count<'c> {
    /// How often it is reached.
    pub rounds: usize,
    pub block: Block<'c>,
}

impl<'c> Count<'c> {
    pub fn of(natural: &NaturalLoop<'c>, cfg: &Cfg<'c>) -> Option<Self> {
        let &[latch] = &natural.latches[..] else { return None };
        let way_round = std::iter::successors(cfg.number(latch), |&block| {
            (block != natural.number).then(|| cfg.immediate_dominator(block))
        });
        let own = way_round.filter(|&block| cfg.loops(block).innermost() == Some(natural.number));
        own.filter_map(|block| Self::at(cfg.blocks[block], natural)).min_by_key(|count| count.rounds)
    }

    fn at(block: Block<'c>, natural: &NaturalLoop<'c>) -> Option<Self> {
        let Terminator::Branch(condition, edges) = block.terminator().get()? else { return None };
        let leaves = edges.map(|edge| !natural.holds(edge.target));
        let leaves_if = u64::from(Some(leaves[0]).filter(|&first| first != leaves[1])?);
        let Slice { ops, carried } = Slice::of(condition, natural)?;
        let mut known = initial_values(natural);
        let lookup =
            |known: &FxHashMap<_, Literal>, value: Value<'c>| known.get(&value).cloned().or_else(|| value.literal());
        for rounds in 1..=MAX_STEPS / ops.len().max(1) {
            for &op in &ops {
                known.insert(op.result(), evaluate(op, &|value| lookup(&known, value))?);
            }
            if lookup(&known, condition)?.as_splat()? == leaves_if {
                return Some(Self { rounds, block });
            }
            known = carried
                .iter()
                .map(|&(argument, next)| Some((argument, lookup(&known, next)?)))
                .collect::<Option<_>>()?;
        }
        None
    }
}

/// What a value is computed from, in a loop with one latch.
struct Slice<'c> {
    /// In their order.
    ops: Vec<Op<'c>>,
    /// Arguments of the header, each with its value in the next round.
    carried: Vec<(Value<'c>, Value<'c>)>,
}

impl<'c> Slice<'c> {
    /// `None` if it depends on which way a round takes.
    fn of(value: Value<'c>, natural: &NaturalLoop<'c>) -> Option<Self> {
        let header = natural.header();
        let back = natural.latches[0].edges().into_iter().find(|edge| edge.target == header)?;
        let next: FxHashMap<_, _> = header.arguments().into_iter().zip(back.arguments).collect();
        let (mut needed, mut carried, mut pending) = (FxHashSet::default(), vec![], vec![value]);
        while let Some(value) = pending.pop() {
            if !natural.holds(value.block()) || value.literal().is_some() || !needed.insert(value) {
                continue;
            }
            match value.definition() {
                Some(op) => pending.extend(is_evaluated(op).then(|| op.operands())?),
                None => pending.push(carried.push_mut((value, *next.get(&value)?)).1),
            }
        }
        let ops = natural.ops().filter(|op| op.optional_result().is_some_and(|result| needed.contains(&result)));
        Some(Self { ops: ops.collect(), carried })
    }
}
