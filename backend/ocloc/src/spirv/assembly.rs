//! A kernel's vISA in the form that inline assembly needs.

use genx_visa::{
    Align, Alu, Destination, Device, Element, Execution, Function, Input, InputKind, Instruction, Kernel, LscAccess,
    Opcode, Operation, Origin, Predefined, Region, Source, Type, VarId, VariableKind,
};

use crate::{quirks::Quirks, workarounds::align_to_qword};

/// A SPIR-V instruction has at most 65,535 words.
const MAX_STRING_BYTES: usize = 250_000;

/// Consecutive pieces of inline assembly, which share their variables and labels.
pub(super) struct Assembly {
    /// Declares views of the operands, where `$N` is the kernel's input N.
    pub operands: String,
    pub code: Vec<String>,
    /// What follows the wrapper's own code: a kernel's subroutines, or the label before a function's return.
    pub ending: Vec<String>,
    /// Whether the code relies on the wrapper to turn denormals on.
    pub needs_denormals: bool,
}

impl Assembly {
    pub fn of(kernel: &Kernel, device: &Device) -> Self {
        let mut inline = kernel.clone();
        let pinned: Vec<_> = kernel.instructions.iter().flat_map(pinned).map(|each| kernel.root(each).0).collect();
        let mut copies = vec![];
        let has_work_items = kernel.attributes.work_item_lanes.is_some();
        let ids = kernel.inputs.iter().find(|input| has_work_items && input.kind == InputKind::LocalId);
        for (index, input) in kernel.inputs.iter().enumerate().filter(|&(_, input)| Some(input) != ids) {
            let (ty, elements) = kernel.shape(input.variable).unwrap_or((Type::UD, 1));
            let operand = inline.declare(VariableKind::General { ty, elements, align: Align::natural(ty) });
            inline.variables[position(operand)].name = format!("${index}");
            if kernel.state(input.variable).is_some() {
                copies.push(set_state(&mut inline, operand, input.variable));
            } else if pinned.contains(&input.variable) || is_read_as_wider(kernel, input.variable, ty) {
                copies.extend(copy(&mut inline, operand, input, device));
                // The copy may be read indirectly, as any type.
                align_to_qword(&mut inline, input.variable, device);
            } else {
                inline.variables[position(input.variable)].kind =
                    VariableKind::Alias { ty, elements, base: operand, offset: 0 };
            }
        }
        // Where the wrapper writes %cr0 in any case, it may as well write our mode.
        // Only copies of the arguments come before it.
        let is_copy = |it: &&Instruction| matches!(&it.operation, Operation::Alu(alu) if alu.opcode == Opcode::Mov);
        let first = inline.instructions.iter().take_while(is_copy).count();
        let needs_denormals =
            Quirks::of(device).writes_float_mode && inline.instructions.get(first).is_some_and(keeps_denormals);
        inline.marks.clear();
        inline.instructions.drain(first..first + usize::from(needs_denormals));
        inline.instructions.splice(..0, copies);
        let code = &mut inline.instructions;
        let subroutines = code.iter().position(|instruction| matches!(instruction.operation, Operation::Subroutine(_)));
        let mut ending = code.split_off(subroutines.unwrap_or(code.len()));
        // The wrapper's code, though dead, must not run on into the first subroutine.
        ending.splice(..0, subroutines.map(|_| Instruction::new(Execution::SCALAR, Operation::Return)));
        // On fused EUs the finalizer turns jumps into `goto`s, and gets them wrong unless the thread ends in the last block.
        code.pop_if(|last| last.operation == Operation::Return && last.predicate.is_none());
        let exit = jump_instead_of(&Operation::Return, &mut inline);
        inline.instructions.extend(exit.into_iter().chain([Instruction::new(Execution::SCALAR, Operation::Return)]));
        let mut assembly = Self { needs_denormals, ..Self::print(inline, ending) };
        if has_work_items && device.payload_in_memory {
            assembly.operands += &format!(".kernel_attr PerThreadInputSize={}\n", kernel.per_thread_bytes(device));
        }
        // Only an input of this kind may share its registers with those of the wrapper.
        assembly.code.extend(ids.map(|&Input { variable, offset, bytes, .. }| {
            format!("{} {} offset={offset} size={bytes}\n", InputKind::Bound, kernel.variables[position(variable)].name)
        }));
        assembly
    }

