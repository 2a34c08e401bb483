//! What our OpenCL driver is told of a compiled program.

use genx_ocloc::{Job, ParameterType};
use genx_opencl::{Executable, KernelInterface, Parameter, VisaProgram};
use genx_spirv::EntryPoint;
use genx_visa::Kernel;
use genx_zebin::AddressSpace;

use crate::{Compiled, NativeOrigin, Zebin};

impl Compiled {
    /// With `machine_code`, the driver runs that and not the vISA.
    #[doc(hidden)]
    pub fn for_opencl(&self, entries: &[EntryPoint], machine_code: Option<(Zebin, Vec<NativeOrigin>)>) -> Executable {
        let left_out = self.left_out.clone();
        if let Some((zebin, origins)) = machine_code {
            return Executable { visa: None, zebin: zebin.bytes().to_vec(), origins, left_out };
        }
        let describe = |(kernel, parameters): (&Kernel, Vec<ParameterType>)| {
            let entry = entries.iter().find(|entry| entry.name == kernel.name);
            KernelInterface {
                name: kernel.name.clone(),
                parameters: parameters.iter().map(parameter).collect(),
                lists_all_parameters: true,
                registers: self.target.registers,
                slm_bytes: kernel.slm_bytes,
                lanes: kernel.attributes.lanes(),
                group_size: entry.and_then(|entry| entry.group_size),
            }
        };
        let kernels = self.program.kernels.iter().zip(Job::from(self).parameters).map(describe).collect();
        let visa = VisaProgram { device: self.target.device.name.to_owned(), text: self.visa(), kernels };
        Executable { visa: Some(visa), left_out, ..Executable::default() }
    }
}

fn parameter(ty: &ParameterType) -> Parameter {
    match *ty {
        ParameterType::Value { bits, lanes } => Parameter::Value(Some(bits / 8 * lanes)),
        ParameterType::Extent { bits } => Parameter::Value(Some(bits / 8)),
        ParameterType::Pointer(AddressSpace::Local) => Parameter::Shared,
        ParameterType::Pointer(_) | ParameterType::Buffer(_) => Parameter::Memory,
        ParameterType::Image(..) => Parameter::Image,
        ParameterType::Sampler => Parameter::Sampler,
    }
}
