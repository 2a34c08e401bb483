//! Says what the lanes' ids are, in up to two versions of a kernel.
//!
//! Where a group's width is a multiple of the lanes, each thread is full and lies in one *row*: its ids step by 1 along x,
//! and are uniform along y and z. The *general* version knows nothing of them, and turns off the lanes without a work-item.

use genx_dialects::{Axis, Combination, Coordinate, SubgroupQuery};
use genx_visa::Predefined;

use super::{
    SOME_LANE, each_kernel,
    forms::Forms,
    graph::{Graph, branch, copy_blocks, jump},
};
use crate::{
    access::transfer::Transfer,
    idioms::{inputs_of, split_block},
    prelude::*,
    subgroup::{ONCE, in_lane, own_lane, reduce, share},
};

/// A kernel with more ops, or with more private memory for each work-item, has only the general version.
const MAX_DOUBLED_OPS: usize = 10_000;
const MAX_DOUBLED_BYTES: u64 = 4096;
/// How deep a condition is taken apart.
const DEPTH: u32 = 8;

pub const PASS: Pass = Pass {
    name: "genx-version-rows",
    summary: "Give a kernel for work-items a version for threads that are full and lie in one row of their group",
    options: &[],
    run: |context| each_kernel(context, run),
};

fn run<'c>(function: Function<'c>, lanes: u32, b: &Builder<'c>) -> Result<'c> {
    let (size, entry) = (function.group_size(), function.entry());
    function.ops().into_iter().for_each(|op| fold_size(op, size, lanes, b));
    let body = split_block(entry.ops()[0], b);
    let blocks = function.0.blocks().split_off(1);
    // The driver may lay the work-items of an image out in tiles.
    let has_rows = !function.parameters().iter().any(|parameter| parameter.role.is_image());
    b.at_end(entry).locate(function.0.location());
    match size {
        Some([x, ..]) if has_rows && x.is_multiple_of(lanes) => {
            jump(b, body);
            assume_rows(&blocks, lanes, b);
        }
        Some(size) if size.into_iter().fold(1, u32::wrapping_mul).is_multiple_of(lanes) => jump(b, body),
        None if has_rows && is_worth_doubling(function) => {
            let (rows, general) = (copy(&blocks, b), turn_off_spare_lanes(body, lanes, b));
            let width = launch(b.at_end(entry), Coordinate::LocalSize, Axis::X);
            branch(
                b,
                b.icmp_to(IntRelation::Eq, b.alu_by(AluOp::And, width, (lanes - 1).into()), 0),
                [rows[0], general],
            );
            assume_rows(&rows, lanes, b);
            leave_edges_to(general, rows[0], function, lanes, b)?;
        }
        _ => {
            let general = turn_off_spare_lanes(body, lanes, b);
            jump(b.at_end(entry), general);
        }
    }
    Ok(())
}

fn launch<'c>(b: &Builder<'c>, coordinate: Coordinate, axis: Axis) -> Value<'c> {
    b.value(genx::Launch { coordinate, axis }, Element::I32.scalar())
}

fn fold_size<'c>(op: Op<'c>, size: Option<[u32; 3]>, lanes: u32, b: &Builder<'c>) {
    let number = match (op.view(), size) {
        (View::Subgroup(genx::Subgroup { query: SubgroupQuery::Size }), _) => lanes,
        (View::Launch(genx::Launch { coordinate: Coordinate::LocalSize, axis }), Some(size)) => size[axis as usize],
        (View::Launch(genx::Launch { coordinate: Coordinate::LocalId, axis }), Some(size))
            if size[axis as usize] == 1 =>
        {
            0
        }
        _ => return,
    };
    b.replace(op, b.before(op).int(Element::I32.scalar(), number.into()));
}

fn is_worth_doubling(function: Function) -> bool {
    let ops = function.ops();
    let bytes: u64 = ops.iter().filter_map(|op| op.get::<genx::Alloca>()).map(|array| u64::from(array.bytes)).sum();
    ops.len() <= MAX_DOUBLED_OPS && bytes <= MAX_DOUBLED_BYTES
}

/// Copies `blocks`, which the first dominates and which lead to no others.
fn copy<'c>(blocks: &[Block<'c>], b: &Builder<'c>) -> Vec<Block<'c>> {
    let blocks = Cfg::from_entry(blocks[0]).blocks;
    let (copies, _) = copy_blocks(&blocks, b);
    blocks.iter().map(|block| copies[block]).collect()
}

/// A block that leads to `body` only the lanes that have a work-item.
fn turn_off_spare_lanes<'c>(body: Block<'c>, lanes: u32, b: &Builder<'c>) -> Block<'c> {
    const DISPATCH_MASK: genx::ReadRegister = genx::ReadRegister { name: Predefined::Sr0, offset: 2 };
    let [test, exit] = b.at_end(Function(body.parent()).entry()).locate(body.parent().location()).new_blocks();
    let bits = b.at_end(test).value(DISPATCH_MASK, Element::I32.scalar());
    let bits = b.resize(CastOp::Zext, bits, Element::integer(lanes).expect("each number of lanes has an integer"));
    let has_work_item = share(b, b.bitcast(bits, Element::I1), lanes);
    has_work_item.definition().into_iter().for_each(|op| b.set_attribute(op, SOME_LANE, ()));
    branch(b, has_work_item, [body, exit]);
    b.at_end(exit).op(Terminator::Return(vec![]));
    test
}

