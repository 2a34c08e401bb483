//! Counts of instructions and estimates of cycles, in the shape of the tools' JSON files.

use std::collections::BTreeMap;
use std::iter;

use genx_diagnostics::SourceLocation;
use genx_visa::{Function, Instruction, Kernel, Operation};
use serde::{Deserialize, Serialize};

use crate::core::Statistics;

/// Counts of instructions. Labels and lifetime marks do not count.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Profile {
    pub instructions: u64,
    pub by_opcode: BTreeMap<String, u64>,
    /// For a launch, how often each line of the vISA text ran. Lines that never did are left out.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub by_visa_line: BTreeMap<u32, u64>,
    /// For a [timed](crate::Launch::timed) launch of machine code.
    #[serde(flatten)]
    pub timing: Option<Timing>,
    /// For the same, all the instructions of each kernel.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub listings: BTreeMap<String, Vec<ListedInstruction>>,
}

/// Estimates for all threads of a launch on one EU.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Timing {
    pub threads: u64,
    /// With eight threads at a time, or as many as their registers allow, and every load a hit in the cache.
    pub cycles: u64,
    /// With one thread at a time.
    pub cycles_one_thread: u64,
    /// The same two, if every load misses the first cache.
    pub cycles_uncached: u64,
    pub cycles_one_thread_uncached: u64,
    /// The cycles of the busiest pipe, which no order of the instructions can beat.
    pub pipe_bound: u64,
    pub by_pipe: BTreeMap<String, u64>,
    /// Loaded from and stored to each kind of memory.
    pub bytes: BTreeMap<String, u64>,
}

/// An instruction of machine code, with its share of [`Timing::cycles_one_thread`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ListedInstruction {
    pub address: u32,
    pub text: String,
    pub location: Option<SourceLocation>,
    pub runs: u64,
    /// One for each run, and the stalls.
    pub cycles: u64,
    /// The cycles for which it has waited to start, by their cause.
    pub stalls: BTreeMap<String, u64>,
    /// The most registers that held something which was still to be read.
    pub live_registers: u32,
    /// Whether it stores registers in scratch memory, or loads them from there.
    pub spills: bool,
}

fn add_counts<K: Ord + Clone>(sums: &mut BTreeMap<K, u64>, counts: &BTreeMap<K, u64>) {
    counts.iter().for_each(|(key, count)| *sums.entry(key.clone()).or_default() += count);
}

impl Timing {
    fn add(&mut self, other: &Self) {
        self.threads += other.threads;
        self.cycles += other.cycles;
        self.cycles_one_thread += other.cycles_one_thread;
        self.cycles_uncached += other.cycles_uncached;
        self.cycles_one_thread_uncached += other.cycles_one_thread_uncached;
        self.pipe_bound += other.pipe_bound;
        add_counts(&mut self.by_pipe, &other.by_pipe);
        add_counts(&mut self.bytes, &other.bytes);
    }
}

impl ListedInstruction {
    fn add(&mut self, other: &Self) {
        self.runs += other.runs;
        self.cycles += other.cycles;
        self.live_registers = self.live_registers.max(other.live_registers);
        add_counts(&mut self.stalls, &other.stalls);
    }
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
        add_counts(&mut self.by_opcode, &other.by_opcode);
        add_counts(&mut self.by_visa_line, &other.by_visa_line);
        other.timing.iter().for_each(|timing| self.timing.get_or_insert_default().add(timing));
        for (kernel, listing) in &other.listings {
            let own = self.listings.entry(kernel.clone());
            own.and_modify(|own| own.iter_mut().zip(listing).for_each(|(own, other)| own.add(other)))
                .or_insert_with(|| listing.clone());
        }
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
