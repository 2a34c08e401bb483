//! The rules of each op that ODS cannot state. They hold on every device; passes check what depends on one.

mod control;
mod genx;
mod lsc;
mod matrices;
mod program;
mod system;
mod unit;
mod visa;
mod work_items;

use genx_diagnostics::{Checked, require};
use genx_visa::{Opcode, Predefined, UnitOp};

use crate::{
    AtomicOp, Shape, Space,
    genx::SyncOp,
    ir::{AttrValue, Op, Value},
};

pub fn verify(op: Op) -> Checked {
    check_name(op)?;
    match op.name().split_once('.') {
        Some(("genx", _)) => [genx::verify, control::verify, matrices::verify, work_items::verify]
            .iter()
            .try_for_each(|verify| verify(op)),
        Some(("lsc", _)) => lsc::verify(op),
        _ => visa::verify(op),
    }
}

/// An op with a string that names nothing has no struct, so this comes first.
fn check_name(op: Op) -> Checked {
    fn known<'c, T: AttrValue<'c>>(op: Op<'c>, attribute: &str, fault: &str) -> Checked {
        let text = || op.attribute::<String>(attribute).unwrap_or_default();
        require!(op.attribute::<T>(attribute).is_some(), "{fault} `{}`", text());
        Ok(())
    }
    match op.name() {
        "visa.alu" => known::<Opcode>(op, "opcode", "has the unknown opcode"),
        "lsc.unit" | "visa.unit" => known::<&UnitOp>(op, "opcode", "has the unknown opcode"),
        "visa.sync" => known::<SyncOp>(op, "kind", "is of the unknown kind"),
        "genx.read_register" | "genx.write_register" | "visa.predefined" | "visa.move_predefined" => {
            known::<Predefined>(op, "name", "names no predefined variable:")
        }
        _ => Ok(()),
    }
}

fn check_shape(what: &str, value: Option<Value>, expected: Shape) -> Checked {
    let actual = value.map_or(expected, Value::shape);
    require!(actual == expected, "needs {what} of type {expected}, not {actual}");
    Ok(())
}

fn check_address(space: Space, address: Value) -> Checked {
    require!(space.state().is_none(), "cannot address the `{space}` space, which needs an `lsc.surface_` op");
    check_shape(&format!("a {space} address"), Some(address), address.shape().with_element(space.address()))
}

fn check_writable(space: Space) -> Checked {
    require!(space != Space::Constant, "writes to constant memory");
    Ok(())
}

fn check_element_bytes(bytes: u32) -> Checked {
    require!(matches!(bytes, 1 | 2 | 4 | 8), "needs elements of 1, 2, 4 or 8 bytes, not {bytes}");
    Ok(())
}

fn is_execution_size(lanes: u32) -> bool {
    lanes.is_power_of_two() && lanes <= 32
}

fn check_atomic(update: AtomicOp, inputs: &[Value], result: Shape) -> Checked {
    require!(inputs.len() == update.inputs(), "`{update:#}` takes {} inputs, not {}", update.inputs(), inputs.len());
    inputs.iter().try_for_each(|&input| check_shape("inputs", Some(input), result))
}
