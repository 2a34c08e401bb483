//! Globals, inline assembly, and a kernel's part in a fast composite.

use genx_dialects::{ElementType, GlobalKind};
use genx_visa::{
    Align, Global, GlobalPointer, Input, InputKind, KernelFlag, Operation, ParseError, Sharing, Type, VarId,
    VariableKind,
};

use super::{Exported, Writer};
use crate::{
    assign::ASSEMBLY_OUTPUTS,
    composite::{Composite, INPUT, OUTPUT},
    prelude::*,
};

/// The return address of a composite's call is in dwords 6 and 7 of this register.
const RETURN_REGISTER: u32 = 127;

/// The globals of a module that has been through every stage, but for the constants that nothing reaches.
pub fn export_globals<'c>(module: Op<'c>) -> Result<'c, Vec<Global>> {
    let all: Vec<(Op, genx::Global)> = module.children().into_iter().filter_map(|op| Some((op, op.get()?))).collect();
    let mut by_name = FxHashMap::default();
    if let Some((op, global)) = all.iter().find(|entry| by_name.insert(&entry.1.name, *entry).is_some()) {
        return Err(op.error(format_args!("two globals are named `{}`", global.name)));
    }
    let is_root = |kind| matches!(kind, GlobalKind::Variable | GlobalKind::NumberedString);
    let roots = all.iter().filter(|(_, global)| is_root(global.kind)).map(|(op, global)| (*op, global.name.clone()));
    let functions: Vec<_> =
        module.children().into_iter().filter_map(|op| Some(op.get::<visa::Function>()?.name)).collect();
    let (mut pending, mut ops): (Vec<_>, _) = (roots.collect(), module.children());
    while let Some(op) = ops.pop() {
        ops.extend(op.children());
        let named = op.get::<visa::FunctionAddress>().filter(|taken| !functions.contains(&taken.name));
        pending.extend(named.map(|taken| (op, taken.name)));
    }
    let mut reached = FxHashSet::default();
    while let Some((user, name)) = pending.pop() {
        let (op, global) = by_name.get(&name).ok_or_else(|| user.error(format_args!("there is no global `{name}`")))?;
        if reached.insert(name) {
            pending.extend(global.targets.iter().map(|target| (*op, target.clone())));
        }
    }
    Ok(all.into_iter().map(|(_, global)| global).filter(|global| reached.contains(&global.name)).map(convert).collect())
}

fn convert(genx::Global { name, kind, bytes, align, data, places, targets }: genx::Global) -> Global {
    let pointers =
        places.into_iter().zip(targets).map(|(place, target)| GlobalPointer { offset: place as u32, target });
    Global { name, kind, bytes, align, data, pointers: pointers.collect() }
}

impl<'c> Writer<'c, '_> {
    pub(super) fn assembly(&mut self, op: Op<'c>, asm: visa::Asm<'c>, device: &Device) -> Result<'c> {
        let operand = |(variable, shape): (_, genx_dialects::Shape)| match shape.element.visa_type(true) {
            ElementType::Bool => self.variables.id(Some(variable)),
            ty => self.variables.typed(Some(variable), ty),
        };
        let operands = asm.variables.into_iter().zip(asm.types).map(operand).collect::<super::Outcome<Vec<_>>>();
        let operands = operands.map_err(|fault| op.error(format_args!("inline assembly {fault}")))?;
        let (location, kernel) = (self.location(op), &mut self.variables.kernel);
        let first = kernel.instructions.len();
        let outputs = op.attribute::<u32>(ASSEMBLY_OUTPUTS).map_or(operands.len(), |count| count as usize);
        self.assembler.append(kernel, &asm.text, &operands, outputs, device).map_err(
            |ParseError { line, kind, message, .. }| {
                let text = asm.text.lines().nth(line as usize - 1).unwrap_or_default().trim();
                op.error(Refusal {
                    kind,
                    message: format!("line {line} of the inline assembly: {message}, in `{text}`"),
                })
            },
        )?;
        for instruction in &mut kernel.instructions[first..] {
            let is_label = matches!(instruction.operation, Operation::Label(_));
            (instruction.location, instruction.line) = (location.clone().filter(|_| !is_label), None);
        }
        Ok(())
    }
}

/// Marks the bound and the shared arguments, and adds what a composite's calls need.
pub(super) fn compose(op: Op, Exported { kernel, signature, .. }: &mut Exported, device: &Device) {
    let composite = Composite::of(op);
    let is_caller = kernel.instructions.iter().any(|each| matches!(each.operation, Operation::CompositeCall(_)));
    let arguments = kernel.inputs.iter_mut().filter(|input| input.kind == InputKind::Argument);
    for (index, input) in arguments.enumerate() {
        if let Some(offset) = composite.offset(index) {
            (input.kind, input.offset) = (InputKind::Bound, offset);
        }
        let sharing = match composite.direction(index) {
            0 => None,
            // The callee reads it after this kernel's last instruction.
            INPUT if !is_caller => Some(Sharing::Input),
            OUTPUT => Some(Sharing::Output),
            _ => Some(Sharing::InputOutput),
        };
        kernel.attributes.shared.extend(sharing.map(|sharing| (input.variable, sharing)));
        // Kernels with the same arguments must agree on their places, however each uses them.
        if let (true, VarId::Declared(number)) = (composite.is_part(), input.variable)
            && let VariableKind::General { align, .. } = &mut kernel.variables[number as usize].kind
        {
            *align = [Align::Byte, Align::Word, Align::Dword, Align::Qword][input.bytes.ilog2().min(3) as usize];
        }
    }
    let mut indices = 0..;
    signature.retain(|_| indices.next().and_then(|index| composite.offset(index)).is_none());
    let flags = [
        (KernelFlag::Composable, !kernel.attributes.shared.is_empty()),
        (KernelFlag::Caller, is_caller),
        (KernelFlag::Callable, composite.is_callable),
        (KernelFlag::Entry, composite.is_entry),
    ];
    kernel.attributes.flags.extend(flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)));
    if is_caller || composite.is_callable {
        let variable = kernel.declare(VariableKind::General { ty: Type::UQ, elements: 1, align: Align::Qword });
        kernel.variables.last_mut().expect("just declared").name = "RetIP".to_owned();
        kernel.attributes.shared.insert(variable, Sharing::InputOutput);
        // The finalizer takes the last input for it.
        let offset = RETURN_REGISTER * device.grf_bytes + 6 * 4;
        kernel.inputs.push(Input { kind: InputKind::Bound, variable, offset, bytes: 8 });
    }
    kernel.lay_out_inputs(device.grf_bytes + kernel.per_thread_bytes(device), device);
}
