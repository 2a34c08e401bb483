//! Keeps the effects of a block to the lanes that are on in it.

use std::iter::successors;

use genx_dialects::Window;

use crate::{
    access::transfer::{Transfer, supersede},
    idioms::without_bitcasts,
    normalize::{FRAME, PER_LANE, WHOLE},
    prelude::*,
};

/// Limits `block` to the `active` lanes, under branches of the given `frames`.
pub fn mask<'c>(
    block: Block<'c>,
    active: Value<'c>,
    frames: &[Option<u32>],
    unmasked: &FxHashSet<Op<'c>>,
    b: &Builder<'c>,
) -> Result<'c> {
    let refuse = |op: Op<'c>, what| {
        Err(op.unsupported(format_args!("{what} cannot be under a branch that only some lanes take")))
    };
    for op in block.ops() {
        match (op.view(), op.attribute::<u32>(FRAME)) {
            (View::Call(_), _) => return refuse(op, "a call that is not inlined"),
            (View::Asm(_), _) => return refuse(op, "inline assembly"),
            _ if unmasked.contains(&op) || op.attribute::<()>(WHOLE).is_some() => {}
            (View::ActiveLanes(_), _) if op.result().ty() == active.ty() => b.replace_uses(op.result(), active),
            (View::Store(store), frame @ Some(_)) => {
                if (frames.contains(&frame) || frames.contains(&None)) && !is_temporary(&store, block) {
                    mask_assignment(op, store, active, b)?;
                }
            }
            (View::Load(_) | View::Store(_) | View::LoadWindow(_) | View::StoreWindow(_), _)
                if op.attribute::<()>(PER_LANE).is_none() => {}
            (View::LoadWindow(genx::LoadWindow { window, base, width, column, .. }), _) => {
                mask_line(op, Line { window, base, width, column, stored: None }, active, b);
            }
            (View::StoreWindow(genx::StoreWindow { window, base, width, column, value, .. }), _) => {
                mask_line(op, Line { window, base, width, column, stored: Some(value) }, active, b);
            }
            (View::Write(_), _) => {}
            (mut view, _) => {
                if view.mask_mut().is_some() && lanes_of(op, &view) == active.shape().lanes {
                    narrow(op, active, b);
                }
            }
        }
    }
    Ok(())
}

/// A window of a matrix that has only one row.
struct Line<'c> {
    window: Window,
    base: Value<'c>,
    width: Value<'c>,
    column: Value<'c>,
    stored: Option<Value<'c>>,
}

/// A window has no mask, so it becomes a load or a store that tests each column.
fn mask_line<'c>(
    op: Op<'c>,
    Line { window, base, width, column, stored }: Line<'c>,
    active: Value<'c>,
    b: &Builder<'c>,
) {
    let shape = stored.unwrap_or_else(|| op.result()).shape();
    if window.rows != 1 || shape.lanes != active.shape().lanes {
        return;
    }
    let elements = b.before(op).resize(CastOp::Sext, column, base.shape().element);
    let address = b.add(base, b.alu_by(AluOp::Mul, elements, window.element_bytes.into()));
    let columns = b.add(b.splat(column, shape.lanes), b.steps(shape.with_element(Element::I64), 1));
    let mask = Some(b.and(b.icmp(IntRelation::Ult, columns, b.splat(width, shape.lanes)), active));
    let access = Access { space: window.space, align: window.element_bytes, is_volatile: false };
    let (is_store, data) = (stored.is_some(), stored.or_else(|| Some(b.int(shape, 0))));
    supersede(b, op, Transfer { access, address, mask, shape, is_store, data }.build(b));
}

fn lanes_of(op: Op, view: &View) -> u32 {
    match view {
        View::Load(_) => op.result().shape().lanes,
        View::Store(store) => store.value.shape().lanes,
        View::LscUnit(unit) => unit.lanes,
        // The addresses come before the data.
        _ => op.operands().iter().map(|operand| operand.shape().lanes).find(|&lanes| lanes > 1).unwrap_or(1),
    }
}

/// Rebuilds `op` with only the `active` lanes of its mask.
fn narrow<'c>(op: Op<'c>, active: Value<'c>, b: &Builder<'c>) {
    let mut view = op.view();
    let mask = view.mask_mut().expect("an op with a mask");
    *mask = Some(mask.map_or(active, |own| b.before(op).and(own, active)));
    b.rebuild(op, view);
}

/// A variable that only one block uses is the front end's, and all its lanes count.
fn is_temporary<'c>(store: &genx::Store<'c>, block: Block<'c>) -> bool {
    let is_access_here = |Use { user, index }| {
        index == 0 && user.block() == block && matches!(user.view(), View::Load(_) | View::Store(_))
    };
    store.address.defined_by::<genx::Alloca>().is_some() && store.address.uses().into_iter().all(is_access_here)
}

/// An assignment to part of a variable stores all of it, so there the write of that part takes the mask.
fn mask_assignment<'c>(op: Op<'c>, store: genx::Store<'c>, active: Value<'c>, b: &Builder<'c>) -> Result<'c> {
    let (lanes, stored) = (active.shape().lanes, store.value.shape().lanes);
    let write_behind = |value: Value<'c>| {
        let op = without_bitcasts(value).definition().filter(|definition| definition.block() == op.block())?;
        Some((op, op.get::<genx::Write>()?))
    };
    let mut writes = successors(write_behind(store.value), |(_, write)| write_behind(write.part));
    match writes.find(|(_, write)| write.part.shape().lanes == lanes) {
        _ if stored == 1 => {}
        _ if stored == lanes => narrow(op, active, b),
        Some((write, _)) => narrow(write, active, b),
        None if write_behind(store.value).is_some_and(|(_, write)| write.part.shape().lanes == 1) => {}
        None => {
            return Err(op.unsupported(format_args!("a branch of {lanes} lanes cannot mask this store of {stored}")));
        }
    }
    Ok(())
}
