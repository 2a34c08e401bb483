//! What the runtime must set up for a kernel's barriers and for its hardware id.

use genx_visa::{Kernel, Operation, Origin, Predefined, Source, VarId};
use rspirv::{
    dr::Builder,
    spirv::{ExecutionMode, Word},
};

use super::{
    has,
    writer::{Writer, Written},
};

/// Intel's compiler counts the named barriers that a kernel declares, and one more if it calls the plain one.
pub fn declare_barriers(builder: &mut Builder, function: Word, bodies: &[&Kernel]) {
    if let named @ 1.. = barriers(bodies).saturating_sub(1) {
        builder.execution_mode(function, ExecutionMode::NamedBarrierCountINTEL, [named]);
    }
}

/// Calls the intrinsics from which Intel's compiler learns of these needs.
pub fn mention(writer: &mut Writer, bodies: &[&Kernel]) -> Written {
    if barriers(bodies) > 0 {
        writer.intrinsic("llvm.genx.barrier", None, &[])?;
    }
    // A thread that is preempted may go on elsewhere, so this turns preemption within a thread off.
    if has(bodies, reads_its_place) {
        let dword = writer.integers(32, 1);
        let id = writer.intrinsic("llvm.genx.get.hwid", Some(dword), &[])?;
        writer.assembly("", None, &[id])?;
    }
    Ok(())
}

fn barriers(bodies: &[&Kernel]) -> u32 {
    bodies.iter().map(|body| body.barriers_in_use()).max().unwrap_or(0)
}

fn reads_its_place(operation: &Operation) -> bool {
    let Operation::Alu(alu) = operation else { return false };
    alu.sources.iter().any(|source| {
        matches!(source, Source::Region { origin: Origin::Direct(element), .. }
            if matches!(element.variable, VarId::Predefined(Predefined::Sr0 | Predefined::HardwareId)))
    })
}
