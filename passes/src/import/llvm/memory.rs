//! Loads and stores of every type, masked accesses, and copies.

use genx_dialects::Scope;

use super::{
    long_copies,
    pointers::{displaced, pointee},
};
use crate::import::{
    common::builtins::load_builtin_variable,
    common::{atomics::Pointee, masks::assignment},
    core::{ESCAPING_SLM, argument_attribute, prelude::*},
    types::{lane_type, parts},
};

pub const ROWS: &[Row] = &[
    ("llvm.load", Many(load)),
    ("llvm.store", Effect(|s| assignment(s, store))),
    // These keep a variable in registers, which is for the promotion of private memory to decide.
    ("llvm.genx.vload", Many(load)),
    ("llvm.genx.vstore", Effect(|s| assignment(s, store))),
    ("llvm.intr.masked.{load,gather}", One(masked_load)),
    ("llvm.intr.masked.{store,scatter}", Effect(masked_store)),
    ("llvm.intr.{memcpy,memmove,memset} llvm.intr.{memcpy,memset}.inline", Effect(copy_or_fill)),
];

/// A copy is unrolled in pieces of this size.
const PIECE_BYTES: u64 = 256;
const MAX_COPIED_BYTES: u64 = 1 << 16;

/// A scalar or vector within a value in memory.
pub struct Leaf {
    offset: u64,
    lanes: Lanes,
    /// What is in memory: bytes, if the lanes are packed bits; and a pointer is as wide as the data layout says.
    pub stored: Shape,
    is_pointer: bool,
}

impl Leaf {
    fn of<'c>(s: &Site<'_, 'c>, ty: Type<'c>, offset: u64) -> Result<'c, Self> {
        let (lanes, bytes) = (s.check(Lanes::of_any_width(ty))?, s.layout(ty)?.bytes as u32);
        let is_pointer = matches!(lane_type(ty).kind(), TypeKind::Pointer(_));
        let stored = if is_pointer {
            let element = Element::integer(8 * bytes / lanes.shape.lanes).filter(|it| it.bits() >= lanes.bits);
            lanes.shape.with_element(element.ok_or_else(|| s.unsupported("the data layout must have 64-bit pointers"))?)
        } else if lanes.spare_bits() > 0 || (lanes.shape.is_mask() && lanes.shape.lanes > 1) {
            Element::I8.vector(bytes)
        } else {
            lanes.shape
        };
        Ok(Self { offset, lanes, stored, is_pointer })
    }

    pub fn encode<'c>(&self, s: &Site<'_, 'c>, value: Value<'c>) -> Result<'c, Value<'c>> {
        s.support(value.shape() == self.lanes.shape, ESCAPING_SLM)?;
        Ok(self.convert(s, value, self.lanes, self.stored.into()))
    }

    pub fn decode<'c>(&self, s: &Site<'_, 'c>, value: Value<'c>) -> Value<'c> {
        self.convert(s, value, self.stored.into(), self.lanes)
    }

    fn convert<'c>(&self, s: &Site<'_, 'c>, value: Value<'c>, from: Lanes, to: Lanes) -> Value<'c> {
        if self.is_pointer { s.b.resize(CastOp::Zext, value, to.shape.element) } else { from.repack(s.b, value, to) }
    }
}

/// The parts of a `ty` that lies in the vector `bytes` as it would in memory.
pub fn unpack<'c>(s: &Site<'_, 'c>, ty: Type<'c>, bytes: Value<'c>) -> Result<'c, Vec<Value<'c>>> {
    let part = |leaf: &Leaf| {
        let own = s.b.slice(bytes, leaf.offset as u32, leaf.stored.bytes());
        let is_flag = leaf.stored.is_mask();
        leaf.decode(
            s,
            if is_flag { s.b.cast(CastOp::Trunc, own, Element::I1) } else { s.b.bitcast(own, leaf.stored.element) },
        )
    };
    Ok(leaves(s, ty)?.iter().map(part).collect())
}

/// One for each part of `ty`.
pub fn leaves<'c>(s: &Site<'_, 'c>, ty: Type<'c>) -> Result<'c, Vec<Leaf>> {
    fn collect<'c>(s: &Site<'_, 'c>, ty: Type<'c>, offset: u64, leaves: &mut Vec<Leaf>) -> Result<'c> {
        let layout = |ty| s.layout(ty);
        let members: Vec<_> = match ty.kind() {
            _ if s.check(parts(ty))?.is_empty() => vec![],
            TypeKind::Struct(fields) => fields.into_iter().zip(layout(ty)?.offsets.clone()).collect(),
            TypeKind::Array(length, element) => {
                let stride = layout(element)?.stride;
                (0..length).map(|index| (element, index * stride)).collect()
            }
            _ => return Leaf::of(s, ty, offset).map(|leaf| leaves.push(leaf)),
        };
        members.into_iter().try_for_each(|(member, start)| collect(s, member, offset + start, leaves))
    }
    let mut leaves = vec![];
    collect(s, ty, 0, &mut leaves).map(|()| leaves)
}

