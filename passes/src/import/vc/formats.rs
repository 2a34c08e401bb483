//! Conversions to and from the float formats that travel in other types.

use genx_dialects::{Element::*, genx::RecodeOp};

use crate::import::core::prelude::*;

pub const ROWS: &[Row] = &[
    ("llvm.genx.bf.cvt llvm.vc.internal.cast.{to,from}.bf16", One(|s| convert_16_bits(s, BF16))),
    ("llvm.intr.convert.{to,from}.fp16", One(|s| convert_16_bits(s, F16))),
    ("llvm.genx.tf32.cvt llvm.vc.internal.round.to.tf32", One(round_to_tf32)),
    ("llvm.genx.qf.cvt", One(|s| by_result(s, RecodeOp::ToBf8, RecodeOp::FromBf8))),
    ("llvm.genx.hf8.cvt", One(|s| by_result(s, RecodeOp::ToHf8, RecodeOp::FromHf8))),
    (
        "llvm.genx.{srnd,biased.rounding.bf8} llvm.vc.internal.stochastic.round.to.{f16,bf8}",
        One(|s| by_result(s, RecodeOp::SrndBf8, RecodeOp::SrndF16)),
    ),
];

/// Between a wider float and `format`, which travels as an `i16` or a half.
pub fn convert_16_bits<'c>(s: &Site<'_, 'c>, format: Element) -> Result<'c, Value<'c>> {
    let (b, x, to) = (s.b, s.operand(0)?, s.result()?.element);
    match (x.shape().element.bits(), to.bits()) {
        (32 | 64, 16) => Ok(b.bitcast(b.cast(CastOp::Fconvert, x, format), to)),
        (16, 32 | 64) => Ok(b.cast(CastOp::Fconvert, b.bitcast(x, format), to)),
        _ => Err(s.error("converts only between float and a 16-bit type")),
    }
}

pub fn round_to_tf32<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (x, to) = (s.operand(0)?, s.result()?.element);
    s.require(to.bits() == 32, "the result must have 32 bits")?;
    let x = if x.shape().element == F16 { s.b.cast(CastOp::Fconvert, x, F32) } else { x };
    Ok(s.b.bitcast(recode(s, RecodeOp::ToTf32, vec![x]), to))
}

fn by_result<'c>(s: &Site<'_, 'c>, to_byte: RecodeOp, to_half: RecodeOp) -> Result<'c, Value<'c>> {
    let kind = if s.result()?.element == I8 { to_byte } else { to_half };
    let mut inputs = vec![s.operand(0)?];
    if let [_, random] = *kind.signature().0 {
        // Older front ends give the random bits the type of the number.
        let bits = s.operand(1)?;
        inputs.push(s.b.resize(CastOp::Zext, s.b.bitcast(bits, bits.shape().element.as_integer()), random));
    }
    Ok(recode(s, kind, inputs))
}

fn recode<'c>(s: &Site<'_, 'c>, kind: RecodeOp, inputs: Vec<Value<'c>>) -> Value<'c> {
    let shape = inputs[0].shape().with_element(kind.signature().1);
    s.b.value(genx::Recode { kind, inputs }, shape)
}
