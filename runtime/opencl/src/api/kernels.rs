//! Kernels and their arguments.

use std::collections::BTreeMap;

use genx_diagnostics::{Diagnostics, limits};
use genx_launch::{Address, KernelArgument, ModuleId};
use genx_visa::Device;

use super::{images, memory::Memory, prelude::*, programs::Program};
use crate::{KernelInterface, Parameter, objects::Sampler};

/// More than a payload has room for.
const MAX_VALUE_BYTES: usize = 1 << 16;

#[derive(Clone)]
pub struct Kernel {
    program: Handle,
    /// With its number in statistics.
    pub module: (ModuleId, u32),
    pub interface: KernelInterface,
    /// Why the device cannot run it. Then it takes any arguments.
    pub left_out: Option<Diagnostics>,
    pub arguments: BTreeMap<usize, KernelArgument>,
}

impl Kernel {
    pub fn max_group_size(&self, device: &Device) -> u32 {
        device.max_group_size(self.interface.lanes, self.interface.registers)
    }

    /// A binary does not list the last parameters if it does not use them.
    fn parameter(&self, index: u32) -> Result<Parameter> {
        limits::PARAMETERS.check(index).map_err(|limit| error(CL_INVALID_ARG_INDEX, limit))?;
        let KernelInterface { name, parameters, lists_all_parameters, .. } = &self.interface;
        let found =
            parameters.get(index as usize).copied().or((!lists_all_parameters).then_some(Parameter::Value(None)));
        found.ok_or_else(|| error(CL_INVALID_ARG_INDEX, format_args!("kernel '{name}' has no argument {index}")))
    }
}

pub fn create(driver: &mut Driver, program: Handle, Text(name): Text) -> Result<Handle> {
    let built = driver.objects.get::<Program>(program)?.built()?;
    let left_out = built.left_out.get(&name).cloned();
    let blank = || KernelInterface { name: name.clone(), lanes: 32, ..KernelInterface::default() };
    let interface = built.kernels.iter().find(|kernel| kernel.name == name).cloned().or(left_out.is_some().then(blank));
    // The code says it all, and PyOpenCL tries the name of each attribute that a program lacks.
    let interface = interface.ok_or_else(|| error(CL_INVALID_KERNEL_NAME, ""))?;
    let kernel =
        Kernel { program, module: (built.module, built.number), interface, left_out, arguments: BTreeMap::new() };
    Ok(driver.objects.add(kernel, Some(program)))
}

pub fn create_all(driver: &mut Driver, program: Handle, listing: Listing<Handle>) -> Result {
    let names = driver.objects.get::<Program>(program)?.built()?.kernel_names();
    require(!listing.is_wanted() || listing.has_room_for(names.len()), CL_INVALID_VALUE, "there are more kernels")?;
    let make = |name| if listing.is_wanted() { create(driver, program, Text(name)) } else { Ok(Handle::NULL) };
    listing.give(&names.into_iter().map(make).collect::<Result<Vec<_>>>()?)
}

pub fn clone(driver: &mut Driver, kernel: Handle) -> Result<Handle> {
    let copy = driver.objects.get::<Kernel>(kernel)?.clone();
    let program = copy.program;
    Ok(driver.objects.add(copy, Some(program)))
}

