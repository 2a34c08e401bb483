//! Comparisons, selections and predicated writes.

use std::collections::BTreeMap;

use genx_visa::{
    Alu, Destination, Device, Instruction, Kernel, Opcode, Operation, Origin, Region, Relation, Source, Type,
};

use crate::workarounds::{
    flags::mirror,
    operands::{
        as_integers, copy_by_or, destination_type, move_of, root_of, select_through_temporary, source_type,
        starts_a_register, temporary, through_temporary,
    },
};

/// It makes a minimum or maximum of a comparison of floats and a `sel` of the same operands in the same order. That never
/// picks a NaN.
pub(super) fn compare_against_the_selection(body: &mut Kernel) {
    let mut comparisons = BTreeMap::<_, Vec<_>>::new();
    for index in 0..body.instructions.len() {
        let Instruction { predicate, operation: Operation::Alu(each), .. } = &body.instructions[index] else {
            continue;
        };
        match (each.opcode, &each.destinations[..], predicate) {
            (Opcode::Cmp(_), &[Destination::Predicate(written)], _) => {
                comparisons.entry(written).or_default().push(index);
            }
            (Opcode::Sel, _, Some(predicate)) if source_type(body, each.sources[0]).is_some_and(Type::is_float) => {
                let mut selected = each.sources.clone();
                selected.rotate_left(predicate.invert.into());
                // A predicate is written in at most four parts.
                for &at in comparisons.get(&predicate.variable).into_iter().flatten().rev().take(4) {
                    if let Operation::Alu(comparison) = &mut body.instructions[at].operation
                        && comparison.sources == selected
                    {
                        mirror(comparison);
                    }
                }
            }
            _ => {}
        }
    }
}

/// It has the writer of a value set the flags for its comparison with zero. Then it splits a pair of narrow lanes, which
/// both set the first flag, or widens bytes with the wrong sign.
pub(super) fn compare_narrow_lanes_in_reverse(body: &Kernel, instruction: &mut Instruction) {
    if let Operation::Alu(comparison) = &mut instruction.operation
        && let (Opcode::Cmp(relation), &[value, Source::Immediate(zero)]) = (comparison.opcode, &comparison.sources[..])
        && let Some(ty) = source_type(body, value).filter(|ty| ty.is_integer() && zero.bits() == 0)
    {
        let has_sign = !matches!(relation, Relation::Eq | Relation::Ne);
        if ty.bytes() < 4 && instruction.execution.size == 2 || ty.bytes() == 1 && has_sign {
            mirror(comparison);
        }
    }
}

/// It splits a pair of bytes or words that has an awkward region, and both halves take the first bit of the predicate.
pub(super) fn mask_pairs_as_dwords(body: &mut Kernel, instruction: &mut Instruction) -> Option<Vec<Instruction>> {
    let (execution, predicate) = (instruction.execution, instruction.predicate?);
    let Operation::Alu(masked) = &mut instruction.operation else { return None };
    let [destination @ Destination::Region { origin: origin @ Origin::Direct(_), stride }] = masked.destinations[..]
    else {
        return None;
    };
    let ty = destination_type(body, masked).filter(|ty| ty.bytes() < 4 && execution.size == 2)?;
    let is_indirect = |source: &Source| matches!(source, Source::Region { origin: Origin::Indirect { .. }, .. });
    let is_computed_as_floats = ty.is_float() && masked.opcode != Opcode::Mov;
    if masked.sources.iter().any(is_indirect)
        || is_computed_as_floats
        || masked.opcode == Opcode::Sel && masked.saturate
    {
        return None;
    }
    let (selected, selection) = temporary(body, Type::D, execution);
    let mut steps = vec![];
    let mut select = Alu { destinations: vec![selected], saturate: false, ..masked.clone() };
    if masked.opcode != Opcode::Sel {
        let (written @ Destination::Region { origin: new, .. }, _) = temporary(body, ty, execution) else {
            return None;
        };
        steps.push(Instruction::new(execution, Operation::Alu(Alu { destinations: vec![written], ..masked.clone() })));
        let mut bits = |origin, stride| Source::Region {
            origin: as_integers(body, origin, false),
            region: Region::strided(stride),
            modifier: None,
        };
        (select.opcode, select.sources) = (Opcode::Sel, vec![bits(new, 1), bits(origin, stride)]);
    }
    let mut last = move_of(destination, selection);
    copy_by_or(body, &mut last, false);
    steps.push(Instruction { predicate: Some(predicate), ..Instruction::new(execution, Operation::Alu(select)) });
    (*masked, instruction.predicate) = (last, None);
    Some(steps)
}

/// It crashes on a predicated write of doubles that do not lie packed from the start of a register.
pub(super) fn mask_doubles_by_selecting(
    body: &mut Kernel,
    instruction: &mut Instruction,
    device: &Device,
) -> Vec<Instruction> {
    let Instruction { predicate: Some(_), execution, operation: Operation::Alu(masked), .. } = instruction else {
        return vec![];
    };
    let [Destination::Region { origin, stride }] = masked.destinations[..] else { return vec![] };
    let is_placed = execution.size == 1 || stride == 1 && starts_a_register(body, origin, device);
    if is_placed || masked.opcode == Opcode::Sel || destination_type(body, masked) != Some(Type::DF) {
        return vec![];
    }
    through_temporary(body, instruction, |_, copy| {
        copy.opcode = Opcode::Sel;
        copy.sources.push(Source::Region { origin, region: Region::strided(stride), modifier: None });
    })
}

/// If it has to widen the destination of a `sel` of one lane, that takes the first bit of the predicate.
pub(super) fn select_before_narrowing(body: &mut Kernel, instruction: &mut Instruction) -> Vec<Instruction> {
    let Operation::Alu(select @ Alu { opcode: Opcode::Sel, saturate: false, .. }) = &mut instruction.operation else {
        return vec![];
    };
    let execution = instruction.execution;
    let narrows = destination_type(body, select).is_some_and(|ty| ty.is_integer() && ty.bytes() < 4);
    if execution.size != 1 || execution.mask_offset == 0 || !narrows {
        return vec![];
    }
    select_through_temporary(body, instruction, Type::D, |body, narrowing| copy_by_or(body, narrowing, false))
}

/// It guards a `sel` by its predicate, so a thread that is off the path still writes the destination.
pub(super) fn select_by_moves(body: &mut Kernel, instruction: &mut Instruction) -> Vec<Instruction> {
    let Instruction { predicate: Some(predicate), execution, operation: Operation::Alu(select), .. } = instruction
    else {
        return vec![];
    };
    let (Opcode::Sel, &[Destination::Region { origin, .. }], &[chosen, otherwise]) =
        (select.opcode, &select.destinations[..], &select.sources[..])
    else {
        return vec![];
    };
    let (predicate, execution, saturate) = (*predicate, *execution, select.saturate);
    let moved = |to, from| Instruction::new(execution, Operation::Alu(Alu { saturate, ..move_of(to, from) }));
    let may_overlap = matches!(chosen, Source::Region { origin: from, .. }
        if root_of(body, from).zip(root_of(body, origin)).is_none_or(|(from, to)| from == to));
    let destination = select.destinations[0];
    if may_overlap && let Some(ty) = destination_type(body, select) {
        let (written, read) = temporary(body, ty, execution);
        (*select, instruction.predicate) = (move_of(destination, read), None);
        return vec![moved(written, otherwise), Instruction { predicate: Some(predicate), ..moved(written, chosen) }];
    }
    instruction.operation = moved(destination, chosen).operation;
    vec![moved(destination, otherwise)]
}
