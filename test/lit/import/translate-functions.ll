; RUN: genx-opt %s --genx-translate-functions | FileCheck %s
; RUN: genx-opt %s --genx-translate-kernels | FileCheck %s --check-prefix=WHOLE --implicit-check-not=genx.call

; What is half imported is not imported again.
; RUN: genx-opt %s --genx-translate-functions | not genx-translate - --device pvc 2>&1 | FileCheck %s --check-prefix=AGAIN
; AGAIN: error: `genx.implicit` is not supported: it is left by `genx-translate-functions`

; CHECK-LABEL: func.func public @k(
; CHECK: genx.implicit @"[[COUNTER:counter#[0-9]+]]" : i64
; CHECK: genx.call @"[[BY_TWO:scale#[0-9]+]]"
; CHECK: genx.call @"[[BY_TWO]]"
; CHECK: genx.call @"[[BY_ANY:scale#[0-9]+]]"
; CHECK: %[[SOME:.*]] = genx.diverge %{{.*}} {genx.frame = 0 : i32} : vector<8xi1>
; CHECK: cf.cond_br %[[SOME]]
; CHECK: genx.store {{.*}} {genx.frame = 0 : i32}
; CHECK: genx.trap
; CHECK-NEXT: return

; WHOLE: genx.alloca
; WHOLE-COUNT-3: genx.mul
; WHOLE: genx.store {{.*}} if
define spir_kernel void @k(i32 %x, <8 x i32> %v, ptr addrspace(1) %out) {
  %a = call i32 @scale(i32 %x, i32 2)
  %b = call i32 @scale(i32 %a, i32 2)
  %c = call i32 @scale(i32 %b, i32 %x)
  store i32 %c, ptr @counter
  %negative = icmp slt <8 x i32> %v, zeroinitializer
  %some = call i1 @llvm.genx.simdcf.any.v8i1(<8 x i1> %negative)
  br i1 %some, label %then, label %end
then:
  store <8 x i32> %v, ptr addrspace(1) %out
  call void @llvm.trap()
  br label %end
end:
  ret void
}

; CHECK: func.func private @"[[COUNTER]]"() -> i64
; CHECK: genx.alloca 4 align 4
@counter = internal global i32 0

; CHECK: func.func private @"[[BY_TWO]]"
; CHECK: %[[TWO:.*]] = genx.constant 2
; CHECK: genx.mul %arg0, %[[TWO]]
; CHECK: func.func private @"[[BY_ANY]]"
; CHECK: genx.mul %arg0, %arg1
define i32 @scale(i32 %x, i32 %factor) {
  %product = mul i32 %x, %factor
  ret i32 %product
}

declare i1 @llvm.genx.simdcf.any.v8i1(<8 x i1>)
declare void @llvm.trap()
