//! Loads and stores through memrefs, row by row.

use super::{
    descriptor::{Descriptor, index},
    masked::enclosing_mask,
    packed, positions,
};
use crate::import::{
    common::{
        atomics::Pointee,
        lanes::{first_lanes, ranks},
        masks::per_lane,
    },
    core::prelude::*,
    types::dimensions,
};

pub const ROWS: &[Row] = &[
    ("memref.load", One(|s| per_lane(s, load))),
    ("memref.store", Effect(|s| per_lane(s, store))),
    ("vector.{maskedload,expandload}", One(|s| per_lane(s, masked_load))),
    ("vector.{maskedstore,compressstore}", Effect(|s| per_lane(s, masked_store))),
    ("vector.gather", One(gather)),
    ("vector.scatter", Effect(scatter)),
];

/// The memref that is operand number `operand`, and the indices that follow it.
pub fn indexed<'c>(s: &Site<'_, 'c>, operand: usize) -> Result<'c, (Descriptor<'c>, Vec<Value<'c>>)> {
    let memref = Descriptor::of(s, operand)?;
    let indices = s.values_of(&s.op.operands()[operand + 1..][..memref.sizes.len()]);
    Ok((memref, indices))
}

pub fn element_place<'c>(s: &Site<'_, 'c>, operand: usize) -> Result<'c, Pointee<'c>> {
    let (memref, indices) = indexed(s, operand)?;
    s.support(!memref.is_packed(), "the elements must be whole bytes")?;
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
    pub memref: Descriptor<'c>,
    indices: Vec<Value<'c>>,
    outer: Vec<Dimension>,
    inner: Dimension,
    row: Shape,
    /// Whether the enabled lanes of a row lie side by side in memory.
    is_compressed: bool,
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
        let mut inner = outer.pop().unwrap_or(Dimension { size: 1, along: None, is_in_bounds: true });
        let is_compressed = matches!(s.op.name(), "vector.expandload" | "vector.compressstore");
        // Rows that follow each other in memory are one.
        let stride =
            |axis: &Dimension| axis.along.filter(|_| axis.is_in_bounds).and_then(|at| memref.strides[at].splat_bits());
        while !is_compressed
            && memref.element.lanes == 1
            && let Some(rows) =
                outer.pop_if(|rows| stride(&inner) == Some(1) && stride(rows) == Some(inner.size.into()))
        {
            inner.size *= rows.size;
        }
        let row = memref.element.with_lanes(memref.element.lanes * inner.size);
        Self { s, memref, indices, outer, inner, row, is_compressed }
    }

    /// The same vector along other dimensions of the memref, if it has any.
    pub fn with_axes(self, axes: Vec<Dimension>) -> Self {
        let Self { s, memref, indices, .. } = self;
        Self::along(s, memref, indices, axes)
    }

    pub fn is_plain_run(&self) -> bool {
        let is_run =
            self.inner.size == 1 || self.inner.along.and_then(|at| self.memref.strides[at].splat_bits()) == Some(1);
        is_run && self.inner.is_in_bounds && self.memref.element.lanes == 1
    }

    /// A value of type `ty` along the innermost dimensions of the memref that is operand number `operand`.
    pub fn plain(s: &'s Site<'a, 'c>, operand: usize, ty: Type<'c>) -> Result<'c, Self> {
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
        let last = s.op.operand_count() - 1;
        s.operand_lanes(last).and_then(|_| Self::plain(s, 0, s.source(last)?.ty()))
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
        let is_run = self.inner.size == 1
            || (stride.and_then(Value::splat_bits) == Some(1) && !self.is_compressed && !memref.is_packed());
        let offsets = || match mask {
            Some(mask) if self.is_compressed => ranks(b, mask),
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
            if self.memref.is_packed() {
                packed::load(b, &self.memref, address, mask, passthru)
            } else if address.shape().lanes == 1 {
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
            if self.memref.is_packed() {
                packed::store(self.s.b, &self.memref, address, mask, value);
            } else if address.shape().lanes == 1 {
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
    if let memref = Descriptor::of(s, 0)?
        && memref.is_packed()
    {
        return Ok(packed::load(s.b, &memref, address, mask, Some(passthru)));
    }
    Ok(s.b.value(genx::Gather { access, address, mask, passthru: mask.map(|_| passthru) }, s.result()?))
}

fn scatter<'c>(s: &Site<'_, 'c>) -> Result<'c> {
    let (RowAccess { access, address, mask }, [value]) = (scattered(s)?, trailing(s));
    match Descriptor::of(s, 0)? {
        memref if memref.is_packed() => packed::store(s.b, &memref, address, mask, value),
        _ => _ = s.b.op(genx::Scatter { access, address, value, mask }),
    }
    Ok(())
}
