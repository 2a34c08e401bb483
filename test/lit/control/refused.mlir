// RUN: genx-opt %s --genx-pipeline=device=tgllp --split-input-file --verify-diagnostics

func.func @k(%p: vector<16xi1>, %q: vector<8xi1>) attributes {genx.kernel} {
  genx.simd_if %p : vector<16xi1> {
    // expected-error @+1 {{a branch of 8 lanes is nested with one of 16}}
    genx.simd_if %q : vector<8xi1> {
      genx.yield
    }
    genx.yield
  }
  return
}

// -----

func.func private @f() attributes {genx.stack_function} {
  return
}
func.func @k(%p: vector<16xi1>) attributes {genx.kernel} {
  genx.simd_if %p : vector<16xi1> {
    // expected-error @+1 {{a call that is not inlined cannot be under a branch that only some lanes take}}
    func.call @f() : () -> ()
    genx.yield
  }
  return
}

// -----

func.func @k(%p: vector<16xi1>, %x: i32) attributes {genx.kernel} {
  // expected-error @+1 {{needs an `else` region for its results}}
  %r = genx.simd_if %p : vector<16xi1> -> i32 {
    genx.yield %x : i32
  }
  return
}

// -----

func.func @k(%x: f32, %out: memref<f32>) attributes {genx.kernel, genx.float_mode = #genx.float_mode<rounding = up>} {
  // expected-error @+1 {{this `genx.math` is built from ops that must round to nearest}}
  %r = math.sin %x : f32
  memref.store %r, %out[] : memref<f32>
  return
}
