define internal spir_func <16 x i32> @square(<16 x i32> %x) noinline "VCFunction" "VCStackCall" {
  %r = mul <16 x i32> %x, %x
  ret <16 x i32> %r
}

define dllexport spir_kernel void @k0(i32 addrspace(1)* %memory, <16 x i32> addrspace(1)* %in, <16 x i32> addrspace(1)* %out) "VCFunction" "VCSLMSize"="0" {
  %x = load <16 x i32>, <16 x i32> addrspace(1)* %in
  %address = call i64 @llvm.genx.faddr.p0f_v16i32v16i32f(<16 x i32> (<16 x i32>)* @square)
  %function = inttoptr i64 %address to <16 x i32> (<16 x i32>)*
  %r = call spir_func <16 x i32> %function(<16 x i32> %x)
  store <16 x i32> %r, <16 x i32> addrspace(1)* %out
  ret void
}

declare i64 @llvm.genx.faddr.p0f_v16i32v16i32f(<16 x i32> (<16 x i32>)*)
