//! The device binary, and what it says of the native code.

mod edit;

use std::error::Error;

use genx_visa::{InputKind, Kernel};
use object::{Object, ObjectSection};
use serde::{Deserialize, Serialize};

use crate::signature::{Signature, is_shared_address};

/// A device binary: an ELF file with native code and a `.ze_info` section, as Level Zero and OpenCL load it.
#[derive(Clone, Debug)]
pub struct Zebin {
    bytes: Vec<u8>,
    kernels: Vec<BuiltKernel>,
    pub(crate) globals: Vec<genx_visa::Global>,
}

#[derive(Clone, Debug)]
pub(crate) struct BuiltKernel {
    name: String,
    pub report: NativeReport,
    /// How many arguments are described as pointers to shared local memory.
    shared_pointers: usize,
    has_print_buffer: bool,
    slm_bytes: u64,
    private_bytes: u64,
    barriers: u32,
    may_fuse: bool,
}

impl BuiltKernel {
    /// What the kernel needs and a runtime that believes this binary would not give it.
    pub fn unmet_need(&self, kernel: &Kernel, signature: &Signature) -> Option<String> {
        let has_private_base = kernel.inputs.iter().any(|input| input.kind == InputKind::PrivateBase);
        if self.shared_pointers != signature.fields.iter().filter(|field| is_shared_address(field.1)).count() {
            Some("takes a pointer to shared local memory".to_owned())
        } else if self.slm_bytes < kernel.slm_bytes.into() {
            Some(format!("needs {} bytes of shared local memory", kernel.slm_bytes))
        } else if has_private_base && self.private_bytes < kernel.private_bytes.into() {
            Some(format!("needs {} bytes of private memory", kernel.private_bytes))
        } else if self.barriers < kernel.barriers_in_use() {
            Some(format!("needs {} barriers", kernel.barriers_in_use()))
        } else if !self.has_print_buffer && kernel.inputs.iter().any(|input| input.kind == InputKind::PrintBuffer) {
            Some("needs the print buffer".to_owned())
        } else {
            None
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

impl Zebin {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Reads what `ocloc` wrote, and mends it. `must_not_fuse` tells that of a kernel, by its name.
    pub(crate) fn mend(mut bytes: Vec<u8>, must_not_fuse: impl Fn(&str) -> bool) -> Result<Self, Box<dyn Error>> {
        // On another GPU, the driver would build the kernels again from this, without a word.
        edit::replace_section(&mut bytes, ".spv", &[])?;
        let mut zebin = Self::read(bytes)?;
        // Older compilers cannot be made to ask for that.
        let lacks: Vec<_> = zebin.kernels.iter().map(|each| each.may_fuse && must_not_fuse(&each.name)).collect();
        if lacks.contains(&true) {
            let file = object::File::parse(&*zebin.bytes)?;
            let (mut info, mut lacks) = (String::new(), lacks.into_iter());
            for line in str::from_utf8(section(&file, ".ze_info")?.data()?)?.split_inclusive('\n') {
                info += line;
                if line == "    execution_env:\n" && lacks.next() == Some(true) {
                    info += "      require_disable_eufusion: true\n";
                }
            }
            edit::replace_section(&mut zebin.bytes, ".ze_info", info.as_bytes())?;
        }
        Ok(zebin)
    }

    fn read(bytes: Vec<u8>) -> Result<Self, Box<dyn Error>> {
        let file = object::File::parse(&*bytes)?;
        let info: ZeInfo = serde_yaml_ng::from_slice(section(&file, ".ze_info")?.data()?)?;
        let mut kernels = vec![];
        for kernel in info.kernels {
            let bytes_of = |kind: &str| {
                let buffers = kernel.per_thread_memory_buffers.iter();
                buffers.filter(|buffer| buffer.r#type == kind).map(|buffer| buffer.size).sum()
            };
            let code = section(&file, &format!(".text.{}", kernel.name))?;
            kernels.push(BuiltKernel {
                report: NativeReport {
                    code_bytes: code.size(),
                    registers: kernel.execution_env.grf_count,
                    scratch_bytes: bytes_of("scratch"),
                    instructions: count_instructions(code.data()?),
                    spill_bytes: kernel.execution_env.spill_size.unwrap_or_else(|| bytes_of("scratch")),
                },
                shared_pointers: kernel.payload_arguments.iter().filter(|each| each.addrmode == "slm").count(),
                has_print_buffer: kernel.payload_arguments.iter().any(|each| each.arg_type == "printf_buffer"),
                slm_bytes: kernel.execution_env.slm_size,
                private_bytes: bytes_of("global"),
                barriers: kernel.execution_env.barrier_count,
                may_fuse: !kernel.execution_env.require_disable_eufusion,
                name: kernel.name,
            });
        }
        Ok(Self { globals: crate::sections::globals(&bytes)?, bytes, kernels })
    }

    pub(crate) fn kernel(&self, name: &str) -> Option<&BuiltKernel> {
        self.kernels.iter().find(|kernel| kernel.name == name)
    }
}

fn section<'d, 'f>(file: &'f object::File<'d>, name: &str) -> Result<object::Section<'d, 'f>, String> {
    file.section_by_name(name).ok_or(format!("it has no section {name}"))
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
    #[serde(default)]
    slm_size: u64,
    spill_size: Option<u64>,
    #[serde(default)]
    barrier_count: u32,
    #[serde(default)]
    require_disable_eufusion: bool,
}

#[derive(Deserialize)]
struct PayloadArgument {
    arg_type: String,
    #[serde(default)]
    addrmode: String,
}

#[derive(Deserialize)]
struct MemoryBuffer {
    r#type: String,
    size: u64,
}
