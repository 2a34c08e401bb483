//! The bytes of registers that an instruction reads and writes.

use std::ops::Range;

use genx_device::Generation;

use crate::*;

/// What an instruction's operands can depend on besides its own bits.
#[derive(Clone, Copy, Debug, Default)]
pub struct AddressState {
    /// The words of `a0`.
    pub words: [u16; 16],
    /// The lanes that run.
    pub lanes: u32,
}

impl AddressState {
    pub fn descriptor(&self, descriptor: Descriptor) -> u32 {
        match descriptor {
            Descriptor::Immediate(bits) => bits,
            Descriptor::Address { dword } => {
                let [low, high] = [0, 1].map(|half| u32::from(self.words[(2 * usize::from(dword) + half) % 16]));
                high << 16 | low
            }
        }
    }

    /// The registers of a send's destination, and of its two sources.
    pub fn lengths(&self, send: &Send) -> [u32; 3] {
        let descriptor = self.descriptor(send.descriptor);
        let second = send.second_length.map_or(self.descriptor(send.extended) >> 6 & 31, u32::from);
        let unless_null = |place: Place, length| if place.is_null() { 0 } else { length };
        [
            unless_null(send.destination, descriptor >> 20 & 31),
            unless_null(send.sources[0], descriptor >> 25 & 15),
            unless_null(send.sources[1], second),
        ]
    }
}

/// The elements that the lanes of an instruction have in one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Elements {
    pub place: Place,
    pub region: Region,
    pub ty: DataType,
}

impl From<Destination> for Elements {
    fn from(Destination { place, stride, ty, .. }: Destination) -> Self {
        Self { place, region: Region::strided(stride), ty }
    }
}

impl From<RegisterSource> for Elements {
    fn from(RegisterSource { place, region, ty, .. }: RegisterSource) -> Self {
        Self { place, region, ty }
    }
}

impl Elements {
    pub fn file(self) -> File {
        if let Place::Direct { file, .. } = self.place { file } else { File::General }
    }

    /// The elements from the start of the region, or of a row that has its own address, to that lane.
    pub fn index(self, lane: u32) -> u32 {
        let Region { vertical_stride, width, stride } = self.region;
        let width = u32::from(width);
        lane / width * u32::from(vertical_stride.unwrap_or(0)) + lane % width * u32::from(stride)
    }

    /// The word of `a0` that an indirect lane goes by.
    pub fn address_word(self, lane: u32) -> Option<usize> {
        let Place::Indirect { word, .. } = self.place else { return None };
        let row = if self.region.vertical_stride.is_none() { lane / u32::from(self.region.width) } else { 0 };
        Some((usize::from(word) + row as usize) % 16)
    }

    /// Where that lane starts, in bytes from the first register of its file.
    pub fn byte(self, lane: u32, isa: Isa, addresses: &AddressState) -> u32 {
        let start = match self.place {
            Place::Direct { file, register, byte } => u32::from(register) * isa.register_bytes(file) + u32::from(byte),
            Place::Indirect { offset, .. } => {
                addresses.words[self.address_word(lane).unwrap_or(0)].wrapping_add_signed(offset).into()
            }
        };
        start + self.index(lane) * self.ty.bytes()
    }
}

/// Bytes of the general registers and of the accumulators.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    /// A bit for each register in `parts`, which makes most comparisons quick.
    registers: [u64; 5],
    /// A register's number, and a bit for each of its bytes. The accumulators follow the general registers.
    parts: Vec<(u16, u64)>,
}

impl Footprint {
    pub const FIRST_ACCUMULATOR: u16 = 256;

    /// Each register's number, with a bit for each of its bytes.
    pub fn parts(&self) -> &[(u16, u64)] {
        &self.parts
    }

    /// The first register in which both have some byte.
    #[inline]
    pub fn overlap(&self, other: &Self) -> Option<u16> {
        if self.registers.iter().zip(other.registers).all(|(own, others)| own & others == 0) {
            return None;
        }
        let is_shared = |own: &&(u16, u64)| other.parts.iter().any(|part| part.0 == own.0 && part.1 & own.1 != 0);
        self.parts.iter().filter(is_shared).map(|part| part.0).min()
    }

