define dllexport spir_kernel void @k0(i32 addrspace(1)* %memory, i64 "VCArgumentIOKind"="3" %first, i64 "VCArgumentIOKind"="3" %second) "VCFunction" "VCSLMSize"="0" {
  call void @llvm.genx.output.1.i64(i64 %second)
  call void (...) @llvm.genx.output(i64 %first)
  ret void
}

declare void @llvm.genx.output.1.i64(i64)
declare void @llvm.genx.output(...)
