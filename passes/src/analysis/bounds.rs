//! The least and the greatest number that the lanes of a narrow integer can be, read with their sign.

use std::ops::RangeInclusive;

use genx_dialects::{Coordinate, DataSize};

use crate::prelude::*;

/// The least and the greatest.
pub type Bounds = (i128, i128);

/// How many ops are looked at on the way to each input.
const DEPTH: u32 = 6;

/// `None` for predicates and for 64 bits. Lanes that are undefined do not count.
pub fn bounds(value: Value) -> Option<RangeInclusive<i64>> {
    let (least, greatest) = within(value, DEPTH)?;
    Some(least as i64..=greatest as i64)
}

/// The extension that gives `value` back from its low 16 bits, if one is sure to.
pub fn word_extension(value: Value) -> Option<CastOp> {
    match within(value, DEPTH)? {
        (0.., ..=0xffff) => Some(CastOp::Zext),
        (-0x8000.., ..0x8000) => Some(CastOp::Sext),
        _ => None,
    }
}

fn within(value: Value, depth: u32) -> Option<Bounds> {
    let element = value.shape().element;
    let half = (element.is_integer() && (8..=32).contains(&element.bits())).then(|| 1_i128 << (element.bits() - 1))?;
    let found = depth.checked_sub(1).and_then(|depth| derive(value, &|input| within(input, depth)));
    Some(found.filter(|&(least, greatest)| -half <= least && greatest < half).unwrap_or((-half, half - 1)))
}

pub fn union((a, b): Bounds, (c, d): Bounds) -> Bounds {
    (a.min(c), b.max(d))
}

/// The bounds of the exact result, which may not fit, from those `of` its inputs.
pub fn derive<'c>(value: Value<'c>, of: &dyn Fn(Value<'c>) -> Option<Bounds>) -> Option<Bounds> {
    let element = value.shape().element;
    let unsigned = |input: Value<'c>| match of(input)? {
        (..0, _) => Some((0, input.shape().element.all_ones().into())),
        bounds => Some(bounds),
    };
    match value.definition()?.view() {
        View::Constant(constant) => {
            constant.value.lanes().map(|bits| element.signed(bits).into()).map(|lane| (lane, lane)).reduce(union)
        }
        View::Cast(genx::Cast { kind: CastOp::Zext, input }) => unsigned(input),
        View::Cast(genx::Cast { kind: CastOp::Sext | CastOp::Trunc, input }) => of(input),
        View::Launch(genx::Launch { coordinate: Coordinate::LocalId | Coordinate::LocalSize, .. }) => {
            Some((0, u16::MAX.into()))
        }
        View::LscLoad(lsc::Load { message, passthru: None, .. }) if element == Element::I32 => match message.data {
            DataSize::D8u32 => Some((0, u8::MAX.into())),
            DataSize::D16u32 => Some((0, u16::MAX.into())),
            _ => None,
        },
        View::Read(read) => of(read.source),
        View::Select(select) => Some(union(of(select.on_true)?, of(select.on_false)?)),
        View::Shuffle(shuffle) => shuffle.sources.into_iter().map(of).reduce(|a, b| Some(union(a?, b?)))?,
        View::Write(write) if write.base.is_undef() => of(write.part),
        View::Write(write) => Some(union(of(write.base)?, of(write.part)?)),
        View::Alu(genx::Alu { kind, inputs, .. }) => {
            let &[x, y] = &inputs[..] else { return None };
            let count = || y.splat_bits().filter(|&count| count < element.bits().into());
            match kind {
                AluOp::Add => of(x).zip(of(y)).map(|((a, b), (c, d))| (a + c, b + d)),
                AluOp::Sub => of(x).zip(of(y)).map(|((a, b), (c, d))| (a - d, b - c)),
                AluOp::Mul => of(x).zip(of(y)).and_then(|((a, b), (c, d))| {
                    [a * c, a * d, b * c, b * d].into_iter().map(|corner| (corner, corner)).reduce(union)
                }),
                AluOp::Shl => of(x).zip(count()).map(|((a, b), count)| (a << count, b << count)),
                AluOp::Or | AluOp::Xor => {
                    let greatest = unsigned(x)?.1.max(unsigned(y)?.1);
                    Some((0, (greatest as u128 + 1).next_power_of_two() as i128 - 1))
                }
                AluOp::Smin => of(x).zip(of(y)).map(|((a, b), (c, d))| (a.min(c), b.min(d))),
                AluOp::Smax => of(x).zip(of(y)).map(|((a, b), (c, d))| (a.max(c), b.max(d))),
                AluOp::Umax => unsigned(x).zip(unsigned(y)).map(|((a, b), (c, d))| (a.max(c), b.max(d))),
                AluOp::And | AluOp::Umin => Some((0, unsigned(x)?.1.min(unsigned(y)?.1))),
                AluOp::Lshr => unsigned(x).zip(count()).map(|((a, b), count)| (a >> count, b >> count)),
                AluOp::Ashr => of(x).zip(count()).map(|((a, b), count)| (a >> count, b >> count)),
                _ => None,
            }
        }
        _ => None,
    }
}
