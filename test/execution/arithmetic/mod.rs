//! Every arithmetic op on every type, against Rust's own arithmetic.

mod cast;
mod float;
mod formula;
mod integer;
mod math;
mod samples;

use genx_driver::Element::{self, *};
use genx_visa::Fp64;

use crate::harness::Device;

const INTEGERS: [Element; 5] = [I1, I8, I16, I32, I64];

/// The float types that `device` computes with.
fn floats(device: &Device) -> Vec<Element> {
    [F16, BF16, F32, F64].into_iter().filter(|&element| element != F64 || device.fp64 != Fp64::None).collect()
}

/// A lane's bits as a number.
fn integer(element: Element, bits: u64, signed: bool) -> i128 {
    if signed { element.signed(bits).into() } else { bits.into() }
}

fn clamp(number: i128, element: Element, signed: bool) -> i128 {
    let half = i128::from(element.sign_bit());
    if signed { number.clamp(-half, half - 1) } else { number.clamp(0, 2 * half - 1) }
}

/// The significant bits of a float type.
fn precision(element: Element) -> i32 {
    match element {
        BF16 => 8,
        F16 => 11,
        F32 => 24,
        _ => 53,
    }
}

/// The distance between floats around a finite `number`.
fn ulp(element: Element, number: f64) -> f64 {
    libm::scalbn(1.0, libm::ilogb(number).max(-2000) - precision(element) + 1).max(element.float_value(1))
}

/// The bits of the float nearest to `number`, ties to even.
fn rounded(element: Element, number: f64) -> u64 {
    let step = if number.is_finite() { ulp(element, number) } else { 1.0 };
    element.float_bits((number / step).round_ties_even() * step)
}
