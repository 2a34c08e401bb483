//! Widens stores to aligned windows, since L1 keeps a store only if it fills them.
//!
//! The bytes around the store are loaded and stored again, which is sound only where no other thread writes.

use std::ops::Range;

use genx_dialects::{
    Access, CachePolicy, Function, View,
    ir::{Builder, Op, Result},
};
use genx_visa::Mark;

use super::bounds::marked_bytes;
use crate::{
    access::{
        address::{Sum, advance},
        data,
        transfer::Transfer,
    },
    analysis::{alignment::Alignments, cfg::Cfg},
    marks::{edit_marks, mark, take_assumption},
};

const WINDOW: u32 = 16;

pub fn run<'c>(function: Function<'c>, b: &Builder<'c>) -> Result<'c> {
    let alignments = Alignments::of(function, &Cfg::of(function));
    for op in function.ops() {
        let is_plain = |store: &Transfer| store.is_contiguous() && store.mask.is_none() && !store.access.is_volatile;
        if let Some(store) = Transfer::of(op).filter(|transfer| transfer.is_store && is_plain(transfer))
            && let Some(padding) = claim_padding(op, &store, b, &alignments)
        {
            take_assumption(b, op);
            widen(op, store, padding, b.before(op));
        }
    }
    Ok(())
}

/// Bytes before and after a store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Padding {
    left: u32,
    right: u32,
}

impl Padding {
    /// For `bytes` bytes at `offset` from an aligned address, if `room` bytes from there are the thread's own.
    fn plan(offset: u32, bytes: u32, room: u32) -> Option<Self> {
        let end = offset.checked_add(bytes).filter(|&end| end <= room)?;
        let right =
            end.checked_next_multiple_of(WINDOW).filter(|&padded| padded <= room).map_or(0, |padded| padded - end);
        Some(Self { left: offset % WINDOW, right }).filter(|padding| padding.left + padding.right > 0)
    }

    /// The parts of the widened store that are loaded first.
    fn loads(self, bytes: u32) -> Vec<Range<u32>> {
        let total = self.left + bytes + self.right;
        if total <= WINDOW || (total == 2 * WINDOW && self.left > 0 && self.right > 0) {
            return Vec::from_iter(Some(0..total));
        }
        let sides = [(self.left, 0..WINDOW), (self.right, total - WINDOW..total)];
        sides.into_iter().filter(|(padding, _)| *padding > 0).map(|(_, window)| window).collect()
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn padding_fills_windows_inside_the_region_and_is_all_loaded() {
        for (offset, bytes) in (0..48).flat_map(|offset| (1..100).map(move |bytes| (offset, bytes))) {
            let end: u32 = offset + bytes;
            assert_eq!(Padding::plan(offset, bytes, end - 1), None);
            for room in end..end + 20 {
                let padding = Padding::plan(offset, bytes, room).unwrap_or(Padding { left: 0, right: 0 });
                let Padding { left, right } = padding;
                assert!(
                    left < WINDOW && right < WINDOW && (offset - left).is_multiple_of(WINDOW) && end + right <= room
                );
                assert_eq!((end + right).is_multiple_of(WINDOW), end.next_multiple_of(WINDOW) <= room);
                let (loads, total) = (padding.loads(bytes), left + bytes + right);
                assert!(loads.iter().all(|load| !load.is_empty() && load.start % WINDOW == 0 && load.end <= total));
                assert!((0..left).chain(left + bytes..total).all(|byte| loads.iter().any(|load| load.contains(&byte))));
            }
        }
    }
}
