// RUN: genx-opt --genx-import --split-input-file --verify-diagnostics %s

// expected-error @+1 {{there is no kernel}}
module { func.func @helper() { return } }

// -----
func.func private @elsewhere()
func.func @k() attributes {genx.kernel} {
  // expected-error @+1 {{cannot call `elsewhere`, which this module does not define}}
  call @elsewhere() : () -> ()
  return
}

// -----
module { func.func @k() attributes {genx.kernel} { return } }
// expected-error @+1 {{two kernels are named `k`}}
module { func.func @k() attributes {genx.kernel} { return } }

// -----
func.func @k() attributes {genx.kernel} {
  // expected-error @+1 {{`memref.alloc`: a kernel can allocate only workgroup memory}}
  %heap = memref.alloc() : memref<4xf32>
  return
}

// -----
func.func @k(%n: index) attributes {genx.kernel} {
  // expected-error @+1 {{`memref.alloca`: needs static sizes and the identity layout}}
  %array = memref.alloca(%n) : memref<?xf32>
  return
}

// -----
func.func @k(%x: f64) attributes {genx.kernel} {
  // expected-error @+1 {{`arith.extf`: the type f128 is not supported}}
  %wide = arith.extf %x : f64 to f128
  return
}

// -----
// expected-error @+1 {{argument 0 of `k`: a memref of i5 is not supported}}
func.func @k(%packed: memref<8xi5>) attributes {genx.kernel} { return }

// -----
// expected-error @+1 {{a kernel cannot return a value}}
func.func @k(%x: i32) -> i32 attributes {genx.kernel} { return %x : i32 }

// -----
func.func @k(%bytes: memref<16xi8>, %at: index, %padding: i8) attributes {genx.kernel} {
  // expected-error @+1 {{the vector and the memref must have the same element type}}
  %dwords = vector.transfer_read %bytes[%at], %padding : memref<16xi8>, vector<2xi32>
  return
}

// -----
func.func @k() attributes {genx.kernel} {
  %bytes = memref.alloc() : memref<4xi8, 3>
  // expected-error @+1 {{a descriptor needs at least one dimension}}
  %matrix = xegpu.create_mem_desc %bytes : memref<4xi8, 3> -> !xegpu.mem_desc<f32>
  return
}

// -----
func.func @k(%bytes: memref<16xi8>, %at: index, %dwords: vector<2xi32>) attributes {genx.kernel} {
  // expected-error @+1 {{the vector and the memref must have the same element type}}
  vector.transfer_write %dwords, %bytes[%at] : vector<2xi32>, memref<16xi8>
  return
}

// -----
// expected-error @+1 {{`genx.slm_bytes` must be an integer from 0 to 4294967295}}
func.func @k() attributes {genx.kernel, genx.slm_bytes = "4096"} { return }

// -----
// expected-error @+1 {{`genx.named_barriers` must be an integer}}
func.func @k() attributes {genx.kernel, genx.named_barriers = -1} { return }

// -----
// expected-error @+1 {{`genx.parameter` must be a `#genx.parameter<role = ...>`}}
func.func @k(%x: i32 {genx.parameter = "buffer"}) attributes {genx.kernel} { return }
