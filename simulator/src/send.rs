//! Runs a send by its descriptors: finds the operands of the message in its payload, and hands them to the core.

use std::array::from_fn;
use std::ops::Range;

use genx_device::{BlockShape, Device, Direction, Generation, STATELESS_INDICES};
use genx_isa::message::{Access, AddressForm, Addresses, ImageAccess, Message, Surface};
use genx_visa::{Mark, block_pitch};

use crate::core::Buffer;
use crate::core::FastPath;
use crate::core::FaultKind;
use crate::core::barrier::{Barriers, GROUP};
use crate::core::error::Trap;
use crate::core::lanes::{LaneBits, Mask, little_endian};
use crate::core::log::Event;
use crate::core::memory::{MemoryTarget, STATELESS_GAP};
use crate::core::message::*;

/// The number of the surface state of the first slot of scratch memory. That of the second follows it.
pub(crate) const SCRATCH_STATE: u32 = 1 << 21;

/// A thread that is at a send.
pub(crate) struct Sender<'t, 'a> {
    pub port: DataPort<'t, 'a>,
    pub device: &'t Device,
    pub lanes: u32,
    pub marks: &'t [Mark],
    /// Where machine code loads its arguments from.
    pub payload: Option<Buffer>,
    /// The size of the group, if its only barrier is the one for all.
    pub group_threads: Option<u64>,
}

pub(crate) fn unknown_message() -> Trap {
    FaultKind::Unsupported.trap("the simulator does not run this message")
}

/// The bytes of a send's operands among the registers.
pub(crate) struct Operands {
    pub response: Range<usize>,
    pub sources: [Range<usize>; 2],
}

fn too_short(what: &str) -> Trap {
    FaultKind::BadInstruction.trap(format!("the message needs more registers for its {what} than the send gives"))
}

impl Operands {
    /// So many `bytes` at an `offset` of the payload, which must lie in one source.
    pub fn payload(&self, offset: u32, bytes: u32) -> Result<RegisterSpan, Trap> {
        let ([first, second], offset) = (&self.sources, offset as usize);
        let (source, offset) = offset.checked_sub(first.len()).map_or((first, offset), |rest| (second, rest));
        let span = RegisterSpan { start: source.start + offset, end: source.end };
        (span.start + bytes as usize <= span.end).then_some(span).ok_or_else(|| too_short("payload"))
    }

    /// The lane, the place and the size of each number that says where a message goes. A prefetch may go anywhere.
    pub fn addresses(&self, message: Message, mask: Mask) -> Vec<(Option<usize>, usize, u32)> {
        let at = |lane, offset, bytes| Some((lane, self.payload(offset, bytes).ok()?.start, bytes));
        match message {
            _ if mask.0 == 0 || message.is_load() && self.response.is_empty() => vec![],
            Message::Memory { addresses: Addresses { form: AddressForm::Single { unit: 0 }, .. }, .. } => vec![],
            Message::Memory { addresses: Addresses { form, start, bytes, .. }, .. } => {
                let lanes = if form == AddressForm::PerLane { mask } else { Mask(1) };
                lanes.lanes().filter_map(|lane| at(Some(lane), start + lane as u32 * bytes, bytes)).collect()
            }
            Message::Block2d { .. } => (0..7).filter_map(|dword| at(None, 4 * dword, 4)).collect(),
            _ => vec![],
        }
    }

    /// `None` if nothing is to be returned. Intel's compiler keeps values in the rest of its last register.
    fn response(&self, bytes: u32) -> Result<Option<RegisterSpan>, Trap> {
        match self.response.len() {
            0 => Ok(None),
            length if length < bytes as usize => Err(too_short("response")),
            _ => Ok(Some(RegisterSpan { start: self.response.start, end: self.response.start + bytes as usize })),
        }
    }

