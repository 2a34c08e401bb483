//! The memory stage's precondition, no huge vectors, and its postcondition: only messages that the device has.

use genx_diagnostics::limits::Limit;
use genx_dialects::{Cache, Tile};
use genx_visa::Caching;

use crate::{
    access::per_lane::{MessageAction, is_legacy},
    planning::features,
    prelude::*,
};

pub const SIZES: Pass = Pass {
    name: "genx-check-sizes",
    summary: "Refuse vectors that are far too large for the registers, before anything is unrolled for them",
    options: &[],
    run: |context| {
        pass::each_function(context, |function, _| require_thread(function))
            .and_then(|()| pass::postcondition(context, oversized))
    },
};

pub const PASS: Pass = Pass {
    name: "genx-check-memory",
    summary: "Check that only messages that the device has are left",
    options: Target::OPTIONS,
    run: |context| {
        let device = Target::of(context)?.device;
        pass::postcondition(context, |op| fault(op, device))
    },
};

fn require_thread(function: Function<'_>) -> Result<'_> {
    let fault = || format!("'{}' describes a work-item, so it must go through `genx-optimize` first", function.name());
    if function.describes_work_item() { Err(function.0.error(fault())) } else { Ok(()) }
}

/// The limit that an operand of `op` is past.
fn oversized(op: Op) -> Option<Limit> {
    let mut shapes = op.operands().into_iter().filter_map(|operand| operand.ty().shape());
    shapes.find_map(|shape| limits::VALUE_BYTES.check(shape.bytes()).err())
}

fn fault(op: Op, device: &Device) -> Option<Refusal> {
    use View::*;
    let (name, view) = (op.name(), op.view());
    if matches!(view, Load(_) | Store(_) | Gather(_) | Scatter(_) | Atomic(_) | Fence(_) | Alloca(_) | Slm(_) | Own(_))
    {
        return Some(format!("`{name}` was not lowered to messages").into());
    }
    if let LscUnit(unit) = &view {
        return super::units::fault(op, unit, device);
    }
    if super::matrix::lowers(op) {
        return Some(format!("`{name}` was not fitted to the device").into());
    }
    if !name.starts_with("lsc.") {
        return None;
    }
    if let Some(feature) = missing_feature(op, device) {
        return Some(Refusal::unsupported(format_args!("{} cannot run `{name}`: it has no {feature}", device.name)));
    }
    let message = op.attribute::<Message>("message");
    let action = match view {
        LscStore(_) | LscStoreBlock(_) | LscStoreTile(_) | LscSurfaceStore(_) => MessageAction::Store,
        LscSurfaceAtomic(atomic) => MessageAction::Atomic(atomic.update),
        LscAtomic(atomic) => MessageAction::Atomic(atomic.update),
        _ => MessageAction::Load { is_volatile: false },
    };
    let cache = op.attribute::<Cache>("cache").filter(|&cache| cache.caching() != Caching::default());
    if cache.is_some() && message.is_some_and(|message| message.space == Space::Slm) {
        return Some("shared local memory has no cache controls".into());
    }
    cache
        .and_then(|cache| cache_fault(cache, action, device))
        .or_else(|| size_fault(op, device))
        .map(Refusal::unsupported)
}

fn missing_feature(op: Op, device: &Device) -> Option<String> {
    let is_legacy = is_legacy(op);
    let unless = |has: bool, feature: &str| (!has).then(|| feature.to_owned());
    let owords = |space, is_store, align| {
        let least = features::legacy_block_alignment(device, space, is_store);
        unless(
            least.is_some_and(|least| least <= align),
            &format!("oword messages on {space} memory aligned to {align} bytes"),
        )
    };
    let atomic = |update, Message { space, data, .. }| {
        let has = features::has_atomic(device, is_legacy, update, space, data.memory_bytes());
        unless(has, &format!("atomic `{update:#}` on {data:#} in {space} memory"))
    };
    match op.view() {
        _ if is_legacy && !device.legacy_messages => unless(false, "legacy messages"),
        _ if !is_legacy && features::needs_legacy(device) => unless(false, "LSC messages"),
        View::LscLoadTile(_) | View::LscStoreTile(_) | View::LscPrefetchTile(_) => {
            unless(device.block_2d, "2D block messages")
        }
        View::LscLegacyLoadBlock(load) => owords(load.space, false, if load.aligned { 16 } else { 4 }),
        View::LscLegacyStoreBlock(store) => owords(store.space, true, 16),
        View::LscAtomic(lsc) => atomic(lsc.update, lsc.message),
        View::LscSurfaceAtomic(surface) => atomic(surface.update, surface.message),
        View::LscLegacyAtomic(legacy) => atomic(legacy.update, legacy.message),
        _ => {
            let Message { space, data, .. } = op.attribute("message")?;
            let has = data.memory_bytes() <= features::widest_element(is_legacy, space);
            unless(has, &format!("legacy messages of {data:#} in {space} memory"))
        }
    }
}

pub fn cache_fault(cache: Cache, action: MessageAction, device: &Device) -> Option<String> {
    let (what, allowed) = match action {
        MessageAction::Load { .. } | MessageAction::Prefetch => ("a load", device.cache_controls.load),
        MessageAction::Store => ("a store", device.cache_controls.store),
        MessageAction::Atomic(_) => ("an atomic", device.cache_controls.atomic),
    };
    let Cache { l1, l3 } = cache;
    (!allowed.contains(&cache.caching()))
        .then(|| format!("{} does not allow the cache controls <{l1:#}, {l3:#}> on {what}", device.name))
}

fn size_fault(op: Op, device: &Device) -> Option<String> {
    let block = |Message { data, vector, .. }| {
        let (bytes, most) = (vector * data.memory_bytes(), features::MAX_DATA_REGISTERS * device.grf_bytes);
        (bytes > most).then(|| format!("a block has at most {most} bytes on {}, not {bytes}", device.name))
    };
    let tile = |tile: Tile, bytes| {
        let least = tile.block_shape().payload_bytes(device);
        let padded = least.next_multiple_of(device.grf_bytes);
        (!(least..=padded).contains(&bytes))
            .then(|| format!("this tile takes {padded} bytes of registers on {}, not {bytes}", device.name))
    };
    match op.view() {
        View::LscLoadBlock(load) => block(load.message),
        View::LscStoreBlock(store) => block(store.message),
        _ if op.name().starts_with("lsc.surface_") => block(op.attribute("message")?),
        View::LscPrefetch(prefetch) => block(prefetch.message),
        View::LscLoadTile(load) => tile(load.tile, op.result().shape().bytes()),
        View::LscStoreTile(store) => tile(store.tile, store.value.shape().bytes()),
        _ => None,
    }
}
