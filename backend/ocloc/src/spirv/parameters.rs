//! The arguments of the wrapper. Intel's compiler numbers buffers, images and samplers, and our code gets the numbers.

use genx_zebin::{AccessType, AddressSpace};
use rspirv::spirv::{AccessQualifier, Capability, Decoration, Dim, ImageFormat, StorageClass, Word};

use super::writer::{Value, Writer, Written};
use crate::{ImageShape, ParameterType};

/// Values are integers of their size, which every device accepts and which `.ze_info` describes in the same way.
pub(super) fn ty(writer: &mut Writer, parameter: &ParameterType) -> Word {
    match parameter {
        &ParameterType::Value { bits, lanes } => writer.integers(bits, lanes),
        &ParameterType::Extent { bits } => writer.integers(bits, 1),
        ParameterType::Pointer(space) => {
            let class = match space {
                AddressSpace::Local => StorageClass::Workgroup,
                AddressSpace::Constant => StorageClass::UniformConstant,
                _ => StorageClass::CrossWorkgroup,
            };
            let byte = writer.integers(8, 1);
            writer.builder.type_pointer(None, class, byte)
        }
        ParameterType::Buffer(access) => writer.builder.type_buffer_surface_intel(qualifier(access)),
        ParameterType::Image(shape, access) => image(writer, *shape, qualifier(access)),
        ParameterType::Sampler => writer.builder.type_sampler(),
    }
}

fn qualifier(access: &AccessType) -> AccessQualifier {
    match access {
        AccessType::ReadOnly => AccessQualifier::ReadOnly,
        AccessType::WriteOnly => AccessQualifier::WriteOnly,
        _ => AccessQualifier::ReadWrite,
    }
}

fn image(writer: &mut Writer, shape: ImageShape, access: AccessQualifier) -> Word {
    let (dimensions, is_array, capability) = match shape {
        ImageShape::Line { is_array } => (Dim::Dim1D, is_array, Capability::Sampled1D),
        ImageShape::Buffer => (Dim::DimBuffer, false, Capability::SampledBuffer),
        ImageShape::Plane { is_array } => (Dim::Dim2D, is_array, Capability::ImageBasic),
        ImageShape::MediaBlock => (Dim::Dim2D, false, Capability::ImageBasic),
        ImageShape::Volume => (Dim::Dim3D, false, Capability::ImageBasic),
    };
    [Capability::ImageBasic, Capability::ImageReadWrite, capability].into_iter().for_each(|each| writer.need(each));
    let void = writer.builder.type_void();
    writer.builder.type_image(void, dimensions, 0, is_array.into(), 0, 0, ImageFormat::Unknown, Some(access))
}

/// What the assembly is given for an argument: the index of a buffer, an image or a sampler, and any other as it is.
pub(super) fn operand(writer: &mut Writer, argument: Value, parameter: &ParameterType) -> Written<Value> {
    match parameter {
        ParameterType::Value { .. } | ParameterType::Extent { .. } | ParameterType::Pointer(_) => return Ok(argument),
        ParameterType::Image(ImageShape::MediaBlock, _) => {
            writer.builder.decorate(argument.id, Decoration::MediaBlockIOINTEL, []);
        }
        ParameterType::Buffer(_) | ParameterType::Image(..) | ParameterType::Sampler => {}
    }
    let index = writer.integers(32, 1);
    writer.intrinsic(&format!("llvm.genx.address.convert.i32.t{}", argument.ty), Some(index), &[argument])
}
