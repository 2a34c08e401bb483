//! Strided moves that the finalizer gets wrong, and that are right a lane at a time.

use std::collections::{BTreeMap, BTreeSet};

use genx_visa::{
    Alu, Destination, Device, Element, Execution, Instruction, Int64, Kernel, Opcode, Operation, Origin, Region,
    Source, VarId,
};

use super::{
    alu, expand,
    operands::{destination_type, root_of, source_type, temporary},
};

pub(super) fn move_singly_where_needed(body: &mut Kernel, device: &Device) {
    let writes = Writes::of(body, device);
    expand(body, |body, instruction| {
        let Instruction { predicate: None, execution, operation: Operation::Alu(copy), .. } = &*instruction else {
            return vec![];
        };
        let is_wrong = copy.opcode == Opcode::Mov
            && execution.no_mask
            && (strides_emulated_qwords(body, copy, device)
                || writes.are_misplaced_by(body, copy, execution.size, device));
        if is_wrong { move_singly(body, instruction, device).unwrap_or_default() } else { vec![] }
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

/// The bytes of a variable between the first and the last lane of an operand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    start: u64,
    end: u64,
    /// From a lane to the next.
    step: u64,
    size: u64,
}

impl Span {
    fn of(body: &Kernel, origin: Origin, stride: u32, lanes: u32, device: &Device) -> Option<(VarId, Self)> {
        let Origin::Direct(first) = origin else { return None };
        let ((root, offset), (ty, _)) = (body.root(first.variable), body.shape(first.variable)?);
        let (start, size) = (u64::from(offset) + first.byte_offset(ty, device), u64::from(ty.bytes()));
        let step = if lanes == 1 { 0 } else { size * u64::from(stride) };
        Some((root, Self { start, end: start + step * u64::from(lanes - 1) + size, step, size }))
    }
}

/// What ALU instructions write of each variable.
struct Writes(BTreeMap<VarId, BTreeSet<Span>>);

impl Writes {
    fn of(body: &Kernel, device: &Device) -> Self {
        let mut writes = BTreeMap::<_, BTreeSet<_>>::new();
        for instruction in &body.instructions {
            if let Operation::Alu(alu) = &instruction.operation
                && let Some(&Destination::Region { origin, stride }) = alu.destinations.first()
                && let Some((root, span)) = Span::of(body, origin, stride, instruction.execution.size, device)
            {
                writes.entry(root).or_default().insert(span);
            }
        }
        Self(writes)
    }

    /// It has the instructions that write a move's source write its destination instead, if each lies between the
    /// source's ends. It then spaces their lanes as if the source had no stride.
    fn are_misplaced_by(&self, body: &Kernel, copy: &Alu, lanes: u32, device: &Device) -> bool {
        let Source::Region { origin, region, modifier: None } = copy.sources[0] else { return false };
        let Some(stride @ 2..) = region.single_stride(lanes) else { return false };
        let Some((root, read)) = Span::of(body, origin, stride, lanes, device) else { return false };
        let at = |start| Span { start, end: 0, step: 0, size: 0 };
        let inside = || {
            let starting = self.0.get(&root).into_iter().flat_map(|spans| spans.range(at(read.start)..at(read.end)));
            starting.filter(|write| write.end <= read.end)
        };
        inside().any(|write| write.start == read.start)
            && inside().any(|write| write.end == read.end)
            && inside().any(|write| *write != read && (write.size > read.size || write.step != 0))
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
        let (written, read) = temporary(body, from_type, execution);
        let source = std::mem::replace(&mut copy.sources[0], read);
        // Elements that overlap must all be read first.
        steps.push(Instruction { execution, ..alu(Opcode::Mov, written, vec![source]) });
    }
    let Source::Region { origin: from, region, modifier } = copy.sources[0] else { return None };
    let advance = |origin, ty, by: u32| match origin {
        Origin::Direct(first) => {
            let index = first.byte_offset(ty, device) as u32 / ty.bytes() + by;
            Origin::Direct(Element::at(first.variable, index, ty, device))
        }
        Origin::Indirect { address, element, offset, ty } => {
            Origin::Indirect { address, element, offset: offset + (ty.bytes() * by) as i32, ty }
        }
    };
    let one_lane = |lane| {
        let (row, column) = (lane / region.width, lane % region.width);
        let origin = advance(from, from_type, row * region.vertical_stride.unwrap_or(0) + column * region.stride);
        Operation::Alu(Alu {
            destinations: vec![Destination::Region { origin: advance(to, to_type, lane * stride), stride: 1 }],
            sources: vec![Source::Region { origin, region: Region::SCALAR, modifier }],
            ..*copy
        })
    };
    let last = execution.size - 1;
    steps.extend((0..last).map(|lane| Instruction::new(Execution::SCALAR, one_lane(lane))));
    (instruction.operation, instruction.execution) = (one_lane(last), Execution::SCALAR);
    Some(steps)
}
