//! Which arrays fit a memref, and where their elements then go.

use std::{borrow::Cow, fmt};

use genx_diagnostics::{Checked, limits};
use genx_dialects::{
    Element,
    ir::{SmallFloat, Type, TypeKind},
};
use serde::{Deserialize, Serialize};

use super::{Array, Dtype, DtypeKind, StridedLayout, layout::Axis};

/// The type of a kernel's argument in the source. `None` is a number known only at run time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MemrefType {
    text: String,
    /// The ways for an array to hold one element, the plainest first.
    forms: Vec<Form>,
    /// How many elements share a byte.
    per_byte: u64,
    offset: Option<i64>,
    /// Each size with its stride.
    axes: Vec<(Option<u64>, Option<i64>)>,
}

/// An element as one of an array's, or as a row along one more axis.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Form {
    dtype: Dtype,
    lanes: Option<u64>,
}

/// What a memref is given.
pub(crate) struct Placement<'a> {
    pub memory: Cow<'a, [u8]>,
    pub descriptor: StridedLayout,
    /// Where the array's elements are and their size, unless the memory is the array.
    pub scattered: Option<(StridedLayout, usize)>,
}

impl<'a> Placement<'a> {
    pub fn row_major(bytes: &'a [u8], dimensions: &[u64]) -> Self {
        Self { memory: bytes.into(), descriptor: StridedLayout::row_major(dimensions), scattered: None }
    }
}

impl MemrefType {
    pub fn of(ty: Type) -> Option<Self> {
        let TypeKind::MemRef(memref) = ty.kind() else { return None };
        let sizes = memref.sizes.iter().map(|size| size.map(i64::unsigned_abs));
        let (forms, axes) = (Form::all(memref.element)?, sizes.zip(memref.strides).collect());
        Some(Self { text: ty.to_string(), forms, per_byte: per_byte(memref.element), offset: memref.offset, axes })
    }

    /// An array with the memref's shape holds its elements, and so does a flat one. Under a static layout that skips or
    /// reorders elements, any other is the memory that the layout views.
    pub fn place<'a>(&self, array: &'a Array) -> Checked<Placement<'a>> {
        let form = self.forms.iter().find(|form| form.dtype.takes(array.dtype));
        let form = *form.ok_or_else(|| format!("its elements need the dtype {}", self.usual_dtypes()))?;
        if self.per_byte > 1 {
            return self.place_packed(array, form);
        }
        let sizes = match self.sizes_in(&array.dimensions, form) {
            Some(sizes) => sizes,
            None if let Some(descriptor) = self.view_of(&array.dimensions, form) => {
                return Ok(Placement { memory: array.bytes[..].into(), descriptor, scattered: None });
            }
            None => self.sizes_in_flat(&array.dimensions, form).ok_or("the shapes differ")?,
        };
        let (descriptor, width) = (self.layout(&sizes), array.dtype.bytes);
        let layout = form.spread(&descriptor);
        if layout.is_row_major() {
            return Ok(Placement { memory: array.bytes[..].into(), descriptor, scattered: None });
        }
        if layout.span().start < 0 {
            return Err("the layout puts elements before the start of its buffer".into());
        }
        limits::DATA_BYTES.check(layout.span().end.saturating_mul(width as i64))?;
        let memory = layout.scatter(&array.bytes, width);
        if layout.gather(&memory, width) != array.bytes {
            return Err("the layout puts different elements in one place".into());
        }
        Ok(Placement { memory: memory.into(), descriptor, scattered: Some((layout, width)) })
    }

    /// The plainest, and the integer that can hold the bits of a type which NumPy lacks.
    fn usual_dtypes(&self) -> String {
        let plainest = self.forms[0].dtype;
        let bits = Dtype { kind: DtypeKind::Unsigned, ..plainest };
        match plainest.kind {
            DtypeKind::Raw => bits.to_string(),
            DtypeKind::BFloat | DtypeKind::E4M3 | DtypeKind::E5M2 | DtypeKind::E8M0 => format!("{bits} or {plainest}"),
            _ => plainest.to_string(),
        }
    }

    /// The array holds the bytes: row by row, or flat.
    fn place_packed<'a>(&self, array: &'a Array, form: Form) -> Checked<Placement<'a>> {
        let (per_byte, mut unpacked) = (self.per_byte, array.dimensions.clone());
        unpacked.last_mut().into_iter().for_each(|last| *last *= per_byte);
        let in_flat = |spare| self.sizes_in_flat(&[(array.bytes.len() as u64 * per_byte).checked_sub(spare)?], form);
        let sizes =
            self.sizes_in(&unpacked, form).or_else(|| (0..per_byte).filter(|_| unpacked.len() < 2).find_map(in_flat));
        let descriptor =
            self.layout(&sizes.ok_or_else(|| format!("the shapes differ; each byte must hold {per_byte} elements"))?);
        if !descriptor.is_row_major() {
            return Err("elements that share a byte must be in row-major order".into());
        }
        Ok(Placement { memory: array.bytes[..].into(), descriptor, scattered: None })
    }

    fn layout(&self, sizes: &[u64]) -> StridedLayout {
        StridedLayout::completed(self.offset, sizes.iter().zip(&self.axes).map(|(&size, axis)| (size, axis.1)))
    }

    fn sizes_in(&self, dimensions: &[u64], form: Form) -> Option<Vec<u64>> {
        let sizes = dimensions.strip_suffix(form.lanes.as_slice()).filter(|sizes| sizes.len() == self.axes.len())?;
        let agree = sizes.iter().zip(&self.axes).all(|(&size, axis)| axis.0.is_none_or(|known| known == size));
        agree.then(|| sizes.to_vec())
    }

    /// One size may follow from the others.
    fn sizes_in_flat(&self, dimensions: &[u64], form: Form) -> Option<Vec<u64>> {
        let count = if let [] | [_] = dimensions { dimensions.iter().product::<u64>() } else { return None };
        let known = self.axes.iter().filter_map(|axis| axis.0).chain(form.lanes).fold(1, u64::saturating_mul);
        let rest = match self.axes.iter().filter(|axis| axis.0.is_none()).count() {
            0 => 1,
            1 => count.checked_div(known)?,
            _ => return None,
        };
        (known * rest == count).then(|| self.axes.iter().map(|axis| axis.0.unwrap_or(rest)).collect())
    }

    fn view_of(&self, dimensions: &[u64], form: Form) -> Option<StridedLayout> {
        let sizes: Vec<_> = self.axes.iter().map(|&(size, stride)| stride.and(size)).collect::<Option<_>>()?;
        let descriptor = self.layout(&sizes);
        let layout = form.spread(&descriptor);
        (!layout.is_row_major() && layout.is_view_of(dimensions)).then_some(descriptor)
    }
}

