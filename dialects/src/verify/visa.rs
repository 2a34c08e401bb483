//! The structure of instructions. `genx_visa::verify` holds the rules of vISA itself.

use genx_diagnostics::{Checked, limits::LANES, require};

use super::is_execution_size;
use crate::{
    Address, Direct, Flags, Form, Guard, Indirect, Instruction, View,
    ir::{Attr, Op},
    visa,
};

pub fn verify(op: Op) -> Checked {
    match op.view() {
        View::VisaKernel(visa::Kernel { signature, parameters, .. }) => {
            require!(signature.len() == parameters.len(), "needs a parameter for each type of its signature");
            require!(!op.blocks().is_empty(), "needs a body");
        }
        View::VisaStackCall(visa::StackCall { name, address, .. }) => {
            require!(name.is_some() != address.is_some(), "needs either a name or an address");
        }
        View::VisaAsm(asm) => require!(asm.types.len() == asm.variables.len(), "needs a type for each variable"),
        View::VisaVariable(variable) => require!(variable.elements > 0, "needs at least one element"),
        _ if op.attribute::<Attr>("forms").is_some() => {
            check_instruction(&op.get().ok_or("has values that do not match its operand forms")?)?;
        }
        _ => {}
    }
    Ok(())
}

fn check_instruction(Instruction { operation, lanes, pieces, operands, .. }: &Instruction) -> Checked {
    let unguarded = match operands.split_last() {
        Some((last, rest)) if matches!(last.form, Form::Guard(_)) => rest,
        _ => operands,
    };
    let expected = match operation {
        View::VisaAlu(visa::Alu { opcode, .. }) => opcode.info().destinations + opcode.info().sources,
        View::VisaLsc(visa::Lsc { update, message, .. }) | View::VisaLegacy(visa::Legacy { update, message }) => {
            3 + usize::from(update.is_some()) + usize::from(message.space.state().is_some())
        }
        View::VisaLegacyBlock(block) => 3 + usize::from(block.space.state().is_some()),
        View::VisaDpas(_) | View::VisaDpasw(_) => 4,
        View::VisaMovePredefined(_) => 2,
        View::VisaSync(visa::Sync { kind }) => 1 + kind.arity(),
        View::VisaUnit(unit) => {
            unit.opcode.count_fault(unguarded.len().saturating_sub(1)).map_or(Ok(unguarded.len().max(1)), Err)?
        }
        View::VisaLscTile(_) => 8,
        _ => 1,
    };
    require!(unguarded.len() == expected, "takes {expected} operands, not {}", unguarded.len());
    for (position, operand) in unguarded.iter().enumerate() {
        match operand.form {
            Form::Guard(_) => return Err("has a guard before its last operand".into()),
            Form::Whole(_) => require!(position == 0, "has `whole` as a source"),
            Form::Immediate(_) => require!(position > 0, "has an immediate destination"),
            _ => {}
        }
    }
    operands.iter().try_for_each(|operand| check_reach(operand.form, (*lanes).max(1)))?;
    require!(
        *lanes > 0 && pieces.iter().copied().all(is_execution_size),
        "has an execution size that is not 1, 2, 4, 8, 16 or 32"
    );
    require!(pieces.is_empty() || pieces.iter().sum::<u32>() >= *lanes, "has pieces that do not cover its lanes");
    Ok(())
}

/// Later stages add and multiply these numbers in 32 bits.
fn check_reach(form: Form, lanes: u32) -> Checked {
    let end_of = |direct: Direct| direct.region().end(lanes).max(direct.width.into());
    let end = match form {
        Form::Direct(Direct { width: 0, .. }) | Form::Indirect(Indirect { width: 0, .. }) => {
            return Err("has a region of width 0".into());
        }
        Form::Direct(direct) => end_of(direct),
        Form::Indirect(indirect) => end_of(indirect.direct()),
        Form::Flags(Flags { offset }) | Form::Guard(Guard { offset, .. }) => u64::from(offset) + u64::from(lanes),
        Form::Address(Address { offset }) => offset.into(),
        _ => 0,
    };
    require!(end <= LANES.most, "has a region beyond any variable");
    Ok(())
}
