//! Branches, calls and returns.

use genx_dialects::{ElementType, Guard, Operand};
use genx_visa::{CallRegisters, Callee, Element, Execution, Operation, Scalar};

use super::{Outcome, Writer};
use crate::prelude::*;

/// The finalizer's calling convention is for this many lanes.
const STACK_CALL: Execution = lanes_that_are_on(16);

const fn lanes_that_are_on(size: u32) -> Execution {
    Execution { size, mask_offset: 0, no_mask: false }
}

impl<'c> Writer<'c, '_> {
    /// Writes `op` if it is one of these.
    pub(super) fn control(&mut self, op: Op<'c>) -> Outcome<bool> {
        match op.view() {
            View::VisaJump(_) => self.jump(op, op.successors()[0]),
            View::VisaBranch(visa::Branch { condition, guard }) => self.branch(op, condition, guard, None)?,
            View::VisaGoto(visa::Goto { condition, lanes }) => {
                let guard = Guard { offset: 0, invert: false, reduction: None };
                self.branch(op, condition, guard, Some(lanes))?;
            }
            View::VisaSwitch(visa::Switch { index }) => {
                let labels = op.successors().iter().map(|target| self.labels[target]).collect();
                let index = Scalar::Element(self.first(index, ElementType::UD)?);
                self.push(op, None, Execution::SCALAR, Operation::Switch { index, labels });
            }
            View::VisaSubroutine(_) => {}
            View::VisaCall(visa::Call { name }) => {
                let label = *self.subroutines.get(&name).ok_or("names no subroutine")?;
                self.push(op, None, Execution::SCALAR, Operation::Call(label));
            }
            View::VisaStackCall(visa::StackCall { name, address, argument_registers, result_registers }) => {
                let callee = match address {
                    Some(address) => Callee::Address {
                        address: Scalar::Element(self.first(address, ElementType::UQ)?),
                        uniform: false,
                    },
                    None => Callee::Named(name.unwrap_or_default()),
                };
                let registers = CallRegisters { arguments: argument_registers, results: result_registers };
                self.push(op, None, STACK_CALL, Operation::StackCall(callee, registers));
            }
            View::VisaFunctionAddress(visa::FunctionAddress { name, destination }) => {
                let destination = self.first(destination, ElementType::UQ)?;
                self.push(op, None, Execution::SCALAR, Operation::FunctionAddress { function: name, destination });
            }
            View::VisaRet(_) if op.block().parent().get::<visa::Function>().is_some() => {
                self.push(op, None, STACK_CALL, Operation::StackReturn);
            }
            View::VisaRet(_) => self.push(op, None, Execution::SCALAR, Operation::Return),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn first(&mut self, variable: Value<'c>, ty: ElementType) -> Outcome<Element> {
        self.variables.element(Operand::direct(variable, ty, Region::run(0, 1)))
    }

    /// A jump, or with `goto_lanes` a `goto`.
    fn branch(&mut self, op: Op<'c>, condition: Value<'c>, mut guard: Guard, goto_lanes: Option<u32>) -> Outcome<()> {
        let mut targets = op.successors();
        if Some(targets[0]) == op.block().next() {
            targets.swap(0, 1);
            guard.invert ^= true;
        }
        let (predicate, label) = (Some(self.variables.predicate(condition, guard)?), self.labels[&targets[0]]);
        match goto_lanes {
            Some(lanes) => self.push(op, predicate, lanes_that_are_on(lanes), Operation::Goto(label)),
            None => self.push(op, predicate, Execution::no_mask(1, guard.offset), Operation::Jump(label)),
        }
        self.jump(op, targets[1]);
        Ok(())
    }

    fn jump(&mut self, op: Op<'c>, target: Block<'c>) {
        if Some(target) != op.block().next() {
            self.push(op, None, Execution::SCALAR, Operation::Jump(self.labels[&target]));
        }
    }
}
