//! The one platform and its one device.

use std::sync::LazyLock;

use genx_visa::{Device, Fp64};

use super::prelude::*;
use crate::{abi::extension_function, schedule::now};

static PLATFORM: LazyLock<Handle> = LazyLock::new(Handle::unique);
pub static DEVICE: LazyLock<Handle> = LazyLock::new(Handle::unique);

pub const MAX_ALLOCATION: usize = 4 << 30;
pub const MAX_IMAGE_SIDE: usize = 16384;
const VERSION: &str = "OpenCL 3.0 genx";
/// Programs tell by that of Intel's driver what they may use.
const DRIVER_VERSION: &str = "25.40.35563";
/// With the last of these, SYCL links in no `assert` of its own.
const EXTENSIONS: &str = "cl_khr_icd cl_khr_il_program cl_khr_fp16 cl_khr_byte_addressable_store cl_khr_subgroups \
    cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics \
    cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_3d_image_writes \
    cl_intel_required_subgroup_size cl_intel_unified_shared_memory cl_intel_device_attribute_query \
    cl_intel_create_buffer_with_properties cl_intel_bfloat16_conversions cl_intel_devicelib_assert";
/// The PCI id of one product of each device.
const DEVICE_IDS: [(&str, u32); 8] = [
    ("skl", 0x1912),
    ("tgllp", 0x9a49),
    ("dg2", 0x56a0),
    ("mtl", 0x7d45),
    ("pvc", 0x0bd5),
    ("bmg", 0xe20b),
    ("lnl", 0x64a0),
    ("ptl", 0xb080),
];

pub fn list_platforms(_: &mut Driver, listing: Listing<Handle>) -> Result {
    listing.give(&[*PLATFORM])
}

pub fn describe_platform(_: &mut Driver, _platform: Handle, query: Query) -> Result {
    match query.name {
        CL_PLATFORM_PROFILE => query.give_text("FULL_PROFILE"),
        CL_PLATFORM_VERSION => query.give_text(VERSION),
        CL_PLATFORM_NUMERIC_VERSION => query.give(make_version(3, 0, 0)),
        CL_PLATFORM_NAME => query.give_text("genx simulator of Intel(R) OpenCL Graphics"),
        CL_PLATFORM_VENDOR | CL_PLATFORM_ICD_SUFFIX_KHR => query.give_text("genx"),
        CL_PLATFORM_EXTENSIONS => query.give_text(EXTENSIONS),
        CL_PLATFORM_EXTENSIONS_WITH_VERSION => query.give_all(&with_versions(EXTENSIONS)),
        CL_PLATFORM_HOST_TIMER_RESOLUTION => query.give(1_u64),
        _ => query.unknown(),
    }
}

pub fn find_function(_: &mut Driver, name: Text) -> Result<usize> {
    Ok(extension_function(&name.0))
}

pub fn find_function_of_platform(driver: &mut Driver, _platform: Handle, name: Text) -> Result<usize> {
    find_function(driver, name)
}

pub fn require_gpu(types: cl_device_type) -> Result {
    require(types & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT) != 0, CL_DEVICE_NOT_FOUND, "")
}

pub fn list(_: &mut Driver, _platform: Handle, types: cl_device_type, listing: Listing<Handle>) -> Result {
    require_gpu(types).and_then(|()| listing.give(&[*DEVICE]))
}

pub fn check(_: &mut Driver, device: Handle) -> Result {
    require(device == *DEVICE, CL_INVALID_DEVICE, "this is not the simulator's device")
}

pub fn read_timer(_: &mut Driver, _device: Handle, time: Out<u64>) -> Result {
    time.set(now());
    Ok(())
}

pub fn read_both_timers(_: &mut Driver, _device: Handle, on_device: Out<u64>, on_host: Out<u64>) -> Result {
    let time = now();
    [on_device, on_host].iter().for_each(|out| out.set(time));
    Ok(())
}

/// As `cl_name_version`s.
fn with_versions(names: &str) -> Vec<u8> {
    let entry = |name: &str| [&make_version(1, 0, 0).to_le_bytes(), format!("{name:\0<64}").as_bytes()].concat();
    names.split_whitespace().flat_map(entry).collect()
}

