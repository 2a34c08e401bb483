//! Floating-point arithmetic.
//!
//! Lanes are worked on as `f64` and then rounded. For the basic operations that equals rounding once, because `f64`
//! has more than twice the precision of each narrower format. It does not for `fma`, which is done in the format.

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

use super::Lane;
use crate::types::Element;

/// Evaluates `$body` with `$format` standing for the software float type of `$element`.
macro_rules! in_format {
    ($element:expr, $format:ident => $body:expr) => {
        in_format!($element, $format, $body, F16 = Half, BF16 = BFloat, F32 = Single, F64 = Double)
    };
    ($element:expr, $format:ident, $body:expr, $($variant:ident = $type:ty),*) => {
        match $element {
            $(Element::$variant => {
                type $format = $type;
                $body
            })*
            integer => unreachable!("{integer} is no float"),
        }
    };
}

fn widen<F: FloatConvert<Double>>(narrow: F) -> f64 {
    f64::from_bits(narrow.convert(&mut false).value.to_bits() as u64)
}

fn narrow<F: Float>(wide: f64) -> F
where
    Double: FloatConvert<F>,
{
    Double::from_bits(wide.to_bits().into()).convert(&mut false).value
}

/// The number in a lane, unless it is unspecified.
pub fn number(element: Element, lane: Lane) -> Option<f64> {
    match lane {
        Lane::Nan => Some(f64::NAN),
        _ => lane.bits().map(|bits| in_format!(element, F => widen(F::from_bits(bits.into())))),
    }
}

pub fn nearest_bits(element: Element, number: f64) -> u64 {
    in_format!(element, F => narrow::<F>(number).to_bits() as u64)
}

pub fn nearest(element: Element, number: f64) -> Lane {
    if number.is_nan() { Lane::Nan } else { Lane::Bits(nearest_bits(element, number)) }
}

pub fn nearest_to_integer(element: Element, integer: i128) -> Lane {
    Lane::Bits(in_format!(element, F => F::from_i128(integer).value.to_bits() as u64))
}

pub struct FloatOp {
    /// What follows `genx.`.
    pub name: &'static str,
    pub arity: usize,
    /// How often the generator picks it.
    pub weight: u32,
    wide: fn(Element, &[f64]) -> Option<f64>,
}

const fn op(name: &'static str, arity: usize, weight: u32, wide: fn(Element, &[f64]) -> Option<f64>) -> FloatOp {
    FloatOp { name, arity, weight, wide }
}

pub static FLOAT_OPS: &[FloatOp] = &[
    op("fadd", 2, 20, |_, x| Some(x[0] + x[1])),
    op("fsub", 2, 12, |_, x| Some(x[0] - x[1])),
    op("fmul", 2, 16, |_, x| Some(x[0] * x[1])),
    op("fdiv", 2, 3, |_, x| Some(x[0] / x[1])),
    op("fma", 3, 10, |element, x| {
        Some(in_format!(element, F => widen(narrow::<F>(x[0]).mul_add(narrow(x[1]), narrow(x[2])).value)))
    }),
    op("sqrt", 1, 2, |_, x| Some(x[0].sqrt())),
    op("fneg", 1, 4, |_, x| Some(-x[0])),
    op("fabs", 1, 4, |_, x| Some(x[0].abs())),
    op("fmin", 2, 4, |_, x| (!are_opposite_zeros(x)).then(|| if x[0] < x[1] || x[1].is_nan() { x[0] } else { x[1] })),
    op("fmax", 2, 4, |_, x| (!are_opposite_zeros(x)).then(|| if x[0] > x[1] || x[1].is_nan() { x[0] } else { x[1] })),
    op("fsat", 1, 3, |_, x| (!are_opposite_zeros(&[x[0], 0.0])).then(|| if x[0] > 0.0 { x[0].min(1.0) } else { 0.0 })),
    op("floor", 1, 2, |_, x| Some(x[0].floor())),
    op("ceil", 1, 2, |_, x| Some(x[0].ceil())),
    op("ftrunc", 1, 2, |_, x| Some(x[0].trunc())),
    op("roundeven", 1, 2, |_, x| Some(x[0].round_ties_even())),
    op("math round", 1, 1, |_, x| Some(x[0].round())),
    op("math rem", 2, 1, |_, x| Some(x[0] % x[1])),
    op("math copysign", 2, 1, |_, x| (!x[1].is_nan()).then(|| x[0].copysign(x[1]))),
    op("math minimum", 2, 1, |_, x| Some(if x[0].is_nan() { x[0] } else { lesser_or_nan(x[0], x[1]) })),
    op("math maximum", 2, 1, |_, x| Some(if x[0].is_nan() { x[0] } else { -lesser_or_nan(-x[0], -x[1]) })),
];

fn are_opposite_zeros(x: &[f64]) -> bool {
    x[0] == x[1] && x[0].to_bits() != x[1].to_bits()
}

fn lesser_or_nan(number: f64, other: f64) -> f64 {
    if other.is_nan() || other.total_cmp(&number).is_lt() { other } else { number }
}

impl FloatOp {
    pub fn named(name: &str) -> &'static Self {
        FLOAT_OPS.iter().find(|op| op.name == name).expect("the table has every exact float op")
    }

    pub fn apply(&self, element: Element, inputs: &[Lane]) -> Lane {
        let numbers: Option<Vec<_>> = inputs.iter().map(|&lane| number(element, lane)).collect();
        let wide = numbers.and_then(|numbers| (self.wide)(element, &numbers));
        wide.map_or(Lane::Unspecified, |wide| nearest(element, wide))
    }
}