    /// What is loaded or stored. `None` in a prefetch.
    fn data(&self, direction: Direction, offset: u32, bytes: u32) -> Result<Option<RegisterSpan>, Trap> {
        if direction == Direction::Load { self.response(bytes) } else { self.payload(offset, bytes).map(Some) }
    }

    fn atomic(
        &self,
        op: genx_device::AtomicOp,
        bytes: u32,
        lanes: u32,
        data: u32,
        pitch: u32,
    ) -> Result<AtomicMessage, Trap> {
        let source =
            |index: u32| (index < op.inputs() as u32).then(|| self.payload(data + index * pitch, lanes * bytes.max(4)));
        let sources = [source(0).transpose()?, source(1).transpose()?];
        Ok(AtomicMessage { op, bytes, destination: self.response(lanes * bytes.max(4))?, sources })
    }
}

/// The positions of the bits that are set.
fn chosen(bits: u64) -> impl Iterator<Item = u32> + Clone {
    (0..u64::BITS - bits.leading_zeros()).filter(move |index| bits >> index & 1 == 1)
}

impl Sender<'_, '_> {
    pub fn send(
        &mut self,
        message: Message,
        operands: Operands,
        mask: Mask,
        barriers: &mut Barriers,
    ) -> Result<(), Trap> {
        match message {
            Message::EndOfThread => {}
            Message::Barrier => self.signal(&operands, barriers)?,
            Message::Fence(reaches) => {
                self.port
                    .thread
                    .fence(|reach| reaches.contains(&reach) && !self.marks.contains(&Mark::Excludes(reach)));
                self.port.thread.record(Event::Filled(operands.response));
            }
            Message::Memory { surface, addresses, access } => {
                self.access(surface, addresses, access, &operands, mask)?
            }
            Message::Block2d { direction, size, transposed, vnni, offsets } => {
                let header = operands.payload(0, 32)?.start;
                let [width, height, blocks] = from_fn(|index| self.get(header + 28 + index, 1) as u32 + 1);
                let shape = BlockShape { size, blocks, width, height, transposed, vnni };
                let field = |index| if index == 0 { self.get(header, 8) } else { self.get(header + 4 + 4 * index, 4) };
                self.block_2d(direction, shape, Block2dPlace::new(from_fn(field), offsets), &operands)?;
            }
            Message::Image { surface, access } => self.image(surface, access, &operands, mask)?,
        }
        Ok(())
    }

    fn get(&self, at: usize, bytes: u32) -> u64 {
        little_endian(&self.port.registers[at..], bytes)
    }

    fn signal(&mut self, operands: &Operands, barriers: &mut Barriers) -> Result<(), Trap> {
        let at = operands.payload(8, 4)?.start;
        let [id, role, producers, consumers] = from_fn(|index| self.get(at + index, 1));
        let is_for_all = |threads| [id, role >> 6, producers, consumers] == [GROUP as u64, 0, threads, threads];
        if self.device.generation == Generation::XeLp || self.group_threads.is_some_and(is_for_all) {
            return self.port.thread.signal_group(barriers);
        }
        self.port.thread.signal_named(id, role >> 6, (producers, consumers), barriers)
    }

    /// The stateless addresses below those of all buffers are the payload's.
    fn memory_target(&self, surface: Surface, address: u64) -> Result<MemoryTarget, Trap> {
        let bindings = self.port.thread.memory.bindings;
        match surface {
            Surface::Global => Ok(MemoryTarget::Global),
            Surface::Shared => Ok(MemoryTarget::Shared),
            Surface::Bound(index)
                if STATELESS_INDICES.contains(&index)
                    && address < STATELESS_GAP
                    && let Some(payload) = self.payload =>
            {
                Ok(MemoryTarget::Surface(payload))
            }
            Surface::Bound(index) => bindings.bound(index.into()),
            Surface::Bindless(offset) => bindings.bindless(offset.into()),
            Surface::Scratch(state) => match state.map_or(0, |state| state.wrapping_sub(SCRATCH_STATE)) {
                slot @ 0..2 => Ok(MemoryTarget::Scratch(slot as usize)),
                _ => Err(FaultKind::BadSurface.trap("the surface state is not that of the thread's scratch memory")),
            },
        }
    }

