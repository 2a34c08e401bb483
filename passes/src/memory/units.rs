//! Fits messages to images and fixed-function units to the device.

use genx_visa::{FROM_OPERAND, Unit, UnitAction, UnitOp};

use super::fences::flush_for;
use crate::{
    access::{
        transfer::supersede,
        units::{build, image_fence, lane_range},
    },
    pass::Facts,
    planning::features,
    prelude::*,
};

pub const PASS: Pass = Pass {
    name: "genx-lower-units",
    summary: "Fit messages to images and fixed-function units to the device",
    options: Target::OPTIONS,
    run,
};

lowerings! {
    static PATTERNS(&Facts<'c, Units>) = {
        "fit-unit-message": lsc::Unit => lower,
        "fence-images": genx::Fence => wait_for_images,
    }
}

struct Units {
    device: &'static Device,
    /// In any function, since a fence also waits for the messages of callers and callees.
    uses_images: bool,
}

fn run(context: &mut PassContext) -> Option<()> {
    let device = Target::of(context)?.device;
    pass::require_imported(context)?;
    let uses_images = context.edit(|module, _| {
        let ops = Function::all_in(module).into_iter().flat_map(Function::ops);
        Ok(ops.filter_map(|op| op.get::<lsc::Unit>()).any(|unit| unit.input("surface").is_some()))
    })?;
    pass::walk_with(context, PATTERNS, |_| Units { device, uses_images })
}

/// The fences that an LSC device gets otherwise do not wait for images. The op stays, to become those.
fn wait_for_images(_: Op, genx::Fence { scope }: genx::Fence, b: &Builder, facts: &Facts<Units>) -> Option<()> {
    let is_needed = facts.given.uses_images && !features::needs_legacy(facts.given.device);
    is_needed.then(|| fence_images(image_fence(flush_for(scope), scope), b, facts.given.device))
}

fn fence_images<'c>(fence: lsc::Unit<'c>, b: &Builder<'c>, device: &Device) {
    if device.units.contains(&Unit::TypedLsc) {
        b.op(fence);
    } else {
        b.op(lsc::LegacyFence { space: Space::Global });
    }
}

fn lower<'c>(op: Op<'c>, mut unit: lsc::Unit<'c>, b: &Builder<'c>, facts: &Facts<Units>) -> Result<'c> {
    let (device, row, result) = (facts.given.device, unit.opcode, op.optional_result().map(Value::shape));
    if row.action == UnitAction::Fence {
        fence_images(unit, b, device);
        b.erase(op);
        return Ok(());
    }
    // A missing coordinate is zero, and makes the message shorter.
    while unit.is_per_lane() && unit.list().len() > 1 && unit.inputs.pop_if(|last| is_void(*last)).is_some() {}
    for (index, (name, _)) in row.fields.iter().enumerate() {
        if let Some(payload) = name.strip_suffix("_length")
            && unit.fields[index] as u32 == FROM_OPERAND
        {
            let source = unit.input(payload).or(unit.list().first().copied()).map(Value::shape);
            let shape = if payload == "result" { result } else { source };
            unit.fields[index] = shape.map_or(0, |shape| shape.bytes().div_ceil(device.grf_bytes)) as i32;
        }
    }
    if row.unit == Unit::DataPort && device.units.contains(&Unit::TypedLsc) {
        if unit.field("field") > 1 || unit.field("plane") != 0 {
            return Err(op.unsupported(format_args!("{} has no blocks of an image's fields or planes", device.name)));
        }
        unit = as_typed_lsc(&unit);
    }
    if let Some(fault) = unit.opcode.field_fault(&unit.numbers()) {
        return Err(op.unsupported(format_args!("{} cannot run this `{}`: {fault}", device.name, row.name)));
    }
    supersede(b, op, build(unit, result, b));
    Ok(())
}

fn is_void(value: Value) -> bool {
    value.is_undef() || value.splat_bits() == Some(0)
}

/// The typed LSC message that does the same, with the operands of the same names.
fn as_typed_lsc<'c>(unit: &lsc::Unit<'c>) -> lsc::Unit<'c> {
    let row = UnitOp::of(Unit::TypedLsc, unit.opcode.action).expect("LSC does all that the data port does");
    let inputs = row.inputs.iter().filter_map(|(name, _)| unit.input(name));
    lsc::Unit {
        opcode: row,
        fields: row.fields.iter().map(|(name, _)| unit.field(name) as i32).collect(),
        inputs: inputs.chain(unit.list().iter().copied()).collect(),
        ..unit.clone()
    }
}

/// Why the device cannot run the message `op`.
pub fn fault(op: Op, unit: &lsc::Unit, device: &Device) -> Option<Refusal> {
    let (row, fields) = (unit.opcode, unit.numbers());
    let parameter_bytes = unit.list().first().map_or(4, |first| first.shape().element.bytes());
    if let Some(feature) = row.missing_feature(&fields, parameter_bytes, device) {
        return Some(Refusal::unsupported(format_args!(
            "{} cannot run `{}`: it has no {feature}",
            device.name, row.name
        )));
    }
    if unit.field("null_mask") == 0 {
        return row.field_fault(&fields).map(Refusal::bad_input);
    }
    // The mask follows the data in a register of its own, so the message can be neither split nor padded.
    let ((least, most), shape) = (lane_range(unit, op.optional_result(), device), op.result().shape());
    let bytes = unit.lanes * row.values_per_lane(&fields) * shape.element.bytes() + device.grf_bytes;
    (![least, most].contains(&unit.lanes) || shape.bytes() != bytes).then(|| {
        Refusal::unsupported(format_args!(
            "with a null mask, a message on {} has {least} or {most} lanes, and one register after its data",
            device.name
        ))
    })
}
