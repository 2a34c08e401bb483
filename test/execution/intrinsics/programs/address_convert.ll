%intel.buffer_rw_t = type opaque

define dllexport spir_kernel void @k0(%intel.buffer_rw_t addrspace(1)* "VCArgumentKind"="2" "VCArgumentDesc"="buffer_t read_write" %memory, i32 addrspace(1)* %in, <16 x i32> addrspace(1)* %out) "VCFunction" "VCSLMSize"="0" {
  %surface = call i32 @llvm.genx.address.convert.i32.p1intel.buffer_rw_t(%intel.buffer_rw_t addrspace(1)* %memory)
  %r = call <16 x i32> @llvm.genx.oword.ld.v16i32(i32 0, i32 %surface, i32 1)
  store <16 x i32> %r, <16 x i32> addrspace(1)* %out
  ret void
}

declare i32 @llvm.genx.address.convert.i32.p1intel.buffer_rw_t(%intel.buffer_rw_t addrspace(1)*)
declare <16 x i32> @llvm.genx.oword.ld.v16i32(i32, i32, i32)
