//! The steps that an ALU instruction is made of. Each has direct operands among the thread's [registers](super::registers).

use std::ops::Range;

use genx_isa::Elements;
use genx_visa::{Opcode, Type};

use super::math_macro::MathMacro;
use super::registers::{CHANNEL_ENABLE, CONTROL, GENERAL, flag_window};
use super::thread::Thread;
use crate::alu::fast::{DecodedAlu, Input, Output};
use crate::alu::{Computation, Values};
use crate::core::FaultKind;
use crate::core::error::Trap;
use crate::core::float::Control;
use crate::core::lanes::{MAX_LANES, Mask, little_endian, set_little_endian};

#[derive(Clone, Copy)]
pub(super) struct Lanes {
    /// Where the predicate holds.
    pub chosen: Mask,
    /// What the execution mask lets run.
    pub enabled: Mask,
}

impl Lanes {
    #[inline]
    pub fn mask(self) -> Mask {
        Mask(self.chosen.0 & self.enabled.0)
    }
}

pub(super) enum Micro {
    Compute(Box<Compute>),
    /// Puts the lanes of a packed immediate there.
    Constant(usize, Box<[u8]>),
    /// Brings `ce` up to date.
    ChannelEnable,
    /// Copies an indirect source to the temporary at that place.
    Gather(Elements, usize),
    /// And a result from there to an indirect destination.
    Scatter(Elements, usize),
    MathMacro(Box<MathMacro>),
}

pub(super) struct Compute {
    pub opcode: Opcode,
    pub saturate: bool,
    pub sources: Vec<Input>,
    /// The result, and the carry.
    pub outputs: [Output; 2],
    /// The bit of the flags that gets lane 0 of a comparison, or of an overflow.
    pub flag: Option<usize>,
    /// The bit of the flags by which lane 0 of a selection chooses, if it is not the predicate's.
    pub chooser: Option<usize>,
    pub lanes: u32,
    /// The bytes that each source spans.
    pub spans: Vec<Range<usize>>,
    /// Its result is the same whatever its sources hold, as if a value is compared with itself.
    pub is_constant: bool,
    pub fast: Option<DecodedAlu>,
}

impl Compute {
    #[inline]
    pub fn chosen(&self, registers: &[u8], lanes: Lanes) -> Mask {
        self.chooser
            .map(flag_window)
            .map_or(lanes.chosen, |(at, shift)| Mask((little_endian(&registers[at..], 8) >> shift) as u32))
    }

    pub fn computation(&self, registers: &[u8], control: Control, chosen: Mask) -> Computation {
        let (opcode, saturate, result) = (self.opcode, self.saturate, self.outputs[0].ty());
        let mut computation = Computation { opcode, saturate, result, sources: [Values::NONE; 4], chosen, control };
        for (source, values) in self.sources.iter().zip(&mut computation.sources) {
            (values.ty, values.modifier) = (source.ty, source.modifier);
            (0..self.lanes as usize).for_each(|lane| values.bits[lane] = source.lane(lane, registers));
        }
        computation
    }

    /// Gives the bits for the flag.
    #[cold]
    fn run_general(&self, registers: &mut [u8], control: Control, chosen: Mask, mask: Mask) -> Result<u32, Trap> {
        let computation = self.computation(registers, control.simulated()?, chosen);
        let mut results = [[0; MAX_LANES]; 2];
        mask.lanes().for_each(|lane| (results[0][lane], results[1][lane]) = computation.lane(lane));
        for (output, bits) in self.outputs.iter().zip(&results) {
            output.write(bits, mask, registers);
        }
        let flagged = &results[usize::from(self.opcode == Opcode::Add3o)];
        Ok(mask.lanes().fold(0, |bits, lane| bits | (flagged[lane] as u32 & 1) << lane))
    }
}

/// Writes the lanes in `mask` from that `bit` of the flags on.
#[inline]
pub(super) fn write_flag(registers: &mut [u8], bit: usize, mask: Mask, bits: u32) {
    let (at, shift) = flag_window(bit);
    let (old, mask) = (little_endian(&registers[at..], 8), u64::from(mask.0) << shift);
    set_little_endian(&mut registers[at..], 8, old & !mask | u64::from(bits) << shift & mask);
}

impl Thread<'_> {
    #[inline]
    pub fn control(&self) -> Control {
        Control(self.get(CONTROL, 4) as u32)
    }

    /// The lanes that the steps of the instruction write. A selection uses its predicate to choose.
    #[inline]
    pub fn written(&self, lanes: Lanes) -> Mask {
        if self.decoded().instruction.opcode == genx_isa::Opcode::Sel { lanes.enabled } else { lanes.mask() }
    }

    #[inline]
    pub fn run_micro(&mut self, step: &Micro, lanes: Lanes) -> Result<(), Trap> {
        let (mask, control) = (self.written(lanes), self.control());
        match step {
            Micro::Compute(compute) => {
                let (chosen, fast) =
                    (compute.chosen(&self.registers, lanes), compute.fast.as_ref().filter(|_| self.launch.fast_paths));
                let bits = match fast.and_then(|fast| fast.run(&mut self.registers, control, chosen, mask)) {
                    Some((path, bits)) => {
                        self.base.took(path);
                        bits
                    }
                    None => compute.run_general(&mut self.registers, control, chosen, mask)?,
                };
                compute.flag.into_iter().for_each(|flag| write_flag(&mut self.registers, flag, mask, bits));
            }
            Micro::Constant(at, bytes) => self.registers[*at..][..bytes.len()].copy_from_slice(bytes),
            Micro::ChannelEnable => {
                set_little_endian(&mut self.registers[CHANNEL_ENABLE..], 4, self.divergence.active.into())
            }
            Micro::Gather(elements, temporary) | Micro::Scatter(elements, temporary) => {
                let (places, bytes) = (self.indirect_places(*elements, mask)?, elements.ty.bytes());
                for lane in mask.lanes() {
                    let mut ends = [places[lane], temporary + lane * bytes as usize];
                    ends.rotate_left(usize::from(matches!(step, Micro::Scatter(..))));
                    let bits = self.get(ends[0], bytes);
                    set_little_endian(&mut self.registers[ends[1]..], bytes, bits);
                }
            }
            Micro::MathMacro(step) => step.run(&mut self.registers, control.simulated()?, mask),
        }
        Ok(())
    }

    /// Where the lanes in `mask` of an indirect region are among the registers.
    pub fn indirect_places(&self, elements: Elements, mask: Mask) -> Result<[usize; MAX_LANES], Trap> {
        let (addresses, bytes, mut places) = (self.address_state(mask), elements.ty.bytes(), [0; MAX_LANES]);
        for lane in mask.lanes() {
            let at = elements.byte(lane as u32, self.code.isa, &addresses);
            if (at + bytes) as usize > self.code.general_bytes() {
                return Err(FaultKind::OutOfBounds
                    .trap(format!("an indirect region is out of bounds at byte {at} of the registers")));
            } else if !at.is_multiple_of(bytes) {
                return Err(FaultKind::Misaligned
                    .trap(format!("an indirect region is misaligned at byte {at} of the registers")));
            }
            places[lane] = GENERAL + at as usize;
        }
        Ok(places)
    }
}

/// The elements of a temporary, or of any other run of registers.
pub(super) fn contiguous(start: usize, ty: Type) -> Output {
    Output::Region { start, ty, stride: 1 }
}