pub fn describe(driver: &mut Driver, handle: Handle, query: Query) -> Result {
    check(driver, handle)?;
    let device = driver.device;
    let has_doubles = device.fp64 != Fp64::None;
    let extensions = [EXTENSIONS, if has_doubles { " cl_khr_fp64" } else { "" }].concat();
    match query.name {
        CL_DEVICE_NAME => query.give_text(&format!("Intel(R) {} in the genx simulator", device.product_name())),
        CL_DEVICE_VENDOR => query.give_text("Intel(R) Corporation"),
        CL_DEVICE_PROFILE => query.give_text("FULL_PROFILE"),
        CL_DEVICE_VERSION => query.give_text(VERSION),
        CL_DRIVER_VERSION => query.give_text(DRIVER_VERSION),
        CL_DEVICE_OPENCL_C_VERSION => query.give_text("OpenCL C 1.2 "),
        CL_DEVICE_IL_VERSION => query.give_text("SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4 SPIR-V_1.5"),
        CL_DEVICE_ILS_WITH_VERSION => query.give_all(&with_versions("SPIR-V")),
        CL_DEVICE_EXTENSIONS => query.give_text(&extensions),
        CL_DEVICE_EXTENSIONS_WITH_VERSION => query.give_all(&with_versions(&extensions)),
        CL_DEVICE_BUILT_IN_KERNELS | CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED => query.give_text(""),
        CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION
        | CL_DEVICE_OPENCL_C_ALL_VERSIONS
        | CL_DEVICE_OPENCL_C_FEATURES
        | CL_DEVICE_PARTITION_TYPE => query.give_all::<u8>(&[]),
        CL_DEVICE_PLATFORM => query.give(*PLATFORM),
        CL_DEVICE_MAX_WORK_ITEM_SIZES => query.give([Device::MAX_WORK_ITEMS as usize; 3]),
        CL_DEVICE_SUB_GROUP_SIZES_INTEL => {
            query.give_all(&Vec::from_iter(device.subgroup_sizes().map(|size| size as usize)))
        }
        CL_DEVICE_DOUBLE_FP_CONFIG if !has_doubles => query.give(0_u64),
        name => match (dword(name, device), qword(name, device)) {
            (Some(value), _) => query.give(value),
            (_, Some(value)) => query.give(value),
            _ => query.unknown(),
        },
    }
}

/// The answers that are a `cl_uint` or a `cl_bool`. The device is one core.
fn dword(name: cl_device_info, device: &Device) -> Option<u32> {
    Some(match name {
        CL_DEVICE_VENDOR_ID => 0x8086,
        CL_DEVICE_ID_INTEL => DEVICE_IDS.iter().find(|row| row.0 == device.name)?.1,
        CL_DEVICE_IP_VERSION_INTEL => device.ip_version(),
        CL_DEVICE_NUMERIC_VERSION => make_version(3, 0, 0),
        CL_DEVICE_MAX_COMPUTE_UNITS | CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL => 8,
        CL_DEVICE_NUM_THREADS_PER_EU_INTEL => device.max_threads_per_group / 8,
        CL_DEVICE_MAX_NUM_SUB_GROUPS => device.max_threads_per_group,
        CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS => 3,
        CL_DEVICE_MAX_CLOCK_FREQUENCY => 1000,
        CL_DEVICE_ADDRESS_BITS | CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE => 64,
        CL_DEVICE_MEM_BASE_ADDR_ALIGN => 1024,
        CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE
        | CL_DEVICE_MAX_READ_IMAGE_ARGS
        | CL_DEVICE_MAX_WRITE_IMAGE_ARGS
        | CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS => 128,
        CL_DEVICE_MAX_SAMPLERS | CL_DEVICE_MAX_CONSTANT_ARGS => 16,
        CL_DEVICE_GLOBAL_MEM_CACHE_TYPE => CL_READ_WRITE_CACHE,
        CL_DEVICE_LOCAL_MEM_TYPE => CL_LOCAL,
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE | CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE => {
            (device.fp64 != Fp64::None).into()
        }
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR..=CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT
        | CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR..=CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF
        | CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF
        | CL_DEVICE_NUM_SLICES_INTEL
        | CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL
        | CL_DEVICE_REFERENCE_COUNT
        | CL_DEVICE_IMAGE_SUPPORT
        | CL_DEVICE_ENDIAN_LITTLE
        | CL_DEVICE_AVAILABLE
        | CL_DEVICE_COMPILER_AVAILABLE
        | CL_DEVICE_LINKER_AVAILABLE
        | CL_DEVICE_PREFERRED_INTEROP_USER_SYNC
        | CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT
        | CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT => 1,
        CL_DEVICE_ERROR_CORRECTION_SUPPORT
        | CL_DEVICE_HOST_UNIFIED_MEMORY
        | CL_DEVICE_PARTITION_MAX_SUB_DEVICES
        | CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS
        | CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT
        | CL_DEVICE_PIPE_SUPPORT
        | CL_DEVICE_IMAGE_PITCH_ALIGNMENT
        | CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT
        | CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE..=CL_DEVICE_MAX_ON_DEVICE_EVENTS
        | CL_DEVICE_MAX_PIPE_ARGS..=CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT => 0,
        _ => return None,
    })
}

