// Debian's ocloc would by default give each channel of these 8 lanes two registers.
// RUN: genx-translate %s --device dg2 --emit asm | FileCheck %s

// CHECK: load.ugm.d32x2.a64 (8|M0) r{{[0-9]+}}:2 [r{{[0-9]+}}:2]
func.func @pairs(%p: i64 {genx.parameter = #genx.parameter<role = pointer>}) attributes {genx.kernel} {
  %at = genx.load <global, align 64> %p : (i64) -> vector<4xi64>
  %x = lsc.load <space = global, data = d32, vector = 2> %at : (vector<4xi64>) -> vector<8xi32>
  genx.store <global, align 64> %p, %x : (i64, vector<8xi32>) -> ()
  return
}
