// Kernels of a whole program print, keep their globals between launches, and get the shared memory that a launch asks for.
// RUN: genx-run %s --device pvc --entry main | FileCheck %s
// RUN: not genx-run %s --device pvc --entry short 2>&1 | FileCheck %s --check-prefix SHORT
// RUN: genx-run %s --device pvc --entry large | grep "launch 41"
// RUN: not genx-run %s --device dg2 --entry large 2>&1 | FileCheck %s --check-prefix LARGE

// CHECK:      launch 41: thread 0 finds 1
// CHECK-NEXT: between
// CHECK-NEXT: launch 42: thread 0 finds 1
// SHORT: error: out-of-bounds access: {{.*}}shared local memory
// LARGE: error: kernel 'exchange' needs 0 bytes of shared local memory and 65537 dynamic ones, and dg2 has 65536
!Bytes = memref<?xi8, #gpu.address_space<workgroup>>
!Pair = memref<2x1024xindex, #gpu.address_space<workgroup>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    memref.global "private" @launches : memref<i32> = dense<40>

    gpu.func @exchange() kernel {
      %0 = arith.constant 0 : index
      %1 = arith.constant 1 : index
      %thread = gpu.thread_id x
      %bytes = gpu.dynamic_shared_memory : !Bytes
      %pair = memref.view %bytes[%0][] : !Bytes to !Pair
      memref.store %thread, %pair[%thread, %0] : !Pair
      gpu.barrier
      %is_first = arith.cmpi eq, %thread, %0 : index
      scf.if %is_first {
        %other = memref.load %pair[%1, %0] : !Pair
        %one = arith.constant 1 : i32
        %launches = memref.get_global @launches : memref<i32>
        %before = memref.load %launches[] : memref<i32>
        %now = arith.addi %before, %one : i32
        memref.store %now, %launches[] : memref<i32>
        gpu.printf "launch %d: thread %d finds %d\n", %now, %thread, %other : i32, index, index
      }
      gpu.return
    }
  }

  func.func private @launch(%bytes: i32) {
    %1 = arith.constant 1 : index
    %2 = arith.constant 2 : index
    gpu.launch_func @kernels::@exchange blocks in (%1, %1, %1) threads in (%2, %1, %1) dynamic_shared_memory_size %bytes
    return
  }

  func.func @main() {
    %bytes = arith.constant 16384 : i32
    call @launch(%bytes) : (i32) -> ()
    vector.print str "between\n"
    call @launch(%bytes) : (i32) -> ()
    return
  }

  func.func @large() {
    %bytes = arith.constant 65537 : i32
    call @launch(%bytes) : (i32) -> ()
    return
  }

  func.func @short() {
    %bytes = arith.constant 64 : i32
    call @launch(%bytes) : (i32) -> ()
    return
  }
}
