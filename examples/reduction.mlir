// y = A x for a matrix of any size. Launch a thread for each row.
//
// A memref with dynamic sizes arrives as a descriptor, from which `memref.dim` reads.
gpu.module @kernels {
  gpu.func @matvec(%a: memref<?x?xf32>, %x: memref<?xf32>, %y: memref<?xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    %zero = arith.constant 0.0 : f32
    %zeros = arith.constant dense<0.0> : vector<32xf32>
    %row = gpu.global_id x
    %columns = memref.dim %a, %c1 : memref<?x?xf32>

    %sums = scf.for %column = %c0 to %columns step %c32 iter_args(%partial = %zeros) -> vector<32xf32> {
      // Lanes past the end of the row read no memory, and give %zero.
      %as = vector.transfer_read %a[%row, %column], %zero : memref<?x?xf32>, vector<32xf32>
      %xs = vector.transfer_read %x[%column], %zero : memref<?xf32>, vector<32xf32>
      %next = vector.fma %as, %xs, %partial : vector<32xf32>
      scf.yield %next : vector<32xf32>
    }

    // `reassoc` allows a tree of 5 additions. Without it the lanes are added one by one, in order.
    %total = vector.reduction <add>, %sums fastmath<reassoc> : vector<32xf32> into f32
    memref.store %total, %y[%row] : memref<?xf32>
    gpu.return
  }
}
