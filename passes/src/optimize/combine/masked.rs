//! A masked load leaves the other lanes as they were, which saves a choice between the two.

use crate::{access::transfer::Transfer, prelude::*};

pub fn load_over<'c>(_: Op, select: genx::Select<'c>, b: &Builder<'c>) -> Option<Value<'c>> {
    let genx::Select { condition, on_true: loaded, on_false: other } = select;
    let op = loaded.definition().filter(|_| loaded.sole_use().is_some())?;
    let load = Transfer::of(op).filter(|load| load.mask == Some(condition) && load.data.is_none())?;
    let is_earlier = other.block() == op.block() && other.definition().is_none_or(|it| it.is_before(op));
    // Bytes and words would have to be spread out first.
    let fits = load.shape.lanes > 1 && load.shape.element.bytes() >= 4 && (is_earlier || other.literal().is_some());
    fits.then(|| {
        let b = b.before(op).locate(op.location());
        let data = Some(other.literal().map_or(other, |literal| b.constant(literal)));
        let merged = Transfer { data, ..load }.build(b).expect("a load has a result");
        b.replace(op, merged);
        merged
    })
}
