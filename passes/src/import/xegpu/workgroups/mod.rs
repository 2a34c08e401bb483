//! Workgroup-level code. Upstream's pass deals it out to subgroups, but only what that is known to get right.

mod deal;
mod rules;
mod walk;

use genx_dialects::ir::OpState;

use self::walk::Needs;
use crate::{OpLevel, import::core::is_function, prelude::*};

pub fn distribute(context: &mut PassContext, level: OpLevel) -> Option<()> {
    let needs = context.edit(|module, b| {
        let has_layout = |&function: &Op| function.descendants().into_iter().any(Op::mentions_subgroup_layout);
        let prepare = |function| {
            let needs = walk::check(function)?;
            check_launch(function, &needs, level, b).map(|()| needs)
        };
        module
            .descendants()
            .into_iter()
            .filter(|&op| is_function(op))
            .filter(has_layout)
            .map(prepare)
            .collect::<Result<Vec<_>>>()
    })?;
    if needs.is_empty() {
        return Some(());
    }
    let dealt = context.upstream("xegpu-wg-to-sg-distribute");
    dealt.or_else(|| {
        context
            .fail(Refusal::unsupported("MLIR's `xegpu-wg-to-sg-distribute` cannot deal these layouts out to subgroups"))
    })?;
    context.edit(|module, _| module.descendants().into_iter().try_for_each(|op| check_dealt(op, &needs)))
}

fn check_dealt<'c>(op: Op<'c>, needs: &[Needs]) -> Result<'c> {
    let is_left = match op.name() {
        // Upstream folds constants as it goes, and the new one has no layout. Only this op then still verifies.
        "xegpu.store_matrix" => {
            let (position, stored) = (op.location().position(), walk::sizes(op.operand(0)));
            let tiles = || needs.iter().flat_map(|needs| &needs.stored_tiles).filter(|store| store.0 == position);
            tiles().next().is_some() && tiles().all(|store| store.1 != stored)
        }
        // These keep their attributes. What counts is the layout of a descriptor, or of the ops within.
        name if name.starts_with("scf.") || name.ends_with("_nd") => false,
        _ => op.mentions_subgroup_layout(),
    };
    if is_left {
        return Err(
            op.unsupported(format_args!("`{}`: MLIR's pass has not dealt its `sg_layout` out to subgroups", op.name()))
        );
    }
    Ok(())
}

/// Compares the size of a group with what the layouts need: now if the kernel states it, and when it starts.
fn check_launch<'c>(function: Op<'c>, needs: &Needs, level: OpLevel, b: &Builder<'c>) -> Result<'c> {
    let (&Needs { subgroups, is_exact, .. }, lanes) = (needs, i64::from(level.lanes_per_thread()));
    let (relation, bound) = if is_exact { (IntRelation::Eq, "exactly") } else { (IntRelation::Uge, "at least") };
    let fault =
        format!("the layouts need {bound} {subgroups} subgroups, which is a group size of {}", subgroups * lanes);
    let known = function.attribute::<Vec<i32>>("known_block_size");
    let known = known.map(|sizes| sizes.into_iter().fold(1, |all: i64, size| all.saturating_mul(size.into())));
    if let Some(size) = known.filter(|size| !relation.holds(size.cmp(&(subgroups * lanes)))) {
        return Err(function.error(format_args!("{fault}, but `known_block_size` says {size}")));
    }
    let ir = b.at_start(function.blocks()[0]).locate(function.location()).ir();
    let count =
        b.create(OpState::new(ir, "gpu.num_subgroups"), &[ir.parse_type("index").expect("a builtin type")]).result();
    let count = b.create(OpState::new(ir, "arith.index_cast").operand(count), &[ir.ty(Element::I32.scalar())]).result();
    b.create(OpState::new(ir, "cf.assert").operand(b.icmp_to(relation, count, subgroups)).attribute("msg", fault), &[]);
    Ok(())
}
