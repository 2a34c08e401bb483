//! Deals workgroup-level code out to subgroups. The results are those of the same code on one thread.
//!
//! [`plan`] cuts the [`loops`] of each op. Every vector then shrinks to a subgroup's share, [`exchange`] moves what an op
//! needs under another deal, [`patterns`] rewrites the ops that know their place, and [`barriers`] keeps memory in order.

mod barriers;
mod deal;
mod declared;
mod exchange;
mod flows;
mod loops;
mod memories;
mod patterns;
mod places;
mod plan;

use std::collections::hash_map::Entry;

use genx_dialects::ir::PatternSet;
use indexmap::IndexMap;

use self::{
    barriers::{Access, Accesses, Orderer},
    deal::Deal,
    exchange::Buffer,
    flows::{Divergence, used, uses_of},
    loops::{Loops, deal_of, is_vector},
    plan::Plan,
};
use crate::import::mlir::upstream::{Upstream, extents};
use crate::{OpLevel, import::core::is_function, prelude::*};

pub fn distribute(context: &mut PassContext, level: OpLevel) -> Option<()> {
    context.edit(|module, b| {
        let mut functions = module.descendants();
        functions.retain(|&op| is_function(op) && op.descendants().into_iter().any(Op::mentions_subgroup_layout));
        if functions.is_empty() {
            return Ok(());
        }
        ["arith", "cf", "gpu", "memref", "scf", "ub", "vector"].into_iter().for_each(|name| b.ir().load_dialect(name));
        let (b, patterns) = (Upstream(b), PatternSet::new(module, patterns::PATTERNS.iter().copied())?);
        functions.into_iter().try_for_each(|function| {
            let ops = in_order(function);
            let plan = Plan::of(&ops)?;
            let mut dealer = Dealer::new(function, &ops, &plan, b)?;
            let cut: Vec<_> =
                dealer.steps.iter().filter(|(_, step)| !step.cuts.is_whole()).map(|(&op, _)| op).collect();
            patterns.apply_to_each(cut, |rule, op| rule(op, &b, &mut dealer))?;
            let Dealer { accesses, divergence, .. } = &dealer;
            let mut orderer = Orderer { b, accesses, divergence, subgroups: plan.subgroups, needs_exact_count: false };
            orderer.order(function)?;
            check_launch(function, plan.subgroups, orderer.needs_exact_count, level, b)
        })
    })
}

/// The ops within `parent`, as they are written.
fn in_order(parent: Op<'_>) -> Vec<Op<'_>> {
    let (mut pending, mut ops) = (Vec::from_iter(parent.children().into_iter().rev()), vec![]);
    while let Some(op) = pending.pop() {
        pending.extend(ops.push_mut(op).children().into_iter().rev());
    }
    ops
}

/// An op's loops, and how they are cut.
#[derive(Clone)]
struct Step {
    loops: Loops,
    cuts: Deal,
}

/// A function whose vectors are shares, and whose ops have each operand as they need it.
pub struct Dealer<'c> {
    steps: IndexMap<Op<'c>, Step>,
    accesses: Accesses<'c>,
    divergence: Divergence<'c>,
    buffer: Buffer<'c>,
}

