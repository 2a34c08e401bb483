//! Every cast between every two types.

use genx_driver::Element::{self, *};

use super::{INTEGERS, clamp, floats, formula::*, integer, precision, rounded, samples};
use crate::harness::*;

fn cast(name: &str, to: Element, expected: impl Fn(u64) -> u64 + 'static) -> Check {
    Formula::new(to, format!("%r = genx.{name} %x : !in to !out")).expect(move |[x, ..]| Some(expected(x)))
}

/// The float nearest to an integer, ties to even.
fn integer_to_float(number: i128, to: Element) -> u64 {
    let magnitude = number.unsigned_abs();
    let step = 1 << (magnitude.max(1).ilog2() + 1).saturating_sub(precision(to) as u32);
    let (steps, rest) = (magnitude / step, magnitude % step);
    let goes_up = 2 * rest > step || (2 * rest == step && steps % 2 == 1);
    to.float_bits((((steps + u128::from(goes_up)) * step) as f64).copysign(number as f64))
}

fn casts_from_integer(from: Element, device: &Device) -> Vec<Check> {
    let mut checks = vec![];
    for (signed, s) in [(true, 's'), (false, 'u')] {
        let number = move |x| integer(from, x, signed);
        for to in floats(device) {
            checks.push(cast(&format!("{s}itofp"), to, move |x| integer_to_float(number(x), to)));
        }
        for to in INTEGERS.into_iter().filter(|to| to.bits() > from.bits()) {
            checks.push(cast(if signed { "sext" } else { "zext" }, to, move |x| number(x) as u64));
        }
        for to in INTEGERS.into_iter().filter(|to| (2..=from.bits()).contains(&to.bits())) {
            checks.push(cast(&format!("clamp_{s}s"), to, move |x| clamp(number(x), to, true) as u64));
            checks.push(cast(&format!("clamp_{s}u"), to, move |x| clamp(number(x), to, false) as u64));
        }
    }
    checks.extend(INTEGERS.into_iter().filter(|to| to.bits() < from.bits()).map(|to| cast("trunc", to, |x| x)));
    checks
}

fn casts_from_float(from: Element, device: &Device) -> Vec<Check> {
    let to_integer = |to| {
        [("fptosi", true), ("fptoui", false)]
            .map(|(name, signed)| cast(name, to, move |x| clamp(from.float_value(x) as i128, to, signed) as u64))
    };
    let to_float = |to| cast("fconvert", to, move |x| rounded(to, from.float_value(x)));
    let other_floats = floats(device).into_iter().filter(|&to| to != from);
    INTEGERS.into_iter().flat_map(to_integer).chain(other_floats.map(to_float)).collect()
}

/// Edges, random values, and those at and beside the limits of each integer type and the ties of each float type.
fn inputs(element: Element) -> Vec<Inputs> {
    let mut rng = samples::rng();
    let mut values = samples::edges(element);
    values.extend((0..400).map(|_| samples::random(element, &mut rng)));
    let exponents = [-150, -134, -130, -25, -20, 0, 7, 8, 15, 16, 24, 30, 31, 32, 40, 54, 62, 63, 64, 127];
    for exponent in exponents {
        let ties = [2, 4, 8, 11, 24, 53]
            .into_iter()
            .flat_map(|digits| [1, 3].map(|odd| (1_u128 << 53) + (odd << (53 - digits))));
        for digits in ties.chain([1 << 53]) {
            let bits = match element.is_float() {
                true => element.float_bits(libm::scalbn(digits as f64, exponent - 53)),
                false => (digits << exponent.clamp(0, 64) >> 53) as u64,
            };
            let negated = if element.is_float() { bits ^ element.sign_bit() } else { bits.wrapping_neg() };
            values.extend(
                [bits, negated].into_iter().flat_map(|bits| [bits.wrapping_sub(1), bits, bits.wrapping_add(1)]),
            );
        }
    }
    values.into_iter().map(|x| [x & element.all_ones(), 0, 0]).collect()
}

#[test]
fn from_integers() {
    for device in devices() {
        for from in INTEGERS {
            check(device, from.vector(LANES), &casts_from_integer(from, device), &inputs(from));
        }
    }
}

#[test]
fn from_floats() {
    for device in devices() {
        for from in floats(device) {
            check(device, from.vector(LANES), &casts_from_float(from, device), &inputs(from));
        }
    }
}

#[test]
fn extended_dwords_to_floats() {
    let through = |(extension, signed): (&str, bool), (name, reads_sign): (&str, bool), to| {
        let wide = I64.vector(LANES);
        let text = format!("%w = genx.{extension} %x : !in to {wide}\n%r = genx.{name} %w : {wide} to !out");
        let number = move |x| integer(I64, integer(I32, x, signed) as u64, reads_sign);
        Formula::new(to, text).expect(move |[x, ..]| Some(integer_to_float(number(x), to)))
    };
    let mut checks = vec![];
    for extension in [("sext", true), ("zext", false)] {
        for conversion in [("sitofp", true), ("uitofp", false)] {
            checks.extend([F32, F64].map(|to| through(extension, conversion, to)));
        }
    }
    check(device("mtl"), I32.vector(LANES), &checks, &inputs(I32));
}
