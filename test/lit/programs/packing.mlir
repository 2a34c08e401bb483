// RUN: genx-run %s --device pvc --entry main --strict --remarks 2>&1 | FileCheck %s

// Only a kernel that is packed fits a group of 256.
// CHECK-DAG: remark: kernel 'scalar' runs 32 work-items in each thread
// CHECK-DAG: remark: kernel 'tells' is scalar, and each work-item takes a whole thread
// CHECK-DAG: remark: kernel 'waits' is scalar, and each work-item takes a whole thread
// CHECK-DAG: remark: kernel 'polls' is scalar, and each work-item takes a whole thread
// CHECK: ( 255, 256, 255, 256 )
// CHECK: ( 256, 255, 256, 255 )
// CHECK: ( 1, 1, 1, 1 )
// CHECK: ( 5, 1, 1, 1 )
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @scalar(%out: memref<4xi32>) kernel {
      %id = gpu.thread_id x
      %c2 = arith.constant 2 : index
      %c4 = arith.constant 4 : index
      %odd = arith.remui %id, %c2 : index
      %own = arith.index_cast %odd : index to i32
      %last = arith.constant 255 : i32
      %value = arith.addi %own, %last : i32
      %is_within = arith.cmpi ult, %id, %c4 : index
      scf.if %is_within {
        memref.store %value, %out[%id] : memref<4xi32>
      }
      gpu.return
    }
    gpu.func @shuffles(%out: memref<4xi32>) kernel {
      %id = gpu.thread_id x
      %one = arith.constant 1 : i32
      %four = arith.constant 4 : i32
      %own = memref.load %out[%id] : memref<4xi32>
      %other, %valid = gpu.shuffle xor %own, %one, %four : i32
      memref.store %other, %out[%id] : memref<4xi32>
      gpu.return
    }
    gpu.func @tells(%out: memref<4xi32>) kernel {
      %id = gpu.thread_id x
      %size = gpu.subgroup_size : index
      %value = arith.index_cast %size : index to i32
      memref.store %value, %out[%id] : memref<4xi32>
      gpu.return
    }
    // The work-items count from 1 to 5, the last one first.
    gpu.func @waits(%out: memref<4xi32>) kernel {
      %id = gpu.thread_id x
      %c0 = arith.constant 0 : index
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %four = arith.constant 4 : i32
      %own = arith.index_cast %id : index to i32
      %turn = arith.subi %four, %own : i32
      scf.while : () -> () {
        %now = memref.atomic_rmw addi %zero, %out[%c0] : (i32, memref<4xi32>) -> i32
        %is_early = arith.cmpi ne, %now, %turn : i32
        scf.condition(%is_early)
      } do {
        scf.yield
      }
      %old = memref.atomic_rmw addi %one, %out[%c0] : (i32, memref<4xi32>) -> i32
      gpu.return
    }
    gpu.func @polls(%flag: !llvm.ptr<1>) kernel {
      %id = gpu.thread_id x
      %own = arith.index_cast %id : index to i32
      scf.while : () -> () {
        %now = llvm.load %flag atomic acquire {alignment = 4 : i64} : !llvm.ptr<1> -> i32
        %is_early = arith.cmpi ne, %now, %own : i32
        scf.condition(%is_early)
      } do {
        scf.yield
      }
      gpu.return
    }
  }

  func.func @show(%out: memref<4xi32>) {
    %c0 = arith.constant 0 : index
    %all = vector.load %out[%c0] : memref<4xi32>, vector<4xi32>
    vector.print %all : vector<4xi32>
    return
  }

  func.func @main() {
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c256 = arith.constant 256 : index
    %out = gpu.alloc host_shared () : memref<4xi32>
    gpu.launch_func @kernels::@scalar blocks in (%c1, %c1, %c1) threads in (%c256, %c1, %c1) args(%out : memref<4xi32>)
    call @show(%out) : (memref<4xi32>) -> ()
    gpu.launch_func @kernels::@shuffles blocks in (%c1, %c1, %c1) threads in (%c4, %c1, %c1) args(%out : memref<4xi32>)
    call @show(%out) : (memref<4xi32>) -> ()
    gpu.launch_func @kernels::@tells blocks in (%c1, %c1, %c1) threads in (%c4, %c1, %c1) args(%out : memref<4xi32>)
    call @show(%out) : (memref<4xi32>) -> ()
    gpu.launch_func @kernels::@waits blocks in (%c1, %c1, %c1) threads in (%c4, %c1, %c1) args(%out : memref<4xi32>)
    call @show(%out) : (memref<4xi32>) -> ()
    return
  }
}
