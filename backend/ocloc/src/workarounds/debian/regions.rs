//! Regions of bytes, words and qwords, which it splits or spreads.

use std::collections::{BTreeMap, BTreeSet};

use genx_visa::{
    Alu, Destination, Device, Element, Execution, Instruction, Kernel, Opcode, Operation, Origin, Region, Source, Type,
    VarId, VariableKind,
};

use crate::workarounds::{
    expand,
    folds::read_by,
    operands::{
        copy_by_or, destination_root, destination_type, is_among, is_plain_copy, move_of, root_of, source_root,
        source_type, starts_a_register, temporary, through_temporary,
    },
    writers::written_by,
};

/// It computes the even and the odd lanes of bytes apart, though the first half overwrites a source of the second. Where
/// it does see an overlap, it copies the source with its negation, which then wraps before the result saturates.
pub(super) fn keep_from_overlapping(body: &mut Kernel) {
    let negated = read_by(body, |reader, source| {
        matches!(
            (&reader.operation, source),
            (Operation::Alu(Alu { saturate: true, .. }), Source::Region { modifier: Some(_), .. })
        )
    });
    // For each variable of bytes, those that it is computed from. A move from it to one of them would be joined.
    let mut inputs = BTreeMap::<VarId, BTreeSet<VarId>>::new();
    let mut joined = BTreeSet::new();
    for instruction in &body.instructions {
        let Operation::Alu(each) = &instruction.operation else { continue };
        let Some(written) = written_bytes(body, each) else { continue };
        let read = each.sources.iter().filter_map(|&source| source_root(body, source));
        if each.opcode == Opcode::Mov {
            joined.extend(read.filter(|read| inputs.get(read).is_some_and(|it| it.contains(&written))));
        } else {
            inputs.entry(written).or_default().extend(read);
        }
    }
    expand(body, |body, instruction| {
        let Operation::Alu(each) = &mut instruction.operation else { return vec![] };
        let [Destination::Region { origin, stride }] = each.destinations[..] else { return vec![] };
        if each.opcode == Opcode::Mov {
            let is_joined =
                is_among(source_root(body, each.sources[0]), &joined) || is_among(root_of(body, origin), &negated);
            if is_joined && is_plain_copy(body, each) && destination_type(body, each).is_some_and(Type::is_integer) {
                copy_by_or(body, each, false);
            }
            return vec![];
        }
        let lanes = instruction.execution.size;
        let is_in_place = |source: Source| matches!(source, Source::Region { origin: from, region, .. } if from == origin && region.single_stride(lanes) == Some(stride));
        let written = written_bytes(body, each).filter(|_| lanes > 1 && each.opcode != Opcode::Sel);
        if written.is_none()
            || !each.sources.iter().any(|&source| source_root(body, source) == written && !is_in_place(source))
        {
            return vec![];
        }
        through_temporary(body, instruction, |body, copy| copy_by_or(body, copy, false))
    });
}

fn written_bytes(body: &Kernel, alu: &Alu) -> Option<VarId> {
    destination_root(body, alu).filter(|_| destination_type(body, alu).is_some_and(|ty| ty.bytes() == 1))
}

/// To pack 32 narrow lanes into the middle of a register, it first spreads them over three.
pub(super) fn pack_before_shifting(body: &mut Kernel, device: &Device) {
    let packed = written_by(body, |writer| writer.opcode == Opcode::Mov && is_spread(body, writer.sources[0]));
    expand(body, |body, instruction| pack_apart(body, instruction, &packed, device));
}

fn pack_apart(
    body: &mut Kernel,
    instruction: &mut Instruction,
    packed: &BTreeSet<VarId>,
    device: &Device,
) -> Vec<Instruction> {
    let Operation::Alu(packing) = &instruction.operation else { return vec![] };
    let [Destination::Region { origin, .. }] = packing.destinations[..] else { return vec![] };
    // It may read the source of a move in place of its result.
    let is_packed = |source| is_among(source_root(body, source), packed);
    let is_wide = |source: Source| !source.is_scalar(32) && source_type(body, source).is_some_and(|ty| ty.bytes() > 2);
    let packs = destination_type(body, packing).is_some_and(|ty| ty.bytes() < 4)
        && packing.sources.iter().any(|&source| is_spread(body, source) || is_packed(source) || is_wide(source));
    let is_shifted = matches!(origin, Origin::Direct(_)) && !starts_a_register(body, origin, device);
    if instruction.execution.size != 32 || !packs || !is_shifted || packing.opcode == Opcode::Sel {
        return vec![];
    }
    let mut steps = through_temporary(body, instruction, |body, copy| copy_by_or(body, copy, false));
    // It would copy the source of a move back into the second step.
    if let [Instruction { operation: Operation::Alu(first @ Alu { opcode: Opcode::Mov, .. }), .. }] = &mut steps[..]
        && is_plain_copy(body, first)
    {
        copy_by_or(body, first, false);
    }
    steps
}

fn is_spread(body: &Kernel, source: Source) -> bool {
    source_type(body, source).is_some_and(|ty| ty.bytes() < 4)
        && matches!(source, Source::Region { region, .. } if !matches!(region.single_stride(32), Some(0 | 1)))
}

/// It may copy an indirect region into a strided move of qwords, splits that into dwords, and then reads `a0` itself.
pub(super) fn read_indirect_qwords_as_dwords(body: &mut Kernel, instruction: &mut Instruction) -> Vec<Instruction> {
    let Instruction { predicate: None, execution, operation: Operation::Alu(copy), .. } = instruction else {
        return vec![];
    };
    let [Source::Region { origin: Origin::Indirect { address, element, offset, ty }, region, modifier: None }] =
        copy.sources[..]
    else {
        return vec![];
    };
    let is_copy = copy.opcode == Opcode::Mov && !copy.saturate && destination_type(body, copy) == Some(ty);
    let stride = region.single_stride(execution.size).filter(|_| is_copy && ty.bytes() == 8 && execution.no_mask);
    let Some(stride @ 1..=16) = stride.filter(|_| (2..=16).contains(&execution.size)) else { return vec![] };
    let dwords = Execution::no_mask(2 * execution.size, 0);
    let (written, Source::Region { origin: Origin::Direct(first), .. }) = temporary(body, Type::UD, dwords) else {
        return vec![];
    };
    let pairs = Source::Region {
        origin: Origin::Indirect { address, element, offset, ty: Type::UD },
        region: if stride == 1 {
            Region::CONTIGUOUS
        } else {
            Region { vertical_stride: Some(2 * stride), width: 2, stride: 1 }
        },
        modifier: None,
    };
    let qwords = body.declare(VariableKind::Alias { ty, elements: execution.size, base: first.variable, offset: 0 });
    copy.sources[0] = Source::direct(Element::first(qwords), Region::CONTIGUOUS);
    vec![Instruction::new(dwords, Operation::Alu(move_of(written, pairs)))]
}
