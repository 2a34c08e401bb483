//! A value as a trace shows it.

use genx_device::Type;

use crate::core::float::decode;
use crate::core::lanes::extend;

/// Hexadecimal if it has no type, is a `uq`, or is partly undefined.
pub(crate) fn number(bits: u64, undefined: u64, bytes: u32, ty: Option<Type>) -> String {
    match ty {
        _ if undefined.count_ones() == 8 * bytes => "?".to_owned(),
        _ if undefined != 0 => {
            let digit = |shift: u32| {
                if undefined >> shift & 15 != 0 { "?".to_owned() } else { format!("{:x}", bits >> shift & 15) }
            };
            (0..2 * bytes).rev().fold("0x".to_owned(), |text, place| text + &digit(4 * place))
        }
        None | Some(Type::UQ) => format!("{bits:#x}"),
        Some(Type::DF) => format!("{:?}", f64::from_bits(bits)),
        Some(ty) if ty.is_float() => format!("{:?}", decode(bits, ty) as f32),
        Some(ty) => extend(bits.into(), 8 * bytes, ty.is_signed()).to_string(),
    }
}
