//! What is not emulated: doubles, the systolic array, and what [`super::special`] lists.

use genx_dialects::{
    DpasShape, Element, Precision, Shape, View, genx,
    ir::{Op, Value},
};
use genx_visa::{Device, Fp64};

/// Why `op` cannot run on `device`.
pub fn reason(op: Op, device: &Device) -> Option<String> {
    match op.view() {
        view if let Some(feature) = super::special::missing(&view, device) => {
            Some(format!("{} cannot run `{}`: it has no {feature}", device.name, op.name()))
        }
        View::Dpas(dpas) => check_dpas(&dpas, op.result(), false, device).err(),
        View::Dpasw(dpasw) => check_dpas(&dpasw.into(), op.result(), true, device).err(),
        View::Alu(_) | View::Math(_) | View::Cast(_) | View::Fcmp(_) if device.fp64 == Fp64::None => {
            let is_double = |value: Value| value.shape().element == Element::F64;
            (is_double(op.operand(0)) || is_double(op.result()))
                .then(|| format!("{} needs f64 arithmetic, which {} does not have", op.name(), device.name))
        }
        _ => None,
    }
}

const DPAS_DEPTH: u32 = 8;

/// Only a systolic array of this many lanes takes `tf32` and 16-bit sums.
const WIDE_DPAS_LANES: u32 = 16;

fn check_dpas<'c>(dpas: &genx::Dpas<'c>, result: Value<'c>, is_paired: bool, device: &Device) -> Result<(), String> {
    let (DpasShape { a, b, rows }, name) = (dpas.shape, device.name);
    let lanes = device.dpas_lanes.ok_or_else(|| format!("{name} has no dpas instruction"))?;
    let columns = result.shape().lanes / rows;
    if columns != lanes {
        return Err(format!("dpas on {name} has {lanes} columns, not {columns}"));
    }
    if a != b && bits(a).max(bits(b)) > 8 {
        return Err(format!("dpas cannot multiply {a} by {b}"));
    }
    if a == Precision::Tf32 && lanes != WIDE_DPAS_LANES {
        return Err(format!("dpas on {name} does not take tf32"));
    }
    let mut sums = dpas.accumulator.into_iter().chain([result]).map(|sum| sum.shape().element);
    if let Some(sum) = sums.find(|&sum| !can_hold_sums(sum, a, lanes)) {
        return Err(format!("dpas on {name} cannot sum products of {a} in {sum}"));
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

fn check_matrix(name: &str, given: Shape, [rows, columns]: [u32; 2], precision: Precision) -> Result<(), String> {
    let (needed, given) = (rows * columns * bits(precision) / 8, given.bytes());
    if given == needed {
        return Ok(());
    }
    Err(format!("dpas needs {needed} bytes for {name}, which is {rows} by {columns} of {precision}, not {given}"))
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
