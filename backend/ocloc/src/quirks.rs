//! How Intel's compiler behaves for each device, where the hardware is not the cause.

use genx_visa::Device;

#[derive(Clone, Copy)]
pub(crate) struct Quirks {
    /// Unless told otherwise, older finalizers lay out a message of up to 8 lanes as one of 16, past the ends of its
    /// operands.
    pub pads_short_messages: bool,
    /// Debian 12's finalizer may be the one that reads the vISA.
    pub is_known_to_debian: bool,
    /// In a branch, the finalizer keeps a fused thread that is off from executing `NoMask` instructions.
    pub guards_unmasked_code: bool,
    /// The finalizer makes a `mul` and a `mach` of a product of dwords into qwords.
    pub splits_wide_products: bool,
    /// The wrapper's own code writes `%cr0`, whatever mode the kernel asks for.
    pub writes_float_mode: bool,
    /// The finalizer gives spills and fills immediate offsets.
    pub has_offsets_in_spills: bool,
}

impl Quirks {
    pub fn of(device: &Device) -> Self {
        Self {
            pads_short_messages: matches!(device.name, "dg2" | "mtl"),
            is_known_to_debian: matches!(device.name, "skl" | "tgllp" | "dg2" | "pvc"),
            guards_unmasked_code: device.name == "tgllp",
            splits_wide_products: !matches!(device.name, "skl" | "tgllp" | "dg2" | "mtl"),
            has_offsets_in_spills: matches!(device.name, "bmg" | "lnl" | "ptl"),
            // It sets the bit that makes `dpas` keep denormals.
            writes_float_mode: device.dpas_denormal_control,
        }
    }
}
