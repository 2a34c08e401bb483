//! The C functions that `gpu-to-llvm` and `#gpu.select_object` call in MLIR 22.
//!
//! Every operation is complete when its function returns, so streams and events have nothing to do.
#![allow(unsafe_code)]

use std::{
    ffi::{CStr, c_char, c_void},
    slice,
    sync::{Mutex, PoisonError},
};

use crate::{
    Result,
    backend::{Address, ModuleId},
    helpers::Unranked,
    process::or_exit,
    session::{Function, Session},
};

/// A number that the host keeps as an opaque pointer.
type Handle = usize;

/// Stands for every stream and event.
const TOKEN: Handle = 1;

static SESSION: Mutex<Option<Session>> = Mutex::new(None);

/// The lock is released before a fault ends the program, whose destructors unload modules.
fn in_slot<T>(work: impl FnOnce(&mut Option<Session>) -> Result<T>) -> T {
    let outcome = work(&mut SESSION.lock().unwrap_or_else(PoisonError::into_inner));
    or_exit(outcome)
}

pub fn in_session<T>(work: impl FnOnce(&mut Session) -> Result<T>) -> T {
    in_slot(|slot| match slot {
        Some(session) => work(session),
        None => work(slot.insert(Session::open()?)),
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn mgpuModuleLoad(object: *const u8, bytes: usize) -> Handle {
    in_session(|session| session.load(unsafe { slice::from_raw_parts(object, bytes) })) as Handle
}

/// Called for an object in `assembly` format, which ours never are.
#[unsafe(no_mangle)]
unsafe extern "C" fn mgpuModuleLoadJIT(text: *const c_char, _optimization: i32) -> Handle {
    in_session(|session| session.load(unsafe { CStr::from_ptr(text) }.to_bytes())) as Handle
}

/// A program ends by unloading its modules, so this is where the device is released.
#[unsafe(no_mangle)]
extern "C" fn mgpuModuleUnload(module: Handle) {
    in_slot(|slot| {
        slot.as_mut().map_or(Ok(()), |session| session.unload(module as ModuleId))?;
        slot.take_if(|session| session.holds_nothing());
        Ok(())
    });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn mgpuModuleGetFunction(module: Handle, name: *const c_char) -> Handle {
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
    let Function(module, index) = in_session(|session| session.function(module as ModuleId, &name));
    (module as Handle) << 32 | index as Handle
}

#[unsafe(no_mangle)]
unsafe extern "C" fn mgpuLaunchKernel(
    function: Handle,
    grid_x: i64,
    grid_y: i64,
    grid_z: i64,
    block_x: i64,
    block_y: i64,
    block_z: i64,
    shared_bytes: u32,
    _stream: Handle,
    parameters: *const *const u8,
    _extra: *const c_void,
    count: usize,
) {
    let function = Function((function >> 32) as ModuleId, function as u32);
    let read = |index, bytes| unsafe { slice::from_raw_parts(*parameters.add(index), bytes) }.to_vec();
    let sizes = [[grid_x, grid_y, grid_z], [block_x, block_y, block_z]];
    in_session(|session| session.launch(function, sizes, shared_bytes, count, read));
}

#[unsafe(no_mangle)]
extern "C" fn mgpuLaunchClusterKernel() {
    or_exit(Err("Intel GPUs have no clusters of blocks; launch without `clusters in`".into()))
}

#[unsafe(no_mangle)]
extern "C" fn mgpuMemAlloc(bytes: usize, _stream: Handle, is_host_shared: u8) -> Address {
    in_session(|session| session.allocate(bytes, is_host_shared != 0))
}

#[unsafe(no_mangle)]
extern "C" fn mgpuMemFree(address: Address, _stream: Handle) {
    in_session(|session| session.free(address));
}

#[unsafe(no_mangle)]
extern "C" fn mgpuMemcpy(to: Address, from: Address, bytes: usize, _stream: Handle) {
    in_session(|session| session.copy(to, from, bytes));
}

#[unsafe(no_mangle)]
extern "C" fn mgpuMemset16(to: Address, value: u16, count: usize, _stream: Handle) {
    in_session(|session| session.fill(to, &value.to_le_bytes(), count));
}

#[unsafe(no_mangle)]
extern "C" fn mgpuMemset32(to: Address, value: u32, count: usize, _stream: Handle) {
    in_session(|session| session.fill(to, &value.to_le_bytes(), count));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn mgpuMemHostRegisterMemRef(rank: usize, descriptor: *const isize, element_bytes: usize) {
    if let Some(extent) = unsafe { Unranked { rank, descriptor }.layout() }.extent(element_bytes) {
        in_session(|session| session.backend.register(extent.start, extent.len()));
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn mgpuMemHostUnregisterMemRef(rank: usize, descriptor: *const isize, element_bytes: usize) {
    if let Some(extent) = unsafe { Unranked { rank, descriptor }.layout() }.extent(element_bytes) {
        in_session(|session| session.backend.unregister(extent.start));
    }
}

#[unsafe(no_mangle)]
extern "C" fn mgpuSetDefaultDevice(index: u32) {
    in_session(|session| session.backend.select_device(index as usize));
}

#[unsafe(no_mangle)]
extern "C" fn mgpuStreamCreate() -> Handle {
    TOKEN
}

#[unsafe(no_mangle)]
extern "C" fn mgpuStreamDestroy(_stream: Handle) {}

#[unsafe(no_mangle)]
extern "C" fn mgpuStreamSynchronize(_stream: Handle) {}

#[unsafe(no_mangle)]
extern "C" fn mgpuStreamWaitEvent(_stream: Handle, _event: Handle) {}

#[unsafe(no_mangle)]
extern "C" fn mgpuEventCreate() -> Handle {
    TOKEN
}

#[unsafe(no_mangle)]
extern "C" fn mgpuEventDestroy(_event: Handle) {}

#[unsafe(no_mangle)]
extern "C" fn mgpuEventRecord(_event: Handle, _stream: Handle) {}

#[unsafe(no_mangle)]
extern "C" fn mgpuEventSynchronize(_event: Handle) {}
