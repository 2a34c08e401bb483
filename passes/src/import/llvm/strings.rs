//! The text that a pointer shows to `printf`.

use genx_visa::printf::MAX_TEXT_BYTES;

use super::globals;
use crate::import::{
    common::printf::{self, host_string},
    core::{displacement, prelude::*},
};

/// As [`printf::print`], where the operands may be pointers.
pub fn print<'c>(s: &Site<'_, 'c>, format: &[u8], first: usize) -> Result<'c, Value<'c>> {
    printf::print(s, format, first, |pointer| string_argument(s, pointer))
}

/// The text that the first operand points to.
pub fn format<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<u8>> {
    constant_text(s, s.carried(0)?).ok_or_else(|| s.unsupported("the format must be a constant string"))
}

fn constant_text<'c>(s: &Site<'_, 'c>, address: Value<'c>) -> Option<Vec<u8>> {
    let (base, offset) = displacement(address);
    let data = s.translator.symbols().constant_data(&base.defined_by::<genx::AddressOf>()?.name)?;
    Some(data.into_iter().skip(offset as usize).take_while(|&byte| byte != 0).take(MAX_TEXT_BYTES).collect())
}

/// The host cannot read the kernel's memory. A pointer that is chosen at run time is looked for in each constant
/// string that can get there, and is null if it is in none.
fn string_argument<'c>(s: &Site<'_, 'c>, pointer: Value<'c>) -> Result<'c, Value<'c>> {
    if let Some(text) = constant_text(s, pointer) {
        return Ok(host_string(s, &text));
    }
    let (b, base) = (s.b, displacement(pointer).0);
    let is_variable = base.defined_by::<genx::Alloca>().is_some() || base.defined_by::<genx::AddressOf>().is_some();
    s.support(!is_variable && pointer.shape().element == Element::I64, "`%s` prints only constant strings")?;
    let mut found = b.int(pointer.shape(), 0);
    let strings = s.frame.unit.setting.constants.iter().filter_map(|&op| Some((op, op.attribute::<Vec<u8>>("value")?)));
    for (global, text) in strings.filter(|(_, text)| text.len() < MAX_TEXT_BYTES) {
        let offset = b.sub(pointer, globals::address(s, global)?);
        let is_inside = b.icmp_to(IntRelation::Ult, offset, text.len() as i64);
        found = b.select(is_inside, b.add(host_string(s, &text), offset), found);
    }
    Ok(found)
}
