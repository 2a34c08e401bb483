// RUN: genx-opt %s --genx-pad-stores | FileCheck %s

// CHECK-LABEL: @both_sides
// CHECK-COUNT-2: genx.load <global, align 16> {{.*}} -> vector<4xi32>
// CHECK: genx.write {{.*}}, %arg1 <1 [0, 12, 1]>
// CHECK: genx.store <global, align 16> {{.*}} vector<16xi32>)
func.func @both_sides(%p: i64, %x: vector<12xi32>) {
  %region = genx.own %p <kind = rt_async_stack, bytes = 64>
  %four = genx.constant 4 : i64
  %at = genx.add %region, %four : i64
  genx.store <global, align 4> %at, %x : (i64, vector<12xi32>) -> ()
  return
}

// CHECK-LABEL: @private_array_grows
// CHECK: genx.alloca 48 align 16
// CHECK: genx.load <private, align 16> {{.*}} -> vector<4xi32>
// CHECK-NOT: genx.load
// CHECK: genx.store <private, align 16> {{.*}} vector<12xi32>)
func.func @private_array_grows(%x: vector<9xi32>) {
  %array = genx.alloca 36 align 4
  genx.store <private, align 4> %array, %x : (i64, vector<9xi32>) -> ()
  return
}

// CHECK-LABEL: @left_alone
// CHECK-NOT: genx.load
func.func @left_alone(%p: i64, %x: i32, %whole: vector<8xi32>, %mask: i1, %distance: i64) {
  genx.store <global, align 16> %p, %x : (i64, i32) -> ()

  %region = genx.own %p <kind = rt_sync_stack, bytes = 64>
  genx.store <global, align 16> %region, %whole : (i64, vector<8xi32>) -> ()
  genx.store <global, align 16, volatile = true> %region, %x : (i64, i32) -> ()
  genx.store <global, align 16> %region, %x if %mask : (i64, i32, i1) -> ()
  %old = genx.atomic exchange global %region, %x : (i64, i32) -> i32
  %somewhere = genx.add %region, %distance : i64
  genx.store <global, align 4> %somewhere, %x : (i64, i32) -> ()
  %size = genx.constant 64 : i64
  %beyond = genx.add %region, %size : i64
  genx.store <global, align 4> %beyond, %x : (i64, i32) -> ()

  %uncached = genx.own %p <kind = rt_software_stack, bytes = 64, l1 = uncached, l3 = write_back>
  genx.store <global, align 16> %uncached, %x : (i64, i32) -> ()
  %short = genx.own %p <bytes = 12>
  genx.store <global, align 16> %short, %x : (i64, i32) -> ()
  %misaligned = genx.own %p <bytes = 64, align = 4>
  genx.store <global, align 4> %misaligned, %x : (i64, i32) -> ()
  return
}
