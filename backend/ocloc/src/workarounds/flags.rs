//! The finalizer's rewrites around flags.

use std::collections::{BTreeMap, BTreeSet};

use genx_visa::{
    Alu, Destination, Device, Execution, Instruction, Kernel, Opcode, Operation, Origin, Region, Relation, Source,
    Type, VarId, VariableKind,
};

use super::{
    alu, expand,
    operands::{destination_type, is_among, root_of, source_root},
    spans::Span,
};

/// It has the instruction that computes a value set the flags for its comparison with zero. If all lanes compute the
/// same narrow value, it then runs only one of them. It does not do that where the zero comes first.
pub(super) fn compare_splats_in_reverse(body: &mut Kernel) {
    let mut splats = BTreeSet::new();
    for index in 0..body.instructions.len() {
        let Instruction { operation: Operation::Alu(each), execution, .. } = &body.instructions[index] else {
            continue;
        };
        let is_splat =
            |&source: &Source| is_among(source_root(body, source), &splats) || source.is_scalar(execution.size);
        match (each.opcode, &each.destinations[..], &each.sources[..]) {
            _ if execution.size == 1 => {}
            (Opcode::Cmp(_), _, &[value @ Source::Region { .. }, Source::Immediate(constant)])
                if constant.bits() == 0 && is_splat(&value) && !value.is_scalar(execution.size) =>
            {
                let mut reversed = each.clone();
                mirror(&mut reversed);
                body.instructions[index].operation = Operation::Alu(reversed);
            }
            (_, &[Destination::Region { origin, .. }], sources) if sources.iter().all(is_splat) => {
                let is_narrow = destination_type(body, each).is_some_and(|ty| ty.bytes() < 4);
                splats.extend(root_of(body, origin).filter(|_| is_narrow));
            }
            _ => {}
        }
    }
}

/// The same comparison with its sources swapped.
pub(super) fn mirror(comparison: &mut Alu) {
    let Opcode::Cmp(relation) = &mut comparison.opcode else { return };
    *relation = match *relation {
        Relation::Lt => Relation::Gt,
        Relation::Le => Relation::Ge,
        Relation::Gt => Relation::Lt,
        Relation::Ge => Relation::Le,
        same @ (Relation::Eq | Relation::Ne) => same,
    };
    comparison.sources.reverse();
}

/// It takes a predicated write for all that an instruction with the same predicate can read. But a `sel` also reads the
/// other lanes, and any instruction may read what another bit has guarded. So that gets a copy of the predicate.
pub(super) fn read_under_copies(body: &mut Kernel, device: &Device) {
    // For each predicate, and each byte that is written under it, the bits that guard that.
    let mut guards = BTreeMap::<_, u32>::new();
    for instruction in &body.instructions {
        if let (Some(predicate), Operation::Alu(write)) = (instruction.predicate, &instruction.operation)
            && let (false, &[Destination::Region { origin, stride }]) =
                (write.opcode == Opcode::Sel, &write.destinations[..])
        {
            for (byte, bit) in bytes_with_bits(body, origin, Region::strided(stride), instruction.execution, device) {
                *guards.entry((predicate.variable, predicate.invert, byte)).or_default() |= bit;
            }
        }
    }
    expand(body, |body, instruction| {
        let (Some(predicate), Operation::Alu(reader)) = (&mut instruction.predicate, &instruction.operation) else {
            return vec![];
        };
        let is_affected = reader.sources.iter().enumerate().any(|(index, &source)| {
            let Source::Region { origin, region, .. } = source else { return false };
            let is_taken_where_clear = reader.opcode == Opcode::Sel && index == 1;
            bytes_with_bits(body, origin, region, instruction.execution, device).any(|(byte, own)| {
                let bits = guards.get(&(predicate.variable, predicate.invert, byte));
                bits.is_some_and(|&bits| is_taken_where_clear || bits != own)
            })
        });
        let kind = body.variable(predicate.variable).map(|variable| variable.kind);
        let Some(kind @ VariableKind::Predicate { lanes }) = kind.filter(|_| is_affected) else { return vec![] };
        let original = std::mem::replace(&mut predicate.variable, body.declare(kind));
        let copy = alu(Opcode::Or, Destination::Predicate(predicate.variable), vec![Source::Predicate(original); 2]);
        vec![Instruction { execution: Execution::no_mask(lanes, 0), ..copy }]
    });
}

/// Each byte of a direct region, with the bit of a predicate that is for its lane.
fn bytes_with_bits(
    body: &Kernel,
    origin: Origin,
    region: Region,
    execution: Execution,
    device: &Device,
) -> impl Iterator<Item = ((VarId, u64), u32)> + use<> {
    let first = Span::of(body, origin, Region::SCALAR, 1, device);
    first.into_iter().flat_map(move |Span { root, start, size, .. }| {
        (0..execution.size).flat_map(move |lane| {
            let (at, bit) = (start + size * u64::from(region.element(lane)), 1 << (execution.mask_offset + lane));
            (at..at + size).map(move |byte| ((root, byte), bit))
        })
    })
}

/// It drops a `not` of a predicate, and negates where the result is read: though the source has changed by then, or the
/// reader is a move, which can't negate.
pub(super) fn negate_by_xor(body: &mut Kernel) {
    // For each result of a `not`: its source, and the index of that instruction.
    let (mut negations, mut last_writes, mut wrong) = (BTreeMap::new(), BTreeMap::new(), BTreeSet::new());
    for (index, instruction) in body.instructions.iter().enumerate() {
        let Operation::Alu(each) = &instruction.operation else { continue };
        for source in &each.sources {
            if let Source::Predicate(read) = source
                && let Some((original, at)) = negations.get(read)
                && (each.opcode == Opcode::Mov || last_writes.get(original) >= Some(at))
            {
                wrong.insert(*read);
            }
        }
        if let [Destination::Predicate(written)] = each.destinations[..] {
            last_writes.insert(written, index);
            if let (Opcode::Not, &[Source::Predicate(original)]) = (each.opcode, &each.sources[..]) {
                negations.insert(written, (original, index));
            }
        }
    }
    replace_negations(body, |result| wrong.contains(&result));
}

pub(super) fn replace_negations(body: &mut Kernel, is_wrong: impl Fn(VarId) -> bool) {
    expand(body, |body, instruction| {
        let Operation::Alu(not @ Alu { opcode: Opcode::Not, .. }) = &mut instruction.operation else { return vec![] };
        let [Destination::Predicate(result)] = not.destinations[..] else { return vec![] };
        let kind = body.variable(result).map(|variable| variable.kind).filter(|_| is_wrong(result));
        let Some(kind @ VariableKind::Predicate { lanes }) = kind else { return vec![] };
        let ones = body.declare(kind);
        not.opcode = Opcode::Xor;
        not.sources.push(Source::Predicate(ones));
        let bits = Source::immediate(if lanes > 16 { Type::UD } else { Type::UW }, u64::MAX >> (64 - lanes));
        vec![Instruction {
            execution: Execution::no_mask(lanes, 0),
            ..alu(Opcode::Setp, Destination::Predicate(ones), vec![bits])
        }]
    });
}
