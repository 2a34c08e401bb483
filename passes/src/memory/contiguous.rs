//! Finds the gathers, scatters and masked accesses that cover consecutive elements.

use std::ops::Range;

use genx_visa::Owners;

use crate::{
    access::{
        address::{Sum, advance},
        transfer::{Transfer, supersede},
    },
    marks::{for_part, take_assumption},
    pass::Facts,
    planning::chunks::alignment_at,
    prelude::*,
};

pub const PASS: Pass = Pass {
    name: "genx-find-contiguous",
    summary: "Turn gathers, scatters and constant masks that cover consecutive elements into plain accesses",
    options: &[],
    run: |context| {
        pass::require_imported(context)?;
        pass::walk_with(context, ADDRESSES, |_| ())?;
        pass::walk(context, MASKS)
    },
};

optimizations! {
    static ADDRESSES(&Facts<'c, ()>) = {
        "merge-lanes": Transfer["genx.gather", "genx.scatter"] => merge_lanes,
    }

    /// A walk of its own, so that it sees the merged accesses too.
    static MASKS() = {
        "drop-constant-mask": Transfer => drop_constant_mask,
    }
}

fn merge_lanes<'c>(op: Op<'c>, transfer: Transfer<'c>, b: &Builder<'c>, facts: &Facts<'c, ()>) -> Option<()> {
    if transfer.is_contiguous() || transfer.access.is_volatile {
        return None;
    }
    let sum = Some(Sum::of(transfer.address, facts.alignments())).filter(Sum::has_uniform_terms)?;
    let has_step = |step: u32| sum.constants.windows(2).all(|pair| pair[1].wrapping_sub(pair[0]) == step.into());
    let shape = transfer.shape;
    let first = || {
        // Beside the vector, which may have been hoisted from a loop.
        let address = sum.lane(0).build(b.after_value(transfer.address));
        b.before(op);
        address
    };
    let is_unmasked = transfer.mask.is_none_or(|mask| mask.splat_bits() == Some(1));
    if has_step(shape.element.bytes()) {
        // What is known of the enabled lanes' addresses holds for the first only up to an element's size.
        let access = Access { align: alignment_at(transfer.access.align, shape.element.bytes()), ..transfer.access };
        supersede(b, op, Transfer { access, address: first(), ..transfer }.build(b));
        return Some(());
    }
    (has_step(0) && is_unmasked && !transfer.is_store).then(|| {
        let one = Transfer { address: first(), mask: None, data: None, shape: shape.with_lanes(1), ..transfer };
        supersede(b, op, for_part(b, |_| Owners::Every, || one.build(b)).map(|loaded| b.splat(loaded, shape.lanes)));
    })
}

/// Narrows an access to the one run of lanes that its mask enables.
fn drop_constant_mask<'c>(op: Op<'c>, transfer: Transfer<'c>, b: &Builder<'c>) -> Option<()> {
    let Range { start, end } = enabled_run(&transfer.mask?.literal()?)?;
    let (shape, lanes, mut access) = (transfer.shape, end - start, transfer.access);
    if start > 0 {
        take_assumption(b, op);
    }
    b.before(op);
    let others = || transfer.data.unwrap_or_else(|| b.undef(shape));
    if lanes == 0 {
        supersede(b, op, (!transfer.is_store).then(others));
        return Some(());
    }
    let address = if transfer.is_contiguous() {
        access.align = alignment_at(access.align, start * shape.element.bytes());
        advance(b, transfer.address, start * shape.element.bytes())
    } else {
        b.slice(transfer.address, start, lanes)
    };
    let data = transfer.is_store.then(|| b.slice(others(), start, lanes));
    let run = Transfer { access, address, mask: None, shape: shape.with_lanes(lanes), data, ..transfer };
    let loaded = for_part(b, |owners| owners.from_lane(start), || run.build(b));
    supersede(b, op, loaded.map(|loaded| b.insert(others(), loaded, start)));
    Some(())
}

fn enabled_run(mask: &Literal) -> Option<Range<u32>> {
    let start = mask.lanes().take_while(|&bit| bit == 0).count();
    let end = start + mask.lanes().skip(start).take_while(|&bit| bit == 1).count();
    mask.lanes().skip(end).all(|bit| bit == 0).then_some(start as u32..end as u32)
}
