//! Buffers, images and samplers as arguments of the wrapper. Intel's compiler numbers them, and our code gets the numbers.

use genx_dialects::{Parameter, ParameterRole::*, SurfaceAccess};
use rspirv::spirv::{AccessQualifier, Capability, Decoration, Dim, ImageFormat, Word};

use super::writer::{Value, Writer, Written};

/// The type of an argument that is one of these.
pub(super) fn ty(writer: &mut Writer, Parameter { role, access, .. }: Parameter) -> Option<Word> {
    let access = match access {
        SurfaceAccess::ReadWrite => AccessQualifier::ReadWrite,
        SurfaceAccess::ReadOnly => AccessQualifier::ReadOnly,
        SurfaceAccess::WriteOnly => AccessQualifier::WriteOnly,
    };
    let (dimensions, is_array, capability) = match role {
        Buffer => return Some(writer.builder.type_buffer_surface_intel(access)),
        Sampler => return Some(writer.builder.type_sampler()),
        Image1d | Image1dArray => (Dim::Dim1D, role == Image1dArray, Capability::Sampled1D),
        Image1dBuffer => (Dim::DimBuffer, false, Capability::SampledBuffer),
        Image2d | Image2dArray | Image2dMediaBlock => (Dim::Dim2D, role == Image2dArray, Capability::ImageBasic),
        Image3d => (Dim::Dim3D, false, Capability::ImageBasic),
        _ => return None,
    };
    [Capability::ImageBasic, Capability::ImageReadWrite, capability].into_iter().for_each(|each| writer.need(each));
    let void = writer.builder.type_void();
    Some(writer.builder.type_image(void, dimensions, 0, is_array.into(), 0, 0, ImageFormat::Unknown, Some(access)))
}

/// What the assembly is given for an argument: the index of one of these, and any other as it is.
pub(super) fn operand(writer: &mut Writer, argument: Value, parameter: Parameter) -> Written<Value> {
    if parameter.role.state().is_none() {
        return Ok(argument);
    }
    if parameter.role == Image2dMediaBlock {
        writer.builder.decorate(argument.id, Decoration::MediaBlockIOINTEL, []);
    }
    let index = writer.integers(32, 1);
    writer.intrinsic(&format!("llvm.genx.address.convert.i32.t{}", argument.ty), Some(index), &[argument])
}
