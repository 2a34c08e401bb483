//! Kernels with a work-item in each lane. Intel's vector compiler makes only kernels with one in each thread, and gives
//! their ids one register, which the implicit arguments follow.
//!
//! So the wrapper asks for no implicit argument. It takes further explicit ones instead, the first of which keeps the
//! registers of the ids free. In the binary, those arguments are then given their true meaning.

use genx_visa::{Device, InputKind, Kernel};
use genx_zebin::{KernelInfo, KernelMiscInfo, MemoryKind, MemoryUsage, PayloadKind, PerThreadArgument, ThreadMemory};

use crate::{Job, ParameterType, spirv::private_array_bytes};

/// An argument of the wrapper that comes before the kernel's own.
pub(crate) struct Added {
    pub ty: ParameterType,
    /// The input that it is, and what the driver calls it. Padding is none.
    pub meaning: Option<(InputKind, PayloadKind)>,
}

pub(crate) fn added_arguments(kernel: &Kernel, device: &Device) -> Vec<Added> {
    if kernel.attributes.work_item_lanes.is_none() {
        return vec![];
    }
    // It starts on the register after the one that Intel's compiler keeps for its own implicit arguments.
    let padding = kernel.per_thread_bytes(device).checked_sub(2 * device.grf_bytes);
    let padding = padding.map(|bytes| Added { ty: ParameterType::Value { bits: 32, lanes: bytes / 4 }, meaning: None });
    // The finalizer loads the arguments from the first one on, so one must stand at their very start.
    let implicit = [
        (InputKind::PrivateBase, PayloadKind::PrivateBaseStateless),
        (InputKind::PrintBuffer, PayloadKind::PrintfBuffer),
        (InputKind::LocalSize, PayloadKind::LocalSize),
        (InputKind::GroupCount, PayloadKind::GroupCount),
    ];
    let wanted = implicit.into_iter().filter(|&(kind, _)| kind == InputKind::PrivateBase || kernel.takes(kind));
    let add = |meaning: (InputKind, _)| {
        let (ty, lanes) = meaning.0.shape().expect("an implicit input");
        Added { ty: ParameterType::Value { bits: 8 * ty.bytes(), lanes }, meaning: Some(meaning) }
    };
    padding.into_iter().chain(wanted.map(add)).collect()
}

/// Debian 12's finalizer lets no two inputs overlap, and Intel's compiler has one in the second register of the ids.
pub(crate) fn is_refused_for_ids(job: &Job, log: &str) -> bool {
    let has_many_ids = |kernel: &Kernel| {
        kernel.attributes.work_item_lanes.is_some() && kernel.per_thread_bytes(job.device) > job.device.grf_bytes
    };
    log.contains("intersects with") && job.program.kernels.iter().any(has_many_ids)
}

/// Makes what Intel's compiler has said of the wrapper true of `kernel`.
pub(crate) fn describe(kernel: &Kernel, device: &Device, info: &mut KernelInfo, declared: Option<&mut KernelMiscInfo>) {
    let Some(lanes) = kernel.attributes.work_item_lanes else { return };
    let (added, id_bytes) = (added_arguments(kernel, device), kernel.per_thread_bytes(device));
    let own_index = |index: &mut u32| index.checked_sub(added.len() as u32).map(|own| *index = own).is_some();
    info.payload_arguments.retain_mut(|argument| {
        let Some(index) = &mut argument.arg_index else { return false };
        argument.offset = argument.offset.saturating_sub(id_bytes - device.grf_bytes);
        let Some(Added { meaning, .. }) = added.get(*index as usize) else { return own_index(index) };
        meaning.as_ref().map(|(_, kind)| (argument.arg_type, argument.arg_index) = (kind.clone(), None)).is_some()
    });
    info.binding_table_indices.retain_mut(|binding| own_index(&mut binding.arg_index));
    declared.into_iter().for_each(|declared| declared.args_info.retain_mut(|argument| own_index(&mut argument.index)));

    let mut ids = PerThreadArgument::default();
    (ids.arg_type, ids.size) = (PayloadKind::LocalId, id_bytes);
    info.per_thread_payload_arguments = vec![ids];
    info.per_thread_memory_buffers.retain(|buffer| buffer.kind != MemoryKind::Global);
    if kernel.takes(InputKind::PrivateBase) {
        let mut private = ThreadMemory::default();
        (private.kind, private.usage, private.size) =
            (MemoryKind::Global, MemoryUsage::PrivateSpace, private_array_bytes(kernel));
        info.per_thread_memory_buffers.push(private);
    }

    let (needs, source) = (&mut info.execution_env, &mut info.user_attributes);
    needs.simd_size = lanes;
    [needs.required_work_group_size, source.reqd_work_group_size] = [kernel.attributes.group_size; 2];
    // Otherwise the hardware may deal the work-items out along y first.
    [needs.work_group_walk_order_dimensions, source.intel_reqd_workgroup_walk_order] = [Some([0, 1, 2]); 2];
}
