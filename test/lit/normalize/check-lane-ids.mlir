// RUN: genx-opt %s --genx-check-lane-ids --split-input-file --verify-diagnostics | FileCheck %s

// All 16 lanes agree on the quotient.
// CHECK-LABEL: @divided(
// CHECK-NOT: genx.first_lane
func.func @divided(%out: i64) attributes {genx.kernel} {
  %thread = genx.launch local_id x
  %lanes = genx.constant 16 : i32
  %id = genx.mul %thread, %lanes {genx.first_lane} : i32
  %subgroup = genx.udiv %id, %lanes : i32
  genx.store <global, align 4> %out, %subgroup : (i64, i32) -> ()
  return
}

// -----

func.func @stored(%out: i64) attributes {genx.kernel} {
  %thread = genx.launch local_id x
  %lanes = genx.constant 16 : i32
  %id = genx.mul %thread, %lanes {genx.first_lane} : i32
  // expected-error @+1 {{lane}}
  genx.store <global, align 4> %out, %id : (i64, i32) -> ()
  return
}
