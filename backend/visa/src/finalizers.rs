//! What Intel's finalizers do not read, and so the text of vISA cannot say.

use crate::Device;

/// In bytes. The finalizer keeps a symbol in 1024 bytes, and Debian 12's writes past them.
pub const LONGEST_SYMBOL: usize = 1000;

/// Mnemonics and address models.
const WORDS: &str = "FILE LOC acos add add3 addc addr_add and arg asin asr atan avg avs barrier bfe bfi bfrev breakpoint \
    bss bti call cbit cmp cos div divm dp2 dp3 dp4 dp4a dph dword_atomic exp faddr fbh fbl fcall fccall fcvt fence_global \
    fence_local fence_sw flat frc fret gather gather4_scaled gather4_typed gather_scaled goto ifcall inv invm jmp line \
    load load_2dms_w load_3d load_l load_lz load_mcs lod log lrp lzd mad madw max media_ld media_st min mod mov movs mul \
    mulh not or plane pow qw_gather qw_scatter resinfo ret rndd rnde rndu rndz rol ror rsqrt rsqtm rt_write_3d sad2 \
    sad2add sample sample4 sampleinfo sampler_cache_flush scatter scatter4_scaled scatter4_typed scatter_scaled sel setp \
    shfl_idx4 shl shr sigm sin sqrt sqrtm srnd ss subb surf switchjmp tanh typed_atomic urb_write_3d wait xor yield";

/// How the mnemonics of the large families start.
const STARTS: [&str; 8] = ["AVS_", "lsc_", "oword_", "raw_send", "sample_", "sample4_", "svm_", "vme_"];

/// Whether `name` may be a keyword. With an underscore before it, none is.
pub fn is_reserved(name: &str) -> bool {
    WORDS.split_whitespace().any(|word| word == name) || STARTS.iter().any(|start| name.starts_with(start))
}

/// Whether `svm_block_ld.unaligned` can be written. skl and tgllp have it, but Debian 12's finalizer cannot read it.
pub fn reads_unaligned_svm_blocks(device: &Device) -> bool {
    device.legacy_messages && !matches!(device.name, "skl" | "tgllp")
}
