; A function of another module is called by its address, which the loader fills in.
; RUN: genx-translate %s --device pvc | FileCheck %s
; RUN: genx-translate %s --device pvc --emit zebin -o %t && llvm-readelf -r %t | FileCheck %s --check-prefix LINK
; RUN: not genx-run %s --device pvc --arg i32:1 2>&1 | FileCheck %s --check-prefix SIMULATED

; CHECK: .funcdecl "elsewhere"
; CHECK: faddr "elsewhere"
; CHECK: ifcall (M1, 16) {{.*}} 1 0
; LINK: elsewhere
; SIMULATED: there is no function 'elsewhere'

declare void @elsewhere(i32) "VCStackCall"

define spir_kernel void @k(i32 %x) {
  call void @elsewhere(i32 %x)
  ret void
}
