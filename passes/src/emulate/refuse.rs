//! What is not emulated: doubles, the systolic array, named barriers, narrow floats and some registers.

use genx_diagnostics::{Checked, Refusal, require};
use genx_dialects::{
    DpasShape, Element, Precision, Shape, checks,
    genx::{
        self, RecodeOp,
        SyncOp::{NamedSignal, NamedWait},
    },
    ir::{Builder, Op, Value},
};
use genx_visa::{Device, Fp64, Predefined};

checks! {
    pub static PATTERNS(&Device) = {
        "check-f64-alu": genx::Alu => doubles,
        "check-f64-math": genx::Math => doubles,
        "check-f64-cast": genx::Cast => doubles,
        "check-f64-fcmp": genx::Fcmp => doubles,
        "check-named-barrier": genx::Sync[NamedSignal, NamedWait] => named_barrier,
        "check-recode": genx::Recode => recode,
        "check-read-register": genx::ReadRegister => read_register,
        "check-write-register": genx::WriteRegister => write_register,
        "check-dpas": genx::Dpas => dpas,
        "check-dpasw": genx::Dpasw => dpasw,
    }
}

fn doubles<S>(op: Op, _: S, _: &Builder, device: &Device) -> Checked {
    let is_double = |value: Value| value.shape().element == Element::F64;
    if device.fp64 == Fp64::None && (is_double(op.operand(0)) || is_double(op.result())) {
        return unsupported(format!("{} needs f64 arithmetic, which {} does not have", op.name(), device.name));
    }
    Ok(())
}

fn named_barrier(op: Op, _: genx::Sync, _: &Builder, device: &Device) -> Checked {
    needs(op, device, device.named_barriers, "named barriers")
}

fn recode(op: Op, recode: genx::Recode, _: &Builder, device: &Device) -> Checked {
    match recode.kind {
        RecodeOp::ToHf8 | RecodeOp::FromHf8 => needs(op, device, device.hf8, "hf8 conversions"),
        _ => needs(op, device, device.narrow_floats, "tf32 or bf8 conversions, or stochastic rounding"),
    }
}

fn read_register(op: Op, read: genx::ReadRegister, _: &Builder, device: &Device) -> Checked {
    needs(op, device, device.media_walker || read.name != Predefined::Color.name(), "thread colour")
}

fn write_register(op: Op, write: genx::WriteRegister, _: &Builder, device: &Device) -> Checked {
    let pauses = write.name == Predefined::Timestamp.name() && write.offset == Predefined::PAUSE_COUNTER;
    needs(op, device, device.pause_counter || !pauses, "pause counter")
}

fn dpas<'c>(op: Op<'c>, dpas: genx::Dpas<'c>, _: &Builder, device: &Device) -> Checked {
    check_dpas(&dpas, op.result(), false, device)
}

fn dpasw<'c>(op: Op<'c>, dpasw: genx::Dpasw<'c>, _: &Builder, device: &Device) -> Checked {
    needs(op, device, device.fused_eus && device.dpas_lanes.is_some(), "dpasw instruction")?;
    check_dpas(&dpasw.into(), op.result(), true, device)
}

/// Refuses `op` unless the device `has` what it needs of `feature`.
fn needs(op: Op, device: &Device, has: bool, feature: &str) -> Checked {
    if has { Ok(()) } else { unsupported(format!("{} cannot run `{}`: it has no {feature}", device.name, op.name())) }
}

fn unsupported(message: String) -> Checked {
    Err(Refusal::unsupported(message))
}

const DPAS_DEPTH: u32 = 8;

/// Only a systolic array of this many lanes takes `tf32` and 16-bit sums.
const WIDE_DPAS_LANES: u32 = 16;

fn check_dpas<'c>(dpas: &genx::Dpas<'c>, result: Value<'c>, is_paired: bool, device: &Device) -> Checked {
    let (DpasShape { a, b, rows }, name) = (dpas.shape, device.name);
    let lanes =
        device.dpas_lanes.ok_or_else(|| Refusal::unsupported(format_args!("{name} has no dpas instruction")))?;
    let columns = result.shape().lanes / rows;
    if columns != lanes {
        return unsupported(format!("dpas on {name} has {lanes} columns, not {columns}"));
    }
    require!(a == b || bits(a).max(bits(b)) <= 8, "dpas cannot multiply {a} by {b}");
    if a == Precision::Tf32 && lanes != WIDE_DPAS_LANES {
        return unsupported(format!("dpas on {name} does not take tf32"));
    }
    let mut sums = dpas.accumulator.into_iter().chain([result]).map(|sum| sum.shape().element);
    if let Some(sum) = sums.find(|&sum| !can_hold_sums(sum, a, lanes)) {
        return unsupported(format!("dpas on {name} cannot sum products of {a} in {sum}"));
    }
    let inner = DPAS_DEPTH * (32 / bits(a).max(bits(b))).min(8);
    let register_rows = 8 * device.grf_bytes / (inner * bits(a));
    let own_rows = if is_paired { rows.div_ceil(2).next_multiple_of(register_rows).min(rows) } else { rows };
    check_matrix(if is_paired { "its share of A" } else { "A" }, dpas.a.shape(), [own_rows, inner], a)?;
    check_matrix("B", dpas.b.shape(), [inner, lanes], b)
}

pub fn can_hold_sums(sum: Element, factors: Precision, lanes: u32) -> bool {
    match (sum, factors) {
        (Element::BF16, Precision::Bf16) | (Element::F16, Precision::F16) => lanes == WIDE_DPAS_LANES,
        _ => sum == if bits(factors) > 8 { Element::F32 } else { Element::I32 },
    }
}

fn check_matrix(name: &str, given: Shape, [rows, columns]: [u32; 2], precision: Precision) -> Checked {
    let (needed, given) = (rows * columns * bits(precision) / 8, given.bytes());
    require!(
        given == needed,
        "dpas needs {needed} bytes for {name}, which is {rows} by {columns} of {precision}, not {given}"
    );
    Ok(())
}

fn bits(precision: Precision) -> u32 {
    use Precision::*;
    match precision {
        U2 | S2 => 2,
        U4 | S4 => 4,
        U8 | S8 => 8,
        Bf16 | F16 => 16,
        Tf32 => 32,
    }
}
