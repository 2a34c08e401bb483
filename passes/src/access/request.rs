//! One view of the loads, stores, prefetches and atomics, whether per lane or of a block, and with or without a surface.

use genx_dialects::ir::Root;

use super::per_lane::{MessageAction, MessageForm, PerLane, is_legacy};
use crate::prelude::*;

#[derive(Clone)]
pub struct Request<'c> {
    /// A block has one lane, and no passthru.
    pub fields: PerLane<'c>,
    pub is_block: bool,
}

impl<'c> Request<'c> {
    /// The request of an `lsc.surface_` op.
    pub fn of_surface(op: Op<'c>) -> Option<Self> {
        let (action, mask, data) = match op.view() {
            View::LscSurfaceLoad(load) => {
                (MessageAction::Load { is_volatile: false }, load.mask, Vec::from_iter(load.passthru))
            }
            View::LscSurfaceStore(store) => (MessageAction::Store, store.mask, vec![store.value]),
            View::LscSurfaceAtomic(atomic) => (MessageAction::Atomic(atomic.update), atomic.mask, atomic.inputs),
            View::LscSurfacePrefetch(prefetch) => (MessageAction::Prefetch, prefetch.mask, vec![]),
            _ => return None,
        };
        let form = MessageForm { action, message: op.attribute("message")?, is_legacy: is_legacy(op) };
        let (address, surface, cache) = (op.operand(0), Some(op.operand(1)), op.attribute("cache"));
        let fields = PerLane { form, address, mask, data, cache, surface };
        Some(Self { fields, is_block: op.attribute::<()>("block").is_some() })
    }

    /// Builds the message. A load or an atomic returns a `shape`. A block without a surface is not legacy.
    pub fn build(self, b: &Builder<'c>, shape: Shape) -> Option<Value<'c>> {
        let Self { fields, is_block: block } = self;
        let PerLane { form: MessageForm { action, message, is_legacy: legacy }, address, mask, cache, .. } = fields;
        let first = fields.data.first().copied();
        let stored = || first.expect("a store has a value");
        let op = match (action, fields.surface) {
            (MessageAction::Load { .. }, Some(surface)) => {
                let load = lsc::SurfaceLoad { block, message, address, surface, passthru: first, mask, cache, legacy };
                return Some(b.value(load, shape));
            }
            (MessageAction::Atomic(update), Some(surface)) => {
                let inputs = fields.data;
                let atomic = lsc::SurfaceAtomic { update, message, address, surface, inputs, mask, cache, legacy };
                return Some(b.value(atomic, shape));
            }
            (MessageAction::Store, Some(surface)) => {
                b.op(lsc::SurfaceStore { block, message, address, surface, value: stored(), mask, cache, legacy })
            }
            (MessageAction::Prefetch, Some(surface)) => {
                b.op(lsc::SurfacePrefetch { block, message, address, surface, mask, cache, legacy })
            }
            (MessageAction::Load { is_volatile }, None) if block => {
                return Some(b.value(lsc::LoadBlock { message, address, mask, cache, is_volatile }, shape));
            }
            (MessageAction::Store, None) if block => {
                b.op(lsc::StoreBlock { message, address, value: stored(), mask, cache })
            }
            (MessageAction::Prefetch, None) if block => b.op(lsc::Prefetch { message, address, mask, cache, block }),
            (_, None) => return fields.build(b, shape.element),
        };
        op.optional_result()
    }
}

impl<'c> Root<'c> for Request<'c> {
    const OPS: &'static [&'static str] =
        &["lsc.surface_load", "lsc.surface_store", "lsc.surface_atomic", "lsc.surface_prefetch"];

    fn read(op: Op<'c>) -> Option<Self> {
        Self::of_surface(op)
    }
}
