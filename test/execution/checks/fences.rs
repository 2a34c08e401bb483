//! Barriers and flags that lack the right fence.

use genx_driver::FindingKind::Race;

use super::Subject;
use crate::harness::*;

/// Two threads swap dwords through a `space` of LLVM's, with `between` between the store and the load.
fn swap(space: u32, between: &str) -> Subject {
    let base = if space == 3 { "@tile" } else { "%data" };
    let body = format!(
        "%ids = call <3 x i32> @llvm.genx.local.id.v3i32()\n%id = extractelement <3 x i32> %ids, i32 0
        %next = xor i32 %id, 1\n%own = getelementptr i32, P {base}, i32 %id\n%other = getelementptr i32, P {base}, i32 %next
        store i32 %next, P %own\n{between}\n%x = load i32, P %other ; here
        %out = getelementptr [8 x i32], ptr addrspace(1) %data, i32 1, i32 %id\nstore i32 %x, ptr addrspace(1) %out"
    );
    let rest = "@tile = addrspace(3) global [2 x i32] undef\ndeclare <3 x i32> @llvm.genx.local.id.v3i32()
        declare void @llvm.genx.barrier()\ndeclare void @__spirv_ControlBarrier(i32, i32, i32)";
    Subject::llvm(&body.replace(" P ", &format!(" ptr addrspace({space}) ")), rest).threads(2)
}

#[test]
fn a_barrier_needs_a_fence_on_the_memory_that_it_orders() {
    let barrier = |semantics: u32| format!("call void @__spirv_ControlBarrier(i32 2, i32 2, i32 {semantics})");
    for (space, own, other, text) in [(3, 0x110, 0x210, "no fence on shared"), (1, 0x210, 0x110, "no fence on global")]
    {
        swap(space, "call void @llvm.genx.barrier()").finds(0, Race, text);
        swap(space, "fence syncscope(\"workgroup\") release\ncall void @llvm.genx.barrier()").is_clean(0);
        swap(space, &barrier(own)).is_clean(0);
        swap(space, &barrier(other)).finds(0, Race, text);
    }
}

#[test]
fn a_flag_between_groups_needs_fences_that_reach_them() {
    let races = |release: &str, acquire: &str| {
        let body = format!(
            "%group = call i32 @llvm.genx.group.id.x()\n%flag = getelementptr i32, ptr addrspace(1) %data, i32 9
            %is_first = icmp eq i32 %group, 0\nbr i1 %is_first, label %give, label %take
            give:\nstore i32 5, ptr addrspace(1) %data\nstore atomic i32 1, ptr addrspace(1) %flag {release}, align 4\nret void
            take:\n%seen = load atomic i32, ptr addrspace(1) %flag {acquire}, align 4
            %waits = icmp ne i32 %seen, 1\nbr i1 %waits, label %take, label %read
            read:\n%x = load i32, ptr addrspace(1) %data\nstore atomic i32 %x, ptr addrspace(1) %flag monotonic, align 4"
        );
        let kernels = Subject::llvm(&body, "declare i32 @llvm.genx.group.id.x()").kernels.into_iter();
        kernels.map(|kernel| kernel.groups([2, 1, 1]).findings(&Subject::arguments(0)).len()).collect::<Vec<_>>()
    };
    assert_eq!(races("release", "acquire"), [0; 3]);
    assert_eq!(races("syncscope(\"workgroup\") release", "acquire"), [1; 3]);
    assert_eq!(races("release", "syncscope(\"workgroup\") acquire"), [1; 3]);
    assert_eq!(races("release", "monotonic"), [1; 3]);
}

#[test]
fn an_xegpu_fence_orders_the_memory_that_it_names() {
    let races = |memory| {
        let source = format!(
            "gpu.module @m {{ gpu.func @k(%data: memref<2xindex>) workgroup(%tile: memref<2xindex, 3>) kernel {{
            %id = gpu.thread_id x\n%c1 = arith.constant 1 : index\n%next = arith.xori %id, %c1 : index
            memref.store %id, %tile[%id] : memref<2xindex, 3>
            xegpu.fence memory_kind = {memory}, fence_scope = workgroup\ngenx.barrier
            %x = memref.load %tile[%next] : memref<2xindex, 3>
            memref.store %x, %data[%id] : memref<2xindex>\ngpu.return }} }}"
        );
        compile(&source, device("pvc")).threads([2, 1, 1]).findings(&[zeros::<u64>(2)]).len()
    };
    assert_eq!([races("slm"), races("global")], [0, 1]);
}
