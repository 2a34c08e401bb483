//! The `genx` values that stand for a value of each source type.

pub mod descriptors;
pub mod handles;

use genx_dialects::ir::{MemRef, SmallFloat};

use crate::{fields, prelude::*};

/// Few enough that sizes in bits fit 32 bits.
pub const MAX_LANES: u32 = limits::LANES.most as u32;

/// A scalar or vector type. An integer of an odd width is carried in the next wider one, with zeros above it. A *wide*
/// one, of more than 64 bits, is carried in several lanes of `i64`: its *limbs*, lowest first. A complex number is a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lanes {
    pub shape: Shape,
    /// The width of a lane in the source.
    pub bits: u32,
}

impl From<Shape> for Lanes {
    fn from(shape: Shape) -> Self {
        Self { shape, bits: shape.element.bits() }
    }
}

impl Lanes {
    /// Refuses wide integers, whose limbs most rules would take for lanes.
    pub fn of(ty: Type) -> Checked<Self> {
        match Self::of_any_width(ty)? {
            lanes if lanes.limbs() > 1 => {
                Err(Refusal::unsupported(format_args!("i{} is not supported here", lanes.bits)))
            }
            lanes => Ok(lanes),
        }
    }

    /// So many integers of so many bits.
    pub fn integers(count: u32, bits: u32) -> Self {
        let carrier = Element::integer(bits.next_power_of_two().min(64)).unwrap_or(Element::I8);
        Self { shape: carrier.vector(count * bits.div_ceil(64)), bits }
    }

    pub fn of_any_width(ty: Type) -> Checked<Self> {
        let repeated = |lane: Self, count: i64| {
            let lanes = count.saturating_mul(lane.shape.lanes.into());
            limits::LANES.check(lanes)?;
            Ok(Self { shape: lane.shape.with_lanes(lanes as u32), ..lane })
        };
        match ty.kind() {
            TypeKind::Integer(bits @ 1..) => Ok(Self::integers(1, bits)),
            TypeKind::Complex(part) if part.small_float().is_none() => repeated(Self::of(part)?, 2),
            TypeKind::Index => Ok(Element::I64.scalar().into()),
            TypeKind::Float(element) => Ok(element.scalar().into()),
            TypeKind::SmallFloat(format) => Ok(Self::integers(1, format.bits())),
            TypeKind::Other if let Some(([rows, columns], lane)) = descriptors::mma_matrix(ty) => {
                repeated(Self::of(lane)?, i64::from(rows) * i64::from(columns))
            }
            TypeKind::Pointer(number) => Ok(llvm_space(number)?.address().scalar().into()),
            TypeKind::Other if ty.signature().is_some() => Ok(Element::I64.scalar().into()),
            TypeKind::Vector(sizes, element) => {
                repeated(Self::of_any_width(element)?, sizes.into_iter().fold(1, i64::saturating_mul))
            }
            _ if handles::of_target_type(ty).is_some() => Ok(Element::I32.scalar().into()),
            _ => Err(Refusal::unsupported(format_args!("the type {ty} is not supported"))),
        }
    }

    /// The lanes of the carrier that each lane of the source takes.
    pub fn limbs(self) -> u32 {
        self.bits.div_ceil(64)
    }

    /// The lanes of the source.
    pub fn count(self) -> u32 {
        self.shape.lanes / self.limbs()
    }

    /// The highest limb of each lane, which is all of one that is not wide.
    pub fn top(self) -> Self {
        Self { shape: self.shape.with_lanes(self.count()), bits: (self.bits - 1) % 64 + 1 }
    }

    fn carrier_bits(self) -> u32 {
        self.shape.element.bits() * self.limbs()
    }

    /// The bits of the carrier that the source type lacks.
    pub fn spare_bits(self) -> i64 {
        (self.carrier_bits() - self.bits).into()
    }

    pub fn total_bits(self) -> u32 {
        self.bits * self.count()
    }

    /// The bits that are not spare in this lane of the carrier.
    pub fn used_bits(self, lane: u32) -> u64 {
        if (lane + 1).is_multiple_of(self.limbs()) { u64::MAX >> (64 - self.top().bits) } else { u64::MAX }
    }

    /// Clears the spare bits.
    pub fn wrap<'c>(self, b: &Builder<'c>, value: Value<'c>) -> Value<'c> {
        let used = || b.constant(Literal::from_fn(value.shape(), |lane| self.used_bits(lane)));
        if self.spare_bits() == 0 { value } else { b.and(value, used()) }
    }

    /// Fills the spare bits with the sign, in a type that is not wide.
    pub fn signed<'c>(self, b: &Builder<'c>, value: Value<'c>) -> Value<'c> {
        self.shift(b, AluOp::Ashr, self.shift(b, AluOp::Shl, value))
    }

    /// Shifts by the number of spare bits.
    pub fn shift<'c>(self, b: &Builder<'c>, kind: AluOp, value: Value<'c>) -> Value<'c> {
        if self.spare_bits() == 0 { value } else { b.alu_by(kind, value, self.spare_bits()) }
    }

