//! Which kernels of a whole program get a work-item in each lane without being asked. Their launches are ours to make.

use std::collections::{HashMap, HashSet};

use genx_dialects::{
    Function, Symbol,
    ir::{Attr, Op, TypeKind},
};
use genx_passes::source_kernels;

/// These have no meaning unless work-items share a thread.
const SHARING: [&str; 5] =
    ["gpu.shuffle", "gpu.rotate", "gpu.subgroup_broadcast", "gpu.subgroup_reduce", "gpu.warp_execute_on_lane_0"];
/// These give another result if they do.
const TELLING: [&str; 5] =
    ["gpu.lane_id", "gpu.subgroup_id", "gpu.num_subgroups", "gpu.subgroup_size", "llvm.inline_asm"];
/// What is in the name of an op, or of a function that is only declared, that is about threads or subgroups.
const OF_THREADS: [&str; 7] = ["genx.", "lsc.", "xegpu.", "xevm.", "subgroup", "sub_group", "Subgroup"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    Needed,
    /// It cannot tell the difference.
    Harmless,
}

/// The kernels of `module` that are to be packed.
pub fn choose(module: Op<'_>) -> Vec<(Op<'_>, Packing)> {
    let symbols = module.children().into_iter().filter_map(|op| Some((op.attribute("sym_name")?, op))).collect();
    source_kernels(module).into_iter().filter_map(|(kernel, _)| Some((kernel, packing(kernel, &symbols)?))).collect()
}

fn packing<'c>(kernel: Op<'c>, symbols: &HashMap<String, Op<'c>>) -> Option<Packing> {
    let (mut ops, mut called, mut next) = (kernel.descendants(), HashSet::from([kernel]), 0);
    while let Some(&op) = ops.get(next) {
        let name = ["callee", "global_name", "value"].into_iter().find_map(|name| op.attribute::<Symbol>(name));
        let callee = name.and_then(|name| symbols.get(&name.0).copied()).filter(|&callee| called.insert(callee));
        ops.extend(callee.into_iter().flat_map(Op::descendants));
        next += 1;
    }
    if ops.iter().any(|op| SHARING.contains(&op.name())) {
        return Some(Packing::Needed);
    }
    let declared =
        called.iter().filter(|it| it.blocks().is_empty()).filter_map(|it| it.attribute::<String>("sym_name"));
    let mut names = ops.iter().map(|op| op.name().to_owned()).chain(declared);
    let tells = names.any(|name| TELLING.contains(&&*name) || OF_THREADS.iter().any(|part| name.contains(part)));
    let has_vectors =
        ops.iter().flat_map(|op| op.results()).any(|value| matches!(value.ty().kind(), TypeKind::Vector(..)));
    // Lanes run in step, so one that waits for another in a loop would wait for good.
    let may_wait = ops.iter().any(|&op| may_loop(op)) && ops.iter().any(|&op| may_watch_flag(op));
    let is_alone = kernel.attribute::<Vec<i32>>("known_block_size").is_some_and(|size| size == [1; 3]);
    let reserves =
        [Function::NAMED_BARRIERS, Function::PRIVATE_BYTES].iter().any(|name| kernel.attribute::<Attr>(name).is_some());
    (!(tells || has_vectors || may_wait || is_alone || reserves)).then_some(Packing::Harmless)
}

/// For as long as a value says, unlike `scf.for`.
fn may_loop(op: Op) -> bool {
    op.name() == "scf.while" || op.successors().len() > 1
}

fn may_watch_flag(op: Op) -> bool {
    let is_atomic = op.name().contains("atomic") || op.name() == "llvm.cmpxchg";
    let is_special_load =
        || op.attribute::<()>("volatile_").is_some() || op.attribute::<u32>("ordering").is_some_and(|it| it != 0);
    op.results().iter().any(|result| result.is_used()) && (is_atomic || op.name() == "llvm.load" && is_special_load())
}
