//! Float ops whose results are exact or correctly rounded.

use std::cmp::Ordering;

use genx_driver::Element::{self, *};

use super::{floats, formula::*, rounded, samples};
use crate::harness::*;

type Reference = fn([f64; 3]) -> f64;

/// A double has over twice the digits of the other types, so rounding these again changes nothing.
const OPS: [(&str, usize, Reference); 14] = [
    ("fadd", 2, |[x, y, _]| x + y),
    ("fsub", 2, |[x, y, _]| x - y),
    ("fmul", 2, |[x, y, _]| x * y),
    ("fdiv", 2, |[x, y, _]| x / y),
    ("sqrt", 1, |[x, ..]| x.sqrt()),
    ("fneg", 1, |[x, ..]| -x),
    ("fabs", 1, |[x, ..]| x.abs()),
    ("fsat", 1, |[x, ..]| if x > 0.0 { x.min(1.0) } else { 0.0 }),
    ("floor", 1, |[x, ..]| x.floor()),
    ("ceil", 1, |[x, ..]| x.ceil()),
    ("ftrunc", 1, |[x, ..]| x.trunc()),
    ("roundeven", 1, |[x, ..]| x.round_ties_even()),
    ("fmin", 2, |[x, y, _]| x.min(y)),
    ("fmax", 2, |[x, y, _]| x.max(y)),
];

fn op(element: Element, (name, arity, reference): (&'static str, usize, Reference)) -> Check {
    Formula::op(element, name, arity, "").expect(move |inputs| {
        let numbers = inputs.map(|bits| element.float_value(bits));
        let either_zero = matches!(name, "fmin" | "fmax") && numbers[0] == 0.0 && numbers[1] == 0.0;
        (!either_zero).then(|| rounded(element, reference(numbers)))
    })
}

/// The product of narrower floats is exact in a double. Their sum is rounded to odd, which may be rounded again.
fn narrow_fma([x, y, z]: [f64; 3]) -> f64 {
    let (product, sum) = (x * y, x * y + z);
    let error = if product.abs() > z.abs() { product - sum + z } else { z - sum + product };
    match error.partial_cmp(&0.0) {
        Some(Ordering::Greater) if sum.to_bits() & 1 == 0 => sum.next_up(),
        Some(Ordering::Less) if sum.to_bits() & 1 == 0 => sum.next_down(),
        _ => sum,
    }
}

fn fma(element: Element) -> Check {
    op(element, ("fma", 3, if element == F64 { |[x, y, z]| x.mul_add(y, z) } else { narrow_fma }))
}

fn comparison(element: Element, relation: &'static str) -> Check {
    Formula::new(I1, format!("%r = genx.fcmp {relation} %x, %y : !in")).expect(move |[x, y, _]| {
        let order = element.float_value(x).partial_cmp(&element.float_value(y));
        let holds = order.map_or(relation.starts_with('u'), |order| match &relation[1..] {
            "eq" => order.is_eq(),
            "ne" => order.is_ne(),
            "lt" => order.is_lt(),
            "le" => order.is_le(),
            "gt" => order.is_gt(),
            "ge" => order.is_ge(),
            _ => relation == "ord",
        });
        Some(holds.into())
    })
}

fn select(element: Element) -> Check {
    let bits = element.as_integer().vector(LANES);
    let text = format!(
        "%b = genx.bitcast %x : !in to {bits}\n%c = genx.trunc %b : {bits} to !mask\n%r = genx.select %c, %y, %z : !in"
    );
    Formula::new(element, text).expect(|[x, y, z]| Some(if x & 1 == 1 { y } else { z }))
}

fn check_all_ops(element: Element) {
    let relations = ["oeq", "one", "olt", "ole", "ogt", "oge", "ord", "ueq", "une", "ult", "ule", "ugt", "uge", "uno"];
    let mut checks = vec![fma(element), select(element)];
    checks.extend(OPS.map(|row| op(element, row)));
    checks.extend(relations.map(|relation| comparison(element, relation)));
    // The others have the float instructions of one of these.
    for device in
        ["skl", "dg2", "mtl", "bmg"].map(device).into_iter().filter(|device| floats(device).contains(&element))
    {
        check(device, element.vector(LANES), &checks, &samples::inputs(element, 500));
    }
}

#[test]
fn f16_ops() {
    check_all_ops(F16);
}

#[test]
fn bf16_ops() {
    check_all_ops(BF16);
}

#[test]
fn f32_ops() {
    check_all_ops(F32);
}

#[test]
fn f64_ops() {
    check_all_ops(F64);
}

#[test]
fn f64_bits_are_selected_without_f64_arithmetic() {
    check(device("dg2"), F64.vector(LANES), &[select(F64)], &samples::inputs(F64, 100));
}

#[test]
fn bf16_fma_rounds_once() {
    // Many of these products are ties, which only the addend breaks.
    let mut inputs = samples::inputs(BF16, 4000);
    for (index, input) in inputs.iter_mut().enumerate() {
        input[1] = BF16.float_bits([1.5, -1.25, 3.0][index % 3]);
    }
    let overflowing_product = [3.0e38, 1.5, -3.0e38].map(|number| BF16.float_bits(number));
    inputs.push(overflowing_product);
    for name in ["mtl", "pvc"] {
        check(device(name), BF16.vector(LANES), &[fma(BF16)], &inputs);
    }
}

#[test]
fn emulated_division_and_square_root_round_correctly() {
    for element in [F32, F64] {
        let mut inputs = samples::inputs(element, 6000);
        // A rounded product or square has a quotient or root that is close to a float; between denormals, to a tie.
        for [x, y, z] in inputs.clone().into_iter().rev().take(3000) {
            let product = |a, b| rounded(element, element.float_value(a) * element.float_value(b));
            let tiny = product(y, x & 0xfff | 1);
            let twice = product(y, element.float_bits(2.0));
            inputs.extend([[product(y, z), y, 0], [product(x, x), y, 0], [product(x, x ^ 1), y, 0], [tiny, twice, 0]]);
        }
        let checks = OPS.into_iter().filter(|row| matches!(row.0, "fdiv" | "sqrt")).map(|row| op(element, row));
        check(device("mtl"), element.vector(LANES), &checks.collect::<Vec<_>>(), &inputs);
    }
}
