// RUN: genx-opt %s --split-input-file --verify-diagnostics

func.func @past_the_end(%v: vector<16xi32>) {
  // expected-error @+1 {{reaches element 16 of vector<16xi32>}}
  %r = genx.read %v <2 [0, 8, 2]> : (vector<16xi32>) -> vector<8xi32>
  return
}

// -----
func.func @ragged_rows(%v: vector<16xi32>) {
  // expected-error @+1 {{needs a width that divides 8 lanes}}
  %r = genx.read %v <0 [4, 3, 1]> : (vector<16xi32>) -> vector<8xi32>
  return
}

// -----
func.func @written_twice(%v: vector<16xi32>, %p: vector<8xi32>) {
  // expected-error @+1 {{writes one element from two lanes}}
  %r = genx.write %v, %p <0 [2, 4, 1]> : (vector<16xi32>, vector<8xi32>) -> vector<16xi32>
  return
}

// -----
func.func @one_lane(%v: vector<1xi32>) {
  // expected-error @+1 {{scalar, or vector of two or more lanes}}
  %r = genx.add %v, %v : vector<1xi32>
  return
}

// -----
func.func @arity(%x: f32) {
  // expected-error @+1 {{takes 3 inputs, not 2}}
  %r = genx.fma %x, %x : f32
  return
}

// -----
func.func @slm_address(%p: i64) {
  // expected-error @+1 {{needs a slm address of type i32, not i64}}
  %r = genx.load <slm, align 4> %p : (i64) -> f32
  return
}

// -----
func.func @operand_count(%x: f32) {
  // expected-error @+1 {{takes 3 operands, not 2}}
  %r = visa.alu "add" (1) whole<f>, %x direct<f 0 [0, 1, 1]> : (f32) -> f32
  return
}

// -----
func.func @flags_past_the_end(%p: i1) {
  // expected-error @+1 {{has a region beyond any variable}}
  %r = visa.alu "not" (1) whole<bool>, %p flags<4294967295> : (i1) -> i1
  return
}

// -----
func.func @guard_past_the_end(%x: f32, %p: i1) {
  // expected-error @+1 {{has a region beyond any variable}}
  %r = visa.alu "sel" (1) whole<f>, %x direct<f 0 [0, 1, 1]>, immediate<f 0>, %p guard<offset = 4294967295> : (f32, i1) -> f32
  return
}

// -----

func.func @message_of_a_fence() {
  // expected-error @+1 {{takes no `message`}}
  lsc.fence ugm none group {message = #lsc.message<space = global, data = d32>}
  return
}