    /// A function returns through the wrapper, which has its own registers to restore. So its results go to `$0`.
    pub fn of_function(function: &Function, device: &Device) -> Self {
        let mut inline = function.body.clone();
        if let elements @ 1.. = function.registers.results * device.grf_bytes / 4 {
            let base = inline.declare(VariableKind::General { ty: Type::UD, elements, align: Align::Grf });
            inline.variables[position(base)].name = "$0".to_owned();
            let results = inline.declare(VariableKind::Alias { ty: Type::UD, elements, base, offset: 0 });
            for instruction in &mut inline.instructions {
                if let Operation::Alu(Alu { destinations, .. }) = &mut instruction.operation
                    && let [Destination::Region { origin: Origin::Direct(element), .. }] = &mut destinations[..]
                    && element.variable == VarId::Predefined(Predefined::Results)
                {
                    element.variable = results;
                }
            }
        }
        let exit = jump_instead_of(&Operation::StackReturn, &mut inline);
        Self::print(inline, Vec::from_iter(exit))
    }

    fn print(mut inline: Kernel, ending: Vec<Instruction>) -> Self {
        let declarations = inline.display_declarations().to_string();
        let [code, ending] = [std::mem::take(&mut inline.instructions), ending].map(|instructions| {
            // They make no code, and the binary should not depend on where its source lies.
            inline.instructions = instructions.into_iter().map(|each| Instruction { location: None, ..each }).collect();
            inline.display_body().to_string()
        });
        let text = declarations + &code;
        let lines = text.split_inclusive('\n').filter(|line| !line.starts_with(".decl $"));
        let (operands, code): (Vec<_>, Vec<_>) = lines.partition(|line| line.contains('$'));
        let ending = pack(ending.split_inclusive('\n').collect());
        Self { operands: operands.concat(), code: pack(code), ending, needs_denormals: false }
    }
}

/// Whether this is `or %cr0, %cr0, 0x4c0`, which keeps the denormals of all three float sizes.
fn keeps_denormals(instruction: &Instruction) -> bool {
    let cr0 = Element::first(VarId::CR0);
    let sources = vec![Source::direct(cr0, Region::SCALAR), Source::immediate(Type::UD, 0x4c0)];
    let alu = Alu { opcode: Opcode::Or, saturate: false, destinations: vec![Destination::direct(cr0, 1)], sources };
    instruction.predicate.is_none() && instruction.operation == Operation::Alu(alu)
}

fn position(variable: VarId) -> usize {
    let VarId::Declared(index) = variable else { unreachable!("inputs are declared") };
    index as usize
}

/// Intel's compiler aligns an input only for its own elements.
fn is_read_as_wider(kernel: &Kernel, input: VarId, element: Type) -> bool {
    kernel.variables.iter().any(|variable| match variable.kind {
        VariableKind::Alias { ty, base, .. } => kernel.root(base).0 == input && ty.bytes() > element.bytes(),
        _ => false,
    })
}

/// The variables that cannot stay where Intel's compiler puts an input. An input is read-only and may start anywhere
/// in a register, so it cannot be a result or a payload.
fn pinned(instruction: &Instruction) -> Vec<VarId> {
    let payloads = match &instruction.operation {
        Operation::Alu(alu) => return pinned_by_alu(alu),
        Operation::LifetimeStart(variable) => return vec![*variable],
        Operation::FunctionAddress { destination, .. } => return vec![destination.variable],
        Operation::Dpas(dpas) | Operation::Dpasw(dpas) => {
            return vec![dpas.destination.variable, dpas.accumulator.variable, dpas.b.variable, dpas.a.variable];
        }
        Operation::Lsc(lsc) | Operation::LscQuad(lsc, _) | Operation::LscStrided(lsc, _) => match lsc.access {
            LscAccess::Load { destination: data } | LscAccess::Store { data } => vec![lsc.address.addresses, data],
            LscAccess::Atomic { destination, sources: [a, b], .. } => vec![lsc.address.addresses, destination, a, b],
        },
        Operation::Unit(message) => message.payloads().collect(),
        Operation::Block2d(block) => vec![block.data],
        Operation::LegacyBlock(block) => vec![block.data],
        Operation::LegacyScattered(message) => vec![message.addresses, message.data],
        Operation::LegacyChannels(message) => vec![message.addresses, message.data],
        Operation::LegacyAtomic(atomic) => [[atomic.addresses, atomic.destination], atomic.sources].concat(),
        Operation::Label(_) | Operation::Jump(_) | Operation::Call(_) | Operation::Subroutine(_) => vec![],
        Operation::Goto(_) | Operation::Switch { .. } | Operation::StackCall(..) | Operation::StackReturn => vec![],
        Operation::SplitBarrier(_) | Operation::WaitForDependencies(_) | Operation::Hint(_) => vec![],
        Operation::LifetimeEnd(_) | Operation::CompositeCall(_) => vec![],
        Operation::Return | Operation::Barrier | Operation::LscFence(_) | Operation::LegacyFence(_) => vec![],
    };
    payloads.into_iter().map(|payload| payload.variable).collect()
}

