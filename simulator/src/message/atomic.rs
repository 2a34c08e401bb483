use genx_visa::{AtomicOp, Mark, Raw, Space, Type};

use crate::alu::extend;
use crate::error::Trap;
use crate::float::{Exact, NEAREST, decode, encode, maximum, minimum};
use crate::operand::Lanes;
use crate::thread::{Mask, Thread};

/// What LSC and legacy atomics have in common.
pub(super) struct Atomic {
    pub op: AtomicOp,
    pub space: Space,
    /// The size in memory. In registers, an element takes at least a dword.
    pub bytes: u32,
    pub addresses: Lanes,
    pub destination: Raw,
    pub sources: [Raw; 2],
}

impl Thread<'_> {
    /// Updates memory lane by lane, lowest first.
    pub(super) fn atomic(&mut self, atomic: &Atomic, lanes: u32, mask: Mask) -> Result<(), Trap> {
        let Atomic { op, space, bytes, destination, .. } = *atomic;
        let pitch = bytes.max(4);
        let [first, second] = atomic.sources.map(|source| self.payload(source, pitch, mask));
        let target = self.target(space)?;
        for lane in mask.lanes() {
            let at = |length| self.memory.at(target, atomic.addresses[lane], length, bytes);
            let updated = |old| apply(op, bytes, old, first[lane], second[lane]);
            let cells = at(bytes).or_else(|fault| {
                // The bytes past the end count as zeros, and must stay so.
                let inside = (1..bytes).rev().find_map(|length| at(length).ok());
                let inside = inside.filter(|_| self.marks().contains(&Mark::Widened));
                inside.filter(|inside| updated(inside.get()) >> (8 * inside.len()) == 0).ok_or(fault)
            })?;
            self.record_atomic(op, cells, lane, pitch, [destination, atomic.sources[0], atomic.sources[1]]);
            let old = cells.update(updated);
            if !destination.is_null() {
                self.set(self.layout.raw(destination) + lane * pitch as usize, pitch, old);
            }
        }
        if !destination.is_null() {
            self.clobber_after(destination, 0, lanes * pitch);
        }
        Ok(())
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
