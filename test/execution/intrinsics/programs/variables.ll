@kept = internal global <16 x i32> zeroinitializer, align 64 "VCGlobalVariable" "VCVolatile" "genx_volatile"

define dllexport spir_kernel void @k0(i32 addrspace(1)* %memory, <16 x i32> addrspace(1)* %in, <16 x i32> addrspace(1)* %out) "VCFunction" "VCSLMSize"="0" {
  %own = alloca <16 x i32>
  %x = load <16 x i32>, <16 x i32> addrspace(1)* %in
  call void @llvm.genx.vstore.v16i32.p0v16i32(<16 x i32> %x, <16 x i32>* @kept)
  %y = call <16 x i32> @llvm.genx.vload.v16i32.p0v16i32(<16 x i32>* @kept)
  %square = mul <16 x i32> %y, %y
  call void @llvm.genx.vstore.v16i32.p0v16i32(<16 x i32> %square, <16 x i32>* %own)
  %r = call <16 x i32> @llvm.genx.vload.v16i32.p0v16i32(<16 x i32>* %own)
  store <16 x i32> %r, <16 x i32> addrspace(1)* %out
  ret void
}

declare void @llvm.genx.vstore.v16i32.p0v16i32(<16 x i32>, <16 x i32>*)
declare <16 x i32> @llvm.genx.vload.v16i32.p0v16i32(<16 x i32>*)
