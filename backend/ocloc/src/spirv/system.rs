//! What the runtime and the finalizer must know of a kernel, and cannot see in its assembly.

use genx_visa::{Element, Kernel, Operation, Origin, Predefined, Source, Unit, VarId};
use rspirv::{
    dr::Builder,
    spirv::{ExecutionMode, MemoryAccess, StorageClass, Word},
};

use super::{
    has,
    writer::{Value, Writer, Written},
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
    if has(bodies, |operation| matches!(operation, Operation::Unit(message) if message.op.unit == Unit::Sampler)) {
        mention_sampler(writer)?;
    }
    Ok(())
}

/// Older compilers heed the attribute. Newer ones override it with the width of their own widest instruction.
pub fn mention_width(writer: &mut Writer, body: &Kernel) -> Written {
    let Some(lanes) = body.attributes.simd_size else { return Ok(()) };
    writer.assembly(&format!(".kernel_attr SimdSize={lanes}\n"), None, &[])?;
    let ty = writer.integers(16, lanes);
    let [x, y] = [writer.assembly("", Some(ty), &[])?, writer.assembly("", Some(ty), &[])?];
    let id = writer.builder.i_add(ty, None, x.id, y.id)?;
    writer.assembly("", None, &[Value { id, ty }]).map(drop)
}

/// A load of one channel through the sampler.
fn mention_sampler(writer: &mut Writer) -> Written {
    let ty = writer.integers(32, 16);
    let (channels, surface, place) = (writer.constant(1), writer.constant(0), writer.assembly("", Some(ty), &[])?);
    let pixels =
        writer.intrinsic("llvm.genx.load.v16i32.v16i32", Some(ty), &[channels, surface, place, place, place])?;
    writer.assembly("", None, &[pixels]).map(drop)
}

/// A store to an address from nowhere.
pub fn mention_indirect_access(writer: &mut Writer) -> Written {
    let (zero, qword) = (writer.constant(0), writer.integers(64, 1));
    let address = writer.assembly("", Some(qword), &[])?;
    let b = &mut writer.builder;
    let ty = b.type_pointer(None, StorageClass::CrossWorkgroup, zero.ty);
    let pointer = b.convert_u_to_ptr(ty, None, address.id)?;
    b.store(pointer, zero.id, Some(MemoryAccess::VOLATILE), [])
}

fn barriers(bodies: &[&Kernel]) -> u32 {
    bodies.iter().map(|body| body.barriers_in_use()).max().unwrap_or(0)
}

fn reads_its_place(operation: &Operation) -> bool {
    let Operation::Alu(alu) = operation else { return false };
    const DISPATCH_MASK: Element = Element { variable: VarId::Predefined(Predefined::Sr0), row: 0, column: 2 };
    alu.sources.iter().any(|source| {
        matches!(source, Source::Region { origin: Origin::Direct(element), .. }
            if matches!(element.variable, VarId::Predefined(Predefined::Sr0 | Predefined::HardwareId)) && *element != DISPATCH_MASK)
    })
}
