//! The back end for a real GPU. Each device gets one synchronous immediate command list.
//!
//! Every handle in a [`LevelZero`] came from the driver, and leaves it before it is destroyed.
#![allow(unsafe_code)]

mod api;

use std::{collections::BTreeMap, ffi::CString, ptr};

use api::{Api, StructureType, ZeHandle};
use genx_diagnostics::{Checked, Refusal};
use genx_simulator::{Observer, Profile};
use genx_visa::Device;
use genx_zebin::Zebin;

use crate::{
    Address, KernelArgument, KernelLaunch, ModuleCode, ModuleId, ModuleImage, Result, SessionError,
    backend::{ALIGNMENT, Backend},
};

pub(crate) struct LevelZero {
    api: Api,
    context: ZeHandle,
    /// Those of the first driver that has any.
    devices: Vec<ZeHandle>,
    /// An index into `devices`, as in the keys below.
    current: usize,
    lists: BTreeMap<usize, ZeHandle>,
    /// The first launch on a device makes a module of one of these.
    binaries: BTreeMap<ModuleId, (&'static Device, Zebin)>,
    modules: BTreeMap<(ModuleId, usize), DriverModule>,
}

struct DriverModule {
    handle: ZeHandle,
    kernels: BTreeMap<String, ZeHandle>,
}

/// The handle or address that `call` writes.
fn created<T: Default>(call: impl FnOnce(&mut T) -> Checked) -> Checked<T> {
    let mut made = T::default();
    call(&mut made).map(|()| made)
}

/// Calls `query` with null for the number of items, and again with room for so many.
fn listed<T: Clone>(blank: T, query: impl Fn(&mut u32, *mut T) -> Checked) -> Checked<Vec<T>> {
    let mut count = created(|count| query(count, ptr::null_mut()))?;
    let mut items = vec![blank; count as usize];
    if count > 0 {
        query(&mut count, items.as_mut_ptr())?;
    }
    items.truncate(count as usize);
    Ok(items)
}

impl LevelZero {
    pub fn open() -> Result<Self> {
        let api = Api::load()?;
        // SAFETY: it takes no handle and no pointer.
        unsafe { api.zeInit(api::INIT_GPU_ONLY) }?;
        // SAFETY: `listed` gives the room that its count says.
        let drivers = listed(ZeHandle::default(), |count, into| unsafe { api.zeDriverGet(count, into) })?;
        for driver in drivers {
            // SAFETY: likewise, and a driver is never destroyed.
            let devices = listed(ZeHandle::default(), |count, into| unsafe { api.zeDeviceGet(driver, count, into) })?;
            if !devices.is_empty() {
                let description = StructureType::Context.with(0);
                // SAFETY: a driver is never destroyed.
                let context = created(|context| unsafe { api.zeContextCreate(driver, &description, context) })?;
                let (lists, binaries, modules) = Default::default();
                return Ok(Self { api, context, devices, current: 0, lists, binaries, modules });
            }
        }
        Err(Refusal::unsupported("Level Zero finds no GPU").into())
    }

    fn device(&self) -> ZeHandle {
        self.devices[self.current]
    }

    fn list(&mut self) -> Checked<ZeHandle> {
        if let Some(&list) = self.lists.get(&self.current) {
            return Ok(list);
        }
        let (api, device) = (&self.api, self.device());
        let blank = StructureType::QueueGroupProperties.with(api::QueueGroup::default());
        // SAFETY: the device is live, and `listed` gives the room that its count says.
        let groups =
            listed(blank, |count, into| unsafe { api.zeDeviceGetCommandQueueGroupProperties(device, count, into) })?;
        let ordinal = groups.iter().position(|group| group.fields.flags & api::QUEUE_GROUP_COMPUTE != 0);
        let ordinal = ordinal.ok_or_else(|| Refusal::unsupported("the GPU has no compute queue"))? as u32;
        let queue =
            StructureType::Queue.with(api::Queue { ordinal, mode: api::QUEUE_MODE_SYNCHRONOUS, ..<_>::default() });
        // SAFETY: the context and the device are live.
        let list = created(|list| unsafe { api.zeCommandListCreateImmediate(self.context, device, &queue, list) })?;
        self.lists.insert(self.current, list);
        Ok(list)
    }

