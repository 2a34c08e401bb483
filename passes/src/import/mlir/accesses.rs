//! Loads and stores through memrefs.

use super::{
    descriptor::{Descriptor, index},
    masked::enclosing_mask,
    positions,
};
use crate::import::{
    common::{
        atomics::Pointee,
        lanes::{first_lanes, pick, ranks},
        masks::per_lane,
    },
    core::prelude::*,
    types::dimensions,
};

pub const ROWS: &[Row] = &[
    ("{memref,vector}.load", One(|s| per_lane(s, load))),
    ("{memref,vector}.store", Effect(|s| per_lane(s, store))),
    ("vector.{maskedload,expandload}", One(|s| per_lane(s, masked_load))),
    ("vector.{maskedstore,compressstore}", Effect(|s| per_lane(s, masked_store))),
    ("vector.gather", One(gather)),
    ("vector.scatter", Effect(scatter)),
    ("vector.transfer_read", One(|s| per_lane(s, transfer_read))),
    ("vector.transfer_write", Effect(|s| per_lane(s, transfer_write))),
];

const OTHER_ELEMENTS: &str = "the vector and the memref must have the same element type";

/// The memref that is operand number `operand`, and the indices that follow it.
fn indexed<'c>(s: &Site<'_, 'c>, operand: usize) -> Result<'c, (Descriptor<'c>, Vec<Value<'c>>)> {
    let memref = Descriptor::of(s, operand)?;
    let indices = s.values_of(&s.op.operands()[operand + 1..][..memref.sizes.len()]);
    Ok((memref, indices))
}

pub fn element_place<'c>(s: &Site<'_, 'c>, operand: usize) -> Result<'c, Pointee<'c>> {
    let (memref, indices) = indexed(s, operand)?;
    Ok(Pointee { space: memref.space, address: memref.address(s.b, &indices) })
}

/// The op's own `alignment` holds only for the address that its indices name.
fn access(s: &Site, memref: &Descriptor, is_first: bool) -> Access {
    let align = s.op.attribute("alignment").filter(|_| is_first).unwrap_or(memref.element.element.bytes());
    Access { space: memref.space, align, is_volatile: false }
}

/// The last `N` operands.
fn trailing<'c, const N: usize>(s: &Site<'_, 'c>) -> [Value<'c>; N] {
    let values = s.values_of(&s.op.operands()[s.op.operand_count() - N..]);
    std::array::from_fn(|index| values[index])
}

/// One dimension of a vector in memory.
#[derive(Clone, Copy)]
pub struct Dimension {
    pub size: u32,
    /// The memref's dimension that it runs along; none if it repeats one element.
    pub along: Option<usize>,
    pub is_in_bounds: bool,
}

/// A vector in memory, which moves row by row.
pub struct VectorAccess<'s, 'a, 'c> {
    s: &'s Site<'a, 'c>,
    memref: Descriptor<'c>,
    indices: Vec<Value<'c>>,
    outer: Vec<Dimension>,
    inner: Dimension,
    row: Shape,
    /// Whether the enabled lanes of a row lie side by side in memory.
    is_packed: bool,
}

/// Where one row is: at consecutive addresses from a single one, or at one for each lane.
struct RowAccess<'c> {
    access: Access,
    address: Value<'c>,
    mask: Option<Value<'c>>,
}

impl<'s, 'a, 'c> VectorAccess<'s, 'a, 'c> {
    /// A vector with these axes; with none, one element.
    pub fn along(
        s: &'s Site<'a, 'c>,
        memref: Descriptor<'c>,
        indices: Vec<Value<'c>>,
        mut outer: Vec<Dimension>,
    ) -> Self {
        let inner = outer.pop().unwrap_or(Dimension { size: 1, along: None, is_in_bounds: true });
        let row = memref.element.with_lanes(memref.element.lanes * inner.size);
        Self { s, memref, indices, outer, inner, row, is_packed: false }
    }

