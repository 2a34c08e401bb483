//! Counts of instructions, in the shape of the tools' JSON files.

use std::collections::BTreeMap;
use std::iter;

use genx_visa::{Function, Instruction, Kernel, Operation};
use serde::{Deserialize, Serialize};

use crate::core::Statistics;

/// Counts of vISA instructions. Labels and lifetime marks do not count.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Profile {
    pub instructions: u64,
    pub by_opcode: BTreeMap<String, u64>,
    /// For a launch, how often each line of the vISA text ran. Lines that never did are left out.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub by_visa_line: BTreeMap<u32, u64>,
}

impl Profile {
    /// Counts each instruction once.
    pub fn of_text(kernel: &Kernel) -> Self {
        let mut profile = Self::default();
        kernel.instructions.iter().for_each(|instruction| profile.count(kernel, instruction, 1));
        profile
    }

    pub fn of_launch(kernel: &Kernel, functions: &[Function], statistics: &Statistics) -> Self {
        let bodies = iter::once(kernel).chain(functions.iter().map(|function| &function.body));
        let instructions = bodies.flat_map(|body| body.instructions.iter().map(move |each| (body, each)));
        let mut profile = Self::default();
        for ((body, instruction), &times) in instructions.zip(&statistics.per_instruction).filter(|each| *each.1 > 0) {
            profile.count(body, instruction, times);
            profile.by_visa_line.extend(instruction.line.map(|line| (line, times)));
        }
        profile
    }

    pub fn add(&mut self, other: &Self) {
        self.instructions += other.instructions;
        other.by_opcode.iter().for_each(|(name, times)| *self.by_opcode.entry(name.clone()).or_default() += times);
        other.by_visa_line.iter().for_each(|(&line, times)| *self.by_visa_line.entry(line).or_default() += times);
    }

    fn count(&mut self, body: &Kernel, instruction: &Instruction, times: u64) {
        if matches!(instruction.operation, Operation::Label(_) | Operation::Subroutine(_) | Operation::LifetimeStart(_))
        {
            return;
        }
        let text = body.display_instruction(instruction).to_string();
        let mnemonic = text.split(' ').find(|word| !word.starts_with('(')).unwrap_or_default();
        *self.by_opcode.entry(mnemonic.split('.').next().unwrap_or_default().to_owned()).or_default() += times;
        self.instructions += times;
    }
}
