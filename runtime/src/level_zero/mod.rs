//! The back end for a real GPU. Each device gets one synchronous immediate command list.
#![allow(unsafe_code)]

mod api;

use std::{collections::BTreeMap, ffi::CString, ptr};

use api::{Api, Handle, StructureType};
use genx_visa::Device;

use crate::{
    Object, Result,
    backend::{ALIGNMENT, Address, Backend, Launch, ModuleId},
};

pub struct LevelZero {
    api: Api,
    context: Handle,
    /// Those of the first driver that has any.
    devices: Vec<Handle>,
    /// An index into `devices`, as in the keys below.
    current: usize,
    lists: BTreeMap<usize, Handle>,
    modules: BTreeMap<(ModuleId, usize), Module>,
}

struct Module {
    handle: Handle,
    kernels: BTreeMap<String, Handle>,
}

/// The handle or address that `call` writes.
fn created<T: Default>(call: impl FnOnce(&mut T) -> Result) -> Result<T> {
    let mut made = T::default();
    call(&mut made).map(|()| made)
}

/// Calls `query` once for the number of items, and again for the items.
fn listed<T: Clone>(blank: T, query: impl Fn(&mut u32, *mut T) -> Result) -> Result<Vec<T>> {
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
        unsafe { api.zeInit(api::INIT_GPU_ONLY) }?;
        for driver in listed(Handle::default(), |count, into| unsafe { api.zeDriverGet(count, into) })? {
            let devices = listed(Handle::default(), |count, into| unsafe { api.zeDeviceGet(driver, count, into) })?;
            if !devices.is_empty() {
                let description = StructureType::Context.with(0);
                let context = created(|context| unsafe { api.zeContextCreate(driver, &description, context) })?;
                return Ok(Self {
                    api,
                    context,
                    devices,
                    current: 0,
                    lists: BTreeMap::new(),
                    modules: BTreeMap::new(),
                });
            }
        }
        Err("Level Zero finds no GPU".into())
    }

    fn device(&self) -> Handle {
        self.devices[self.current]
    }

    fn list(&mut self) -> Result<Handle> {
        if let Some(&list) = self.lists.get(&self.current) {
            return Ok(list);
        }
        let (api, device) = (&self.api, self.device());
        let blank = StructureType::QueueGroupProperties.with(api::QueueGroup::default());
        let groups =
            listed(blank, |count, into| unsafe { api.zeDeviceGetCommandQueueGroupProperties(device, count, into) })?;
        let ordinal = groups.iter().position(|group| group.fields.flags & api::QUEUE_GROUP_COMPUTE != 0);
        let ordinal = ordinal.ok_or("the GPU has no compute queue")? as u32;
        let queue =
            StructureType::Queue.with(api::Queue { ordinal, mode: api::QUEUE_MODE_SYNCHRONOUS, ..<_>::default() });
        let list = created(|list| unsafe { api.zeCommandListCreateImmediate(self.context, device, &queue, list) })?;
        self.lists.insert(self.current, list);
        Ok(list)
    }

    /// A driver that does not tell the IP version is left to refuse the binary itself.
    fn check_device(&self, object: &Object) -> Result {
        let mut version = StructureType::IpVersion.with(0_u32);
        let mut properties = StructureType::DeviceProperties.with([0; _]);
        properties.next = &raw mut version as Address;
        unsafe { self.api.zeDeviceGetProperties(self.device(), &mut properties) }?;
        let (architecture, release, revision) =
            (version.fields >> 22, version.fields >> 14 & 0xff, version.fields & 0x3f);
        let name = Device::by_ip_version(architecture, release).map(|device| device.name);
        if version.fields == 0 || name == Some(&object.device) {
            return Ok(());
        }
        let (built, index, name) = (&object.device, self.current, name.unwrap_or("none that genx knows"));
        Err(format!(
            "the gpu.binary is built for {built}, and device {index} is {name} (IP version {architecture}.{release}.{revision})"
        )
        .into())
    }

    fn create_module(&self, object: &Object) -> Result<Module> {
        if object.zebin.is_empty() {
            return Err("the gpu.binary has no native code; make it with format=zebin".into());
        }
        self.check_device(object)?;
        let description = StructureType::Module.with(api::Module {
            format: api::MODULE_FORMAT_NATIVE,
            bytes: object.zebin.len(),
            input: object.zebin.as_ptr(),
            build_flags: c"".as_ptr(),
            constants: ptr::null(),
        });
        let mut log = Handle::default();
        let handle = created(|made| unsafe {
            self.api.zeModuleCreate(self.context, self.device(), &description, made, &mut log)
        });
        let log = self.take_log(log)?;
        let handle = handle.map_err(|fault| format!("{}; the code is for {}\n{log}", fault.message, object.device));
        Ok(Module { handle: handle.map_err(|message| message.trim_end().to_owned())?, kernels: BTreeMap::new() })
    }

    fn take_log(&self, log: Handle) -> Result<String> {
        if log.0 == 0 {
            return Ok(String::new());
        }
        let mut bytes = created(|bytes| unsafe { self.api.zeModuleBuildLogGetString(log, bytes, ptr::null_mut()) })?;
        let mut text = vec![0; bytes.max(1)];
        unsafe { self.api.zeModuleBuildLogGetString(log, &mut bytes, text.as_mut_ptr()) }?;
        unsafe { self.api.zeModuleBuildLogDestroy(log) }?;
        Ok(String::from_utf8_lossy(&text).trim_end_matches('\0').to_owned())
    }

    fn kernel(&mut self, launch: &Launch) -> Result<Handle> {
        let key = (launch.module, self.current);
        if !self.modules.contains_key(&key) {
            self.modules.insert(key, self.create_module(launch.object)?);
        }
        let module = self.modules.get_mut(&key).expect("the module is there now");
        if let Some(&kernel) = module.kernels.get(launch.kernel) {
            return Ok(kernel);
        }
        let name = CString::new(launch.kernel).expect("the host gave the name as a C string");
        let description = StructureType::Kernel.with(api::Kernel { flags: 0, name: name.as_ptr() });
        let kernel = created(|kernel| unsafe { self.api.zeKernelCreate(module.handle, &description, kernel) })?;
        module.kernels.insert(launch.kernel.to_owned(), kernel);
        // An address may come as an integer or from memory, where the driver does not see it.
        let anywhere = api::INDIRECT_ACCESS_DEVICE | api::INDIRECT_ACCESS_SHARED;
        unsafe { self.api.zeKernelSetIndirectAccess(kernel, anywhere) }.map(|()| kernel)
    }
}

