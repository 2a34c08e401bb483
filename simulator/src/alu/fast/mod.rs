//! Fast paths for the common forms of instructions, decoded once for a launch.
//!
//! Each gives the very bits of the general path, or else changes nothing and declines. So none has to raise a fault,
//! round in a mode other than to nearest, or choose the bits of a NaN.

mod dpas;
mod float;
mod integer;
mod operand;

use genx_visa::{Opcode, Relation, Type};
use multiversion::multiversion;
pub(crate) use operand::{Input, Output, Place, lanes};

use self::operand::padded;
use crate::core::FastPath;
use crate::core::float::{Control, NEAREST};
use crate::core::lanes::Mask;

/// An ALU instruction with one result, on direct regions.
pub(crate) struct DecodedAlu {
    opcode: Opcode,
    saturate: bool,
    /// Those that the opcode lacks are [`Input::ZERO`].
    sources: [Input; 3],
    source_count: usize,
    output: Output,
    kind: Kind,
    /// What it counts as, unless it copies bytes.
    path: FastPath,
    lanes: u32,
}

#[derive(Clone, Copy)]
enum Kind {
    /// Also moves and selections of floats that keep their bits.
    Integer,
    /// An integer move that copies bytes, if all its lanes are enabled.
    Copy {
        from: usize,
        to: usize,
        bytes: usize,
    },
    /// Arithmetic, done in that type.
    Float(Type),
    FloatComparison(Relation),
    FloatToFloat,
    FloatToInteger,
    IntegerToFloat,
}

impl DecodedAlu {
    pub fn new(opcode: Opcode, saturate: bool, inputs: &[Input], output: Output, lanes: u32) -> Option<Self> {
        let (mut sources, source_count) = ([Input::ZERO; 3], inputs.len());
        sources.get_mut(..source_count)?.copy_from_slice(inputs);
        let (kind, path) = (Kind::Integer, FastPath::Integer);
        let mut decoded = Self { opcode, saturate, sources, source_count, output, kind, path, lanes };
        decoded.kind = decoded.classify(inputs)?;
        decoded.path = match decoded.kind {
            Kind::Integer | Kind::Copy { .. } => FastPath::Integer,
            Kind::Float(_) => FastPath::Float,
            Kind::FloatComparison(_) => FastPath::FloatComparison,
            Kind::FloatToFloat => FastPath::FloatToFloat,
            Kind::FloatToInteger => FastPath::FloatToInteger,
            Kind::IntegerToFloat => FastPath::IntegerToFloat,
        };
        Some(decoded)
    }

    fn classify(&self, sources: &[Input]) -> Option<Kind> {
        let (from, to) = (sources[0].ty, self.output.ty());
        let keeps_bits = |source: &Input| {
            let is_alike = source.ty == to || (source.ty.is_integer() && to.is_integer());
            is_alike && source.ty.bytes() == to.bytes() && source.modifier.is_none() && !self.saturate
        };
        match (self.opcode, from.is_float(), to.is_float()) {
            (Opcode::Mov | Opcode::Sel, ..) if sources.iter().all(keeps_bits) => Some(self.as_copy()),
            (Opcode::Cmp(relation), true, _) => Some(Kind::FloatComparison(relation)),
            (Opcode::Mov, true, true) => Some(Kind::FloatToFloat),
            (Opcode::Mov, true, false) => {
                (to.bytes() < 8 && (from != Type::DF || to.bytes() > 1)).then_some(Kind::FloatToInteger)
            }
            (Opcode::Mov, false, true) => (from.bytes() < 8).then_some(Kind::IntegerToFloat),
            (_, true, true) => self.working_type(sources).map(Kind::Float),
            (_, false, false) => self.fits_64_bits().then_some(Kind::Integer),
            _ => None,
        }
    }

    fn as_copy(&self) -> Kind {
        match (self.opcode, self.sources[0].place, self.output) {
            (Opcode::Mov, Place::Contiguous(from), Output::Region { start: to, ty, stride: 1 }) => {
                Kind::Copy { from, to, bytes: (self.lanes * ty.bytes()) as usize }
            }
            _ => Kind::Integer,
        }
    }

    /// Writes the lanes in `mask`; `sel` takes its first source in those that are `chosen`. Also gives a bit for each
    /// lane in which a comparison holds.
    #[inline]
    pub fn run(&self, registers: &mut [u8], control: Control, chosen: Mask, mask: Mask) -> Option<(FastPath, u32)> {
        let holds = match self.kind {
            _ if control.is_alternative() => None,
            Kind::Copy { from, to, bytes } if mask.0 == Mask::first(self.lanes).0 => {
                registers.copy_within(from..from + bytes, to);
                return Some((FastPath::Copy, 0));
            }
            _ if self.lanes == 1 => self.on_lanes::<1>(registers, control, chosen, mask),
            _ => on_vectors(self, registers, control, chosen, mask),
        };
        holds.map(|holds| (self.path, holds))
    }

    #[inline(always)]
    fn on_lanes<const N: usize>(
        &self,
        registers: &mut [u8],
        control: Control,
        chosen: Mask,
        mask: Mask,
    ) -> Option<u32> {
        let result = match self.kind {
            Kind::Integer | Kind::Copy { .. } => Some(self.integers::<N>(registers, chosen)),
            Kind::FloatComparison(relation) => Some(self.compare_floats(relation, registers, control)),
            Kind::FloatToInteger => Some(self.floats_to_integers(registers)),
            _ if control.rounding() != NEAREST => None,
            Kind::Float(ty) => self.floats(ty, registers, control),
            Kind::FloatToFloat => self.convert_floats(registers, control),
            Kind::IntegerToFloat => self.integers_to_floats(registers),
        };
        let bits = result?;
        self.output.write(&bits, mask, registers);
        let is_comparison = matches!(self.opcode, Opcode::Cmp(_));
        Some(if is_comparison { (0..N).fold(0, |holds, lane| holds | (bits[lane] as u32 & 1) << lane) } else { 0 })
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn on_vectors(alu: &DecodedAlu, registers: &mut [u8], control: Control, chosen: Mask, mask: Mask) -> Option<u32> {
    match padded(alu.lanes) {
        8 => alu.on_lanes::<8>(registers, control, chosen, mask),
        16 => alu.on_lanes::<16>(registers, control, chosen, mask),
        _ => alu.on_lanes::<32>(registers, control, chosen, mask),
    }
}

/// All ones in the lanes where the relation holds.
#[inline(always)]
fn compare<const N: usize, T: PartialOrd>(relation: Relation, a: &[T; N], b: &[T; N]) -> [u64; N] {
    let (a, b) = if matches!(relation, Relation::Gt | Relation::Ge) { (b, a) } else { (a, b) };
    let ones = |holds: bool| u64::from(holds).wrapping_neg();
    match relation {
        Relation::Eq => lanes(|lane| ones(a[lane] == b[lane])),
        Relation::Ne => lanes(|lane| ones(a[lane] != b[lane])),
        Relation::Lt | Relation::Gt => lanes(|lane| ones(a[lane] < b[lane])),
        Relation::Le | Relation::Ge => lanes(|lane| ones(a[lane] <= b[lane])),
    }
}
