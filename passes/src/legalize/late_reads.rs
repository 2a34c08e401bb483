//! Reads lanes from the latest version of their vector, so that no older one stays live and the writes are in place.

use crate::prelude::*;

/// Keeps the time per read bounded in a long chain of writes.
const MAX_STEPS: usize = 64;

pub const PASS: Pass = Pass {
    name: "genx-read-late",
    summary: "Move each region read past the writes of other lanes that come before its users",
    options: &[],
    run: |context| pass::each_function(context, read_late),
};

fn read_late<'c>(function: Function<'c>, b: &Builder<'c>) -> Result<'c> {
    let ops = function.ops();
    let places: FxHashMap<_, _> = ops.iter().copied().zip(0_usize..).collect();
    let updates = ops.iter().filter_map(|&op| Some((op.get::<genx::Write>()?.base, op)));
    let first_writes: FxHashMap<_, _> = updates.rev().collect();
    let plan = |&op: &Op<'c>| {
        let read =
            op.get::<genx::Read>().filter(|read| read.index.is_none() && first_writes.contains_key(&read.source))?;
        let users = || op.result().uses().into_iter().map(|usage| usage.user);
        let user =
            users().min_by_key(|user| places[user]).filter(|first| users().all(|it| it.block() == first.block()))?;
        let span = |region: Region, part: Value| u64::from(region.offset)..region.end(part.shape().lanes);
        let own = span(read.region, op.result());
        let next = |version: &Value<'c>| {
            let update =
                *first_writes.get(version).filter(|it| it.block() == user.block() && places[it] < places[&user])?;
            let write = update.get::<genx::Write>().filter(|write| write.index.is_none())?;
            let written = span(write.region, write.part);
            let is_between = || write.region.elements(write.part.shape().lanes).all(|at| !own.contains(&at.into()));
            (written.end <= own.start || own.end <= written.start || is_between()).then(|| update.result())
        };
        Some((op, std::iter::successors(next(&read.source), next).take(MAX_STEPS).last()?))
    };
    for (op, version) in Vec::from_iter(ops.iter().filter_map(plan)) {
        let write = version.definition().expect("a write's result");
        b.move_before(op, write.next().expect("a terminator follows"));
        b.set_operand(Use { user: op, index: 0 }, version);
    }
    Ok(())
}
