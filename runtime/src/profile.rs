//! Counts of instructions, in the shape of the tools' JSON files.

use std::{collections::BTreeMap, env, fs::File, io::Write, iter};

use genx_simulator::Statistics;
use genx_visa::{Function, Instruction, Kernel, Operation, Program};
use serde::{Deserialize, Serialize};

use crate::{Result, STATS_VARIABLE, backend::ModuleId};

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

/// A line of the file that [`STATS_VARIABLE`] names.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LaunchProfile {
    /// Tells the loaded `gpu.binary`s apart.
    pub module: u32,
    pub kernel: String,
    pub executed: Profile,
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

/// Adds a launch to the file that [`STATS_VARIABLE`] names, if it names one.
pub(crate) fn record(module: ModuleId, kernel: &str, program: &Program, statistics: &Statistics) -> Result {
    let Some(path) = env::var_os(STATS_VARIABLE).filter(|path| !path.is_empty()) else { return Ok(()) };
    let body = program.kernel(kernel).expect("the kernel has run");
    let executed = Profile::of_launch(body, &program.functions, statistics);
    let line = serde_json::to_string(&LaunchProfile { module, kernel: kernel.to_owned(), executed });
    let line = line.expect("a profile is plain data") + "\n";
    let written =
        File::options().create(true).append(true).open(&path).and_then(|mut file| file.write_all(line.as_bytes()));
    written.map_err(|error| format!("{STATS_VARIABLE}: cannot write '{}': {error}", path.display()).into())
}
