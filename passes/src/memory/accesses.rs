//! Loads, stores, gathers and scatters become messages.

use std::cell::Cell;

use genx_dialects::{Cache, CachePolicy, DataSize};
use genx_visa::Mark;

use super::check;
use crate::{
    access::{
        address::{Sum, advance},
        data,
        per_lane::{MessageAction, MessageForm, PerLane},
        transfer::{Transfer, supersede},
    },
    analysis::alignment::Alignments,
    marks::{for_part, mark, marked, take_assumption},
    pass::Facts,
    planning::{
        chunks::{Chunk, Run, plan},
        features,
    },
    prelude::*,
};

pub const PASS: Pass = Pass {
    name: "genx-lower-accesses",
    summary: "Turn loads, stores, gathers and scatters into messages",
    options: Target::OPTIONS,
    run: |context| {
        pass::require_imported(context)?;
        pass::walk_for_target(context, PATTERNS)?;
        pass::walk(context, REGIONS)
    },
};

lowerings! {
    static PATTERNS(&Facts<'c>) = {
        "transfer-by-messages": Transfer => lower,
    }

    /// For when no access needs to know its region any more.
    static REGIONS() = {
        "drop-own": genx::Own => drop_own,
    }
}

fn lower<'c>(op: Op<'c>, mut transfer: Transfer<'c>, b: &Builder<'c>, facts: &Facts<'c>) -> Result<'c> {
    let (device, alignments) = (facts.given.device, facts.alignments());
    let cache = owned_policy(&transfer, alignments);
    if let Some(fault) = cache.and_then(|cache| check::cache_fault(cache, MessageAction::Store, device)) {
        return Err(op.unsupported(fault));
    }
    let (claimed, proven) = (transfer.access.align, alignments.multiple(transfer.address));
    let claim = match take_assumption(b, op) {
        Some(Mark::Aligned { multiple, remainder, .. }) if multiple > claimed => Some((multiple, remainder)),
        _ => (claimed > proven).then_some((claimed, 0)),
    };
    transfer.access.align = claimed.max(proven);
    let lowering = Lowering { b: b.before(op), device, transfer, cache, claim: Cell::new(claim) };
    if transfer.access.is_volatile {
        mark(b, Mark::Volatile);
    }
    supersede(b, op, lowering.messages());
    Ok(())
}

fn drop_own<'c>(_: Op, own: genx::Own<'c>, _: &Builder) -> Value<'c> {
    own.address
}

/// The cache policy of the thread-owned region that a store goes to.
fn owned_policy<'c>(transfer: &Transfer<'c>, alignments: &Alignments<'c>) -> Option<Cache> {
    let (region, distance) = transfer.is_store.then(|| Sum::of(transfer.address, alignments))?.into_region()?;
    let owned = region.get::<genx::Own>()?.owned;
    let bytes = if transfer.is_contiguous() { transfer.shape.bytes() } else { transfer.shape.element.bytes() };
    let starts = 0..=i64::from(owned.bytes) - i64::from(bytes);
    let is_outside = distance.is_constant() && !distance.constants.iter().all(|start| starts.contains(start));
    let is_default = (owned.l1, owned.l3) == (CachePolicy::Default, CachePolicy::Default);
    (!is_outside && !is_default).then_some(Cache { l1: owned.l1, l3: owned.l3 })
}

/// Its methods take what is stored or passed through, and return what is loaded.
struct Lowering<'a, 'c> {
    b: &'a Builder<'c>,
    device: &'static Device,
    transfer: Transfer<'c>,
    cache: Option<Cache>,
    /// The multiple and the remainder of the address that only the source vouches for, until a message is marked so.
    claim: Cell<Option<(u32, u32)>>,
}

