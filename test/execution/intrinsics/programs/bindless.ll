@llvm.vc.predef.var.bss = external global i32 "VCPredefinedVariable"

define dllexport spir_kernel void @k0(i32 %memory, <16 x i32> addrspace(1)* %in, <16 x i32> addrspace(1)* %out) "VCFunction" "VCSLMSize"="0" {
  call void @llvm.genx.write.predef.surface.p0i32(i32* @llvm.vc.predef.var.bss, i32 %memory)
  %r = call <16 x i32> @llvm.genx.oword.ld.predef.surface.v16i32.p0i32(i32 0, i32* @llvm.vc.predef.var.bss, i32 1)
  store <16 x i32> %r, <16 x i32> addrspace(1)* %out
  ret void
}

declare void @llvm.genx.write.predef.surface.p0i32(i32*, i32)
declare <16 x i32> @llvm.genx.oword.ld.predef.surface.v16i32.p0i32(i32, i32*, i32)
