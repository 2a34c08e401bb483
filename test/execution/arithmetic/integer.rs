//! Integer ops, against arithmetic on 128 bits.

use genx_driver::Element::{self, *};

use super::{INTEGERS, clamp, formula::*, integer, samples};
use crate::harness::*;

const UNARY: [&str; 5] = ["abs", "ctpop", "ctlz", "cttz", "bitreverse"];
const SHIFTS: [&str; 4] = ["shl", "lshr", "ashr", "rotl"];
const DIVISIONS: [&str; 4] = ["sdiv", "udiv", "srem", "urem"];
#[rustfmt::skip]
const BINARY: [&str; 16] = [
    "add", "sub", "mul", "smulh", "umulh", "and", "or", "xor", "smin", "smax", "umin", "umax",
    "sadd_sat", "uadd_sat", "ssub_sat", "usub_sat",
];
const RELATIONS: [&str; 10] = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];

/// What the op or relation `name` gives.
fn reference(name: &str, element: Element, x_bits: u64, y_bits: u64) -> Option<u64> {
    let (width, signed) = (element.bits(), name.starts_with(['s', 'a']));
    let (x, y) = (integer(element, x_bits, signed), integer(element, y_bits, signed));
    let count = (y_bits < width.into()).then_some(y_bits);
    let quotient = || x.checked_div(y).filter(|&quotient| quotient == clamp(quotient, element, signed));
    let result = match name {
        "add" => x + y,
        "sub" => x - y,
        "mul" => x.wrapping_mul(y),
        "smulh" | "umulh" => x.wrapping_mul(y) >> width,
        "sdiv" | "udiv" => quotient()?,
        "srem" | "urem" => x - quotient()? * y,
        "and" => x & y,
        "or" => x | y,
        "xor" => x ^ y,
        "shl" => x << count?,
        "lshr" | "ashr" => x >> count?,
        "rotl" => (x << width | x) << (y_bits % u64::from(width)) >> width,
        "smin" | "umin" => x.min(y),
        "smax" | "umax" => x.max(y),
        "sadd_sat" | "uadd_sat" => clamp(x + y, element, signed),
        "ssub_sat" | "usub_sat" => clamp(x - y, element, signed),
        "abs" => x.abs(),
        "ctpop" => x.count_ones().into(),
        "ctlz" => (x.leading_zeros() - (128 - width)).into(),
        "cttz" => x.trailing_zeros().min(width).into(),
        "bitreverse" => x.reverse_bits() >> (128 - width),
        "eq" => (x == y).into(),
        "ne" => (x != y).into(),
        "slt" | "ult" => (x < y).into(),
        "sle" | "ule" => (x <= y).into(),
        "sgt" | "ugt" => (x > y).into(),
        "sge" | "uge" => (x >= y).into(),
        _ => panic!("no reference for {name}"),
    };
    Some(result as u64)
}

/// A way to make the inputs `%a` and `%b` of an op, which the compiler may recognize.
#[derive(Clone, Copy)]
enum Input {
    Plain,
    Constant(i64),
    /// The low dword, widened by `sext` if the flag is set, or else by `zext`.
    Extended(bool),
    /// Lane 0 in all lanes. The test gives all lanes that value, as the compiler cannot know.
    Splat,
}

impl Input {
    fn text(self, name: &str, source: &str, element: Element) -> String {
        match self {
            Self::Plain => format!("{name} = genx.bitcast {source} : !in to !in"),
            Self::Constant(number) => format!("{name} = genx.constant dense<{}> : !in", element.signed(number as u64)),
            Self::Extended(signed) => format!(
                "{name}.low = genx.trunc {source} : !in to vector<{LANES}xi32>
                 {name} = genx.{} {name}.low : vector<{LANES}xi32> to !in",
                if signed { "sext" } else { "zext" }
            ),
            Self::Splat => format!("{name} = genx.read {source} <0 [0, {LANES}, 0]> : (!in) -> !in"),
        }
    }

    fn bits(self, source: u64, element: Element) -> u64 {
        match self {
            Self::Plain | Self::Splat => source,
            Self::Constant(number) => number as u64 & element.all_ones(),
            Self::Extended(signed) => integer(I32, source & I32.all_ones(), signed) as u64,
        }
    }
}

fn op(name: &'static str, element: Element, [a, b]: [Input; 2]) -> Check {
    let (result, text) = match name {
        _ if RELATIONS.contains(&name) => (I1, format!("icmp {name} %a, %b")),
        _ if UNARY.contains(&name) => (element, format!("{name} %a")),
        _ => (element, format!("{name} %a, %b")),
    };
    let text = format!("{}\n{}\n%r = genx.{text} : !in", a.text("%a", "%x", element), b.text("%b", "%y", element));
    Formula::new(result, text).expect(move |[x, y, _]| reference(name, element, a.bits(x, element), b.bits(y, element)))
}