fn assume_rows<'c>(blocks: &[Block<'c>], lanes: u32, b: &Builder<'c>) {
    let whole_threads = |value| b.alu_by(AluOp::And, value, -i64::from(lanes));
    let launches: Vec<_> = blocks.iter().flat_map(|block| block.ops()).filter_map(|op| Some((op, op.get()?))).collect();
    for (op, genx::Launch { coordinate, axis }) in launches {
        let of_first_lane = launch(b.before(op), coordinate, axis);
        of_first_lane.definition().into_iter().for_each(|op| b.set_attribute(op, ONCE, ()));
        b.replace(
            op,
            match (coordinate, axis) {
                (Coordinate::LocalId, Axis::X) => b.add(whole_threads(of_first_lane), own_lane(b)),
                (Coordinate::LocalSize, Axis::X) => whole_threads(of_first_lane),
                _ => of_first_lane,
            },
        );
    }
}

/// Most kernels start by leaving out the work-items past the edge of their data, and most threads have none of those.
/// Nothing has happened yet, so a thread that has some can start again in the `general` version.
fn leave_edges_to<'c>(
    general: Block<'c>,
    rows: Block<'c>,
    function: Function<'c>,
    lanes: u32,
    b: &Builder<'c>,
) -> Result<'c> {
    // The threads of a group are to meet in the same barriers.
    if function.ops().into_iter().any(|op| matches!(op.view(), View::Barrier(_) | View::Sync(_))) {
        return Ok(());
    }
    let forms = Forms::of(&Graph::prepare(function, b)?, lanes, &[]);
    let can_repeat = |op: Op<'c>| {
        let only_reads = Transfer::of(op).is_some_and(|transfer| !transfer.is_store && !transfer.access.is_volatile);
        op.is_pure() || only_reads || op.get::<genx::Alloca>().is_some() || !op.successors().is_empty()
    };
    let mut block = rows;
    while block.predecessors().len() == 1 && block.ops().into_iter().all(can_repeat) {
        block = match block.terminator().get() {
            Some(Terminator::Jump(edge)) => edge.target,
            Some(Terminator::Branch(condition, edges)) => {
                let Some(out) = edges.iter().position(|edge| only_returns(edge.target)) else { break };
                if !forms.is_uniform(condition) {
                    let Some(all_go_on) =
                        in_all_lanes(condition, out == 1, &forms, DEPTH, b.before(block.terminator()))
                    else {
                        break;
                    };
                    let edges = [edges[1 - out].clone(), Edge { target: general, arguments: vec![] }];
                    b.rebuild(block.terminator(), Terminator::Branch(all_go_on, edges));
                }
                edges[1 - out].target
            }
            _ => break,
        };
    }
    Ok(())
}

fn only_returns(block: Block) -> bool {
    let does_nothing = |block: &Block<'_>| block.ops().into_iter().rev().skip(1).all(Op::is_pure);
    let chain =
        std::iter::successors(Some(block), |block| block.successors().pop().filter(|_| block.successors().len() == 1));
    chain.take(DEPTH as usize).take_while(does_nothing).any(|block| block.successors().is_empty())
}

/// Whether `condition` is as `wanted` in every lane, if it only compares ids with bounds.
fn in_all_lanes<'c>(
    condition: Value<'c>,
    wanted: bool,
    forms: &Forms<'c>,
    depth: u32,
    b: &Builder<'c>,
) -> Option<Value<'c>> {
    let as_wanted = |condition| if wanted { condition } else { b.not(condition) };
    if forms.is_uniform(condition) {
        return Some(as_wanted(condition));
    }
    if let Some(both) = inputs_of(if wanted { AluOp::And } else { AluOp::Or }, condition) {
        let [x, y] = both.map(|part| in_all_lanes(part, wanted, forms, depth.checked_sub(1)?, b));
        return Some(b.and(x?, y?));
    }
    let genx::Icmp { relation, lhs, rhs } = condition.defined_by()?;
    let compares_ids = !forms.varies(lhs) && !forms.varies(rhs) && (forms.is_uniform(lhs) || forms.is_uniform(rhs));
    by_outermost_lane(condition, wanted, forms, b).or_else(|| {
        let is_ordered = !matches!(relation, IntRelation::Eq | IntRelation::Ne);
        (compares_ids && is_ordered).then(|| reduce(b, Combination::And, as_wanted(condition)))
    })
}

/// The same for one comparison of ids that rise from lane to lane, which an outermost lane decides.
pub fn by_outermost_lane<'c>(
    condition: Value<'c>,
    wanted: bool,
    forms: &Forms<'c>,
    b: &Builder<'c>,
) -> Option<Value<'c>> {
    use IntRelation::*;
    let genx::Icmp { relation, lhs, rhs } = condition.defined_by()?;
    let relation = if wanted { relation } else { relation.negated() };
    let (relation, id, bound) =
        if forms.is_uniform(rhs) { (relation, lhs, rhs) } else { (relation.swapped(), rhs, lhs) };
    match relation {
        _ if !forms.rises(id) || !forms.is_uniform(bound) => None,
        Eq | Ne => None,
        Slt | Sle | Ult | Ule => Some(b.icmp(relation, in_lane(b, id, forms.lanes - 1), bound)),
        Sgt | Sge | Ugt | Uge => Some(b.icmp(relation, in_lane(b, id, 0), bound)),
    }
}
