//! Atomic updates, in one step or as a loop.

use super::reductions::Combiner;
use crate::import::core::prelude::*;

/// Where one value is, or each lane of one.
#[derive(Clone, Copy)]
pub struct Pointee<'c> {
    pub space: Space,
    pub address: Value<'c>,
}

impl<'c> Pointee<'c> {
    /// Refuses what no atomic access can move.
    pub fn holding(self, s: &Site<'_, 'c>, shape: Shape) -> Result<'c, Self> {
        let fits = shape.lanes == self.address.shape().lanes && !shape.is_mask();
        s.support(fits, format_args!("an atomic access to {shape} is not supported")).map(|()| self)
    }

    pub fn atomic(
        self,
        s: &Site<'_, 'c>,
        update: AtomicOp,
        inputs: &[Value<'c>],
        shape: Shape,
    ) -> Result<'c, Value<'c>> {
        Ok(self.holding(s, shape)?.build(s.b, update, inputs.to_vec(), shape, None))
    }

    fn build(
        self,
        b: &Builder<'c>,
        update: AtomicOp,
        inputs: Vec<Value<'c>>,
        shape: Shape,
        mask: Option<Value<'c>>,
    ) -> Value<'c> {
        b.value(genx::Atomic { update, space: self.space, address: self.address, inputs, mask }, shape)
    }
}

/// The update that has this `name`.
pub fn update<'c>(
    s: &Site<'_, 'c>,
    name: Option<&str>,
    place: Pointee<'c>,
    input: Value<'c>,
    mask: Option<Value<'c>>,
) -> Result<'c, Value<'c>> {
    let (b, shape, name) = (s.b, input.shape(), name.ok_or_else(|| s.unsupported("this update is not supported"))?);
    if let Some(update) = AtomicOp::from_keyword(name) {
        let fits = update == AtomicOp::Exchange || update.is_float() == shape.element.is_float();
        s.require(fits, format_args!("this update does not apply to {}", shape.element))?;
        return Ok(place.holding(s, shape)?.build(b, update, vec![input], shape, mask));
    }
    let combiner = Combiner::named(s, name);
    let updated = |old| match (&combiner, name) {
        (Ok(combiner), _) => combiner.combine(old, input),
        (_, "nand") => b.not(b.and(old, input)),
        (_, "uinc_wrap") => {
            b.select(b.icmp(IntRelation::Uge, old, input), b.int(shape, 0), b.alu_by(AluOp::Add, old, 1))
        }
        (_, "udec_wrap") => b.alu(AluOp::Umin, &[b.alu_by(AluOp::Sub, old, 1), input]),
        _ => b.select(b.icmp(IntRelation::Uge, old, input), b.sub(old, input), old),
    };
    retry(b, place.holding(s, shape)?, shape, mask, |old| Ok(updated(old)))
}

/// What the hardware can't do in one step is tried again until no other thread or lane has come between.
pub fn retry<'c>(
    b: &Builder<'c>,
    place: Pointee<'c>,
    shape: Shape,
    mask: Option<Value<'c>>,
    updated: impl FnOnce(Value<'c>) -> Result<'c, Value<'c>>,
) -> Result<'c, Value<'c>> {
    let bits = shape.with_element(shape.element.as_integer());
    // A lane that a branch has turned off must not count as one that has yet to succeed.
    let mask = mask.map(|own| b.and(own, b.value(genx::ActiveLanes {}, own.shape())));
    let (first, mut outcome) = (place.build(b, AtomicOp::Load, vec![], bits, mask), Ok(()));
    let [old, _] = b.repeat([first, mask.unwrap_or_else(|| b.int(bits.mask(), 1))], |[expected, pending]| {
        let new = updated(b.bitcast(expected, shape.element)).map_err(|error| outcome = Err(error)).unwrap_or(expected);
        let (inputs, mask) = (vec![expected, b.bitcast(new, bits.element)], mask.map(|_| pending));
        let found = place.build(b, AtomicOp::CompareExchange, inputs, bits, mask);
        let seen = mask.map_or(found, |pending| b.select(pending, found, expected));
        let differs = b.icmp(IntRelation::Ne, seen, expected);
        // A lane that is off has loaded nothing, so what it compares is undefined.
        let failed = mask.map_or(differs, |pending| b.and(pending, differs));
        ([seen, failed], if mask.is_some() { b.vote(VoteOp::Any, failed) } else { failed })
    });
    outcome.map(|()| b.bitcast(old, shape.element))
}
