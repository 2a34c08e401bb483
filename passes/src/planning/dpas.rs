//! Which matrices the systolic array multiplies.

use genx_diagnostics::{Checked, Refusal, require};
use genx_dialects::{DpasShape, Element, Precision, Shape};
use genx_visa::Device;

/// The dwords in a row of A that one `dpas` takes.
const DPAS_DEPTH: u32 = 8;

/// Only a systolic array of this many lanes takes `tf32` and 16-bit sums.
const WIDE_DPAS_LANES: u32 = 16;

/// The types that a `dpas` is asked for.
pub struct DpasOperands {
    pub shape: DpasShape,
    pub a: Shape,
    pub b: Shape,
    pub accumulator: Option<Shape>,
    pub result: Shape,
}

/// Refuses what the device's array cannot do. A pair of threads shares the rows of A in a `dpasw`.
pub fn check(dpas: &DpasOperands, is_paired: bool, device: &Device) -> Checked {
    let (DpasShape { a, b, rows }, name) = (dpas.shape, device.name);
    let lanes =
        device.dpas_lanes.ok_or_else(|| Refusal::unsupported(format_args!("{name} has no dpas instruction")))?;
    let columns = dpas.result.lanes / rows;
    if columns != lanes {
        return Err(Refusal::unsupported(format_args!("dpas on {name} has {lanes} columns, not {columns}")));
    }
    require!(a == b || a.bits().max(b.bits()) <= 8, "dpas cannot multiply {a:#} by {b:#}");
    if !takes(a, lanes) {
        return Err(Refusal::unsupported(format_args!("dpas on {name} does not take tf32")));
    }
    let mut sums = dpas.accumulator.into_iter().chain([dpas.result]).map(|sum| sum.element);
    if let Some(sum) = sums.find(|&sum| !can_hold_sums(sum, a, lanes)) {
        return Err(Refusal::unsupported(format_args!("dpas on {name} cannot sum products of {a:#} in {sum}")));
    }
    let inner = inner_size(a, b);
    let register_rows = 8 * device.grf_bytes / (inner * a.bits());
    let own_rows = if is_paired { rows.div_ceil(2).next_multiple_of(register_rows).min(rows) } else { rows };
    check_matrix(if is_paired { "its share of A" } else { "A" }, dpas.a, [own_rows, inner], a)?;
    check_matrix("B", dpas.b, [inner, lanes], b)
}

/// The columns of A that one `dpas` takes.
pub fn inner_size(a: Precision, b: Precision) -> u32 {
    DPAS_DEPTH * (32 / a.bits().max(b.bits())).min(8)
}

pub fn takes(factors: Precision, lanes: u32) -> bool {
    factors != Precision::Tf32 || lanes == WIDE_DPAS_LANES
}

pub fn can_hold_sums(sum: Element, factors: Precision, lanes: u32) -> bool {
    match (sum, factors) {
        (Element::BF16, Precision::Bf16) | (Element::F16, Precision::F16) => lanes == WIDE_DPAS_LANES,
        _ => sum == if factors.bits() > 8 { Element::F32 } else { Element::I32 },
    }
}

fn check_matrix(name: &str, given: Shape, [rows, columns]: [u32; 2], precision: Precision) -> Checked {
    let (needed, given) = (rows * columns * precision.bits() / 8, given.bytes());
    require!(
        given == needed,
        "dpas needs {needed} bytes for {name}, which is {rows} by {columns} of {precision:#}, not {given}"
    );
    Ok(())
}
