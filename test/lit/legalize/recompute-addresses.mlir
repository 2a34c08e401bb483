// RUN: genx-opt %s --genx-recompute-addresses="device=ptl registers=32" | FileCheck %s --check-prefix=SHORT
// RUN: genx-opt %s --genx-recompute-addresses=device=ptl | FileCheck %s --check-prefix=ROOMY
!v = vector<64xi32>

// SHORT-COUNT-12: genx.add
// ROOMY-COUNT-6: genx.add
// ROOMY-NOT: genx.add
func.func @rows(%at0: i64, %pitch: i64) {
  %at1 = genx.add %at0, %pitch : i64
  %row1 = lsc.load_block <space = global, data = d32, vector = 64> %at1 : (i64) -> !v
  %at2 = genx.add %at1, %pitch : i64
  %row2 = lsc.load_block <space = global, data = d32, vector = 64> %at2 : (i64) -> !v
  %at3 = genx.add %at2, %pitch : i64
  %row3 = lsc.load_block <space = global, data = d32, vector = 64> %at3 : (i64) -> !v
  %at4 = genx.add %at3, %pitch : i64
  %row4 = lsc.load_block <space = global, data = d32, vector = 64> %at4 : (i64) -> !v
  %at5 = genx.add %at4, %pitch : i64
  %row5 = lsc.load_block <space = global, data = d32, vector = 64> %at5 : (i64) -> !v
  %at6 = genx.add %at5, %pitch : i64
  %row6 = lsc.load_block <space = global, data = d32, vector = 64> %at6 : (i64) -> !v
  lsc.store_block <space = global, data = d32, vector = 64> %at1, %row6 : (i64, !v) -> ()
  lsc.store_block <space = global, data = d32, vector = 64> %at2, %row5 : (i64, !v) -> ()
  lsc.store_block <space = global, data = d32, vector = 64> %at3, %row4 : (i64, !v) -> ()
  lsc.store_block <space = global, data = d32, vector = 64> %at4, %row3 : (i64, !v) -> ()
  lsc.store_block <space = global, data = d32, vector = 64> %at5, %row2 : (i64, !v) -> ()
  lsc.store_block <space = global, data = d32, vector = 64> %at6, %row1 : (i64, !v) -> ()
  return
}
