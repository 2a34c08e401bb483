//! Where pointers come from, and their arithmetic.

use crate::import::core::function_text;
use crate::import::{
    common::{atomics::Pointee, integers::Integer, launch::allocate},
    core::prelude::*,
    types::{GENERIC_SPACE, lane_type, llvm_space},
};
use crate::normalize::IN_REGISTERS;

pub const ROWS: &[Row] = &[
    ("llvm.alloca", One(alloca)),
    ("llvm.genx.gaddr", One(|s| Ok(s.b.resize(CastOp::Zext, s.operand(0)?, s.result()?.element)))),
    ("llvm.genx.address.convert", One(convert_address)),
    ("llvm.getelementptr", One(element_address)),
    ("llvm.addrspacecast", One(change_space)),
    ("llvm.intr.ptrmask", One(mask_address)),
];

/// An index of `getelementptr` that stands for its next operand.
pub const DYNAMIC: i32 = i32::MIN;

/// Where operand number `index`, a pointer or a vector of them, points.
pub fn pointee<'c>(s: &Site<'_, 'c>, index: usize) -> Result<'c, Pointee<'c>> {
    let (ty, address) = (lane_type(s.source(index)?.ty()), s.carried(index)?);
    let TypeKind::Pointer(number) = ty.kind() else {
        return Err(s.error(format_args!("argument {index} must be a pointer")));
    };
    let space = match s.check(llvm_space(number))? {
        _ if address.shape().element == Space::Slm.address() => Space::Slm,
        // Such a table may be written when the kernel starts.
        Space::Constant if s.frame.unit.setting.has_constant_tables => Space::Global,
        space => space,
    };
    let is_wide_enough = s.layout(ty)?.bytes >= space.address().bytes().into();
    s.support(is_wide_enough, "the data layout must have 64-bit pointers")?;
    Ok(Pointee { space, address })
}

pub fn type_attribute<'c>(s: &Site<'_, 'c>, op: Op<'c>, name: &str) -> Result<'c, Type<'c>> {
    op.attribute(name).ok_or_else(|| s.error(format_args!("`{name}` is missing")))
}

fn alloca<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    if s.frame.is_in_loop {
        return Err(s.op.unsupported("an `alloca` in a loop is not supported; move it to the entry block"));
    }
    let layout = s.layout(type_attribute(s, s.op, "elem_type")?)?;
    let count = s.carried(0)?.splat_bits().ok_or_else(|| s.unsupported("the size must be a constant"))?;
    s.support(s.result()?.element == Space::Private.address(), "cannot allocate shared local memory; use a global")?;
    let align = s.number("alignment").map_or(layout.align, |align| align as u64);
    let address = s.check(allocate(s.b, None, layout.stride.saturating_mul(count), align))?;
    if count == 1
        && function_text(s.op.block().parent(), "VCFunction").is_some()
        && is_simd(type_attribute(s, s.op, "elem_type")?)
    {
        s.b.set_attribute(address.definition().expect("an allocation"), IN_REGISTERS, ());
    }
    Ok(address)
}

/// ESIMD's `simd` is a vector in structs. Its author means registers, also where the front end has left it in memory.
fn is_simd(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Struct(fields) => matches!(fields[..], [only] if is_simd(only)),
        _ => lane_type(ty) != ty,
    }
}

fn element_address<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (b, mut address) = (s.b, s.carried(0)?);
    let (mut ty, mut offset, mut operand) = (type_attribute(s, s.op, "elem_type")?, 0_i64, 0);
    let layout = |ty| s.layout(ty);
    for (depth, index) in s.op.attribute::<Vec<i32>>("rawConstantIndices").unwrap_or_default().into_iter().enumerate() {
        match ty.kind() {
            _ if depth == 0 => {}
            TypeKind::Struct(fields) => {
                offset = offset.wrapping_add(layout(ty)?.offsets[index as usize] as i64);
                ty = fields[index as usize];
                continue;
            }
            TypeKind::Array(_, element) | TypeKind::Vector(_, element) => ty = element,
            _ => return Err(s.error(format_args!("cannot index into {ty}"))),
        }
        let stride = layout(ty)?.stride as i64;
        if index != DYNAMIC {
            offset = offset.wrapping_add(stride.wrapping_mul(index.into()));
            continue;
        }
        operand += 1;
        let index = Integer::operand(s, operand)?.resize(address.shape().element.bits(), true).value();
        let lanes = address.shape().lanes.max(index.shape().lanes);
        address = b.add(b.splat(address, lanes), b.splat(b.alu_by(AluOp::Mul, index, stride), lanes));
    }
    Ok(b.splat(displaced(s, address, offset), s.result()?.lanes))
}

pub fn displaced<'c>(s: &Site<'_, 'c>, address: Value<'c>, bytes: i64) -> Value<'c> {
    if bytes == 0 { address } else { s.b.alu_by(AluOp::Add, address, bytes) }
}

/// Every space but SLM shares one range of addresses. A generic pointer into SLM keeps its narrow address.
fn change_space<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let address = s.carried(0)?;
    let is_generic = matches!(lane_type(s.result_type()?).kind(), TypeKind::Pointer(GENERIC_SPACE));
    s.support(
        is_generic || address.shape() == s.result()?,
        "cannot cast between shared local memory and other memory",
    )?;
    Ok(address)
}

fn mask_address<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let address = s.carried(0)?;
    Ok(s.b.and(address, s.b.resize(CastOp::Sext, s.operand(1)?, address.shape().element)))
}

/// A handle of any type is carried as its index, and a pointer as its address.
pub fn convert_address<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (value, result) = (s.operand(0)?, s.result()?);
    s.require(!value.shape().element.is_float() && !result.element.is_float(), "expected a pointer or a handle")?;
    Ok(s.b.resize(CastOp::Zext, value, result.element))
}