    /// A value of type `ty` along the innermost dimensions of the memref that is operand number `operand`.
    fn plain(s: &'s Site<'a, 'c>, operand: usize, ty: Type<'c>) -> Result<'c, Self> {
        let ((memref, indices), shape) = (indexed(s, operand)?, s.check(Lanes::of_any_width(ty))?.shape);
        let is_element = memref.element == shape;
        s.support(
            is_element || memref.element.lanes == 1,
            "a memref of vectors or wide integers moves only single elements",
        )?;
        let sizes = if is_element { vec![] } else { dimensions(ty) };
        let axis = |(at, &size): (usize, &u32)| Dimension {
            size,
            along: (indices.len() + at).checked_sub(sizes.len()),
            is_in_bounds: true,
        };
        let axes = sizes.iter().enumerate().map(axis).collect();
        Ok(Self::along(s, memref, indices, axes))
    }

    /// The vector of a masked load or store, which is the op's last operand.
    fn masked(s: &'s Site<'a, 'c>) -> Result<'c, Self> {
        let (last, is_packed) = (s.op.operand_count() - 1, !s.suffix().starts_with("masked"));
        s.operand_lanes(last).and_then(|_| Ok(Self { is_packed, ..Self::plain(s, 0, s.source(last)?.ty())? }))
    }

    /// As `permutation_map` and `in_bounds` say.
    fn mapped(s: &'s Site<'a, 'c>, operand: usize, ty: Type<'c>) -> Result<'c, Self> {
        let plain = Self::plain(s, operand, ty)?;
        let map = s.op.attribute("permutation_map").and_then(Attr::picked_dimensions).unwrap_or_default();
        let axes = dimensions(ty).into_iter().zip(map).zip(s.numbers("in_bounds"));
        let mut outer: Vec<_> =
            axes.map(|((size, along), flag)| Dimension { size, along, is_in_bounds: flag != 0 }).collect();
        Ok(Self { inner: outer.pop().unwrap_or(plain.inner), outer, ..plain })
    }

    /// The op's mask, for each lane. It comes with the dimensions in the memref's order, and lacks those that repeat.
    fn mask(&self) -> Option<Value<'c>> {
        let mask = self.s.values_of(&self.s.op.operand_group(3)).pop().or_else(|| enclosing_mask(self.s))?;
        let axes = [&self.outer[..], &[self.inner]].concat();
        let step = |axis: &Dimension| {
            let inside = axes.iter().filter(|other| other.along > axis.along).map(|other| i64::from(other.size));
            axis.along.map_or(0, |_| inside.product())
        };
        let (sizes, steps): (Vec<_>, Vec<_>) = axes.iter().map(|axis| (axis.size, step(axis))).unzip();
        Some(pick(self.s.b, &[mask], &positions::walk(0, &sizes, &steps)))
    }

    fn rows(&self, mask: Option<Value<'c>>) -> Vec<RowAccess<'c>> {
        let sizes: Vec<_> = self.outer.iter().map(|axis| axis.size).collect();
        let steps: Vec<_> = (0..sizes.len()).map(|dimension| positions::coordinates(&sizes, dimension)).collect();
        let row = |number: u32| {
            let steps: Vec<_> = steps.iter().map(|steps| steps[number as usize]).collect();
            self.span(&steps, mask.map(|mask| self.piece(mask, number)))
        };
        (0..sizes.iter().product()).map(row).collect()
    }

    fn piece(&self, vector: Value<'c>, number: u32) -> Value<'c> {
        self.s.b.slice(vector, number * self.row.lanes, self.row.lanes)
    }

    /// The row that lies `steps` along the outer axes.
    fn span(&self, steps: &[i64], mask: Option<Value<'c>>) -> RowAccess<'c> {
        let (b, memref, lanes) = (self.s.b, &self.memref, self.row.lanes);
        let (mut indices, mut masks) = (self.indices.clone(), Vec::from_iter(mask));
        for (axis, &step) in self.outer.iter().zip(steps) {
            let Some(at) = axis.along else { continue };
            indices[at] = b.alu_by(AluOp::Add, indices[at], step);
            if !axis.is_in_bounds {
                masks.push(b.splat(b.icmp(IntRelation::Slt, indices[at], memref.sizes[at]), lanes));
            }
        }
        if let Dimension { along: Some(at), is_in_bounds: false, .. } = self.inner {
            // An element that is a vector is inside or outside as a whole.
            masks.push(b.splat(first_lanes(b, b.sub(memref.sizes[at], indices[at]), self.inner.size), lanes));
        }
        let (first, stride) = (memref.address(b, &indices), self.inner.along.map(|at| memref.strides[at]));
        let is_run = self.inner.size == 1 || (stride.and_then(Value::splat_bits) == Some(1) && !self.is_packed);
        let offsets = || match mask {
            Some(mask) if self.is_packed => ranks(b, mask),
            _ => b.steps(Element::I64.vector(lanes), 1),
        };
        let address = match stride {
            _ if is_run => first,
            Some(stride) => memref.advance(b, first, strided(b, offsets(), stride)),
            None => b.splat(first, lanes),
        };
        let access = access(self.s, memref, is_run && steps.iter().all(|&step| step == 0));
        RowAccess { access, address, mask: masks.into_iter().reduce(|x, y| b.and(x, y)) }
    }

    pub fn load(&self, mask: Option<Value<'c>>, passthru: Option<Value<'c>>) -> Value<'c> {
        let b = self.s.b;
        let load_row = |(number, RowAccess { access, address, mask })| {
            let passthru = passthru.filter(|value| mask.is_some() && !value.is_undef());
            let passthru = passthru.map(|value| {
                if value.shape().lanes == 1 { b.splat(value, self.row.lanes) } else { self.piece(value, number) }
            });
            if address.shape().lanes == 1 {
                b.value(genx::Load { access, address, mask, passthru }, self.row)
            } else {
                b.value(genx::Gather { access, address, mask, passthru }, self.row)
            }
        };
        b.concat(&(0..).zip(self.rows(mask)).map(load_row).collect::<Vec<_>>())
    }

    pub fn store(&self, vector: Value<'c>, mask: Option<Value<'c>>) {
        for (number, RowAccess { access, address, mask }) in (0..).zip(self.rows(mask)) {
            let value = self.piece(vector, number);
            if address.shape().lanes == 1 {
                self.s.b.op(genx::Store { access, address, value, mask });
            } else {
                self.s.b.op(genx::Scatter { access, address, value, mask });
            }
        }
    }
}

/// Signed `offsets` along a dimension, in elements of the memref.
fn strided<'c>(b: &Builder<'c>, offsets: Value<'c>, stride: Value<'c>) -> Value<'c> {
    if stride.splat_bits() == Some(1) {
        return offsets;
    }
    b.mul(b.resize(CastOp::Sext, offsets, Element::I64), b.splat(stride, offsets.shape().lanes))
}

