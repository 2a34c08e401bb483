// RUN: genx-opt %s --split-input-file --genx-legalize=device=pvc --genx-assign=device=pvc --verify-diagnostics

func.func @not_emulated(%p: i64, %x: f32) attributes {genx.kernel} {
  // expected-error @+1 {{no vISA instruction does this 'genx.math'; an earlier pass has to lower it}}
  %y = genx.math tanh %x : f32
  lsc.store_block <space = global, data = d32> %p, %y : (i64, f32) -> ()
  return
}

// -----
// expected-error @+1 {{`index` must go through `genx-import` first}}
func.func @not_imported(%i: index) attributes {genx.kernel} {
  return
}

// -----
// expected-error @+1 {{`i24` must go through `genx-import` first}}
func.func private @declared() -> i24 attributes {genx.stack_function}

// -----
// A pipeline may leave the memory stage out, but then only messages can reach memory.
func.func @not_lowered(%p: i64, %x: f32) attributes {genx.kernel} {
  // expected-error @+1 {{no vISA instruction does this 'genx.store'; an earlier pass has to lower it}}
  genx.store <global, align 4> %p, %x : (i64, f32) -> ()
  return
}

// -----
// expected-error @+1 {{kernel 'declared' has no body}}
func.func private @declared(i32) attributes {genx.kernel}
