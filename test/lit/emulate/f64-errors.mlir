// RUN: genx-opt %s --genx-emulate=device=dg2 --split-input-file --verify-diagnostics

func.func @sum(%x: vector<8xf64>) -> vector<8xf64> {
  // expected-error @+1 {{genx.fadd needs f64 arithmetic, which dg2 does not have}}
  %0 = genx.fadd %x, %x : vector<8xf64>
  return %0 : vector<8xf64>
}

// -----

func.func @widen(%x: f32) -> f64 {
  // expected-error @+1 {{genx.fconvert needs f64 arithmetic, which dg2 does not have}}
  %0 = genx.fconvert %x : f32 to f64
  return %0 : f64
}

// -----

func.func @compare(%x: f64, %y: f64) -> i1 {
  // expected-error @+1 {{genx.fcmp needs f64 arithmetic, which dg2 does not have}}
  %0 = genx.fcmp ult %x, %y : f64
  return %0 : i1
}

// -----

func.func @library(%x: f64) -> f64 {
  // expected-error @+1 {{genx.math needs f64 arithmetic, which dg2 does not have}}
  %0 = genx.math exp %x : f64
  return %0 : f64
}

// -----

func.func @choosing_bits_is_no_arithmetic(%mask: i1, %x: f64, %y: f64) -> f64 {
  %0 = genx.select %mask, %x, %y : f64
  return %0 : f64
}
