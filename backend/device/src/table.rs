//! The devices, each as its predecessor with what differs.

use crate::{Cache, CacheControls, Caching, Device, Fp64, Generation, Int64, Unit};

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
    product: None,
    generation: Generation::Gen9,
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
    byte_alu: true,
    long_byte_regions: true,
    qword_regions: true,
    multi_address_bytes: true,
    dpas_lanes: None,
    dpas_denormal_control: false,
    lsc_max_lanes: None,
    lsc_immediate_offsets: false,
    waits_to_overwrite_payloads: false,
    block_2d: false,
    atomic_add_f64: false,
    slm_atomic_cas64: false,
    cache_controls: CacheControls { load: &[], store: &[], atomic: &[] },
    units: &[Unit::DataPort, Unit::Sampler, Unit::MediaSampler, Unit::Video],
    half_sampler_parameters: false,
    legacy_messages: true,
    slm_oword_messages: false,
    slm_fence: false,
    slm_qword_messages: false,
    legacy_atomics_16: false,
};

const TGLLP: Device = Device {
    name: "tgllp",
    generation: Generation::XeLp,
    max_threads_per_group: 64,
    fused_eus: true,
    int64: Int64::Emulated,
    fp64: Fp64::None,
    ieee_divide_sqrt: false,
    rotate: true,
    qword_regions: false,
    dp4a: true,
    vector_arithmetic: false,
    units: &[Unit::DataPort, Unit::Sampler, Unit::MediaSampler],
    half_sampler_parameters: true,
    slm_oword_messages: true,
    slm_fence: true,
    legacy_atomics_16: true,
    ..SKL
};

const DG2: Device = Device {
    name: "dg2",
    generation: Generation::XeHpg,
    register_counts: &[128, 256],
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
    slm_qword_messages: true,
    payload_in_memory: true,
    ..TGLLP
};

const MTL: Device = Device {
    name: "mtl",
    generation: Generation::XeLpg,
    fp64: Fp64::DivideSqrtEmulated,
    bf16_conversion: false,
    dpas_lanes: None,
    ..DG2
};

const PVC: Device = Device {
    name: "pvc",
    generation: Generation::XeHpc,
    grf_bytes: 64,
    slm_bytes: 128 << 10,
    mask_offset_step: 8,
    fused_eus: false,
    int64: Int64::Partial,
    fp64: Fp64::Native,
    ieee_divide_sqrt: true,
    byte_alu: false,
    long_byte_regions: false,
    multi_address_bytes: false,
    dpas_lanes: Some(16),
    lsc_max_lanes: Some(32),
    math_macros: true,
    narrow_floats: true,
    named_barriers: true,
    pause_counter: false,
    hardware_id_bits: &[0..3, 4..6, 8..15],
    waits_to_overwrite_payloads: true,
    block_2d: true,
    atomic_add_f64: true,
    slm_atomic_cas64: true,
    units: &[Unit::DataPort],
    ..DG2
};

const BMG: Device = Device {
    name: "bmg",
    generation: Generation::Xe2,
    packed_float_immediates: false,
    pause_counter: true,
    hardware_id_bits: &[0..3, 4..7, 8..10, 11..16],
    dpas_denormal_control: true,
    lsc_immediate_offsets: true,
    waits_to_overwrite_payloads: false,
    cache_controls: XE2_CACHE_CONTROLS,
    units: &[Unit::TypedLsc, Unit::Sampler],
    legacy_messages: false,
    slm_oword_messages: false,
    legacy_atomics_16: false,
    ..PVC
};

const LNL: Device = Device { name: "lnl", ..BMG };

const PTL: Device = Device {
    name: "ptl",
    generation: Generation::Xe3,
    register_counts: &[32, 64, 96, 128, 160, 192, 256],
    hf8: true,
    hardware_id_bits: &[0..7, 8..12, 14..18],
    ..BMG
};

pub(crate) static DEVICES: [Device; 8] = [SKL, TGLLP, DG2, MTL, PVC, BMG, LNL, PTL];
