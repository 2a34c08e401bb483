//! Subroutines and stack calls.

use std::mem::replace;
use std::ops::Range;

use genx_visa::{CallRegisters, Callee, Element, Execution, Failure, Label, Mark, Operation, Predefined};

use crate::error::Trap;
use crate::flow::{Flow, branch_lanes};
use crate::layout::Layout;
use crate::limits::MAX_VARIABLE_BYTES;
use crate::log::Event;
use crate::thread::{Mask, State, Thread, Variables};
use crate::{FaultKind, Launch};

/// Functions have addresses that fit 32 bits and that no buffer has.
const FIRST_FUNCTION: u32 = 0xf000_0000;
const FUNCTION_PITCH: u32 = 0x100;

/// What a return restores.
pub(crate) struct Caller<'a> {
    layout: &'a Layout<'a>,
    call: usize,
    flow: Flow,
    /// For a stack call, the caller's variables and the registers of `%retval` that it gets.
    stack: Option<(Variables, u32)>,
}

impl<'a> Thread<'a> {
    pub(crate) fn call(&mut self, label: Label, execution: Execution, chosen: Mask) -> Result<(), Trap> {
        let Some(flow) = self.entering(execution, chosen) else {
            self.next += 1;
            return Ok(());
        };
        let mut since_stack_call = self.callers.iter().rev().take_while(|caller| caller.stack.is_none());
        if since_stack_call.any(|caller| caller.call == self.next) {
            return Err(FaultKind::Unsupported.trap("subroutines cannot recurse"));
        }
        self.enter(self.layout, self.layout.target(label), flow, None);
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
        let Some(flow) = self.entering(Execution { no_mask: false, ..execution }, chosen) else {
            self.next += 1;
            return Ok(());
        };
        let layout = &self.code.functions[self.resolve(callee, registers)?];
        if layout.kernel.instructions.is_empty() {
            return Err(FaultKind::Unsupported.trap(format!("function '{}' is in another module", layout.kernel.name)));
        }
        if self.callers.len() >= Launch::MAX_CALL_DEPTH {
            return Err(FaultKind::CallDepth.trap(format!("calls nest more than {} deep", Launch::MAX_CALL_DEPTH)));
        }
        self.room_for_calls = self.room_for_calls.checked_sub(layout.variable_bytes()).ok_or_else(|| {
            let most = MAX_VARIABLE_BYTES >> 20;
            FaultKind::CallDepth.trap(format!("the variables of its calls exceed the thread's share of {most} MB"))
        })?;
        self.record(Event::Called);
        let variables = Variables::undefined(layout, &mut self.garbage);
        let caller = self.hand_over(variables, registers.arguments, 0);
        self.enter(layout, 0, flow, Some((caller, registers.results)));
        Ok(())
    }

    /// The lanes that a call starts with, if it happens.
    fn entering(&self, execution: Execution, chosen: Mask) -> Option<Flow> {
        if execution.size == 1 {
            return chosen.has(0).then(|| Flow::scalar(self.flow.active));
        }
        let lanes = (chosen.0 & self.enabled(execution).0) << execution.mask_offset;
        (lanes != 0).then(|| Flow::of_lanes(lanes))
    }

    fn enter(&mut self, layout: &'a Layout<'a>, start: usize, flow: Flow, stack: Option<(Variables, u32)>) {
        let (layout, call) = (replace(&mut self.layout, layout), replace(&mut self.next, start));
        self.callers.push(Caller { layout, call, flow: replace(&mut self.flow, flow), stack });
        self.set_active(self.flow.active);
    }

    pub(crate) fn ret(&mut self, execution: Execution, chosen: Mask) -> Result<(), Trap> {
        let (seen, chosen) = branch_lanes(execution, chosen);
        if let Some(Mark::Failure(failure)) = self.marks().first().filter(|_| self.flow.active & chosen != 0) {
            return Err(FaultKind::Failed.trap(match failure {
                Failure::Assertion => "an assertion fails",
                Failure::Trap => "the thread traps",
                Failure::Unreachable => "the thread reaches code that is declared unreachable",
            }));
        }
        self.set_active(self.flow.active & !chosen);
        if self.flow.active & if self.flow.has_call_mask { u32::MAX } else { seen } != 0 {
            return self.stay();
        }
        if execution.size > 1 && self.flow.has_waiting_lanes() {
            return self.skip_to_join();
        }
        let Some(Caller { layout, call, flow, stack }) = self.callers.pop() else {
            self.state = State::Ended;
            return Ok(());
        };
        if let Some((variables, results)) = stack {
            self.room_for_calls += self.layout.variable_bytes();
            self.record(Event::Returned);
            self.hand_over(variables, 0, results);
        }
        (self.layout, self.next, self.flow) = (layout, call + 1, flow);
        self.set_active(self.flow.active);
        Ok(())
    }

    /// Goes on with the lanes that have not returned.
    fn stay(&mut self) -> Result<(), Trap> {
        let following = self.layout.kernel.instructions.get(self.next + 1);
        if following.is_none_or(|following| matches!(following.operation, Operation::Subroutine(_))) {
            let lanes = self.flow.active;
            return Err(FaultKind::BadBranch.trap(format!("lanes {lanes:#x} of the call never return")));
        }
        self.next += 1;
        Ok(())
    }

    /// Switches to `variables`, and gives the old ones. The predefined variables carry over, but of `%arg` and
    /// `%retval` only that many registers.
    fn hand_over(&mut self, mut variables: Variables, arguments: u32, results: u32) -> Variables {
        let shared = ..self.layout.predefined_bytes;
        variables.registers[shared].copy_from_slice(&self.variables.registers[shared]);
        let old = replace(&mut self.variables, variables);
        for (variable, kept) in [(Predefined::Arguments, arguments), (Predefined::Results, results)] {
            let Range { start, end } = self.layout.predefined(variable);
            self.scramble(start + kept as usize * self.layout.grf()..end, Event::Lost);
        }
        old
    }

    pub(crate) fn take_address(&mut self, function: &str, destination: Element) {
        let (at, ty) = self.layout.element(destination);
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
