//! A memref as the values that locate its elements.

use genx_dialects::ir::MemRef;

use crate::import::{
    core::prelude::*,
    types::{dimensions, lane_type, memref_space},
};

/// A number that is known only at run time, in upstream's lists of static ones.
pub const DYNAMIC: i64 = i64::MIN;

#[derive(Clone)]
pub struct Descriptor<'c> {
    /// The address of the buffer.
    pub base: Value<'c>,
    /// The address of the first element. Where several share a byte, as if each from `base` on had one of its own.
    pub start: Value<'c>,
    pub sizes: Vec<Value<'c>>,
    /// In elements.
    pub strides: Vec<Value<'c>>,
    pub element: Shape,
    /// Those of a lane of `element` that memory holds.
    pub bits: u32,
    pub space: Space,
}

impl<'c> Descriptor<'c> {
    /// A row-major array that fills the buffer at `base`.
    pub fn dense(b: &Builder<'c>, memref: &MemRef<'c>, base: Value<'c>, sizes: Vec<Value<'c>>) -> Checked<Self> {
        let mut strides = vec![index(b, 1); sizes.len()];
        for inner in (1..sizes.len()).rev() {
            strides[inner - 1] = b.mul(strides[inner], sizes[inner]);
        }
        let Lanes { shape: element, bits } = element_of(memref)?;
        Ok(Self { base, start: base, sizes, strides, element, bits, space: memref_space(memref)? })
    }

    /// Operand number `operand`. What its type knows replaces the values that were carried here.
    pub fn of(s: &Site<'_, 'c>, operand: usize) -> Result<'c, Self> {
        Self::of_value(s, s.source(operand)?)
    }

    pub fn of_value(s: &Site<'_, 'c>, source: Value<'c>) -> Result<'c, Self> {
        let (memref, parts) = (memref_type(s, source.ty())?, s.parts_of(source));
        let known = memref.sizes.iter().chain(&memref.strides);
        let mut sizes: Vec<_> =
            known.zip(&parts[2..]).map(|(known, &part)| known.map_or(part, |n| index(s.b, n))).collect();
        let (base, start, strides) = (parts[0], parts[1], sizes.split_off(memref.sizes.len()));
        let space =
            if base.defined_by::<genx::Alloca>().is_some() { Ok(Space::Private) } else { memref_space(&memref) };
        let Lanes { shape: element, bits } = s.check(element_of(&memref))?;
        Ok(Self { base, start, sizes, strides, element, bits, space: s.check(space)? })
    }

    /// So many of the lanes that it holds.
    pub fn lanes(&self, count: u32) -> Lanes {
        Lanes { shape: self.element.with_lanes(count * self.bits.div_ceil(64)), bits: self.bits }
    }

    /// Whether several elements share a byte.
    pub fn is_packed(&self) -> bool {
        self.lanes(1).spare_bits() > 0
    }

    /// The bytes of a packed memref whose rows each start one.
    pub fn in_bytes(&self, b: &Builder<'c>) -> Self {
        let (mut bytes, per_byte) = (Self { bits: 8, ..self.clone() }, i64::from(8 / self.bits));
        let scaled = |count: Value<'c>| match count.splat_bits() {
            Some(count) => b.int(Element::I64.scalar(), count as i64 / per_byte),
            None => b.alu_by(AluOp::Ashr, count, per_byte.ilog2().into()),
        };
        let outer = bytes.strides.len() - 1;
        bytes.strides[..outer].iter_mut().chain(bytes.sizes.last_mut()).for_each(|count| *count = scaled(*count));
        if self.start != self.base {
            bytes.start =
                b.add(self.base, b.alu_by(AluOp::Ashr, b.sub(self.start, self.base), per_byte.ilog2().into()));
        }
        bytes
    }

    pub fn into_parts(self) -> Vec<Value<'c>> {
        [vec![self.base, self.start], self.sizes, self.strides].concat()
    }

    /// The distance between elements in bytes. As in LLVM, a vector is padded to a power of two.
    pub fn element_bytes(&self) -> u32 {
        self.element.bytes().next_power_of_two()
    }

    /// `address` moved by a signed number of elements, or by a vector of such numbers.
    pub fn advance(&self, b: &Builder<'c>, address: Value<'c>, elements: Value<'c>) -> Value<'c> {
        if elements.splat_bits() == Some(0) {
            return b.splat(address, elements.shape().lanes);
        }
        let elements = b.resize(CastOp::Sext, elements, address.shape().element);
        b.add(b.splat(address, elements.shape().lanes), b.alu_by(AluOp::Mul, elements, self.element_bytes().into()))
    }

    /// The address of the element at `indices`.
    pub fn address(&self, b: &Builder<'c>, indices: &[Value<'c>]) -> Value<'c> {
        let narrow = |value| b.resize(CastOp::Sext, value, self.space.address());
        let terms = indices.iter().zip(&self.strides).filter(|(index, _)| index.splat_bits() != Some(0));
        let terms = terms.map(|(&index, &stride)| b.mul(narrow(index), narrow(stride)));
        terms.reduce(|x, y| b.add(x, y)).map_or(self.start, |elements| self.advance(b, self.start, elements))
    }
}

pub fn index<'c>(b: &Builder<'c>, number: i64) -> Value<'c> {
    b.int(Element::I64.scalar(), number)
}

pub fn memref_type<'c>(s: &Site<'_, 'c>, ty: Type<'c>) -> Result<'c, MemRef<'c>> {
    match ty.kind() {
        TypeKind::MemRef(memref) => Ok(memref),
        _ => Err(s.unsupported(format_args!("the type {ty} is not supported"))),
    }
}

/// Scalars of 2 or 4 bits are packed. Upstream has more than one layout for other lanes that are no whole bytes, and pads
/// each row of an n-D vector.
pub fn element_of(memref: &MemRef) -> Checked<Lanes> {
    let lanes = Lanes::of_any_width(memref.element)?;
    let is_packed =
        matches!(lanes.bits, 2 | 4) && lane_type(memref.element) == memref.element && lanes.shape.lanes == 1;
    let is_odd = lanes.spare_bits() > 0 && !is_packed || lanes.shape.is_mask() && lanes.shape.lanes > 1;
    if is_odd || dimensions(memref.element).len() > 1 {
        return Err(Refusal::unsupported(format_args!("a memref of {} is not supported", memref.element)));
    }
    Ok(lanes)
}

/// The numbers in the attribute `name`, with the `dynamic` operands in the places that it leaves open.
pub fn mixed<'c>(s: &Site<'_, 'c>, name: &str, dynamic: &[Value<'c>]) -> Vec<Value<'c>> {
    let known = s.numbers(name).into_iter().map(|number| (number != DYNAMIC).then_some(number));
    filled(s.b, known, s.values_of(dynamic))
}

/// Constants for the `known` numbers, and the `dynamic` values in turn for the others.
pub fn filled<'c>(
    b: &Builder<'c>,
    known: impl IntoIterator<Item = Option<i64>>,
    dynamic: Vec<Value<'c>>,
) -> Vec<Value<'c>> {
    let mut dynamic = dynamic.into_iter();
    known.into_iter().filter_map(|known| known.map(|number| index(b, number)).or_else(|| dynamic.next())).collect()
}
