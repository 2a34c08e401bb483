//! The ops of `GenxSystem.td` and `GenxSpecial.td`.

use genx_diagnostics::{Checked, require};
use genx_visa::{Predefined, SplitBarrier};

use super::{
    check_shape,
    genx::{check_arity, check_dpas},
};
use crate::{
    Shape, View,
    genx::{self, RecodeOp, SyncOp},
    ir::{Op, Value},
};

pub fn verify(op: Op, view: View) -> Checked {
    let result = || op.result().shape();
    match view {
        View::Sync(genx::Sync { kind, inputs }) => check_sync(kind, &inputs),
        View::FlushCaches(genx::FlushCaches { caches }) => check_below("a set of caches", Some(caches.into()), 32),
        View::ReadRegister(genx::ReadRegister { name, offset }) => check_read(name, offset, result()),
        View::WriteRegister(genx::WriteRegister { name, offset, .. }) => check_write(name, offset),
        View::Bfn(genx::Bfn { table, .. }) => check_below("a table", Some(table.into()), 256),
        View::Recode(genx::Recode { kind, inputs }) => check_recode(kind, &inputs, result()),
        View::Dpasw(dpasw) => check_dpas(dpasw.into(), result()),
        _ => Ok(()),
    }
}

fn check_below(what: &str, number: Option<u64>, end: u64) -> Checked {
    let stray = number.filter(|&number| number >= end);
    stray.map_or(Ok(()), |number| Err(format!("needs {what} below {end}, not {number}").into()))
}

fn check_sync(kind: SyncOp, inputs: &[Value]) -> Checked {
    check_arity(inputs, kind.arity())?;
    if matches!(kind, SyncOp::NamedSignal | SyncOp::NamedWait) {
        check_below("a barrier id", inputs[0].splat_bits(), SplitBarrier::IDS.into())?;
    }
    check_below("a role", inputs.get(1).and_then(|role| role.splat_bits()), 3)
}

fn check_read(variable: Predefined, offset: u32, result: Shape) -> Checked {
    use Predefined::*;
    let is_ours = matches!(variable, Arguments | Results | StackPointer | FramePointer | ImplicitArguments | LocalIds);
    require!(!is_ours && variable != Null, "cannot read {variable}, which only the compiler uses");
    let (ty, elements) = variable.shape();
    require!(result.element.bits() == 8 * ty.bytes(), "reads {variable} as i{}", 8 * ty.bytes());
    require!(result.lanes.is_power_of_two(), "reads a power of two of elements, not {}", result.lanes);
    require!(offset + result.lanes <= elements, "reads past the {elements} elements of {variable}");
    Ok(())
}

fn check_write(variable: Predefined, offset: u32) -> Checked {
    use Predefined::*;
    require!(matches!(variable, Sr0 | Cr0 | Dbg0 | Timestamp | Null), "cannot write {variable}");
    require!((variable, offset) != (Cr0, 0), "cannot write the float mode in %cr0, which holds for a whole function");
    check_below(&format!("an element of {variable}"), Some(offset.into()), variable.shape().1.into())
}

fn check_recode(kind: RecodeOp, inputs: &[Value], result: Shape) -> Checked {
    let (from, to) = kind.signature();
    check_arity(inputs, kind.arity())?;
    require!(result.element == to, "gives {to}, not {}", result.element);
    let mut typed = inputs.iter().zip(from);
    typed.try_for_each(|(&input, &element)| check_shape("an input", Some(input), result.with_element(element)))
}
