//! The fields and operands of messages to images and fixed-function units.

use genx_diagnostics::{Checked, require};
use genx_visa::{InputClass, Type, UnitAction, UnitOp};

use super::{check_shape, is_execution_size};
use crate::{Element, Shape, ir::Value, lsc};

impl lsc::Unit<'_> {
    /// Why no op can be this message with that result.
    pub fn check(&self, result: Option<Shape>) -> Checked {
        verify(self, result)
    }
}

fn verify(unit: &lsc::Unit, result: Option<Shape>) -> Checked {
    let (lanes, row) = (unit.lanes, unit.opcode);
    row.count_fault(unit.inputs.len()).map_or(Ok(()), Err)?;
    row.field_fault(&row.known_fields(&unit.numbers())).map_or(Ok(()), Err)?;
    require!(row.has_lanes() || (lanes == 1 && unit.mask.is_none()), "{} has one lane and no mask", row.name);
    require!(is_execution_size(lanes) || (unit.is_per_lane() && lanes > 0), "cannot have an execution size of {lanes}");
    check_shape("a mask", unit.mask, Element::I1.vector(lanes))?;
    match result {
        Some(shape) => {
            require!(row.has_result(), "{} has no result", row.name);
            check_shape("a passthru", unit.passthru, shape)?;
            check_data(unit, "result", shape)?;
        }
        None => {
            require!(!row.has_result() || row.may_drop_result(), "{} needs a result", row.name);
            require!(unit.passthru.is_none(), "has a passthru but no result");
        }
    }
    for ((name, class), &input) in row.inputs.iter().zip(&unit.inputs) {
        match class {
            InputClass::Payload => check_data(unit, name, input.shape())?,
            _ => check_shape(&format!("`{name}`"), Some(input), scalar_element(*class).scalar())?,
        }
    }
    if unit.is_per_lane() { check_coordinates(row, unit.list(), lanes) } else { Ok(()) }
}

fn scalar_element(class: InputClass) -> Element {
    match class {
        InputClass::Scalar(Type::F) => Element::F32,
        InputClass::Scalar(Type::UB) => Element::I8,
        InputClass::Scalar(Type::UW | Type::W) => Element::I16,
        _ => Element::I32,
    }
}

fn check_data(unit: &lsc::Unit, name: &str, shape: Shape) -> Checked {
    use Element::*;
    let (row, fields) = (unit.opcode, unit.numbers());
    if matches!(row.action, UnitAction::LoadBlock | UnitAction::StoreBlock) {
        let bytes = row.block_bytes(&fields);
        require!(shape.bytes() == bytes, "has a block of {bytes} bytes in registers, which is not the size of {shape}");
    } else if unit.is_per_lane() {
        let elements: &[Element] = if row.action == UnitAction::Sample { &[I32, F32, I16, F16] } else { &[I32, F32] };
        require!(elements.contains(&shape.element), "cannot have elements of {} in `{name}`", shape.element);
        let count = unit.lanes.saturating_mul(row.values_per_lane(&fields));
        let fits = if unit.field("null_mask") == 0 { shape.lanes == count } else { shape.lanes > count };
        require!(fits, "moves {count} values, which does not fit the {shape} of `{name}`");
    }
    Ok(())
}

fn check_coordinates(row: &UnitOp, list: &[Value], lanes: u32) -> Checked {
    use Element::*;
    let elements: &[Element] = match row.action {
        UnitAction::Sample if row.input_index("sampler").is_some() => &[F32, F16],
        UnitAction::Sample => &[I32, I16],
        _ => &[I32],
    };
    let element = Some(list[0].shape().element).filter(|first| elements.contains(first)).unwrap_or(elements[0]);
    list.iter().try_for_each(|&each| check_shape("coordinates", Some(each), element.vector(lanes)))
}
