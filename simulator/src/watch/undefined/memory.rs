//! Shared local and private memory keep the doubts about what is stored in them. Global memory must get none.

use genx_visa::AtomicOp;

use super::shadow::{Bytes, Cause, Doubt, Origin};
use crate::log::{Access, Action};
use crate::memory::Area;
use crate::watch::Executed;
use crate::watch::operands::is_compare_swap;

/// The first undefined byte that an access puts in global memory, counted from the access's start.
pub(super) type Leak = (usize, Origin);

/// `memory` is the shadow of the access's area, unless that is global.
pub(super) fn follow(
    access: &Access<'_>,
    registers: &mut Bytes,
    memory: Option<&mut Bytes>,
    executed: Executed,
) -> Option<Leak> {
    let Access { action, cells, registers: ref carried, .. } = *access;
    let (at, site) = (carried.start, executed.site);
    let unwritten = Origin::new(if cells.area() == Area::Shared { Cause::Shared } else { Cause::Private }, site);
    match (action, memory) {
        (Action::Load, memory) => {
            registers.define(carried.clone());
            registers.copy(at, memory?, cells.offset()..cells.offset() + cells.len(), unwritten);
            if executed.is_guess && cells.len() == 4 {
                registers.set(at, 4, as_cell(registers.get(at, 4), 4));
            }
        }
        (Action::Store, None) => {
            let (first, origin) = registers.first_doubt(at..at + cells.len().min(carried.len()))?;
            return Some((first - at, origin.or(Cause::Variable, site)));
        }
        (Action::Store, Some(memory)) => {
            memory.copy(cells.offset(), registers, at..at + cells.len(), Origin::new(Cause::Variable, site));
        }
        (Action::Atomic(op, operands), memory) => {
            let bytes = cells.len() as u32;
            let operands = operands.into_iter().flatten().filter(|_| bytes > 0);
            let given =
                operands.fold(Doubt::NONE, |doubt, at| doubt.and(registers.get(at as usize, bytes))).read_at(site);
            registers.define(carried.clone());
            let Some(memory) = memory else { return given.exists().then_some((0, given.origin)) };
            let mut old = memory.get(cells.offset(), bytes);
            old = Doubt { origin: if old.origin == Origin::UNREAD { unwritten } else { old.origin }, ..old };
            old = if is_compare_swap(op) { as_cell(old, bytes) } else { old };
            memory.set(cells.offset(), bytes, updated(op, old, given));
            if !carried.is_empty() {
                registers.set(at, bytes, old);
            }
        }
    }
    None
}

/// An atomic on a narrow element exchanges the dword around it, whose other bytes need not be defined.
fn as_cell(doubt: Doubt, bytes: u32) -> Doubt {
    if doubt.bits.to_le_bytes()[..bytes as usize].contains(&0) { Doubt::NONE } else { doubt }
}

fn updated(op: AtomicOp, old: Doubt, given: Doubt) -> Doubt {
    let both = old.and(given);
    match op {
        AtomicOp::Store => given,
        AtomicOp::Load | AtomicOp::And | AtomicOp::Or | AtomicOp::Xor => both,
        _ => both.with(u64::MAX * u64::from(both.exists())),
    }
}
