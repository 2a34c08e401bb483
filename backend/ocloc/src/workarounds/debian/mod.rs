//! What only the finalizer of Debian 12 gets wrong.

mod masks;
mod regions;

use genx_visa::{Device, Kernel, Operation};

use super::{expand, flags};
use crate::quirks::Quirks;

pub(super) fn steer(body: &mut Kernel, device: &Device) {
    masks::compare_against_the_selection(body);
    expand(body, masks::select_before_narrowing);
    regions::keep_from_overlapping(body);
    if device.grf_bytes == 64 {
        expand(body, |body, instruction| {
            masks::compare_narrow_lanes_in_reverse(body, instruction);
            masks::mask_pairs_as_dwords(body, instruction).unwrap_or_default()
        });
        expand(body, |body, instruction| masks::mask_doubles_by_selecting(body, instruction, device));
        regions::pack_before_shifting(body, device);
        expand(body, regions::read_indirect_qwords_as_dwords);
    }
    let branches =
        |operation: &Operation| matches!(operation, Operation::Jump(_) | Operation::Goto(_) | Operation::Switch { .. });
    if Quirks::of(device).guards_unmasked_code && body.instructions.iter().any(|each| branches(&each.operation)) {
        expand(body, masks::select_by_moves);
        // It drops the negation of a flag that it guards.
        flags::replace_negations(body, |_| true);
    }
}
