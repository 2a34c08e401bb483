//! What is not emulated: doubles, the systolic array, named barriers, stochastic rounding and some registers.

use genx_dialects::{
    checks,
    genx::{
        RecodeOp::{SrndBf8, SrndF16, ToTf32},
        SyncOp::{NamedSignal, NamedWait},
    },
};
use genx_visa::{Fp64, Predefined};

use crate::{planning::dpas, prelude::*};

checks! {
    pub static PATTERNS(&Device) = {
        "check-f64-alu": genx::Alu => doubles,
        "check-f64-math": genx::Math => doubles,
        "check-f64-cast": genx::Cast => doubles,
        "check-f64-fcmp": genx::Fcmp => doubles,
        "check-named-barrier": genx::Sync[NamedSignal, NamedWait] => named_barrier,
        "check-recode": genx::Recode[ToTf32, SrndF16, SrndBf8] => recode,
        "check-read-register": genx::ReadRegister => read_register,
        "check-write-register": genx::WriteRegister => write_register,
        "check-dpas": genx::Dpas => dpas,
        "check-dpasw": genx::Dpasw => dpasw,
    }
}

fn doubles<S>(op: Op, _: S, _: &Builder, device: &Device) -> Checked {
    let is_double = |value: Value| value.shape().element == Element::F64;
    if device.fp64 == Fp64::None && (is_double(op.operand(0)) || is_double(op.result())) {
        return Err(Refusal::unsupported(format_args!(
            "{} needs f64 arithmetic, which {} does not have",
            op.name(),
            device.name
        )));
    }
    Ok(())
}

fn named_barrier(op: Op, _: genx::Sync, _: &Builder, device: &Device) -> Checked {
    needs(op, device, device.named_barriers, "named barriers")
}

fn recode(op: Op, _: genx::Recode, _: &Builder, device: &Device) -> Checked {
    needs(op, device, device.narrow_floats, "tf32 conversions or stochastic rounding")
}

fn read_register(op: Op, read: genx::ReadRegister, _: &Builder, device: &Device) -> Checked {
    needs(op, device, device.media_walker || read.name != Predefined::Color, "thread colour")
}

fn write_register(op: Op, write: genx::WriteRegister, _: &Builder, device: &Device) -> Checked {
    let pauses = write.name == Predefined::Timestamp && write.offset == Predefined::PAUSE_COUNTER;
    needs(op, device, device.pause_counter || !pauses, "pause counter")
}

fn dpas<'c>(op: Op<'c>, dpas: genx::Dpas<'c>, _: &Builder, device: &Device) -> Checked {
    dpas::check(&operands(&dpas, op), false, device)
}

fn dpasw<'c>(op: Op<'c>, dpasw: genx::Dpasw<'c>, _: &Builder, device: &Device) -> Checked {
    needs(op, device, device.fused_eus && device.dpas_lanes.is_some(), "dpasw instruction")?;
    dpas::check(&operands(&dpasw.into(), op), true, device)
}

fn operands(&genx::Dpas { shape, a, b, accumulator }: &genx::Dpas, op: Op) -> dpas::DpasOperands {
    let accumulator = accumulator.map(Value::shape);
    dpas::DpasOperands { shape, a: a.shape(), b: b.shape(), accumulator, result: op.result().shape() }
}

/// Refuses `op` unless the device `has` what it needs of `feature`.
fn needs(op: Op, device: &Device, has: bool, feature: &str) -> Checked {
    if has {
        Ok(())
    } else {
        Err(Refusal::unsupported(format_args!("{} cannot run `{}`: it has no {feature}", device.name, op.name())))
    }
}
