//! Checks that a program is legal on a device. Intel's tools pass much that is not, and make wrong code of it.

/// Fails the check, with a formatted message, unless the condition holds.
mod alu;
mod barrier;
mod call;
mod control;
mod declaration;
mod dpas;
mod global;
mod legacy;
mod lsc;
mod operand;
mod special;
mod types;
mod unit;

use std::collections::{HashMap, HashSet};
use std::fmt;

use genx_diagnostics::{Checked, ErrorKind, Refusal, one_of, require};

use crate::{CallRegisters, Device, Execution, Instruction, Kernel, Operation, Predicate, Program, SourceLocation};

/// The first thing that is illegal in a program.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct VerifyError {
    /// The name of the kernel or function.
    pub kernel: String,
    pub kind: ErrorKind,
    pub message: String,
    /// The text of the instruction at fault, if it is one.
    pub instruction: Option<String>,
    /// That instruction's line in the vISA text.
    pub line: Option<u32>,
    /// That instruction's place in the user's source.
    pub location: Option<SourceLocation>,
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "illegal vISA in kernel '{}': {}", self.kernel, self.message)?;
        self.instruction.iter().try_for_each(|instruction| write!(f, ", in `{instruction}`"))
    }
}

/// Checks every declaration, input and instruction of `program` against the rules of vISA and of `device`.
pub fn verify(program: &Program, device: &Device) -> Result<(), VerifyError> {
    let (indices, globals) = (&program.function_indices(), &program.globals.iter().map(|each| &*each.name).collect());
    global::globals(program, indices)?;
    let kernels = program.kernels.iter().map(|kernel| (kernel, None));
    let functions = program.functions.iter().map(|function| (&function.body, Some(function.registers)));
    let mut names = HashSet::new();
    for (kernel, function) in kernels.chain(functions) {
        let verifier = Verifier { program, indices, globals, kernel, function, device };
        if function.is_some() && kernel.instructions.is_empty() {
            // It is in another module, but the text may still declare variables for it.
            verifier.variables().map_err(|message| verifier.error(None, message))?;
            continue;
        }
        if !names.insert(&kernel.name) {
            return Err(verifier.error(None, "another kernel has that name".into()));
        }
        verifier.header().map_err(|message| verifier.error(None, message))?;
        for instruction in &kernel.instructions {
            verifier.instruction(instruction).map_err(|message| verifier.error(Some(instruction), message))?;
        }
        verifier.control_flow()?;
    }
    Ok(())
}

/// Checks the variables and instructions of an unfinished kernel from those numbers on, apart from their labels.
pub(crate) fn verify_additions(kernel: &Kernel, device: &Device, variables: usize, instructions: usize) -> Checked {
    let (program, indices, globals) = (&Program::default(), &HashMap::new(), &HashSet::new());
    let verifier = Verifier { program, indices, globals, kernel, function: None, device };
    let mut added = kernel.variables.iter().zip(0..).skip(variables);
    added.try_for_each(|(variable, number)| verifier.variable(crate::VarId::Declared(number), variable.kind))?;
    kernel.instructions[instructions..].iter().try_for_each(|instruction| verifier.instruction(instruction))
}

#[derive(Clone, Copy)]
struct Verifier<'a> {
    program: &'a Program,
    /// Those of the program's functions, by name.
    indices: &'a HashMap<&'a str, usize>,
    globals: &'a HashSet<&'a str>,
    kernel: &'a Kernel,
    /// What it is called with, if `kernel` is the body of a function.
    function: Option<CallRegisters>,
    device: &'a Device,
}

