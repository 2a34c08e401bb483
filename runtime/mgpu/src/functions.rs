//! The C functions that `gpu-to-llvm` and `#gpu.select_object` call in MLIR 22.
//!
//! Every operation is complete when its function returns, so streams and events have nothing to do. The callers are
//! that generated code, on which the safety of each function rests.
#![allow(unsafe_code)]

use std::{
    ffi::{CStr, c_char, c_void},
    ops::Range,
    slice,
};

use genx_diagnostics::Refusal;
use genx_launch::Address;

use crate::{
    client::{self, LaunchSizes, with_client},
    helpers::Unranked,
    or_exit,
};

/// A number that the host keeps as an opaque pointer.
type Handle = usize;

/// Stands for every stream and event.
const TOKEN: Handle = 1;

#[unsafe(no_mangle)]
unsafe extern "C" fn mgpuModuleLoad(object: *const u8, bytes: usize) -> Handle {
    // SAFETY: the object is a constant of the program, of that size.
    let object = unsafe { slice::from_raw_parts(object, bytes) };
    with_client(|client| client.add_binary(object)) as Handle
}

/// Called for an object in `assembly` format, which ours never are.
#[unsafe(no_mangle)]
unsafe extern "C" fn mgpuModuleLoadJIT(text: *const c_char, _optimization: i32) -> Handle {
    // SAFETY: the text is a constant of the program, and ends in a NUL.
    let text = unsafe { CStr::from_ptr(text) };
    with_client(|client| client.add_binary(text.to_bytes())) as Handle
}

#[unsafe(no_mangle)]
extern "C" fn mgpuModuleUnload(module: Handle) {
    client::unload(module as u32);
}

/// The handle has the module in its upper half, and the index of the kernel in its lower.
#[unsafe(no_mangle)]
unsafe extern "C" fn mgpuModuleGetFunction(module: Handle, name: *const c_char) -> Handle {
    // SAFETY: the name is a constant of the program, and ends in a NUL.
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
    module << 32 | with_client(|client| Ok(client.find_kernel(module as u32, &name)?)) as Handle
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
    // SAFETY: there are `count` parameters, each of the type that the kernel's interface gives, and it reads no more.
    let read = |index, bytes| unsafe { slice::from_raw_parts(*parameters.add(index), bytes) }.to_vec();
    let sizes = LaunchSizes { grid: [grid_x, grid_y, grid_z], block: [block_x, block_y, block_z], shared_bytes };
    with_client(|client| client.launch(((function >> 32) as u32, function as u32), sizes, count, read));
}

#[unsafe(no_mangle)]
extern "C" fn mgpuLaunchClusterKernel() {
    or_exit(Err(Refusal::unsupported("Intel GPUs have no clusters of blocks; launch without `clusters in`").into()))
}

#[unsafe(no_mangle)]
extern "C" fn mgpuMemAlloc(bytes: usize, _stream: Handle, is_host_shared: u8) -> Address {
    with_client(|client| {
        client.session.allocate(bytes, is_host_shared != 0).map_err(|error| error.told_of("gpu.alloc"))
    })
}

#[unsafe(no_mangle)]
extern "C" fn mgpuMemFree(address: Address, _stream: Handle) {
    with_client(|client| client.free(address));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn mgpuMemcpy(to: Address, from: Address, bytes: usize, _stream: Handle) {
    // SAFETY: both are the elements of live memrefs, and the host waits meanwhile.
    with_client(|client| unsafe { client.copy(to, from, bytes) });
}

/// # Safety
/// `to` is the start of a live memref of `count` elements.
unsafe fn fill(to: Address, element: &[u8], count: usize) {
    with_client(|client| {
        // SAFETY: the caller answers for the range, and the host waits meanwhile.
        unsafe { client.session.fill(to, element, count) }.map_err(|error| error.told_of("gpu.memset"))
    });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn mgpuMemset16(to: Address, value: u16, count: usize, _stream: Handle) {
    // SAFETY: `gpu.memset` passes a memref and its size.
    unsafe { fill(to, &value.to_le_bytes(), count) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn mgpuMemset32(to: Address, value: u32, count: usize, _stream: Handle) {
    // SAFETY: `gpu.memset` passes a memref and its size.
    unsafe { fill(to, &value.to_le_bytes(), count) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn mgpuMemHostRegisterMemRef(rank: usize, descriptor: *const isize, element_bytes: usize) {
    // SAFETY: these are the two halves of a live unranked memref, whose elements are not read.
    let memref = unsafe { Unranked { rank, descriptor }.elements() };
    let Some(Range { start, end }) = memref.extent(element_bytes) else { return };
    with_client(|client| {
        // SAFETY: `gpu.host_register` asks that the memref live for as long as kernels use it.
        unsafe { client.registrar()?.register(start, end - start) }.map_err(|error| error.told_of("gpu.host_register"))
    });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn mgpuMemHostUnregisterMemRef(rank: usize, descriptor: *const isize, element_bytes: usize) {
    // SAFETY: these are the two halves of a live unranked memref, whose elements are not read.
    let memref = unsafe { Unranked { rank, descriptor }.elements() };
    let Some(Range { start, .. }) = memref.extent(element_bytes) else { return };
    with_client(|client| client.registrar()?.unregister(start).map_err(|error| error.told_of("gpu.host_unregister")));
}

#[unsafe(no_mangle)]
extern "C" fn mgpuSetDefaultDevice(index: u32) {
    with_client(|client| {
        client.session.select_device(index as usize).map_err(|error| error.told_of("gpu.set_default_device"))
    });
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
