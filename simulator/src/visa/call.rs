//! Subroutines and stack calls.

use std::mem::replace;
use std::ops::Range;

use genx_visa::{CallRegisters, Callee, Element, Execution, Failure, Label, Mark, Operation, Predefined};

use crate::core::error::Trap;
use crate::core::lanes::Mask;
use crate::core::limits::MAX_VARIABLE_BYTES;
use crate::core::log::Event;
use crate::core::thread::State;
use crate::core::{FaultKind, Launch};
use crate::visa::branch::{Divergence, branch_lanes};
use crate::visa::routine::Routine;
use crate::visa::thread::{Thread, VariableStorage};

/// Functions have addresses that fit 32 bits and that no buffer has.
const FIRST_FUNCTION: u32 = 0xf000_0000;
const FUNCTION_PITCH: u32 = 0x100;

/// What a return restores.
pub(crate) struct Caller<'a> {
    routine: &'a Routine<'a>,
    call: usize,
    divergence: Divergence,
    /// For a stack call, the caller's variables and the registers of `%retval` that it gets.
    stack: Option<(VariableStorage, u32)>,
    /// The low half of the address of the callee's private memory, once the checks have seen it.
    pub frame: Option<u32>,
}

impl<'a> Thread<'a> {
    pub(crate) fn call(&mut self, label: Label, execution: Execution, chosen: Mask) -> Result<(), Trap> {
        let Some(divergence) = self.entering(execution, chosen) else {
            self.next += 1;
            return Ok(());
        };
        let mut since_stack_call = self.callers.iter().rev().take_while(|caller| caller.stack.is_none());
        if since_stack_call.any(|caller| caller.call == self.next) {
            return Err(FaultKind::Unsupported.trap("subroutines cannot recurse"));
        }
        self.enter(self.routine, self.routine.target(label), divergence, None);
        Ok(())
    }

    pub(crate) fn stack_call(
        &mut self,
        callee: &Callee,
        registers: CallRegisters,
        execution: Execution,
        chosen: Mask,
    ) -> Result<(), Trap> {
        // The finalizer drops the NoMask of a stack call.
        let Some(divergence) = self.entering(Execution { no_mask: false, ..execution }, chosen) else {
            self.next += 1;
            return Ok(());
        };
        let routine = &self.code.functions[self.resolve(callee, registers)?];
        if routine.kernel.instructions.is_empty() {
            return Err(FaultKind::Unsupported.trap(format!("function '{}' is in another module", routine.kernel.name)));
        }
        if self.callers.len() >= Launch::MAX_CALL_DEPTH {
            return Err(FaultKind::CallDepth.trap(format!("calls nest more than {} deep", Launch::MAX_CALL_DEPTH)));
        }
        self.room_for_calls = self.room_for_calls.checked_sub(routine.variable_bytes()).ok_or_else(|| {
            let most = MAX_VARIABLE_BYTES >> 20;
            FaultKind::CallDepth.trap(format!("the variables of its calls exceed the thread's share of {most} MB"))
        })?;
        self.base.record(Event::Called(routine.registers));
        let variables = VariableStorage::undefined(routine.registers, &mut self.base.garbage);
        let caller = self.hand_over(variables, registers.arguments, 0);
        self.enter(routine, 0, divergence, Some((caller, registers.results)));
        Ok(())
    }

    /// The lanes that a call starts with, if it happens.
    fn entering(&self, execution: Execution, chosen: Mask) -> Option<Divergence> {
        if execution.size == 1 {
            return chosen.has(0).then(|| Divergence::scalar(self.divergence.active));
        }
        let lanes = (chosen.0 & self.enabled(execution).0) << execution.mask_offset;
        (lanes != 0).then(|| Divergence::of_lanes(lanes))
    }

    fn enter(
        &mut self,
        routine: &'a Routine<'a>,
        start: usize,
        divergence: Divergence,
        stack: Option<(VariableStorage, u32)>,
    ) {
        let (routine, call) = (replace(&mut self.routine, routine), replace(&mut self.next, start));
        self.callers.push(Caller {
            routine,
            call,
            divergence: replace(&mut self.divergence, divergence),
            stack,
            frame: None,
        });
        self.set_active(self.divergence.active);
    }

