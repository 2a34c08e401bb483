//! Intel's device binaries, as Level Zero and OpenCL load them: an ELF file with native code, and a `.ze_info` section
//! that says how to launch each kernel.
//!
//! A [`Zebin`] is such a file, and a [`ZeModule`] is what it holds, as plain data.
//!
//! ```
//! use genx_zebin::{ExecutionEnv, KernelInfo, Section, ZeModule, Zebin};
//!
//! let mut module = ZeModule::default();
//! let execution_env = ExecutionEnv { grf_count: 128, simd_size: 1, ..ExecutionEnv::default() };
//! module.info.version = "1.20".into();
//! module.info.kernels.push(KernelInfo { name: "k".into(), execution_env, ..KernelInfo::default() });
//! module.sections.push(Section::of_kernel("k", vec![0; 64]));
//! let file = Zebin::write(&module)?.bytes().to_vec();
//!
//! let zebin = Zebin::read(file)?;
//! assert_eq!(zebin.module().kernel("k").map(|kernel| kernel.execution_env.grf_count), Some(128));
//! # Ok::<(), genx_diagnostics::Refusal>(())
//! ```

mod elf;
mod globals;
mod info;
mod module;

use genx_diagnostics::Checked;
pub use info::*;
pub use module::*;

/// A device binary that has been read without fault.
#[derive(Clone, Debug)]
pub struct Zebin {
    bytes: Vec<u8>,
    module: ZeModule,
}

impl Zebin {
    /// The message of a refusal calls the file "it".
    pub fn read(bytes: Vec<u8>) -> Checked<Self> {
        Ok(Self { module: elf::read(&bytes)?, bytes })
    }

    /// Refuses a module whose parts name one that it lacks.
    pub fn write(module: &ZeModule) -> Checked<Self> {
        Self::read(elf::write(module)?)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn module(&self) -> &ZeModule {
        &self.module
    }

    pub fn into_module(self) -> ZeModule {
        self.module
    }
}
