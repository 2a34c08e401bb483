//! The region of an array's vector that an access touches.

use crate::{
    access::{address::Sum, data, transfer::Transfer},
    analysis::alignment::Alignments,
    idioms::keeps_low_dword,
    prelude::*,
};

/// The address that a promoted array pretends to have. Addresses in it still compare as they did, and their low 16
/// bits are the distance from its start.
pub const BASE: i64 = 1 << 20;

/// How many ops of an address are redone in 32 bits.
const NARROWING_DEPTH: u32 = 8;

pub struct ArrayAccess<'c> {
    transfer: Transfer<'c>,
    /// The region counts in these: the access's elements, or parts of them if it may be misaligned.
    unit: Element,
    region: Region,
    index: Option<Value<'c>>,
}

impl<'c> ArrayAccess<'c> {
    pub fn of(transfer: Transfer<'c>, vector: Shape, alignments: &Alignments<'c>, b: &Builder<'c>) -> Self {
        let element = data::stored_element(transfer.shape.element);
        let unit = data::grain(element, [alignments.multiple(transfer.address).max(transfer.access.align)]);
        let place = Self { transfer, unit, region: Region::run(0, element.bytes() / unit.bytes()), index: None };
        let sum = Sum::of(transfer.address, alignments);
        match place.as_one_region(&sum, vector, alignments, b) {
            Some((region, index)) => Self { region, index, ..place },
            None => Self { index: Some(place.index_per_lane(b)), ..place },
        }
    }

    pub fn load(&self, vector: Value<'c>, b: &Builder<'c>) -> Value<'c> {
        let Self { transfer: Transfer { shape, mask, data: passthru, .. }, unit, region, index } = *self;
        let units = b.value(genx::Read { source: b.bitcast(vector, unit), region, index }, unit.vector(self.units()));
        let loaded = data::from_stored(b, units, shape.element);
        mask.zip(passthru).map_or(loaded, |(mask, passthru)| b.select(mask, loaded, passthru))
    }

    /// The vector after the store.
    pub fn store(&self, vector: Value<'c>, b: &Builder<'c>) -> Value<'c> {
        let Self { transfer: Transfer { shape, mask, data: value, .. }, unit, region, index } = *self;
        let part = b.bitcast(data::to_stored(b, value.expect("a store has a value")), unit);
        let mask = mask.map(|mask| data::repeat_lanes(b, mask, self.units() / shape.lanes));
        let base = b.bitcast(vector, unit);
        b.bitcast(b.value(genx::Write { base, part, region, index, mask }, base.shape()), vector.shape().element)
    }

    fn units(&self) -> u32 {
        self.transfer.shape.bytes() / self.unit.bytes()
    }

    /// A region with at most one index. Lanes that are masked off may point anywhere, so then it must be constant.
    fn as_one_region(
        &self,
        sum: &Sum<'c>,
        vector: Shape,
        alignments: &Alignments<'c>,
        b: &Builder<'c>,
    ) -> Option<(Region, Option<Value<'c>>)> {
        if !sum.has_uniform_terms() || (self.transfer.mask.is_some() && !sum.is_constant()) {
            return None;
        }
        let (size, units) = (i64::from(self.unit.bytes()), self.units());
        let fits = |region: &Region| region.end(units) * size as u64 <= vector.bytes().into();
        let in_units = |bytes: i64| u16::try_from(bytes / size).ok().filter(|_| bytes % size == 0).map(u32::from);
        let per_address = units / sum.constants.len() as u32;
        let starts = sum.constants.iter().map(|constant| in_units(constant.wrapping_sub(sum.constants[0])));
        let elements: Vec<_> =
            starts.collect::<Option<Vec<_>>>()?.into_iter().flat_map(|start| start..start + per_address).collect();
        let pattern = Region::fit(&elements)
            .filter(|region| fits(region) && (!self.transfer.is_store || region.is_injective(units)))?;

        let first = sum.lane(0);
        let moved =
            in_units(first.constants[0].wrapping_sub(BASE)).map(|offset| Region { offset, ..pattern }).filter(fits);
        if sum.is_constant() {
            return Some((moved?, None));
        }
        let (region, rest) = match moved.filter(|_| first.terms_multiple(alignments) >= self.unit.bytes()) {
            Some(region) => (region, -first.constants[0]),
            None => (pattern, -BASE),
        };
        Some((region, Some(to_index(first.plus(rest).build(b), b))))
    }

    /// An index for each element. Those that are masked off go to the start of the array.
    fn index_per_lane(&self, b: &Builder<'c>) -> Value<'c> {
        let Transfer { address, shape, mask, .. } = self.transfer;
        let mut index = to_index(address, b);
        if self.transfer.is_contiguous() {
            index = b.splat(index, shape.lanes);
            index = b.add(index, b.steps(index.shape(), shape.element.bytes().into()));
        }
        mask.map_or(index, |mask| b.select(mask, index, b.int(index.shape(), 0)))
    }
}

fn to_index<'c>(address: Value<'c>, b: &Builder<'c>) -> Value<'c> {
    b.cast(CastOp::Trunc, narrow(address, NARROWING_DEPTH, b), Element::I16)
}

/// The low half of a 64-bit integer, computed without 64-bit arithmetic where it can be.
fn narrow<'c>(value: Value<'c>, depth: u32, b: &Builder<'c>) -> Value<'c> {
    let low = |input| narrow(input, depth - 1, b);
    match value.definition().filter(|_| depth > 0).map(|op| op.view()) {
        Some(View::Alu(alu)) if keeps_low_dword(&alu) => b.alu(alu.kind, &[low(alu.inputs[0]), low(alu.inputs[1])]),
        Some(View::Cast(genx::Cast { kind: kind @ (CastOp::Zext | CastOp::Sext), input })) => {
            b.resize(kind, input, Element::I32)
        }
        Some(View::Read(genx::Read { source, region, index: None })) => {
            b.read(low(source), region, value.shape().lanes)
        }
        _ => b.cast(CastOp::Trunc, value, Element::I32),
    }
}
