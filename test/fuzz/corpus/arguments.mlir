// The kernels that the targets `options` and `npy` launch.

func.func @values(%out: memref<4x16xf32>, %x: f32, %words: vector<3xi16>, %flags: vector<2xi1>, %half: bf16, %at: index)
    attributes {genx.kernel} {
  %row = arith.constant 3 : index
  %column = arith.remui %at, %row : index
  memref.store %x, %out[%row, %column] : memref<4x16xf32>
  return
}

func.func @matrix(%out: memref<?x?xf32>) attributes {genx.kernel} {
  %row = gpu.thread_id y
  %column = gpu.block_id x
  %x = arith.constant 1.0 : f32
  memref.store %x, %out[%row, %column] : memref<?x?xf32>
  return
}

func.func @shared(%block: i32 {genx.parameter = #genx.parameter<role = pointer, space = slm>}) attributes {genx.kernel} {
  genx.store <slm, align 4> %block, %block : (i32, i32) -> ()
  return
}

func.func @image(%image: i32 {genx.parameter = #genx.parameter<role = image2d>}) attributes {genx.kernel} {
  %u = arith.constant dense<[0, 1, 2, 3]> : vector<4xi32>
  %green = lsc.unit "gather4_typed" (4) [2] %image, %u : (i32, vector<4xi32>) -> vector<4xf32>
  lsc.unit "scatter4_typed" (4) [1] %image, %green, %u : (i32, vector<4xf32>, vector<4xi32>) -> ()
  return
}
