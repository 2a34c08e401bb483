//! Which function of the API answers each of OpenCL's.

use std::{mem, sync::LazyLock};

use opencl_sys::{cl_function_types::*, cl_icd::_cl_icd_dispatch, *};

use super::{Entry, Function, Signature, Words, word};
use crate::{
    api::*,
    driver::Driver,
    error::{Result, lacks},
    objects::{Context, Sampler},
    schedule::{Event, Queue},
};

/// The C function of that name, with the type that the place of this macro asks for.
macro_rules! entry {
    ($name:ident, $creates:literal, $function:expr) => {{
        struct This;
        impl Entry for This {
            const NAME: &str = stringify!($name);
            const CREATES: bool = $creates;

            unsafe fn call(driver: &mut Driver, words: &mut Words) -> Result<usize> {
                // SAFETY: the caller promises the same.
                unsafe { Function::call($function, driver, words) }
            }
        }
        Signature::of::<This>()
    }};
}

/// The functions after `create` have an `errcode_ret`.
macro_rules! table {
    (call { $($($call:ident)|+ => $caller:expr,)* } create { $($($create:ident)|+ => $creator:expr,)* }) => {{
        // SAFETY: each field is an optional function or an integer.
        let mut table: _cl_icd_dispatch = unsafe { mem::zeroed() };
        $($(table.$call = entry!($call, false, $caller);)+)*
        $($(table.$create = entry!($create, true, $creator);)+)*
        table
    }};
}

macro_rules! lacks {
    ($feature:literal) => {
        |_: &mut Driver| Result::<()>::Err(lacks($feature))
    };
}

pub struct Table(pub _cl_icd_dispatch);

/// Only what is for Direct3D is missing, which no loader for Linux has.
pub static TABLE: LazyLock<Table> = LazyLock::new(|| {
    Table(table! {
        call {
            clGetPlatformIDs => device::list_platforms,
            clGetPlatformInfo => device::describe_platform,
            clGetExtensionFunctionAddress => device::find_function,
            clGetExtensionFunctionAddressForPlatform => device::find_function_of_platform,
            clGetDeviceIDs => device::list,
            clGetDeviceInfo => device::describe,
            clGetDeviceAndHostTimer => device::read_both_timers,
            clGetHostTimer => device::read_timer,
            clRetainDevice | clReleaseDevice | clRetainDeviceEXT | clReleaseDeviceEXT => device::check,
            clUnloadCompiler | clUnloadPlatformCompiler => |_: &mut Driver| Ok(()),

            clRetainContext => retain::<Context>,
            clReleaseContext => release::<Context>,
            clGetContextInfo => contexts::describe,
            clSetContextDestructorCallback => add_destructor::<Context>,
            clRetainCommandQueue => retain::<Queue>,
            clReleaseCommandQueue => release::<Queue>,
            clGetCommandQueueInfo => contexts::describe_queue,
            clFlush => check::<Queue>,
            clFinish => events::finish,

            clRetainEvent => retain::<Event>,
            clReleaseEvent => release::<Event>,
            clGetEventInfo => events::describe,
            clGetEventProfilingInfo => events::describe_times,
            clWaitForEvents => events::wait,
            clSetUserEventStatus => events::set_status,
            clSetEventCallback => events::add_callback,
            clEnqueueMarkerWithWaitList => events::marker,
            clEnqueueBarrierWithWaitList => events::barrier,

            clRetainMemObject => retain::<memory::Memory>,
            clReleaseMemObject => release::<memory::Memory>,
            clGetMemObjectInfo => memory::describe,
            clSetMemObjectDestructorCallback => add_destructor::<memory::Memory>,
            clEnqueueUnmapMemObject => memory::unmap,
            clEnqueueMigrateMemObjects => memory::migrate,
            clEnqueueReadBuffer => buffers::read,
            clEnqueueWriteBuffer => buffers::write,
            clEnqueueCopyBuffer => buffers::copy,
            clEnqueueFillBuffer => buffers::fill,
            clEnqueueReadBufferRect => buffers::read_rectangle,
            clEnqueueWriteBufferRect => buffers::write_rectangle,
            clEnqueueCopyBufferRect => buffers::copy_rectangle,

            clGetSupportedImageFormats => images::list_formats,
            clGetImageInfo => images::describe,
            clEnqueueReadImage => images::read,
            clEnqueueWriteImage => images::write,
            clEnqueueCopyImage => images::copy,
            clEnqueueCopyImageToBuffer => images::copy_to_buffer,
            clEnqueueCopyBufferToImage => images::copy_from_buffer,
            clEnqueueFillImage => images::fill,
            clRetainSampler => retain::<Sampler>,
            clReleaseSampler => release::<Sampler>,

            clRetainProgram => retain::<programs::Program>,
            clReleaseProgram => release::<programs::Program>,
            clBuildProgram => programs::build,
            clCompileProgram => programs::compile,
            clSetProgramSpecializationConstant => programs::specialize,
            clGetProgramInfo => programs::describe,
            clGetProgramBuildInfo => programs::describe_build,

            clCreateKernelsInProgram => kernels::create_all,
            clRetainKernel => retain::<kernels::Kernel>,
            clReleaseKernel => release::<kernels::Kernel>,
            clSetKernelArg => kernels::set_argument,
            clSetKernelArgSVMPointer => kernels::set_pointer,
            clSetKernelExecInfo => check::<kernels::Kernel>,
            clGetKernelInfo => kernels::describe,
            clGetKernelWorkGroupInfo => kernels::describe_groups,
            clGetKernelSubGroupInfo | clGetKernelSubGroupInfoKHR => kernels::describe_subgroups,
            clEnqueueNDRangeKernel => launch::enqueue,

            clCreateSubDevices | clCreateSubDevicesEXT => lacks!("parts of a device"),
            clSetCommandQueueProperty | clEnqueueTask | clEnqueueMarker | clEnqueueWaitForEvents | clEnqueueBarrier
                | clSetProgramReleaseCallback => lacks!("functions that OpenCL has deprecated"),
            clSetDefaultDeviceCommandQueue => lacks!("queues on the device"),
            clEnqueueNativeKernel => lacks!("native kernels"),
            clGetKernelArgInfo => lacks!("descriptions of arguments"),
            clGetSamplerInfo => lacks!("descriptions of samplers"),
            clGetPipeInfo => lacks!("pipes"),
            clSVMAlloc | clSVMFree | clEnqueueSVMFree | clEnqueueSVMMemcpy | clEnqueueSVMMemFill | clEnqueueSVMMap
                | clEnqueueSVMUnmap | clEnqueueSVMMigrateMem => lacks!("SVM; use cl_intel_unified_shared_memory"),
            clGetGLObjectInfo | clGetGLTextureInfo | clEnqueueAcquireGLObjects | clEnqueueReleaseGLObjects
                | clGetGLContextInfoKHR | clEnqueueAcquireEGLObjectsKHR | clEnqueueReleaseEGLObjectsKHR => lacks!("graphics"),
        }
        create {
            clCreateContext => contexts::create,
            clCreateContextFromType => contexts::create_from_type,
            clCreateCommandQueue => contexts::create_queue,
            clCreateCommandQueueWithProperties => contexts::create_queue_with_properties,
            clCreateUserEvent => events::create,
            clCreateBuffer => buffers::create,
            clCreateBufferWithProperties => buffers::create_with_properties,
            clCreateSubBuffer => buffers::create_part,
            clEnqueueMapBuffer => buffers::map,
            clCreateImage => images::create,
            clCreateImageWithProperties => images::create_with_properties,
            clEnqueueMapImage => images::map,
            clCreateSampler | clCreateSamplerWithProperties => images::create_sampler,
            clCreateProgramWithIL => programs::create,
            clCreateProgramWithBinary => programs::create_from_binary,
            clLinkProgram => programs::link,
            clCreateKernel => kernels::create,
            clCloneKernel => kernels::clone,

            clCreateProgramWithSource => lacks!("compiler for OpenCL C; make SPIR-V with clang, or with `ocloc -spv_only`"),
            clCreateProgramWithBuiltInKernels => lacks!("built-in kernels"),
            clCreateImage2D | clCreateImage3D => lacks!("functions that OpenCL has deprecated"),
            clCreatePipe => lacks!("pipes"),
            clCreateFromGLBuffer | clCreateFromGLTexture | clCreateFromGLTexture2D | clCreateFromGLTexture3D
                | clCreateFromGLRenderbuffer | clCreateEventFromGLsyncKHR | clCreateFromEGLImageKHR
                | clCreateEventFromEGLSyncKHR => lacks!("graphics"),
        }
    })
});

