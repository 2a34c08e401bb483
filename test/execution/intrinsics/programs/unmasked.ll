define dllexport spir_kernel void @k0(i32 addrspace(1)* %memory, <16 x i32> addrspace(1)* %in, <16 x i32> addrspace(1)* %out) "VCFunction" "VCSLMSize"="0" {
  %variable = alloca <16 x i32>
  %x = load <16 x i32>, <16 x i32> addrspace(1)* %in
  %low = trunc <16 x i32> %x to <16 x i1>
  store <16 x i32> %x, <16 x i32>* %variable
  %any = call i1 @llvm.genx.simdcf.any.v16i1(<16 x i1> %low)
  br i1 %any, label %odd, label %end
odd:
  %saved = call i32 @llvm.genx.unmask.begin()
  %square = mul <16 x i32> %x, %x
  store <16 x i32> %square, <16 x i32>* %variable
  call void @llvm.genx.unmask.end(i32 %saved)
  %negated = sub <16 x i32> zeroinitializer, %x
  store <16 x i32> %negated, <16 x i32>* %variable
  br label %end
end:
  %r = load <16 x i32>, <16 x i32>* %variable
  store <16 x i32> %r, <16 x i32> addrspace(1)* %out
  ret void
}

declare i1 @llvm.genx.simdcf.any.v16i1(<16 x i1>)
declare i32 @llvm.genx.unmask.begin()
declare void @llvm.genx.unmask.end(i32)