fn load<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    Ok(VectorAccess::plain(s, 0, s.result_type()?)?.load(None, None))
}

fn store<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    VectorAccess::plain(s, 1, s.source(0)?.ty())?.store(s.of_any_width(0)?.0, None);
    Ok(())
}

fn masked_load<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let [mask, passthru] = trailing(s);
    Ok(VectorAccess::masked(s)?.load(Some(mask), Some(passthru)))
}

fn masked_store<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let [mask, value] = trailing(s);
    VectorAccess::masked(s)?.store(value, Some(mask));
    Ok(())
}

fn transfer_read<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let transfer = VectorAccess::mapped(s, 0, s.result_type()?)?;
    let lanes = s.check(Lanes::of(s.result_type()?))?;
    s.require(lanes.spare_bits() == 0 && lanes.shape.element == transfer.row.element, OTHER_ELEMENTS)?;
    Ok(transfer.load(transfer.mask(), s.values_of(&s.op.operand_group(2)).pop()))
}

fn transfer_write<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let transfer = VectorAccess::mapped(s, 1, s.source(0)?.ty())?;
    let (lanes, inner) = (s.check(Lanes::of(s.source(0)?.ty()))?, transfer.inner);
    // Elements of another size are written as their bytes, which only a run that is in bounds gives a meaning.
    let is_run = inner.size == 1 || inner.along.and_then(|at| transfer.memref.strides[at].splat_bits()) == Some(1);
    let fits = lanes.shape.element.bits() == transfer.row.element.bits()
        || (is_run && inner.is_in_bounds && transfer.memref.element.lanes == 1 && !lanes.shape.is_mask());
    s.require(lanes.spare_bits() == 0 && fits, OTHER_ELEMENTS)?;
    transfer.store(s.operand(0)?, transfer.mask());
    Ok(())
}

/// The lanes of a gather or scatter, whose last operands are the offsets, the mask and the data.
fn scattered<'c>(s: &Site<'_, 'c>) -> Result<'c, RowAccess<'c>> {
    let ((memref, indices), offsets) = (indexed(s, 0)?, s.op.operand_count() - 3);
    s.operand_lanes(offsets + 2)?;
    let stride = memref.strides.last().copied().unwrap_or_else(|| index(s.b, 1));
    let address = memref.advance(s.b, memref.address(s.b, &indices), strided(s.b, s.extended(offsets, true)?, stride));
    let masks = s.mask(offsets + 1, address.shape().lanes)?.into_iter().chain(enclosing_mask(s));
    Ok(RowAccess { access: access(s, &memref, true), address, mask: masks.reduce(|x, y| s.b.and(x, y)) })
}

fn gather<'c>(s: &Site<'_, 'c>) -> Result<'c, Value<'c>> {
    let (RowAccess { access, address, mask }, [passthru]) = (scattered(s)?, trailing(s));
    Ok(s.b.value(genx::Gather { access, address, mask, passthru: mask.map(|_| passthru) }, s.result()?))
}

fn scatter<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let (RowAccess { access, address, mask }, [value]) = (scattered(s)?, trailing(s));
    s.b.op(genx::Scatter { access, address, value, mask });
    Ok(())
}