/// The address of a function that is not in the table, or that a loader asks for by name; else 0.
pub fn extension_function(name: &str) -> usize {
    macro_rules! extensions {
        ($($name:ident: $type:ty, $creates:literal => $function:expr,)*) => {
            match name {
                $(stringify!($name) => word::<$type>(&entry!($name, $creates, $function)),)*
                _ => 0,
            }
        };
    }
    extensions! {
        clIcdGetPlatformIDsKHR: clIcdGetPlatformIDsKHR_t, false => device::list_platforms,
        clGetPlatformInfo: clGetPlatformInfo_t, false => device::describe_platform,
        clCreateProgramWithILKHR: clCreateProgramWithIL_t, true => programs::create,
        clSetProgramSpecializationConstant: clSetProgramSpecializationConstant_t, false => programs::specialize,
        clCreateBufferWithPropertiesINTEL: clCreateBufferWithPropertiesINTEL_t, true => buffers::create_with_properties,
        clHostMemAllocINTEL: clHostMemAllocINTEL_t, true => usm::allocate_on_host,
        clDeviceMemAllocINTEL: clDeviceMemAllocINTEL_t, true => usm::allocate::<CL_MEM_TYPE_DEVICE_INTEL>,
        clSharedMemAllocINTEL: clSharedMemAllocINTEL_t, true => usm::allocate::<CL_MEM_TYPE_SHARED_INTEL>,
        clMemFreeINTEL: clMemFreeINTEL_t, false => usm::free,
        clMemBlockingFreeINTEL: clMemBlockingFreeINTEL_t, false => usm::free,
        clGetMemAllocInfoINTEL: clGetMemAllocInfoINTEL_t, false => usm::describe,
        clSetKernelArgMemPointerINTEL: clSetKernelArgMemPointerINTEL_t, false => kernels::set_pointer,
        clEnqueueMemcpyINTEL: clEnqueueMemcpyINTEL_t, false => usm::copy,
        clEnqueueMemFillINTEL: clEnqueueMemFillINTEL_t, false => usm::fill,
        clEnqueueMemsetINTEL: clEnqueueMemsetINTEL_t, false => usm::set,
        clEnqueueMemAdviseINTEL: clEnqueueMemAdviseINTEL_t, false => usm::advise,
        clEnqueueMigrateMemINTEL: clEnqueueMigrateMemINTEL_t, false => usm::advise,
    }
}
