// The same inexact sum, before, in and after functions that round in other ways.
func.func private @upward(%x: f32, %y: f32) -> (f32, f32, f32) attributes {genx.float_mode = #genx.float_mode<rounding = up>} {
  %before = arith.addf %x, %y : f32
  %inner = func.call @toward_zero(%x, %y) : (f32, f32) -> f32
  %one = arith.constant 1.0 : f32
  %tiny = arith.constant 1.0e-10 : f32
  %constant = arith.addf %one, %tiny : f32
  %after = arith.addf %inner, %tiny : f32
  return %before, %after, %constant : f32, f32, f32
}

func.func private @toward_zero(%x: f32, %y: f32) -> f32
    attributes {genx.stack_function, genx.float_mode = #genx.float_mode<rounding = zero>} {
  %difference = arith.subf %x, %y : f32
  return %difference : f32
}

func.func @modes(%x: f32, %y: f32, %out: memref<4xf32>) attributes {genx.kernel} {
  %before, %after, %constant = func.call @upward(%x, %y) : (f32, f32) -> (f32, f32, f32)
  %nearest = arith.addf %before, %y : f32
  %all = vector.from_elements %before, %after, %constant, %nearest : vector<4xf32>
  %start = arith.constant 0 : index
  vector.store %all, %out[%start] : memref<4xf32>, vector<4xf32>
  return
}
