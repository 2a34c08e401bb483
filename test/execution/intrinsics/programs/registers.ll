; Intel's compiler writes a register only as a region of what it read from it.
define dllexport spir_kernel void @k0(i32 addrspace(1)* %memory, i32 addrspace(1)* %in, <4 x i32> addrspace(1)* %out) "VCFunction" "VCSLMSize"="0" {
  %x = load i32, i32 addrspace(1)* %memory
  %y = load i32, i32 addrspace(1)* %in
  %old = call <4 x i32> @llvm.genx.read.predef.reg.v4i32.v4i32(i32 13, <4 x i32> undef)
  %new = call <4 x i32> @llvm.genx.wrregioni.v4i32.i32.i16.i1(<4 x i32> %old, i32 %y, i32 0, i32 1, i32 0, i16 4, i32 undef, i1 true)
  %written = call <4 x i32> @llvm.genx.write.predef.reg.v4i32.v4i32(i32 13, <4 x i32> %new)
  call void @llvm.genx.set.sr0.2(i32 %x)
  %state = call <4 x i32> @llvm.genx.sr0.v4i32()
  store <4 x i32> %state, <4 x i32> addrspace(1)* %out
  ret void
}

declare <4 x i32> @llvm.genx.read.predef.reg.v4i32.v4i32(i32, <4 x i32>)
declare <4 x i32> @llvm.genx.wrregioni.v4i32.i32.i16.i1(<4 x i32>, i32, i32, i32, i32, i16, i32, i1)
declare <4 x i32> @llvm.genx.write.predef.reg.v4i32.v4i32(i32, <4 x i32>)
declare void @llvm.genx.set.sr0.2(i32)
declare <4 x i32> @llvm.genx.sr0.v4i32()
