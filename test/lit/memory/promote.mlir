// RUN: genx-opt %s --verify-diagnostics --genx-promote-private=device=dg2 --mlir-print-debuginfo --mlir-print-local-scope \
// RUN:   | FileCheck %s

// On dg2 an array of 1280 bytes takes 40 registers. One array may take 48, and 90 may be in use.

// CHECK-LABEL: @one_region_per_access
// CHECK: %[[UNDEF:.*]] = genx.undef : vector<64xf32>
// CHECK: %[[FILLED:.*]] = genx.write %[[UNDEF]], %arg0 <0 [0, 16, 1]> at {{.*}} loc("fill")
// CHECK: genx.read %[[FILLED]] <8 [0, 4, 1]> : {{.*}} loc("look")
func.func @one_region_per_access(%x: vector<16xf32>, %offset: i64) -> vector<4xf32> {
  // expected-remark @+1 {{private array of 256 bytes is promoted to registers}}
  %array = genx.alloca 256 align 4
  %at = genx.add %array, %offset : i64
  genx.store <private, align 4> %at, %x : (i64, vector<16xf32>) -> () loc("fill")
  %constant = genx.constant 32 : i64
  %there = genx.add %array, %constant : i64
  %y = genx.load <private, align 4> %there : (i64) -> vector<4xf32> loc("look")
  return %y : vector<4xf32>
}

func.func @reasons(%p: i64, %x: i32) -> i32 {
  // expected-remark @+1 {{stays in memory: its address is stored}}
  %stored = genx.alloca 4 align 4
  genx.store <global, align 8> %p, %stored : (i64, i64) -> ()
  // expected-remark @+1 {{stays in memory: it has a volatile access}}
  %volatile = genx.alloca 4 align 4
  genx.store <private, align 4, volatile = true> %volatile, %x : (i64, i32) -> ()
  // expected-remark @+1 {{stays in memory: its address goes to `genx.atomic`}}
  %atomic = genx.alloca 4 align 4
  %old = genx.atomic inc private %atomic : (i64) -> i32
  // expected-remark @+1 {{stays in memory: an access is larger than the array}}
  %small = genx.alloca 4 align 4
  genx.store <private, align 4> %small, %p : (i64, i64) -> ()
  // expected-remark @+1 {{stays in memory: it takes 49 registers, and one array may take 48}}
  %large = genx.alloca 1540 align 4
  return %old : i32
}

func.func @three_at_once(%x: i32) {
  // expected-remark @+1 {{is promoted}}
  %a = genx.alloca 1280 align 4
  // expected-remark @+1 {{is promoted}}
  %b = genx.alloca 1280 align 4
  // expected-remark @+1 {{stays in memory: 120 registers would be in use, and the limit is 90}}
  %c = genx.alloca 1280 align 4
  genx.store <private, align 4> %a, %x : (i64, i32) -> ()
  genx.store <private, align 4> %b, %x : (i64, i32) -> ()
  genx.store <private, align 4> %c, %x : (i64, i32) -> ()
  %0 = genx.load <private, align 4> %a : (i64) -> i32
  %1 = genx.load <private, align 4> %b : (i64) -> i32
  %2 = genx.load <private, align 4> %c : (i64) -> i32
  return
}

// An array lives from its first store to its last load, and those of the function above do not count.
func.func @three_in_turn(%x: i32) {
  // expected-remark @+1 {{is promoted}}
  %a = genx.alloca 1280 align 4
  // expected-remark @+1 {{is promoted}}
  %b = genx.alloca 1280 align 4
  // expected-remark @+1 {{is promoted}}
  %c = genx.alloca 1280 align 4
  genx.store <private, align 4> %a, %x : (i64, i32) -> ()
  %0 = genx.load <private, align 4> %a : (i64) -> i32
  genx.store <private, align 4> %b, %0 : (i64, i32) -> ()
  %1 = genx.load <private, align 4> %b : (i64) -> i32
  genx.store <private, align 4> %c, %1 : (i64, i32) -> ()
  %2 = genx.load <private, align 4> %c : (i64) -> i32
  return
}

// The wide value comes after the last access, but the next iteration reads the array again.
func.func @live_around_a_loop(%p: i64, %x: i32, %again: i1) {
  // expected-remark @+1 {{stays in memory: 105 registers would be in use}}
  %array = genx.alloca 1280 align 4
  // expected-remark @+1 {{private array of 32 bytes is promoted}}
  %one_register = genx.alloca 32 align 4
  genx.store <private, align 4> %array, %x : (i64, i32) -> ()
  genx.store <private, align 4> %one_register, %x : (i64, i32) -> ()
  cf.br ^loop
^loop:
  %0 = genx.load <private, align 4> %array : (i64) -> i32
  %wide = genx.load <global, align 4> %p : (i64) -> vector<504xi32>
  genx.store <global, align 4> %p, %wide : (i64, vector<504xi32>) -> ()
  cf.cond_br %again, ^loop, ^done
^done:
  %wider = genx.load <global, align 4> %p : (i64) -> vector<800xi32>
  %1 = genx.load <private, align 4> %one_register : (i64) -> i32
  genx.store <global, align 4> %p, %wider : (i64, vector<800xi32>) -> ()
  return
}

// CHECK-LABEL: @fresh_in_each_iteration
// CHECK: ^bb1:
// CHECK-NOT: genx.store
func.func @fresh_in_each_iteration(%x: i32, %again: i1) -> i32 {
  cf.br ^loop
^loop:
  // expected-remark @+1 {{is promoted}}
  %array = genx.alloca 64 align 4
  genx.store <private, align 4> %array, %x : (i64, i32) -> ()
  %y = genx.load <private, align 4> %array : (i64) -> i32
  cf.cond_br %again, ^loop, ^done
^unreachable:
  genx.store <private, align 4> %array, %x : (i64, i32) -> ()
  cf.br ^loop
^done:
  return %y : i32
}
