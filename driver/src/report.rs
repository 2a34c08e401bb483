//! Figures about a compilation, in the shape of the tools' JSON files.

use serde::Serialize;

use crate::{Compiled, NativeReport, PressureReport, Profile, SourceLine, Zebin, signature, source_map};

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

impl Compiled {
    /// The report has figures for native code if it is given the binary.
    pub fn report(&self, zebin: Option<&Zebin>) -> Report {
        let kernels = self.kernels().zip(&self.pressures).map(|((kernel, signature), pressure)| KernelReport {
            name: kernel.name.clone(),
            arguments: signature.arguments().map(signature::describe).collect(),
            slm_bytes: kernel.slm_bytes,
            private_bytes: kernel.private_bytes,
            pressure: PressureReport::of(pressure),
            visa: Profile::of_text(kernel),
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
