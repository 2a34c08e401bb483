// A whole program: the host fills two arrays, a kernel computes y = a * x + y, and the host prints the end of y.
//
//   genx-run examples/programs/saxpy.mlir --device pvc --entry main
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @saxpy(%a: f32, %x: memref<1024xf32>, %y: memref<1024xf32>) kernel {
      %width = arith.constant 64 : index
      %thread = gpu.global_id x
      %first = arith.muli %thread, %width : index
      %xs = vector.load %x[%first] : memref<1024xf32>, vector<64xf32>
      %ys = vector.load %y[%first] : memref<1024xf32>, vector<64xf32>
      %as = vector.broadcast %a : f32 to vector<64xf32>
      %result = vector.fma %as, %xs, %ys : vector<64xf32>
      vector.store %result, %y[%first] : memref<1024xf32>, vector<64xf32>
      gpu.return
    }
  }

  func.func @main() {
    %one = arith.constant 1 : index
    %two = arith.constant 2 : index
    %eight = arith.constant 8 : index
    %a = arith.constant 2.5 : f32
    %hundred = arith.constant 100.0 : f32

    // The host can use shared memory directly.
    %x = gpu.alloc host_shared () : memref<1024xf32>
    affine.for %at = 0 to 1024 {
      %integer = arith.index_cast %at : index to i32
      %float = arith.sitofp %integer : i32 to f32
      affine.store %float, %x[%at] : memref<1024xf32>
    }
    %y = gpu.alloc () : memref<1024xf32>
    gpu.memset %y, %hundred : memref<1024xf32>, f32

    gpu.launch_func @kernels::@saxpy blocks in (%two, %one, %one) threads in (%eight, %one, %one)
        args(%a : f32, %x : memref<1024xf32>, %y : memref<1024xf32>)

    %result = memref.alloca() : memref<1024xf32>
    gpu.memcpy %result, %y : memref<1024xf32>, memref<1024xf32>
    %last = affine.vector_load %result[1020] : memref<1024xf32>, vector<4xf32>
    vector.print %last : vector<4xf32>

    gpu.dealloc %x : memref<1024xf32>
    gpu.dealloc %y : memref<1024xf32>
    return
  }
}
