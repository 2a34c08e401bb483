// RUN: genx-opt %s --split-input-file --verify-diagnostics --genx-check-memory=device=bmg

// Rows of 6 dwords take 8 in registers.
func.func @padded_rows(%a: i64, %n: i32) {
  %x = lsc.load_tile <element_bytes = 4, width = 6, height = 4> %a[%n, %n, %n] at %n, %n : (i64, i32, i32, i32, i32, i32) -> vector<32xf32>
  // expected-error @+1 {{this tile takes 128 bytes of registers on bmg, not 96}}
  %y = lsc.load_tile <element_bytes = 4, width = 6, height = 4> %a[%n, %n, %n] at %n, %n : (i64, i32, i32, i32, i32, i32) -> vector<24xf32>
  return
}

// -----

func.func @too_wide(%a: i64, %n: i32) {
  // expected-error @+1 {{spans more than 64 bytes of a row}}
  lsc.prefetch_tile <element_bytes = 4, width = 32, height = 4> %a[%n, %n, %n] at %n, %n : (i64, i32, i32, i32, i32, i32) -> ()
  return
}

// -----

func.func @legacy(%a: i64) {
  // expected-error @+1 {{bmg cannot run `lsc.legacy_load_block`: it has no legacy messages}}
  %x = lsc.legacy_load_block global aligned %a : (i64) -> vector<4xi32>
  return
}

// -----

func.func @leftover(%a: i64) {
  // expected-error @+1 {{`genx.load` was not lowered to messages}}
  %x = genx.load <global, align 4> %a : (i64) -> i32
  return
}
