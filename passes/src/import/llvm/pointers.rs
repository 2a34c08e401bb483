//! Where pointers come from, and their arithmetic.

use genx_dialects::{
    Access, AluOp, CastOp, Space, genx,
    ir::{Attr, Op, Result, Type, TypeKind, Value},
};

use super::memory::{leaves, store_leaves};
use crate::import::{
    arithmetic::constants,
    atomics::Place,
    program::name_of,
    rules::{Row, Rule::*},
    site::Site,
    types::{GENERIC_SPACE, Lanes, MOST_LANES, lane_type, llvm_space, parts},
};

pub const ROWS: &[Row] = &[
    ("llvm.alloca", One(alloca)),
    ("llvm.mlir.addressof", One(address_of)),
    ("llvm.getelementptr", One(element_address)),
    ("llvm.addrspacecast", One(change_space)),
    ("llvm.intr.ptrmask", One(mask_address)),
];

/// Where operand number `index`, a pointer or a vector of them, points.
pub fn pointee<'c>(s: &Site<'_, 'c>, index: usize) -> Result<'c, Place<'c>> {
    let (ty, address) = (lane_type(s.source(index)?.ty()), s.carried(index)?);
    let TypeKind::Pointer(number) = ty.kind() else {
        return Err(s.error(format_args!("argument {index} must be a pointer")));
    };
    let space = match s.check(llvm_space(number))? {
        _ if address.shape().element == Space::Slm.address() => Space::Slm,
        // Such a table is written when the kernel starts.
        Space::Constant if s.kernel.program.has_constant_tables => Space::Global,
        space => space,
    };
    let is_wide_enough = s.check(s.kernel.program.layout(ty))?.bytes >= space.address().bytes().into();
    s.require(is_wide_enough, "the data layout must have 64-bit pointers")?;
    Ok(Place { space, address })
}

fn type_attribute<'c>(s: &Site<'_, 'c>, op: Op<'c>, name: &str) -> Result<'c, Type<'c>> {
    op.attribute(name).ok_or_else(|| s.error(format_args!("`{name}` is missing")))
}

fn alloca<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let layout = s.check(s.kernel.program.layout(type_attribute(s, s.op, "elem_type")?))?;
    let count = s.carried(0)?.splat_bits().ok_or_else(|| s.error("the size must be a constant"))?;
    s.require(s.result()?.element == Space::Private.address(), "cannot allocate shared local memory; use a global")?;
    let align = s.number("alignment").map_or(layout.align, |align| align as u64);
    s.check(s.kernel.allocate(None, layout.stride.saturating_mul(count), align))
}

fn address_of<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let global = s.kernel.program.symbol(s.op, "global_name").filter(|symbol| symbol.name() == "llvm.mlir.global");
    let global = global.ok_or_else(|| {
        let name: String = s.op.attribute("global_name").unwrap_or_default();
        s.b.location().error(format_args!("cannot take the address of `{name}`, which is an alias"))
    })?;
    s.kernel.global(global, || place_global(s, global))
}

/// A global is a block of SLM, or else each thread has a copy, which serves for constants and private variables.
fn place_global<'c>(s: &Site<'_, 'c>, global: Op<'c>) -> Result<'c, Value<'c>> {
    let (name, ty) = (name_of(global), type_attribute(s, global, "global_type")?);
    let refuse = |fault| Err(s.b.location().error(format_args!("the global `{name}` {fault}")));
    let (layout, value) = (s.check(s.kernel.program.layout(ty))?, global.attribute::<Attr>("value"));
    let align = global.attribute::<u32>("alignment").unwrap_or(layout.align as u32);
    let initializer = global.children();
    // Intel's compiler declares these to hold the bindless surface and sampler.
    if name.starts_with("llvm.vc.predef.var.") {
        return s.check(s.kernel.allocate(None, layout.stride, align.into()));
    }
    if value.is_none() && initializer.is_empty() {
        return refuse("is not defined in this module");
    }
    let is_undef = matches!(initializer[..], [op, _] if matches!(op.name(), "llvm.mlir.undef" | "llvm.mlir.poison"));
    match s.check(llvm_space(global.attribute("addr_space").unwrap_or(0)))? {
        Space::Slm if is_undef => return s.check(s.kernel.allocate(Some(name), layout.stride, align.into())),
        Space::Slm => return refuse("is in shared local memory, so its initializer must be `undef`"),
        Space::Global if global.attribute::<()>("constant").is_none() => {
            return refuse("is a variable in global memory, which is not supported; pass a pointer to the kernel");
        }
        _ => {}
    }
    let address = s.check(s.kernel.allocate(None, layout.stride, align.into()))?;
    if !is_undef {
        initialize(s, global, ty, Access { space: Space::Private, align, is_volatile: false }, address)?;
    }
    Ok(address)
}

fn initialize<'c>(s: &Site<'_, 'c>, global: Op<'c>, ty: Type<'c>, access: Access, address: Value<'c>) -> Result<'c> {
    let value = global.attribute::<Attr>("value");
    if let Some(table) = value.and_then(|_| as_vector(ty)) {
        let value = s.check(constants(s.b, value, &[table]))?[0];
        s.b.op(genx::Store { access, address, value, mask: None });
        return Ok(());
    }
    let values = if value.is_some() {
        s.check(parts(ty).and_then(|parts| constants(s.b, value, &parts)))?
    } else {
        s.kernel.check_nesting(s.op, global)?;
        s.kernel.inline(global, vec![])?
    };
    store_leaves(s, access, address, &leaves(s, ty)?, &values)
}

/// The vector that has the same bytes as an array of plain numbers.
fn as_vector(ty: Type) -> Option<Lanes> {
    let TypeKind::Array(length, element) = ty.kind() else { return Some(ty.element()?.scalar().into()) };
    let shape = as_vector(element)?.shape;
    let lanes = u32::try_from(length).ok()?.checked_mul(shape.lanes)?;
    (1..=MOST_LANES).contains(&lanes).then(|| shape.with_lanes(lanes).into())
}

fn element_address<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    /// Stands for the next operand.
    const DYNAMIC: i32 = i32::MIN;
    let (b, mut address) = (s.b, s.carried(0)?);
    let (mut ty, mut offset, mut operand) = (type_attribute(s, s.op, "elem_type")?, 0_i64, 0);
    let layout = |ty| s.check(s.kernel.program.layout(ty));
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
        let index = b.resize(CastOp::Sext, s.extended(operand, true)?, address.shape().element);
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
    s.require(
        is_generic || address.shape() == s.result()?,
        "cannot cast between shared local memory and other memory",
    )?;
    Ok(address)
}

fn mask_address<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let address = s.carried(0)?;
    Ok(s.b.and(address, s.b.resize(CastOp::Sext, s.operand(1)?, address.shape().element)))
}
