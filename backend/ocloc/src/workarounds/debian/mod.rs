//! What only the finalizer of Debian 12 gets wrong.

mod masks;
mod regions;

use genx_visa::{Alu, Destination, Device, Kernel, Opcode, Operation, Source, Type};

use super::{
    expand, flags,
    folds::read_by,
    operands::{destination_type, is_among, root_of},
};
use crate::quirks::Quirks;

pub(super) fn steer(body: &mut Kernel, device: &Device) {
    masks::compare_against_the_selection(body);
    expand(body, masks::select_before_narrowing);
    regions::keep_from_overlapping(body);
    pin_half_constants(body);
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

/// It puts the bits of a constant into a `mad` of half floats, and converts them as a number. It leaves a saturating move
/// alone.
fn pin_half_constants(body: &mut Kernel) {
    let operands = read_by(
        body,
        |reader, _| matches!(&reader.operation, Operation::Alu(mad @ Alu { opcode: Opcode::Mad, .. }) if destination_type(body, mad) == Some(Type::HF)),
    );
    expand(body, |body, instruction| {
        if let Operation::Alu(copy @ Alu { opcode: Opcode::Mov, .. }) = &mut instruction.operation
            && let (Destination::Region { origin, .. }, Source::Immediate(bits)) =
                (copy.destinations[0], copy.sources[0])
            && bits.ty().is_integer()
            && destination_type(body, copy) == Some(bits.ty())
        {
            copy.saturate |= is_among(root_of(body, origin), &operands);
        }
        vec![]
    });
}
