//! What the hardware asks of operands, beyond what the encoding has room for. It raises no fault if a rule is broken.

use genx_device::{Device, Fp64, Generation, Int64};

use crate::{DataType::*, *};

/// An instruction where it runs.
struct Subject<'a> {
    instruction: &'a Instruction,
    isa: Isa,
    device: &'a Device,
    registers: u32,
}

/// Each rule says what is wrong unless it holds.
type Rule = (&'static str, fn(&Subject<'_>) -> bool);

const FOR_ALL: &[Rule] = &[
    ("an operand lies beyond the thread's registers", |it| it.stays_in_registers()),
    ("the mask offset is no multiple of the execution size", |it| {
        it.instruction.mask_offset.is_multiple_of(it.instruction.lanes)
    }),
    ("the device has no 64-bit integers", |it| it.device.int64 != Int64::Emulated || !it.has(&[Q, UQ])),
    ("the device has no doubles", |it| it.device.fp64 != Fp64::None || !it.has(&[DF])),
];

const FOR_ARITHMETIC: &[Rule] = &[
    ("an operand does not start on an element", |it| {
        it.operands().all(|op| it.byte(op, 0).is_multiple_of(op.ty.bytes()))
    }),
    ("a region spans more than two registers", |it| it.operands().all(|operand| it.has_legal_span(operand))),
    ("a region is wider than the execution size", |it| {
        it.binary_regions().all(|region| region.width <= it.instruction.lanes)
    }),
    ("a region of width 1 has a stride", |it| it.binary_regions().all(|region| region.width > 1 || region.stride == 0)),
    ("a row of a region lies in two registers", |it| it.keeps_rows_in_registers()),
    ("the destination's elements are closer than those that it is computed in", |it| it.has_room_for_results()),
    ("a lane of floats or of 64 bits changes its place in the register", |it| it.keeps_lanes_in_place()),
    ("there is no direct conversion between 64 bits and bytes or half floats", |it| {
        !(it.has(&[DF]) && it.has(&[B, UB, HF]) || it.has(&[Q, UQ]) && it.has(&[HF]))
    }),
    ("integer and float sources are mixed", |it| {
        it.instruction.sources().all(|source| source.ty().is_float() == it.first_source().is_float())
    }),
    ("only a move takes an immediate of 64 bits", |it| {
        it.is(&[Opcode::Mov])
            || it.instruction.sources().all(|source| source.place().is_some() || source.ty().bits() < 64)
    }),
    ("the second factor has more than 16 bits", |it| it.has_short_factor()),
    ("a comparison has no condition", |it| !it.is(&[Opcode::Cmp]) || it.instruction.condition.is_some()),
    ("a selection needs either a predicate or a condition", |it| {
        !it.is(&[Opcode::Sel]) || it.instruction.predicate.is_some() != it.instruction.condition.is_some()
    }),
    ("math on half floats has a scalar source", |it| {
        let is_affected = it.is(&[Opcode::Math]) && it.isa.generation >= Generation::XeHpc && it.instruction.lanes > 1;
        !is_affected || it.instruction.register_sources().all(|source| source.ty != HF || !it.is_scalar(source.into()))
    }),
];

const FOR_PRODUCTS: &[Rule] = &[
    ("the execution size is not that of the systolic array", |it| {
        it.device.dpas_lanes == Some(it.instruction.lanes.into())
    }),
    ("the systolic depth is not 8", |it| matches!(it.instruction.detail, Detail::Systolic { depth: 8, .. })),
    ("only the last source may start inside a register, and no sums but of 16 bits", |it| {
        it.operands()
            .take(3)
            .all(|op| it.byte(op, 0).is_multiple_of(if op.ty.bits() == 16 { 16 } else { it.isa.grf_bytes() }))
    }),
];

const FOR_SENDS: &[Rule] = &[("the last send's payload is below r112", |it| {
    let is_affected = it.instruction.options.ends_thread && it.isa.generation < Generation::Xe3;
    !is_affected || it.payloads().skip(1).all(|bytes| bytes.is_empty() || bytes.start >= 112 * it.isa.grf_bytes())
})];

impl Isa {
    /// What is wrong with an instruction on `device`, in a thread of so many `registers`.
    pub fn broken_rule(self, instruction: &Instruction, device: &Device, registers: u32) -> Option<&'static str> {
        let own = match instruction.opcode.format() {
            Format::Bare | Format::Sync => return None,
            Format::Branch => &[],
            Format::Unary | Format::Binary | Format::Math | Format::Ternary => FOR_ARITHMETIC,
            Format::Systolic => FOR_PRODUCTS,
            Format::Send => FOR_SENDS,
        };
        let subject = Subject { instruction, isa: self, device, registers };
        FOR_ALL.iter().chain(own).find(|(_, holds)| !holds(&subject)).map(|&(problem, _)| problem)
    }
}

