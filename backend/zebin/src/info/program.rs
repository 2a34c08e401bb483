//! The module as a whole, and what no launch depends on.

use super::{ExecutionEnv, KernelInfo};

record! {
    /// The metadata of a device binary. It prints as the text of its section.
    pub struct ZeInfo {
        /// `MAJOR.MINOR`. A minor version only adds keys.
        version: String,
        kernels: Vec<KernelInfo>,
        functions: Vec<FunctionInfo> = optional,
        global_host_access_table: Vec<HostAccess> = optional,
        kernels_misc_info: Vec<KernelMiscInfo> = optional,
        kernels_cost_info: Vec<KernelCostInfo> = optional,
        l1_cache_policy: String = optional,
    }
}

record! {
    /// A function that other modules can call, and what its callers need for it.
    pub struct FunctionInfo {
        name: String,
        execution_env: ExecutionEnv,
    }
}

record! {
    /// The name by which the host finds a global.
    pub struct HostAccess {
        device_name: String,
        host_name: String,
    }
}

record! {
    /// What OpenCL's `clGetKernelArgInfo` answers.
    pub struct KernelMiscInfo {
        name: String,
        args_info: Vec<ArgumentInfo> = optional,
    }
}

record! {
    /// An argument as the source declares it.
    pub struct ArgumentInfo {
        index: u32,
        name: String = optional,
        address_qualifier: String,
        access_qualifier: String,
        type_name: String,
        type_qualifiers: String,
    }
}

record! {
    /// The compiler's estimate of a kernel's loops.
    pub struct KernelCostInfo {
        name: String,
        kcm_args_sym: Vec<CostArgument> = optional,
        kcm_loop_count_exps: Vec<LoopCount>,
        #[serde(rename = "Kcm_loop_costs")]
        kcm_loop_costs: Vec<LoopCost>,
    }
}

record! {
    /// The bytes of an argument that a loop's count depends on.
    pub struct CostArgument {
        #[serde(rename = "argNo")]
        argument: i32,
        #[serde(rename = "byteOffset")]
        offset: i32,
        #[serde(rename = "sizeInBytes")]
        bytes: i32,
        #[serde(rename = "isInDirect")]
        is_indirect: bool,
    }
}

record! {
    /// A factor times one of the [`CostArgument`]s, plus a constant.
    pub struct LoopCount {
        factor: f64,
        argsym_index: i32,
        #[serde(rename = "C")]
        constant: f64,
    }
}

record! {
    /// One iteration, without the loops in it.
    pub struct LoopCost {
        cycle: i32,
        bytes_loaded: i32,
        bytes_stored: i32,
        num_loops: i32,
    }
}