    /// On Xe-LP, a stateless block counts from the address in dword 5 of its header. `r0` has that of scratch memory there.
    fn is_based_on_scratch(&self, surface: Surface, access: Access, operands: &Operands) -> bool {
        matches!((surface, access), (Surface::Bound(index), Access::Block { .. }) if STATELESS_INDICES.contains(&index))
            && self.device.generation == Generation::XeLp
            && operands.payload(20, 4).is_ok_and(|base| self.get(base.start, 4) >> 10 == SCRATCH_STATE.into())
    }

    fn addresses(
        &self,
        Addresses { form, start, bytes, offset }: Addresses,
        operands: &Operands,
        mask: Mask,
    ) -> Result<LaneBits, Trap> {
        let lanes = u32::BITS - mask.0.leading_zeros();
        let addresses = match form {
            AddressForm::PerLane => {
                read_lanes(self.port.registers, Some(operands.payload(start, lanes * bytes)?), bytes, mask)
            }
            AddressForm::Strided => {
                let at = operands.payload(start, 12)?.start;
                from_fn(|lane| self.get(at, bytes).wrapping_add(lane as u64 * self.get(at + 8, 4)))
            }
            AddressForm::Single { unit } => {
                [self.get(operands.payload(start, bytes)?.start, bytes) * u64::from(unit); _]
            }
        };
        Ok(addresses.map(|address| displaced(address, i64::from(offset) as u64, bytes)))
    }

    fn access(
        &mut self,
        surface: Surface,
        addresses: Addresses,
        access: Access,
        operands: &Operands,
        mask: Mask,
    ) -> Result<(), Trap> {
        let surface =
            if self.is_based_on_scratch(surface, access, operands) { Surface::Scratch(None) } else { surface };
        let (marks, addresses) = (self.marks, self.addresses(addresses, operands, mask)?);
        let target = self.memory_target(surface, addresses[mask.0.trailing_zeros() as usize])?;
        let lanes = self.lanes;
        match access {
            Access::Vectors { direction, size, elements, pitch, data } => {
                let (memory_bytes, register_bytes) = (size.memory_bytes(), size.register_bytes());
                let bytes = elements.count_ones().saturating_sub(1) * pitch + lanes * register_bytes;
                let Some(data) = operands.data(direction, data, bytes)? else { return Ok(()) };
                if pitch == memory_bytes && lanes > 1 {
                    return Err(FaultKind::BadInstruction.trap("a transposed message has more than one lane"));
                }
                // Intel's compiler sends single elements to any address in global and shared memory.
                let is_free =
                    elements == 1 && pitch != memory_bytes && matches!(surface, Surface::Global | Surface::Shared);
                let alignment = if is_free { 1 } else { memory_bytes };
                let message = Vectors { direction, target, data, pitch, memory_bytes, register_bytes, alignment };
                self.port.vectors(message, &addresses, chosen(elements), lanes, mask)
            }
            Access::Scattered { direction, block_bytes, blocks, lanes: room, data } => {
                let pitch = if block_bytes == 1 { blocks.max(4) } else { block_bytes };
                let bytes = if block_bytes == 1 { 0 } else { (blocks - 1) * room * pitch } + lanes * pitch;
                let Some(data) = operands.data(direction, data, bytes)? else { return Ok(()) };
                let (message, lanes) = (
                    ScatteredBlocks { direction, target, data, block_bytes, blocks },
                    if bytes > lanes * pitch { room } else { lanes },
                );
                self.port.scattered_blocks(message, &addresses, lanes, mask)
            }
            Access::Block { direction, bytes, alignment, data } => {
                let Some(data) = operands.data(direction, data, bytes)? else { return Ok(()) };
                let cells = self.port.thread.memory.at(target, addresses[0], bytes, alignment)?;
                self.port.block(direction, cells, data, bytes);
                Ok(())
            }
            Access::Atomic { op, bytes, pitch, data } => {
                let message = operands.atomic(op, bytes, lanes, data, pitch)?;
                self.port.atomic(&message, (target, &addresses), || marks.contains(&Mark::Widened), lanes, mask)
            }
        }
    }

