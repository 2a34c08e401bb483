//! The messages of the load and store cache (LSC).

use genx_device::{AtomicOp, DataSize, Generation, Reach, STATELESS_INDICES};

use super::*;

const FIRST_ATOMIC: u32 = 8;
const ATOMICS: [AtomicOp; 19] = {
    use AtomicOp::*;
    [
        Inc,
        Dec,
        Load,
        Exchange,
        Add,
        Sub,
        Smin,
        Smax,
        Umin,
        Umax,
        CompareExchange,
        Fadd,
        Fsub,
        Fmin,
        Fmax,
        FcompareExchange,
        And,
        Or,
        Xor,
    ]
};
const FENCE: u32 = 0x1f;
const A64: u32 = 3;
const SIZES: [DataSize; 6] =
    [DataSize::D8, DataSize::D16, DataSize::D32, DataSize::D64, DataSize::D8u32, DataSize::D16u32];
const VECTORS: [u32; 8] = [1, 2, 3, 4, 8, 16, 32, 64];

/// Below the atomics, bit 2 of the operation says that it stores, and the two lower bits are these.
const STRIDED: u32 = 1;
const CHANNELS: u32 = 2;
const BLOCK_2D: u32 = 3;

impl Described {
    pub(super) fn lsc(&self) -> Option<Message> {
        let operation = self.bits(0, 6);
        if operation == FENCE {
            return Some(Message::Fence(self.fenced()));
        }
        let (surface, offset) = self.lsc_surface();
        let (size, direction, data) =
            (*SIZES.get(self.bits(9, 3) as usize)?, direction(!self.has(2)), self.first_bytes);
        let (atomic, kind) = match operation.checked_sub(FIRST_ATOMIC) {
            Some(index) => (Some(*ATOMICS.get(index as usize)?), 0),
            None => (None, operation % 4),
        };
        if self.function == SharedFunction::Typed {
            return Some(Message::Image { surface, access: self.typed(atomic, kind)? });
        }
        if kind == BLOCK_2D {
            let offsets = [self.signed_offset(12, 10), self.signed_offset(22, 10)];
            return Some(Message::Block2d { direction, size, transposed: self.has(15), vnni: self.has(7), offsets });
        }
        let pitch = self.lanes.next_multiple_of(self.isa.grf_bytes() / 4) * size.register_bytes();
        let access = match atomic {
            Some(op) => Access::Atomic { op, bytes: size.memory_bytes(), pitch, data },
            None if kind == CHANNELS => {
                Access::Vectors { direction, size, elements: self.bits(12, 4).into(), pitch, data }
            }
            None => {
                let elements = u64::MAX >> (64 - VECTORS[self.bits(12, 3) as usize]);
                let pitch = if self.has(15) { size.memory_bytes() } else { pitch };
                Access::Vectors { direction, size, elements, pitch, data }
            }
        };
        let form = if kind == STRIDED { AddressForm::Strided } else { AddressForm::PerLane };
        let bytes = Some(1 << self.bits(7, 2)).filter(|&bytes| bytes > 1)?;
        Some(Message::Memory { surface, addresses: Addresses { form, start: 0, bytes, offset }, access })
    }

    fn typed(&self, atomic: Option<AtomicOp>, kind: u32) -> Option<ImageAccess> {
        let (direction, pitch, data) = (direction(!self.has(2)), self.in_registers(4 * self.lanes), self.first_bytes);
        match (atomic, kind) {
            (Some(op), _) => Some(ImageAccess::Atomic { op, start: 0, pitch, data }),
            (_, CHANNELS) => {
                Some(ImageAccess::Pixels { direction, channels: self.bits(12, 4) as u8, start: 0, pitch, data })
            }
            (_, BLOCK_2D) => {
                Some(ImageAccess::Block { direction, place: 20, shape: 28, shape_bytes: 1, field: 0, data })
            }
            _ => None,
        }
    }

    fn fenced(&self) -> &'static [Reach] {
        const LOCAL_SCOPE: u32 = 1;
        match self.function {
            SharedFunction::Shared => &[Reach::Shared],
            SharedFunction::Untyped if self.bits(9, 3) <= LOCAL_SCOPE => &[Reach::Global],
            _ => &[Reach::Global, Reach::OtherGroups],
        }
    }

    /// With the offset that the send adds to each address.
    fn lsc_surface(&self) -> (Surface, i32) {
        // Beside a surface state in `a0`, three of its bits have to name the dword of that.
        let beside_state = self.signed_offset(19, 13) << 4 | self.signed_offset(12, 4) & 15;
        let beside_state = if self.has_extended_in_a0() { beside_state } else { 0 };
        match self.bits(29, 2) {
            0 if self.function == SharedFunction::Shared => (Surface::Shared, self.signed_offset(12, 20)),
            0 if self.bits(7, 2) != A64 => (Surface::Bound(STATELESS_INDICES[0]), self.signed_offset(12, 20)),
            0 => (Surface::Global, self.signed_offset(12, 20)),
            1 => (Surface::Bindless(self.extended & !63), beside_state),
            2 => (Surface::Scratch(Some(self.extended >> 6)), beside_state),
            _ => (Surface::Bound(self.extended >> 24), self.signed_offset(12, 12)),
        }
    }

    /// So many bits of the extended descriptor in the instruction, from `first` on. Before Xe2 it has no offsets.
    fn signed_offset(&self, first: u32, count: u32) -> i32 {
        let bits = self.added_to_a0.unwrap_or(self.extended);
        if self.isa.generation < Generation::Xe2 { 0 } else { (bits << (32 - first - count)) as i32 >> (32 - count) }
    }
}
