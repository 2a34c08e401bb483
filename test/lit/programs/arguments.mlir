// Each kind of argument, from LLVM's layout on the host to the kernel's.
// RUN: genx-run %s --device pvc --entry main | FileCheck %s

!View = memref<?x?xi32, strided<[?, 1], offset: ?>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @record(%out: !View, %flag: i1, %mask: vector<9xi1>, %odd: i24, %nibbles: vector<3xi4>, %half: f16,
                     %rows: vector<2x3xi16>) kernel {
      %0 = arith.constant 0 : index
      %1 = arith.constant 1 : index
      %2 = arith.constant 2 : index
      %3 = arith.constant 3 : index
      %wide_mask = arith.extui %mask : vector<9xi1> to vector<9xi32>
      vector.store %wide_mask, %out[%0, %0] : !View, vector<9xi32>
      %flat = vector.shape_cast %rows : vector<2x3xi16> to vector<6xi16>
      %wide_rows = arith.extsi %flat : vector<6xi16> to vector<6xi32>
      vector.store %wide_rows, %out[%1, %3] : !View, vector<6xi32>
      %wide_nibbles = arith.extsi %nibbles : vector<3xi4> to vector<3xi32>
      vector.store %wide_nibbles, %out[%1, %0] : !View, vector<3xi32>
      %a = arith.extui %flag : i1 to i32
      %b = arith.extsi %odd : i24 to i32
      %c = arith.fptosi %half : f16 to i32
      %columns = memref.dim %out, %1 : !View
      %d = arith.index_cast %columns : index to i32
      %scalars = vector.from_elements %a, %b, %c, %d : vector<4xi32>
      vector.store %scalars, %out[%2, %0] : !View, vector<4xi32>
      gpu.return
    }
  }

  func.func @main() {
    %one = arith.constant 1 : index
    %three = arith.constant 3 : index
    %nine = arith.constant 9 : index
    %seven = arith.constant 7 : i32
    %all = gpu.alloc host_shared () : memref<4x10xi32>
    gpu.memset %all, %seven : memref<4x10xi32>, i32
    %view = memref.subview %all[%one, %one] [%three, %nine] [1, 1]
        : memref<4x10xi32> to memref<?x?xi32, strided<[10, 1], offset: ?>>
    %out = memref.cast %view : memref<?x?xi32, strided<[10, 1], offset: ?>> to !View

    %flag = arith.constant true
    %mask = arith.constant dense<[true, false, false, true, true, false, false, false, true]> : vector<9xi1>
    %odd = arith.constant -70000 : i24
    %nibbles = arith.constant dense<[3, -2, 5]> : vector<3xi4>
    %half = arith.constant 40.0 : f16
    %rows = arith.constant dense<[[1, 2, 3], [-4, 5, 6]]> : vector<2x3xi16>
    gpu.launch_func @kernels::@record blocks in (%one, %one, %one) threads in (%one, %one, %one)
        args(%out : !View, %flag : i1, %mask : vector<9xi1>, %odd : i24, %nibbles : vector<3xi4>, %half : f16,
             %rows : vector<2x3xi16>)

    // CHECK: [7, 7, 7, 7, 7, 7, 7, 7, 7, 7]
    // CHECK-NEXT: [7, 1, 0, 0, 1, 1, 0, 0, 0, 1]
    // CHECK-NEXT: [7, 3, -2, 5, 1, 2, 3, -4, 5, 6]
    // CHECK-NEXT: [7, 1, -70000, 40, 9, 7, 7, 7, 7, 7]
    %any = memref.cast %all : memref<4x10xi32> to memref<*xi32>
    func.call @printMemrefI32(%any) : (memref<*xi32>) -> ()
    gpu.dealloc %all : memref<4x10xi32>
    return
  }
  func.func private @printMemrefI32(memref<*xi32>)
}
