//! Keeps the effects of a block to the lanes that are on in it.

use std::iter::successors;

use genx_dialects::{
    View, genx,
    ir::{Block, Builder, Op, Result, Use, Value},
};

use super::Marks;
use crate::{
    idioms::without_bitcasts,
    import::{kernel::Kernel, rules, types::dimensions},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Everywhere,
    /// In CM, a branch masks the plain stores of its own function, but not those of its callees.
    Frame(usize),
}

impl<'c> Kernel<'_, 'c> {
    /// Notes which branches mask the ops that `source` has just become.
    pub fn note_accesses(&self, source: Op<'c>) {
        if !self.diverges {
            return;
        }
        let mut marks = self.divergence.borrow_mut();
        let noted = marks.last_noted.filter(|&last| !last.is_detached() && last.block() == self.block());
        for op in successors(noted.map_or_else(|| self.block().first_op(), Op::next), |op| op.next()) {
            let scope = self.scope_of(op, source).filter(|_| !marks.is_unmasked);
            marks.accesses.entry(op).or_insert(scope);
            marks.last_noted = Some(op);
        }
    }

    fn scope_of(&self, op: Op<'c>, source: Op<'c>) -> Option<Scope> {
        let ranks = || source.operands().into_iter().chain(source.results()).map(|value| dimensions(value.ty()).len());
        match op.view() {
            _ if source.name() == "gpu.printf" => None,
            // The pieces of a copy, an aggregate or a matrix may have as many lanes as the branch by chance.
            View::Load(_) | View::Store(_) if ranks().max() != Some(1) => None,
            View::Load(_) | View::Store(_) if source.name().starts_with("llvm.") => {
                matches!(&*rules::name_of(source), "llvm.store" | "llvm.genx.vstore")
                    .then(|| Scope::Frame(self.frame()))
            }
            View::Write(_) => None,
            mut view => view.mask_mut().map(|_| Scope::Everywhere),
        }
    }
}

/// Limits `block` to the `active` lanes, under branches of the given `scopes`.
pub fn mask<'c>(
    block: Block<'c>,
    active: Value<'c>,
    scopes: &[Scope],
    marks: &Marks<'c>,
    b: &Builder<'c>,
) -> Result<'c> {
    let lanes = active.shape().lanes;
    for op in block.ops() {
        if op.name() == "genx.call" {
            return Err(op.error("a call that is not inlined cannot be under a branch that only some lanes take"));
        }
        if op.name() == "genx.asm" {
            return Err(op.error("inline assembly cannot be under a branch that only some lanes take"));
        }
        if marks.active_lanes.contains(&op) && op.result().shape().lanes == lanes {
            b.replace_uses(op.result(), active);
        }
        match (marks.accesses.get(&op).copied().flatten(), op.view()) {
            (Some(scope @ Scope::Frame(_)), _) if !scopes.contains(&scope) && !scopes.contains(&Scope::Everywhere) => {}
            (Some(Scope::Frame(_)), View::Store(store)) if is_temporary(&store, block) => {}
            (Some(Scope::Frame(_)), View::Store(store)) => mask_assignment(op, store, active, b)?,
            (Some(_), view) if lanes_of(op, &view) == lanes => narrow(op, active, b),
            _ => {}
        }
    }
    Ok(())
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
        None => return Err(op.error(format_args!("a branch of {lanes} lanes cannot mask this store of {stored}"))),
    }
    Ok(())
}