    /// A driver that does not tell the IP version is left to refuse the binary itself.
    fn check_device(&self, built: &Device) -> Result {
        let mut version = StructureType::IpVersion.with(0_u32);
        let mut properties = StructureType::DeviceProperties.with([0; _]);
        properties.next = &raw mut version as Address;
        // SAFETY: the device is live, and the extension that the properties point to outlives the call.
        unsafe { self.api.zeDeviceGetProperties(self.device(), &mut properties) }?;
        let (architecture, release, revision) =
            (version.fields >> 22, version.fields >> 14 & 0xff, version.fields & 0x3f);
        let name = Device::by_ip_version(architecture, release).map(|device| device.name);
        if version.fields == 0 || name == Some(built.name) {
            return Ok(());
        }
        let (built, index, name) = (built.name, self.current, name.unwrap_or("none that genx knows"));
        Err(SessionError::request(format!(
            "is built for {built}, and device {index} is {name} (IP version {architecture}.{release}.{revision})"
        )))
    }

    fn create_module(&self, module: ModuleId) -> Result<DriverModule> {
        let (built, zebin) = &self.binaries[&module];
        self.check_device(built)?;
        let description = StructureType::Module.with(api::ModuleDescription {
            format: api::MODULE_FORMAT_NATIVE,
            bytes: zebin.bytes().len(),
            input: zebin.bytes().as_ptr(),
            build_flags: c"".as_ptr(),
            constants: ptr::null(),
        });
        let mut log = ZeHandle::default();
        // SAFETY: the context and the device are live, and what the description points to outlives the call.
        let handle = created(|made| unsafe {
            self.api.zeModuleCreate(self.context, self.device(), &description, made, &mut log)
        });
        // SAFETY: the call above has made the log, or left it null.
        let log = unsafe { self.take_log(log) }?;
        let explain = |Refusal { kind, message }| Refusal {
            kind,
            message: format!("{message}; the code is for {}\n{log}", built.name).trim_end().to_owned(),
        };
        Ok(DriverModule { handle: handle.map_err(explain)?, kernels: BTreeMap::new() })
    }

    /// # Safety
    /// `log` is null, or a live build log, which this destroys.
    unsafe fn take_log(&self, log: ZeHandle) -> Checked<String> {
        if log.0 == 0 {
            return Ok(String::new());
        }
        // SAFETY: the log is live until the last call, and the text has the size that the first one gives.
        unsafe {
            let mut bytes = created(|bytes| self.api.zeModuleBuildLogGetString(log, bytes, ptr::null_mut()))?;
            let mut text = vec![0; bytes.max(1)];
            self.api.zeModuleBuildLogGetString(log, &mut bytes, text.as_mut_ptr())?;
            self.api.zeModuleBuildLogDestroy(log)?;
            Ok(String::from_utf8_lossy(&text).trim_end_matches('\0').to_owned())
        }
    }

    fn kernel(&mut self, launch: &KernelLaunch) -> Result<ZeHandle> {
        let key = (launch.module, self.current);
        if !self.modules.contains_key(&key) {
            self.modules.insert(key, self.create_module(launch.module)?);
        }
        let module = self.modules.get_mut(&key).expect("the module is there now");
        if let Some(&kernel) = module.kernels.get(launch.kernel) {
            return Ok(kernel);
        }
        let name = CString::new(launch.kernel).expect("the name is in that of an ELF section");
        let description = StructureType::Kernel.with(api::KernelDescription { flags: 0, name: name.as_ptr() });
        // SAFETY: the module is live, and the name outlives the call.
        let kernel = created(|kernel| unsafe { self.api.zeKernelCreate(module.handle, &description, kernel) })?;
        module.kernels.insert(launch.kernel.to_owned(), kernel);
        // An address may come as an integer or from memory, where the driver does not see it.
        let anywhere = api::INDIRECT_ACCESS_DEVICE | api::INDIRECT_ACCESS_SHARED;
        // SAFETY: the kernel has just been made.
        unsafe { self.api.zeKernelSetIndirectAccess(kernel, anywhere) }?;
        Ok(kernel)
    }
}

impl Backend for LevelZero {
    fn select_device(&mut self, index: usize) -> Result {
        if index >= self.devices.len() {
            let count = self.devices.len();
            return Err(Refusal::bad_input(format_args!("there is no device {index}; Level Zero finds {count}")).into());
        }
        self.current = index;
        Ok(())
    }

