//! The descriptors and barriers of the `xegpu` dialect, and the matrices of `gpu`.

use genx_dialects::ir::TensorDesc;

use super::{Lanes, MAX_LANES};
use crate::prelude::*;

/// The values that stand for a descriptor or a barrier, if `ty` is one.
pub fn parts(ty: Type) -> Option<Checked<Vec<Lanes>>> {
    if let Some(matrix) = ty.mem_desc() {
        return Some(element_of(&matrix.sizes, matrix.element).map(|_| vec![Space::Slm.address().scalar().into()]));
    }
    let Some(descriptor) = ty.tensor_desc() else {
        let is_barrier = matches!(ty.kind(), TypeKind::Other) && ty.to_string() == "!xegpu.nbarrier";
        return is_barrier.then(|| Ok(vec![Element::I8.scalar().into(); 2]));
    };
    let address = space_of(&descriptor).address();
    let sizes = [&descriptor.sizes[..], &[descriptor.array_length]].concat();
    Some(element_of(&sizes, descriptor.element).and_then(|_| match descriptor.sizes[..] {
        _ if descriptor.is_scattered => Ok(vec![address.vector(address_count(&descriptor)).into()]),
        [_] => Ok([vec![address.scalar().into()], vec![Element::I64.scalar().into(); 2]].concat()),
        [_, _] => Ok([vec![address.scalar().into()], vec![Element::I64.scalar().into(); 5]].concat()),
        _ => Err(format!("{ty} must have one or two dimensions").into()),
    }))
}

/// The elements of a descriptor that has these sizes.
pub fn element_of(sizes: &[i64], element: Type) -> Checked<Element> {
    if sizes.is_empty() {
        return Err("a descriptor needs at least one dimension".into());
    }
    let count = sizes.iter().try_fold(1_i64, |count, &size| count.checked_mul(size).filter(|_| size > 0));
    if count.is_none_or(|count| count > MAX_LANES.into()) {
        return Err(format!("a descriptor needs static sizes, and at most {MAX_LANES} elements").into());
    }
    let lanes = Lanes::of(element)?;
    let is_plain = lanes.spare_bits() == 0 && !lanes.shape.is_mask() && lanes.shape.lanes == 1;
    if is_plain {
        Ok(lanes.shape.element)
    } else {
        Err(Refusal::unsupported(format_args!("xegpu ops on {element} are not supported")))
    }
}

pub fn space_of(descriptor: &TensorDesc) -> Space {
    if descriptor.is_in_slm { Space::Slm } else { Space::Global }
}

pub fn address_count(ty: &TensorDesc) -> u32 {
    (ty.sizes.iter().product::<i64>() / ty.chunk_size) as u32
}

/// The sizes and the element of a `!gpu.mma_matrix`, which prints as `!gpu.mma_matrix<16x8xf16, "AOp">`.
pub fn mma_matrix(ty: Type<'_>) -> Option<([u32; 2], Type<'_>)> {
    let text = ty.to_string();
    let mut words = text.strip_prefix("!gpu.mma_matrix<")?.split(['x', ',']);
    let mut size = || words.next()?.parse().ok().filter(|&size| size > 0);
    Some(([size()?, size()?], ty.ir().parse_type(words.next()?)?))
}