pub fn set_argument(driver: &mut Driver, kernel: Handle, index: u32, size: usize, value: In<u8>) -> Result {
    let parameter = driver.objects.get::<Kernel>(kernel)?.parameter(index)?;
    let has_size = |fits| require(fits, CL_INVALID_ARG_SIZE, format_args!("argument {index} cannot have {size} bytes"));
    let handle = || -> Result<Handle> {
        has_size(size == size_of::<Handle>())?;
        Ok(if value.is_null() { Handle::NULL } else { bytemuck::pod_read_unaligned(&value.read(size)?) })
    };
    let argument = match parameter {
        Parameter::Shared => {
            require(
                value.is_null(),
                CL_INVALID_ARG_VALUE,
                format_args!("argument {index} is local memory, and has no value"),
            )?;
            KernelArgument::Shared { bytes: size.try_into().unwrap_or(u32::MAX) }
        }
        Parameter::Memory => match handle()? {
            Handle::NULL => KernelArgument::Memory { address: 0, image: None },
            buffer => KernelArgument::Memory { address: driver.objects.get::<Memory>(buffer)?.address, image: None },
        },
        Parameter::Image => {
            let image = Some(images::picture_of(driver, handle()?)?.image);
            KernelArgument::Memory { address: driver.objects.get::<Memory>(handle()?)?.address, image }
        }
        Parameter::Sampler => driver.objects.get::<Sampler>(handle()?).map(|_| KernelArgument::Value(vec![0; 4]))?,
        Parameter::Value(None) if value.is_null() => KernelArgument::Value(vec![]),
        Parameter::Value(bytes) => {
            let bytes = bytes.map_or(size, |bytes| bytes as usize);
            // A vector of three has the size of one of four.
            has_size(size <= MAX_VALUE_BYTES && (size == bytes || size == bytes.next_power_of_two()))?;
            require(!value.is_null(), CL_INVALID_ARG_VALUE, format_args!("argument {index} needs a value"))?;
            KernelArgument::Value(value.read(bytes)?)
        }
    };
    driver.objects.get::<Kernel>(kernel)?.arguments.insert(index as usize, argument);
    Ok(())
}

pub fn set_pointer(driver: &mut Driver, kernel: Handle, index: u32, address: Address) -> Result {
    let kernel = driver.objects.get::<Kernel>(kernel)?;
    let argument = match kernel.parameter(index)? {
        Parameter::Memory => KernelArgument::Memory { address, image: None },
        Parameter::Value(None | Some(8)) => KernelArgument::Value(address.to_le_bytes().into()),
        _ => return Err(error(CL_INVALID_ARG_VALUE, format_args!("argument {index} is no pointer"))),
    };
    kernel.arguments.insert(index as usize, argument);
    Ok(())
}

pub fn describe(driver: &mut Driver, handle: Handle, query: Query) -> Result {
    let (references, context) = (driver.objects.entry::<Kernel>(handle)?.references, driver.objects.context_of(handle));
    let kernel = driver.objects.get::<Kernel>(handle)?;
    match query.name {
        CL_KERNEL_REFERENCE_COUNT => query.give(references),
        CL_KERNEL_CONTEXT => query.give(context),
        CL_KERNEL_PROGRAM => query.give(kernel.program),
        CL_KERNEL_FUNCTION_NAME => query.give_text(&kernel.interface.name),
        CL_KERNEL_NUM_ARGS => query.give(kernel.interface.parameters.len() as u32),
        CL_KERNEL_ATTRIBUTES => query.give_text(""),
        _ => query.unknown(),
    }
}

pub fn describe_groups(driver: &mut Driver, kernel: Handle, _device: Handle, query: Query) -> Result {
    let kernel = driver.objects.get::<Kernel>(kernel)?;
    let KernelInterface { lanes, slm_bytes, group_size, .. } = kernel.interface;
    match query.name {
        CL_KERNEL_WORK_GROUP_SIZE => query.give(kernel.max_group_size(driver.device) as usize),
        CL_KERNEL_COMPILE_WORK_GROUP_SIZE => query.give(group_size.unwrap_or_default().map(|size| size as usize)),
        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => query.give(lanes as usize),
        CL_KERNEL_LOCAL_MEM_SIZE => query.give(u64::from(slm_bytes)),
        CL_KERNEL_PRIVATE_MEM_SIZE => query.give(0_u64),
        _ => query.unknown(),
    }
}

pub fn describe_subgroups(
    driver: &mut Driver,
    kernel: Handle,
    _device: Handle,
    name: u32,
    (size, group): (usize, In<usize>),
    room: Room,
) -> Result {
    let (kernel, query) = (driver.objects.get::<Kernel>(kernel)?, Query { name, room });
    let lanes = kernel.interface.lanes as usize;
    let items = || Ok(group.read((size / size_of::<usize>()).min(3))?.into_iter().fold(1, usize::saturating_mul));
    match name {
        CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE => query.give(lanes),
        CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE => items().and_then(|items| query.give(items.div_ceil(lanes))),
        CL_KERNEL_MAX_NUM_SUB_GROUPS => query.give(kernel.max_group_size(driver.device) as usize / lanes),
        CL_KERNEL_COMPILE_NUM_SUB_GROUPS | CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL => query.give(0_usize),
        _ => query.unknown(),
    }
}