impl Verifier<'_> {
    fn error(self, instruction: Option<&Instruction>, Refusal { kind, message }: Refusal) -> VerifyError {
        VerifyError {
            kernel: self.kernel.name.clone(),
            kind,
            message,
            instruction: instruction.map(|instruction| self.kernel.display_instruction(instruction).to_string()),
            line: instruction.and_then(|instruction| instruction.line),
            location: instruction.and_then(|instruction| instruction.location.clone()),
        }
    }

    fn instruction(self, instruction: &Instruction) -> Checked {
        let execution = instruction.execution;
        self.execution(execution)?;
        if let Some(predicate) = instruction.predicate {
            require!(takes_predicate(&instruction.operation), "this instruction cannot be predicated");
            self.predicate(predicate, execution)?;
        }
        match &instruction.operation {
            Operation::Alu(alu) => self.alu(alu, instruction),
            Operation::Dpas(dpas) => self.dpas(dpas, execution.size, false),
            Operation::Dpasw(dpas) => self.dpas(dpas, execution.size, true),
            Operation::Label(_) | Operation::Subroutine(_) | Operation::Barrier | Operation::Hint(_) => Ok(()),
            Operation::Goto(_) | Operation::Call(_) | Operation::Return | Operation::StackReturn => Ok(()),
            Operation::Jump(_) => one_of("execution size", execution.size, &[1]),
            Operation::Switch { index, labels } => self.switch(*index, labels, execution.size),
            Operation::StackCall(callee, registers) => self.stack_call(callee, *registers, execution),
            Operation::CompositeCall(callee) => self.composite_call(callee),
            Operation::FunctionAddress { function, destination } => self.function_address(function, *destination),
            Operation::SplitBarrier(half) => self.split_barrier(*half),
            Operation::WaitForDependencies(mask) => self.integer("the mask", *mask),
            Operation::LifetimeStart(variable) | Operation::LifetimeEnd(variable) => {
                self.kernel.variable(*variable).map(drop).ok_or_else(|| "the variable is not declared".into())
            }
            Operation::Lsc(lsc) => self.lsc(lsc, execution.size, execution.size),
            Operation::LscQuad(lsc, channels) => self.lsc_quad(lsc, *channels, execution.size),
            Operation::LscStrided(lsc, pitch) => self.lsc_strided(lsc, *pitch, execution.size),
            Operation::Block2d(block) => self.block_2d(block, execution.size),
            Operation::LscFence(fence) => self.lsc_fence(fence),
            Operation::Unit(message) => self.unit_message(message, execution.size),
            Operation::LegacyBlock(block) => self.legacy_block(block),
            Operation::LegacyScattered(message) => self.legacy_scattered(message, execution.size),
            Operation::LegacyChannels(message) => self.legacy_channels(message, execution.size),
            Operation::LegacyAtomic(atomic) => self.legacy_atomic(atomic, execution.size),
            // Where there are no legacy messages, the finalizer makes an LSC fence of it.
            Operation::LegacyFence(_) => Ok(()),
        }
    }

    fn execution(self, Execution { size, mask_offset, .. }: Execution) -> Checked {
        one_of("execution size", size, &[1, 2, 4, 8, 16, 32])?;
        let step = size.max(self.device.mask_offset_step);
        require!(mask_offset < 32, "mask offset {mask_offset} is past the last lane");
        require!(mask_offset.is_multiple_of(step), "mask offset {mask_offset} is not a multiple of {step}");
        Ok(())
    }

    fn predicate(self, predicate: Predicate, execution: Execution) -> Checked {
        // The finalizer leaves such a result in other lanes than those that the instruction then reads.
        require!(predicate.reduction.is_none() || execution.mask_offset == 0, "any and all need mask offset 0");
        self.predicate_slice(predicate.variable, execution)
    }

    fn has(self, feature: bool, name: impl fmt::Display) -> Checked {
        if feature { Ok(()) } else { Err(Refusal::unsupported(format_args!("{} has no {name}", self.device.name))) }
    }
}

fn takes_predicate(operation: &Operation) -> bool {
    use Operation::*;
    match operation {
        Alu(alu) => alu::takes_predicate(alu),
        Jump(_) | Goto(_) | Call(_) | Return | StackCall(..) | StackReturn => true,
        Unit(message) => message.op.has_lanes(),
        Lsc(_) | LscQuad(..) | LscStrided(..) | Block2d(_) => true,
        _ => matches!(operation, LegacyScattered(_) | LegacyChannels(_) | LegacyAtomic(_)),
    }
}
