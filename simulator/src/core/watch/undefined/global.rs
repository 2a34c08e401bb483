//! Global memory must get no undefined bits. It gives some where nothing has written it.

use genx_device::AtomicOp;

use super::memory::{given, settle_guess};
use super::shadow::{Bytes, Cause, Doubt, Provenance};
use crate::core::log::{Access, AccessKind, is_compare_swap};
use crate::core::memory::Writes;
use crate::core::watch::Executed;
use crate::core::watch::report::{Culprit, Reporter};

/// The first undefined byte that an access leaves in global memory, counted from the access's start.
pub(super) struct Leak(usize, Provenance);

impl Leak {
    pub fn report(self, access: &Access<'_>, site: u32, thread: usize, reporter: &mut Reporter<'_>) {
        let (Self(byte, origin), Access { cells, carrier, .. }) = (self, access);
        let message =
            format_args!("an undefined value is stored at offset {} of {}", cells.offset() + byte, cells.area());
        super::report(reporter, Culprit { site, thread, lane: carrier.lane(byte) }, origin, message);
    }
}

/// `replaced` starts with what a store or an atomic has overwritten. Without `writes`, all of the buffer is written.
pub(super) fn follow(
    access: &Access<'_>,
    replaced: &[u8],
    registers: &mut Bytes,
    mut writes: Option<&mut Writes>,
    executed: Executed,
) -> Option<Leak> {
    let Access { action, cells, registers: ref carried, .. } = *access;
    let (at, site, bytes) = (carried.start, executed.site, cells.offset()..cells.offset() + cells.len());
    let unwritten = Doubt { bits: u64::MAX, origin: Provenance::new(Cause::Global, site) };
    let moved = 0..cells.len().min(carried.len());
    match action {
        AccessKind::Load => {
            registers.define(carried.clone());
            let writes = writes?;
            for byte in moved.filter(|byte| writes.lacks(bytes.start + byte, |at| cells.byte_of_area(at))) {
                registers.set(at + byte, 1, unwritten);
            }
            settle_guess(access, registers, executed);
            None
        }
        AccessKind::Store if executed.is_padded && writes.is_some() => {
            let doubts = moved.map(|byte| (byte, registers.get(at + byte, 1)));
            // What it puts back stays unwritten.
            let own: Vec<_> = doubts.filter(|(_, doubt)| !doubt.origin.is(Cause::Global)).collect();
            let writes = writes?;
            own.iter().for_each(|(byte, _)| writes.see(bytes.start + byte..bytes.start + byte + 1));
            let (byte, doubt) = own.into_iter().find(|(_, doubt)| doubt.exists())?;
            Some(Leak(byte, doubt.read_at(site).origin))
        }
        AccessKind::Store => {
            writes.iter_mut().for_each(|writes| writes.see(bytes.clone()));
            let (first, origin) = registers.first_doubt(at..at + moved.end)?;
            Some(Leak(first - at, origin.or(Cause::Variable, site)))
        }
        AccessKind::Atomic(op, operands) => {
            let before = |at| if bytes.contains(&at) { replaced[at - bytes.start] } else { cells.byte_of_area(at) };
            let lacking =
                writes.as_ref().map_or(0, |writes| bytes.clone().filter(|&at| writes.lacks(at, before)).count());
            // An atomic on a narrow element exchanges the dword around it, whose other bytes need not be written.
            let is_unwritten = !executed.is_padded && lacking > 0 && (lacking == cells.len() || !is_compare_swap(op));
            let (old, given) = (if is_unwritten { unwritten } else { Doubt::NONE }, given(access, operands, registers));
            registers.define(carried.clone());
            if !carried.is_empty() {
                registers.set(at, cells.len() as u32, old);
            }
            writes.filter(|_| op != AtomicOp::Load).into_iter().for_each(|writes| writes.see(bytes.clone()));
            let left = if matches!(op, AtomicOp::Load | AtomicOp::Exchange) { given } else { old.and(given) };
            left.exists().then(|| Leak(0, left.read_at(site).origin))
        }
    }
}
