//! The messages of the data ports from before LSC.

use genx_device::{AtomicOp, DataSize, Generation, Reach, SHARED_INDEX};

use super::*;

const SCRATCH_INDEX: u32 = 251;
const BINDLESS_INDEX: u32 = 252;
const OWORD: u32 = 16;
const HWORD: u32 = 32;

impl Described {
    pub(super) fn data_port_0(&self) -> Option<Message> {
        if self.has(18) {
            return Some(self.scratch_block());
        }
        let kind = self.bits(14, 4);
        let (direction, lanes) = (direction(kind < 8), if self.has(8) { 16 } else { 8 });
        let scattered = |block_bytes, blocks| {
            let access = |data| Access::Scattered { direction, block_bytes, blocks, lanes, data };
            Some(self.per_lane(self.legacy_surface(), 4, lanes, access))
        };
        match kind {
            0 | 1 | 8 | 9 => {
                let is_in_bytes = kind % 2 == 1;
                let is_in_hwords = is_in_bytes && self.has(13) && self.isa.generation > Generation::XeLp;
                let bytes = if is_in_hwords { HWORD << self.bits(8, 2) } else { self.owords()? };
                let (unit, alignment) = if is_in_bytes { (1, 4) } else { (OWORD, OWORD) };
                let addresses = Addresses { form: AddressForm::Single { unit }, start: 8, bytes: 4, offset: 0 };
                let access = Access::Block { direction, bytes, alignment, data: self.header_bytes() };
                Some(Message::Memory { surface: self.legacy_surface(), addresses, access })
            }
            3 | 0xb => scattered(4, 1 << self.bits(10, 2)),
            4 | 0xc => scattered(1, 1 << self.bits(10, 2)),
            5 | 0xd => scattered(8, 1 << self.bits(10, 2)),
            7 if self.bits(0, 8) == SHARED_INDEX => Some(Message::Fence(&[Reach::Shared])),
            7 => Some(Message::Fence(&[Reach::Global, Reach::OtherGroups])),
            _ => None,
        }
    }

    pub(super) fn data_port_1(&self) -> Option<Message> {
        let (surface, kind) = (self.legacy_surface(), self.bits(14, 5));
        let (is_a64, is_load) =
            (matches!(kind, 0x10..=0x1a | 0x1d | 0x1e), matches!(kind, 1 | 4 | 5 | 0x10 | 0x11 | 0x14));
        let (flat, address_bytes) = if is_a64 { (Surface::Global, 8) } else { (surface, 4) };
        let (direction, channels) = (direction(is_load), !self.bits(8, 4) as u8 & 15);
        let atomic = |op: Option<AtomicOp>, bytes: u32| {
            let lanes = if is_a64 || self.has(12) { 8 } else { 16 };
            let (op, pitch) = (op?, self.in_registers(lanes * bytes.max(4)));
            // Addresses of 64 bits take two registers of any size, as the finalizer's code for pvc shows.
            let room = if is_a64 { 2 * self.isa.grf_bytes() / address_bytes } else { lanes };
            Some(self.per_lane(flat, address_bytes, room, |data| Access::Atomic { op, bytes, pitch, data }))
        };
        let (start, pitch) = (self.header_bytes(), self.isa.grf_bytes());
        let before = |registers: u32| self.payload_bytes.saturating_sub(registers * pitch);
        match kind {
            1 | 9 | 0x11 | 0x19 => {
                let lanes = if self.bits(12, 2) == 1 { 16 } else { 8 };
                let (size, elements, pitch) = (DataSize::D32, channels.into(), self.in_registers(4 * lanes));
                let access = |data| Access::Vectors { direction, size, elements, pitch, data };
                Some(self.per_lane(flat, address_bytes, lanes, access))
            }
            0x10 | 0x1a => {
                let (block_bytes, blocks) = (*[1, 4, 8].get(self.bits(8, 2) as usize)?, 1 << self.bits(10, 2));
                let lanes = if self.has(12) { 16 } else { 8 };
                Some(self.per_lane(flat, 8, lanes, |data| Access::Scattered {
                    direction,
                    block_bytes,
                    blocks,
                    lanes,
                    data,
                }))
            }
            0x14 | 0x15 => {
                let (bytes, alignment) = match self.bits(11, 2) {
                    0 => (self.owords()?, OWORD),
                    1 => (self.owords()?, 4),
                    3 => (HWORD << self.bits(8, 3).checked_sub(1)?, OWORD),
                    _ => return None,
                };
                let addresses = Addresses { form: AddressForm::Single { unit: 1 }, start: 0, bytes: 8, offset: 0 };
                let access = Access::Block { direction, bytes, alignment, data: self.isa.grf_bytes() };
                Some(Message::Memory { surface: flat, addresses, access })
            }
            2 => atomic(self.integer_atomic(), 4),
            3 | 0x13 => atomic(self.integer_atomic(), 2),
            0x12 => atomic(self.integer_atomic(), if self.has(12) { 8 } else { 4 }),
            0x1b => atomic(self.float_atomic(), 4),
            0x1d => atomic(self.float_atomic(), if self.has(11) { 8 } else { 4 }),
            0x1c | 0x1e => atomic(self.float_atomic(), 2),
            4 | 0xa => {
                let field = if self.has(10) { 2 + self.bits(8, 1) } else { 0 };
                let access = ImageAccess::Block { direction, place: 0, shape: 8, shape_bytes: 2, field, data: pitch };
                Some(Message::Image { surface, access })
            }
            5 | 0xd => {
                let data = before(if is_load { 0 } else { channels.count_ones() });
                Some(Message::Image {
                    surface,
                    access: ImageAccess::Pixels { direction, channels, start, pitch, data },
                })
            }
            6 => {
                let op = self.integer_atomic()?;
                Some(Message::Image {
                    surface,
                    access: ImageAccess::Atomic { op, start, pitch, data: before(op.inputs() as u32) },
                })
            }
            _ => None,
        }
    }

