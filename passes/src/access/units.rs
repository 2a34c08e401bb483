//! Messages to images and fixed-function units.

use genx_dialects::{FenceFlush, Scope};
use genx_visa::UnitOp;

use crate::prelude::*;

pub fn image_fence<'c>(flush: FenceFlush, scope: Scope) -> lsc::Unit<'c> {
    let opcode = UnitOp::by_name("lsc_fence.tgm").expect("the table has it");
    let fields = vec![flush as i32, scope as i32];
    lsc::Unit { opcode, lanes: 1, fields, inputs: vec![], mask: None, passthru: None, bindless: false }
}

/// Builds a message that may have a result.
pub fn build<'c>(unit: lsc::Unit<'c>, result: Option<Shape>, b: &Builder<'c>) -> Option<Value<'c>> {
    match result {
        Some(shape) => Some(b.value(unit, shape)),
        None => {
            b.op(unit);
            None
        }
    }
}

/// The fewest and the most lanes that one instruction can have of a message with coordinates.
pub fn lane_range(unit: &lsc::Unit, result: Option<Value>, device: &Device) -> (u32, u32) {
    let bytes = result.into_iter().chain([unit.list()[0]]).map(|value| value.shape().element.bytes());
    unit.opcode.lane_range(bytes.fold(4, u32::min), device)
}
