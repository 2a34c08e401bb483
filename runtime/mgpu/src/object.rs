//! What a `gpu.binary` holds.

use genx_diagnostics::limits;
use genx_visa::NativeOrigin;
use serde::{Deserialize, Serialize};

/// Ends every object. The digit changes with the format.
const MAGIC: &[u8] = b"genxobj1";

/// The kernels of one `gpu.module`. As bytes it is the zebin, the rest as JSON, the zebin's length and a magic number,
/// so that a reader of ELF files sees just the zebin.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Object {
    pub device: String,
    /// The registers of each thread.
    pub registers: u32,
    pub kernels: Vec<KernelInterface>,
    pub visa: String,
    /// What the zebin's instructions were made from, if it is for the simulator.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub origins: Vec<NativeOrigin>,
    /// Empty if the object has only vISA.
    #[serde(skip)]
    pub zebin: Vec<u8>,
}

/// How a launch of one kernel is to be read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KernelInterface {
    pub name: String,
    /// How many of the launch's "threads" make one hardware thread.
    pub lanes_per_thread: u32,
    pub arguments: Vec<HostArgument>,
    /// Whether the address of the dynamic shared memory follows the arguments.
    pub takes_shared_memory: bool,
}

/// An argument of `gpu.launch_func`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum HostArgument {
    /// The kernel takes either the whole descriptor or only its aligned pointer.
    Memref { rank: usize, takes_descriptor: bool },
    /// A scalar, pointer or vector, which has `rows` times `lanes` lanes of `bits` bits on the host.
    Value { rows: usize, lanes: usize, bits: usize },
}

impl Object {
    pub fn to_bytes(&self) -> Vec<u8> {
        let description = serde_json::to_vec(self).expect("an object is plain data");
        [&self.zebin[..], &description, &(self.zebin.len() as u64).to_le_bytes(), MAGIC].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (contents, length) = bytes.strip_suffix(MAGIC)?.split_last_chunk()?;
        let (zebin, description) = contents.split_at_checked(u64::from_le_bytes(*length) as usize)?;
        let object = Self { zebin: zebin.to_vec(), ..serde_json::from_slice(description).ok()? };
        let is_sound = |kernel: &KernelInterface| {
            kernel.lanes_per_thread > 0 && kernel.arguments.iter().all(HostArgument::is_sound)
        };
        object.kernels.iter().all(is_sound).then_some(object)
    }
}

impl HostArgument {
    /// Whether the compiler could have written it.
    fn is_sound(&self) -> bool {
        match *self {
            Self::Memref { rank, .. } => rank as u64 <= limits::AGGREGATE_PARTS.most,
            Self::Value { rows, lanes, bits } => {
                (1..=limits::LANES.most).contains(&(rows.saturating_mul(lanes) as u64)) && (1..=64).contains(&bits)
            }
        }
    }
}
