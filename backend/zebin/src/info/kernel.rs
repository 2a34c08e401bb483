//! What a launch must give a kernel, apart from its arguments.

use super::{
    BindingTableIndex, InlineSampler, MemoryKind, MemoryUsage, PayloadArgument, PerThreadArgument, Scheduling,
};

record! {
    /// How to launch one kernel.
    pub struct KernelInfo {
        name: String,
        user_attributes: UserAttributes = optional,
        execution_env: ExecutionEnv,
        /// The data that all threads of a launch share.
        payload_arguments: Vec<PayloadArgument> = optional,
        per_thread_payload_arguments: Vec<PerThreadArgument> = optional,
        binding_table_indices: Vec<BindingTableIndex> = optional,
        per_thread_memory_buffers: Vec<ThreadMemory> = optional,
        inline_samplers: Vec<InlineSampler> = optional,
        experimental_properties: ExperimentalProperties = optional,
        debug_env: DebugEnv = optional,
    }
}

impl KernelInfo {
    /// The bytes of that kind that each thread gets.
    pub fn thread_bytes(&self, kind: MemoryKind) -> u64 {
        let buffers = self.per_thread_memory_buffers.iter().filter(|buffer| buffer.kind == kind);
        buffers.map(|buffer| u64::from(buffer.size)).sum()
    }
}

record! {
    /// The kernel's attributes in the source.
    pub struct UserAttributes {
        intel_reqd_sub_group_size: u32 = optional,
        intel_reqd_workgroup_walk_order: Option<[u32; 3]> = optional,
        invalid_kernel: String = optional,
        reqd_work_group_size: Option<[u32; 3]> = optional,
        vec_type_hint: String = optional,
        work_group_size_hint: Option<[u32; 3]> = optional,
        intel_reqd_thread_group_dispatch_size: u32 = optional,
    }
}

record! {
    /// What the code needs of the hardware and the driver. Sizes are in bytes.
    pub struct ExecutionEnv {
        barrier_count: u32 = optional,
        disable_mid_thread_preemption: bool = optional,
        grf_count: u32,
        has_4gb_buffers: bool = optional,
        has_device_enqueue: bool = optional,
        has_dpas: bool = optional,
        has_fence_for_image_access: bool = optional,
        has_global_atomics: bool = optional,
        has_multi_scratch_spaces: bool = optional,
        has_no_stateless_write: bool = optional,
        has_stack_calls: bool = optional,
        has_printf_calls: bool = optional,
        require_assert_buffer: bool = optional,
        require_sync_buffer: bool = optional,
        has_indirect_calls: bool = optional,
        require_disable_eufusion: bool = optional,
        /// Above 0, the kernel may reach allocations that are not among its arguments.
        indirect_stateless_count: u32 = optional,
        /// So much of the payload's start arrives in a register.
        inline_data_payload_size: u32 = optional,
        /// Where a thread starts if the hardware has given it its local ids.
        offset_to_skip_per_thread_data_load: u32 = optional,
        offset_to_skip_set_ffid_gp: u32 = optional,
        required_sub_group_size: u32 = optional,
        required_work_group_size: Option<[u32; 3]> = optional,
        /// The work-items in a hardware thread.
        simd_size: u32,
        slm_size: u32 = optional,
        slm_alloc_mode: u32 = optional,
        private_size: u32 = optional,
        /// Older compilers never write it.
        spill_size: Option<u32> = optional,
        subgroup_independent_forward_progress: bool = optional,
        thread_scheduling_mode: Option<Scheduling> = optional,
        work_group_walk_order_dimensions: Option<[u32; 3]> = optional,
        eu_thread_count: u32 = optional,
        has_sample: bool = optional,
        has_rtcalls: bool = optional,
        quantum_size: u32 = optional,
        quantum_walk_order: u32 = optional,
        quantum_partition_dimension: u32 = optional,
        generate_local_id: bool = optional,
        has_lsc_stores_with_non_default_l1_cache_controls: bool = optional,
        require_iab: bool = optional,
        has_bindless_image_read: bool = optional,
    }
}

record! {
    /// Memory that the driver allocates for each thread.
    pub struct ThreadMemory {
        #[serde(rename = "type")]
        kind: MemoryKind,
        usage: MemoryUsage,
        size: u32,
        /// Which of the scratch spaces it is.
        slot: u32 = optional,
        /// Whether the size is for each work-item, and not for each hardware thread.
        is_simt_thread: bool = optional,
    }
}

record! {
    /// Each is 1 if the kernel has such an access by an address that no argument gives, and 0 if it has none.
    pub struct ExperimentalProperties {
        has_non_kernel_arg_load: Option<i32> = optional,
        has_non_kernel_arg_store: Option<i32> = optional,
        has_non_kernel_arg_atomic: Option<i32> = optional,
    }
}

record! {
    /// Where a debugger's surface is bound.
    pub struct DebugEnv {
        sip_surface_bti: Option<i32> = optional,
        sip_surface_offset: Option<i32> = optional,
    }
}
