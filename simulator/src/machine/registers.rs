//! Where each register is in a thread's bytes.

use std::ops::Range;

use genx_isa::File;

pub(super) const FLAGS: usize = 0;
/// Holds the outcome of a comparison within one instruction.
pub(super) const SPARE_FLAG: usize = 24;
pub(super) const ADDRESSES: usize = 32;
/// From here to the accumulators, the hardware has filled the registers when a thread starts.
pub(super) const CONTROL: usize = 64;
pub(super) const STATE: usize = 96;
pub(super) const CHANNEL_ENABLE: usize = 128;
const MESSAGE: usize = 160;
pub(super) const TIMESTAMP: usize = 224;
pub(super) const ACCUMULATORS: usize = 256;
/// For each dword of the accumulators, all 64 bits of the integer that it holds.
pub(super) const WIDE_ACCUMULATORS: usize = ACCUMULATORS + 16 * 64;
/// For each `mme`, a word for each lane: the power of two that its value is to be multiplied by.
pub(super) const EXPONENTS: usize = WIDE_ACCUMULATORS + 16 * 128;
/// Each holds 32 lanes of a value within one instruction.
pub(super) const TEMPORARIES: usize = EXPONENTS + 8 * 64;
pub(super) const TEMPORARY_BYTES: usize = 32 * 8;
pub(super) const GENERAL: usize = TEMPORARIES + 8 * TEMPORARY_BYTES;

/// The bytes of a file, given how many the general registers have. `None` if the simulator lacks it.
pub(super) fn bytes_of(file: File, general_bytes: usize) -> Option<Range<usize>> {
    Some(match file {
        File::General => GENERAL..GENERAL + general_bytes,
        File::Flag => FLAGS..FLAGS + 16,
        File::Address => ADDRESSES..CONTROL,
        File::Control => CONTROL..STATE,
        File::State => STATE..CHANNEL_ENABLE,
        File::ChannelEnable => CHANNEL_ENABLE..MESSAGE,
        File::Message => MESSAGE..TIMESTAMP,
        File::Timestamp => TIMESTAMP..ACCUMULATORS,
        File::Accumulator => ACCUMULATORS..WIDE_ACCUMULATORS,
        _ => return None,
    })
}

/// The 64 bits from the dword that has the flag's `bit` on, and that bit's place in them.
pub(super) fn flag_window(bit: usize) -> (usize, u32) {
    (bit / 32 * 4, bit as u32 % 32)
}
