//! The device binary, and what it says of the native code.

use std::error::Error;

use object::{Object, ObjectSection};
use serde::{Deserialize, Serialize};

/// A device binary: an ELF file with native code and a `.ze_info` section, as Level Zero and OpenCL load it.
#[derive(Clone, Debug)]
pub struct Zebin {
    bytes: Vec<u8>,
    kernels: Vec<BuiltKernel>,
}

#[derive(Clone, Debug)]
pub(crate) struct BuiltKernel {
    name: String,
    pub report: NativeReport,
    /// How many arguments are described as pointers to shared local memory.
    pub shared_pointers: usize,
}

/// What the finalizer made of one kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NativeReport {
    pub code_bytes: u64,
    pub registers: u32,
    /// The memory that each thread needs for values that do not fit in its registers.
    pub scratch_bytes: u64,
}

impl Zebin {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn read(bytes: Vec<u8>) -> Result<Self, Box<dyn Error>> {
        let file = object::File::parse(&*bytes)?;
        let section = |name: &str| file.section_by_name(name).ok_or(format!("it has no section {name}"));
        let info: ZeInfo = serde_yaml_ng::from_slice(section(".ze_info")?.data()?)?;
        let mut kernels = vec![];
        for kernel in info.kernels {
            let scratch = kernel.per_thread_memory_buffers.iter().filter(|buffer| buffer.r#type == "scratch");
            let report = NativeReport {
                code_bytes: section(&format!(".text.{}", kernel.name))?.size(),
                registers: kernel.execution_env.grf_count,
                scratch_bytes: scratch.map(|buffer| buffer.size).sum(),
            };
            let shared_pointers = kernel.payload_arguments.iter().filter(|each| each.addrmode == "slm").count();
            kernels.push(BuiltKernel { name: kernel.name, report, shared_pointers });
        }
        Ok(Self { bytes, kernels })
    }

    pub(crate) fn kernel(&self, name: &str) -> Option<&BuiltKernel> {
        self.kernels.iter().find(|kernel| kernel.name == name)
    }
}

#[derive(Deserialize)]
struct ZeInfo {
    kernels: Vec<KernelInfo>,
}

#[derive(Deserialize)]
struct KernelInfo {
    name: String,
    execution_env: Environment,
    #[serde(default)]
    payload_arguments: Vec<PayloadArgument>,
    #[serde(default)]
    per_thread_memory_buffers: Vec<MemoryBuffer>,
}

#[derive(Deserialize)]
struct Environment {
    grf_count: u32,
}

#[derive(Deserialize)]
struct PayloadArgument {
    #[serde(default)]
    addrmode: String,
}

#[derive(Deserialize)]
struct MemoryBuffer {
    r#type: String,
    size: u64,
}
