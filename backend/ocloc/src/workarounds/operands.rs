//! Other ways to the same operands.

use std::collections::BTreeSet;

use genx_visa::{
    Align, Alu, Destination, Device, Element, Execution, Instruction, Kernel, Opcode, Operation, Origin, Region,
    Source, Type, VarId, VariableKind,
};

use super::spans::Span;

fn origin_type(body: &Kernel, origin: Origin) -> Option<Type> {
    match origin {
        Origin::Direct(element) => body.shape(element.variable).map(|(ty, _)| ty),
        Origin::Indirect { ty, .. } => Some(ty),
    }
}

pub(super) fn source_type(body: &Kernel, source: Source) -> Option<Type> {
    match source {
        Source::Region { origin, .. } => origin_type(body, origin),
        Source::Immediate(immediate) => Some(immediate.ty()),
        _ => None,
    }
}

pub(super) fn destination_type(body: &Kernel, alu: &Alu) -> Option<Type> {
    match alu.destinations.first() {
        Some(&Destination::Region { origin, .. }) => origin_type(body, origin),
        _ => None,
    }
}

/// The same bytes as integers of the same size.
pub(super) fn as_integers(body: &mut Kernel, origin: Origin, is_signed: bool) -> Origin {
    let integer = |ty: Type| Type::integer(ty.bytes(), is_signed).unwrap_or(ty);
    match origin {
        Origin::Indirect { address, element, offset, ty } => {
            Origin::Indirect { address, element, offset, ty: integer(ty) }
        }
        Origin::Direct(element) => match body.shape(element.variable) {
            Some((ty, elements)) if ty != integer(ty) => {
                let (base, offset) = body.root(element.variable);
                let variable = body.declare(VariableKind::Alias { ty: integer(ty), elements, base, offset });
                Origin::Direct(Element { variable, ..element })
            }
            _ => origin,
        },
    }
}

/// The variable that owns the bytes. An indirect region may be in any.
pub(super) fn root_of(body: &Kernel, origin: Origin) -> Option<VarId> {
    match origin {
        Origin::Direct(element) => Some(body.root(element.variable).0),
        Origin::Indirect { .. } => None,
    }
}

pub(super) fn source_root(body: &Kernel, source: Source) -> Option<VarId> {
    let Source::Region { origin, .. } = source else { return None };
    root_of(body, origin)
}

pub(super) fn destination_root(body: &Kernel, alu: &Alu) -> Option<VarId> {
    let [Destination::Region { origin, .. }] = alu.destinations[..] else { return None };
    root_of(body, origin)
}

pub(super) fn is_among(root: Option<VarId>, roots: &BTreeSet<VarId>) -> bool {
    root.is_some_and(|root| roots.contains(&root))
}

pub(super) fn starts_a_register(body: &Kernel, origin: Origin, device: &Device) -> bool {
    Span::of(body, origin, Region::SCALAR, 1, device).is_some_and(|it| it.start.is_multiple_of(device.grf_bytes.into()))
}

/// A new variable with an element for each lane, to write and to read.
pub(super) fn temporary(body: &mut Kernel, ty: Type, execution: Execution) -> (Destination, Source) {
    let (align, region) = match execution.size {
        1 => (Align::Dword, Region::SCALAR),
        _ => (Align::Grf, Region::CONTIGUOUS),
    };
    let first = Element::first(body.declare(VariableKind::General { ty, elements: execution.size, align }));
    (Destination::direct(first, 1), Source::direct(first, region))
}

/// Has `source` read a new variable of the type `ty`, and gives the move that fills it.
pub(super) fn move_out(body: &mut Kernel, source: &mut Source, ty: Type, execution: Execution) -> Alu {
    let (written, read) = temporary(body, ty, execution);
    move_of(written, std::mem::replace(source, read))
}

pub(super) fn move_of(destination: Destination, source: Source) -> Alu {
    Alu { opcode: Opcode::Mov, saturate: false, destinations: vec![destination], sources: vec![source] }
}

/// Gives an instruction that computes the same for all lanes, into a new variable. This one becomes a move from there,
/// as `edit` leaves it. Not for a `sel`, which needs its predicate.
pub(super) fn through_temporary(
    body: &mut Kernel,
    instruction: &mut Instruction,
    edit: impl FnOnce(&mut Kernel, &mut Alu),
) -> Vec<Instruction> {
    let Operation::Alu(alu) = &mut instruction.operation else { return vec![] };
    let Some(ty) = destination_type(body, alu) else { return vec![] };
    let (written, read) = temporary(body, ty, instruction.execution);
    let mut copy = move_of(std::mem::replace(&mut alu.destinations[0], written), read);
    edit(body, &mut copy);
    vec![Instruction::new(instruction.execution, Operation::Alu(std::mem::replace(alu, copy)))]
}

/// The same for a `sel`, which keeps its predicate and writes the type `ty`. The move saturates in its place.
pub(super) fn select_through_temporary(
    body: &mut Kernel,
    instruction: &mut Instruction,
    ty: Type,
    edit: impl FnOnce(&mut Kernel, &mut Alu),
) -> Vec<Instruction> {
    let Operation::Alu(select) = &mut instruction.operation else { return vec![] };
    let (written, read) = temporary(body, ty, instruction.execution);
    let destination = std::mem::replace(&mut select.destinations[0], written);
    let mut copy = Alu { saturate: std::mem::take(&mut select.saturate), ..move_of(destination, read) };
    edit(body, &mut copy);
    let select = Operation::Alu(std::mem::replace(select, copy));
    vec![Instruction { predicate: instruction.predicate.take(), ..Instruction::new(instruction.execution, select) }]
}

/// Whether [`copy_by_or`] can stand for a move. Few devices have logic on qwords.
pub(super) fn is_plain_copy(body: &Kernel, copy: &Alu) -> bool {
    let ty = source_type(body, copy.sources[0]).filter(|ty| ty.bytes() < 8);
    let is_plain = !copy.saturate && matches!(copy.sources[0], Source::Region { modifier: None, .. });
    is_plain && ty.is_some() && ty == destination_type(body, copy)
}

/// Makes a plain move into one that the finalizer does not take for a move.
pub(super) fn copy_by_or(body: &mut Kernel, copy: &mut Alu, is_signed: bool) {
    if let (Destination::Region { origin: to, .. }, Source::Region { origin: from, .. }) =
        (&mut copy.destinations[0], &mut copy.sources[0])
    {
        (*to, *from) = (as_integers(body, *to, is_signed), as_integers(body, *from, is_signed));
    }
    copy.opcode = Opcode::Or;
    copy.sources.push(Source::immediate(Type::UW, 0));
}

/// Makes a move into an instruction of the same cost that the finalizer does not take for one.
pub(super) fn pin(copy: &mut Alu) {
    copy.opcode = Opcode::Max;
    copy.sources.push(copy.sources[0]);
}
