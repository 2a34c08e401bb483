//! Where a load or a store goes, as far as is known.

use crate::{
    access::transfer::Transfer,
    idioms::{inputs_of, uniform_source},
    optimize::{addresses::without_constant, loads::Reads},
    prelude::*,
};

/// How many additions an address may be away from its array.
const DEPTH: u32 = 4;

#[derive(Clone, Copy)]
pub struct Place<'c> {
    pub op: Op<'c>,
    pub is_store: bool,
    pub space: Space,
    pub base: Value<'c>,
    pub offset: i64,
    /// How many it takes from there on. `None` if it has a mask, or an address for each lane.
    pub bytes: Option<i64>,
    /// The `genx.slm` that it is in.
    array: Option<Value<'c>>,
    is_read_only: bool,
}

impl<'c> Place<'c> {
    /// `None` for an op that is no plain access.
    pub fn of(op: Op<'c>, reads: &Reads<'c>) -> Option<Self> {
        let transfer @ Transfer { access, address, mask, shape, is_store, .. } = Transfer::of(op)?;
        let (base, offset) = without_constant(address);
        // Private arrays may yet be promoted, by what is known of each access.
        let is_whole = transfer.is_contiguous() && mask.is_none() && !shape.is_mask() && access.space != Space::Private;
        let (bytes, is_read_only) = (is_whole.then(|| shape.bytes().into()), reads.is_invariant(op));
        let place =
            Self { op, is_store, space: access.space, base, offset, bytes, array: array(base, DEPTH), is_read_only };
        (!access.is_volatile).then_some(place)
    }

    /// Whether the order of the two may matter.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        let is_shared = |place: &Self| place.space == Space::Slm;
        let name = |array: Value| array.defined_by::<genx::Slm>().map(|it| it.name);
        let are_apart = self.is_read_only
            || other.is_read_only
            || is_shared(self) != is_shared(other)
            || self.array.zip(other.array).is_some_and(|(own, others)| name(own) != name(others))
            || self
                .distance_to(other)
                .zip(self.bytes.zip(other.bytes))
                .is_some_and(|(distance, (own, others))| distance >= own || distance <= -others);
        (self.is_store || other.is_store) && !are_apart
    }

    pub fn distance_to(&self, other: &Self) -> Option<i64> {
        let distance = || self.base.shape().element.signed(other.offset.wrapping_sub(self.offset) as u64);
        ((self.base, self.space) == (other.base, other.space)).then(distance)
    }
}

fn array(address: Value<'_>, depth: u32) -> Option<Value<'_>> {
    let address = uniform_source(address).map_or(address, |(source, _)| source);
    address.defined_by::<genx::Slm>().map(|_| address).or_else(|| {
        let depth = depth.checked_sub(1)?;
        inputs_of::<2>(AluOp::Add, address)?.into_iter().find_map(|term| array(term, depth))
    })
}
