//! Constants as attributes. They travel as raw bytes, since a detour through `double` would change NaNs.

use mlir_sys::*;

use super::{Attr, AttrValue, Ir, Type, budget, glue};
use crate::{Element, Literal};

/// Reads a number, or dense elements of any rank in row-major order; `index` reads as `i64`.
impl<'c> AttrValue<'c> for Literal {
    fn from_attr(attr: Attr<'c>) -> Option<Self> {
        let is_number = unsafe { mlirAttributeIsAInteger(attr.raw) || mlirAttributeIsAFloat(attr.raw) };
        if !is_number && unsafe { !mlirAttributeIsADenseElements(attr.raw) } {
            return None;
        }
        let ty = unsafe { mlirAttributeGetType(attr.raw) };
        let scalar = Type::wrap(if is_number { ty } else { unsafe { mlirShapedTypeGetElementType(ty) } });
        let element = if unsafe { mlirTypeIsAIndex(scalar.raw) } { Element::I64 } else { scalar.element()? };
        if is_number {
            return Some(Self::splat(element.scalar(), unsafe { glue::genxNumberBits(attr.raw) }));
        }
        let dense = attr.raw;
        let lanes = u32::try_from(unsafe { mlirElementsAttrGetNumElements(dense) }).ok().filter(|&lanes| lanes > 0)?;
        Some(if unsafe { mlirDenseElementsAttrIsSplat(dense) } {
            Self::splat(element.vector(lanes), unsafe { dense_lane(dense, element, 0) })
        } else {
            Self::from_fn(element.vector(lanes), |lane| unsafe { dense_lane(dense, element, lane) })
        })
    }

    fn to_attr(&self, ir: Ir<'c>) -> Attr<'c> {
        let shape = self.shape();
        let ty = ir.vector_type(shape).raw;
        let count = if self.as_splat().is_some() { 1 } else { shape.lanes };
        budget::spend_lanes(count);
        let stored = self.lanes().take(count as usize);
        let dense = if shape.element == Element::I1 {
            let lanes: Vec<_> = stored.map(|bit| bit as i32).collect();
            unsafe { mlirDenseElementsAttrBoolGet(ty, lanes.len() as isize, lanes.as_ptr()) }
        } else {
            let size = shape.element.bytes() as usize;
            let bytes: Vec<u8> = stored.flat_map(|bits| bits.to_le_bytes().into_iter().take(size)).collect();
            unsafe { mlirDenseElementsAttrRawBufferGet(ty, bytes.len(), bytes.as_ptr().cast()) }
        };
        Attr::wrap(if shape.lanes == 1 { unsafe { mlirDenseElementsAttrGetSplatValue(dense) } } else { dense })
    }
}

/// # Safety
/// `dense` holds elements of that type, and stores that lane.
unsafe fn dense_lane(dense: MlirAttribute, element: Element, lane: u32) -> u64 {
    if element == Element::I1 {
        return unsafe { mlirDenseElementsAttrGetBoolValue(dense, lane as isize) }.into();
    }
    let size = element.bytes() as usize;
    let mut bytes = [0; 8];
    unsafe {
        mlirDenseElementsAttrGetRawData(dense).cast::<u8>().add(lane as usize * size).copy_to(bytes.as_mut_ptr(), size)
    };
    u64::from_le_bytes(bytes)
}
