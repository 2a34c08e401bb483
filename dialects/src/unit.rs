//! `lsc.unit` and `visa.unit`, as seen through their row of the table.

use genx_visa::UnitAction;

use crate::{ir::Value, lsc, visa};

impl<'c> lsc::Unit<'c> {
    pub fn numbers(&self) -> Vec<u32> {
        unsigned(&self.fields)
    }

    pub fn field(&self, name: &str) -> u32 {
        self.opcode.field(&self.numbers(), name)
    }

    pub fn input(&self, name: &str) -> Option<Value<'c>> {
        self.inputs.get(self.opcode.input_index(name)?).copied()
    }

    /// The coordinates, the parameters or the optional payload.
    pub fn list(&self) -> &[Value<'c>] {
        &self.inputs[self.opcode.inputs.len()..]
    }

    /// Whether each lane has coordinates of its own.
    pub fn is_per_lane(&self) -> bool {
        use UnitAction::*;
        matches!(self.opcode.action, Load | Store | Atomic(_) | Sample)
    }
}

impl visa::Unit {
    pub fn numbers(&self) -> Vec<u32> {
        unsigned(&self.fields)
    }
}

fn unsigned(fields: &[i32]) -> Vec<u32> {
    fields.iter().map(|&field| field as u32).collect()
}
