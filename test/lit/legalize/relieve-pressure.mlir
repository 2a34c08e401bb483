// RUN: genx-opt %s --genx-relieve-pressure="device=ptl registers=32" | FileCheck %s --check-prefix=SHORT
// RUN: genx-opt %s --genx-relieve-pressure=device=ptl | FileCheck %s --check-prefix=ROOMY
!v = vector<128xi32>

// SHORT:         lsc.load_block
// SHORT-NEXT:    lsc.load_block
// SHORT-NEXT:    genx.add
// SHORT-NEXT:    lsc.load_block
// SHORT-NEXT:    genx.add
// ROOMY-COUNT-4: lsc.load_block
// ROOMY-NEXT:    genx.add
func.func @sum(%a: i64, %b: i64, %c: i64, %d: i64) {
  %w = lsc.load_block <space = global, data = d64, vector = 64> %a : (i64) -> !v
  %x = lsc.load_block <space = global, data = d64, vector = 64> %b : (i64) -> !v
  %y = lsc.load_block <space = global, data = d64, vector = 64> %c : (i64) -> !v
  %z = lsc.load_block <space = global, data = d64, vector = 64> %d : (i64) -> !v
  %two = genx.add %w, %x : !v
  %three = genx.add %two, %y : !v
  %four = genx.add %three, %z : !v
  lsc.store_block <space = global, data = d64, vector = 64> %a, %four : (i64, !v) -> ()
  return
}