fn ops(names: &[&[&'static str]], element: Element, inputs: [Input; 2]) -> Vec<Check> {
    names.concat().into_iter().map(|name| op(name, element, inputs)).collect()
}

/// The usual inputs, and every shift count.
fn inputs(element: Element) -> Vec<Inputs> {
    let (mut inputs, mut rng) = (samples::inputs(element, 300), samples::rng());
    inputs.extend((0..element.bits()).map(|count| [samples::random(element, &mut rng), count.into(), 0]));
    inputs
}

fn check_all_but_division(element: Element, lanes: u32, devices: impl Iterator<Item = &'static Device>) {
    let mut checks = ops(&[&UNARY, &BINARY, &SHIFTS, &RELATIONS], element, [Input::Plain; 2]);
    let select = "%c = genx.icmp ne %x, %y : !in\n%r = genx.select %c, %z, %y : !in";
    checks.push(Formula::new(element, select).expect(|[x, y, z]| Some(if x != y { z } else { y })));
    for device in devices {
        check(device, element.vector(lanes), &checks, &inputs(element));
    }
}

/// One device for each amount of 64-bit arithmetic.
fn kinds_of_device() -> impl Iterator<Item = &'static Device> {
    ["skl", "dg2", "pvc"].into_iter().map(device)
}

#[test]
fn ops_on_up_to_32_bits() {
    for element in [I1, I8, I16, I32] {
        check_all_but_division(element, LANES, devices());
    }
}

#[test]
fn i64_ops() {
    check_all_but_division(I64, LANES, devices());
}

#[test]
fn i64_ops_on_scalars_and_odd_widths() {
    for lanes in [1, 5] {
        check_all_but_division(I64, lanes, kinds_of_device());
    }
}

#[test]
fn i64_ops_on_extended_and_constant_inputs() {
    use Input::*;
    let names: [&[_]; 2] = [&["add", "sub", "mul", "and"], &["eq", "slt", "sle", "ugt", "uge"]];
    let extended =
        [false, true].into_iter().flat_map(|a| [[Extended(a), Extended(false)], [Extended(a), Extended(true)]]);
    let constant =
        [0, 5, -5, 1 << 31, 3 << 32].into_iter().flat_map(|b| [[Plain, Constant(b)], [Extended(true), Constant(b)]]);
    let mut checks: Vec<_> = extended.chain(constant).flat_map(|inputs| ops(&names, I64, inputs)).collect();
    checks.extend(ops(&[&DIVISIONS], I64, [Extended(false); 2]));
    checks.extend([0, 1, 31, 32, 33, 63].into_iter().flat_map(|count| ops(&[&SHIFTS], I64, [Plain, Constant(count)])));
    for name in ["dg2", "pvc"] {
        check(device(name), I64.vector(LANES), &checks, &inputs(I64));
    }
}

/// The usual inputs, and dividends at and beside the largest multiples of random divisors, where estimates are worst.
fn division_inputs(element: Element) -> Vec<Inputs> {
    let mut inputs = samples::inputs(element, 500);
    let worst = |&[_, y, _]: &Inputs| {
        let multiple = element.all_ones() / y.max(1) * y;
        [multiple, multiple.saturating_sub(1), element.all_ones()].map(|x| [x, y, 0])
    };
    inputs.extend(inputs[inputs.len() - 300..].iter().flat_map(worst).collect::<Vec<_>>());
    inputs
}

#[test]
fn division() {
    for element in INTEGERS {
        let checks = ops(&[&DIVISIONS], element, [Input::Plain; 2]);
        for device in devices() {
            check(device, element.vector(LANES), &checks, &division_inputs(element));
        }
    }
}

#[test]
fn division_and_shifts_by_a_splat() {
    for element in [I16, I32, I64] {
        let checks = ops(&[&DIVISIONS, &SHIFTS], element, [Input::Plain, Input::Splat]);
        let mut inputs = division_inputs(element);
        for thread in inputs.chunks_mut(LANES as usize) {
            let shared = thread[thread[0][2] as usize % thread.len()][1];
            thread.iter_mut().for_each(|lane| lane[1] = shared);
        }
        check(device("dg2"), element.vector(LANES), &checks, &inputs);
    }
}

#[test]
fn division_by_constants() {
    for element in [I8, I16, I32, I64] {
        let sign = element.sign_bit() as i64;
        let divisors = [1, 2, 3, 7, 10, 64, 641, -1, -4, -7, sign, !sign, sign | 1];
        let by = |divisor| ops(&[&DIVISIONS], element, [Input::Plain, Input::Constant(divisor)]);
        let checks: Vec<_> = divisors.into_iter().flat_map(by).collect();
        check(device("pvc"), element.vector(LANES), &checks, &division_inputs(element));
    }
}
