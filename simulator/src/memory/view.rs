//! Finds and checks the bytes that a message addresses.

use std::fmt::from_fn;

use genx_visa::Space;

use super::{Buffer, Cells, Directory, PRIVATE_SLOT, SLOT_BITS, Window, stateless_starts};
use crate::FaultKind;
use crate::error::Trap;

/// The hardware ignores this bit of an address in shared local memory. Intel's compiler sets it to tell 0 from null.
const SHARED_NULL_GUARD: u64 = 1 << 28;

/// Intel's compiler numbers surfaces in the order of the arguments, and leaves index 0 to the debugger.
pub(crate) const FIRST_BINDING: u32 = 1;

/// What the addresses of a message refer to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    Global,
    Shared,
    Stateless,
    Surface(Buffer),
}

/// Global memory as one host thread has it.
pub(crate) struct Global<'a> {
    /// One for each buffer.
    pub(super) windows: Vec<Window<'a>>,
    pub(super) directory: &'a Directory,
}

impl Global<'_> {
    /// The 64-bit address of the byte at a 32-bit one.
    fn widen(&self, address: u64) -> u64 {
        let starts = stateless_starts(self.windows.iter().map(|window| window.cells().len()));
        let before = starts.zip(&self.windows).take_while(|&(start, _)| start <= address).last();
        before.map_or(address, |(start, window)| window.start + (address - start))
    }
}

/// The memory that one thread can reach.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub global: &'a Global<'a>,
    pub shared: &'a Window<'a>,
    pub private: &'a Window<'a>,
    pub bindings: &'a [Buffer],
    pub handles: &'a [(u32, Buffer)],
}

impl<'a> View<'a> {
    /// What an index of the binding table stands for.
    pub fn bound(self, index: u64) -> Result<Target, Trap> {
        let buffer = self.bindings.get(index.wrapping_sub(FIRST_BINDING.into()) as usize);
        match (buffer, index.try_into().ok().and_then(Space::reserved)) {
            (Some(&buffer), _) => Ok(Target::Surface(buffer)),
            (None, Some(Space::Shared)) => Ok(Target::Shared),
            (None, Some(Space::Stateless)) => Ok(Target::Stateless),
            _ => Err(FaultKind::BadSurface.trap(format!(
                "no buffer has binding table index {index}; the kernel's surface inputs count from {FIRST_BINDING}"
            ))),
        }
    }

    /// What the offset of a bindless surface state stands for.
    pub fn bindless(self, offset: u64) -> Result<Target, Trap> {
        let found = self.handles.iter().find(|&&(handle, _)| u64::from(handle) == offset);
        let unknown = || FaultKind::BadSurface.trap(format!("no buffer has the bindless surface state {offset:#x}"));
        found.map(|&(_, buffer)| Target::Surface(buffer)).ok_or_else(unknown)
    }

    /// The `length` bytes at `address`, which must be a multiple of `alignment`. Of a surface, only those inside it.
    pub fn at(self, target: Target, address: u64, length: u32, alignment: u32) -> Result<Cells<'a>, Trap> {
        let address = match target {
            Target::Global => address,
            Target::Shared => address & !SHARED_NULL_GUARD,
            Target::Stateless => self.global.widen(address),
            Target::Surface(buffer) => return self.in_surface(buffer, address, length, alignment),
        };
        let window = match target {
            Target::Shared => self.shared,
            _ if address >> SLOT_BITS == PRIVATE_SLOT => self.private,
            _ => {
                let unmapped =
                    || FaultKind::OutOfBounds.trap(format!("out-of-bounds access: no buffer is at {address:#x}"));
                &self.global.windows[self.global.directory.find(address).ok_or_else(unmapped)?]
            }
        };
        let offset = address.wrapping_sub(window.start);
        let place = from_fn(|f| write!(f, "{length} bytes at offset {} of {}", offset as i64, window.area));
        let Some(cells) = window.cells().range(offset as usize, length as usize) else {
            let size = window.cells().len();
            return Err(FaultKind::OutOfBounds.trap(format!("out-of-bounds access: {place}, which has {size} bytes")));
        };
        if !address.is_multiple_of(alignment.into()) {
            return Err(FaultKind::Misaligned.trap(format!("misaligned access: {place} need alignment {alignment}")));
        }
        Ok(cells)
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
