//! What each kernel tells the finalizer about itself, and the payload of the runtime that will launch it.

use std::collections::HashSet;

use genx_passes::Target;
use genx_visa::{
    Align, Alu, Destination, Device, Element, Execution, InputKind, Instruction, Kernel, KernelFlag, Opcode, Operation,
    Program, Region, Source, Type, VariableKind,
};

use crate::{Compiled, Diagnostics, Refusal};

/// The CM runtime counts kilobytes in one byte.
const CM_SLM_BYTES: u32 = 255 << 10;

pub(crate) fn describe(program: &mut Program, target: Target) -> Result<(), Diagnostics> {
    let waits = |kernel| program.reached_from(kernel).into_iter().any(has_barrier);
    let waits: Vec<_> = program.kernels.iter().map(waits).collect();
    let mut paths = HashSet::new();
    for (number, kernel) in program.kernels.iter_mut().enumerate() {
        let mut path = kernel.name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        while !paths.insert(path.clone()) {
            path = format!("{path}_{number}");
        }
        kernel.attributes.assembly_path = Some(path);
        if !waits[number] {
            kernel.attributes.flags.insert(KernelFlag::NoBarrier);
        }
        kernel.attributes.per_thread_bytes =
            target.device.payload_in_memory.then_some(kernel.per_thread_bytes(target.device));
        if target.cm_runtime {
            fit_cm_runtime(kernel, &program.globals, target)?;
        } else if !kernel.attributes.is_composite() {
            // Nothing has put a value there, so the finalizer may as well choose the registers.
            kernel.inputs.retain(|input| input.kind != InputKind::Bound);
        }
        check_payload(kernel, target.device)?;
    }
    Ok(())
}

fn check_payload(kernel: &Kernel, device: &Device) -> Result<(), Diagnostics> {
    let loaded = kernel.inputs.iter().filter(|input| input.kind != InputKind::Bound);
    let (end, most) = (loaded.map(|input| input.offset + input.bytes).max().unwrap_or(0), Kernel::payload_end(device));
    if end <= most {
        return Ok(());
    }
    let (name, device) = (&kernel.name, device.name);
    let fault =
        format!("the arguments of kernel '{name}' need {end} bytes of registers, and {device} has {most} for them");
    Err(kernel.error(Refusal::limit(fault)))
}

fn has_barrier(body: &Kernel) -> bool {
    body.instructions.iter().any(|each| matches!(each.operation, Operation::Barrier | Operation::SplitBarrier(_)))
}

/// Its arguments start in r1. Where a thread loads its own payload, implicit ones claim r1 and move the rest up.
fn fit_cm_runtime(kernel: &mut Kernel, globals: &[genx_visa::Global], target: Target) -> Result<(), Diagnostics> {
    if let Some(need) = beyond_cm_runtime(kernel, globals) {
        return Err(kernel.error(Refusal::unsupported(format_args!(
            "kernel '{}' {need}, and the CM runtime has none",
            kernel.name
        ))));
    }
    widen_local_id(kernel);
    let is_implicit = |kind| !matches!(kind, InputKind::Argument | InputKind::Bound);
    let has_own_part = target.device.payload_in_memory && kernel.inputs.iter().any(|input| is_implicit(input.kind));
    let own_bytes = if has_own_part { target.device.grf_bytes } else { 0 };
    kernel.attributes.per_thread_bytes = target.device.payload_in_memory.then_some(own_bytes);
    kernel.lay_out_inputs(target.device.grf_bytes + own_bytes, target.device);
    Ok(())
}

fn beyond_cm_runtime(kernel: &Kernel, globals: &[genx_visa::Global]) -> Option<&'static str> {
    let needs = [
        (kernel.slm_bytes > CM_SLM_BYTES, "needs shared local memory past 255 KB"),
        (kernel.attributes.work_item_lanes.is_some(), "needs a launch of work-items"),
        (kernel.takes(InputKind::PrivateBase), "needs private memory"),
        (kernel.takes(InputKind::PrintBuffer), "needs a print buffer"),
        (!globals.is_empty(), "is in a module that needs memory for globals"),
    ];
    needs.into_iter().find_map(|(has_it, need)| has_it.then_some(need))
}

/// The CM runtime gives the local id in dwords.
fn widen_local_id(kernel: &mut Kernel) {
    let Some(index) = kernel.inputs.iter().position(|input| input.kind == InputKind::LocalId) else { return };
    let wide = kernel.declare(VariableKind::General { ty: Type::UD, elements: 3, align: Align::Dword });
    let narrow = std::mem::replace(&mut kernel.inputs[index].variable, wide);
    kernel.inputs[index].bytes = 12;
    let moves = (0..3).map(|column| {
        let [to, from] = [narrow, wide].map(|variable| Element { variable, row: 0, column });
        let (destinations, sources) = (vec![Destination::direct(to, 1)], vec![Source::direct(from, Region::SCALAR)]);
        let alu = Alu { opcode: Opcode::Mov, saturate: false, destinations, sources };
        Instruction::new(Execution::SCALAR, Operation::Alu(alu))
    });
    kernel.marks = kernel.marks.iter().map(|(index, marks)| (index + moves.len(), marks.clone())).collect();
    kernel.instructions.splice(..0, moves);
}

impl Compiled {
    /// Has the finalizer name each kernel's files `stem_N`, where N counts the kernels from the first or from the last.
    pub fn name_assembly(&mut self, stem: &str, is_reversed: bool) {
        let count = self.program.kernels.len();
        for (index, kernel) in self.program.kernels.iter_mut().enumerate() {
            let number = if is_reversed { count - 1 - index } else { index };
            kernel.attributes.assembly_path = Some(format!("{stem}_{number}"));
        }
    }
}
