define internal spir_func <8 x i32> @each(<8 x i32> %all) "VCFunction" "VCSIMTCall"="8" {
  %lane = call i32 @llvm.genx.lane.id()
  %own = extractelement <8 x i32> %all, i32 %lane
  %product = mul i32 %own, %lane
  %r = insertelement <8 x i32> undef, i32 %product, i32 %lane
  ret <8 x i32> %r
}

define dllexport spir_kernel void @k0(i32 addrspace(1)* %memory, <8 x i32> addrspace(1)* %in, <8 x i32> addrspace(1)* %out) "VCFunction" "VCSLMSize"="0" {
  %x = load <8 x i32>, <8 x i32> addrspace(1)* %in
  %r = call spir_func <8 x i32> @each(<8 x i32> %x)
  store <8 x i32> %r, <8 x i32> addrspace(1)* %out
  ret void
}

declare i32 @llvm.genx.lane.id()
