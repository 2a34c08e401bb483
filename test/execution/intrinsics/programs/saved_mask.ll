define dllexport spir_kernel void @k0(i32 addrspace(1)* %memory, <16 x i32> addrspace(1)* %in, <16 x i32> addrspace(1)* %out) "VCFunction" "VCSLMSize"="0" {
entry:
  %x = load <16 x i32>, <16 x i32> addrspace(1)* %in
  %low = trunc <16 x i32> %x to <16 x i1>
  %goto = call { <32 x i1>, <16 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v16i1(<32 x i1> bitcast (i32 -1 to <32 x i1>), <16 x i1> zeroinitializer, <16 x i1> %low)
  %odd = extractvalue { <32 x i1>, <16 x i1>, i1 } %goto, 0
  %waiting = extractvalue { <32 x i1>, <16 x i1>, i1 } %goto, 1
  %none = extractvalue { <32 x i1>, <16 x i1>, i1 } %goto, 2
  br i1 %none, label %end, label %then
then:
  %saved = call i32 @llvm.genx.simdcf.savemask.v32i1(<32 x i1> %odd)
  %all = call <32 x i1> @llvm.genx.simdcf.unmask.v32i1(i32 %saved, i32 -1)
  %each = shufflevector <32 x i1> %all, <32 x i1> undef, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
  %square = mul <16 x i32> %x, %x
  %squared = select <16 x i1> %each, <16 x i32> %square, <16 x i32> %x
  %last = call <32 x i1> @llvm.genx.simdcf.remask.v32i1(<32 x i1> %all, i32 %saved)
  %on = shufflevector <32 x i1> %last, <32 x i1> undef, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
  %negated = sub <16 x i32> zeroinitializer, %x
  %merged = select <16 x i1> %on, <16 x i32> %negated, <16 x i32> %squared
  br label %end
end:
  %r = phi <16 x i32> [%x, %entry], [%merged, %then]
  %mask = phi <32 x i1> [%odd, %entry], [%last, %then]
  %join = call { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v16i1(<32 x i1> %mask, <16 x i1> %waiting)
  store <16 x i32> %r, <16 x i32> addrspace(1)* %out
  ret void
}

declare { <32 x i1>, <16 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v16i1(<32 x i1>, <16 x i1>, <16 x i1>)
declare { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v16i1(<32 x i1>, <16 x i1>)
declare i32 @llvm.genx.simdcf.savemask.v32i1(<32 x i1>)
declare <32 x i1> @llvm.genx.simdcf.unmask.v32i1(i32, i32)
declare <32 x i1> @llvm.genx.simdcf.remask.v32i1(<32 x i1>, i32)
