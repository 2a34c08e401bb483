// RUN: genx-opt %s --genx-linearize --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=genx.diverge --implicit-check-not=genx.per_lane --implicit-check-not=genx.frame

// CHECK-LABEL: @masks(
// CHECK: genx.scatter {{.*}} if
// CHECK-NEXT: genx.store {{.*}} if
// CHECK-NEXT: genx.store {{.*}} if
// The rest happen as a whole: a piece of something else, another call's assignment, and what is unmasked.
// CHECK-NEXT: genx.store <global, align 4> %arg1, %arg3 :
// CHECK-NEXT: genx.store <global, align 4> %arg1, %arg3 :
// CHECK-NEXT: genx.scatter <global, align 4> %arg2, %arg3 :
func.func @masks(%lanes: vector<8xi1>, %p: i64, %each: vector<8xi64>, %x: vector<8xi32>) attributes {genx.kernel} {
  %some = genx.diverge %lanes {genx.frame = 1 : i32} : vector<8xi1>
  cf.cond_br %some, ^then, ^end
^then:
  genx.scatter <global, align 4> %each, %x : (vector<8xi64>, vector<8xi32>) -> ()
  genx.store <global, align 4> %p, %x {genx.per_lane} : (i64, vector<8xi32>) -> ()
  genx.store <global, align 4> %p, %x {genx.frame = 1 : i32} : (i64, vector<8xi32>) -> ()
  genx.store <global, align 4> %p, %x : (i64, vector<8xi32>) -> ()
  genx.store <global, align 4> %p, %x {genx.frame = 2 : i32} : (i64, vector<8xi32>) -> ()
  genx.unmask
  genx.scatter <global, align 4> %each, %x : (vector<8xi64>, vector<8xi32>) -> ()
  genx.unmask ends
  cf.br ^end
^end:
  return
}

// -----

// CHECK-LABEL: @all_lanes(
// CHECK-NEXT: genx.constant dense<true>
func.func @all_lanes() attributes {genx.kernel} {
  %active = genx.active_lanes : vector<8xi1>
  return
}

// -----

func.func @k(%lanes: vector<8xi1>) attributes {genx.kernel} {
  genx.unmask
  // expected-error @+1 {{cannot branch in an unmasked region}}
  %some = genx.diverge %lanes : vector<8xi1>
  return
}

// -----

func.func @k() attributes {genx.kernel} {
  // expected-error @+1 {{unmasked regions must begin and end in turn}}
  genx.unmask ends
  return
}
