//! Constants as attributes. They travel as raw bytes, since a detour through `double` would change NaNs.

use melior::ir::{AttributeLike, ShapedTypeLike, TypeLike, attribute::DenseElementsAttribute};

use super::{Attr, AttrValue, Ir, Type, budget, narrow};
use crate::{Element, Literal};

/// Reads a number, or dense elements of any rank in row-major order; `index` reads as `i64`.
impl<'c> AttrValue<'c> for Literal {
    fn from_attr(attr: Attr<'c>) -> Option<Self> {
        let element = |scalar: Type| if scalar.0.is_index() { Some(Element::I64) } else { scalar.element() };
        if attr.0.is_integer() || attr.0.is_float() {
            return Some(Self::splat(element(Type(attr.0.r#type()))?.scalar(), attr.numbers()?[0]));
        }
        let dense: DenseElementsAttribute = narrow(attr.0, AttributeLike::is_dense_elements)?;
        let element = element(Type(Type(dense.r#type()).shaped()?.element()))?;
        let shape = element.vector(u32::try_from(dense.len()).ok().filter(|&lanes| lanes > 0)?);
        let lane = |lane: u32| {
            if element == Element::I1 {
                return dense.bool_element(lane as usize).is_ok_and(|bit| bit).into();
            }
            let (size, mut bytes) = (element.bytes() as usize, [0; 8]);
            // SAFETY: a splat stores its first lane, and any other stores them all, each in `size` bytes.
            unsafe { dense.raw_data().cast::<u8>().add(lane as usize * size).copy_to(bytes.as_mut_ptr(), size) };
            u64::from_le_bytes(bytes)
        };
        Some(if dense.is_splat() { Self::splat(shape, lane(0)) } else { Self::from_fn(shape, lane) })
    }

    fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
        let shape = self.shape();
        let ty = ir.vector_type(shape).0;
        let count = if self.as_splat().is_some() { 1 } else { shape.lanes };
        budget::spend_lanes(count);
        let stored = self.lanes().take(count as usize);
        let dense = if shape.element == Element::I1 {
            DenseElementsAttribute::bool_values(ty, &stored.map(|bit| bit as i32).collect::<Vec<_>>())
        } else {
            let size = shape.element.bytes() as usize;
            let bytes: Vec<u8> = stored.flat_map(|bits| bits.to_le_bytes().into_iter().take(size)).collect();
            DenseElementsAttribute::raw_buffer(ty, &bytes)
        };
        Attr(if shape.lanes == 1 { dense.splat_value() } else { dense.into() })
    }
}
