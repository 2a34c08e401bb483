; RUN: genx-opt --genx-import --mlir-print-debuginfo --mlir-print-local-scope %s | FileCheck %s
; RUN: llvm-as %s -o %t.bc && genx-opt --genx-import %t.bc | FileCheck %s --check-prefix=BITCODE

; BITCODE: @listed(
; BITCODE: @marked(

; CHECK-LABEL: func.func public @listed(
; CHECK-SAME: role = pointer, align = 16>
; CHECK-SAME: genx.slm_bytes = 128
define void @listed(float addrspace(1)* align 16 "genx.owned"="kind=rt_sync_stack, bytes=32, l1=write_back" %p) {
  ; CHECK: genx.own %arg0 <kind = rt_sync_stack, bytes = 32, l1 = write_back>
  ; CHECK: genx.load <global, align 4, volatile = true> {{.*}}kernels.ll":[[#@LINE+1]]:3
  %x = load volatile float, float addrspace(1)* %p
  ; CHECK: genx.fmul {{.*}} fastmath<nnan,contract> {{.*}}kernels.ll":[[#@LINE+1]]:3
  %y = fmul contract nnan float %x, %x
  ; The parser replaces this outdated form of the call.
  ; CHECK: genx.load <global, align 8> {{.*}}kernels.ll":[[#@LINE+1]]:3
  %v = call <2 x float> @llvm.masked.load.v2f32.p1v2f32(<2 x float> addrspace(1)* %p, i32 8,
                                                        <2 x i1> <i1 1, i1 0>, <2 x float> undef)
  ; CHECK: genx.fence group {{.*}}kernels.ll":[[#@LINE+3]]:3
  ; CHECK-NEXT: genx.atomic fadd global
  ; CHECK-NOT: genx.fence
  %old = atomicrmw fadd float addrspace(1)* %p, float %y syncscope("workgroup") release
  ret void
}

; CHECK-NOT: @unused
define void @unused() {
  call void @unused()
  ret void
}

; CHECK-LABEL: @marked(
define void @marked(i32 %x) "CMGenxMain" !dbg !4 {
  ; CHECK: genx.add {{.*}}"kernel.cpp":12:7
  %y = add i32 %x, %x, !dbg !5
  ; CHECK: genx.mul {{.*}}"kernel.cpp":12:7
  %z = mul i32 %x, %y
  ret void
}

declare <2 x float> @llvm.masked.load.v2f32.p1v2f32(<2 x float> addrspace(1)*, i32, <2 x i1>, <2 x float>)

!genx.kernels = !{!0}
!0 = !{void (float addrspace(1)*)* @listed, !"listed", !{i32 0}, i32 128, i32 0, !{i32 0}, !{!"svmptr_t"}}

!llvm.module.flags = !{!1}
!llvm.dbg.cu = !{!2}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DICompileUnit(language: DW_LANG_C, file: !3, emissionKind: FullDebug)
!3 = !DIFile(filename: "kernel.cpp", directory: "")
!4 = distinct !DISubprogram(name: "marked", file: !3, line: 10, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !2)
!5 = !DILocation(line: 12, column: 7, scope: !4)
