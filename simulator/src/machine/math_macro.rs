//! `invm`, `rsqtm` and `madm`, from which exact quotients and roots are built. An operand that names an `mme` has a wider
//! exponent there, so that no step in between overflows or underflows.

use genx_visa::{Modifier, Type};
use rustc_apfloat::ieee::{Double, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

use super::micro::write_flag;
use crate::alu::fast::Input;
use crate::core::float::{Control, NEAREST, decode, encode};
use crate::core::lanes::{Mask, little_endian, set_little_endian};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MacroKind {
    /// Estimates the reciprocal of the second source, or gives the quotient at once if a source is special.
    Reciprocal,
    /// Estimates the reciprocal of the root, or gives the root at once if the source is special.
    ReciprocalRoot,
    /// The first source plus the product of the others.
    MultiplyAdd,
}

/// A region, and where the exponents of its lanes are.
pub(super) type Extended = (Input, Option<usize>);

pub(super) struct MathMacro {
    pub kind: MacroKind,
    pub sources: Vec<Extended>,
    pub destination: Extended,
    /// The bit of the flags that says of lane 0 that it needs no more steps.
    pub flag: Option<usize>,
}

/// A value, times two to the power of an exponent.
type Scaled = (f64, i32);

impl MathMacro {
    pub fn run(&self, registers: &mut [u8], control: Control, mask: Mask) {
        let ((destination, exponents), ty) = (&self.destination, self.destination.0.ty);
        let mut finished = 0;
        for lane in mask.lanes() {
            let source = |index: usize| read(&self.sources[index], lane, registers, control);
            let (a, is_special) = (source(0), |(value, _): Scaled| value == 0.0 || !value.is_finite());
            let (result, is_final) = match self.kind {
                MacroKind::Reciprocal if is_special(a) || is_special(source(1)) => ((a.0 / source(1).0, 0), true),
                MacroKind::Reciprocal => (estimate(source(1), 1, f64::recip, ty), false),
                MacroKind::ReciprocalRoot if is_special(a) || a.0 < 0.0 => ((a.0.sqrt(), 0), true),
                // In the other order it is too large just below a power of four, which the later steps do not mend.
                MacroKind::ReciprocalRoot => (estimate(a, 2, |value| value.recip().sqrt(), ty), false),
                MacroKind::MultiplyAdd => {
                    (multiply_add([a, source(1), source(2)], ty, control, exponents.is_some()), false)
                }
            };
            finished |= u32::from(is_final) << lane;
            let bits = encode(control.flush(result.0, ty), ty, NEAREST);
            destination.at(lane).into_iter().for_each(|at| set_little_endian(&mut registers[at..], ty.bytes(), bits));
            exponents.iter().for_each(|at| set_little_endian(&mut registers[at + 2 * lane..], 2, result.1 as u64));
        }
        self.flag.into_iter().for_each(|flag| write_flag(registers, flag, mask, finished));
    }
}

fn read((input, exponents): &Extended, lane: usize, registers: &[u8], control: Control) -> Scaled {
    let value = control.flush(decode(input.lane(lane, registers), input.ty), input.ty);
    let value = match input.modifier {
        Some(Modifier::Neg) => -value,
        Some(Modifier::Abs) => value.abs(),
        Some(Modifier::NegAbs) => -value.abs(),
        _ => value,
    };
    (value, exponents.map_or(0, |at| (little_endian(&registers[at + 2 * lane..], 2) as i16).into()))
}

fn is_normal(value: f64, ty: Type) -> bool {
    if ty == Type::DF { value.is_normal() } else { (value as f32).is_normal() }
}

/// `function` of a value is its power of minus one over `root`.
fn estimate((value, exponent): Scaled, root: i32, function: impl Fn(f64) -> f64, ty: Type) -> Scaled {
    if exponent == 0 && is_normal(value.recip(), ty) {
        return (function(value), 0);
    }
    let wide = widen((value, exponent));
    let steps = wide.ilogb().div_euclid(root);
    (function(narrow(wide.scalbn(-steps * root), Type::DF, NEAREST)), -steps)
}

fn multiply_add(sources: [Scaled; 3], ty: Type, control: Control, is_extended: bool) -> Scaled {
    if let [(a, 0), (b, 0), (c, 0)] = sources
        && control.rounding() == NEAREST
    {
        let sum = if ty == Type::DF { b.mul_add(c, a) } else { (b as f32).mul_add(c as f32, a as f32).into() };
        let is_far_from_zero = |value: f64| is_normal(value * value, ty);
        if is_normal(sum, ty) || sum == 0.0 && (is_far_from_zero(b * c) || b == 0.0 || c == 0.0) {
            return (sum, 0);
        }
    }
    // A last bit that stands for all dropped ones leaves only one rounding.
    let [a, b, c] = sources.map(widen);
    let cut = b.mul_add_r(c, a, Round::TowardZero);
    let sum = Quad::from_bits(cut.value.to_bits() | u128::from(cut.status.contains(Status::INEXACT)));
    let exponent = if is_extended && sum.is_finite_non_zero() { sum.ilogb() } else { 0 };
    (narrow(sum.scalbn(-exponent), ty, control.rounding()), exponent)
}

fn widen((value, exponent): Scaled) -> Quad {
    let wide: Quad = Double::from_bits(value.to_bits().into()).convert(&mut false).value;
    wide.scalbn(exponent)
}

fn narrow(value: Quad, ty: Type, rounding: Round) -> f64 {
    match ty {
        Type::DF => {
            f64::from_bits(FloatConvert::<Double>::convert_r(value, rounding, &mut false).value.to_bits() as u64)
        }
        _ => {
            f32::from_bits(FloatConvert::<Single>::convert_r(value, rounding, &mut false).value.to_bits() as u32).into()
        }
    }
}
