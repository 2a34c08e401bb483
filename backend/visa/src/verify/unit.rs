//! Messages to images and fixed-function units.

use genx_diagnostics::{Checked, one_of, require};

use super::Verifier;
use crate::{InputClass, Raw, Type, Unit, UnitAction, UnitInput, UnitMessage, VariableKind};

impl Verifier<'_> {
    pub(super) fn unit_message(self, message: &UnitMessage, lanes: u32) -> Checked {
        let UnitMessage { op, ref fields, result, .. } = *message;
        let first = message.list().next().and_then(|raw| self.kernel.shape(raw.variable));
        let parameter_bytes = first.map_or(4, |(ty, _)| ty.bytes());
        op.field_fault(fields).or_else(|| op.count_fault(message.inputs.len())).map_or(Ok(()), Err)?;
        op.missing_feature(fields, parameter_bytes, self.device).map_or(Ok(()), |feature| self.has(false, feature))?;
        for ((name, class), &input) in op.inputs.iter().zip(&message.inputs) {
            self.unit_input(message, name, *class, input, lanes)?;
        }
        if !result.is_null() || (op.has_result() && !op.may_drop_result()) {
            self.unit_data(message, "result", result, lanes)?;
        }
        match op.action {
            UnitAction::Load | UnitAction::Store | UnitAction::Atomic(_) | UnitAction::Sample => {
                self.coordinates(message, lanes)
            }
            _ => message.list().try_for_each(|raw| self.unit_data(message, "second", raw, lanes)),
        }
    }

    fn unit_input(self, message: &UnitMessage, name: &str, class: InputClass, input: UnitInput, lanes: u32) -> Checked {
        let kind = |state| self.kernel.state(state);
        let fits = match (class, input) {
            (InputClass::Surface, UnitInput::State(state)) => matches!(kind(state), Some(VariableKind::Surface { .. })),
            (InputClass::Sampler, UnitInput::State(state)) => matches!(kind(state), Some(VariableKind::Sampler { .. })),
            (InputClass::Bare, UnitInput::Scalar(scalar)) => matches!(self.scalar(scalar)?, Type::UD | Type::D),
            (InputClass::Scalar(wanted), UnitInput::Scalar(scalar)) => {
                self.scalar(scalar).map(|ty| (ty.bytes(), ty.is_float()) == (wanted.bytes(), wanted.is_float()))?
            }
            (InputClass::Payload, UnitInput::Payload(raw)) => return self.unit_data(message, name, raw, lanes),
            _ => false,
        };
        require!(fits, "this operand cannot be `{name}`");
        Ok(())
    }

    fn unit_data(self, message: &UnitMessage, name: &str, raw: Raw, lanes: u32) -> Checked {
        let UnitMessage { op, ref fields, .. } = *message;
        let types: &[Type] = match op.action {
            UnitAction::Sample => &[Type::UD, Type::D, Type::F, Type::UW, Type::W, Type::HF],
            UnitAction::Load | UnitAction::Store | UnitAction::Atomic(_) => &[Type::UD, Type::D, Type::F],
            // What a filter returns also depends on the sampler's state.
            UnitAction::Filter => return self.raw(raw, 1).map(drop),
            _ => return self.raw(raw, op.reach(name, fields, self.device)).map(drop),
        };
        let ty = self.raw(raw, 1)?;
        one_of("the data's type", ty, types)?;
        let (used, grf) = (lanes * ty.bytes(), self.device.grf_bytes);
        let pitch = used.next_multiple_of(grf);
        let last = if message.field("null_mask") == 0 { used } else { pitch + grf };
        self.raw(raw, (op.values_per_lane(fields) - 1) * pitch + last).map(drop)
    }

    fn coordinates(self, message: &UnitMessage, lanes: u32) -> Checked {
        let (op, is_sampled) = (message.op, message.op.action == UnitAction::Sample);
        let (least, most) = op.lane_range(4, self.device);
        let least = if op.unit == Unit::TypedLsc { 1 } else { least };
        require!((least..=most).contains(&lanes), "this message takes {least} to {most} lanes");
        let types: &[Type] = match op.unit {
            Unit::DataPort => &[Type::UD],
            _ if !is_sampled => &[Type::UD, Type::D],
            _ if op.input_index("sampler").is_some() => &[Type::F, Type::HF],
            _ => &[Type::UD, Type::D, Type::UW, Type::W],
        };
        for (index, raw) in message.list().enumerate() {
            if index == 0 || op.unit != Unit::DataPort || !raw.is_null() {
                let ty = self.raw(raw, 1)?;
                one_of("a coordinate's type", ty, types)?;
                self.raw(raw, lanes * ty.bytes())?;
            }
        }
        Ok(())
    }
}
