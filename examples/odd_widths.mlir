// Turns rows of 15 RGB pixels to gray, a row for each thread. Launch 8 threads.
//
// No register holds 45 or 15 lanes. The compiler splits each op and each access, and touches no byte outside the row.
gpu.module @kernels {
  gpu.func @gray(%rgb: memref<8x45xi8>, %gray: memref<8x15xi8>) kernel {
    %c0 = arith.constant 0 : index
    %row = gpu.global_id x
    %bytes = vector.load %rgb[%row, %c0] : memref<8x45xi8>, vector<45xi8>
    %wide = arith.extui %bytes : vector<45xi8> to vector<45xi16>

    // Every third lane belongs to one color. The compiler folds these steps into the operands of what follows.
    %pixels = vector.shape_cast %wide : vector<45xi16> to vector<15x3xi16>
    %planes = vector.transpose %pixels, [1, 0] : vector<15x3xi16> to vector<3x15xi16>
    %r = vector.extract %planes[0] : vector<15xi16> from vector<3x15xi16>
    %g = vector.extract %planes[1] : vector<15xi16> from vector<3x15xi16>
    %b = vector.extract %planes[2] : vector<15xi16> from vector<3x15xi16>

    // (r + 2 g + b) / 4
    %two = arith.constant dense<2> : vector<15xi16>
    %gg = arith.muli %g, %two : vector<15xi16>
    %rb = arith.addi %r, %b : vector<15xi16>
    %sum = arith.addi %gg, %rb : vector<15xi16>
    %mean = arith.shrui %sum, %two : vector<15xi16>
    %result = arith.trunci %mean : vector<15xi16> to vector<15xi8>
    vector.store %result, %gray[%row, %c0] : memref<8x15xi8>, vector<15xi8>
    gpu.return
  }
}
