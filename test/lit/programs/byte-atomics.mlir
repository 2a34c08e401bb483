// An atomic store of a byte exchanges the dword around it, which is no use of memory that nothing has written.
// RUN: genx-run %s --device pvc --entry main --strict
// RUN: sed 's/rmw assign/rmw addi/' %s | not genx-run - --device pvc --entry main --strict 2>&1 | FileCheck %s
// CHECK: before anything has written it

func.func @main() {
  %one = arith.constant 1 : index
  %bytes = gpu.alloc () : memref<8xi8>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    %flag = arith.constant 1 : i8
    %old = memref.atomic_rmw assign %flag, %bytes[%tx] : (i8, memref<8xi8>) -> i8
    gpu.terminator
  }
  return
}
