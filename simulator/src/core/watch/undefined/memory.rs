//! Shared local and private memory keep the doubts about what is stored in them.

use genx_device::AtomicOp;

use super::shadow::{Bytes, Cause, Doubt, Provenance};
use crate::core::log::{Access, AccessKind, is_compare_swap};
use crate::core::memory::Area;
use crate::core::watch::Executed;

/// `memory` is the shadow of the access's area.
pub(super) fn follow(access: &Access<'_>, registers: &mut Bytes, memory: &mut Bytes, executed: Executed) {
    let Access { action, cells, registers: ref carried, .. } = *access;
    let (at, site) = (carried.start, executed.site);
    let unwritten = Provenance::new(if cells.area() == Area::Shared { Cause::Shared } else { Cause::Private }, site);
    match action {
        AccessKind::Load => {
            registers.define(carried.clone());
            registers.copy(at, memory, cells.offset()..cells.offset() + cells.len(), unwritten);
            settle_guess(access, registers, executed);
        }
        AccessKind::Store => {
            memory.copy(cells.offset(), registers, at..at + cells.len(), Provenance::new(Cause::Variable, site));
        }
        AccessKind::Atomic(op, operands) => {
            let (bytes, given) = (cells.len() as u32, given(access, operands, registers).read_at(site));
            registers.define(carried.clone());
            let mut old = memory.get(cells.offset(), bytes);
            old = Doubt { origin: if old.origin == Provenance::UNREAD { unwritten } else { old.origin }, ..old };
            old = if is_compare_swap(op) { as_cell(old, bytes) } else { old };
            memory.set(cells.offset(), bytes, updated(op, old, given));
            if !carried.is_empty() {
                registers.set(at, bytes, old);
            }
        }
    }
}

/// The doubt about the operands of an atomic.
pub(super) fn given(access: &Access<'_>, operands: [Option<u32>; 2], registers: &Bytes) -> Doubt {
    let bytes = access.cells.len() as u32;
    let operands = operands.into_iter().flatten().filter(|_| bytes > 0);
    operands.fold(Doubt::NONE, |doubt, at| doubt.and(registers.get(at as usize, bytes)))
}

/// The load before a compare-and-swap counts as a part of that.
pub(super) fn settle_guess(load: &Access<'_>, registers: &mut Bytes, executed: Executed) {
    if executed.is_guess && load.cells.len() == 4 {
        registers.set(load.registers.start, 4, as_cell(registers.get(load.registers.start, 4), 4));
    }
}

/// An atomic on a narrow element exchanges the dword around it, whose other bytes need not be defined.
fn as_cell(doubt: Doubt, bytes: u32) -> Doubt {
    if doubt.bits.to_le_bytes()[..bytes as usize].contains(&0) { Doubt::NONE } else { doubt }
}

fn updated(op: AtomicOp, old: Doubt, given: Doubt) -> Doubt {
    let both = old.and(given);
    match op {
        AtomicOp::Exchange => given,
        AtomicOp::Load | AtomicOp::And | AtomicOp::Or | AtomicOp::Xor => both,
        _ => both.with(u64::MAX * u64::from(both.exists())),
    }
}
