//! What a device can do. Ask it for a feature, never for its name.

use std::ops::Range;

use genx_diagnostics::{Checked, Refusal};

use crate::{Caching, Unit, table::DEVICES};

/// What one GPU can do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Device {
    /// The name on our command lines.
    pub name: &'static str,
    /// The acronym, stepping or IP version by which it was asked for, if that is not its name.
    pub product: Option<&'static str>,
    pub generation: Generation,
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
    /// Whether arithmetic takes bytes as they are. Elsewhere they must be widened first.
    pub byte_alu: bool,
    /// Whether a direct region of bytes may span two registers.
    pub long_byte_regions: bool,
    /// Whether 64-bit operands take the same regions as narrower ones. Elsewhere a lane must keep its place in the
    /// register, or else move as two dwords.
    pub qword_regions: bool,
    /// Indirect regions of bytes with an address for each row.
    pub multi_address_bytes: bool,
    /// The execution size of `dpas`, if the device has it.
    pub dpas_lanes: Option<u32>,
    /// Whether a bit of `%cr0` makes `dpas` keep denormals.
    pub dpas_denormal_control: bool,

    /// The largest execution size of an LSC message, if the device has them.
    pub lsc_max_lanes: Option<u32>,
    /// Whether an LSC message adds its immediate offset itself. Elsewhere the offset costs an `add`.
    pub lsc_immediate_offsets: bool,
    /// Writing to the payload of a message that has not come back takes extra instructions, for a fault of the hardware.
    pub waits_to_overwrite_payloads: bool,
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
    /// The messages from before LSC: `svm_*`, `oword_*`, `*_scaled` and `dword_atomic`.
    pub legacy_messages: bool,
    /// `oword_ld` and `oword_st` on shared local memory.
    pub slm_oword_messages: bool,
    /// Whether shared local memory has a fence of its own. If not, each fence is for both memories.
    pub slm_fence: bool,
    /// `qw_gather` and `qw_scatter` on shared local memory.
    pub slm_qword_messages: bool,
    /// `svm_atomic.16` and `dword_atomic.16`.
    pub legacy_atomics_16: bool,
}

/// The design of the EU, which fixes its machine code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Generation {
    Gen9,
    XeLp,
    XeHpg,
    XeLpg,
    XeHpc,
    Xe2,
    Xe3,
}

/// How much 64-bit integer arithmetic a device has. None multiplies or divides 64-bit sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Int64 {
    /// Every [`Int64Op`] but `Rotate`.
    Native,
    /// Every [`Int64Op`] but `Logic`, `Compare`, `Select`, `MinMax`, `Saturate` and `Abs`.
    Partial,
    /// Only [`Int64Op::Move`], as two moves of dwords.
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

    /// The threads that fit on one core. With more registers each, fewer share one of its 8 EUs.
    pub fn max_threads(&self, registers: u32) -> u32 {
        self.max_threads_per_group / 8 * self.default_registers / registers.max(self.default_registers) * 8
    }

    /// The most work-items in a group.
    pub const MAX_WORK_ITEMS: u32 = 1024;

    /// How many work-items a thread can have.
    pub fn subgroup_sizes(&self) -> impl Iterator<Item = u32> {
        [8, 16, 32].into_iter().filter(|lanes| 4 * lanes >= self.grf_bytes)
    }

    /// The most that a launch may count in a group: work-items, of which a thread has so many `lanes`.
    pub fn max_group_size(&self, lanes: u32, registers: u32) -> u32 {
        self.max_threads(registers).saturating_mul(lanes).min(Self::MAX_WORK_ITEMS)
    }

    /// Refuses a group whose threads don't fit on one core.
    pub fn check_group(&self, size: [u32; 3], lanes: u32, registers: u32) -> Checked {
        let (name, most) = (self.name, self.max_group_size(lanes, registers));
        Err(Refusal::limit(match size.into_iter().fold(1, u32::saturating_mul) {
            count if count <= most => return Ok(()),
            count if lanes == 1 => {
                format!("a group on {name} has at most {most} threads, not {count}, if each has {registers} registers")
            }
            count => format!(
                "a group on {name} has at most {most} work-items, not {count}, if a thread has {lanes} and {registers} \
                 registers"
            ),
        }))
    }

    /// The words from the local ids of a thread's `lanes` along one axis to those along the next, in its payload.
    pub fn id_pitch(&self, lanes: u32) -> u32 {
        if lanes == 1 { 1 } else { lanes.max(self.grf_bytes / 2) }
    }

    /// The name that [`Self::by_name`] finds it by, which is also Intel's for it.
    pub fn product_name(&self) -> &'static str {
        self.product.unwrap_or(self.name)
    }

    /// Takes our names, and those of [`Self::products`].
    pub fn by_name(name: &str) -> Result<&'static Device, UnknownDevice> {
        let mut all = DEVICES.iter().chain(Self::products());
        all.find(|device| device.product_name() == name).ok_or_else(|| UnknownDevice(name.to_owned()))
    }
}
