//! Figures about a compilation or a launch, in the shape of the tools' JSON files.

use std::collections::BTreeMap;

use genx_visa::{Kernel, Operation};
use serde::Serialize;

use crate::{Compiled, NativeReport, PressureReport, SourceLine, Zebin, signature, source_map};

/// What was compiled.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    pub device: &'static str,
    pub registers: u32,
    /// See [`Compiled::build_options`].
    pub build_options: String,
    pub kernels: Vec<KernelReport>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct KernelReport {
    pub name: String,
    /// Each source-level argument, in words.
    pub arguments: Vec<String>,
    pub slm_bytes: u32,
    pub private_bytes: u32,
    pub pressure: PressureReport,
    /// The instructions in the vISA text.
    pub visa: Profile,
    pub source_map: Vec<SourceLine>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub native: Option<NativeReport>,
}

/// Counts of vISA instructions. Labels and lifetime marks do not count.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Profile {
    pub instructions: u64,
    pub by_opcode: BTreeMap<String, u64>,
    /// For a launch, how often each line of the vISA text ran. Lines that never did are left out.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub by_visa_line: BTreeMap<u32, u64>,
}

impl Compiled {
    /// The report has figures for native code if it is given the binary.
    pub fn report(&self, zebin: Option<&Zebin>) -> Report {
        let kernels = self.kernels().zip(&self.pressures).map(|((kernel, signature), pressure)| KernelReport {
            name: kernel.name.clone(),
            arguments: signature.arguments().map(signature::describe).collect(),
            slm_bytes: kernel.slm_bytes,
            private_bytes: kernel.private_bytes,
            pressure: PressureReport::of(pressure),
            visa: Profile::of([kernel], &vec![1; kernel.instructions.len()]),
            source_map: source_map::of(kernel),
            native: zebin.and_then(|zebin| zebin.kernel(&kernel.name)).map(|built| built.report),
        });
        Report {
            device: self.target.device.name,
            registers: self.target.registers,
            build_options: self.build_options(),
            kernels: kernels.collect(),
        }
    }
}

impl Profile {
    /// `counts` has a number for each instruction of `bodies`.
    pub(crate) fn of<'a>(bodies: impl IntoIterator<Item = &'a Kernel>, counts: &[u64]) -> Self {
        let mut by_opcode = BTreeMap::new();
        let instructions = bodies.into_iter().flat_map(|body| body.instructions.iter().map(move |each| (body, each)));
        for ((kernel, instruction), &count) in instructions.zip(counts).filter(|&(_, &count)| count > 0) {
            if matches!(
                instruction.operation,
                Operation::Label(_) | Operation::Subroutine(_) | Operation::LifetimeStart(_)
            ) {
                continue;
            }
            let text = kernel.display_instruction(instruction).to_string();
            let mnemonic = text.split(' ').find(|word| !word.starts_with('(')).unwrap_or_default();
            *by_opcode.entry(mnemonic.split('.').next().unwrap_or_default().to_owned()).or_default() += count;
        }
        Self { instructions: by_opcode.values().sum(), by_opcode, by_visa_line: BTreeMap::new() }
    }
}