/// The access and address `offset` bytes further on.
fn advanced<'c>(s: &Site<'_, 'c>, access: Access, address: Value<'c>, offset: u64) -> (Access, Value<'c>) {
    let align = 1 << (u64::from(access.align) | offset).trailing_zeros();
    (Access { align, ..access }, displaced(s, address, offset as i64))
}

/// The access to a `ty` through operand number `index`, and its address.
fn access<'c>(s: &Site<'_, 'c>, index: usize, ty: Type<'c>) -> Result<'c, (Access, Value<'c>)> {
    let Pointee { space, address } = pointee(s, index)?;
    let natural = || s.layout(ty).map(|layout| layout.align as i64);
    let align = s.number("alignment").map_or_else(natural, Ok)?.clamp(1, 1 << 30) as u32;
    Ok((Access { space, align, is_volatile: s.op.attribute::<()>("volatile_").is_some() }, address))
}

/// Where an atomic access to a `ty` through operand number `index` goes.
pub fn atomic_place<'c>(s: &Site<'_, 'c>, index: usize, ty: Type<'c>) -> Result<'c, Pointee<'c>> {
    let ((Access { space, align, .. }, address), leaf) = (access(s, index, ty)?, Leaf::of(s, ty, 0)?);
    s.support(leaf.lanes == leaf.stored.into(), format_args!("an atomic access to {ty} is not supported"))?;
    s.support(align >= leaf.stored.bytes(), "an atomic access must be aligned to its size")?;
    Ok(Pointee { space, address })
}

/// Builds `access` between the fences that the op's ordering asks for.
pub fn ordered<'c, T>(s: &Site<'_, 'c>, access: impl FnOnce() -> Result<'c, T>) -> Result<'c, T> {
    const ACQUIRE: i64 = 4;
    const RELEASE: i64 = 5;
    let orderings = ["ordering", "success_ordering", "failure_ordering"].map(|name| s.number(name).unwrap_or(0));
    let includes = |half| orderings.iter().any(|&ordering| ordering == half || ordering > RELEASE);
    if includes(RELEASE) {
        fence(s)?;
    }
    let result = access()?;
    if includes(ACQUIRE) {
        fence(s)?;
    }
    Ok(result)
}

pub fn fence<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let scope = match s.op.attribute::<String>("syncscope").as_deref() {
        Some("singlethread" | "subgroup" | "workgroup") => Scope::Group,
        Some("device") => Scope::Gpu,
        _ => Scope::System,
    };
    s.b.op(genx::Fence { scope });
    Ok(())
}

fn is_atomic(s: &Site) -> bool {
    s.number("ordering").unwrap_or(0) != 0
}

fn load<'c>(s: &Site<'_, 'c>) -> Result<'c, Vec<Value<'c>>> {
    let ty = s.result_type()?;
    if let Some(builtin) = load_builtin_variable(s)? {
        return Ok(vec![builtin]);
    }
    if is_atomic(s) {
        return ordered(s, || Ok(vec![atomic_place(s, 0, ty)?.atomic(s, AtomicOp::Load, &[], s.result()?)?]));
    }
    let (access, address) = access(s, 0, ty)?;
    let load_leaf = |leaf: &Leaf| {
        let (access, address) = advanced(s, access, address, leaf.offset);
        leaf.decode(s, s.b.value(genx::Load { access, address, mask: None, passthru: None }, leaf.stored))
    };
    Ok(leaves(s, ty)?.iter().map(load_leaf).collect())
}

fn store<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let source = s.source(0)?;
    if is_atomic(s) {
        let (place, value) = (atomic_place(s, 1, source.ty())?, s.operand(0)?);
        return ordered(s, || place.atomic(s, AtomicOp::Exchange, &[value], value.shape()).map(drop));
    }
    let (access, address) = access(s, 1, source.ty())?;
    store_leaves(s, access, address, &leaves(s, source.ty())?, s.parts_of(source))
}

pub fn store_leaves<'c>(
    s: &Site<'_, 'c>,
    access: Access,
    address: Value<'c>,
    leaves: &[Leaf],
    values: &[Value<'c>],
) -> Result<'c> {
    for (leaf, &value) in leaves.iter().zip(values) {
        let (access, address) = advanced(s, access, address, leaf.offset);
        s.b.op(genx::Store { access, address, value: leaf.encode(s, value)?, mask: None });
    }
    Ok(())
}

/// The lanes of a masked access, each of which needs an address of its own.
pub fn masked_leaf<'c>(s: &Site<'_, 'c>, ty: Type<'c>, is_scattered: bool) -> Result<'c, Leaf> {
    let lane = Leaf::of(s, lane_type(ty), 0)?;
    let is_packed = lane.lanes.spare_bits() > 0 || (lane.stored.is_mask() && !is_scattered);
    s.support(!is_packed, format_args!("{ty} is not supported here"))?;
    let lanes = s.check(Lanes::of(ty))?;
    Ok(Leaf { lanes, stored: lane.stored.with_lanes(lanes.shape.lanes), ..lane })
}