    pub(crate) fn ret(&mut self, execution: Execution, chosen: Mask) -> Result<(), Trap> {
        let (seen, chosen) = branch_lanes(execution, chosen);
        if let Some(Mark::Failure(failure)) = self.marks().first().filter(|_| self.divergence.active & chosen != 0) {
            return Err(failed(*failure));
        }
        self.set_active(self.divergence.active & !chosen);
        if self.divergence.active & if self.divergence.has_call_mask { u32::MAX } else { seen } != 0 {
            return self.stay();
        }
        if execution.size > 1 && self.divergence.has_waiting_lanes() {
            return self.skip_to_join();
        }
        let Some(Caller { routine, call, divergence, stack, .. }) = self.callers.pop() else {
            self.base.state = State::Ended;
            return Ok(());
        };
        if let Some((variables, results)) = stack {
            self.room_for_calls += self.routine.variable_bytes();
            self.base.record(Event::Returned);
            self.hand_over(variables, 0, results);
        }
        (self.routine, self.next, self.divergence) = (routine, call + 1, divergence);
        self.set_active(self.divergence.active);
        Ok(())
    }

    /// Goes on with the lanes that have not returned.
    fn stay(&mut self) -> Result<(), Trap> {
        let following = self.routine.kernel.instructions.get(self.next + 1);
        if following.is_none_or(|following| matches!(following.operation, Operation::Subroutine(_))) {
            let lanes = self.divergence.active;
            return Err(FaultKind::BadBranch.trap(format!("lanes {lanes:#x} of the call never return")));
        }
        self.next += 1;
        Ok(())
    }

    /// Switches to `variables`, and gives the old ones. The predefined variables carry over, but of `%arg` and
    /// `%retval` only that many registers.
    fn hand_over(&mut self, mut variables: VariableStorage, arguments: u32, results: u32) -> VariableStorage {
        let shared = ..self.routine.registers.lasting_bytes;
        variables.registers[shared].copy_from_slice(&self.variables.registers[shared]);
        let old = replace(&mut self.variables, variables);
        for (variable, kept) in [(Predefined::Arguments, arguments), (Predefined::Results, results)] {
            let Range { start, end } = self.routine.predefined(variable);
            self.lose(start + kept as usize * self.routine.grf()..end);
        }
        old
    }

    pub(crate) fn take_address(&mut self, function: &str, destination: Element) {
        let (at, ty) = self.routine.element(destination);
        self.set(at, ty.bytes(), address_of(self.function_named(function)).into());
    }

    fn function_named(&self, name: &str) -> usize {
        self.code.program.function_index(name).expect("the verifier found the function")
    }

    fn resolve(&self, callee: &Callee, registers: CallRegisters) -> Result<usize, Trap> {
        let address = match callee {
            Callee::Named(name) => return Ok(self.function_named(name)),
            Callee::Address { address, .. } => self.scalar(*address),
        };
        let functions = &self.code.program.functions;
        let index = (0..functions.len()).find(|&index| u64::from(address_of(index)) == address);
        let index = index.ok_or_else(|| FaultKind::BadBranch.trap(format!("no function is at {address:#x}")))?;
        let (name, declared) = (&functions[index].body.name, functions[index].registers);
        if declared != registers {
            let CallRegisters { arguments, results } = declared;
            return Err(FaultKind::BadBranch
                .trap(format!("function '{name}' has ArgSize={arguments} and RetValSize={results}")));
        }
        Ok(index)
    }
}

fn address_of(function: usize) -> u32 {
    FIRST_FUNCTION + FUNCTION_PITCH * function as u32
}

/// The end of a thread that leaves by a return which is marked so.
pub(crate) fn failed(failure: Failure) -> Trap {
    FaultKind::Failed.trap(match failure {
        Failure::Assertion => "an assertion fails",
        Failure::Trap => "the thread traps",
        Failure::Unreachable => "the thread reaches code that is declared unreachable",
    })
}