fn per_byte(element: Type) -> u64 {
    match element.kind() {
        TypeKind::Integer(bits @ (2 | 4)) => (8 / bits).into(),
        TypeKind::SmallFloat(SmallFloat::E2M1) => 2,
        _ => 1,
    }
}

impl fmt::Display for MemrefType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Form {
    fn all(element: Type) -> Option<Vec<Self>> {
        use DtypeKind::*;
        let one = |kind, bytes| Self { dtype: Dtype { kind, bytes }, lanes: None };
        let row = |part: Self, lanes| Self { lanes: Some(lanes), ..part };
        Some(match element.kind() {
            TypeKind::Integer(1) => vec![one(Bool, 1)],
            _ if per_byte(element) > 1 => vec![one(Raw, 1)],
            TypeKind::SmallFloat(SmallFloat::Tf32) => vec![one(Float, 4)],
            // NumPy saves `float8_e5m2` as a float of one byte.
            TypeKind::SmallFloat(SmallFloat::E5M2) => vec![one(E5M2, 1), one(Raw, 1), one(Float, 1)],
            TypeKind::SmallFloat(SmallFloat::E4M3) => vec![one(E4M3, 1), one(Raw, 1)],
            TypeKind::SmallFloat(_) => vec![one(E8M0, 1), one(Raw, 1)],
            TypeKind::Integer(bits @ ..=64) => {
                vec![one(if element.is_unsigned() { Unsigned } else { Signed }, bits as usize / 8)]
            }
            TypeKind::Integer(bits) => {
                vec![row(one(Unsigned, 8), bits.div_ceil(64).into()), one(Raw, bits as usize / 8)]
            }
            TypeKind::Index => vec![one(Signed, 8)],
            TypeKind::Float(Element::BF16) => vec![one(BFloat, 2), one(Raw, 2)],
            TypeKind::Float(float) => vec![one(Float, float.bytes() as usize)],
            TypeKind::Vector(sizes, lane) => {
                let lanes = Self::all(lane)?.into_iter().filter(|form| form.lanes.is_none());
                let rows = Vec::from_iter(lanes.map(|lane| row(lane, sizes.iter().product::<i64>() as u64)));
                (!rows.is_empty()).then_some(rows)?
            }
            TypeKind::Complex(part) => match Self::all(part)?[..] {
                [Self { dtype: Dtype { kind: Float, bytes: bytes @ 4.. }, .. }] => vec![one(Complex, 2 * bytes)],
                ref parts => {
                    let rows = parts.iter().map(|&part| row(part, 2));
                    [one(Raw, 2 * parts[0].dtype.bytes)].into_iter().chain(rows).collect()
                }
            },
            _ => return None,
        })
    }

    /// From a layout of the memref's elements to one of the array's. A row is padded to a power of two.
    fn spread(self, descriptor: &StridedLayout) -> StridedLayout {
        let pitch = self.lanes.map_or(1, u64::next_power_of_two) as i64;
        let outer = descriptor.axes.iter().map(|&axis| Axis { stride: axis.stride.saturating_mul(pitch), ..axis });
        let inner = self.lanes.map(|lanes| Axis { size: lanes as i64, stride: 1 });
        StridedLayout { offset: descriptor.offset.saturating_mul(pitch), axes: outer.chain(inner).collect() }
    }
}