    fn allocate(&mut self, bytes: usize, is_host_shared: bool) -> Result<Address> {
        let (api, device) = (&self.api, self.device());
        let (on_device, on_host) =
            (StructureType::DeviceMemory.with(<_>::default()), StructureType::HostMemory.with(0));
        // SAFETY: the context and the device are live.
        let address = created(|address| unsafe {
            if is_host_shared {
                api.zeMemAllocShared(self.context, &on_device, &on_host, bytes, ALIGNMENT, device, address)
            } else {
                api.zeMemAllocDevice(self.context, &on_device, bytes, ALIGNMENT, device, address)
            }
        });
        Ok(address?)
    }

    fn free(&mut self, address: Address) -> Result {
        // SAFETY: the session frees each allocation once, and no command is still running.
        Ok(unsafe { self.api.zeMemFree(self.context, address) }?)
    }

    unsafe fn register(&mut self, address: Address, _: usize) -> Result {
        self.unregister(address)
    }

    fn unregister(&mut self, _: Address) -> Result {
        Err(SessionError::Request(Refusal::unsupported("cannot give Level Zero memory that the host owns")))
    }

    unsafe fn copy(&mut self, to: Address, from: Address, bytes: usize) -> Result {
        let list = self.list()?;
        // SAFETY: the caller answers for both ranges, and the list is done with them when it returns.
        Ok(unsafe { self.api.zeCommandListAppendMemoryCopy(list, to, from, bytes) }?)
    }

    unsafe fn fill(&mut self, to: Address, pattern: &[u8], bytes: usize) -> Result {
        let list = self.list()?;
        // SAFETY: the caller answers for the range, and the list is done with it and the pattern when it returns.
        Ok(unsafe { self.api.zeCommandListAppendMemoryFill(list, to, pattern.as_ptr(), pattern.len(), bytes) }?)
    }

    fn load(&mut self, module: ModuleId, ModuleImage { device, code, .. }: ModuleImage) -> Result {
        let ModuleCode::Binary(zebin) = code else { return Err(SessionError::request("has no native code")) };
        self.binaries.insert(module, (device, *zebin));
        Ok(())
    }

    fn unload(&mut self, id: ModuleId) -> Result {
        self.binaries.remove(&id);
        for (_, module) in self.modules.extract_if(.., |key, _| key.0 == id) {
            // SAFETY: the handles have left the map, and the kernels go before their module.
            unsafe {
                module.kernels.into_values().try_for_each(|kernel| self.api.zeKernelDestroy(kernel))?;
                self.api.zeModuleDestroy(module.handle)?;
            }
        }
        Ok(())
    }

    fn launch(&mut self, launch: KernelLaunch, _: &mut dyn Observer) -> Result<Option<Profile>> {
        let (list, kernel, [x, y, z]) = (self.list()?, self.kernel(&launch)?, launch.threads);
        // SAFETY: the kernel is live.
        unsafe { self.api.zeKernelSetGroupSize(kernel, x, y, z) }?;
        for (argument, index) in launch.arguments.iter().zip(0..) {
            let (bytes, value) = match argument {
                KernelArgument::Value(value) => (value.len(), value.as_ptr()),
                KernelArgument::Memory { address, image: None } => {
                    (size_of_val(address), ptr::from_ref(address).cast())
                }
                KernelArgument::Memory { .. } => return Err(SessionError::request("is given an image")),
                // The driver takes only a size, which must not be 0.
                KernelArgument::Shared { bytes } => (*bytes.max(&1) as usize, ptr::null()),
            };
            // SAFETY: the kernel is live, and the value is null or has that size.
            unsafe { self.api.zeKernelSetArgumentValue(kernel, index, bytes, value) }?;
        }
        // SAFETY: the list and the kernel are live, and the launch has ended when the list returns.
        unsafe { self.api.zeCommandListAppendLaunchKernel(list, kernel, &launch.groups) }?;
        Ok(None)
    }
}

/// The session has released every module and allocation. All work is done, so a failure here loses nothing.
impl Drop for LevelZero {
    fn drop(&mut self) {
        // SAFETY: nothing uses the handles after this, and the lists go before their context.
        let _ = unsafe {
            let lists = self.lists.values().try_for_each(|&list| self.api.zeCommandListDestroy(list));
            lists.and_then(|()| self.api.zeContextDestroy(self.context))
        };
    }
}
