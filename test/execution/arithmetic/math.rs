//! Measures the error of each math function, and holds it to the table in the manual.

use std::f64::consts::FRAC_PI_2;

use genx_driver::Element::{self, *};

use super::{floats, formula::*, rounded, samples, ulp};
use crate::harness::*;

const MANUAL: &str = include_str!("../../../docs/reference/arithmetic.md");

#[derive(Clone, Copy)]
enum Reference {
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
}
use Reference::*;

/// Each function, its reference, and how many ulps of `f64` that may be off by itself.
const FUNCTIONS: [(&str, Reference, f64); 30] = [
    ("exp", Unary(libm::exp), 1.0),
    ("exp2", Unary(libm::exp2), 1.0),
    ("expm1", Unary(libm::expm1), 1.0),
    ("log", Unary(libm::log), 1.0),
    ("log2", Unary(libm::log2), 1.0),
    ("log10", Unary(libm::log10), 1.0),
    ("log1p", Unary(libm::log1p), 1.0),
    ("sin", Unary(libm::sin), 1.0),
    ("cos", Unary(libm::cos), 1.0),
    ("tan", Unary(libm::tan), 1.0),
    ("asin", Unary(libm::asin), 1.0),
    ("acos", Unary(libm::acos), 1.0),
    ("atan", Unary(libm::atan), 1.0),
    ("sinh", Unary(libm::sinh), 2.0),
    ("cosh", Unary(libm::cosh), 2.0),
    ("tanh", Unary(libm::tanh), 2.0),
    ("asinh", Unary(libm::asinh), 2.0),
    ("acosh", Unary(|x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }), 2.0),
    ("atanh", Unary(libm::atanh), 2.0),
    ("erf", Unary(libm::erf), 1.0),
    ("erfc", Unary(libm::erfc), 2.0),
    ("cbrt", Unary(libm::cbrt), 1.0),
    ("rsqrt", Unary(|x| x.sqrt().recip()), 1.5),
    ("round", Unary(f64::round), 0.0),
    // `libm::pow` is off by hundreds of ulps for exponents beyond 2^31.
    ("pow", Binary(|x, y| if y.abs() > 2e9 { x.powf(y) } else { libm::pow(x, y) }), 1.0),
    ("atan2", Binary(libm::atan2), 1.5),
    ("rem", Binary(libm::fmod), 0.0),
    ("copysign", Binary(f64::copysign), 0.0),
    ("minimum", Binary(libm::fminimum), 0.0),
    ("maximum", Binary(libm::fmaximum), 0.0),
];

impl Reference {
    fn formula(self, element: Element, op: &str, flags: &str) -> Formula {
        Formula::op(element, op, if matches!(self, Unary(_)) { 1 } else { 2 }, flags)
    }

    fn at(self, element: Element, [x, y, _]: Inputs) -> f64 {
        match self {
            Unary(function) => function(element.float_value(x)),
            Binary(function) => function(element.float_value(x), element.float_value(y)),
        }
    }
}

/// The bound in the manual's row for `function` and its column for `element`.
fn documented_bound(function: &str, element: Element) -> f64 {
    let table = MANUAL.lines().skip_while(|line| !line.starts_with("| Function | `f16`"));
    let rows: Vec<Vec<_>> = table.map(|line| line.split('|').map(str::trim).collect()).collect();
    let column = rows[0].iter().position(|cell| *cell == format!("`{element}`")).unwrap();
    let row = rows.iter().find(|row| row[1].contains(&format!("`{function}`"))).unwrap();
    row[column].parse().unwrap()
}

/// The error in ulps. It is infinite for a wrong NaN, infinity or sign.
fn error(element: Element, result: u64, exact: f64) -> f64 {
    let result = element.float_value(result);
    let nearest = element.float_value(rounded(element, exact));
    if exact.is_nan() || result.is_nan() {
        return if exact.is_nan() && result.is_nan() { 0.0 } else { f64::INFINITY };
    }
    match exact {
        _ if result.is_sign_negative() != exact.is_sign_negative() => f64::INFINITY,
        _ if result == exact || (result.is_infinite() && result == nearest) => 0.0,
        _ if exact == 0.0 || exact.is_infinite() => f64::INFINITY,
        _ => (result - exact).abs() / ulp(element, exact),
    }
}