    fn block_2d(
        &mut self,
        direction: Direction,
        shape: BlockShape,
        place: Block2dPlace,
        operands: &Operands,
    ) -> Result<(), Trap> {
        shape.check(direction).map_err(|refusal| FaultKind::BadInstruction.trap(format!("bad 2D block: {refusal}")))?;
        // The longest response has one register more than its descriptor can count.
        let (mut bytes, grf_bytes) = (shape.payload_bytes(self.device), self.device.grf_bytes);
        let is_longest = operands.response.len() == 31 * grf_bytes as usize && bytes > 31 * grf_bytes;
        let mut data =
            operands.data(direction, operands.sources[0].len() as u32, if is_longest { 0 } else { bytes })?;
        if let Some(data) = data.as_mut().filter(|_| is_longest) {
            bytes = bytes.next_multiple_of(grf_bytes);
            data.end = Some(data.start + bytes as usize)
                .filter(|&end| end <= self.port.registers.len())
                .ok_or_else(|| too_short("response"))?;
        }
        let message = Block2dMessage::new(direction, shape, data, grf_bytes);
        if self.port.fast_paths && message.run_by_rows(place, self.port.thread, self.port.registers) {
            self.port.thread.took(FastPath::Block2d);
            return Ok(());
        }
        self.port.block_2d(&message, place)
    }

    fn image(&mut self, surface: Surface, access: ImageAccess, operands: &Operands, mask: Mask) -> Result<(), Trap> {
        let (surface, lanes) = (ImageSurface::of(self.memory_target(surface, STATELESS_GAP)?)?, self.lanes);
        let coordinates = |start: u32, pitch: u32, data: u32| {
            from_fn(|index| {
                Some(start + index as u32 * pitch)
                    .filter(|&at| at < data)
                    .and_then(|at| operands.payload(at, 4 * lanes).ok())
            })
        };
        match access {
            ImageAccess::Block { direction, place, shape, shape_bytes, field, data } => {
                let (place, shape) = (operands.payload(place, 8)?.start, operands.payload(shape, 4)?.start);
                let [x, y] = from_fn(|index| i64::from(self.get(place + 4 * index, 4) as i32));
                let [width, height] = from_fn(|index| self.get(shape + shape_bytes as usize * index, 1) as u32 + 1);
                let (row_pitch, bytes) = (block_pitch(width), block_pitch(width) * height);
                let Some(data) = operands.data(direction, data, bytes)? else { return Ok(()) };
                self.port.image_block(
                    direction,
                    surface,
                    ImageBlock { x, y, width, height, field, row_pitch, bytes },
                    data,
                )
            }
            ImageAccess::Pixels { direction, channels, start, pitch, data } => {
                let bytes = channels.count_ones().saturating_sub(1)
                    * (4 * lanes).next_multiple_of(self.device.grf_bytes)
                    + 4 * lanes;
                let Some(span) = operands.data(direction, data, bytes)? else { return Ok(()) };
                self.port.pixels(
                    direction,
                    (surface, coordinates(start, pitch, data)),
                    chosen(channels.into()),
                    span,
                    lanes,
                    mask,
                )
            }
            ImageAccess::Atomic { op, start, pitch, data } => {
                let mut message = operands.atomic(op, 4, lanes, data, pitch)?;
                // The core takes the expected value last.
                message.sources[..op.inputs()].reverse();
                self.port.pixel_atomic(&message, (surface, coordinates(start, pitch, data)), lanes, mask)
            }
        }
    }
}
