//! The table of devices. Ask a device for a feature, never for its name.

use std::ops::Range;

use crate::{Cache, Caching, Unit};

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
    /// The most shared local memory that a group can have.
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

macro_rules! pairs {
    ($($l1:ident $l3:ident),*) => { &[$(Caching { l1: Cache::$l1, l3: Cache::$l3 }),*] };
}

const LSC_CACHE_CONTROLS: CacheControls = CacheControls {
    load: pairs![
        Default Default, Uncached Uncached, Uncached Cached, Cached Uncached, Cached Cached,
        Streaming Uncached, Streaming Cached, ReadInvalidate Cached
    ],
    store: pairs![
        Default Default, Uncached Uncached, Uncached WriteBack, WriteThrough Uncached, WriteThrough WriteBack,
        Streaming Uncached, Streaming WriteBack, WriteBack WriteBack
    ],
    atomic: pairs![Default Default, Uncached Uncached, Uncached WriteBack],
};

const XE2_CACHE_CONTROLS: CacheControls = CacheControls {
    load: pairs![
        Default Default, Uncached Uncached, Uncached Cached, Cached Uncached, Cached Cached,
        Streaming Uncached, Streaming Cached, ReadInvalidate Cached,
        ReadInvalidate ReadInvalidate, Uncached ConstantCached, Cached ConstantCached
    ],
    ..LSC_CACHE_CONTROLS
};

const SKL: Device = Device {
    name: "skl",
    ocloc_name: "skl",
    finalizer_platform: "SKL",
    grf_bytes: 32,
    register_counts: &[128],
    default_registers: 128,
    max_threads_per_group: 56,
    slm_bytes: 64 << 10,
    payload_in_memory: false,
    fused_eus: false,
    mask_offset_step: 4,
    int64: Int64::Native,
    fp64: Fp64::Native,
    integer_divide: true,
    ieee_divide_sqrt: true,
    rotate: false,
    mad_max_lanes: 16,
    add3: false,
    bfn: false,
    dp4a: false,
    vector_arithmetic: true,
    math_macros: false,
    narrow_floats: false,
    hf8: false,
    named_barriers: false,
    media_walker: true,
    pause_counter: true,
    hardware_id_bits: &[],
    bf16_conversion: false,
    packed_float_immediates: true,
    multi_address_bytes: true,
    dpas_lanes: None,
    dpas_denormal_control: false,
    lsc_max_lanes: None,
    lsc_immediate_offsets: false,
    block_2d: false,
    atomic_add_f64: false,
    slm_atomic_cas64: false,
    cache_controls: CacheControls { load: &[], store: &[], atomic: &[] },
    units: &[Unit::DataPort, Unit::Sampler, Unit::MediaSampler, Unit::Video],
    half_sampler_parameters: false,
    paired_surfaces: false,
    legacy_messages: true,
    slm_oword_messages: false,
    unaligned_svm_blocks: false,
    legacy_atomics_16: false,
};

const TGLLP: Device = Device {
    name: "tgllp",
    ocloc_name: "tgllp",
    finalizer_platform: "TGLLP",
    max_threads_per_group: 64,
    fused_eus: true,
    int64: Int64::Emulated,
    fp64: Fp64::None,
    ieee_divide_sqrt: false,
    rotate: true,
    mad_max_lanes: 32,
    dp4a: true,
    vector_arithmetic: false,
    units: &[Unit::DataPort, Unit::Sampler, Unit::MediaSampler],
    half_sampler_parameters: true,
    slm_oword_messages: true,
    legacy_atomics_16: true,
    ..SKL
};

const DG2: Device = Device {
    name: "dg2",
    ocloc_name: "dg2",
    finalizer_platform: "DG2",
    register_counts: &[128, 256],
    slm_bytes: 128 << 10,
    integer_divide: false,
    media_walker: false,
    hardware_id_bits: &[0..3, 4..6, 7..14],
    add3: true,
    bfn: true,
    bf16_conversion: true,
    dpas_lanes: Some(8),
    lsc_max_lanes: Some(16),
    cache_controls: LSC_CACHE_CONTROLS,
    units: &[Unit::DataPort, Unit::Sampler],
    unaligned_svm_blocks: true,
    payload_in_memory: true,
    ..TGLLP
};

const MTL: Device = Device {
    name: "mtl",
    ocloc_name: "mtl",
    finalizer_platform: "MTL",
    fp64: Fp64::DivideSqrtEmulated,
    paired_surfaces: true,
    bf16_conversion: false,
    dpas_lanes: None,
    ..DG2
};

const PVC: Device = Device {
    name: "pvc",
    ocloc_name: "pvc",
    finalizer_platform: "PVCXT",
    grf_bytes: 64,
    mask_offset_step: 8,
    fused_eus: false,
    int64: Int64::Partial,
    fp64: Fp64::Native,
    ieee_divide_sqrt: true,
    multi_address_bytes: false,
    dpas_lanes: Some(16),
    lsc_max_lanes: Some(32),
    math_macros: true,
    narrow_floats: true,
    named_barriers: true,
    pause_counter: false,
    hardware_id_bits: &[0..3, 4..6, 8..15],
    block_2d: true,
    atomic_add_f64: true,
    slm_atomic_cas64: true,
    units: &[Unit::DataPort],
    ..DG2
};

const BMG: Device = Device {
    name: "bmg",
    ocloc_name: "bmg",
    finalizer_platform: "Xe2",
    packed_float_immediates: false,
    pause_counter: true,
    hardware_id_bits: &[0..3, 4..7, 8..10, 11..16],
    dpas_denormal_control: true,
    lsc_immediate_offsets: true,
    cache_controls: XE2_CACHE_CONTROLS,
    units: &[Unit::TypedLsc, Unit::Sampler],
    paired_surfaces: true,
    legacy_messages: false,
    unaligned_svm_blocks: false,
    slm_oword_messages: false,
    legacy_atomics_16: false,
    ..PVC
};

const LNL: Device = Device { name: "lnl", ocloc_name: "lnl", ..BMG };

const PTL: Device = Device {
    name: "ptl",
    ocloc_name: "ptl",
    finalizer_platform: "Xe3",
    register_counts: &[32, 64, 96, 128, 160, 192, 256],
    hf8: true,
    hardware_id_bits: &[0..7, 8..12, 14..18],
    ..BMG
};

static DEVICES: [Device; 8] = [SKL, TGLLP, DG2, MTL, PVC, BMG, LNL, PTL];