impl Subject<'_> {
    fn is(&self, opcodes: &[Opcode]) -> bool {
        opcodes.contains(&self.instruction.opcode)
    }

    fn has(&self, types: &[DataType]) -> bool {
        self.instruction.types().any(|ty| types.contains(&ty))
    }

    fn first_source(&self) -> DataType {
        self.instruction.sources[0].map_or(D, Source::ty)
    }

    /// The destination and the sources, if they are direct and not null.
    fn operands(&self) -> impl Iterator<Item = Elements> + use<> {
        let all = self.instruction.destination.map(Elements::from).into_iter();
        all.chain(self.instruction.register_sources().map(Elements::from)).filter(is_direct)
    }

    /// Those whose width is written out.
    fn binary_regions(&self) -> impl Iterator<Item = Region> + use<> {
        let is_binary = self.instruction.opcode.format() != Format::Ternary;
        self.instruction.register_sources().filter(move |it| is_binary && !it.place.is_null()).map(|it| it.region)
    }

    fn byte(&self, operand: Elements, lane: u8) -> u32 {
        operand.byte(lane.into(), self.isa, &AddressState::default())
    }

    fn register(&self, operand: Elements, lane: u8) -> u32 {
        self.byte(operand, lane) / self.isa.grf_bytes()
    }

    fn is_scalar(&self, operand: Elements) -> bool {
        (0..self.instruction.lanes).all(|lane| operand.index(lane.into()) == 0)
    }

    /// The bytes of a send's destination and sources, as far as the instruction says.
    fn payloads(&self) -> impl Iterator<Item = std::ops::Range<u32>> {
        self.isa.blocks(self.instruction, &AddressState::default()).into_iter().flatten().map(|(place, bytes)| {
            let start = self.byte(RegisterSource::scalar(place, UB).into(), 0);
            start..start + bytes
        })
    }

    fn stays_in_registers(&self) -> bool {
        let Usage { reads, writes } = self.isa.usage(self.instruction, &AddressState::default());
        let missing = self.registers as u16..Footprint::FIRST_ACCUMULATOR;
        !reads.parts().iter().chain(writes.parts()).any(|part| missing.contains(&part.0))
    }

    fn has_legal_span(&self, operand: Elements) -> bool {
        let last = (0..self.instruction.lanes).map(|lane| self.register(operand, lane)).max().unwrap_or(0);
        last - self.register(operand, 0) < 2
    }

    fn keeps_rows_in_registers(&self) -> bool {
        let mut sources = self.instruction.register_sources().map(Elements::from).filter(is_direct);
        self.instruction.opcode.format() == Format::Ternary
            || sources.all(|source| {
                let first_of_row = |lane| lane - lane % source.region.width;
                (0..self.instruction.lanes)
                    .all(|lane| self.register(source, lane) == self.register(source, first_of_row(lane)))
            })
    }

    /// Bytes are computed as words.
    fn execution_bytes(&self) -> u32 {
        let bytes = |ty: DataType| if matches!(ty, V | UV) { 2 } else { ty.bytes().max(2) };
        self.instruction.sources().map(|source| bytes(source.ty())).max().unwrap_or(0)
    }

    fn has_room_for_results(&self) -> bool {
        let Some(Destination { place, stride, ty, .. }) = self.instruction.destination else { return true };
        let is_copy = self.is(&[Opcode::Mov]) && self.first_source().bytes() == ty.bytes();
        let may_pack = is_copy || matches!(ty, HF | BF | Bf8 | Hf8) || self.instruction.lanes == 1 || place.is_null();
        may_pack || u32::from(stride) * ty.bytes() >= self.execution_bytes()
    }

    /// From Xe-HPG on, only the integer pipe moves lanes across a register, and only those of up to 32 bits.
    fn keeps_lanes_in_place(&self) -> bool {
        let Some(destination) = self.instruction.destination.map(Elements::from).filter(is_direct) else { return true };
        let is_affected = matches!(destination.ty, F | DF) || self.has(&[DF]);
        if self.isa.generation == Generation::XeLp || !is_affected || self.instruction.lanes == 1 {
            return true;
        }
        let place = |operand: Elements, lane| self.byte(operand, lane) % self.isa.grf_bytes();
        let mut sources = self.instruction.register_sources().map(Elements::from).filter(is_direct);
        sources.all(|source| {
            let unit = source.ty.bytes().max(destination.ty.bytes());
            let is_in_place = |lane| place(source, lane) / unit == place(destination, lane) / unit;
            self.is_scalar(source) || matches!(source.ty, HF | BF) || (0..self.instruction.lanes).all(is_in_place)
        })
    }

    /// The multiplier takes 32 by 16 bits, unless the product has 64.
    fn has_short_factor(&self) -> bool {
        let factor = match self.instruction.opcode {
            Opcode::Mul | Opcode::Mac => self.instruction.sources[1],
            Opcode::Mad => self.instruction.sources[2],
            _ => None,
        };
        factor.is_none_or(|factor| !matches!(factor.ty(), D | UD) || self.has(&[Q, UQ]))
    }
}

fn is_direct(operand: &Elements) -> bool {
    matches!(operand.place, Place::Direct { file: File::General | File::Accumulator, .. })
}
