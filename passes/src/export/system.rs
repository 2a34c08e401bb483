//! Barriers, hints and moves of predefined variables.

use genx_dialects::{Instruction, Operand, genx::SyncOp, visa};
use genx_visa::*;

use super::{Outcome, operands::Variables};

pub fn sync<'c>(sync: &visa::Sync, operands: &[Operand<'c>], variables: &mut Variables<'c, '_>) -> Outcome<Operation> {
    let mut input = |index: usize| variables.scalar(operands[1 + index]);
    Ok(match sync.kind {
        SyncOp::BarrierSignal => Operation::SplitBarrier(SplitBarrier::Signal),
        SyncOp::BarrierWait => Operation::SplitBarrier(SplitBarrier::Wait),
        SyncOp::NamedSignal => Operation::SplitBarrier(SplitBarrier::NamedSignal {
            id: input(0)?,
            role: input(1)?,
            producers: input(2)?,
            consumers: input(3)?,
        }),
        SyncOp::NamedWait => Operation::SplitBarrier(SplitBarrier::NamedWait { id: input(0)? }),
        SyncOp::WaitDependencies => Operation::WaitForDependencies(input(0)?),
        SyncOp::YieldThread => Operation::Hint(Hint::Yield),
        SyncOp::FlushSampler => Operation::Hint(Hint::SamplerCacheFlush),
        SyncOp::SchedulingFence => Operation::Hint(Hint::SchedulingFence),
    })
}

pub fn move_predefined<'c>(
    visa::MovePredefined { name, offset }: &visa::MovePredefined,
    Instruction { operands, lanes, .. }: &Instruction<'c>,
    variables: &mut Variables<'c, '_>,
) -> Outcome<Operation> {
    let variable = VarId::Predefined(*name);
    let element = Element { variable, row: 0, column: *offset };
    let (destination, source) = if operands[0] == Operand::NULL {
        (element, variables.source(operands[1])?)
    } else {
        let region = if *lanes == 1 { Region::SCALAR } else { Region::CONTIGUOUS };
        (variables.element(operands[0])?, Source::direct(element, region))
    };
    let destinations = vec![Destination::direct(destination, 1)];
    Ok(Operation::Alu(Alu { opcode: Opcode::Mov, saturate: false, destinations, sources: vec![source] }))
}
