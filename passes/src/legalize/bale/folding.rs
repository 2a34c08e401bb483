//! Which region reads and writes an ALU bale takes in: those that cost no more inside it than on their own.

use genx_dialects::{Direct, Flags, Form, Instruction, Operand};

use super::{
    Baler,
    alu::Bale,
    selection::{absorbable, copy, copy_of_view, select},
    views::{guard, located, look_through},
};
use crate::{bales::alu_may_overwrite, idioms::without_bitcasts, legalize::predicates::is_native_write, prelude::*};

impl<'c> Baler<'c> {
    /// The instruction for any op that is not a message.
    pub(super) fn alu(&self, op: Op<'c>) -> Option<Instruction<'c>> {
        let mut bale = match op.get() {
            Some(write) => self.write(write)?,
            None => self.guarded_update(op).or_else(|| select(op, self.device))?,
        };
        for position in 0..bale.sources.len() {
            while let Some(better) = self.fold_source(&bale, position, op) {
                bale = better;
            }
        }
        let (bale, split) = self.split(&bale)?;
        Some(bale.into_instruction(split))
    }

    /// The op that computes the part writes it in place, or else a move does.
    fn write(&self, write: genx::Write<'c>) -> Option<Bale<'c>> {
        let separate = writing(copy(write.part), &write)?;
        Some(self.in_place(&write, &separate).unwrap_or(separate))
    }

    /// The op that computes the part, with the write's destination, if that costs no more than it and `separate` do.
    fn in_place(&self, write: &genx::Write<'c>, separate: &Bale<'c>) -> Option<Bale<'c>> {
        let alone = select(producer(write.part)?, self.device).filter(|alone| !is_view(alone))?;
        let together = writing(alone.clone(), write)?;
        let is_safe = together.sources.iter().all(|&source| !clobbers(&together, source));
        (is_safe && self.cost(&together)? <= self.cost(&alone)? + self.cost(separate)?).then_some(together)
    }

    /// A choice between a new value and one that is not needed again is the new value's op, under a guard.
    fn guarded_update(&self, op: Op<'c>) -> Option<Bale<'c>> {
        let genx::Select { condition, on_true: part, on_false: base } = op.get()?;
        let shape = base.shape();
        let is_lanewise = shape.lanes > 1 && condition.shape().lanes == shape.lanes && !shape.is_mask();
        (is_lanewise && may_update(base, op) && part.splat_bits().is_none()).then_some(())?;
        let write = genx::Write { base, part, region: Region::run(0, shape.lanes), index: None, mask: Some(condition) };
        self.in_place(&write, &select(op, self.device)?)
    }

    fn fold_source(&self, bale: &Bale<'c>, position: usize, user: Op<'c>) -> Option<Bale<'c>> {
        let (source, view) = look_through(bale.sources[position], bale.lanes)?;
        let may_address = match source.form {
            Form::Indirect(indirect) if indirect.per_row => bale.is_plain_move(),
            Form::Indirect(_) => !bale.is_direct_only(),
            _ => true,
        };
        if !may_address || clobbers(bale, source) || self.is_updated_between(source.value?, view, user) {
            return None;
        }
        let mut folded = bale.clone();
        folded.sources.iter_mut().filter(|twin| **twin == bale.sources[position]).for_each(|twin| *twin = source);
        let (before, after) = (self.cost(bale)?, self.cost(&folded)?);
        let saved = || {
            copy_of_view(view.result())
                .filter(|_| has_one_user_nearby(view))
                .and_then(|copy| self.cost(&copy))
                .unwrap_or(0)
        };
        (after <= before || after <= before + saved()).then_some(folded)
    }

    /// Whether reading `value` at `later` rather than at `earlier` would make a write in between copy all of it.
    pub(super) fn is_updated_between(&self, value: Value<'c>, earlier: Op<'c>, later: Op<'c>) -> bool {
        let is_between = |&write: &Op<'c>| match (earlier.is_before(write), write.is_before(later)) {
            (after, before) if earlier.block() == later.block() => after && before,
            (after, before) => after || before,
        };
        let mut writes = self.writes.get(&value).into_iter().flatten().filter(|write| !write.is_detached());
        value.shape().bytes() > 2 * self.device.grf_bytes && writes.any(is_between)
    }
}

/// Whether `user` can write over `value` without copying it. What a loop carries is likely replaced by its result.
fn may_update<'c>(value: Value<'c>, user: Op<'c>) -> bool {
    let is_later =
        |usage: Use<'c>| usage.user != user && !usage.user.is_before(user) || usage.user.block() != user.block();
    value.definition().is_none_or(|op| {
        let has_own_variable = matches!(op.view(), View::Alu(_) | View::Select(_));
        has_own_variable && op.block() == user.block() && !value.has_use(is_later)
    })
}

/// Whether all uses of `op` are by one op of its block.
fn has_one_user_nearby(op: Op) -> bool {
    let mut first = None;
    !op.result().has_use(|usage| usage.user != *first.get_or_insert(usage.user) || usage.user.block() != op.block())
}

/// The op behind `value` and any bitcasts, if all of them can move into its user.
fn producer(value: Value<'_>) -> Option<Op<'_>> {
    let op = absorbable(value)?;
    if without_bitcasts(value) == value { Some(op) } else { producer(op.operand(0)) }
}

/// A read is folded as a source, where other reasons count.
fn is_view(bale: &Bale) -> bool {
    bale.is_plain_move() && bale.sources[0].value.is_some()
}

/// Whether updating the destination in place would spoil `source`.
fn clobbers<'c>(bale: &Bale<'c>, source: Operand<'c>) -> bool {
    source.value.is_some()
        && source.value == bale.destination.value
        && !alu_may_overwrite(bale.destination, source, bale.lanes)
}

/// `bale`, which computes the part of `write`, with the destination and mask of the write.
fn writing<'c>(bale: Bale<'c>, write: &genx::Write<'c>) -> Option<Bale<'c>> {
    let (part, base) = (write.part.shape(), without_bitcasts(write.base));
    if part.is_mask() {
        let destination = Operand::new(Form::Flags(Flags { offset: write.region.offset }), base);
        return is_native_write(write).then_some(Bale { destination, ..bale });
    }
    let region = if bale.lanes == part.lanes {
        write.region
    } else {
        let start = write.region.offset * part.element.bytes();
        let is_plain = write.index.is_none() && write.mask.is_none() && write.region.is_contiguous(part.lanes);
        (is_plain && start.is_multiple_of(bale.ty().bytes()))
            .then(|| Region::run(start / bale.ty().bytes(), bale.lanes))?
    };
    if (write.index.is_some() && !bale.may_index_destination()) || (write.mask.is_some() && !bale.may_guard()) {
        return None;
    }
    let destination = located(base, Direct::new(bale.ty(), region), write.index);
    Some(Bale { destination, guard: write.mask.map(guard).or(bale.guard), ..bale })
}