fn masked_load<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (ty, is_gather) = (s.result_type()?, s.suffix() == "gather");
    let (leaf, (access, address)) = (masked_leaf(s, ty, is_gather)?, access(s, 0, lane_type(ty))?);
    let mask = s.mask(1, leaf.stored.lanes)?;
    let passthru = s.carried(2).ok().filter(|passthru| mask.is_some() && !passthru.is_undef());
    let passthru = passthru.map(|passthru| leaf.encode(s, passthru)).transpose()?;
    let loaded = if is_gather {
        s.b.value(genx::Gather { access, address, mask, passthru }, leaf.stored)
    } else {
        s.b.value(genx::Load { access, address, mask, passthru }, leaf.stored)
    };
    Ok(leaf.decode(s, loaded))
}

fn masked_store<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let (ty, is_scatter) = (s.source(0)?.ty(), s.suffix() == "scatter");
    let (leaf, (access, address)) = (masked_leaf(s, ty, is_scatter)?, access(s, 1, lane_type(ty))?);
    let (value, mask) = (leaf.encode(s, s.carried(0)?)?, s.mask(2, leaf.stored.lanes)?);
    if is_scatter {
        s.b.op(genx::Scatter { access, address, value, mask });
    } else {
        s.b.op(genx::Store { access, address, value, mask });
    }
    Ok(())
}

/// A place, and a number that divides its address.
pub type Aligned<'c> = (Pointee<'c>, u32);

pub fn aligned<'c>(s: &Site<'_, 'c>, index: usize) -> Result<'c, Aligned<'c>> {
    let align = argument_attribute(s.op, index, "llvm.align").and_then(|align| align.get());
    Ok((pointee(s, index)?, align.unwrap_or(1)))
}

pub fn copy_or_fill<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let bytes = s.number("len").map(|bytes| bytes as u64).or_else(|| s.carried(2).ok()?.splat_bits());
    match bytes.filter(|&bytes| bytes <= MAX_COPIED_BYTES) {
        None => long_copies::copy_or_fill(s),
        Some(bytes) if s.name.contains("memset") => fill(s, bytes),
        Some(bytes) => copy(s, aligned(s, 0)?, aligned(s, 1)?, bytes),
    }
}

/// The accesses that cover `bytes` bytes, as dwords if `as_dwords`.
fn pieces<'c>(
    s: &Site<'_, 'c>,
    (Pointee { space, address }, align): Aligned<'c>,
    bytes: u64,
    as_dwords: bool,
) -> Result<'c, Vec<(Access, Value<'c>, Shape)>> {
    s.support(bytes <= MAX_COPIED_BYTES, format_args!("more than {MAX_COPIED_BYTES} bytes need a loop"))?;
    let element = if as_dwords && bytes.is_multiple_of(4) { Element::I32 } else { Element::I8 };
    let piece = |offset: u64| {
        let access = Access { space, align, is_volatile: s.number("isVolatile") == Some(1) };
        let (access, address) = advanced(s, access, address, offset);
        (access, address, element.vector((bytes - offset).min(PIECE_BYTES) as u32 / element.bytes()))
    };
    Ok((0..bytes).step_by(PIECE_BYTES as usize).map(piece).collect())
}

pub fn copy<'c>(s: &Site<'_, 'c>, to: Aligned<'c>, from: Aligned<'c>, bytes: u64) -> Result<'c> {
    let as_dwords = to.1.min(from.1) >= 4;
    let load = |(access, address, shape)| s.b.value(genx::Load { access, address, mask: None, passthru: None }, shape);
    let (targets, mut values) =
        (pieces(s, to, bytes, as_dwords)?, pieces(s, from, bytes, as_dwords)?.into_iter().map(load));
    // Ranges that may overlap are read whole before anything is written.
    let read_ahead: Vec<_> = if s.suffix() == "memmove" { values.by_ref().collect() } else { vec![] };
    for ((access, address, _), value) in targets.into_iter().zip(read_ahead.into_iter().chain(values)) {
        s.b.op(genx::Store { access, address, value, mask: None });
    }
    Ok(())
}

/// C's `memset` takes it as an `int`.
pub fn fill_byte<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    Ok(s.b.resize(CastOp::Zext, s.operand(1)?, Element::I8))
}

fn fill<'c>(s: &Site<'_, 'c>, bytes: u64) -> Result<'c> {
    let (b, to, byte) = (s.b, aligned(s, 0)?, fill_byte(s)?);
    for (access, address, shape) in pieces(s, to, bytes, to.1 >= 4)? {
        let lane = b.bitcast(b.splat(byte, shape.element.bytes()), shape.element);
        b.op(genx::Store { access, address, value: b.splat(lane, shape.lanes), mask: None });
    }
    Ok(())
}
