//! What Intel's finalizer is given, and what a caller may ask of it.

use genx_dialects::{ParameterRole, Space, SurfaceAccess};
use genx_ocloc::{ImageShape, Job, ParameterType};
use genx_zebin::{AccessType, AddressSpace};

use crate::{Compiled, Diagnostics, signature::Field};

impl Compiled {
    /// A SPIR-V module with all kernels. Build it with [`Self::build_options`].
    pub fn spirv(&self) -> Result<Vec<u8>, Diagnostics> {
        Job::from(self).spirv()
    }

    /// The options that `ocloc` or a GPU runtime needs to build [`Self::spirv`].
    pub fn build_options(&self) -> String {
        Job::from(self).build_options()
    }

    /// Adds flags for the finalizer, apart by spaces, to [`Self::build_options`].
    pub fn pass_to_finalizer(&mut self, flags: &str) -> Result<(), Diagnostics> {
        self.finalizer_flags.extend(genx_ocloc::finalizer_flags(flags)?);
        Ok(())
    }

    /// Lets the finalizer widen byte variables even where registers are short.
    pub fn drop_widening_hints(&mut self) {
        self.program.kernels.iter_mut().for_each(|kernel| kernel.unwidened.clear());
    }
}

impl<'a> From<&'a Compiled> for Job<'a> {
    fn from(compiled @ Compiled { target, program, signatures, finalizer_flags, .. }: &'a Compiled) -> Self {
        let parameters = signatures.iter().map(|signature| signature.fields.iter().map(parameter_type).collect());
        let mut job = Self::new(program, target.device, parameters.collect());
        (job.registers, job.finalizer_flags, job.is_for_cm_runtime) =
            (target.registers, finalizer_flags, target.cm_runtime);
        job.spare_registers = compiled.spare_registers();
        job
    }
}

fn parameter_type(&(shape, parameter): &Field) -> ParameterType {
    use ParameterRole::*;
    let (role, bits) = (parameter.role, 8 * shape.element.bytes());
    let access = match parameter.access {
        SurfaceAccess::ReadWrite => AccessType::ReadWrite,
        SurfaceAccess::ReadOnly => AccessType::ReadOnly,
        SurfaceAccess::WriteOnly => AccessType::WriteOnly,
    };
    match role {
        Value => ParameterType::Value { bits, lanes: shape.lanes },
        MemrefOffset | MemrefSize | MemrefStride => ParameterType::Extent { bits },
        Pointer | MemrefAllocated | MemrefAligned => ParameterType::Pointer(match parameter.space {
            Space::Slm => AddressSpace::Local,
            Space::Constant => AddressSpace::Constant,
            _ => AddressSpace::Global,
        }),
        Buffer => ParameterType::Buffer(access),
        Sampler => ParameterType::Sampler,
        Image1d | Image1dArray => ParameterType::Image(ImageShape::Line { is_array: role == Image1dArray }, access),
        Image1dBuffer => ParameterType::Image(ImageShape::Buffer, access),
        Image2d | Image2dArray => ParameterType::Image(ImageShape::Plane { is_array: role == Image2dArray }, access),
        Image2dMediaBlock => ParameterType::Image(ImageShape::MediaBlock, access),
        Image3d => ParameterType::Image(ImageShape::Volume, access),
    }
}
