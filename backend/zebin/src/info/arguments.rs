//! Where a kernel finds its arguments.

use super::{
    AccessType, AddressMode, AddressSpace, ImageType, PayloadKind, SamplerAddressing, SamplerFilter, SamplerType,
};

record! {
    /// Some bytes of the payload, and what the driver puts there.
    pub struct PayloadArgument {
        arg_type: PayloadKind,
        offset: u32,
        size: u32,
        /// The argument in the source that it is, or is about.
        arg_index: Option<u32> = optional,
        addrmode: Option<AddressMode> = optional,
        addrspace: Option<AddressSpace> = optional,
        access_type: Option<AccessType> = optional,
        sampler_index: Option<u32> = optional,
        /// Where these bytes start in a value that is passed in parts.
        source_offset: Option<u32> = optional,
        slm_alignment: u32 = optional,
        image_type: Option<ImageType> = optional,
        image_transformable: bool = optional,
        sampler_type: Option<SamplerType> = optional,
        is_pipe: bool = optional,
        /// Whether this part of a value is an address.
        is_ptr: bool = optional,
        bti_value: Option<u32> = optional,
    }
}

record! {
    /// Some bytes of the payload that each thread has for itself: its local ids.
    pub struct PerThreadArgument {
        arg_type: PayloadKind,
        offset: u32,
        size: u32,
    }
}

record! {
    /// The index by which the code reaches a stateful argument.
    pub struct BindingTableIndex {
        bti_value: u32,
        arg_index: u32,
    }
}

record! {
    /// A sampler that the source defines.
    pub struct InlineSampler {
        sampler_index: u32,
        addrmode: SamplerAddressing,
        filtermode: SamplerFilter,
        normalized: bool = optional,
    }
}
