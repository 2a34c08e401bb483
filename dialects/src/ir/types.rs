use melior::{
    Context, ContextRef,
    ir::{
        self, TypeLike,
        r#type::{FunctionType, IntegerType},
    },
};
use mlir_sys::{MlirContext, MlirType};

use super::glue;
use crate::{Element, Shape};

/// The context that owns types and attributes.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Ir<'c>(pub(super) ContextRef<'c>);

handle! {
    /// Any MLIR type. Code that handles only `genx` values uses [`Shape`].
    Type(ir::Type<'c>, MlirType)
}

impl<'c> Ir<'c> {
    /// Calls one of melior's constructors, which keep the context's pointer and never the reference.
    #[inline]
    pub(super) fn make<T>(self, constructor: impl FnOnce(&'c Context) -> T) -> T {
        // SAFETY: the reference really points to `self`, and is not used after this call.
        constructor(unsafe { self.0.to_ref() })
    }

    pub(super) fn raw(self) -> MlirContext {
        self.make(Context::to_raw)
    }

    /// Makes the ops of a registered dialect available, even if the input has none.
    pub fn load_dialect(self, name: &str) {
        self.make(|context| context.get_or_load_dialect(name));
    }

    pub fn ty(self, shape: Shape) -> Type<'c> {
        if shape.lanes == 1 { self.scalar_type(shape.element) } else { self.vector_type(shape) }
    }

    /// Unlike [`Self::ty`], a vector even of one lane.
    pub(super) fn vector_type(self, shape: Shape) -> Type<'c> {
        assert!(shape.lanes > 0, "a vector of no lanes");
        Type(ir::Type::vector(&[shape.lanes.into()], self.scalar_type(shape.element).0))
    }

    pub(super) fn scalar_type(self, element: Element) -> Type<'c> {
        Type(self.make(|context| match element {
            Element::F16 => ir::Type::float16(context),
            Element::BF16 => ir::Type::bfloat16(context),
            Element::F32 => ir::Type::float32(context),
            Element::F64 => ir::Type::float64(context),
            integer => IntegerType::new(context, integer.bits()).into(),
        }))
    }

    pub fn function_type(self, inputs: &[Shape], results: &[Shape]) -> Type<'c> {
        let [inputs, results] = [inputs, results].map(|list| list.iter().map(|&s| self.ty(s).0).collect::<Vec<_>>());
        Type(self.make(|context| FunctionType::new(context, &inputs, &results)).into())
    }

    pub fn variable_type(self) -> Type<'c> {
        self.parse_type("!visa.variable").expect("every pass loads the visa dialect")
    }

    pub fn parse_type(self, source: &str) -> Option<Type<'c>> {
        self.make(|context| ir::Type::parse(context, source)).map(Type)
    }
}

impl<'c> Type<'c> {
    pub fn ir(self) -> Ir<'c> {
        Ir(self.0.context())
    }

    /// The shape, if this is a type that `genx` values may have.
    pub fn shape(self) -> Option<Shape> {
        let shape = glue::genxShapeOf(self);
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
