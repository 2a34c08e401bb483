//! The part of the Level Zero core API, version 1.0, that the back end uses, its extension for IP versions, and the
//! loader that provides them.

use std::{
    ffi::{c_char, c_void},
    mem::ManuallyDrop,
};

use libloading::Library;

use crate::{Result, backend::Address};

const LOADER: &str = "libze_loader.so.1";

pub const INIT_GPU_ONLY: u32 = 1;
pub const QUEUE_GROUP_COMPUTE: u32 = 1;
pub const QUEUE_MODE_SYNCHRONOUS: u32 = 1;
pub const MODULE_FORMAT_NATIVE: u32 = 1;
pub const INDIRECT_ACCESS_DEVICE: u32 = 2;
pub const INDIRECT_ACCESS_SHARED: u32 = 4;

/// The results that a correct program can get.
const RESULTS: &[(u32, &str)] = &[
    (0x7000_0001, "the device is lost"),
    (0x7000_0002, "out of host memory"),
    (0x7000_0003, "out of device memory"),
    (0x7000_0004, "the module cannot be built"),
    (0x7001_0000, "insufficient permissions"),
    (0x7800_0001, "no driver or GPU is found"),
    (0x7800_0004, "invalid argument"),
    (0x7800_0009, "unsupported size"),
    (0x7800_000f, "the binary is not for this device"),
    (0x7800_0013, "invalid group size"),
    (0x7800_0014, "invalid group count"),
];

/// Any object of the driver. The default is null.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Handle(pub usize);

#[derive(Clone, Copy)]
#[repr(u32)]
pub enum StructureType {
    DeviceProperties = 0x3,
    QueueGroupProperties = 0x6,
    Context = 0xd,
    Queue = 0xe,
    DeviceMemory = 0x15,
    HostMemory = 0x16,
    Module = 0x1b,
    Kernel = 0x1d,
    IpVersion = 0x1000f,
}

/// A descriptor or a set of properties: its type, a chain of extensions, and its own fields.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Structure<Fields> {
    kind: StructureType,
    pub next: Address,
    pub fields: Fields,
}

impl StructureType {
    pub fn with<Fields>(self, fields: Fields) -> Structure<Fields> {
        Structure { kind: self, next: 0, fields }
    }
}

/// Room for the properties of a device, of which we read only an extension.
pub type DeviceProperties = [u64; 44];

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct QueueGroup {
    pub flags: u32,
    pub max_fill_pattern_bytes: usize,
    pub queues: u32,
}

#[derive(Default)]
#[repr(C)]
pub struct Queue {
    pub ordinal: u32,
    pub index: u32,
    pub flags: u32,
    pub mode: u32,
    pub priority: u32,
}

#[derive(Default)]
#[repr(C)]
pub struct DeviceMemory {
    flags: u32,
    ordinal: u32,
}

#[repr(C)]
pub struct Module {
    pub format: u32,
    pub bytes: usize,
    pub input: *const u8,
    pub build_flags: *const c_char,
    pub constants: *const c_void,
}

#[repr(C)]
pub struct Kernel {
    pub flags: u32,
    pub name: *const c_char,
}

/// The fields of the descriptors of a context and of host memory.
pub type Flags = u32;

/// Declares [`Api`], with a method for each function that turns its result into a [`Result`]. Parameters after a
/// semicolon are the events of a command, which a synchronous list does not need.
macro_rules! api {
    ($($name:ident($($parameter:ident: $type:ty),* $(; $($unused:ty),*)?);)*) => {
        #[allow(non_snake_case)]
        pub struct Api {
            $($name: unsafe extern "C" fn($($type),* $($(, $unused)*)?) -> u32,)*
        }

        #[allow(non_snake_case, clippy::too_many_arguments)]
        impl Api {
            pub fn load() -> Result<Self> {
                let explain = |error| format!("cannot use the Level Zero loader (Debian's package libze1): {error}");
                // Drivers start threads that outlive their objects, so the loader is never closed.
                let library = ManuallyDrop::new(unsafe { Library::new(LOADER) }.map_err(explain)?);
                Ok(Self { $($name: *unsafe { library.get(stringify!($name).as_bytes()) }.map_err(explain)?,)* })
            }

            $(pub unsafe fn $name(&self, $($parameter: $type),*) -> Result {
                check(stringify!($name), unsafe { (self.$name)($($parameter),* $($(, <$unused>::default())*)?) })
            })*
        }
    };
}

api! {
    zeInit(flags: u32);
    zeDriverGet(count: &mut u32, drivers: *mut Handle);
    zeDeviceGet(driver: Handle, count: &mut u32, devices: *mut Handle);
    zeDeviceGetProperties(device: Handle, properties: &mut Structure<DeviceProperties>);
    zeDeviceGetCommandQueueGroupProperties(device: Handle, count: &mut u32, groups: *mut Structure<QueueGroup>);
    zeContextCreate(driver: Handle, description: &Structure<Flags>, context: &mut Handle);
    zeContextDestroy(context: Handle);
    zeCommandListCreateImmediate(context: Handle, device: Handle, description: &Structure<Queue>, list: &mut Handle);
    zeCommandListDestroy(list: Handle);
    zeCommandListAppendMemoryCopy(list: Handle, to: Address, from: Address, bytes: usize; Handle, u32, Address);
    zeCommandListAppendMemoryFill(
        list: Handle, to: Address, pattern: *const u8, pattern_bytes: usize, bytes: usize; Handle, u32, Address);
    zeCommandListAppendLaunchKernel(list: Handle, kernel: Handle, groups: &[u32; 3]; Handle, u32, Address);
    zeMemAllocDevice(
        context: Handle, description: &Structure<DeviceMemory>, bytes: usize, alignment: usize, device: Handle,
        address: &mut Address);
    zeMemAllocShared(
        context: Handle, on_device: &Structure<DeviceMemory>, on_host: &Structure<Flags>, bytes: usize,
        alignment: usize, device: Handle, address: &mut Address);
    zeMemFree(context: Handle, address: Address);
    zeModuleCreate(
        context: Handle, device: Handle, description: &Structure<Module>, module: &mut Handle, log: &mut Handle);
    zeModuleDestroy(module: Handle);
    zeModuleBuildLogGetString(log: Handle, bytes: &mut usize, text: *mut u8);
    zeModuleBuildLogDestroy(log: Handle);
    zeKernelCreate(module: Handle, description: &Structure<Kernel>, kernel: &mut Handle);
    zeKernelDestroy(kernel: Handle);
    zeKernelSetIndirectAccess(kernel: Handle, flags: u32);
    zeKernelSetGroupSize(kernel: Handle, x: u32, y: u32, z: u32);
    zeKernelSetArgumentValue(kernel: Handle, index: u32, bytes: usize, value: *const u8);
}

fn check(function: &str, result: u32) -> Result {
    if result == 0 {
        return Ok(());
    }
    let meaning = RESULTS.iter().find(|known| known.0 == result).map(|known| format!(": {}", known.1));
    Err(format!("Level Zero's {function} failed with {result:#x}{}", meaning.unwrap_or_default()).into())
}
