//! Which messages a device has.

use genx_dialects::{AtomicOp, Element, Space};
use genx_visa::Device;

/// The data of one LSC message fits in this many registers.
pub const MAX_DATA_REGISTERS: u32 = 8;

/// Whether accesses become legacy messages, for want of LSC.
pub fn needs_legacy(device: &Device) -> bool {
    device.lsc_max_lanes.is_none()
}

/// The size of the widest element that a message with an address per lane moves.
pub fn widest_element(is_legacy: bool, space: Space) -> u32 {
    if is_legacy && space.address() == Element::I32 { 4 } else { 8 }
}

/// The size of the widest element that such a message moves at a multiple of `align`. LSC takes a dword anywhere.
pub fn widest_at(device: &Device, space: Space, align: u32) -> u32 {
    let is_legacy = needs_legacy(device);
    widest_element(is_legacy, space).min(if is_legacy { align } else { align.max(4) })
}

/// The alignment that a legacy block message needs, if the device has one.
pub fn legacy_block_alignment(device: &Device, space: Space, is_store: bool) -> Option<u32> {
    let is_slm = space == Space::Slm;
    let takes_dwords = !is_store && (is_slm || genx_visa::reads_unaligned_svm_blocks(device));
    (!is_slm || device.slm_oword_messages).then_some(if takes_dwords { 4 } else { 16 })
}

/// Whether one message does `update` on elements of `bytes` bytes. Floats of two bytes are `f16`.
pub fn has_atomic(device: &Device, is_legacy: bool, update: AtomicOp, space: Space, bytes: u32) -> bool {
    use AtomicOp::*;
    let (adds_floats, is_slm) = (matches!(update, Fadd | Fsub), space == Space::Slm);
    let is_svm = space.address() == Element::I64;
    match (is_legacy, bytes) {
        (_, 1) => false,
        (true, _) if adds_floats || update == Load => false,
        (true, 2) => {
            let is_refused = !is_svm && (update.is_float() || matches!(update, Smin | Smax | CompareExchange));
            device.legacy_atomics_16 && !is_refused
        }
        (true, 4) => true,
        (true, _) => is_svm && !update.is_float(),
        (false, 2) => !adds_floats,
        (false, 4) => !(adds_floats && is_slm),
        (false, _) if is_slm => update == CompareExchange && device.slm_atomic_cas64,
        (false, _) => !update.is_float() || (adds_floats && device.atomic_add_f64),
    }
}

/// Whether an LSC message on elements of `bytes` bytes adds `offset` for free: a signed 20-bit field, of whole dwords.
pub fn is_immediate_offset(device: &Device, offset: i64, bytes: u32) -> bool {
    device.lsc_immediate_offsets && (-1 << 19..1 << 19).contains(&offset) && offset % i64::from(bytes.max(4)) == 0
}
