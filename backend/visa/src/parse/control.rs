//! The operands of switches, stack calls and barriers.

use super::Parser;
use super::cursor::Result;
use super::instruction::Suffixes;
use crate::{CallRegisters, Callee, Destination, Operation, Origin, SplitBarrier};

impl Parser<'_> {
    pub(super) fn switch(&mut self) -> Result<Operation> {
        let index = self.scalar()?;
        self.cursor.expect("(")?;
        let mut labels = vec![self.label()?];
        while self.cursor.eat(",") {
            labels.push(self.label()?);
        }
        self.cursor.expect(")")?;
        Ok(Operation::Switch { index, labels })
    }

    pub(super) fn direct_call(&mut self) -> Result<Operation> {
        Ok(Operation::StackCall(Callee::Named(self.cursor.text()?), self.call_registers()?))
    }

    pub(super) fn indirect_call(&mut self, suffixes: &mut Suffixes<'_>) -> Result<Operation> {
        let callee = Callee::Address { address: self.scalar()?, uniform: suffixes.flag("uniform") };
        Ok(Operation::StackCall(callee, self.call_registers()?))
    }

    fn call_registers(&mut self) -> Result<CallRegisters> {
        Ok(CallRegisters { arguments: self.cursor.integer()?, results: self.cursor.integer()? })
    }

    pub(super) fn function_address(&mut self) -> Result<Operation> {
        let (function, start) = (self.cursor.text()?, self.cursor);
        match self.destination()? {
            Destination::Region { origin: Origin::Direct(destination), .. } => {
                Ok(Operation::FunctionAddress { function, destination })
            }
            _ => start.expected("a direct operand"),
        }
    }

    /// After the id come the number of threads, or the role and the numbers of producers and consumers.
    pub(super) fn named_signal(&mut self) -> Result<SplitBarrier> {
        let (id, second) = (self.scalar()?, self.scalar()?);
        let (role, producers, consumers) = match self.cursor.at_line_end() {
            true => (SplitBarrier::BOTH_ROLES, second, second),
            false => (second, self.scalar()?, self.scalar()?),
        };
        Ok(SplitBarrier::NamedSignal { id, role, producers, consumers })
    }
}
