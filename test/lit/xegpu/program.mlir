// A whole program at subgroup level, with workgroup memory whose size the launch gives.
// RUN: genx-run %s --device pvc --xegpu-op-level subgroup --entry main | FileCheck %s
// RUN: not genx-run %s --device pvc --entry main 2>&1 | FileCheck %s --check-prefix=THREADS

// CHECK: ( 4, 3, 2, 1, 0 )
// THREADS: a group on pvc has at most 64 threads, not 80

!Bytes = memref<?xi8, #gpu.address_space<workgroup>>
!Ids = memref<5xindex, #gpu.address_space<workgroup>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @reverse(%out: memref<5xindex>) kernel {
      %c0 = arith.constant 0 : index
      %c4 = arith.constant 4 : index
      %id = gpu.subgroup_id : index
      %bytes = gpu.dynamic_shared_memory : !Bytes
      %ids = memref.view %bytes[%c0][] : !Bytes to !Ids
      memref.store %id, %ids[%id] : !Ids
      gpu.barrier
      %other = arith.subi %c4, %id : index
      %theirs = memref.load %ids[%other] : !Ids
      memref.store %theirs, %out[%id] : memref<5xindex>
      gpu.return
    }
  }

  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c80 = arith.constant 80 : index
    %bytes = arith.constant 40 : i32
    %out = gpu.alloc host_shared () : memref<5xindex>
    gpu.launch_func @kernels::@reverse blocks in (%c1, %c1, %c1) threads in (%c80, %c1, %c1)
        dynamic_shared_memory_size %bytes args(%out : memref<5xindex>)
    %ids = vector.load %out[%c0] : memref<5xindex>, vector<5xindex>
    vector.print %ids : vector<5xindex>
    return
  }
}
