//! What a device can do. Ask it for a feature, never for its name.

mod products;
mod table;

use std::ops::Range;

use self::table::DEVICES;
use crate::{Caching, Unit};

/// What one GPU can do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Device {
    /// The name on our command lines.
    pub name: &'static str,
    /// The name that `ocloc -device` takes.
    pub ocloc_name: &'static str,
    /// The name that `GenX_IR -platform` takes. Debian 12's knows neither `Xe2` nor `Xe3`.
    pub finalizer_platform: &'static str,
    /// The size of one general register.
    pub grf_bytes: u32,
    /// The numbers of registers that a thread can be given, in rising order.
    pub register_counts: &'static [u32],
    /// The number of registers that a thread has unless it asks for another.
    pub default_registers: u32,
    /// The most hardware threads in a group, with the default number of registers.
    pub max_threads_per_group: u32,
    /// The most shared local memory that Intel's driver gives a group.
    pub slm_bytes: u32,
    /// Whether a thread loads its own payload from memory.
    pub payload_in_memory: bool,
    /// Whether pairs of EUs share their instruction stream.
    pub fused_eus: bool,
    /// Every mask offset is a multiple of this: with 8, there is no `M2`, `M4`, `M6` or `M8`.
    pub mask_offset_step: u32,

    pub int64: Int64,
    pub fp64: Fp64,
    /// `div` and `mod` on integers of up to 32 bits.
    pub integer_divide: bool,
    /// `divm` and `sqrtm`.
    pub ieee_divide_sqrt: bool,
    /// `rol` and `ror` on 16 and 32 bits. For 64, see [`Int64Op::Rotate`].
    pub rotate: bool,
    /// The largest execution size of `mad`.
    pub mad_max_lanes: u32,
    pub add3: bool,
    pub bfn: bool,
    pub dp4a: bool,
    /// `dp2`, `dp3`, `dp4`, `dph`, `line`, `plane`, `lrp`, `sad2` and `sad2add`.
    pub vector_arithmetic: bool,
    /// `invm` and `rsqtm`.
    pub math_macros: bool,
    /// `fcvt` and `srnd`.
    pub narrow_floats: bool,
    /// `fcvt` to and from E4M3.
    pub hf8: bool,
    pub named_barriers: bool,
    /// Whether `%thread_x`, `%thread_y` and `%color` exist.
    pub media_walker: bool,
    /// Whether element 4 of `%tsc` pauses the thread.
    pub pause_counter: bool,
    /// The fields of `%sr0` that say where a thread runs, lowest first. None if `%hw_id` does.
    pub hardware_id_bits: &'static [Range<u32>],
    /// `mov` between `f` and `bf`.
    pub bf16_conversion: bool,
    /// Immediates of type `vf`.
    pub packed_float_immediates: bool,
    /// Multi-address regions of bytes.
    pub multi_address_bytes: bool,
    /// The execution size of `dpas`, if the device has it.
    pub dpas_lanes: Option<u32>,
    /// Whether a bit of `%cr0` makes `dpas` keep denormals.
    pub dpas_denormal_control: bool,

    /// The largest execution size of an LSC message, if the device has them.
    pub lsc_max_lanes: Option<u32>,
    /// Whether an LSC message adds its immediate offset itself. Elsewhere the offset costs an `add`.
    pub lsc_immediate_offsets: bool,
    /// 2D block messages.
    pub block_2d: bool,
    /// Atomic `fadd` and `fsub` on doubles in global memory.
    pub atomic_add_f64: bool,
    /// Atomic `icas` on 64 bits of shared local memory.
    pub slm_atomic_cas64: bool,
    pub cache_controls: CacheControls,
    /// What serves images.
    pub units: &'static [Unit],
    /// Sampler messages with parameters of 16 bits.
    pub half_sampler_parameters: bool,
    /// Whether every finalizer that knows the device reads a paired surface in a sampler message.
    pub paired_surfaces: bool,
    /// The messages from before LSC: `svm_*`, `oword_*`, `*_scaled` and `dword_atomic`.
    pub legacy_messages: bool,
    /// `oword_ld` and `oword_st` on shared local memory.
    pub slm_oword_messages: bool,
    /// Whether shared local memory has a fence of its own. If not, each fence is for both memories.
    pub slm_fence: bool,
    /// `svm_block_ld.unaligned`. The older devices have it, but the finalizer that knows them cannot read it as text.
    pub unaligned_svm_blocks: bool,
    /// `svm_atomic.16` and `dword_atomic.16`.
    pub legacy_atomics_16: bool,
}

