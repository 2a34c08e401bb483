; C (f32) += A B (f16), square and row-major. A group is one thread, which makes an 8x16 tile with one dpas a step.
target datalayout = "e-p:64:64-p3:32:32-i64:64-n8:16:32:64"
target triple = "spir64-unknown-unknown"

define dllexport spir_kernel void @gemm(i64 %a, i64 %b, i64 %c, i32 %size) #0 {
entry:
  %group.x = call i32 @llvm.genx.group.id.x()
  %group.y = call i32 @llvm.genx.group.id.y()
  %row = mul i32 %group.x, 8
  %column = mul i32 %group.y, 16
  %last.row = sub i32 %size, 1
  %half.bytes = mul i32 %size, 2
  %last.half = sub i32 %half.bytes, 1
  %float.bytes = mul i32 %size, 4
  %last.float = sub i32 %float.bytes, 1
  %start = call <128 x float> @llvm.genx.lsc.load2d.stateless.v128f32.v1i1.i64(<1 x i1> <i1 true>, i8 0, i8 0, i8 3, i8 1, i8 1, i16 16, i16 8, i8 0, i64 %c, i32 %last.float, i32 %last.row, i32 %last.float, i32 %column, i32 %row)
  br label %step

step:
  %k = phi i32 [ 0, %entry ], [ %next, %step ]
  %sum = phi <128 x float> [ %start, %entry ], [ %new.sum, %step ]
  %a.tile = call <128 x i16> @llvm.genx.lsc.load2d.stateless.v128i16.v1i1.i64(<1 x i1> <i1 true>, i8 0, i8 0, i8 2, i8 1, i8 1, i16 16, i16 8, i8 0, i64 %a, i32 %last.half, i32 %last.row, i32 %last.half, i32 %k, i32 %row)
  %b.tile = call <256 x i16> @llvm.genx.lsc.load2d.stateless.v256i16.v1i1.i64(<1 x i1> <i1 true>, i8 0, i8 0, i8 2, i8 1, i8 1, i16 16, i16 16, i8 1, i64 %b, i32 %last.half, i32 %last.row, i32 %last.half, i32 %column, i32 %k)
  %a.dwords = bitcast <128 x i16> %a.tile to <64 x i32>
  %b.dwords = bitcast <256 x i16> %b.tile to <128 x i32>
  %new.sum = call <128 x float> @llvm.genx.dpas2.v128f32.v128f32.v128i32.v64i32(<128 x float> %sum, <128 x i32> %b.dwords, <64 x i32> %a.dwords, i32 10, i32 10, i32 8, i32 8, i32 0, i32 0)
  %next = add i32 %k, 16
  %more = icmp ult i32 %next, %size
  br i1 %more, label %step, label %done

done:
  call void @llvm.genx.lsc.store2d.stateless.v1i1.i64.v128f32(<1 x i1> <i1 true>, i8 0, i8 0, i8 3, i8 1, i8 1, i16 16, i16 8, i8 0, i64 %c, i32 %last.float, i32 %last.row, i32 %last.float, i32 %column, i32 %row, <128 x float> %new.sum)
  ret void
}

declare i32 @llvm.genx.group.id.x()
declare i32 @llvm.genx.group.id.y()
declare <128 x float> @llvm.genx.lsc.load2d.stateless.v128f32.v1i1.i64(<1 x i1>, i8, i8, i8, i8, i8, i16, i16, i8, i64, i32, i32, i32, i32, i32)
declare <128 x i16> @llvm.genx.lsc.load2d.stateless.v128i16.v1i1.i64(<1 x i1>, i8, i8, i8, i8, i8, i16, i16, i8, i64, i32, i32, i32, i32, i32)
declare <256 x i16> @llvm.genx.lsc.load2d.stateless.v256i16.v1i1.i64(<1 x i1>, i8, i8, i8, i8, i8, i16, i16, i8, i64, i32, i32, i32, i32, i32)
declare <128 x float> @llvm.genx.dpas2.v128f32.v128f32.v128i32.v64i32(<128 x float>, <128 x i32>, <64 x i32>, i32, i32, i32, i32, i32, i32)
declare void @llvm.genx.lsc.store2d.stateless.v1i1.i64.v128f32(<1 x i1>, i8, i8, i8, i8, i8, i16, i16, i8, i64, i32, i32, i32, i32, i32, <128 x float>)

attributes #0 = { nounwind "VCFunction" }