    fn legacy_surface(&self) -> Surface {
        match self.bits(0, 8) {
            SHARED_INDEX => Surface::Shared,
            SCRATCH_INDEX => Surface::Scratch(Some(self.extended >> 6)),
            BINDLESS_INDEX if self.has_surface_offset => Surface::Bindless(self.extended & !63),
            BINDLESS_INDEX => Surface::Bindless(self.extended & !0xfff),
            index => Surface::Bound(index),
        }
    }

    fn header_bytes(&self) -> u32 {
        self.bits(19, 1) * self.isa.grf_bytes()
    }

    /// The addresses follow the header, and the data follows the addresses.
    fn per_lane(&self, surface: Surface, bytes: u32, lanes: u32, access: impl Fn(u32) -> Access) -> Message {
        let addresses = Addresses { form: AddressForm::PerLane, start: self.header_bytes(), bytes, offset: 0 };
        Message::Memory { surface, addresses, access: access(addresses.start + self.in_registers(lanes * bytes)) }
    }

    /// The size of a block of owords. One that goes to the upper half of a register is left out.
    fn owords(&self) -> Option<u32> {
        [Some(1), None, Some(2), Some(4), Some(8), Some(16)].get(self.bits(8, 3) as usize)?.map(|count| count * OWORD)
    }

    fn scratch_block(&self) -> Message {
        let (direction, bytes) = (direction(!self.has(17)), HWORD << self.bits(12, 2));
        let offset = (self.bits(0, 12) * HWORD) as i32;
        Message::Memory {
            surface: Surface::Scratch(None),
            addresses: Addresses { form: AddressForm::Single { unit: 0 }, start: 0, bytes: 4, offset },
            access: Access::Block { direction, bytes, alignment: HWORD, data: self.isa.grf_bytes() },
        }
    }

    fn integer_atomic(&self) -> Option<AtomicOp> {
        use AtomicOp::*;
        let ops = [(1, And), (2, Or), (3, Xor), (4, Exchange), (5, Inc), (6, Dec), (7, Add), (8, Sub)];
        let more = [(10, Smax), (11, Smin), (12, Umax), (13, Umin), (14, CompareExchange)];
        ops.into_iter().chain(more).find(|&(code, _)| code == self.bits(8, 4)).map(|(_, op)| op)
    }

    fn float_atomic(&self) -> Option<AtomicOp> {
        use AtomicOp::*;
        [Fmax, Fmin, FcompareExchange, Fadd, Fsub].get(self.bits(8, 3).checked_sub(1)? as usize).copied()
    }
}
