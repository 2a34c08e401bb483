//! The finalizer joins an instruction with the one that reads its result. Some of those joins change the value.

use std::collections::BTreeSet;

use genx_visa::{Alu, Destination, Instruction, Kernel, Opcode, Operation, Region, Source, Type, VarId};

use super::{
    expand,
    operands::{
        as_integers, copy_by_or, destination_root, destination_type, is_among, move_out, pin, root_of, source_root,
        source_type, through_temporary,
    },
    writers::written_by,
};

pub(super) fn keep_apart(body: &mut Kernel) {
    let modified = read_by(body, |_, source| matches!(source, Source::Region { modifier: Some(_), .. }));
    expand(body, |body, instruction| extend_a_copy(body, instruction, &modified).into_iter().collect());
    let exact = written_only_by(body, |writer| shifts_dwords_right(body, writer));
    let repeated = read_by(body, repeats_elements);
    let clamped = read_by(
        body,
        |instruction, _| matches!(&instruction.operation, Operation::Alu(alu) if alu.saturate && has_constant_operand(alu)),
    );
    expand(body, |body, instruction| {
        let Operation::Alu(alu) = &mut instruction.operation else { return vec![] };
        let [Destination::Region { origin, .. }] = alu.destinations[..] else { return vec![] };
        if !destination_type(body, alu).is_some_and(Type::is_integer) {
            return vec![];
        }
        let written = root_of(body, origin);
        let (is_repeated, is_clamped) = (is_among(written, &repeated), is_among(written, &clamped));
        if is_repeated {
            pin_packed_immediate(body, alu);
            pin_truncation(body, alu);
        }
        if !is_among(alu.sources.first().and_then(|&source| source_root(body, source)), &exact)
            || !is_plain_clamp(body, alu)
        {
            pin_wrapping_move(body, alu);
        }
        if alu.opcode == Opcode::Max && instruction.predicate.is_some() {
            // A `max` takes no predicate.
            return through_temporary(body, instruction, |_, _| ());
        }
        // It would add the two constants first, and lose the wrap between them.
        if is_clamped && !alu.saturate && instruction.predicate.is_none() && has_constant_operand(alu) {
            return through_temporary(body, instruction, |_, copy| pin(copy));
        }
        vec![]
    });
}

/// If the source of an extension changes before the result is read, it keeps a narrow copy, and has the readers take that
/// without their modifiers. A copy of our own does not change.
fn extend_a_copy(body: &mut Kernel, instruction: &mut Instruction, modified: &BTreeSet<VarId>) -> Option<Instruction> {
    let Operation::Alu(extension @ Alu { opcode: Opcode::Mov, .. }) = &mut instruction.operation else { return None };
    let (Destination::Region { origin, .. }, source @ Source::Region { modifier: None, .. }) =
        (extension.destinations[0], extension.sources[0])
    else {
        return None;
    };
    let (from, to) = (source_type(body, source)?, destination_type(body, extension)?);
    let extends = from.is_integer() && to.is_integer() && from.bytes() < to.bytes();
    root_of(body, origin).filter(|root| extends && modified.contains(root))?;
    let mut copy = move_out(body, &mut extension.sources[0], from, instruction.execution);
    copy_by_or(body, &mut copy, from.is_signed());
    Some(Instruction {
        predicate: instruction.predicate,
        ..Instruction::new(instruction.execution, Operation::Alu(copy))
    })
}

/// The variables whose value reaches a source that `is_wanted`, as it is or through moves.
pub(super) fn read_by(body: &Kernel, is_wanted: impl Fn(&Instruction, Source) -> bool) -> BTreeSet<VarId> {
    let mut roots = BTreeSet::new();
    for instruction in body.instructions.iter().rev() {
        let Operation::Alu(alu) = &instruction.operation else { continue };
        let passes_on = alu.opcode == Opcode::Mov && is_among(destination_root(body, alu), &roots);
        for &source in &alu.sources {
            if let Source::Region { origin, .. } = source
                && (passes_on || is_wanted(instruction, source))
            {
                roots.extend(root_of(body, origin));
            }
        }
    }
    roots
}

fn written_only_by(body: &Kernel, is_wanted: impl Fn(&Alu) -> bool) -> BTreeSet<VarId> {
    &written_by(body, &is_wanted) - &written_by(body, |writer| !is_wanted(writer))
}

/// The result cannot wrap.
fn shifts_dwords_right(body: &Kernel, alu: &Alu) -> bool {
    alu.opcode == Opcode::Asr && [destination_type(body, alu), source_type(body, alu.sources[0])] == [Some(Type::D); 2]
}

fn is_plain_clamp(body: &Kernel, alu: &Alu) -> bool {
    matches!(alu.sources[..], [source @ Source::Region { modifier: None, .. }] if source_type(body, source) == Some(Type::D))
}

fn repeats_elements(instruction: &Instruction, source: Source) -> bool {
    matches!(source, Source::Region { region, .. } if region.single_stride(instruction.execution.size).is_none())
}

fn has_constant_operand(alu: &Alu) -> bool {
    matches!(alu.opcode, Opcode::Add | Opcode::Mul) && alu.sources.iter().any(|it| matches!(it, Source::Immediate(_)))
}

/// It would put the immediate in the reader's place, without the reader's region. It leaves a saturating move alone.
fn pin_packed_immediate(body: &mut Kernel, alu: &mut Alu) {
    if let (Opcode::Mov, [Destination::Region { origin, .. }], [Source::Immediate(packed)], false) =
        (alu.opcode, &mut alu.destinations[..], &alu.sources[..], alu.saturate)
        && matches!(packed.ty(), Type::V | Type::UV)
    {
        (*origin, alu.saturate) = (as_integers(body, *origin, true), true);
    }
}

/// It would have the reader take the low parts of the wider source, one after another, whatever its region is.
fn pin_truncation(body: &mut Kernel, alu: &mut Alu) {
    if let (Opcode::Mov, &[source @ Source::Region { modifier: None, .. }], false) =
        (alu.opcode, &alu.sources[..], alu.saturate)
        && let Some((from, to)) = source_type(body, source).zip(destination_type(body, alu))
        && from.is_integer()
        && (to.bytes() + 1..8).contains(&from.bytes())
    {
        copy_by_or(body, alu, from.is_signed());
    }
}

/// A move stands where a value wraps: before it if it saturates, and after it if it negates. Joined with the
/// instruction on that side, it would work on the exact value.
fn pin_wrapping_move(body: &mut Kernel, alu: &mut Alu) {
    let is_zero = |source: Source| matches!(source, Source::Immediate(value) if value.bits() == 0);
    let source = match (alu.opcode, &alu.sources[..]) {
        (Opcode::Mov, &[source]) => source,
        (Opcode::Add, &[zero, source] | &[source, zero]) if is_zero(zero) => source,
        _ => return,
    };
    let Source::Region { region: Region { vertical_stride: Some(_), .. }, modifier, .. } = source else { return };
    let types = [source_type(body, source), destination_type(body, alu)].map(|ty| ty.filter(|ty| ty.is_integer()));
    let [Some(from), Some(to)] = types else { return };
    if !alu.saturate && modifier.is_none() {
        return;
    }
    if from.bytes().max(to.bytes()) < 8 {
        alu.sources = vec![source];
        pin(alu);
    } else if !alu.saturate
        && let Destination::Region { origin, .. } = &mut alu.destinations[0]
    {
        // Few devices have `max` of qwords. A modifier does not go to a reader of another type.
        *origin = as_integers(body, *origin, false);
    }
}
