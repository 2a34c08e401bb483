//! What the untyped messages have in common, once their operands have been read.

use crate::{
    access::{
        per_lane::{MessageAction, MessageForm, PerLane},
        request::Request,
    },
    import::core::prelude::*,
};

pub const LOAD: MessageAction = MessageAction::Load { is_volatile: false };

/// `message` as a quad message for the channels in operand number `index`.
pub fn quad<'c>(s: &Site<'_, 'c>, message: Message, index: usize) -> Result<'c, Message> {
    let channels = s.constant(index)? as u32 & 15;
    s.require(channels != 0, "the mask has no channel")?;
    Ok(Message { channels, vector: channels.count_ones(), ..message })
}

/// How the message sees data of the shape `given`: a scattered one takes an element of its own size per lane.
pub fn seen<'c>(s: &Site<'_, 'c>, request: &Request<'c>, given: Shape) -> Result<'c, Shape> {
    let message = request.fields.form.message;
    let (size, lanes) = (message.data.register_bytes(), request.fields.address.shape().lanes * message.vector);
    let fits = !given.is_mask() && given.bytes() == size * lanes;
    s.require(fits, format_args!("the message moves {} bytes, which is not the size of {given}", size * lanes))?;
    let whole = if size == 4 { Element::I32 } else { Element::I64 };
    Ok(if request.is_block || given.element.bytes() == size { given } else { whole.vector(lanes) })
}

fn payload<'c>(s: &Site<'_, 'c>, request: &Request<'c>, value: Value<'c>) -> Result<'c, Value<'c>> {
    Ok(s.b.bitcast(value, seen(s, request, value.shape())?.element))
}

/// Sends a load or an atomic. Its result is a `result`, which has `old` in the lanes that are turned off.
pub fn fetch<'c>(
    s: &Site<'_, 'c>,
    mut request: Request<'c>,
    old: Option<Value<'c>>,
    result: Shape,
) -> Result<'c, Value<'c>> {
    let (shape, mask) = (seen(s, &request, result)?, request.fields.mask);
    let mut given = request.fields.data.iter().copied().chain(old);
    s.require(given.all(|value| value.shape() == result), "the data must have the type of the result")?;
    let mut old = old.filter(|old| mask.is_some() && !old.is_undef()).map(|old| s.b.bitcast(old, shape.element));
    request.fields.data.iter_mut().for_each(|input| *input = s.b.bitcast(*input, shape.element));
    if request.fields.form.action == LOAD && !request.is_block {
        request.fields.data.extend(old.take());
    }
    let found = request.build(s.b, shape).expect("a load or an atomic has a result");
    Ok(s.b.bitcast(old.map_or(found, |old| merge(s, mask, found, old)), result.element))
}

/// `old` in the lanes that `mask` turns off.
pub fn merge<'c>(s: &Site<'_, 'c>, mask: Option<Value<'c>>, new: Value<'c>, old: Value<'c>) -> Value<'c> {
    mask.filter(|_| !old.is_undef()).map_or(new, |mask| s.b.select(mask, new, old))
}

/// Sends a store. The hardware's channels start at the first and have no gap, so each run of them is a message.
pub fn store<'c>(s: &Site<'_, 'c>, request: Request<'c>, value: Value<'c>) -> Result<'c> {
    let value = payload(s, &request, value)?;
    let Request { fields, is_block } = request;
    let send = |message, value: Value<'c>| {
        let fields = PerLane { form: MessageForm { message, ..fields.form }, data: vec![value], ..fields.clone() };
        Request { fields, is_block }.build(s.b, value.shape());
    };
    let (whole, lanes) = (fields.form.message, fields.address.shape().lanes);
    if whole.channels == 0 {
        send(whole, value);
    }
    let mut left = whole.channels;
    while left != 0 {
        let (first, done) = (left.trailing_zeros(), whole.vector - left.count_ones());
        let vector = (left >> first).trailing_ones();
        let (channels, offset) = ((1 << vector) - 1, whole.offset.wrapping_add(4 * first as i32));
        send(Message { vector, channels, offset, ..whole }, s.b.slice(value, done * lanes, vector * lanes));
        left ^= channels << first;
    }
    Ok(())
}
