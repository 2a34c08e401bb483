//! The part of the Level Zero core API, version 1.0, that the back end uses, its extension for IP versions, and the
//! loader that provides them.

use std::{
    ffi::{c_char, c_void},
    mem::ManuallyDrop,
};

use genx_diagnostics::{Checked, ErrorKind, Refusal};
use libloading::Library;

use crate::Address;

const LOADER: &str = "libze_loader.so.1";

pub const INIT_GPU_ONLY: u32 = 1;
pub const QUEUE_GROUP_COMPUTE: u32 = 1;
pub const QUEUE_MODE_SYNCHRONOUS: u32 = 1;
pub const MODULE_FORMAT_NATIVE: u32 = 1;
pub const INDIRECT_ACCESS_DEVICE: u32 = 2;
pub const INDIRECT_ACCESS_SHARED: u32 = 4;

/// The results that a correct program can get.
const RESULTS: &[(u32, ErrorKind, &str)] = &[
    (0x7000_0001, ErrorKind::BadInput, "the device is lost"),
    (0x7000_0002, ErrorKind::Limit, "out of host memory"),
    (0x7000_0003, ErrorKind::Limit, "out of device memory"),
    (0x7000_0004, ErrorKind::BadInput, "the module cannot be built"),
    (0x7001_0000, ErrorKind::Unsupported, "insufficient permissions"),
    (0x7800_0001, ErrorKind::Unsupported, "no driver or GPU is found"),
    (0x7800_0004, ErrorKind::BadInput, "invalid argument"),
    (0x7800_0009, ErrorKind::Limit, "unsupported size"),
    (0x7800_000f, ErrorKind::BadInput, "the binary is not for this device"),
    (0x7800_0013, ErrorKind::Limit, "invalid group size"),
    (0x7800_0014, ErrorKind::Limit, "invalid group count"),
];

/// Any object of the driver. The default is null.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct ZeHandle(pub usize);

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
pub struct ModuleDescription {
    pub format: u32,
    pub bytes: usize,
    pub input: *const u8,
    pub build_flags: *const c_char,
    pub constants: *const c_void,
}

#[repr(C)]
pub struct KernelDescription {
    pub flags: u32,
    pub name: *const c_char,
}

/// The fields of the descriptors of a context and of host memory.
pub type Flags = u32;

/// Declares [`Api`], with a method for each function that turns its result into a [`Checked`]. Parameters after a
/// semicolon are the events of a command, which a synchronous list does not need.
macro_rules! api {
    ($($name:ident($($parameter:ident: $type:ty),* $(; $($unused:ty),*)?);)*) => {
        #[allow(non_snake_case)]
        pub struct Api {
            $($name: unsafe extern "C" fn($($type),* $($(, $unused)*)?) -> u32,)*
        }

        #[allow(non_snake_case, clippy::too_many_arguments)]
        impl Api {
            pub fn load() -> Checked<Self> {
                let explain = |error| {
                    Refusal::unsupported(format!("cannot use the Level Zero loader (Debian's package libze1): {error}"))
                };
                // SAFETY: the loader's initialization asks nothing of us. It is never closed, since drivers start threads
                // that outlive their objects.
                let library = ManuallyDrop::new(unsafe { Library::new(LOADER) }.map_err(explain)?);
                // SAFETY: each function has the type that Level Zero's header gives it, and the library stays open.
                unsafe { Ok(Self { $($name: *library.get(stringify!($name).as_bytes()).map_err(explain)?,)* }) }
            }

            $(
            /// # Safety
            /// Each handle is live and of the right kind, and each pointer has room for the count that goes with it.
            pub unsafe fn $name(&self, $($parameter: $type),*) -> Checked {
                // SAFETY: the caller answers for the arguments, and a command needs no events.
                check(stringify!($name), unsafe { (self.$name)($($parameter),* $($(, <$unused>::default())*)?) })
            })*
        }
    };
}

api! {
    zeInit(flags: u32);
    zeDriverGet(count: &mut u32, drivers: *mut ZeHandle);
    zeDeviceGet(driver: ZeHandle, count: &mut u32, devices: *mut ZeHandle);
    zeDeviceGetProperties(device: ZeHandle, properties: &mut Structure<DeviceProperties>);
    zeDeviceGetCommandQueueGroupProperties(device: ZeHandle, count: &mut u32, groups: *mut Structure<QueueGroup>);
    zeContextCreate(driver: ZeHandle, description: &Structure<Flags>, context: &mut ZeHandle);
    zeContextDestroy(context: ZeHandle);
    zeCommandListCreateImmediate(context: ZeHandle, device: ZeHandle, description: &Structure<Queue>, list: &mut ZeHandle);
    zeCommandListDestroy(list: ZeHandle);
    zeCommandListAppendMemoryCopy(list: ZeHandle, to: Address, from: Address, bytes: usize; ZeHandle, u32, Address);
    zeCommandListAppendMemoryFill(
        list: ZeHandle, to: Address, pattern: *const u8, pattern_bytes: usize, bytes: usize; ZeHandle, u32, Address);
    zeCommandListAppendLaunchKernel(list: ZeHandle, kernel: ZeHandle, groups: &[u32; 3]; ZeHandle, u32, Address);
    zeMemAllocDevice(
        context: ZeHandle, description: &Structure<DeviceMemory>, bytes: usize, alignment: usize, device: ZeHandle,
        address: &mut Address);
    zeMemAllocShared(
        context: ZeHandle, on_device: &Structure<DeviceMemory>, on_host: &Structure<Flags>, bytes: usize,
        alignment: usize, device: ZeHandle, address: &mut Address);
    zeMemFree(context: ZeHandle, address: Address);
    zeModuleCreate(
        context: ZeHandle, device: ZeHandle, description: &Structure<ModuleDescription>, module: &mut ZeHandle, log: &mut ZeHandle);
    zeModuleDestroy(module: ZeHandle);
    zeModuleBuildLogGetString(log: ZeHandle, bytes: &mut usize, text: *mut u8);
    zeModuleBuildLogDestroy(log: ZeHandle);
    zeKernelCreate(module: ZeHandle, description: &Structure<KernelDescription>, kernel: &mut ZeHandle);
    zeKernelDestroy(kernel: ZeHandle);
    zeKernelSetIndirectAccess(kernel: ZeHandle, flags: u32);
    zeKernelSetGroupSize(kernel: ZeHandle, x: u32, y: u32, z: u32);
    zeKernelSetArgumentValue(kernel: ZeHandle, index: u32, bytes: usize, value: *const u8);
}

fn check(function: &str, result: u32) -> Checked {
    if result == 0 {
        return Ok(());
    }
    let known = RESULTS.iter().find(|known| known.0 == result);
    let (kind, meaning) =
        known.map_or((ErrorKind::BadInput, String::new()), |known| (known.1, format!(": {}", known.2)));
    Err(Refusal { kind, message: format!("Level Zero's {function} failed with {result:#x}{meaning}") })
}
