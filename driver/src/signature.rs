//! How the arguments that the source declares map to a kernel's inputs.

use genx_dialects::{
    Function, Parameter, ParameterRole, Shape, Space,
    ir::{Op, Type},
};
use serde::{Deserialize, Serialize};

use crate::arrays::MemrefType;

/// One `.input` of a kernel.
pub(crate) type Field = (Shape, Parameter);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Signature {
    /// The kernel's explicit inputs, in order.
    pub fields: Vec<Field>,
    /// By the index of the source-level argument.
    memrefs: Vec<Option<MemrefType>>,
}

impl Signature {
    pub fn of(kernel: Op, fields: Vec<Field>) -> Self {
        let [inputs, _] = kernel.attribute(Function::SOURCE_TYPE).and_then(Type::signature).unwrap_or_default();
        Self { fields, memrefs: inputs.into_iter().map(MemrefType::of).collect() }
    }

    pub fn memref(&self, argument: usize) -> Option<&MemrefType> {
        self.memrefs.get(argument)?.as_ref()
    }

    /// The inputs of each source-level argument: all of a memref's descriptor, or else one.
    pub fn arguments(&self) -> impl Iterator<Item = &[Field]> {
        use ParameterRole::*;
        self.fields
            .chunk_by(|_, (_, next)| matches!(next.role, MemrefAligned | MemrefOffset | MemrefSize | MemrefStride))
    }
}

pub(crate) fn is_address(parameter: Parameter) -> bool {
    use ParameterRole::*;
    matches!(parameter.role, Pointer | MemrefAllocated | MemrefAligned)
}

pub(crate) fn is_shared_address(parameter: Parameter) -> bool {
    is_address(parameter) && parameter.space == Space::Slm
}

pub(crate) fn value_type(argument: &[Field]) -> Option<Shape> {
    let (shape, parameter) = argument[0];
    matches!(parameter.role, ParameterRole::Value | ParameterRole::Sampler).then_some(shape)
}

/// The number of dimensions in a descriptor.
pub(crate) fn rank(argument: &[Field]) -> usize {
    argument.iter().filter(|(_, parameter)| parameter.role == ParameterRole::MemrefSize).count()
}

/// An argument in words.
pub(crate) fn describe(argument: &[Field]) -> String {
    let (shape, parameter) = argument[0];
    let place = if parameter.space == Space::Slm { " in shared local memory" } else { "" };
    match parameter.role {
        ParameterRole::Value => format!("a value of type {shape}"),
        ParameterRole::Pointer | ParameterRole::Buffer => format!("a buffer{place}"),
        ParameterRole::Sampler => "a sampler, as an i32".to_owned(),
        role if role.is_image() => format!("an {role}"),
        _ => format!("a buffer of rank {}{place}", rank(argument)),
    }
}
