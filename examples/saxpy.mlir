// y = a * x + y over 1024 floats. Launch 16 threads in all, such as 4 groups of 4.
gpu.module @kernels {
  // A kernel describes one hardware thread, which works on whole vectors.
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
