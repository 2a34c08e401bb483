use mlir_sys::*;

use super::{glue, text};
use crate::{Element, Shape};

handle! {
    /// The context that owns types and attributes.
    Ir(MlirContext)
}

handle! {
    /// Any MLIR type. Code that handles only `genx` values uses [`Shape`].
    Type(MlirType)
}
printed_by!(Type, mlirTypePrint);

impl<'c> Ir<'c> {
    pub fn ty(self, shape: Shape) -> Type<'c> {
        if shape.lanes == 1 { self.scalar_type(shape.element) } else { self.vector_type(shape) }
    }

    /// Unlike [`Self::ty`], a vector even of one lane.
    pub(super) fn vector_type(self, shape: Shape) -> Type<'c> {
        assert!(shape.lanes > 0, "a vector of no lanes");
        Type::wrap(unsafe { mlirVectorTypeGet(1, &i64::from(shape.lanes), self.scalar_type(shape.element).raw) })
    }

    fn scalar_type(self, element: Element) -> Type<'c> {
        Type::wrap(unsafe {
            match element {
                Element::F16 => mlirF16TypeGet(self.raw),
                Element::BF16 => mlirBF16TypeGet(self.raw),
                Element::F32 => mlirF32TypeGet(self.raw),
                Element::F64 => mlirF64TypeGet(self.raw),
                integer => mlirIntegerTypeGet(self.raw, integer.bits()),
            }
        })
    }

    pub fn function_type(self, inputs: &[Shape], results: &[Shape]) -> Type<'c> {
        let [inputs, results] = [inputs, results].map(|list| list.iter().map(|&s| self.ty(s).raw).collect::<Vec<_>>());
        let (input_count, result_count) = (inputs.len() as isize, results.len() as isize);
        Type::wrap(unsafe {
            mlirFunctionTypeGet(self.raw, input_count, inputs.as_ptr(), result_count, results.as_ptr())
        })
    }

    pub fn variable_type(self) -> Type<'c> {
        Type::wrap(unsafe { mlirTypeParseGet(self.raw, text::to_ref("!visa.variable")) })
    }
}

impl Type<'_> {
    /// The shape, if this is a type that `genx` values may have.
    pub fn shape(self) -> Option<Shape> {
        let shape = unsafe { glue::genxShapeOf(self.raw) };
        let element = match shape.float_bits {
            16 => Element::F16,
            32 => Element::F32,
            64 => Element::F64,
            _ if shape.is_brain_float => Element::BF16,
            _ => Element::integer(shape.integer_bits.into())?,
        };
        Some(element.vector(shape.lanes))
    }

    /// The element, if this is a scalar type that `genx` values may have.
    pub fn element(self) -> Option<Element> {
        self.shape().filter(|shape| shape.lanes == 1).map(|shape| shape.element)
    }
}