fn pinned_by_alu(alu: &Alu) -> Vec<VarId> {
    let written = alu.destinations.iter().filter_map(|destination| match destination {
        Destination::Region { origin: Origin::Direct(element), .. } => Some(element.variable),
        _ => None,
    });
    let addressed = alu.sources.iter().filter_map(|source| match source {
        Source::AddressOf { variable, .. } => Some(*variable),
        _ => None,
    });
    written.chain(addressed).collect()
}

/// The moves that fill an input's variable from `operand`.
fn copy(kernel: &mut Kernel, operand: VarId, input: &Input, device: &Device) -> Vec<Instruction> {
    let (element, _) = kernel.shape(operand).expect("the operand is a general variable");
    // Every device moves integers of up to 32 bits.
    let ty = Type::integer(element.bytes().min(4), false).expect("each size has an integer");
    let elements = input.bytes / ty.bytes();
    let [from, to] =
        [operand, input.variable].map(|base| kernel.declare(VariableKind::Alias { ty, elements, base, offset: 0 }));
    let mut moves = vec![];
    let mut done = 0;
    while done < elements {
        let lanes = 1 << (elements - done).min(16).ilog2();
        let at = |variable| Element::at(variable, done, ty, device);
        let region = if lanes == 1 { Region::SCALAR } else { Region::CONTIGUOUS };
        let alu = Alu {
            opcode: Opcode::Mov,
            saturate: false,
            destinations: vec![Destination::direct(at(to), 1)],
            sources: vec![Source::direct(at(from), region)],
        };
        moves.push(Instruction::new(Execution::no_mask(lanes, 0), Operation::Alu(alu)));
        done += lanes;
    }
    moves
}

/// The `movs` that gives a surface or a sampler the index in `operand`.
fn set_state(kernel: &mut Kernel, operand: VarId, state: VarId) -> Instruction {
    let index = kernel.declare(VariableKind::Alias { ty: Type::UD, elements: 1, base: operand, offset: 0 });
    let alu = Alu {
        opcode: Opcode::Movs,
        saturate: false,
        destinations: vec![Destination::direct(Element::first(state), 1)],
        sources: vec![Source::direct(Element::first(index), Region::SCALAR)],
    };
    Instruction::new(Execution::no_mask(1, 0), Operation::Alu(alu))
}

/// Turns each `exit` into a jump, and gives their label if there is any.
fn jump_instead_of(exit: &Operation, kernel: &mut Kernel) -> Option<Instruction> {
    let (label, mut is_used) = (kernel.new_label(), false);
    for instruction in kernel.instructions.iter_mut().filter(|instruction| instruction.operation == *exit) {
        (instruction.operation, instruction.execution, is_used) = (Operation::Jump(label), Execution::SCALAR, true);
    }
    is_used.then(|| Instruction::new(Execution::SCALAR, Operation::Label(label)))
}

/// Joins lines into as few strings as SPIR-V allows.
fn pack(lines: Vec<&str>) -> Vec<String> {
    let mut strings: Vec<String> = vec![];
    for line in lines {
        match strings.last_mut() {
            Some(last) if last.len() + line.len() <= MAX_STRING_BYTES => last.push_str(line),
            _ => strings.push(line.to_owned()),
        }
    }
    strings
}
