//! Widens stores to aligned windows, since L1 keeps a store only if it fills them.
//!
//! The bytes around the store are loaded and stored again, which is sound only where no other thread writes.

use std::ops::Range;

use genx_dialects::CachePolicy;
use genx_visa::Mark;

use crate::{
    access::{
        address::{Sum, advance},
        bounds::marked_bytes,
        data,
        transfer::Transfer,
    },
    analysis::alignment::Alignments,
    marks::{edit_marks, mark, take_assumption},
    pass::Facts,
    planning::padding::{Padding, WINDOW},
    prelude::*,
};

pub const PASS: Pass = Pass {
    name: "genx-pad-stores",
    summary: "Widen stores to thread-owned memory to aligned 16-byte windows",
    options: &[],
    run: |context| pass::require_imported(context).and_then(|()| pass::walk_with(context, PATTERNS, |_| ())),
};

optimizations! {
    static PATTERNS(&Facts<'c, ()>) = {
        "pad-store": Transfer["genx.store", "genx.scatter"] => pad,
    }
}

fn pad<'c>(op: Op<'c>, store: Transfer<'c>, b: &Builder<'c>, facts: &Facts<'c, ()>) -> Option<()> {
    let is_plain = store.is_contiguous() && store.mask.is_none() && !store.access.is_volatile;
    let padding = is_plain.then(|| claim_padding(op, &store, b, facts.alignments()))??;
    take_assumption(b, op);
    widen(op, store, padding, b.before(op));
    Some(())
}

/// The padding that a store to thread-owned memory lacks. A private array grows to whole windows to make room.
fn claim_padding<'c>(
    op: Op<'c>,
    store: &Transfer<'c>,
    b: &Builder<'c>,
    alignments: &Alignments<'c>,
) -> Option<Padding> {
    let (region, distance) = Sum::of(store.address, alignments).into_region()?;
    let (offset, bytes) = (distance.constants[0], store.shape.bytes());
    match region.view() {
        // Left as it is, the store shows the simulator that its alignment is false.
        _ if offset % i64::from(store.access.align.min(WINDOW)) != 0 => None,
        View::Alloca(array) if distance.terms_multiple(alignments) >= WINDOW => {
            let padding = Padding::plan(offset.rem_euclid(WINDOW.into()) as u32, bytes, u32::MAX)?;
            let size = Some(array.bytes.next_multiple_of(WINDOW)).filter(|&size| i32::try_from(size).is_ok())?;
            let declared = marked_bytes(region).map_or(array.bytes.into(), |bytes| bytes.end);
            let within =
                |left: u32, right: u32| Mark::Part { start: -i64::from(left), end: declared + i64::from(right) };
            edit_marks(b, region, |marks| *marks = vec![within(0, 0)]);
            edit_marks(b, op, |marks| marks.push(within(padding.left, padding.right)));
            b.set_attribute(region, "bytes", size);
            b.set_attribute(region, "align", array.align.max(WINDOW));
            Some(padding)
        }
        View::Own(own) if own.owned.l1 != CachePolicy::Uncached && alignments.multiple(region.result()) >= WINDOW => {
            Padding::plan(offset.try_into().ok().filter(|_| distance.is_constant())?, bytes, own.owned.bytes)
        }
        _ => None,
    }
}

fn widen<'c>(op: Op<'c>, store: Transfer<'c>, padding: Padding, b: &Builder<'c>) {
    let value = data::to_stored(b, store.data.expect("a store has a value"));
    let (bytes, grain) = (store.shape.bytes(), data::grain(value.shape().element, [padding.left, padding.right]));
    let shape_of = |bytes: u32| grain.vector(bytes / grain.bytes());
    let (access, address) =
        (Access { align: WINDOW, ..store.access }, advance(b, store.address, -i64::from(padding.left)));
    let shape = shape_of(padding.left + bytes + padding.right);
    let mut widened = b.undef(shape);
    for Range { start, end } in padding.loads(bytes) {
        let (address, shape) = (advance(b, address, start), shape_of(end - start));
        let load = Transfer { access, address, shape, mask: None, is_store: false, data: None };
        widened = b.insert(widened, load.build(b).expect("a load has a result"), start / grain.bytes());
    }
    let data = Some(b.insert(widened, b.bitcast(value, grain), padding.left / grain.bytes()));
    Transfer { access, address, shape, data, ..store }.build(mark(b, Mark::Padded));
    b.erase(op);
}
