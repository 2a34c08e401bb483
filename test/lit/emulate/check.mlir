// RUN: genx-opt %s --genx-check-arithmetic=device=skl
// RUN: genx-opt %s --genx-check-arithmetic=device=pvc --verify-diagnostics

func.func @leftover(%x: i64, %y: i64) -> i64 {
  // expected-error @+1 {{genx.smin is not one instruction on pvc}}
  %0 = genx.smin %x, %y : i64
  return %0 : i64
}