/// The answers that are a size, a pointer or a set of bits.
fn qword(name: cl_device_info, device: &Device) -> Option<u64> {
    const ROUNDINGS: u64 = CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
    const EVERY_ORDER_AND_SCOPE: u64 = 0x7f;
    Some(match name {
        CL_DEVICE_TYPE => CL_DEVICE_TYPE_GPU,
        CL_DEVICE_MAX_WORK_GROUP_SIZE => Device::MAX_WORK_ITEMS.into(),
        CL_DEVICE_LOCAL_MEM_SIZE => device.slm_bytes.into(),
        CL_DEVICE_GLOBAL_MEM_SIZE => 4 * MAX_ALLOCATION as u64,
        CL_DEVICE_MAX_MEM_ALLOC_SIZE | CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE => MAX_ALLOCATION as u64,
        CL_DEVICE_GLOBAL_MEM_CACHE_SIZE
        | CL_DEVICE_PRINTF_BUFFER_SIZE
        | CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE
        | CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE => 4 << 20,
        CL_DEVICE_MAX_PARAMETER_SIZE => 2048,
        CL_DEVICE_IMAGE2D_MAX_WIDTH..=CL_DEVICE_IMAGE3D_MAX_DEPTH
        | CL_DEVICE_IMAGE_MAX_BUFFER_SIZE
        | CL_DEVICE_IMAGE_MAX_ARRAY_SIZE => MAX_IMAGE_SIDE as u64,
        CL_DEVICE_SINGLE_FP_CONFIG => {
            CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_FMA | ROUNDINGS | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT
        }
        CL_DEVICE_HALF_FP_CONFIG | CL_DEVICE_DOUBLE_FP_CONFIG => CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_FMA | ROUNDINGS,
        CL_DEVICE_EXECUTION_CAPABILITIES => CL_EXEC_KERNEL,
        CL_DEVICE_QUEUE_ON_HOST_PROPERTIES => CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
        CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES | CL_DEVICE_ATOMIC_FENCE_CAPABILITIES => EVERY_ORDER_AND_SCOPE,
        CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL..=CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL => {
            CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL
        }
        CL_DEVICE_FEATURE_CAPABILITIES_INTEL => u64::from(device.dp4a) | u64::from(device.dpas_lanes.is_some()) << 1,
        CL_DEVICE_PROFILING_TIMER_RESOLUTION | CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => 1,
        CL_DEVICE_PARENT_DEVICE
        | CL_DEVICE_PARTITION_PROPERTIES
        | CL_DEVICE_PARTITION_AFFINITY_DOMAIN
        | CL_DEVICE_SVM_CAPABILITIES
        | CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES
        | CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES
        | CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL
        | CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL => 0,
        _ => return None,
    })
}
