//! Figures about a compilation, in the shape of the tools' JSON files.

use genx_zebin::MemoryKind;
use serde::Serialize;

use crate::{Compiled, PressureReport, Profile, SourceLine, Target, Zebin, signature, source_map};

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
    pub launch: LaunchReport,
    pub slm_bytes: u32,
    pub private_bytes: u32,
    pub pressure: PressureReport,
    /// The instructions in the vISA text.
    pub visa: Profile,
    pub source_map: Vec<SourceLine>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub native: Option<NativeReport>,
}

/// How a host launches a kernel of the binary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LaunchReport {
    /// What the size of a group counts: `threads` or `work-items`.
    pub counts: &'static str,
    /// How many of those a hardware thread runs.
    pub per_thread: u32,
    /// The most of those in a group.
    pub max_group_size: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub required_group_size: Option<[u32; 3]>,
}

impl LaunchReport {
    fn of(kernel: &genx_visa::Kernel, target: &Target) -> Self {
        let per_thread = kernel.attributes.lanes();
        Self {
            counts: if per_thread == 1 { "threads" } else { "work-items" },
            per_thread,
            max_group_size: target.device.max_group_size(per_thread, target.registers),
            required_group_size: kernel.attributes.group_size,
        }
    }
}

/// What the finalizer made of one kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NativeReport {
    pub code_bytes: u64,
    pub registers: u32,
    /// The memory that each thread needs for values that do not fit in its registers.
    pub scratch_bytes: u64,
    pub instructions: u64,
    /// The part of the scratch memory that holds spilled registers. With stack calls, it is all that is reserved.
    pub spill_bytes: u64,
}

impl NativeReport {
    pub(crate) fn of(zebin: &Zebin, kernel: &str) -> Option<Self> {
        let (info, code) = (zebin.module().kernel(kernel)?, zebin.module().code(kernel)?);
        let scratch_bytes = info.thread_bytes(MemoryKind::Scratch);
        Some(Self {
            code_bytes: code.len() as u64,
            registers: info.execution_env.grf_count,
            scratch_bytes,
            instructions: count_instructions(code),
            spill_bytes: info.execution_env.spill_size.map_or(scratch_bytes, u64::from),
        })
    }
}

/// An instruction has 16 bytes, or 8 if bit 29 says that it is compacted. The zeros at the end are none.
fn count_instructions(mut code: &[u8]) -> u64 {
    let mut count = 0;
    while let [opcode, _, _, flags, ..] = *code {
        count += u64::from(opcode != 0);
        code = code.get(if flags & 1 << 5 == 0 { 16 } else { 8 }..).unwrap_or_default();
    }
    count
}

impl Compiled {
    /// The report has figures for native code if it is given the binary.
    pub fn report(&self, zebin: Option<&Zebin>) -> Report {
        let kernels = self.kernels().zip(&self.pressures).map(|((kernel, signature), pressure)| KernelReport {
            name: kernel.name.clone(),
            arguments: signature.arguments().map(signature::describe).collect(),
            launch: LaunchReport::of(kernel, &self.target),
            slm_bytes: kernel.slm_bytes,
            private_bytes: kernel.private_bytes,
            pressure: PressureReport::of(pressure),
            visa: Profile::of_text(kernel),
            source_map: source_map::of(kernel),
            native: zebin.and_then(|zebin| NativeReport::of(zebin, &kernel.name)),
        });
        Report {
            device: self.target.device.name,
            registers: self.target.registers,
            build_options: self.build_options(),
            kernels: kernels.collect(),
        }
    }
}
