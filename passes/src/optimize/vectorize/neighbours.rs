//! Joins a work-item's loads of neighbouring dwords into one of a vector.

use indexmap::IndexMap;

use super::{addresses::without_constant, each_kernel, forms::Forms, graph::Graph};
use crate::{
    access::{address::advance, transfer::Transfer},
    marks::take_assumption,
    prelude::*,
};

const DWORD: i64 = 4;
/// The most dwords that one message loads for all lanes, and for each.
const MAX_UNIFORM: usize = 16;
const MAX_VARYING: usize = 4;

pub const PASS: Pass = Pass {
    name: "genx-join-loads",
    summary: "Join a work-item's loads of neighbouring dwords",
    options: &[],
    run: |context| each_kernel(context, run),
};

/// Loads of one block with nothing that writes between them, by their offsets from one address.
type Family<'c> = Vec<(i64, Op<'c>)>;

fn run<'c>(function: Function<'c>, lanes: u32, b: &Builder<'c>) -> Result<'c> {
    let graph = Graph::prepare(function, b)?;
    let (forms, mut runs) = (Forms::of(&graph, lanes, &[]), vec![]);
    let is_obstacle = |op: &Op| !op.is_pure() && op.get::<genx::Load>().is_none_or(|load| load.access.is_volatile);
    for ops in graph.blocks.iter().map(|block| block.ops()) {
        for stretch in ops.split(is_obstacle) {
            let mut families = IndexMap::<_, Family>::new();
            for (op, access) in stretch.iter().filter_map(|&op| Some((op, dword_load(op)?))) {
                let (base, offset) = without_constant(op.operand(0));
                families.entry((base, access.space)).or_default().push((offset, op));
            }
            // Where neighbouring lanes load neighbouring dwords, each load is a block already.
            for ((base, _), family) in families.into_iter().filter(|((base, _), _)| forms.step(*base) != Some(DWORD)) {
                runs.extend(runs_of(family, if forms.is_uniform(base) { MAX_UNIFORM } else { MAX_VARYING }));
            }
        }
    }
    runs.iter().for_each(|run| join(run, b));
    Ok(())
}

fn dword_load(op: Op) -> Option<Access> {
    let Transfer { access, shape, mask, .. } = Transfer::of(op)?;
    let is_dword = shape.lanes == 1 && shape.element.bits() == 32 && access.align >= 4;
    (is_dword && mask.is_none() && access.space != Space::Private).then_some(access)
}

fn runs_of<'c>(mut family: Family<'c>, most: usize) -> Vec<Vec<Op<'c>>> {
    family.sort_by_key(|&(offset, _)| offset);
    family.dedup_by_key(|&mut (offset, _)| offset);
    let runs = family.chunk_by(|x, y| y.0.wrapping_sub(x.0) == DWORD).flat_map(|run| run.chunks(most));
    runs.filter(|run| run.len() > 1).map(|run| run.iter().map(|&(_, op)| op).collect()).collect()
}

fn join<'c>(loads: &[Op<'c>], b: &Builder<'c>) {
    loads.iter().for_each(|&load| _ = take_assumption(b, load));
    let (lowest, earliest) =
        (loads[0], (0..loads.len()).reduce(|x, y| if loads[x].is_before(loads[y]) { x } else { y }));
    let (transfer, earliest) = (Transfer::of(lowest).expect("a load"), earliest.expect("there are several"));
    // An earlier join may have replaced a base that was loaded.
    let address = advance(b.before(loads[earliest]), loads[earliest].operand(0), -DWORD * earliest as i64);
    let all = Transfer { address, shape: transfer.shape.with_lanes(loads.len() as u32), ..transfer }.build(b);
    for (&load, index) in loads.iter().zip(0..) {
        let own = b.before(load).slice(all.expect("a load has a result"), index, 1);
        b.replace(load, b.bitcast(own, load.result().shape().element));
    }
}
