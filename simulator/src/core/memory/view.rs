//! Finds and checks the bytes that a message addresses.

use std::fmt::from_fn;

use super::{Area, Bindings, Buffer, Cells, Directory, PRIVATE_SLOT, SLOT_BITS, Window, stateless_starts};
use crate::core::FaultKind;
use crate::core::error::Trap;

/// The hardware ignores this bit of an address in shared local memory. Intel's compiler sets it to tell 0 from null.
const SHARED_NULL_GUARD: u64 = 1 << 28;

/// What the addresses of a message refer to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MemoryTarget {
    Global,
    Shared,
    Stateless,
    Surface(Buffer),
    /// That slot of the thread's scratch memory.
    Scratch(usize),
}

/// Global memory as one host thread has it.
pub(crate) struct GlobalMemory<'a> {
    /// One for each buffer.
    pub(super) windows: Vec<Window<'a>>,
    pub(super) directory: &'a Directory,
}

impl GlobalMemory<'_> {
    /// The 64-bit address of the byte at a 32-bit one.
    fn widen(&self, address: u64) -> u64 {
        let starts = stateless_starts(self.windows.iter().map(|window| window.cells().len()));
        let before = starts.zip(&self.windows).take_while(|&(start, _)| start <= address).last();
        before.map_or(address, |(start, window)| window.start + (address - start))
    }
}

/// The memory that one thread can reach.
#[derive(Clone, Copy)]
pub(crate) struct MemoryView<'a> {
    pub global: &'a GlobalMemory<'a>,
    pub shared: &'a Window<'a>,
    pub private: &'a Window<'a>,
    pub bindings: &'a Bindings,
}

impl<'a> MemoryView<'a> {
    /// The `length` bytes at `address`, which must be a multiple of `alignment`. Of a surface, only those inside it.
    pub fn at(self, target: MemoryTarget, address: u64, length: u32, alignment: u32) -> Result<Cells<'a>, Trap> {
        let address = match target {
            MemoryTarget::Global => address,
            MemoryTarget::Shared => address & !SHARED_NULL_GUARD,
            MemoryTarget::Stateless => self.global.widen(address),
            MemoryTarget::Surface(buffer) => return self.in_surface(buffer, address, length, alignment),
            MemoryTarget::Scratch(slot) => return self.in_scratch(slot, address, length, alignment),
        };
        let window = match target {
            MemoryTarget::Shared => self.shared,
            _ if address >> SLOT_BITS == PRIVATE_SLOT => self.private,
            _ => {
                let unmapped =
                    || FaultKind::OutOfBounds.trap(format!("out-of-bounds access: no buffer is at {address:#x}"));
                &self.global.windows[self.global.directory.find(address).ok_or_else(unmapped)?]
            }
        };
        let offset = address.wrapping_sub(window.start);
        let place = from_fn(|f| write!(f, "{length} bytes at offset {} of {}", offset as i64, window.area));
        let size = match &self.bindings.scratch {
            Some([first, _]) if window.area == Area::Private => first.start as usize,
            _ => window.cells().len(),
        };
        let Some(cells) = window.cells().range_or_none(0, size).range(offset as usize, length as usize) else {
            return Err(FaultKind::OutOfBounds.trap(format!("out-of-bounds access: {place}, which has {size} bytes")));
        };
        if !address.is_multiple_of(alignment.into()) {
            return Err(FaultKind::Misaligned.trap(format!("misaligned access: {place} need alignment {alignment}")));
        }
        Ok(cells)
    }

    fn in_scratch(self, slot: usize, offset: u64, length: u32, alignment: u32) -> Result<Cells<'a>, Trap> {
        let slot = self.bindings.scratch.as_ref().map_or(0..0, |slots| slots[slot].clone());
        let place = from_fn(|f| write!(f, "{length} bytes at offset {offset} of scratch memory"));
        if !offset.is_multiple_of(alignment.into()) {
            return Err(FaultKind::Misaligned.trap(format!("misaligned access: {place} need alignment {alignment}")));
        }
        let outside =
            || FaultKind::OutOfBounds.trap(format!("out-of-bounds access: {place}, which has {} bytes", slot.len()));
        let all = self.private.cells().range_or_none(slot.start as usize, slot.len());
        all.range(offset as usize, length as usize).ok_or_else(outside)
    }

    fn in_surface(self, buffer: Buffer, offset: u64, length: u32, alignment: u32) -> Result<Cells<'a>, Trap> {
        if !offset.is_multiple_of(alignment.into()) {
            let place = format!("{length} bytes at offset {offset} of buffer {}", buffer.index);
            return Err(FaultKind::Misaligned.trap(format!("misaligned access: {place} need alignment {alignment}")));
        }
        let all = self.global.windows[buffer.index].cells();
        let inside = all.len().saturating_sub(offset as usize).min(length as usize);
        // An element is inside as a whole or not at all, and a block is checked dword by dword.
        let unit = if alignment > 8 { 4 } else { alignment as usize };
        Ok(all.range_or_none(offset as usize, inside - inside % unit))
    }
}
