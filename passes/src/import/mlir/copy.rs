//! `memref.copy`, as loops that move a vector at a time.

use super::{
    accesses::{Dimension, VectorAccess},
    descriptor::{Descriptor, index},
};
use crate::import::core::prelude::*;

const MAX_LANES: u32 = 32;

pub fn copy<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let memrefs = [Descriptor::of(s, 0)?, Descriptor::of(s, 1)?];
    let rank = memrefs[0].sizes.len();
    // A loop runs at least once, so a size that may be 0 needs a mask, as does a last vector that may be cut short.
    let axis = |at: usize| {
        let known = memrefs[0].sizes[at].splat_bits().filter(|&size| size > 0);
        let most = if at + 1 == rank && memrefs[0].element.lanes == 1 { MAX_LANES } else { 1 };
        let size = known.map_or(most, |known| known.min(most.into()) as u32);
        Dimension { size, along: Some(at), is_in_bounds: known.is_some_and(|known| known.is_multiple_of(size.into())) }
    };
    copy_from(s, &memrefs, &(0..rank).map(axis).collect::<Vec<_>>(), vec![]);
    Ok(())
}

/// Copies the elements whose first indices are these.
fn copy_from<'c>(s: &Site<'_, 'c>, memrefs: &[Descriptor<'c>; 2], axes: &[Dimension], indices: Vec<Value<'c>>) {
    let (b, at) = (s.b, indices.len());
    let Some(axis) = axes.get(at) else {
        let [from, to] = memrefs.clone().map(|memref| VectorAccess::along(s, memref, indices.clone(), axes.to_vec()));
        return to.store(from.load(None, None), None);
    };
    let step = |position| copy_from(s, memrefs, axes, [indices, vec![position]].concat());
    if memrefs[0].sizes[at].splat_bits() == Some(axis.size.into()) {
        return step(index(b, 0));
    }
    b.repeat([index(b, 0)], |[position]| {
        step(position);
        let next = b.alu_by(AluOp::Add, position, axis.size.into());
        ([next], b.icmp(IntRelation::Slt, next, memrefs[0].sizes[at]))
    });
}
