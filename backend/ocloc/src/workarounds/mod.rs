//! Steers right vISA around what Intel's finalizer would get wrong. Every output has the result, and the simulator runs it.
//!
//! In the comments here, "it" is the finalizer.

mod alignment;
mod debian;
mod flags;
mod folds;
mod fusion;
mod operands;
mod products;
mod regions;
mod spans;
mod strides;
mod writers;

use genx_diagnostics::Diagnostics;
use genx_visa::{
    Alu, Destination, Device, Execution, Instruction, Kernel, Opcode, Operation, Program, Source, UnitAction,
};

pub(crate) use self::alignment::align_to_qword;
use crate::quirks::Quirks;

/// Rewrites the forms that Intel's finalizer gets wrong, in a program that has been verified.
pub fn apply_workarounds(program: &mut Program, device: &Device) -> Result<(), Diagnostics> {
    let quirks = Quirks::of(device);
    for body in program.bodies_mut() {
        expand(body, |body, instruction| regions::pack_macro_sources(body, instruction, device));
        if quirks.is_known_to_debian {
            debian::steer(body, device);
        }
        expand(body, regions::gather_first);
        if regions::reads_half_floats(body) {
            expand(body, regions::write_indirectly_last);
        }
        strides::split_where_needed(body, device);
        writers::keep_from_readers(body, device);
        folds::keep_apart(body);
        flags::compare_splats_in_reverse(body);
        flags::read_under_copies(body, device);
        flags::negate_by_xor(body);
        alignment::align_variables(body, device);
        expand(body, products::move_factors_to_registers);
        if quirks.splits_wide_products {
            expand(body, |body, instruction| products::multiply_in_halves(body, instruction, device));
        }
        expand(body, products::sign_sums);
        if !quirks.is_known_to_debian {
            pair_surfaces(body);
        }
        if device.fused_eus {
            expand(body, fusion::call_by_dwords);
            fusion::settle_width(body)?;
        }
    }
    Ok(())
}

/// Gives each sampler message the paired surface that newer finalizers expect.
pub(crate) fn pair_surfaces(body: &mut Kernel) {
    for instruction in &mut body.instructions {
        if let Operation::Unit(message) = &mut instruction.operation {
            message.paired = message.op.action == UnitAction::Sample;
        }
    }
}

/// Lets `edit` change each instruction, and puts the instructions that it gives before that.
pub(crate) fn expand(body: &mut Kernel, mut edit: impl FnMut(&mut Kernel, &mut Instruction) -> Vec<Instruction>) {
    let marks = std::mem::take(&mut body.marks);
    for (index, mut instruction) in std::mem::take(&mut body.instructions).into_iter().enumerate() {
        let added = edit(body, &mut instruction).into_iter();
        body.instructions.extend(added.map(|each| Instruction { location: instruction.location.clone(), ..each }));
        body.marks.extend(marks.get(&index).map(|mark| (body.instructions.len(), mark.to_owned())));
        body.instructions.push(instruction);
    }
}

/// An instruction of one lane.
fn alu(opcode: Opcode, destination: Destination, sources: Vec<Source>) -> Instruction {
    let alu = Alu { opcode, saturate: false, destinations: vec![destination], sources };
    Instruction::new(Execution::SCALAR, Operation::Alu(alu))
}
