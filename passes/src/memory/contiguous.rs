//! Finds the gathers, scatters and masked accesses that cover consecutive elements.

use std::ops::Range;

use genx_dialects::{
    Access, Function, Literal,
    ir::{Builder, Op, Result},
};

use crate::{
    access::{
        address::{Sum, advance},
        transfer::{Transfer, supersede},
    },
    analysis::{alignment::Alignments, cfg::Cfg},
    marks::take_assumption,
    planning::chunks::alignment_at,
};

pub fn run<'c>(function: Function<'c>, b: &Builder<'c>) -> Result<'c> {
    let alignments = Alignments::of(function, &Cfg::of(function));
    for op in function.ops() {
        merge_lanes(op, b, &alignments);
    }
    for op in function.ops() {
        drop_constant_mask(op, b);
    }
    Ok(())
}

fn merge_lanes<'c>(op: Op<'c>, b: &Builder<'c>, alignments: &Alignments<'c>) -> Option<()> {
    let transfer = Transfer::of(op).filter(|transfer| !transfer.is_contiguous() && !transfer.access.is_volatile)?;
    let sum = Some(Sum::of(transfer.address, alignments)).filter(Sum::has_uniform_terms)?;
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
        // What is promised of the enabled lanes' addresses holds for the first only up to an element's size.
        let access = Access { align: alignment_at(transfer.access.align, shape.element.bytes()), ..transfer.access };
        supersede(b, op, Transfer { access, address: first(), ..transfer }.build(b));
    } else if has_step(0) && is_unmasked && !transfer.is_store {
        let one = Transfer { address: first(), mask: None, data: None, shape: shape.with_lanes(1), ..transfer };
        b.replace(op, b.splat(one.build(b)?, shape.lanes));
    }
    Some(())
}

/// Narrows an access to the one run of lanes that its mask enables.
fn drop_constant_mask<'c>(op: Op<'c>, b: &Builder<'c>) -> Option<()> {
    let transfer = Transfer::of(op)?;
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
    let loaded = Transfer { access, address, mask: None, shape: shape.with_lanes(lanes), data, ..transfer }.build(b);
    supersede(b, op, loaded.map(|loaded| b.insert(others(), loaded, start)));
    Some(())
}

fn enabled_run(mask: &Literal) -> Option<Range<u32>> {
    let start = mask.lanes().take_while(|&bit| bit == 0).count();
    let end = start + mask.lanes().skip(start).take_while(|&bit| bit == 1).count();
    mask.lanes().skip(end).all(|bit| bit == 0).then_some(start as u32..end as u32)
}
