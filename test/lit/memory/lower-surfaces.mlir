// RUN: genx-opt %s --genx-lower-surfaces=device=dg2 --split-input-file --verify-diagnostics | FileCheck %s --check-prefixes=CHECK,BOTH
// RUN: genx-opt %s --genx-lower-surfaces=device=bmg --split-input-file --verify-diagnostics | FileCheck %s --check-prefixes=CHECK,LSC
!lanes = vector<8xi32>

// The index 254 stands for SLM.
// CHECK-LABEL: @constant_indices
// BOTH: lsc.surface_store legacy <space = surface, data = d32> %arg0 in
// LSC: lsc.surface_store <space = surface, data = d32> %arg0 in
// CHECK: lsc.store <space = slm, data = d32>
func.func @constant_indices(%at: !lanes) {
  %buffer = genx.constant 1 : i32
  %slm = genx.constant 254 : i32
  lsc.surface_store legacy <space = surface, data = d32> %at in %buffer, %at : (!lanes, i32, !lanes) -> ()
  lsc.surface_store legacy <space = surface, data = d32> %at in %slm, %at : (!lanes, i32, !lanes) -> ()
  return
}

// -----
func.func @past_the_table(%at: i32) {
  %index = genx.constant 256 : i32
  // expected-error @+1 {{the binding table has no index 256}}
  %x = lsc.surface_load <space = surface, data = d32> %at in %index : (i32, i32) -> i32
  return
}

// -----
func.func @bound(%at: i32, %buffer: i32 {genx.parameter = #genx.parameter<role = buffer>}) attributes {genx.kernel} {
  // expected-error @+1 {{this argument is in the binding table; a bindless surface is passed as a plain i32}}
  %x = lsc.surface_load <space = bindless, data = d32> %at in %buffer : (i32, i32) -> i32
  return
}
