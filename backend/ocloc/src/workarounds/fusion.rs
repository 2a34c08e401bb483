//! On fused EUs the finalizer makes a `goto` of every jump, with as many lanes as the kernel's `SimdSize`. That `goto`
//! sees no more lanes of a vote, and a wider predicated message runs even in the thread that has jumped over it.

use genx_diagnostics::{Diagnostics, Refusal};
use genx_visa::{
    Align, Callee, Destination, Element, Execution, Instruction, Kernel, Opcode, Operation, Predicate, Reduction,
    Region, Relation, Scalar, Source, Type, VarId, VariableKind,
};

use super::{alu, expand};

const FEWEST_LANES: u32 = 8;
const MAX_LANES: u32 = 32;
/// The finalizer uses the upper half of the execution mask to give each EU its own call.
const MAX_LANES_WITH_CALLS: u32 = 16;

pub(super) fn settle_width(body: &mut Kernel) -> Result<(), Diagnostics> {
    let is_call = |each: &Instruction| matches!(each.operation, Operation::StackCall(..) | Operation::StackReturn);
    let most = if body.instructions.iter().any(is_call) { MAX_LANES_WITH_CALLS } else { MAX_LANES };
    expand(body, |body, jump| reduce_condition(body, jump, most));
    let Some(widest) = body.instructions.iter().max_by_key(|each| needed_lanes(body, each)) else { return Ok(()) };
    let lanes = needed_lanes(body, widest).next_power_of_two().max(FEWEST_LANES);
    let is_indirect = |each: &Instruction| matches!(each.operation, Operation::StackCall(Callee::Address { .. }, _));
    if lanes > most && body.instructions.iter().any(is_indirect) {
        let fault = format!("with fused EUs, a function that calls by address has at most {most} lanes, not {lanes}");
        return Err(widest.error(Refusal::unsupported(fault)));
    }
    body.attributes.simd_size = Some(lanes);
    Ok(())
}

/// It gives each EU its own call, and copies the address for that with a move that these devices lack for a qword. Their
/// instruction pointer has 32 bits.
pub(super) fn call_by_dwords(body: &mut Kernel, instruction: &mut Instruction) -> Vec<Instruction> {
    if let Operation::StackCall(Callee::Address { address: Scalar::Element(address), .. }, _) =
        &mut instruction.operation
        && let Some((Type::Q | Type::UQ, elements)) = body.shape(address.variable)
    {
        let (base, offset) = body.root(address.variable);
        address.variable = body.declare(VariableKind::Alias { ty: Type::UD, elements: 2 * elements, base, offset });
        address.column *= 2;
    }
    vec![]
}

fn needed_lanes(body: &Kernel, instruction: &Instruction) -> u32 {
    let Execution { size, mask_offset, no_mask } = instruction.execution;
    match (&instruction.operation, instruction.predicate) {
        (Operation::Jump(_), Some(condition)) => lanes_of(body, condition.variable),
        _ if !no_mask => mask_offset + size,
        (Operation::Alu(_), _) | (_, None) => 1,
        (_, Some(_)) => size,
    }
}

fn lanes_of(body: &Kernel, predicate: VarId) -> u32 {
    match body.variable(predicate).map(|variable| variable.kind) {
        Some(VariableKind::Predicate { lanes }) => lanes,
        _ => 1,
    }
}

/// Gives a jump a predicate of one lane if it votes on more than `most`, or if it takes one lane of several: the
/// `goto` would take each lane's own.
fn reduce_condition(body: &mut Kernel, jump: &mut Instruction, most: u32) -> Vec<Instruction> {
    let (Operation::Jump(_), Some(condition)) = (&jump.operation, &mut jump.predicate) else { return vec![] };
    let lanes = lanes_of(body, condition.variable);
    let every_lane = u64::MAX >> (64 - lanes);
    let (mask, relation, bits) = match condition.reduction {
        None if lanes > 1 => (1 << jump.execution.mask_offset, Relation::Ne, 0),
        Some(Reduction::Any) if lanes > most => (every_lane, Relation::Ne, 0),
        Some(Reduction::All) if lanes > most => (every_lane, Relation::Eq, every_lane),
        _ => return vec![],
    };
    let word = Element::first(body.declare(VariableKind::General { ty: Type::UD, elements: 1, align: Align::Dword }));
    let (to_word, from_word) = (Destination::direct(word, 1), Source::direct(word, Region::SCALAR));
    let (wide, narrow) = (condition.variable, body.declare(VariableKind::Predicate { lanes: 1 }));
    *condition = Predicate { variable: narrow, reduction: None, ..*condition };
    jump.execution = Execution::SCALAR;
    vec![
        alu(Opcode::Mov, to_word, vec![Source::Predicate(wide)]),
        alu(Opcode::And, to_word, vec![from_word, Source::immediate(Type::UD, mask)]),
        alu(Opcode::Cmp(relation), Destination::Predicate(narrow), vec![from_word, Source::immediate(Type::UD, bits)]),
    ]
}
