// RUN: genx-opt %s --split-input-file --verify-diagnostics

func.func @k(%i: i32) {
  // expected-error @+1 {{has the unknown opcode `vme_ime`}}
  lsc.unit "vme_ime" (1) [] : () -> ()
  return
}
// -----
func.func @k(%i: i32) {
  // expected-error @+1 {{media_ld takes 3 inputs, not 1}}
  %r = lsc.unit "media_ld" (1) [0, 4, 1, 0] %i : (i32) -> i32
  return
}
// -----
func.func @k(%i: i32) {
  // expected-error @+1 {{media_ld takes 4 fields, not 1}}
  %r = lsc.unit "media_ld" (1) [0] %i, %i, %i : (i32, i32, i32) -> i32
  return
}
// -----
func.func @k(%i: i32) {
  // expected-error @+1 {{`field` of media_st cannot be 1}}
  lsc.unit "media_st" (1) [1, 4, 1, 0] %i, %i, %i, %i : (i32, i32, i32, i32) -> ()
  return
}
// -----
func.func @k(%i: i32) {
  // expected-error @+1 {{has a block of 8 bytes in registers}}
  %r = lsc.unit "media_ld" (1) [0, 3, 2, 0] %i, %i, %i : (i32, i32, i32) -> i32
  return
}
// -----
func.func @k(%i: i32) {
  // expected-error @+1 {{media_ld needs a result}}
  lsc.unit "media_ld" (1) [0, 4, 1, 0] %i, %i, %i : (i32, i32, i32) -> ()
  return
}
// -----
func.func @k(%i: i32) {
  // expected-error @+1 {{`channels` of gather4_typed cannot be 0}}
  %r = lsc.unit "gather4_typed" (1) [0] %i, %i : (i32, i32) -> i32
  return
}
// -----
func.func @k(%i: i32) {
  // expected-error @+1 {{moves 2 values}}
  %r = lsc.unit "gather4_typed" (1) [3] %i, %i : (i32, i32) -> i32
  return
}
// -----
func.func @k(%i: i32) {
  // expected-error @+1 {{needs coordinates of type vector<2xi32>}}
  %r = lsc.unit "gather4_typed" (2) [1] %i, %i : (i32, i32) -> vector<2xi32>
  return
}
// -----
func.func @k(%i: i32) {
  // expected-error @+1 {{stores the channels R, RG, RGB or RGBA}}
  lsc.unit "lsc_store_quad.tgm" (1) [0, 0, 2] %i, %i, %i : (i32, i32, i32) -> ()
  return
}
// -----
func.func @k(%i: i32) {
  // expected-error @+1 {{cannot have an execution size of 64}}
  lsc.unit "raw_send" (64) [0, 1, 0] %i, %i : (i32, i32) -> ()
  return
}
