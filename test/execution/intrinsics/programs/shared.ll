; Each thread reads what its neighbour wrote, in the last bytes that are reserved.
define dllexport spir_kernel void @k0(i32 addrspace(1)* %memory, <16 x i32> addrspace(1)* %in, <16 x i32> addrspace(1)* %out) "VCFunction" "VCSLMSize"="0" {
  call void @llvm.genx.slm.init(i32 2048)
  %ids = call <3 x i32> @llvm.genx.local.id.v3i32()
  %id = extractelement <3 x i32> %ids, i32 0
  %from = getelementptr <16 x i32>, <16 x i32> addrspace(1)* %in, i32 %id
  %x = load <16 x i32>, <16 x i32> addrspace(1)* %from
  %owords = mul i32 %id, 4
  %own = sub i32 124, %owords
  call void @llvm.genx.oword.st.v16i32(i32 254, i32 %own, <16 x i32> %x)
  call void @llvm.genx.fence(i8 33)
  call void @llvm.genx.barrier()
  %other = xor i32 %own, 4
  %r = call <16 x i32> @llvm.genx.oword.ld.v16i32(i32 0, i32 254, i32 %other)
  %to = getelementptr <16 x i32>, <16 x i32> addrspace(1)* %out, i32 %id
  store <16 x i32> %r, <16 x i32> addrspace(1)* %to
  ret void
}

declare void @llvm.genx.slm.init(i32)
declare <3 x i32> @llvm.genx.local.id.v3i32()
declare void @llvm.genx.oword.st.v16i32(i32, i32, <16 x i32>)
declare void @llvm.genx.fence(i8)
declare void @llvm.genx.barrier()
declare <16 x i32> @llvm.genx.oword.ld.v16i32(i32, i32, i32)
