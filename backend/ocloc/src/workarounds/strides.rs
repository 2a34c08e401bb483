//! Strided and transposed regions that the finalizer gets wrong, and that are right in smaller pieces.

use genx_visa::{
    Alu, Destination, Device, Element, Execution, Instruction, Int64, Kernel, Opcode, Operation, Origin, Region,
    Source, Type,
};

use super::{
    alu, expand,
    operands::{copy_by_or, destination_type, is_plain_copy, move_out, root_of, source_type, temporary},
    spans::{Span, Writes},
};

pub(super) fn split_where_needed(body: &mut Kernel, device: &Device) {
    let writes = Writes::of(body, device);
    expand(body, |body, instruction| read_transposed_in_halves(body, instruction, &writes, device));
    let writes = Writes::of(body, device);
    expand(body, |body, instruction| {
        let Instruction { predicate: None, execution, operation: Operation::Alu(copy), .. } = instruction else {
            return vec![];
        };
        let is_wrong = copy.opcode == Opcode::Mov
            && execution.no_mask
            && (strides_emulated_qwords(body, copy, device)
                || misplaces_writers(body, copy, execution.size, &writes, device));
        if is_wrong && is_plain_copy(body, copy) {
            copy_by_or(body, copy, false);
        } else if is_wrong {
            return move_singly(body, instruction, device).unwrap_or_default();
        }
        vec![]
    });
}

/// Without 64-bit integers it moves one qword as two dwords, and gives them the stride that the qwords had. Any move
/// may come to single lanes, if its source crosses a register.
fn strides_emulated_qwords(body: &Kernel, copy: &Alu, device: &Device) -> bool {
    let types = destination_type(body, copy).zip(source_type(body, copy.sources[0]));
    device.int64 == Int64::Emulated
        && matches!(copy.destinations[0], Destination::Region { stride: 2.., .. })
        && types.is_some_and(|(to, from)| to.bytes() == 8 && from.bytes() == 8)
}

/// It has the instructions that write a move's source write its destination instead. It then spaces their lanes as if
/// the source had no stride, and can't split a move of qwords that comes to lie too far apart.
fn misplaces_writers(body: &Kernel, copy: &Alu, lanes: u32, writes: &Writes, device: &Device) -> bool {
    let (Destination::Region { stride, .. }, Source::Region { origin, region, modifier: None }) =
        (copy.destinations[0], copy.sources[0])
    else {
        return false;
    };
    let Some(read) = region.single_stride(lanes).and_then(|_| Span::of(body, origin, region, lanes, device)) else {
        return false;
    };
    let is_misplaced = |write: &Span| match read.step > read.size {
        true => write.size > read.size || write.step != 0,
        false => write.size == 8 && write.step > 8,
    };
    (read.step > read.size || stride > 1)
        && writes.filling(read).iter().any(|write| *write != read && is_misplaced(write))
}

/// It takes a source that has the same bytes as an earlier result for that result, in whatever order it has them. Half of
/// the lanes are not the same bytes.
fn read_transposed_in_halves(
    body: &mut Kernel,
    instruction: &mut Instruction,
    writes: &Writes,
    device: &Device,
) -> Vec<Instruction> {
    let (lanes, Operation::Alu(reader)) = (instruction.execution.size, &mut instruction.operation) else {
        return vec![];
    };
    let copy = |source: &mut Source| {
        let Source::Region { origin, region, modifier } = *source else { return None };
        let rows = lanes / region.width;
        let is_transposed =
            rows > 1 && region.stride > 0 && Some(region.stride) == region.vertical_stride.map(|it| it * rows);
        let read = Span::of(body, origin, region, lanes, device).filter(|_| is_transposed && region.width > 1)?;
        let ty = source_type(body, *source).filter(|_| !writes.filling(read).is_empty())?;
        let (Destination::Region { origin: whole, .. }, _) = temporary(body, ty, Execution::no_mask(lanes, 0)) else {
            return None;
        };
        *source = Source::Region { origin: whole, region: Region::CONTIGUOUS, modifier };
        Some([0, lanes / 2].map(|first| {
            let to = Destination::Region { origin: advanced(whole, ty, first, device), stride: 1 };
            let origin = advanced(origin, ty, region.element(first), device);
            let region = if rows == 2 { Region::strided(region.stride) } else { region };
            let from = Source::Region { origin, region, modifier: None };
            Instruction { execution: Execution::no_mask(lanes / 2, 0), ..alu(Opcode::Mov, to, vec![from]) }
        }))
    };
    reader.sources.iter_mut().filter_map(copy).flatten().collect()
}

fn advanced(origin: Origin, ty: Type, elements: u32, device: &Device) -> Origin {
    match origin {
        Origin::Direct(first) => {
            let index = first.byte_offset(ty, device) as u32 / ty.bytes() + elements;
            Origin::Direct(Element::at(first.variable, index, ty, device))
        }
        Origin::Indirect { address, element, offset, ty } => {
            Origin::Indirect { address, element, offset: offset + (ty.bytes() * elements) as i32, ty }
        }
    }
}

/// Gives the moves of all lanes but the last, which the instruction becomes.
fn move_singly(body: &mut Kernel, instruction: &mut Instruction, device: &Device) -> Option<Vec<Instruction>> {
    let execution = instruction.execution;
    let Operation::Alu(copy) = &mut instruction.operation else { return None };
    let (Destination::Region { origin: to, stride }, Source::Region { origin: from, .. }) =
        (copy.destinations[0], copy.sources[0])
    else {
        return None;
    };
    let (to_type, from_type) = (destination_type(body, copy)?, source_type(body, copy.sources[0])?);
    let mut steps = vec![];
    if root_of(body, to).zip(root_of(body, from)).is_none_or(|(to, from)| to == from) {
        // Elements that overlap must all be read first.
        steps.push(Instruction::new(
            execution,
            Operation::Alu(move_out(body, &mut copy.sources[0], from_type, execution)),
        ));
    }
    let Source::Region { origin: from, region, modifier } = copy.sources[0] else { return None };
    let one_lane = |lane| {
        let origin = advanced(from, from_type, region.element(lane), device);
        Operation::Alu(Alu {
            destinations: vec![Destination::Region { origin: advanced(to, to_type, lane * stride, device), stride: 1 }],
            sources: vec![Source::Region { origin, region: Region::SCALAR, modifier }],
            ..*copy
        })
    };
    let last = execution.size - 1;
    steps.extend((0..last).map(|lane| Instruction::new(Execution::SCALAR, one_lane(lane))));
    (instruction.operation, instruction.execution) = (one_lane(last), Execution::SCALAR);
    Some(steps)
}