/// How much 64-bit integer arithmetic a device has. None multiplies or divides 64-bit sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Int64 {
    /// Every [`Int64Op`] but `Rotate`.
    Native,
    /// Every [`Int64Op`] but `Logic`, `Compare`, `Select`, `MinMax`, `Saturate` and `Abs`.
    Partial,
    /// Only [`Int64Op::Move`], which the finalizer splits in two.
    Emulated,
}

/// A kind of instruction with a `q` or `uq` operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Int64Op {
    /// `mov` between integers, without a modifier.
    Move,
    /// `mov` to or from a float.
    ConvertFloat,
    /// `add`, and the `(-)` modifier.
    Add,
    /// `mul` of two 32-bit sources into a 64-bit destination.
    WideningMultiply,
    /// `shl`, `shr` and `asr`.
    Shift,
    /// `rol` and `ror`.
    Rotate,
    /// `and`, `or`, `xor` and `not`.
    Logic,
    /// `cmp`.
    Compare,
    /// `sel`.
    Select,
    /// `min` and `max`.
    MinMax,
    /// `.sat`.
    Saturate,
    /// The `(abs)` and `(-abs)` modifiers.
    Abs,
}

impl Int64 {
    /// Whether the device runs `op` without our emulation.
    pub fn has(self, op: Int64Op) -> bool {
        use Int64Op::*;
        match self {
            Self::Native => op != Rotate,
            Self::Partial => !matches!(op, Logic | Compare | Select | MinMax | Saturate | Abs),
            Self::Emulated => op == Move,
        }
    }
}

/// How much double-precision arithmetic a device has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fp64 {
    None,
    Native,
    /// Everything but division and square root.
    DivideSqrtEmulated,
}

/// The cache controls that LSC messages to global memory may use. Shared local memory takes only the default.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CacheControls {
    /// For loads and prefetches.
    pub load: &'static [Caching],
    pub store: &'static [Caching],
    pub atomic: &'static [Caching],
}

/// A name that is not in the table of devices.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown device '{0}'; the devices are {names}", names = DEVICES.each_ref().map(|d| d.name).join(", "))]
pub struct UnknownDevice(pub String);

impl Device {
    /// Every device, oldest first.
    pub fn all() -> &'static [Device] {
        &DEVICES
    }

    /// The byte of the register file at which a kernel's arguments must have ended.
    pub fn payload_end(&self) -> u32 {
        self.grf_bytes * (self.default_registers - 1) - 1
    }

    /// Refuses a group whose threads don't fit on one core. With more registers each, fewer share one of its 8 EUs.
    pub fn check_group(&self, threads: [u32; 3], registers: u32) -> Result<(), String> {
        let most = self.max_threads_per_group / 8 * self.default_registers / registers.max(self.default_registers) * 8;
        match threads.into_iter().fold(1, u32::saturating_mul) {
            count if count <= most => Ok(()),
            count => Err(format!(
                "a group on {} has at most {most} threads, not {count}, if each has {registers} registers",
                self.name
            )),
        }
    }

    /// Takes our names, and those of [`Self::products`].
    pub fn by_name(name: &str) -> Result<&'static Device, UnknownDevice> {
        let mut all = DEVICES.iter().chain(Self::products());
        all.find(|device| device.ocloc_name == name).ok_or_else(|| UnknownDevice(name.to_owned()))
    }
}
