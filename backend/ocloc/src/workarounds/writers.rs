//! Instructions that the finalizer gets wrong only after one kind of writer of their source.

use std::collections::BTreeSet;

use genx_visa::{Alu, Destination, Device, Instruction, Kernel, Opcode, Operation, Region, Source, Type, VarId};

use super::{
    expand,
    operands::{
        copy_by_or, destination_root, destination_type, is_among, is_plain_copy, move_out, pin, root_of,
        select_through_temporary, source_type,
    },
    spans::Span,
};

pub(super) fn keep_from_readers(body: &mut Kernel, device: &Device) {
    expand(body, saturate_after_selecting);
    let selected = written_by(body, |writer| writer.opcode == Opcode::Sel);
    let converted = written_by(body, |writer| types(body, writer).any(|ty| ty == Type::BF));
    let integers = written_by(body, |writer| computes_in_words(body, writer));
    expand(body, |body, instruction| {
        let (execution, is_predicated) = (instruction.execution, instruction.predicate.is_some());
        let Operation::Alu(reader) = &mut instruction.operation else { return vec![] };
        let Some(&Source::Region { origin, .. }) = reader.sources.last() else { return vec![] };
        let read = root_of(body, origin);
        let is_float = destination_type(body, reader).is_some_and(Type::is_float);
        let is_move = reader.opcode == Opcode::Mov;
        // It would have the `sel` saturate, or the conversion from `bf`, which becomes a shift.
        let clamps_a_result = is_move
            && reader.saturate
            && is_float
            && !is_predicated
            && (is_among(read, &selected) || is_among(read, &converted));
        // It would have the conversion write under the predicate, and then forget that.
        let masks_a_conversion = is_move && is_predicated && is_among(read, &converted);
        // It would have the integers' instruction write floats to the accumulator.
        let adds_integer_bits = reader.opcode == Opcode::Mad && is_float && is_among(read, &integers);
        if clamps_a_result && has_one_type(body, reader) {
            pin(reader);
        } else if masks_a_conversion || is_move && shifts_whole_registers(body, reader, execution.size, device) {
            if is_plain_copy(body, reader) {
                copy_by_or(body, reader, false);
            }
        } else if adds_integer_bits && let Some(ty) = source_type(body, reader.sources[2]) {
            let mut addend = move_out(body, &mut reader.sources[2], ty, execution);
            pin(&mut addend);
            return vec![Instruction::new(execution, Operation::Alu(addend))];
        }
        vec![]
    });
}

/// Where a `sel` keeps some lanes in their register, it makes a move of the others, and saturates only those.
fn saturate_after_selecting(body: &mut Kernel, instruction: &mut Instruction) -> Vec<Instruction> {
    let Operation::Alu(select @ Alu { opcode: Opcode::Sel, saturate: true, .. }) = &mut instruction.operation else {
        return vec![];
    };
    let Some(ty) = destination_type(body, select).filter(|ty| ty.is_float()) else { return vec![] };
    select_through_temporary(body, instruction, ty, |_, _| ())
}

pub(super) fn written_by(body: &Kernel, is_wanted: impl Fn(&Alu) -> bool) -> BTreeSet<VarId> {
    let root = |instruction: &Instruction| match &instruction.operation {
        Operation::Alu(writer) if is_wanted(writer) => destination_root(body, writer),
        _ => None,
    };
    body.instructions.iter().filter_map(root).collect()
}

fn types(body: &Kernel, alu: &Alu) -> impl Iterator<Item = Type> {
    destination_type(body, alu).into_iter().chain(alu.sources.iter().filter_map(|&source| source_type(body, source)))
}

fn computes_in_words(body: &Kernel, alu: &Alu) -> bool {
    let is_copy = alu.opcode == Opcode::Mov && has_one_type(body, alu);
    !is_copy && types(body, alu).all(Type::is_integer) && types(body, alu).skip(1).all(|ty| ty.unpacked().bytes() < 4)
}

fn has_one_type(body: &Kernel, copy: &Alu) -> bool {
    destination_type(body, copy) == source_type(body, copy.sources[0])
}

/// If the destination spills, it stores the source's registers in its place, though that starts inside a register.
fn shifts_whole_registers(body: &Kernel, copy: &Alu, lanes: u32, device: &Device) -> bool {
    let (Destination::Region { origin: to, stride }, Source::Region { origin: from, region, .. }) =
        (copy.destinations[0], copy.sources[0])
    else {
        return false;
    };
    let spans =
        Span::of(body, to, Region::strided(stride), lanes, device).zip(Span::of(body, from, region, lanes, device));
    let is_aligned = |byte: u64| byte.is_multiple_of(device.grf_bytes.into());
    spans.is_some_and(|(to, from)| is_aligned(from.start) && is_aligned(from.end) && !is_aligned(to.start))
}
