//! The words that keys can have as their value.

/// Declares an enum of words, with room for those that we do not know. The first is the default.
macro_rules! names {
    ($(#[$meta:meta])* pub enum $name:ident { $first:ident = $first_word:literal, $($variant:ident = $word:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            #[default]
            #[serde(rename = $first_word)]
            $first,
            $(#[serde(rename = $word)] $variant,)*
            #[serde(untagged)]
            Other(String),
        }
    };
}

names! {
    /// An argument of the source, or something that the driver knows.
    pub enum PayloadKind {
        ByValue = "arg_byvalue",
        ByPointer = "arg_bypointer",
        PackedLocalIds = "packed_local_ids",
        LocalId = "local_id",
        LocalSize = "local_size",
        GroupCount = "group_count",
        WorkDimensions = "work_dimensions",
        GlobalSize = "global_size",
        EnqueuedLocalSize = "enqueued_local_size",
        GlobalIdOffset = "global_id_offset",
        PrivateBaseStateless = "private_base_stateless",
        BufferAddress = "buffer_address",
        BufferOffset = "buffer_offset",
        BufferSize = "buffer_size",
        PrintfBuffer = "printf_buffer",
        ImplicitArgBuffer = "implicit_arg_buffer",
        SyncBuffer = "sync_buffer",
        RtGlobalBuffer = "rt_global_buffer",
        AssertBuffer = "assert_buffer",
        IndirectDataPointer = "indirect_data_pointer",
        ScratchPointer = "scratch_pointer",
        ConstBase = "const_base",
        GlobalBase = "global_base",
        ImageHeight = "image_height",
        ImageWidth = "image_width",
        ImageDepth = "image_depth",
        ImageNumMipLevels = "image_num_mip_levels",
        ImageChannelDataType = "image_channel_data_type",
        ImageChannelOrder = "image_channel_order",
        ImageArraySize = "image_array_size",
        ImageNumSamples = "image_num_samples",
        SamplerAddress = "sampler_address",
        SamplerNormalized = "sampler_normalized",
        SamplerSnapWa = "sampler_snap_wa",
        InlineSampler = "inline_sampler",
        RegionGroupSize = "region_group_size",
        RegionGroupDimension = "region_group_dimension",
        RegionGroupWgCount = "region_group_wg_count",
        RegionGroupBarrierBuffer = "region_group_barrier_buffer",
    }
}

names! {
    /// How the code reaches what an argument points to.
    pub enum AddressMode {
        Stateless = "stateless",
        Stateful = "stateful",
        Bindless = "bindless",
        Slm = "slm",
    }
}

names! {
    /// What an argument points to.
    pub enum AddressSpace {
        Global = "global",
        Local = "local",
        Constant = "constant",
        Image = "image",
        Sampler = "sampler",
    }
}

names! {
    /// What the kernel does with it.
    pub enum AccessType {
        ReadWrite = "readwrite",
        ReadOnly = "readonly",
        WriteOnly = "writeonly",
    }
}

names! {
    /// The shape of an image.
    pub enum ImageType {
        ImageBuffer = "image_buffer",
        Image1d = "image_1d",
        Image1dArray = "image_1d_array",
        Image2d = "image_2d",
        Image2dArray = "image_2d_array",
        Image3d = "image_3d",
        ImageCube = "image_cube",
        ImageCubeArray = "image_cube_array",
        Image2dDepth = "image_2d_depth",
        Image2dArrayDepth = "image_2d_array_depth",
        Image2dMsaa = "image_2d_msaa",
        Image2dMsaaDepth = "image_2d_msaa_depth",
        Image2dArrayMsaa = "image_2d_array_msaa",
        Image2dArrayMsaaDepth = "image_2d_array_msaa_depth",
        Image2dMedia = "image_2d_media",
        Image2dMediaBlock = "image_2d_media_block",
    }
}

names! {
    /// The messages that a sampler is for.
    pub enum SamplerType {
        Texture = "texture",
        Sample8x8 = "sample_8x8",
        Sample8x8Convolve = "sample_8x8_2dconvolve",
        Sample8x8Erode = "sample_8x8_erode",
        Sample8x8Dilate = "sample_8x8_dilate",
        Sample8x8MinMaxFilter = "sample_8x8_minmaxfilter",
        Sample8x8MinMax = "sample_8x8_minmax",
        Sample8x8Centroid = "sample_8x8_centroid",
        Sample8x8BoolCentroid = "sample_8x8_bool_centroid",
        Sample8x8BoolSum = "sample_8x8_bool_sum",
    }
}

names! {
    /// What a sampler gives outside its image.
    pub enum SamplerAddressing {
        None = "none",
        ClampBorder = "clamp_border",
        ClampEdge = "clamp_edge",
        Repeat = "repeat",
        Mirror = "mirror",
    }
}

names! {
    /// What a sampler gives between pixels.
    pub enum SamplerFilter {
        Nearest = "nearest",
        Linear = "linear",
    }
}

names! {
    /// Where a thread's own memory is.
    pub enum MemoryKind {
        Global = "global",
        Scratch = "scratch",
        Slm = "slm",
    }
}

names! {
    /// What a thread's own memory holds: private arrays, spilled registers, or both.
    pub enum MemoryUsage {
        PrivateSpace = "private_space",
        SpillFillSpace = "spill_fill_space",
        SingleSpace = "single_space",
    }
}

names! {
    /// How an EU chooses among its threads.
    pub enum Scheduling {
        AgeBased = "age_based",
        RoundRobin = "round_robin",
        RoundRobinStall = "round_robin_stall",
    }
}
