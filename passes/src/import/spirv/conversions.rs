//! Conversions, which may name a rounding or saturation at the end of the function's name.

use genx_dialects::Rounding;

use super::names::demangled;
use crate::import::{
    common::floats::{change_format, step_to},
    core::{name_of, prelude::*},
    llvm::convert_address,
    vc::{convert_16_bits, round_to_tf32},
};

pub const ROWS: &[Row] = &[
    ("__spirv_{SConvert,SatConvertSToU}", One(|s| between_integers(s, CastOp::Sext))),
    ("__spirv_{UConvert,SatConvertUToS}", One(|s| between_integers(s, CastOp::Zext))),
    ("__spirv_ConvertFToS", One(|s| to_integer(s, CastOp::Fptosi))),
    ("__spirv_ConvertFToU", One(|s| to_integer(s, CastOp::Fptoui))),
    ("__spirv_ConvertSToF", One(|s| to_float(s, CastOp::Sitofp))),
    ("__spirv_ConvertUToF", One(|s| to_float(s, CastOp::Uitofp))),
    (
        "__spirv_FConvert",
        One(|s| {
            Ok(change_format(
                s.b,
                input(s, true, true)?,
                s.result()?.element,
                rounding(s)?.unwrap_or(Rounding::Nearest),
            ))
        }),
    ),
    ("__spirv_{ConvertFToBF16INTEL,ConvertBF16ToFINTEL}", One(|s| convert_16_bits(s, Element::BF16))),
    ("__spirv_RoundFToTF32INTEL", One(round_to_tf32)),
    ("__spirv_{ConvertPtrToU,Bitcast}", One(convert_address)),
    ("__spirv_GenericCastToPtrExplicit{,_ToGlobal,_ToLocal}", One(to_named_space)),
];

/// In SPIR-V's order.
pub const ROUNDINGS: [(&str, Rounding); 4] =
    [("_rte", Rounding::Nearest), ("_rtz", Rounding::Zero), ("_rtp", Rounding::Up), ("_rtn", Rounding::Down)];

fn has_in_name<'c>(s: &Site<'_, 'c>, word: &str) -> Result<'c, bool> {
    let callee = name_of(s.symbol()?);
    Ok(demangled(&callee).map_or(&*callee, |(name, _)| name).contains(word))
}

fn rounding<'c>(s: &Site<'_, 'c>) -> Result<'c, Option<Rounding>> {
    for (word, rounding) in ROUNDINGS {
        if has_in_name(s, word)? {
            return Ok(Some(rounding));
        }
    }
    Ok(None)
}

fn input<'c>(s: &Site<'_, 'c>, takes_float: bool, gives_float: bool) -> Result<'c, Value<'c>> {
    let (x, to) = (s.operand(0)?, s.result()?);
    let fits =
        x.shape().lanes == to.lanes && [x.shape(), to].map(|it| it.element.is_float()) == [takes_float, gives_float];
    s.require(fits && !to.is_mask(), format_args!("it does not convert {} to {to}", x.shape())).map(|()| x)
}

fn between_integers<'c>(s: &Site<'_, 'c>, extension: CastOp) -> Result<'c, Value<'c>> {
    let (x, to) = (input(s, false, false)?, s.result()?.element);
    if !has_in_name(s, "_sat")? && !has_in_name(s, "SatConvert")? {
        return Ok(s.b.resize(extension, x, to));
    }
    let clamp = match s.name.trim_start_matches("__spirv_") {
        "SConvert" => CastOp::ClampSs,
        "UConvert" => CastOp::ClampUu,
        "SatConvertSToU" => CastOp::ClampSu,
        _ => CastOp::ClampUs,
    };
    Ok(s.b.cast(clamp, if x.shape().element.bits() < to.bits() { s.b.cast(extension, x, to) } else { x }, to))
}

/// Our own conversion always saturates.
fn to_integer<'c>(s: &Site<'_, 'c>, conversion: CastOp) -> Result<'c, Value<'c>> {
    let x = input(s, true, false)?;
    let whole = match rounding(s)? {
        Some(Rounding::Nearest) => s.b.alu(AluOp::Roundeven, &[x]),
        Some(Rounding::Up) => s.b.alu(AluOp::Ceil, &[x]),
        Some(Rounding::Down) => s.b.alu(AluOp::Floor, &[x]),
        _ => x,
    };
    Ok(s.b.cast(conversion, whole, s.result()?.element))
}

fn to_float<'c>(s: &Site<'_, 'c>, conversion: CastOp) -> Result<'c, Value<'c>> {
    let (b, x, to) = (s.b, input(s, false, true)?, s.result()?.element);
    let nearest = b.cast(conversion, x, to);
    let Some(rounding) = rounding(s)?.filter(|&rounding| rounding != Rounding::Nearest) else { return Ok(nearest) };
    // The magnitudes, as unsigned integers. The nearest float may be too large to be one.
    let exact = if conversion == CastOp::Sitofp { b.alu(AluOp::Abs, &[x]) } else { x };
    let rounded = b.cast(CastOp::Fptoui, b.fabs(nearest), x.shape().element);
    let limit = b.float(nearest.shape(), f64::from(x.shape().element.bits()).exp2());
    let is_above = b.or(b.icmp(IntRelation::Ugt, rounded, exact), b.fcmp(FloatRelation::Oge, b.fabs(nearest), limit));
    Ok(step_to(b, rounding, nearest, b.icmp(IntRelation::Ult, rounded, exact), is_above))
}

/// It is null for a pointer to other memory. Where a pointer into SLM goes is known, and private memory passes for global.
fn to_named_space<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (address, result) = (s.carried(0)?, s.result()?);
    Ok(if address.shape() == result { address } else { s.b.int(result, 0) })
}
