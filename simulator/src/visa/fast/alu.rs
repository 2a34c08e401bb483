//! ALU instructions with one result, on direct regions.

use genx_visa::{Alu, Execution, Opcode, Predefined, Relation, Type};
use multiversion::multiversion;

use super::operand::{Input, Output, Place, lanes, padded};
use crate::core::FastPath;
use crate::core::float::{Control, NEAREST};
use crate::core::lanes::{Mask, little_endian};
use crate::visa::routine::Routine;
use crate::visa::thread::VariableStorage;

pub(crate) struct DecodedAlu {
    pub(super) opcode: Opcode,
    pub(super) saturate: bool,
    /// Those that the opcode lacks are [`Input::ZERO`].
    pub(super) sources: [Input; 3],
    pub(super) source_count: usize,
    pub(super) output: Output,
    kind: Kind,
    /// What it counts as, unless it copies bytes.
    path: FastPath,
    lanes: u32,
    /// The place of `%cr0`.
    control: usize,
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
    pub fn new(alu: &Alu, execution: Execution, routine: &Routine<'_>) -> Option<Self> {
        let (&[destination], mut sources) = (&alu.destinations[..], [Input::ZERO; 3]) else { return None };
        for (index, (source, _)) in
            crate::visa::alu::sources(alu, execution.size, Mask::first(execution.size)).enumerate()
        {
            *sources.get_mut(index)? = Input::new(source, execution.size, routine)?;
        }
        let mut decoded = Self {
            opcode: alu.opcode,
            saturate: alu.saturate,
            sources,
            source_count: alu.sources.len(),
            output: Output::new(destination, execution, routine)?,
            kind: Kind::Integer,
            path: FastPath::Integer,
            lanes: execution.size,
            control: routine.predefined(Predefined::Cr0).start,
        };
        decoded.kind = decoded.classify(&sources[..alu.sources.len()])?;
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

    #[inline]
    pub fn run(&self, variables: &mut VariableStorage, chosen: Mask, enabled: Mask) -> Option<FastPath> {
        let control = Control(little_endian(&variables.registers[self.control..], 4) as u32);
        let mask = if matches!(self.opcode, Opcode::Sel) { enabled } else { Mask(chosen.0 & enabled.0) };
        match self.kind {
            _ if control.is_alternative() => None,
            Kind::Copy { from, to, bytes } if mask.0 == Mask::first(self.lanes).0 => {
                variables.registers.copy_within(from..from + bytes, to);
                Some(FastPath::Copy)
            }
            _ if self.lanes == 1 => self.on_lanes::<1>(variables, control, chosen, mask).then_some(self.path),
            _ => on_vectors(self, variables, control, chosen, mask).then_some(self.path),
        }
    }

    #[inline(always)]
    fn on_lanes<const N: usize>(
        &self,
        variables: &mut VariableStorage,
        control: Control,
        chosen: Mask,
        mask: Mask,
    ) -> bool {
        let registers = &variables.registers[..];
        let result = match self.kind {
            Kind::Integer | Kind::Copy { .. } => Some(self.integers::<N>(registers, chosen)),
            Kind::FloatComparison(relation) => Some(self.compare_floats(relation, registers, control)),
            Kind::FloatToInteger => Some(self.floats_to_integers(registers)),
            _ if control.rounding() != NEAREST => None,
            Kind::Float(ty) => self.floats(ty, registers, control),
            Kind::FloatToFloat => self.convert_floats(registers, control),
            Kind::IntegerToFloat => self.integers_to_floats(registers),
        };
        let Some(bits) = result else { return false };
        self.output.write(&bits, mask, variables);
        true
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn on_vectors(alu: &DecodedAlu, variables: &mut VariableStorage, control: Control, chosen: Mask, mask: Mask) -> bool {
    match padded(alu.lanes) {
        8 => alu.on_lanes::<8>(variables, control, chosen, mask),
        16 => alu.on_lanes::<16>(variables, control, chosen, mask),
        _ => alu.on_lanes::<32>(variables, control, chosen, mask),
    }
}

/// All ones in the lanes where the relation holds.
#[inline(always)]
pub(super) fn compare<const N: usize, T: PartialOrd>(relation: Relation, a: &[T; N], b: &[T; N]) -> [u64; N] {
    let (a, b) = if matches!(relation, Relation::Gt | Relation::Ge) { (b, a) } else { (a, b) };
    let ones = |holds: bool| u64::from(holds).wrapping_neg();
    match relation {
        Relation::Eq => lanes(|lane| ones(a[lane] == b[lane])),
        Relation::Ne => lanes(|lane| ones(a[lane] != b[lane])),
        Relation::Lt | Relation::Gt => lanes(|lane| ones(a[lane] < b[lane])),
        Relation::Le | Relation::Ge => lanes(|lane| ones(a[lane] <= b[lane])),
    }
}