    fn add(&mut self, isa: Isa, file: File, bytes: Range<u32>) {
        let (first, count) = match file {
            File::General => (0, 256),
            File::Accumulator => (Self::FIRST_ACCUMULATOR, 16),
            _ => return,
        };
        let size = isa.grf_bytes();
        for index in bytes.start / size..bytes.end.div_ceil(size).min(count) {
            let (start, end) = (bytes.start.saturating_sub(index * size), (bytes.end - index * size).min(size));
            let (register, mask) = (first + index as u16, ((1_u128 << end) - (1 << start)) as u64);
            self.registers[usize::from(register / 64)] |= 1 << (register % 64);
            match self.parts.iter_mut().rfind(|part| part.0 == register) {
                Some(part) => part.1 |= mask,
                None => self.parts.push((register, mask)),
            }
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub reads: Footprint,
    pub writes: Footprint,
}

impl Instruction {
    /// Whether [`Isa::usage`] depends on `a0`.
    pub fn has_dynamic_usage(&self) -> bool {
        let mut places = self.sources().filter_map(Source::place).chain(self.destination.map(|it| it.place));
        match self.detail {
            Detail::Send(send) => send.second_length.is_none() || matches!(send.descriptor, Descriptor::Address { .. }),
            _ => places.any(|place| matches!(place, Place::Indirect { .. })),
        }
    }
}

impl Isa {
    /// The bytes from one register of that file to the next.
    pub fn register_bytes(self, file: File) -> u32 {
        if file == File::Flag { 4 } else { self.grf_bytes() }
    }

    /// The elements of `acc0` that an instruction uses without naming them. They lie like those of its destination.
    pub fn implicit_accumulator(self, destination: Destination) -> Elements {
        let byte = if let Place::Direct { byte, .. } = destination.place { byte } else { 0 };
        Elements { place: Place::Direct { file: File::Accumulator, register: 0, byte }, ..destination.into() }
    }

    pub fn writes_accumulator(self, instruction: &Instruction) -> bool {
        instruction.options.writes_accumulator
            || matches!(instruction.opcode, Opcode::Addc | Opcode::Subb)
            || instruction.opcode == Opcode::Mach && self.generation >= Generation::XeHpc
    }

    /// Whether its result goes nowhere. Compilers use such moves to wait, and to work around the hardware's faults.
    pub fn has_no_effect(self, instruction: &Instruction) -> bool {
        let is_dropped = instruction.destination.is_some_and(|destination| destination.place.is_null());
        is_dropped && !instruction.sets_flag() && !self.writes_accumulator(instruction)
    }

    /// The operands that are blocks of bytes rather than regions: the destination, then the sources.
    pub fn blocks(self, instruction: &Instruction, addresses: &AddressState) -> Option<Vec<(Place, u32)>> {
        let places = instruction.destination.map(|it| it.place).or(Some(Place::NULL)).into_iter();
        let places = places.chain(instruction.sources().filter_map(Source::place));
        match instruction.detail {
            Detail::Send(send) => {
                let places = [send.destination, send.sources[0], send.sources[1]];
                Some(places.into_iter().zip(addresses.lengths(&send).map(|length| length * self.grf_bytes())).collect())
            }
            Detail::Systolic { depth, rows } => {
                let bits: Vec<_> = instruction.types().map(DataType::bits).collect();
                let (rows, lanes) = (u32::from(rows), u32::from(instruction.lanes));
                let inner = u32::from(depth) * (32 / bits[2].max(bits[3])).min(8);
                let own_rows = if instruction.opcode == Opcode::Dpasw { rows.div_ceil(2) } else { rows };
                let counts = [rows * lanes, rows * lanes, inner * lanes, own_rows * inner];
                Some(places.zip(counts.iter().zip(bits).map(|(count, bits)| count * bits / 8)).collect())
            }
            // A call leaves its return address and a mask.
            Detail::Branch(_) if instruction.opcode == Opcode::Ret => Some(places.zip([0, 8]).collect()),
            Detail::Branch(_) => Some(places.zip([8, 4]).collect()),
            _ => None,
        }
    }

    /// A direct region counts with all its lanes, and an indirect one with those that run.
    pub fn usage(self, instruction: &Instruction, addresses: &AddressState) -> Usage {
        let mut usage = Usage::default();
        // One of more lanes reads the result of a fence, to wait for it.
        if self.has_no_effect(instruction) && instruction.lanes == 1 {
            return usage;
        }
        if let Some(blocks) = self.blocks(instruction, addresses) {
            for (index, (place, bytes)) in blocks.into_iter().enumerate() {
                let first = Elements::from(RegisterSource::scalar(place, DataType::UB));
                let (start, footprint) = (first.byte(0, self, addresses), [&mut usage.writes, &mut usage.reads]);
                footprint[index.min(1)].add(self, first.file(), start..start + bytes);
            }
            return usage;
        }
        let add = |footprint: &mut Footprint, elements: Elements| {
            let lanes = if matches!(elements.place, Place::Indirect { .. }) { addresses.lanes } else { u32::MAX };
            for lane in (0..instruction.lanes.into()).filter(|lane| lanes >> lane & 1 == 1) {
                let start = elements.byte(lane, self, addresses);
                footprint.add(self, elements.file(), start..start + elements.ty.bytes());
            }
        };
        instruction.register_sources().for_each(|source| add(&mut usage.reads, source.into()));
        if let Some(destination) = instruction.destination {
            add(&mut usage.writes, destination.into());
            if self.writes_accumulator(instruction) {
                add(&mut usage.writes, self.implicit_accumulator(destination));
            }
            if matches!(instruction.opcode, Opcode::Mac | Opcode::Mach | Opcode::Macl) {
                add(&mut usage.reads, self.implicit_accumulator(destination));
            }
        }
        usage
    }
}

impl Instruction {
    /// A bit for each half of a flag register that it reads, and for each that it writes.
    pub(crate) fn flag_halves(&self, isa: Isa) -> [u32; 2] {
        let halves = |first_bit: u32, bits: u32| {
            (first_bit / 16..(first_bit + bits).div_ceil(16)).fold(0, |all, half| all | 1 << (half % 8))
        };
        let named = |elements: Elements| match elements.place {
            Place::Direct { file: File::Flag, .. } => {
                halves(8 * elements.byte(0, isa, &AddressState::default()), elements.ty.bits())
            }
            _ => 0,
        };
        let own = |is_used: bool| if is_used { halves(self.first_flag_bit(), self.lanes.into()) } else { 0 };
        [
            self.register_sources().fold(own(self.predicate.is_some()), |all, source| all | named(source.into())),
            own(self.sets_flag()) | self.destination.map_or(0, |destination| named(destination.into())),
        ]
    }
}
