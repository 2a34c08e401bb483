; One kernel stores function pointers, and another calls them. The functions use the thread's id, SLM and a barrier.
@shared = internal addrspace(3) global [4 x i32] undef

declare <3 x i32> @llvm.genx.local.id.v3i32()
declare void @llvm.genx.barrier()

define internal i32 @own_id() noinline {
  %ids = call <3 x i32> @llvm.genx.local.id.v3i32()
  %id = extractelement <3 x i32> %ids, i32 0
  ret i32 %id
}

define internal i32 @twice(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define internal i32 @"neighbour.s"(i32 %x) {
  %id = call i32 @own_id()
  %own = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  store i32 %x, ptr addrspace(3) %own
  fence syncscope("workgroup") seq_cst
  call void @llvm.genx.barrier()
  %other_id = xor i32 %id, 1
  %other = getelementptr i32, ptr addrspace(3) @shared, i32 %other_id
  %r = load i32, ptr addrspace(3) %other
  ret i32 %r
}

define spir_kernel void @fill(ptr addrspace(1) align 64 %table) {
  store <2 x ptr> <ptr @twice, ptr @"neighbour.s">, ptr addrspace(1) %table
  ret void
}

define spir_kernel void @apply(ptr addrspace(1) align 64 %table, i32 %which, ptr addrspace(1) align 64 %data) {
  %id = call i32 @own_id()
  %entry = getelementptr ptr, ptr addrspace(1) %table, i32 %which
  %function = load ptr, ptr addrspace(1) %entry
  %place = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %x = load i32, ptr addrspace(1) %place
  %y = call i32 %function(i32 %x)
  store i32 %y, ptr addrspace(1) %place
  ret void
}
