//! Steers right vISA around what Intel's finalizer would get wrong. Every output has the result, and the simulator runs it.

mod alignment;
mod fusion;
mod products;

use genx_visa::{Alu, Destination, Device, Execution, Instruction, Kernel, Opcode, Operation, Program, Source};

use crate::Diagnostics;

pub(crate) fn apply(program: &mut Program, device: &Device) -> Result<(), Diagnostics> {
    for body in program.kernels.iter_mut().chain(program.functions.iter_mut().map(|function| &mut function.body)) {
        alignment::align_move_destinations(body, device);
        expand(body, products::move_factors_to_registers);
        expand(body, products::sign_sums);
        if device.fused_eus {
            fusion::settle_width(body)?;
        }
    }
    Ok(())
}

/// Lets `edit` change each instruction, and puts the scalar operations that it gives before that.
fn expand(body: &mut Kernel, edit: impl Fn(&mut Kernel, &mut Instruction) -> Vec<Operation>) {
    let marks = std::mem::take(&mut body.marks);
    for (index, mut instruction) in std::mem::take(&mut body.instructions).into_iter().enumerate() {
        for operation in edit(body, &mut instruction) {
            let location = instruction.location.clone();
            body.instructions.push(Instruction { location, ..Instruction::new(Execution::SCALAR, operation) });
        }
        body.marks.extend(marks.get(&index).map(|mark| (body.instructions.len(), mark.to_owned())));
        body.instructions.push(instruction);
    }
}

fn alu(opcode: Opcode, destination: Destination, sources: Vec<Source>) -> Operation {
    Operation::Alu(Alu { opcode, saturate: false, destinations: vec![destination], sources })
}
