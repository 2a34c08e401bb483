//! Sine, cosine and tangent, of arguments of any size.

use std::{array, f64::consts};

use genx_dialects::Element::{I16, I32};

use super::{double_double::DoubleDouble, tables};
use crate::{
    emulate::{
        expr::Expr,
        format::{Format, two_to},
    },
    prelude::*,
};

/// `quadrant * pi / 2 + rest`, modulo a whole turn, where `|rest|` is at most `pi / 4`.
struct Angle<'b, 'c> {
    quadrant: Expr<'b, 'c>,
    rest: DoubleDouble<'b, 'c>,
}

impl<'b, 'c> Angle<'b, 'c> {
    /// Multiplies the significand of `|x|` by just those digits of `2 / pi` that give neither whole turns nor less than
    /// the closest that any float comes to a quarter turn. A word is an integer as wide as the float.
    fn of(x: Expr<'b, 'c>) -> Self {
        let (x, width) = (x.abs(), x.width());
        let (significand, [first, second, third]) = (x.significand(), x.digits_of_two_over_pi());
        // The product in quarter turns has its point after the first two bits of `top`.
        let lower = significand * second;
        let middle = lower + significand.umulh(third);
        let top = significand * first + significand.umulh(second) - middle.ult(lower).fill(lower.element());

        // Read with a sign, the fraction is the distance to the nearest quadrant.
        let unit = two_to(-(width as i32));
        let fraction = (top << 2).exactly(CastOp::Sitofp, x).map(|part| part * unit)
            + middle.exactly(CastOp::Uitofp, x).map(|part| part * (4.0 * unit * unit));
        let quadrant = ((top + (1_u64 << (width - 3))) >> (width - 2)).resize(I32);
        let is_small = x.lt(consts::FRAC_PI_4);
        Self {
            quadrant: quadrant.unless(is_small, 0),
            rest: fraction.times(tables::HALF_PI).unless(is_small, x.double_double()),
        }
    }

    /// The sine and the cosine of the rest.
    fn sine_and_cosine(&self) -> [DoubleDouble<'b, 'c>; 2] {
        let r = self.rest.high;
        let square = r.double_double() * r.double_double();
        let (z, parabola) = (square.high, square.map(|part| part * -0.5).plus_larger(1.0));
        let sine_tail = (r * z * z.polynomial(&tables::SIN)).plus_scaled_rest(self.rest.low, parabola.high);
        let cosine_tail = (z * z * z.polynomial(&tables::COS)).plus_scaled_rest(self.rest.low, -r);
        [r.plus_smaller(sine_tail), parabola.high.plus_smaller(cosine_tail.plus_rest(parabola.low))]
    }

    /// The sine of the angle that is `quarter_turns` larger.
    fn sine(&self, quarter_turns: i32) -> Expr<'b, 'c> {
        let ([sine, cosine], quadrant) = (self.sine_and_cosine(), self.quadrant + quarter_turns);
        sine.high.unless((quadrant & 1).ne(0), cosine.high).times_sign_of(quadrant << 30)
    }

    fn tangent(&self) -> Expr<'b, 'c> {
        let ([sine, cosine], is_odd) = (self.sine_and_cosine(), (self.quadrant & 1).ne(0));
        (sine.unless(is_odd, -cosine) / cosine.unless(is_odd, sine)).high
    }
}

impl<'b, 'c> Expr<'b, 'c> {
    /// Three words of `2 / pi`, from the digit whose product with this float's last one is 2.
    fn digits_of_two_over_pi(self) -> [Self; 3] {
        let (Format { precision, bias, .. }, width, word) = (self.format(), self.width(), self.element().as_integer());
        let position_of_field_zero = 62 - bias - (precision - 1);
        let last_position = (position_of_field_zero + 2 * bias + 1) as u32;
        let table = Literal::from_fn(word.vector(last_position / width + 4), |index| {
            tables::TWO_OVER_PI[(index * width / 64) as usize] >> (64 - width - index * width % 64)
        });
        let source = self.b.constant(table);

        let position = (self.exponent_field() + position_of_field_zero).max(0).min(last_position);
        let index = Some(((position >> width.ilog2()) << word.bytes().ilog2()).resize(I16).value);
        let words: [Self; 4] = array::from_fn(|offset| {
            let read = genx::Read { source, region: Region::run(offset as u32, 1), index };
            self.with(self.b.value(read, word.vector(self.lanes())))
        });
        let shift = (position & (width - 1)).resize(word);
        array::from_fn(|index| words[index].funnel_left(words[index + 1], shift))
    }

    /// This word in the format of `float`, with no digit lost.
    fn exactly(self, conversion: CastOp, float: Self) -> DoubleDouble<'b, 'c> {
        let lower_half = self.element().all_ones() >> (self.width() / 2);
        let [upper, lower] = [!lower_half, lower_half].map(|mask| (self & mask).cast(conversion, float.element()));
        upper.plus_smaller(lower)
    }

    pub fn sin(self) -> Self {
        Angle::of(self).sine(0).times_sign_of(self).if_finite(self)
    }

    pub fn cos(self) -> Self {
        Angle::of(self).sine(1).if_finite(self)
    }

    pub fn tan(self) -> Self {
        Angle::of(self).tangent().times_sign_of(self).if_finite(self)
    }

    fn if_finite(self, input: Self) -> Self {
        input.abs().lt(f64::INFINITY).select(self, f64::NAN)
    }
}
