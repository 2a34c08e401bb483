//! One view of the loads, stores, prefetches and atomics, whether per lane or of a block, and with or without a surface.

use genx_dialects::{
    Shape, View,
    ir::{Builder, Op, Root, Value},
    lsc,
};

use super::per_lane::{Action, Form, PerLane, is_legacy};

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
                (Action::Load { is_volatile: false }, load.mask, Vec::from_iter(load.passthru))
            }
            View::LscSurfaceStore(store) => (Action::Store, store.mask, vec![store.value]),
            View::LscSurfaceAtomic(atomic) => (Action::Atomic(atomic.update), atomic.mask, atomic.inputs),
            View::LscSurfacePrefetch(prefetch) => (Action::Prefetch, prefetch.mask, vec![]),
            _ => return None,
        };
        let form = Form { action, message: op.attribute("message")?, is_legacy: is_legacy(op) };
        let (address, surface, cache) = (op.operand(0), Some(op.operand(1)), op.attribute("cache"));
        let fields = PerLane { form, address, mask, data, cache, surface };
        Some(Self { fields, is_block: op.attribute::<()>("block").is_some() })
    }

    /// Builds the message. A load or an atomic returns a `shape`. A block without a surface is not legacy.
    pub fn build(self, b: &Builder<'c>, shape: Shape) -> Option<Value<'c>> {
        let Self { fields, is_block: block } = self;
        let PerLane { form: Form { action, message, is_legacy: legacy }, address, mask, cache, .. } = fields;
        let first = fields.data.first().copied();
        let stored = || first.expect("a store has a value");
        let op = match (action, fields.surface) {
            (Action::Load { .. }, Some(surface)) => {
                let load = lsc::SurfaceLoad { block, message, address, surface, passthru: first, mask, cache, legacy };
                return Some(b.value(load, shape));
            }
            (Action::Atomic(update), Some(surface)) => {
                let inputs = fields.data;
                let atomic = lsc::SurfaceAtomic { update, message, address, surface, inputs, mask, cache, legacy };
                return Some(b.value(atomic, shape));
            }
            (Action::Store, Some(surface)) => {
                b.op(lsc::SurfaceStore { block, message, address, surface, value: stored(), mask, cache, legacy })
            }
            (Action::Prefetch, Some(surface)) => {
                b.op(lsc::SurfacePrefetch { block, message, address, surface, mask, cache, legacy })
            }
            (Action::Load { is_volatile }, None) if block => {
                return Some(b.value(lsc::LoadBlock { message, address, mask, cache, is_volatile }, shape));
            }
            (Action::Store, None) if block => b.op(lsc::StoreBlock { message, address, value: stored(), mask, cache }),
            (Action::Prefetch, None) if block => b.op(lsc::Prefetch { message, address, mask, cache, block }),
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
