//! The messages to a surface as instructions, whose last operand is that surface.

use genx_dialects::{ElementType, Instruction, Operand, visa};

use super::messages::{Payloads, pair};
use crate::access::{
    per_lane::{MessageAction, PerLane},
    request::Request,
};

impl<'c> Payloads<'_, 'c> {
    pub fn on_surface(&self, Request { fields, is_block }: Request<'c>) -> Instruction<'c> {
        let PerLane { form, address, mask, data, cache, surface } = fields;
        let (message, surface) = (form.message, surface.expect("the message has a surface"));
        let (update, passthru, sent) = match form.action {
            MessageAction::Atomic(update) => (Some(update), None, pair(&data).to_vec()),
            MessageAction::Store => (None, None, vec![Some(data[0])]),
            MessageAction::Load { .. } | MessageAction::Prefetch => (None, data.first().copied(), vec![None]),
        };
        let lsc = visa::Lsc { message, block: is_block, update, cache }.into();
        let mut instruction = match (form.is_legacy, is_block) {
            (false, false) => self.per_lane(lsc, message, address, &sent, mask, passthru),
            (false, true) => self.block(lsc, vec![self.whole(address)], sent[0], mask),
            (true, false) => {
                self.per_lane(visa::Legacy { message, update }.into(), message, address, &sent, mask, passthru)
            }
            (true, true) => {
                let owords = message.vector * message.data.memory_bytes() / 16;
                let block = visa::LegacyBlock { space: message.space, owords, aligned: message.scale == 16 };
                self.block(block.into(), vec![self.number(address, ElementType::UD)], sent[0], None)
            }
        };
        let state = message.space.state().filter(|_| form.is_legacy);
        let surface = state.map_or_else(|| self.number(surface, ElementType::UD), |kind| Operand::state(kind, surface));
        instruction.operands.insert(3 + usize::from(update.is_some()), surface);
        instruction
    }
}
