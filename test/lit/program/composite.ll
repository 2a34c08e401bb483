; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: genx-translate %s --device tgllp --cm-runtime -o fc.visaasm && FileCheck %s < fc.visaasm
; RUN: GenX_IR fc.visaasm -platform TGLLP -output && grep call first.asm
; RUN: genx-translate %s --device dg2 -o dg2.visaasm && GenX_IR dg2.visaasm -platform DG2 -enableHalfLSC
; RUN: genx-opt %s --genx-import | genx-translate - --device tgllp --cm-runtime | FileCheck %s

; RUN: not genx-translate %s --device dg2 --emit spirv 2>&1 | FileCheck %s --check-prefix=SPIRV
; SPIRV: composite.ll:{{.*}} error: kernel 'first' is a part of a fast composite, which only vISA can carry

; RUN: sed 's/"256"$/"64"/' %s | not genx-translate - --device tgllp --cm-runtime 2>&1 | FileCheck %s --check-prefix=OVERLAP
; OVERLAP: error: a byte offset does not suit kernel 'first': {{.*}} overlaps

; RUN: sed 's/^  ; then //' %s | not genx-translate - --device tgllp 2>&1 | FileCheck %s --check-prefix=LATE
; LATE: error: `second`: a call of a callable kernel must come right before the kernel's return

; RUN: not genx-run %s --device tgllp --kernel first --arg i16:1 --arg i32:1,2,3,4,5,6,7,8 --arg i32:1 2>&1 \
; RUN:   | FileCheck %s --check-prefix=SIMULATOR
; SIMULATOR: error: the simulator does not link fast composites, in `fccall (M1_NM, 1) second`

@layer = internal global <4 x i32> undef "genx_volatile" "genx_byte_offset"="256"
declare void @llvm.genx.output.1.v8i32(<8 x i32>)
declare void @llvm.genx.output.1.i32(i32)

; CHECK-LABEL: .kernel "first"
; CHECK: .decl [[PIXELS:.*]] v_type=G type=ud num_elts=8 {{.*}} attrs={Input_Output}
; CHECK: .decl RetIP v_type=G type=uq num_elts=1 align=qword attrs={Input_Output}
; CHECK-NEXT: .input {{.*}} offset=32 size=2
; CHECK-NEXT: .input [[PIXELS]] offset=64 size=32
; CHECK-NEXT: .input {{.*}} offset=96 size=4
; CHECK-NEXT: .implicit_UNDEFINED_16 [[LAYER:.*]] offset=256 size=16
; CHECK-NEXT: .implicit_UNDEFINED_16 RetIP offset=4088 size=8
; CHECK: .kernel_attr Composable
; CHECK-NEXT: .kernel_attr Caller
; CHECK-NEXT: .kernel_attr Entry
; CHECK: mov (M1_NM, 8) [[PIXELS]](0,0)<1>
; CHECK: mov (M1_NM, 4) [[LAYER]](0,0)<1>
; CHECK: fccall (M1_NM, 1) second
; CHECK-NOT: mov
; CHECK: ret
define spir_kernel void @first(i16 "VCArgumentIOKind"="1" %mode, <8 x i32> "VCArgumentIOKind"="3" %pixels,
                               i32 "VCArgumentIOKind"="2" %status) "CMEntry" {
  %old = load <4 x i32>, ptr @layer
  %new = add <4 x i32> %old, splat (i32 1)
  store <4 x i32> %new, ptr @layer
  %bright = shl <8 x i32> %pixels, splat (i32 1)
  call spir_func void @second(i16 %mode, <8 x i32> %bright, i32 0)
  ; then store <4 x i32> %old, ptr @layer
  br label %end
end:
  call void @llvm.genx.output.1.v8i32(<8 x i32> %pixels)
  call void @llvm.genx.output.1.i32(i32 0)
  ret void
}

; CHECK-LABEL: .kernel "second"
; CHECK: .decl [[MODE:.*]] v_type=G type=uw num_elts=1 align=word attrs={Input}
; CHECK: .decl [[STATUS:.*]] v_type=G type=ud num_elts=1 align=dword attrs={Output}
; CHECK: .input [[MODE]] offset=32 size=2
; CHECK-NEXT: .input {{.*}} offset=64 size=32
; CHECK-NEXT: .input [[STATUS]] offset=96 size=4
; CHECK-NEXT: .implicit_UNDEFINED_16 RetIP offset=4088 size=8
; CHECK: .kernel_attr Callable
; CHECK: mov (M1_NM, 1) [[STATUS]](0,0)<1>
define spir_func void @second(i16 "VCArgumentIOKind"="1" %mode, <8 x i32> "VCArgumentIOKind"="3" %pixels,
                              i32 "VCArgumentIOKind"="2" %status) "CMGenxMain" "CMCallable" {
  %wide = zext i16 %mode to i32
  call void @llvm.genx.output.1.v8i32(<8 x i32> %pixels)
  call void @llvm.genx.output.1.i32(i32 %wide)
  ret void
}
