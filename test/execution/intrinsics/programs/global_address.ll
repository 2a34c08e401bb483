@primes = addrspace(1) global [4 x i32] [i32 2, i32 3, i32 5, i32 7], align 16

define dllexport spir_kernel void @k0(i32 addrspace(1)* %memory, i32 addrspace(1)* %in, <4 x i32> addrspace(1)* %out) "VCFunction" "VCSLMSize"="0" {
  %address = call i64 @llvm.genx.gaddr.i64.p1a4i32([4 x i32] addrspace(1)* @primes)
  %r = call <4 x i32> @llvm.genx.svm.block.ld.v4i32.i64(i64 %address)
  store <4 x i32> %r, <4 x i32> addrspace(1)* %out
  ret void
}

declare i64 @llvm.genx.gaddr.i64.p1a4i32([4 x i32] addrspace(1)*)
declare <4 x i32> @llvm.genx.svm.block.ld.v4i32.i64(i64)
