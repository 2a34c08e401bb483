//! Questions about a bale that both the legalize and the assign stage ask.

use genx_dialects::{Direct, ElementType, Form, Instruction, Operand};

use crate::{
    idioms::without_bitcasts,
    planning::overlap::{Footprint, reads_before_writing},
    prelude::*,
};

/// Whether `op` is a bale, or one of the few other ops that the assign stage takes.
pub fn is_ready_to_assign(op: Op) -> bool {
    match op.view() {
        View::Undef(_)
        | View::Launch(_)
        | View::LocalIds(_)
        | View::PrivateBase(_)
        | View::Stack(_)
        | View::FunctionAddress(_) => true,
        View::Call(call) => call.arguments.len() <= 1 && op.results().len() <= 1,
        View::Vote(_) => is_branch_vote(op),
        View::AddressOf(_) | View::PrintBuffer(_) | View::Asm(_) | View::Output(_) | View::CompositeCall(_) => true,
        View::Bitcast(_) => without_bitcasts(op.result()) != op.result(),
        _ => op.get::<Terminator>().is_some() || op.get::<Instruction>().is_some(),
    }
}

/// Whether `op` is an `any` or `all` that the branches which use it can do themselves.
pub fn is_branch_vote(op: Op) -> bool {
    let is_condition = |usage: Use| usage.index == 0 && matches!(usage.user.get(), Some(Terminator::Branch(..)));
    let fills_a_variable = |vote: genx::Vote| matches!(vote.input.shape().lanes, 2 | 4 | 8 | 16 | 32);
    op.get().is_some_and(fills_a_variable) && op.result().uses().into_iter().all(is_condition)
}

/// The type and region of an operand in general registers, whatever its addressing.
pub fn region_of(form: Form, lanes: u32) -> Option<Direct> {
    match form {
        Form::Direct(direct) => Some(direct),
        Form::Indirect(indirect) => Some(indirect.direct()),
        Form::Whole(whole) if whole.ty != ElementType::Bool => Some(Direct::new(whole.ty, Region::run(0, lanes))),
        _ => None,
    }
}

/// The lane at which an operand in flag registers starts.
pub fn flags_offset(form: Form) -> u32 {
    if let Form::Flags(flags) = form { flags.offset } else { 0 }
}

/// Whether an ALU instruction still gives its result if its destination is in the variable that `source` reads.
pub fn alu_may_overwrite<'c>(destination: Operand<'c>, source: Operand<'c>, lanes: u32) -> bool {
    let footprint = |form| {
        region_of(form, lanes).map(|direct| Footprint { region: direct.region(), element_bytes: direct.ty.bytes() })
    };
    match (footprint(destination.form), footprint(source.form)) {
        _ if lanes == 1 => true,
        (Some(written), Some(read)) => {
            // One index moves both regions alike.
            let same_origin =
                destination.index == source.index && source.index.is_none_or(|index| index.shape().lanes == 1);
            same_origin && reads_before_writing(written, read, lanes)
        }
        (None, None) => flags_offset(destination.form) == flags_offset(source.form),
        _ => true,
    }
}

/// As [`alu_may_overwrite`], for operand number `position` of any instruction.
pub fn may_overwrite(instruction: &Instruction, position: usize) -> bool {
    let (destination, source) = (instruction.operands[0], instruction.operands[position]);
    let start_and_type = |operand: Operand| region_of(operand.form, 1).map(|direct| (direct.offset, direct.ty));
    match instruction.operation {
        View::VisaAlu(_) => alu_may_overwrite(destination, source, instruction.lanes),
        View::VisaDpas(_) | View::VisaDpasw(_) => {
            position == 1 && start_and_type(destination) == start_and_type(source)
        }
        _ => false,
    }
}
