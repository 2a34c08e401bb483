//! The floating-point mode in `%cr0`. A function that sets it gives its caller's back.

use genx_dialects::{ElementType::UD, FloatMode, Operand, VariableClass, ir::Value};
use genx_visa::{Opcode, Predefined};

use super::{
    instructions::{destination, source},
    variables::Writer,
};

impl<'c> Writer<'_, 'c> {
    pub fn set_float_mode(&mut self) {
        let control = || self.predefined(Predefined::Cr0);
        let update = |opcode, bits: u32| {
            self.alu(
                opcode,
                1,
                vec![destination(control(), UD, 0), source(control(), UD, 0, 0), Operand::immediate(UD, bits.into())],
            );
        };
        let mode = if self.function.is_kernel() {
            // A thread starts with all the bits clear.
            let may_use_floats = self.uses_floats || self.links.makes_calls(self.function);
            may_use_floats.then(|| self.function.float_mode().unwrap_or(FloatMode::DEFAULT))
        } else {
            self.function.float_mode().inspect(|_| {
                self.saved_mode.into_iter().for_each(|saved| self.move_dword(saved, control()));
                update(Opcode::And, !FloatMode::CONTROL_BITS);
            })
        };
        if let Some(bits @ 1..) = mode.map(FloatMode::control_bits) {
            update(Opcode::Or, bits);
        }
    }

    pub fn restore_float_mode(&mut self) {
        if !self.function.is_kernel() && self.function.float_mode().is_some() {
            let saved = self.saved_mode.unwrap_or_else(|| self.declare(VariableClass::General, UD, 1, None));
            self.saved_mode = Some(saved);
            self.move_dword(self.predefined(Predefined::Cr0), saved);
        }
    }

    fn move_dword(&self, to: Value<'c>, from: Value<'c>) {
        self.alu(Opcode::Mov, 1, vec![destination(to, UD, 0), source(from, UD, 0, 0)]);
    }
}
