// RUN: not genx-translate %s --device pvc --emit zebin -o %t.zebin 2>&1 | FileCheck %s --check-prefix=OLD
// OLD: error: ocloc ('ocloc') is too old for kernel 'pair', which takes a pointer to shared local memory
// OLD: note: {{.*}}scripts/current-ocloc

// RUN: %if current-ocloc %{ genx-translate %s --device pvc --emit zebin -o %t.zebin --ocloc %current_ocloc %}
// RUN: %if current-ocloc %{ llvm-objcopy --dump-section .ze_info=- %t.zebin /dev/null | FileCheck %s %}
// CHECK: arg_index: 0
// CHECK-NEXT: addrmode: slm
// CHECK-NEXT: addrspace: local
// CHECK: arg_index: 1
// CHECK-NEXT: addrmode: slm
// CHECK-NEXT: addrspace: local

// RUN: genx-run %s --device pvc --arg slm:4 --arg slm:4
// RUN: not genx-run %s --device pvc --arg slm:4 --arg i32:0 2>&1 | FileCheck %s --check-prefix=VALUE
// VALUE: error: argument 1 of kernel 'pair' must be a buffer in shared local memory, not a value of type i32

#shared = #genx.parameter<role = pointer, space = slm>

func.func @pair(%first: i32 {genx.parameter = #shared}, %second: i32 {genx.parameter = #shared}) attributes {genx.kernel} {
  genx.store <slm, align 4> %second, %first : (i32, i32) -> ()
  return
}
