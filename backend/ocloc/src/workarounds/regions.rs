//! Regions that the finalizer loses when it makes several instructions of one.

use genx_visa::{Alu, Destination, Device, Instruction, Kernel, Modifier, Opcode, Operation, Origin, Source, Type};

use super::operands::{copy_by_or, destination_type, move_out, source_type, starts_a_register, through_temporary};
use crate::quirks::Quirks;

/// The steps of a correctly rounded quotient or root have no regions, and read whole registers whatever ours says.
/// Debian 12's also ignores where in a register a source starts.
pub(super) fn pack_macro_sources(
    body: &mut Kernel,
    instruction: &mut Instruction,
    device: &Device,
) -> Vec<Instruction> {
    let execution = instruction.execution;
    let Operation::Alu(math) = &mut instruction.operation else { return vec![] };
    let is_macro = match math.opcode {
        Opcode::Divm | Opcode::Sqrtm | Opcode::Invm | Opcode::Rsqtm => true,
        Opcode::Div | Opcode::Inv | Opcode::Sqrt => destination_type(body, math) == Some(Type::DF),
        _ => false,
    };
    let pack = |source: &mut Source| {
        let Source::Region { origin, region, .. } = *source else { return None };
        let is_packed = match (origin, region.single_stride(execution.size)) {
            (Origin::Direct(_), Some(0)) => true,
            (Origin::Direct(_), Some(1)) => {
                !Quirks::of(device).is_known_to_debian || starts_a_register(body, origin, device)
            }
            _ => false,
        };
        let ty = source_type(body, *source).filter(|_| is_macro && !is_packed)?;
        Some(Instruction::new(execution, Operation::Alu(move_out(body, source, ty, execution))))
    };
    math.sources.iter_mut().filter_map(pack).collect()
}

/// It copies a region with an address for each row into the instruction that reads the move. If that can't have one, it
/// moves it out again with the wrong size or sign. It leaves an `or` where it is.
pub(super) fn gather_first(body: &mut Kernel, instruction: &mut Instruction) -> Vec<Instruction> {
    let execution = instruction.execution;
    let Operation::Alu(Alu { opcode: Opcode::Mov, sources, .. }) = &mut instruction.operation else { return vec![] };
    let Source::Region { origin: Origin::Indirect { ty, .. }, region, modifier } = sources[0] else {
        return vec![];
    };
    if region.vertical_stride.is_some() || ty.bytes() == 8 {
        return vec![];
    }
    sources[0] = with_modifier(sources[0], None);
    let mut gather = move_out(body, &mut sources[0], if ty.bytes() == 1 { Type::W } else { ty }, execution);
    sources[0] = with_modifier(sources[0], modifier);
    copy_by_or(body, &mut gather, ty.is_signed() && ty.is_integer());
    // A lane that is off may have any address.
    vec![Instruction { predicate: instruction.predicate, ..Instruction::new(execution, Operation::Alu(gather)) }]
}

fn with_modifier(source: Source, modifier: Option<Modifier>) -> Source {
    match source {
        Source::Region { origin, region, .. } => Source::Region { origin, region, modifier },
        other => other,
    }
}

pub(super) fn reads_half_floats(body: &Kernel) -> bool {
    let is_half = |source: &Source| source_type(body, *source).is_some_and(|ty| ty.is_float() && ty.bytes() == 2);
    let reads = |each: &Instruction| matches!(&each.operation, Operation::Alu(alu) if alu.sources.iter().any(is_half));
    body.instructions.iter().any(reads)
}

/// It computes the even and the odd lanes of `hf` apart, and writes the odd ones a byte past an indirect destination
/// instead of an element. A `mov` would not help, since it joins that with the instruction before.
pub(super) fn write_indirectly_last(body: &mut Kernel, instruction: &mut Instruction) -> Vec<Instruction> {
    let Operation::Alu(Alu { destinations, sources, .. }) = &instruction.operation else { return vec![] };
    let [Destination::Region { origin: Origin::Indirect { ty, .. }, stride: 1 }] = destinations[..] else {
        return vec![];
    };
    let is_whole = instruction.execution.size == 1 || instruction.predicate.is_some();
    if !matches!(ty.bytes(), 2 | 4) || is_whole || matches!(sources[..], [Source::Immediate(_)]) {
        return vec![];
    }
    through_temporary(body, instruction, |body, copy| copy_by_or(body, copy, false))
}