impl Backend for LevelZero {
    fn select_device(&mut self, index: usize) -> Result {
        if index >= self.devices.len() {
            return Err(format!("there is no device {index}; Level Zero finds {}", self.devices.len()).into());
        }
        self.current = index;
        Ok(())
    }

    fn allocate(&mut self, bytes: usize, is_host_shared: bool) -> Result<Address> {
        let (api, device) = (&self.api, self.device());
        let (on_device, on_host) =
            (StructureType::DeviceMemory.with(<_>::default()), StructureType::HostMemory.with(0));
        created(|address| unsafe {
            if is_host_shared {
                api.zeMemAllocShared(self.context, &on_device, &on_host, bytes, ALIGNMENT, device, address)
            } else {
                api.zeMemAllocDevice(self.context, &on_device, bytes, ALIGNMENT, device, address)
            }
        })
    }

    fn free(&mut self, address: Address) -> Result {
        unsafe { self.api.zeMemFree(self.context, address) }
    }

    fn register(&mut self, _: Address, _: usize) -> Result {
        Err("Level Zero has no gpu.host_register; use gpu.alloc host_shared".into())
    }

    fn unregister(&mut self, address: Address) -> Result {
        self.register(address, 0)
    }

    fn copy(&mut self, to: Address, from: Address, bytes: usize) -> Result {
        let list = self.list()?;
        unsafe { self.api.zeCommandListAppendMemoryCopy(list, to, from, bytes) }
    }

    fn fill(&mut self, to: Address, pattern: &[u8], bytes: usize) -> Result {
        let list = self.list()?;
        unsafe { self.api.zeCommandListAppendMemoryFill(list, to, pattern.as_ptr(), pattern.len(), bytes) }
    }

    fn launch(&mut self, launch: Launch) -> Result {
        let (list, kernel, [x, y, z]) = (self.list()?, self.kernel(&launch)?, launch.threads);
        // The binary's `simd_size` is 1, so the driver's work items are hardware threads.
        unsafe { self.api.zeKernelSetGroupSize(kernel, x, y, z) }?;
        for (input, index) in launch.inputs.iter().zip(0..) {
            unsafe { self.api.zeKernelSetArgumentValue(kernel, index, input.len(), input.as_ptr()) }?;
        }
        if let Some(bytes) = launch.shared_bytes {
            // For shared local memory the driver takes only a size, which must not be 0.
            let (index, bytes) = (launch.inputs.len() as u32, bytes.max(1) as usize);
            unsafe { self.api.zeKernelSetArgumentValue(kernel, index, bytes, ptr::null()) }?;
        }
        unsafe { self.api.zeCommandListAppendLaunchKernel(list, kernel, &launch.groups) }
    }

    fn unload(&mut self, id: ModuleId) -> Result {
        self.modules.extract_if(.., |key, _| key.0 == id).try_for_each(|(_, module)| {
            module.kernels.into_values().try_for_each(|kernel| unsafe { self.api.zeKernelDestroy(kernel) })?;
            unsafe { self.api.zeModuleDestroy(module.handle) }
        })
    }
}

/// The session has released every module and allocation. All work is done, so a failure here loses nothing.
impl Drop for LevelZero {
    fn drop(&mut self) {
        let lists = self.lists.values().try_for_each(|&list| unsafe { self.api.zeCommandListDestroy(list) });
        let _ = lists.and_then(|()| unsafe { self.api.zeContextDestroy(self.context) });
    }
}
