//! What only the finalizer of Debian 12 gets wrong.

use std::collections::{BTreeMap, BTreeSet};

use genx_visa::{
    Alu, Destination, Device, Element, Execution, Instruction, Kernel, Opcode, Operation, Origin, Region, Relation,
    Source, Type, VarId, VariableKind,
};

use super::{
    expand,
    flags::mirror,
    operands::{
        as_integers, copy_by_or, destination_type, is_plain_copy, move_of, root_of, source_type, starts_a_register,
        temporary, through_temporary,
    },
    writers::written_by,
};

pub(super) fn steer(body: &mut Kernel, device: &Device) {
    compare_against_the_selection(body);
    expand(body, select_before_narrowing);
    if device.grf_bytes == 64 {
        expand(body, |body, instruction| {
            compare_narrow_lanes_in_reverse(body, instruction);
            mask_pairs_as_dwords(body, instruction).unwrap_or_default()
        });
        let packed = written_by(body, |writer| writer.opcode == Opcode::Mov && is_spread(body, writer.sources[0]));
        expand(body, |body, instruction| pack_in_place(body, instruction, &packed, device));
        expand(body, read_indirect_qwords_as_dwords);
        expand(body, |body, instruction| mask_doubles_by_selecting(body, instruction, device));
    }
}

/// It makes a minimum or maximum of a comparison of floats and a `sel` of the same operands in the same order. That never
/// picks a NaN.
fn compare_against_the_selection(body: &mut Kernel) {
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
fn compare_narrow_lanes_in_reverse(body: &Kernel, instruction: &mut Instruction) {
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
fn mask_pairs_as_dwords(body: &mut Kernel, instruction: &mut Instruction) -> Option<Vec<Instruction>> {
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

/// To pack 32 narrow lanes into the middle of a register, it first spreads them over three.
fn pack_in_place(
    body: &mut Kernel,
    instruction: &mut Instruction,
    packed: &BTreeSet<VarId>,
    device: &Device,
) -> Vec<Instruction> {
    let Operation::Alu(packing) = &instruction.operation else { return vec![] };
    let [Destination::Region { origin, .. }] = packing.destinations[..] else { return vec![] };
    // It may read the source of a move in place of its result.
    let is_packed = |source| matches!(source, Source::Region { origin, .. } if root_of(body, origin).is_some_and(|root| packed.contains(&root)));
    let packs = destination_type(body, packing).is_some_and(|ty| ty.bytes() < 4)
        && packing.sources.iter().any(|&source| is_spread(body, source) || is_packed(source));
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
fn read_indirect_qwords_as_dwords(body: &mut Kernel, instruction: &mut Instruction) -> Vec<Instruction> {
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

/// If it has to widen the destination of a `sel` of one lane, that takes the first bit of the predicate.
fn select_before_narrowing(body: &mut Kernel, instruction: &mut Instruction) -> Vec<Instruction> {
    let Operation::Alu(select @ Alu { opcode: Opcode::Sel, saturate: false, .. }) = &mut instruction.operation else {
        return vec![];
    };
    let execution = instruction.execution;
    let narrows = destination_type(body, select).is_some_and(|ty| ty.is_integer() && ty.bytes() < 4);
    if execution.size != 1 || execution.mask_offset == 0 || !narrows {
        return vec![];
    }
    let (written, read) = temporary(body, Type::D, execution);
    let mut narrowing = move_of(std::mem::replace(&mut select.destinations[0], written), read);
    copy_by_or(body, &mut narrowing, false);
    let select = Operation::Alu(std::mem::replace(select, narrowing));
    vec![Instruction { predicate: instruction.predicate.take(), ..Instruction::new(execution, select) }]
}

/// It crashes on a predicated write of doubles that do not lie packed from the start of a register.
fn mask_doubles_by_selecting(body: &mut Kernel, instruction: &mut Instruction, device: &Device) -> Vec<Instruction> {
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
