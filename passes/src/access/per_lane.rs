//! One view of the messages that have an address per lane, LSC and legacy.

use genx_dialects::{Cache, ir::Root};

use super::request::Request;
use crate::{planning::features::MAX_DATA_REGISTERS, prelude::*};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MessageAction {
    Load { is_volatile: bool },
    Store,
    Atomic(AtomicOp),
    Prefetch,
}

/// What decides how many lanes a message can have.
#[derive(Clone, Copy, Debug)]
pub struct MessageForm {
    pub action: MessageAction,
    pub message: Message,
    pub is_legacy: bool,
}

impl MessageForm {
    /// The most lanes in one instruction, a power of two.
    pub fn most_lanes(self, device: &Device) -> u32 {
        let Message { space, data, vector, .. } = self.message;
        match device.lsc_max_lanes.filter(|_| !self.is_legacy) {
            Some(lanes) => {
                let fitting = MAX_DATA_REGISTERS * device.grf_bytes / (vector * data.register_bytes());
                lanes.min(1 << fitting.ilog2())
            }
            None if matches!(self.action, MessageAction::Atomic(_)) && space.address() == Element::I64 => 8,
            None => 16,
        }
    }

    /// The fewest lanes for which the channels of the data lie as the hardware wants them.
    pub fn least_lanes(self, device: &Device) -> u32 {
        let has_channels = self.message.vector > 1 || (self.is_legacy && self.message.channels != 0);
        if has_channels && self.action != MessageAction::Prefetch { device.grf_bytes / 4 } else { 1 }
    }
}

#[derive(Clone)]
pub struct PerLane<'c> {
    pub form: MessageForm,
    pub address: Value<'c>,
    pub mask: Option<Value<'c>>,
    /// A load's passthru, a store's value or an atomic's inputs.
    pub data: Vec<Value<'c>>,
    pub cache: Option<Cache>,
    /// In the spaces that have one.
    pub surface: Option<Value<'c>>,
}

impl<'c> PerLane<'c> {
    pub fn of(op: Op<'c>) -> Option<Self> {
        let (action, message, address, mask, data) = match op.view() {
            View::LscLoad(lsc::Load { message, address, mask, passthru, is_volatile, .. })
            | View::LscLegacyLoad(lsc::LegacyLoad { message, address, mask, passthru, is_volatile }) => {
                (MessageAction::Load { is_volatile }, message, address, mask, Vec::from_iter(passthru))
            }
            View::LscStore(lsc::Store { message, address, value, mask, .. })
            | View::LscLegacyStore(lsc::LegacyStore { message, address, value, mask }) => {
                (MessageAction::Store, message, address, mask, vec![value])
            }
            View::LscAtomic(lsc::Atomic { update, message, address, inputs, mask, .. })
            | View::LscLegacyAtomic(lsc::LegacyAtomic { update, message, address, inputs, mask }) => {
                (MessageAction::Atomic(update), message, address, mask, inputs)
            }
            View::LscPrefetch(lsc::Prefetch { message, address, mask, block: false, .. }) => {
                (MessageAction::Prefetch, message, address, mask, vec![])
            }
            _ => return Request::of_surface(op).filter(|request| !request.is_block).map(|request| request.fields),
        };
        let form = MessageForm { action, message, is_legacy: is_legacy(op) };
        Some(Self { form, address, mask, data, cache: op.attribute("cache"), surface: None })
    }

    /// Builds the message. A load or an atomic returns lanes of `element`.
    pub fn build(self, b: &Builder<'c>, element: Element) -> Option<Value<'c>> {
        let shape = element.vector(self.address.shape().lanes * self.form.message.vector);
        if self.surface.is_some() {
            return Request { fields: self, is_block: false }.build(b, shape);
        }
        let Self { form: MessageForm { action, message, is_legacy }, address, mask, data, cache, .. } = self;
        let passthru = data.first().copied();
        match (action, is_legacy) {
            (MessageAction::Load { is_volatile }, false) => {
                Some(b.value(lsc::Load { message, address, mask, passthru, cache, is_volatile }, shape))
            }
            (MessageAction::Load { is_volatile }, true) => {
                Some(b.value(lsc::LegacyLoad { message, address, mask, passthru, is_volatile }, shape))
            }
            (MessageAction::Atomic(update), false) => {
                Some(b.value(lsc::Atomic { update, message, address, inputs: data, mask, cache }, shape))
            }
            (MessageAction::Atomic(update), true) => {
                Some(b.value(lsc::LegacyAtomic { update, message, address, inputs: data, mask }, shape))
            }
            (MessageAction::Store, false) => {
                b.op(lsc::Store { message, address, value: data[0], mask, cache }).optional_result()
            }
            (MessageAction::Store, true) => {
                b.op(lsc::LegacyStore { message, address, value: data[0], mask }).optional_result()
            }
            (MessageAction::Prefetch, _) => {
                b.op(lsc::Prefetch { message, address, mask, cache, block: false }).optional_result()
            }
        }
    }
}

impl<'c> Root<'c> for PerLane<'c> {
    const OPS: &'static [&'static str] = &[
        "lsc.load",
        "lsc.store",
        "lsc.atomic",
        "lsc.prefetch",
        "lsc.legacy_load",
        "lsc.legacy_store",
        "lsc.legacy_atomic",
        "lsc.surface_load",
        "lsc.surface_store",
        "lsc.surface_atomic",
        "lsc.surface_prefetch",
    ];

    fn read(op: Op<'c>) -> Option<Self> {
        Self::of(op)
    }
}

pub fn is_legacy(op: Op) -> bool {
    op.name().starts_with("lsc.legacy_") || op.attribute::<()>("legacy").is_some()
}
