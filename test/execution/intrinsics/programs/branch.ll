define dllexport spir_kernel void @k0(i32 addrspace(1)* %memory, <16 x i32> addrspace(1)* %in, <16 x i32> addrspace(1)* %out) "VCFunction" "VCSLMSize"="0" {
  %variable = alloca <16 x i32>
  %x = load <16 x i32>, <16 x i32> addrspace(1)* %in
  %low = trunc <16 x i32> %x to <16 x i1>
  store <16 x i32> %x, <16 x i32>* %variable
  %any = call i1 @llvm.genx.simdcf.any.v16i1(<16 x i1> %low)
  br i1 %any, label %odd, label %end
odd:
  %gated = call <16 x i32> @llvm.genx.simdcf.predicate.v16i32(<16 x i32> %x, <16 x i32> zeroinitializer)
  %whole = bitcast <16 x i32> %gated to <8 x i64>
  %to = bitcast i32 addrspace(1)* %memory to i64 addrspace(1)*
  %pair = extractelement <8 x i64> %whole, i32 0
  store i64 %pair, i64 addrspace(1)* %to
  %square = mul <16 x i32> %x, %x
  store <16 x i32> %square, <16 x i32>* %variable
  br label %end
end:
  %r = load <16 x i32>, <16 x i32>* %variable
  store <16 x i32> %r, <16 x i32> addrspace(1)* %out
  ret void
}

declare i1 @llvm.genx.simdcf.any.v16i1(<16 x i1>)
declare <16 x i32> @llvm.genx.simdcf.predicate.v16i32(<16 x i32>, <16 x i32>)