impl<'c> Dealer<'c> {
    fn new(function: Op<'c>, ops: &[Op<'c>], plan: &Plan<'c>, b: Upstream<'_, 'c>) -> Result<'c, Self> {
        let mut dealer = Self {
            steps: plan.steps().map(|(op, loops, cuts)| (op, Step { loops, cuts })).collect(),
            accesses: Accesses::default(),
            divergence: Divergence::of(ops),
            buffer: Buffer::new(function.blocks()[0]),
        };
        dealer.refuse_repeated_effects()?;
        dealer.load_as_needed();
        for (&op, Step { loops, cuts }) in &dealer.steps {
            let block =
                op.operands().into_iter().position(|operand| !is_vector(operand) && !extents(operand).is_empty());
            let deal = block.map_or(cuts.clone(), |at| deal_of(&loops.operands[at], loops.operands[at].len(), cuts));
            dealer.accesses.extend(Access::of(op, deal).map(|access| (op, access)));
        }
        let needs = dealer.remake_free_values(ops, plan, b);
        let deals = dealer.shrink(&needs, plan, b);
        let mut converted = FxHashMap::default();
        for (usage, needed) in needs {
            let value = used(usage);
            let held = deals.get(&value).cloned().unwrap_or_else(|| Deal::whole(needed.0.len()));
            if held == needed {
                continue;
            }
            let share = match converted.entry((value, needed.clone())) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    let anchor =
                        value.definition().map_or_else(|| value.block().first_op(), Op::next).expect("a terminator");
                    b.before(anchor).locate(usage.user.location());
                    *new.insert(dealer.convert(b, anchor, usage.user, value, [&held, &needed])?)
                }
            };
            b.set_operand(usage, share);
        }
        dealer.drop_layouts(b);
        Ok(dealer)
    }

    /// What counts how often it runs must not be left to each subgroup, if it is meant for the workgroup.
    fn refuse_repeated_effects(&self) -> Result<'c> {
        let cut = self.steps.iter().filter(|(_, step)| !step.cuts.is_whole());
        let shared = flows::reached_from(cut.flat_map(|(op, _)| op.results()));
        let is_repeated = |op: &&Op<'c>| {
            op.name().contains("atomic_rmw")
                && self.divergence.is_common(op.block())
                && (op.mentions_subgroup_layout() || op.operands().iter().any(|operand| shared.contains(operand)))
                && !op.operands().into_iter().any(|operand| self.divergence.varies(operand))
        };
        let fault = "each subgroup would make this update for the workgroup; put it under a test of `gpu.subgroup_id`";
        self.steps
            .keys()
            .find(is_repeated)
            .map_or(Ok(()), |op| Err(op.unsupported(format_args!("`{}`: {fault}", op.name()))))
    }

    /// A block that only one op takes is loaded as that needs it, unless the op is there to move it.
    fn load_as_needed(&mut self) {
        let loads: Vec<_> = self.steps.keys().copied().filter(|op| op.name() == "xegpu.load_nd").collect();
        for load in loads.into_iter().filter(|load| self.divergence.is_common(load.block())) {
            let is_computation =
                |usage: &Use| usage.user.optional_result().is_some() && usage.user.name() != "xegpu.convert_layout";
            let Some(Use { user, index }) = load.result().sole_use().filter(is_computation) else { continue };
            let (Step { loops, cuts }, own) = (&self.steps[&user], &self.steps[&load]);
            let needed = deal_of(&loops.operands[index], loops.operands[index].len(), cuts);
            let cuts = own.loops.giving(&needed);
            if cuts.owners() >= own.cuts.owners() && self.divergence.is_common(user.block()) {
                self.steps[&load].cuts = cuts;
            }
        }
    }

    /// Gives each user of a free value a copy that is cut as it needs it. Returns the deal that each use of a vector needs.
    fn remake_free_values(&mut self, ops: &[Op<'c>], plan: &Plan<'c>, b: Upstream<'_, 'c>) -> Vec<(Use<'c>, Deal)> {
        let (mut needs, mut copies, mut next) = (vec![], FxHashMap::default(), 0);
        while let Some((op, Step { loops, cuts })) = self.steps.get_index(next).map(|(&op, step)| (op, step.clone())) {
            next += 1;
            for usage in uses_of(op).filter(|&usage| is_vector(used(usage))) {
                let (value, links) = (used(usage), &loops.operands[usage.index]);
                let needed =
                    flows::target(usage).map_or_else(|| deal_of(links, links.len(), &cuts), |to| plan.deal(to));
                if let Some(maker) = value.definition().filter(|_| plan.free.contains(&value)) {
                    let copy = *copies.entry((maker, needed.clone())).or_insert_with(|| {
                        let loops = Loops::of(maker);
                        let copy = b.before(maker).copy(maker);
                        self.steps.insert(copy, Step { cuts: loops.giving(&needed), loops });
                        copy
                    });
                    let number = maker.results().iter().position(|&result| result == value).expect("its result");
                    b.set_operand(usage, copy.results()[number]);
                }
                needs.push((usage, needed));
            }
        }
        b.erase_all(&Vec::from_iter(ops.iter().copied().filter(|op| !self.steps.contains_key(op))));
        needs
    }

    /// Gives each vector the type of a share, and returns the deals.
    fn shrink(&self, needs: &[(Use<'c>, Deal)], plan: &Plan<'c>, b: Upstream<'_, 'c>) -> FxHashMap<Value<'c>, Deal> {
        let mut deals: FxHashMap<_, _> = needs
            .iter()
            .filter_map(|(usage, _)| flows::target(*usage))
            .map(|value| (value, plan.deal(value)))
            .collect();
        for (op, Step { loops, cuts }) in &self.steps {
            for result in op.results().into_iter().filter(|&result| is_vector(result)) {
                let passed = deals.get(&flows::carrier(result)).cloned();
                deals.insert(result, passed.unwrap_or_else(|| deal_of(&loops.result, extents(result).len(), cuts)));
            }
        }
        deals
            .iter()
            .for_each(|(&value, deal)| b.set_type(value, b.vector(&deal.share_of(&extents(value)), value.ty())));
        deals
    }

    /// Builds the share under the second deal before `anchor`, for `user`.
    fn convert(
        &mut self,
        b: Upstream<'_, 'c>,
        anchor: Op<'c>,
        user: Op<'c>,
        share: Value<'c>,
        [from, to]: [&Deal; 2],
    ) -> Result<'c, Value<'c>> {
        if from.includes(to) {
            return Ok(exchange::narrow(b, share, from, to));
        }
        let explain = |refusal: Refusal| user.error(refusal.about(format_args!("`{}`", user.name())));
        if !self.divergence.is_common(anchor.block()) {
            let fault = "it needs tiles of other subgroups, and no barrier can stand where only some subgroups run";
            return Err(explain(Refusal::unsupported(fault)));
        }
        user.location().remark("the subgroups exchange tiles through shared local memory for this op");
        self.buffer.exchange(b, anchor, share, [from, to], &mut self.accesses).map_err(explain)
    }

    /// The verifier would hold them against the new types.
    fn drop_layouts(&mut self, b: Upstream<'_, 'c>) {
        for &op in self.steps.keys().filter(|op| op.mentions_subgroup_layout()) {
            if op.name() == "xegpu.convert_layout" {
                b.replace(op, op.operand(0));
            } else {
                declared::attributes(op).into_iter().for_each(|(name, _)| b.remove_attribute(op, &name));
            }
        }
        self.steps.retain(|op, _| !op.is_detached());
    }
}

/// Compares the size of a group with what the layouts need: now if the kernel states it, and when it starts.
fn check_launch<'c>(
    function: Op<'c>,
    subgroups: i64,
    is_exact: bool,
    level: OpLevel,
    b: Upstream<'_, 'c>,
) -> Result<'c> {
    let lanes = i64::from(level.lanes_per_thread());
    let (relation, bound) = if is_exact { (IntRelation::Eq, "exactly") } else { (IntRelation::Uge, "at least") };
    let fault =
        format!("the layouts need {bound} {subgroups} subgroups, which is a group size of {}", subgroups * lanes);
    let known = function.attribute::<Vec<i32>>("known_block_size");
    let known = known.map(|sizes| sizes.into_iter().fold(1, |all: i64, size| all.saturating_mul(size.into())));
    if let Some(size) = known.filter(|size| !relation.holds(size.cmp(&(subgroups * lanes)))) {
        return Err(function.error(format_args!("{fault}, but `known_block_size` says {size}")));
    }
    b.at_start(function.blocks()[0]).locate(function.location());
    let fits = b.icmp_to(relation, b.subgroups("gpu.num_subgroups"), subgroups);
    b.create(b.state("cf.assert", &[fits]).attribute("msg", fault), &[]);
    Ok(())
}
