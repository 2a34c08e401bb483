//! Atomic messages.

use genx_device::{AtomicOp, Type};

use super::{DataPort, RegisterSpan, read_lanes};
use crate::core::error::Trap;
use crate::core::float::{Exact, NEAREST, decode, encode, maximum, minimum};
use crate::core::lanes::{LaneBits, Mask, extend};
use crate::core::log::{AccessKind, Carrier};
use crate::core::memory::{Cells, MemoryTarget};

/// An atomic message without its addresses.
#[derive(Clone, Copy)]
pub(crate) struct AtomicMessage {
    pub op: AtomicOp,
    /// The size in memory. In registers, an element takes at least a dword.
    pub bytes: u32,
    pub destination: Option<RegisterSpan>,
    pub sources: [Option<RegisterSpan>; 2],
}

impl AtomicMessage {
    fn pitch(&self) -> u32 {
        self.bytes.max(4)
    }
}

impl<'a> DataPort<'_, 'a> {
    /// Updates memory lane by lane, lowest first. If it `is_widened` from a narrower element, the rest of its dword may
    /// lie past the end of the buffer.
    pub fn atomic(
        &mut self,
        atomic: &AtomicMessage,
        (target, addresses): (MemoryTarget, &LaneBits),
        is_widened: impl Fn() -> bool,
        lanes: u32,
        mask: Mask,
    ) -> Result<(), Trap> {
        let AtomicMessage { op, bytes, .. } = *atomic;
        let [first, second] = atomic.sources.map(|source| read_lanes(self.registers, source, atomic.pitch(), mask));
        for lane in mask.lanes() {
            let at = |length| {
                self.thread.memory.at(target, addresses[lane], length, bytes).map_err(|trap| trap.in_lane(lane))
            };
            let updated = |old| apply(op, bytes, old, first[lane], second[lane]);
            let cells = at(bytes).or_else(|fault| {
                // The bytes past the end count as zeros, and must stay so.
                let inside = (1..bytes).rev().find_map(|length| at(length).ok()).filter(|_| is_widened());
                inside.filter(|inside| updated(inside.get()) >> (8 * inside.len()) == 0).ok_or(fault)
            })?;
            self.update_lane(atomic, cells, lane, updated);
        }
        atomic.destination.into_iter().for_each(|destination| self.clobber_after(destination, lanes * atomic.pitch()));
        Ok(())
    }

    /// Gives `cells` their `updated` value, and the lane the old one.
    pub(super) fn update_lane(
        &mut self,
        atomic: &AtomicMessage,
        cells: Cells<'a>,
        lane: usize,
        updated: impl FnOnce(u64) -> u64,
    ) {
        let pitch = atomic.pitch();
        let place = |operand: RegisterSpan| operand.start + lane * pitch as usize;
        if let Some(log) = &mut self.thread.log {
            let result = atomic.destination.map(place).map_or(0..0, |at| at..at + pitch as usize);
            let operands = atomic.sources.map(|source| source.map(|source| place(source) as u32));
            log.access(AccessKind::Atomic(atomic.op, operands), cells, result, Carrier::Lane(lane));
        }
        let old = cells.update(updated);
        atomic.destination.into_iter().for_each(|destination| self.set(place(destination), pitch, old));
    }
}

pub(super) fn apply(op: AtomicOp, bytes: u32, old: u64, first: u64, second: u64) -> u64 {
    use AtomicOp::*;
    let signed = |bits: u64| extend(bits.into(), 8 * bytes, true);
    let unsigned = |bits: u64| extend(bits.into(), 8 * bytes, false) as u64;
    let ty = match bytes {
        2 => Type::HF,
        4 => Type::F,
        _ => Type::DF,
    };
    let on_floats =
        |operation: &dyn Fn(f64, f64) -> f64| encode(operation(decode(old, ty), decode(first, ty)), ty, NEAREST);
    match op {
        Inc => old.wrapping_add(1),
        Dec => old.wrapping_sub(1),
        Exchange => first,
        Add => old.wrapping_add(first),
        Sub => old.wrapping_sub(first),
        Smin => signed(old).min(signed(first)) as u64,
        Smax => signed(old).max(signed(first)) as u64,
        Umin => old.min(unsigned(first)),
        Umax => old.max(unsigned(first)),
        And => old & first,
        Or => old | first,
        Xor => old ^ first,
        Fadd => on_floats(&|a, b| Exact::Add(a, b).rounded(ty, NEAREST)),
        Fsub => on_floats(&|a, b| Exact::Add(a, -b).rounded(ty, NEAREST)),
        Fmin => on_floats(&minimum),
        Fmax => on_floats(&maximum),
        CompareExchange if old == unsigned(first) => second,
        FcompareExchange if decode(old, ty) == decode(first, ty) => second,
        Load | CompareExchange | FcompareExchange => old,
    }
}