    pub fn undef<'c>(self, b: &Builder<'c>) -> Value<'c> {
        if self.spare_bits() == 0 { b.undef(self.shape) } else { b.int(self.shape, 0) }
    }

    /// The bits of `value`, packed without the spare ones, cut or extended with zeros to make a `to`.
    pub fn repack<'c>(self, b: &Builder<'c>, value: Value<'c>, to: Self) -> Value<'c> {
        let is_field = |lanes: Self| matches!(lanes.bits, 2 | 4);
        if self.total_bits() == to.total_bits() && self.total_bits().is_multiple_of(8) && self.bits != to.bits {
            let bytes = Self::integers(self.total_bits() / 8, 8);
            if is_field(self) {
                return bytes.repack(b, fields::pack(b, value, self.bits), to);
            } else if is_field(to) {
                return fields::unpack(b, self.repack(b, value, bytes), to.bits);
            }
        }
        let unit = if (self.bits | to.bits).is_multiple_of(8) { Element::I8 } else { Element::I1 };
        let units = |bits: u32| bits / unit.bits();
        let (given, needed) = (units(self.total_bits()), units(to.total_bits()));
        if self.spare_bits() == 0 && to.spare_bits() == 0 && given == needed {
            return b.bitcast(value, to.shape.element);
        }
        let used = |lanes: Self| Region {
            offset: 0,
            vstride: units(lanes.carrier_bits()),
            width: units(lanes.bits),
            stride: 1,
        };
        let packed = b.slice(b.read(b.bitcast(value, unit), used(self), given), 0, given.min(needed));
        let packed = b.insert(b.int(unit.vector(needed), 0), packed, 0);
        let zeros = b.int(unit.vector(units(to.shape.bits() as u32)), 0);
        b.bitcast(b.write(zeros, packed, used(to)), to.shape.element)
    }
}

/// An aggregate is its scalars and vectors in order. A memref is two addresses, its sizes and its strides.
pub fn parts(ty: Type) -> Checked<Vec<Lanes>> {
    if let Some(parts) = descriptors::parts(ty) {
        return parts;
    }
    let parts = match ty.kind() {
        TypeKind::Struct(fields) => fields.into_iter().map(parts).collect::<Checked<Vec<_>>>()?.concat(),
        TypeKind::Array(length, element) => {
            let element = parts(element)?;
            limits::AGGREGATE_PARTS.check(length.saturating_mul(element.len() as u64))?;
            element.repeat(length as usize)
        }
        // What inline assembly without outputs gives.
        TypeKind::Other if ty.to_string() == "!llvm.void" => vec![],
        TypeKind::MemRef(memref) => {
            let addresses = vec![memref_space(&memref)?.address().scalar().into(); 2];
            [addresses, vec![Element::I64.scalar().into(); 2 * memref.sizes.len()]].concat()
        }
        _ => vec![Lanes::of_any_width(ty)?],
    };
    limits::AGGREGATE_PARTS.check(parts.len())?;
    Ok(parts)
}

/// Laying out each level of a type takes time in the cube of their number.
pub fn check_nesting(ty: Type) -> Checked {
    let within = |ty| match Type::kind(ty) {
        TypeKind::Struct(fields) => fields,
        TypeKind::Array(_, element) => vec![element],
        _ => vec![],
    };
    let (mut level, mut depth) = (FxHashSet::from_iter(within(ty)), 0);
    while !level.is_empty() {
        depth += 1;
        limits::AGGREGATE_NESTING.check(depth)?;
        level = level.into_iter().flat_map(within).collect();
    }
    Ok(())
}

/// The sizes of a vector type; none for a scalar.
pub fn dimensions(ty: Type) -> Vec<u32> {
    match ty.kind() {
        TypeKind::Vector(sizes, _) => sizes.into_iter().map(|size| size as u32).collect(),
        _ => vec![],
    }
}

/// A `tf32` is the highest bits of an `f32`, and a constant holds only those.
pub fn unstored_bits(ty: Type) -> u32 {
    if lane_type(ty).small_float() == Some(SmallFloat::Tf32) { 13 } else { 0 }
}

/// The type of one lane.
pub fn lane_type(ty: Type<'_>) -> Type<'_> {
    if let TypeKind::Vector(_, element) = ty.kind() { element } else { ty }
}

pub const GLOBAL_SPACE: u32 = 1;
pub const CONSTANT_SPACE: u32 = 2;
pub const GENERIC_SPACE: u32 = 4;

pub fn llvm_space(number: u32) -> Checked<Space> {
    match number {
        0 => Ok(Space::Private),
        GLOBAL_SPACE | GENERIC_SPACE => Ok(Space::Global),
        CONSTANT_SPACE => Ok(Space::Constant),
        3 => Ok(Space::Slm),
        _ => Err(Refusal::unsupported(format_args!("address space {number} is not supported"))),
    }
}

pub fn memref_space(memref: &MemRef) -> Checked<Space> {
    let Some(space) = memref.space else { return Ok(Space::Global) };
    match (space.get::<i64>(), space.to_string().as_str()) {
        (Some(0 | 1), _) | (_, "#gpu.address_space<global>" | "#xegpu<memory_space global>") => Ok(Space::Global),
        (Some(3), _) | (_, "#gpu.address_space<workgroup>" | "#xegpu<memory_space slm>") => Ok(Space::Slm),
        (Some(5), _) | (_, "#gpu.address_space<private>") => Ok(Space::Private),
        _ => Err(Refusal::unsupported(format_args!("the memory space {space} is not supported"))),
    }
}
