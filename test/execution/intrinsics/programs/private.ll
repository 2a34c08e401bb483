define dllexport spir_kernel void @k0(i32 addrspace(1)* %memory, <16 x i32> addrspace(1)* %in, <16 x i32> addrspace(1)* %out) "VCFunction" "VCSLMSize"="0" {
  %array = alloca <16 x i32>
  %x = load <16 x i32>, <16 x i32> addrspace(1)* %in
  %low = trunc <16 x i32> %x to <16 x i1>
  store <16 x i32> %x, <16 x i32>* %array
  %first = bitcast <16 x i32>* %array to i32*
  %square = mul <16 x i32> %x, %x
  call void @llvm.genx.scatter.private.v16i1.p0i32.v16i32.v16i32(<16 x i1> %low, i32* %first, <16 x i32> %x, <16 x i32> %square)
  %r = call <16 x i32> @llvm.genx.gather.private.v16i32.v16i1.p0i32.v16i32(<16 x i1> %low, i32* %first, <16 x i32> %x, <16 x i32> %x)
  store <16 x i32> %r, <16 x i32> addrspace(1)* %out
  ret void
}

declare void @llvm.genx.scatter.private.v16i1.p0i32.v16i32.v16i32(<16 x i1>, i32*, <16 x i32>, <16 x i32>)
declare <16 x i32> @llvm.genx.gather.private.v16i32.v16i1.p0i32.v16i32(<16 x i1>, i32*, <16 x i32>, <16 x i32>)