/// Special and random values, sweeps, and the places where particular functions are hard.
fn inputs(element: Element) -> Vec<Inputs> {
    let (mut inputs, mut rng) = (samples::inputs(element, 1000), samples::rng());
    let largest = element.float_value(element.float_bits(f64::INFINITY) - 1);
    let mut add = |x: f64, y: f64| inputs.push([element.float_bits(x), element.float_bits(y), 0]);
    for step in 0..300 {
        let mut sweep = |limit: f64| ((f64::from(step) + rng.f64()) / 150.0 - 1.0) * limit;
        for limit in [1.0, 4.0, 1.1 * largest.ln().sqrt(), 1.1 * largest.ln(), 1.2 * largest.log2()] {
            add(sweep(limit), sweep(40.0).round());
        }
        add(f64::from(step) * FRAC_PI_2, 1.0);
        // Powers of all sizes, from bases that are near 1 or far from it in their binade.
        let near_one = 1.0 + (rng.f64() - 0.5) * (-30.0 * rng.f64()).exp2();
        for base in [near_one, 0.6 + rng.f64()] {
            add(base, (2.0 * rng.f64() - 1.0) * largest.ln() / base.ln());
        }
    }
    // The `f32` and the `f64` that are closest to a multiple of pi / 2.
    add(libm::scalbn(16_367_173.0, 72), 1.0);
    add(libm::scalbn(6_381_956_970_095_103.0, 797), 1.0);
    inputs
}

/// With `--nocapture`, prints the largest error of each function.
fn check_bounds(element: Element, device: &'static Device, is_wanted: impl Fn(&str) -> bool) {
    let inputs = inputs(element);
    let functions: Vec<_> = FUNCTIONS.into_iter().filter(|row| is_wanted(row.0)).collect();
    let formulas: Vec<_> = functions.iter().map(|row| row.1.formula(element, &format!("math {}", row.0), "")).collect();
    let results = evaluate(device, element.vector(LANES), &formulas, &inputs);
    for ((name, reference, reference_error), results) in functions.into_iter().zip(results) {
        let bound = documented_bound(name, element) + if element == F64 { reference_error } else { 0.0 };
        let mut worst: f64 = 0.0;
        for (&input, result) in inputs.iter().zip(results) {
            let error = error(element, result, reference.at(element, input));
            // At zero and at infinity, a function has the nearest value to its limit.
            let is_limit = [0.0, f64::INFINITY].contains(&element.float_value(input[0]).abs());
            assert!(
                error <= if is_limit { 0.5 } else { bound },
                "{name} on {element} is off by {error} ulps at {input:x?}"
            );
            worst = worst.max(error);
        }
        println!("{name} on {element}: {worst:.3} ulps");
    }
}

#[test]
fn f16_error_bounds() {
    check_bounds(F16, device("skl"), |_| true);
}

#[test]
fn bf16_error_bounds() {
    check_bounds(BF16, device("bmg"), |_| true);
}

#[test]
fn f32_error_bounds() {
    check_bounds(F32, device("dg2"), |_| true);
}

#[test]
fn f64_error_bounds() {
    check_bounds(F64, device("pvc"), |_| true);
}

#[test]
fn f64_reduces_angles_without_i64() {
    check_bounds(F64, device("mtl"), |name| name == "tan");
}

/// The simulator's approximations are more exact than the hardware's, so this shows only that the formulas are right.
#[test]
fn approximations_are_close() {
    let natives = ["exp2", "log2", "sin", "cos", "rsqrt"];
    let mut rows = vec![
        ("native_inv".to_owned(), Unary(f64::recip)),
        ("native_sqrt".to_owned(), Unary(f64::sqrt)),
        ("sqrt".to_owned(), Unary(f64::sqrt)),
        ("fdiv".to_owned(), Binary(|x, y| x / y)),
    ];
    for (name, reference, _) in FUNCTIONS {
        rows.extend(natives.contains(&name).then(|| (format!("native_{name}"), reference)));
        let is_faster = natives.contains(&name) || ["exp", "log", "log10", "tan", "tanh", "pow"].contains(&name);
        rows.extend(is_faster.then(|| (format!("math {name}"), reference)));
    }
    let pvc = device("pvc");
    for element in floats(pvc) {
        let pairs = [[0.3, 2.0], [0.75, -1.5], [2.5, 0.5], [-1.25, 3.0]];
        let inputs = pairs.map(|[x, y]| [x, y, 0.0].map(|number| element.float_bits(number)));
        let formulas: Vec<_> =
            rows.iter().map(|(op, reference)| reference.formula(element, op, "fastmath<afn>")).collect();
        let results = evaluate(pvc, element.vector(4), &formulas, &inputs);
        for ((op, reference), results) in rows.iter().zip(results) {
            for (input, result) in inputs.into_iter().zip(results) {
                let error = error(element, result, reference.at(element, input));
                assert!(error <= 4.0, "{op} on {element} is off by {error} ulps at {input:x?}");
            }
        }
    }
}