impl<'c> Lowering<'_, 'c> {
    fn messages(&self) -> Option<Value<'c>> {
        let Self { b, transfer, .. } = *self;
        let element = data::stored_element(transfer.shape.element);
        let input = transfer.data.map(|input| data::to_stored(b, input));
        let is_whole = transfer.is_contiguous() && transfer.mask.is_none();
        let loaded = if is_whole { self.whole(element, input) } else { self.by_lane(element, input) };
        loaded.map(|loaded| data::from_stored(b, loaded, transfer.shape.element))
    }

    fn whole(&self, element: Element, input: Option<Value<'c>>) -> Option<Value<'c>> {
        let Self { b, transfer: Transfer { access, address, shape, is_store, .. }, .. } = *self;
        let (space, align, is_volatile) = (access.space, access.align, access.is_volatile);
        let pieces = plan(Run { space, bytes: shape.bytes(), align, is_store, is_volatile }, self.device);
        let grain = data::grain(element, pieces.iter().flat_map(|piece| [piece.offset, piece.bytes]));
        let (input, size) = (input.map(|input| b.bitcast(input, grain)), grain.bytes());
        let (mut loaded, mut done) = (vec![], 0);
        for piece in pieces {
            let part = input.map(|input| b.slice(input, piece.offset / size, piece.bytes / size));
            let address = advance(b, address, piece.offset);
            // The lanes of a legacy block are dwords.
            let pitch = if features::needs_legacy(self.device) { 4 } else { piece.unit };
            let build = || {
                if piece.is_block {
                    self.claiming(piece.unit, piece.unit, u32::MAX, || self.block(piece, address, grain, part))
                } else {
                    let unit = data::integer(piece.unit);
                    self.consecutive_lanes(
                        address,
                        unit,
                        piece.bytes / piece.unit,
                        None,
                        part.map(|part| b.bitcast(part, unit)),
                    )
                }
            };
            let result = for_part(b, |owners| owners.of_part(piece.offset, pitch), build);
            let (seen, fresh) = ((done - piece.offset) / size, (piece.end() - done) / size);
            loaded.extend(result.map(|result| b.slice(b.bitcast(result, grain), seen, fresh)));
            done = piece.end();
        }
        (!is_store).then(|| b.concat(&loaded))
    }

    fn block(&self, piece: Chunk, address: Value<'c>, grain: Element, input: Option<Value<'c>>) -> Option<Value<'c>> {
        let Self { b, cache, transfer: Transfer { access, .. }, .. } = *self;
        let (space, is_volatile, shape) = (access.space, access.is_volatile, grain.vector(piece.bytes / grain.bytes()));
        let message = || Message { vector: piece.bytes / piece.unit, ..self.message(piece.unit) };
        match (input, features::needs_legacy(self.device)) {
            (Some(value), true) => b.op(lsc::LegacyStoreBlock { space, address, value }).optional_result(),
            (Some(value), false) => {
                b.op(lsc::StoreBlock { message: message(), address, value, mask: None, cache }).optional_result()
            }
            (None, true) => {
                Some(b.value(lsc::LegacyLoadBlock { space, address, aligned: piece.unit == 16, is_volatile }, shape))
            }
            (None, false) => {
                Some(b.value(lsc::LoadBlock { message: message(), address, mask: None, cache, is_volatile }, shape))
            }
        }
    }

    /// An element that is wider than its alignment or the message allows takes several neighbouring lanes, so that
    /// overlapping elements are still stored in the order of their lanes.
    fn by_lane(&self, element: Element, input: Option<Value<'c>>) -> Option<Value<'c>> {
        let Self { b, transfer: Transfer { access, address, mask, shape, .. }, .. } = *self;
        let unit = data::grain(element, [features::widest_at(self.device, access.space, access.align)]);
        let parts = element.bytes() / unit.bytes();
        let (mask, input) =
            (mask.map(|mask| data::repeat_lanes(b, mask, parts)), input.map(|input| b.bitcast(input, unit)));
        if self.transfer.is_contiguous() {
            return self.consecutive_lanes(address, unit, shape.lanes * parts, mask, input);
        }
        // Few devices can repeat qwords, but all can write them at a stride of 2.
        let addresses = if parts <= 2 {
            b.interleave(&Vec::from_iter((0..parts).map(|part| advance(b, address, part * unit.bytes()))))
        } else {
            let starts = data::repeat_lanes(b, address, parts);
            b.add(starts, b.constant(Literal::from_fn(starts.shape(), |lane| (lane % parts * unit.bytes()).into())))
        };
        let most = if parts == 1 { u32::MAX } else { 1 };
        let build = || self.claiming(unit.bytes(), 0, most, || self.lanes(addresses, unit, mask, input));
        for_part(b, |owners| owners.of_part(0, unit.bytes()), build)
    }

    /// Marks the first message with the claim, up to a multiple of `most`. Its own `unit` needs no mark, unless the address may lack it.
    fn claiming<T>(&self, unit: u32, pitch: u32, most: u32, build: impl FnOnce() -> T) -> T {
        let claim = self.claim.take().map(|(multiple, remainder)| (multiple.min(most), remainder));
        let mark = |(multiple, remainder)| Mark::Aligned { multiple, remainder: remainder % multiple, pitch };
        let checked = if self.transfer.access.align < unit { 1 } else { unit };
        let marks = claim.filter(|&(multiple, _)| multiple > checked).map(mark).into_iter();
        marked(self.b, marks.chain((checked < unit).then_some(Mark::Unaligned)), build)
    }

    /// Computes the addresses of one message's lanes only: those of the next are a constant further on.
    fn consecutive_lanes(
        &self,
        address: Value<'c>,
        unit: Element,
        lanes: u32,
        mask: Option<Value<'c>>,
        input: Option<Value<'c>>,
    ) -> Option<Value<'c>> {
        let (b, most) = (self.b, self.form(unit).most_lanes(self.device));
        let starts = b.splat(address, lanes.min(most));
        let addresses = b.add(starts, b.steps(starts.shape(), unit.bytes().into()));
        let message = |first: u32| {
            let count = most.min(lanes - first);
            let part = |whole: Option<Value<'c>>| whole.map(|whole| b.slice(whole, first, count));
            let (addresses, size) = (advance(b, b.slice(addresses, 0, count), first * unit.bytes()), unit.bytes());
            // A message of more than 16 lanes may yet be split in two.
            let most = if count > 16 { 16 * size } else { u32::MAX };
            let build = || self.claiming(size, size, most, || self.lanes(addresses, unit, part(mask), part(input)));
            for_part(b, |owners| owners.of_part(first * size, size), build)
        };
        let loaded: Vec<_> = (0..lanes).step_by(most as usize).filter_map(message).collect();
        (!self.transfer.is_store).then(|| b.concat(&loaded))
    }

    fn lanes(
        &self,
        address: Value<'c>,
        unit: Element,
        mask: Option<Value<'c>>,
        input: Option<Value<'c>>,
    ) -> Option<Value<'c>> {
        let data = Vec::from_iter(input.map(|input| data::to_payload(self.b, input)));
        let message = PerLane { form: self.form(unit), address, mask, data, cache: self.cache, surface: None };
        message.build(self.b, data::payload_element(unit)).map(|payload| data::from_payload(self.b, payload, unit))
    }

    fn form(&self, unit: Element) -> MessageForm {
        let Transfer { access, is_store, .. } = self.transfer;
        let action =
            if is_store { MessageAction::Store } else { MessageAction::Load { is_volatile: access.is_volatile } };
        MessageForm { action, message: self.message(unit.bytes()), is_legacy: features::needs_legacy(self.device) }
    }

    fn message(&self, unit: u32) -> Message {
        Message::new(self.transfer.access.space, DataSize::of_bytes(unit).expect("the size of an element"))
    }
}
