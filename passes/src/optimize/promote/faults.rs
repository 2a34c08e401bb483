//! Accesses whose address alone shows that they are wrong. In registers they may leave no instruction to check.

use genx_dialects::genx::SyncOp;
use genx_visa::Mark;

use super::place::BASE;
use crate::{
    access::{address::Sum, transfer::Transfer},
    analysis::alignment::Alignments,
    marks::marked,
    prelude::*,
};

/// Marks this place if `transfer` surely leaves its array of `bytes` or is misaligned, and takes back a false alignment.
/// The place may never be reached, so it is for the simulator to report.
pub fn mark<'c>(transfer: Transfer<'c>, bytes: u32, alignments: &Alignments<'c>, b: &Builder<'c>) -> Transfer<'c> {
    let sum = Sum::of(transfer.address, alignments).plus(-BASE);
    let size = i64::from(if transfer.is_contiguous() { transfer.shape } else { transfer.shape.with_lanes(1) }.bytes());
    // Only the store that fills a table is longer than its array, since it writes whole lanes.
    let size = if transfer.is_contiguous() { size.min(bytes.into()) } else { size };
    let offsets = || sum.constants.iter().copied().filter(|_| transfer.mask.is_none());

    let outside = offsets().find(|offset| sum.is_constant() && !(0..=i64::from(bytes) - size).contains(offset));
    let known = transfer.access.align.min(sum.terms_multiple(alignments));
    let misaligned = offsets().find(|offset| offset % i64::from(known) != 0);
    let faults = [
        outside.map(|offset| Mark::Outside { offset, bytes }),
        misaligned.map(|_| Mark::Misaligned { multiple: transfer.access.align }),
    ];
    for fault in faults.into_iter().flatten() {
        marked(b, [fault], || b.op(genx::Sync { kind: SyncOp::SchedulingFence, inputs: vec![] }));
    }
    let align = if misaligned.is_some() { 1 } else { transfer.access.align };
    Transfer { access: Access { align, ..transfer.access }, ..transfer }
}
