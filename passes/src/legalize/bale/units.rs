//! Messages to images and fixed-function units as instructions.

use genx_dialects::{Instruction, Operand, StateKind};
use genx_visa::{InputClass, UnitAction};

use super::{messages::Payloads, sources::Reading, views::guard};
use crate::{idioms::without_bitcasts, prelude::*};

impl<'c> Payloads<'_, 'c> {
    pub(super) fn unit(&self, unit: &lsc::Unit<'c>) -> Instruction<'c> {
        let row = unit.opcode;
        let is_atomic = matches!(row.action, UnitAction::Atomic(_));
        let result = self.op.optional_result().filter(|result| result.is_used() || !is_atomic);
        let destination = result.map_or(Operand::NULL, |result| {
            let (element, room) = self.room(unit, "result", result.shape());
            let base = unit.passthru.map_or_else(|| self.b.undef(result.shape()), without_bitcasts);
            Operand::direct(base, element.visa_type(false), Region::run(0, room))
        });
        let classes = row.inputs.iter().map(|(name, class)| (name.as_str(), *class));
        let classes = classes.chain(std::iter::repeat(("second", InputClass::Payload)));
        let inputs = classes.zip(&unit.inputs).map(|((name, class), &value)| self.unit_input(unit, name, class, value));
        let operands = [destination].into_iter().chain(inputs).chain(unit.mask.map(guard));
        let operation = visa::Unit { opcode: unit.opcode, fields: unit.fields.clone(), bindless: unit.bindless };
        Instruction::new(operation, unit.lanes, operands.collect())
    }

    fn unit_input(&self, unit: &lsc::Unit<'c>, name: &str, class: InputClass, value: Value<'c>) -> Operand<'c> {
        match class {
            InputClass::Surface if unit.bindless => Operand::state(StateKind::BindlessSurface, value),
            InputClass::Sampler if unit.bindless => Operand::state(StateKind::BindlessSampler, value),
            InputClass::Surface => Operand::state(StateKind::Surface, value),
            InputClass::Sampler => Operand::state(StateKind::Sampler, value),
            InputClass::Payload => {
                let (element, room) = self.room(unit, name, value.shape());
                self.payload(value, element, room)
            }
            _ if value.splat_bits().is_some() => Reading::PLAIN.source(value),
            _ => self.scalar(value),
        }
    }

    /// The elements that a message sees in its payload `name`, and how many of them it may touch.
    fn room(&self, unit: &lsc::Unit<'c>, name: &str, shape: Shape) -> (Element, u32) {
        let element = if unit.is_per_lane() { shape.element } else { shape.element.as_integer() };
        let reach = unit.opcode.reach(name, &unit.numbers(), self.baler.device);
        (element, shape.lanes.max(reach.div_ceil(element.bytes())))
    }
}
