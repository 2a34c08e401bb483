//! Where registers are short, cuts lanewise work into strips, and orders the ops so that few values are live.

use indexmap::{IndexMap, IndexSet};

use super::decompose;
use crate::{
    analysis::{
        crowding::{Crowding, room, viewed},
        liveness::LiveRange,
        pressure::register_bytes,
    },
    optimize::simplify,
    pass::CSE,
    planning::order::{self, Held, Task},
    prelude::*,
};

pub const PASS: Pass = Pass {
    name: "genx-relieve-pressure",
    summary: "Where registers are short, cut lanewise work into strips, and order ops so that few values are live",
    options: Target::OPTIONS,
    run: |context| {
        let target = Target::of(context)?;
        let is_any_crowded = context.edit(|module, b| {
            let is_crowded = |&it: &Function| {
                let cfg = Cfg::of(it);
                cfg.is_plain(it) && Crowding::of(&cfg, room(&target.within(it))).is_some()
            };
            let crowded: Vec<_> = Function::all_in(module).into_iter().filter(is_crowded).collect();
            crowded.iter().for_each(|&function| decompose::into_strips(function, b, target.device));
            Ok(!crowded.is_empty())
        })?;
        if is_any_crowded {
            pass::sequence(context, &[simplify::PASS, CSE])?;
            pass::each_function_for_target(context, reorder)?;
        }
        Some(())
    },
};

fn reorder<'c>(function: Function<'c>, b: &Builder<'c>, target: &Target) -> Result<'c> {
    let cfg = Cfg::of(function);
    let Some(crowding) = Crowding::of(&cfg, room(target)) else { return Ok(()) };
    for block in &cfg.blocks {
        for stretch in block.ops().split_inclusive(|&op| role(op) == Role::Wall) {
            let (&wall, ops) = stretch.split_last().expect("it ends in a wall");
            let points = crowding.liveness.reads_at(stretch[0])..crowding.liveness.reads_at(wall) + 1;
            if crowding.pressure.peak(&LiveRange::from_runs(vec![points])) > room(target) {
                Stretch::of(ops, wall, &crowding).reorder(ops, wall, b);
            }
        }
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// It makes no instruction here, and goes with its first user.
    Free,
    Pure,
    Load,
    Store,
    /// Nothing moves past it: it ends the block, or changes a mode, or asks for the order to be kept.
    Wall,
}

fn role(op: Op) -> Role {
    let is_plain_message = op.name().starts_with("lsc.") && op.attribute::<()>("is_volatile").is_none();
    match op.view() {
        View::Constant(_) | View::Undef(_) => Role::Free,
        _ if viewed(op).is_some() => Role::Free,
        _ if op.is_pure() && op.optional_result().is_some() => Role::Pure,
        _ if is_plain_message && (op.name().contains("load") || op.name().contains("prefetch")) => Role::Load,
        _ if is_plain_message && op.name().contains("store") => Role::Store,
        _ => Role::Wall,
    }
}

fn root(mut value: Value<'_>) -> Value<'_> {
    while let Some(source) = value.definition().and_then(viewed) {
        value = source;
    }
    value
}

/// The ops between two walls.
struct Stretch<'c> {
    ops: IndexSet<Op<'c>>,
    tasks: Vec<Task>,
    values: Vec<Held>,
}

impl<'c> Stretch<'c> {
    fn of(all: &[Op<'c>], wall: Op<'c>, crowding: &Crowding<'c>) -> Self {
        let ops: IndexSet<_> = all.iter().copied().filter(|&op| role(op) != Role::Free).collect();
        // Each value with the tasks that have read it so far.
        let (mut values, mut tasks) = (IndexMap::<Value, Vec<usize>>::new(), vec![]);
        let (mut last_store, mut loads) = (None, vec![]);
        let is_kept = |value: &Value<'c>| match crowding.ranges.get(value) {
            Some(range) => range.contains(crowding.liveness.reads_at(wall)),
            None => value.has_use(|usage| usage.user.block() != wall.block() || !usage.user.is_before(wall)),
        };
        for (number, &op) in ops.iter().enumerate() {
            let inputs: IndexSet<_> = op.operands().into_iter().map(root).collect();
            let mut waits_for: Vec<_> =
                inputs.iter().filter_map(|input| ops.get_index_of(&input.definition()?)).collect();
            // A write is in place only after the reads of what it overwrites.
            let base = op.get::<genx::Write>().map(|write| root(write.base)).filter(|base| register_bytes(*base) > 0);
            waits_for.extend(base.and_then(|base| values.get(&base)).into_iter().flatten());
            match role(op) {
                Role::Load => {
                    waits_for.extend(last_store);
                    loads.push(number);
                }
                Role::Store => waits_for.extend(last_store.replace(number).into_iter().chain(loads.drain(..))),
                _ => {}
            }
            waits_for.sort_unstable();
            waits_for.dedup();
            let mut numbered = |value, reader: Option<usize>| {
                let entry = values.entry(value);
                let index = entry.index();
                entry.or_default().extend(reader);
                index
            };
            let reads = inputs.into_iter().map(|input| numbered(input, Some(number))).collect();
            let makes = op.results().into_iter().map(|result| numbered(result, None)).collect();
            tasks.push(Task {
                waits_for,
                reads,
                makes,
                is_goal: op.results().is_empty() || op.results().iter().any(is_kept),
                is_product: op.get::<genx::Dpas>().is_some(),
            });
        }
        // A predicate takes no general register, but flags are fewer still.
        let bytes = |value: Value| if value.shape().is_mask() { value.shape().lanes } else { register_bytes(value) };
        let values = values
            .keys()
            .map(|value| Held { bytes: bytes(*value).into(), is_needed_afterwards: is_kept(value) })
            .collect();
        Self { ops, tasks, values }
    }

    fn reorder(&self, all: &[Op<'c>], wall: Op<'c>, b: &Builder<'c>) {
        let Self { ops, tasks, values } = self;
        let Some(order) = order::plan(tasks, values) else { return };
        let mut free: FxHashSet<_> = all.iter().copied().filter(|op| !ops.contains(op)).collect();
        let rest = all.iter().copied().filter(|op| !ops.contains(op));
        for op in order.into_iter().map(|task| ops[task]).chain(rest) {
            place(op, ops.contains(&op), &mut free, wall, b);
        }
    }
}

/// Moves `op` to the end, after those of its operands that are still `free` to move.
fn place<'c>(op: Op<'c>, is_task: bool, free: &mut FxHashSet<Op<'c>>, wall: Op<'c>, b: &Builder<'c>) {
    if is_task || free.remove(&op) {
        op.operands().into_iter().filter_map(Value::definition).for_each(|input| place(input, false, free, wall, b));
        b.move_before(op, wall);
    }
}
