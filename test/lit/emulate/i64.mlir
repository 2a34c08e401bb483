// RUN: genx-opt %s --genx-emulate=device=dg2 | FileCheck %s --check-prefixes=CHECK,HALVES
// RUN: genx-opt %s --genx-emulate=device=pvc | FileCheck %s --check-prefixes=CHECK,WHOLE

// An offset that was widened with zeros adds only its carry to the high half.
// CHECK-LABEL: @address
// WHOLE: genx.add {{.*}} : vector<16xi64>
// HALVES: %[[LOW:.*]] = genx.add {{.*}}, %arg1 : vector<16xi32>
// HALVES-NEXT: genx.icmp ult %[[LOW]], %arg1
// HALVES-NEXT: genx.select
// HALVES-NEXT: genx.sub
// HALVES-NOT: genx.add
// CHECK: return
func.func @address(%base: i64, %offsets: vector<16xi32>) -> vector<16xi64> {
  %bases = genx.read %base <0 [0, 16, 0]> : (i64) -> vector<16xi64>
  %wide = genx.zext %offsets : vector<16xi32> to vector<16xi64>
  %sum = genx.add %bases, %wide : vector<16xi64>
  return %sum : vector<16xi64>
}

// CHECK-LABEL: @logic
// CHECK: genx.xor {{.*}} : vector<16xi32>
// CHECK-NOT: genx.xor
// CHECK: return
func.func @logic(%x: vector<8xi64>, %y: vector<8xi64>) -> vector<8xi64> {
  %0 = genx.xor %x, %y : vector<8xi64>
  return %0 : vector<8xi64>
}

// CHECK-LABEL: @widening_product
// CHECK-NEXT: genx.smulh %arg0, %arg1 : i32
// CHECK-NEXT: genx.mul %arg0, %arg1 : i32
// CHECK-NOT: mul
// CHECK: return
func.func @widening_product(%x: i32, %y: i32) -> i64 {
  %0 = genx.sext %x : i32 to i64
  %1 = genx.sext %y : i32 to i64
  %2 = genx.mul %0, %1 : i64
  return %2 : i64
}

// CHECK-LABEL: @high_dword
// HALVES-NOT: {{shl|lshr|select}}
// CHECK: return
func.func @high_dword(%x: vector<8xi64>) -> vector<8xi32> {
  %count = genx.constant dense<32> : vector<8xi64>
  %0 = genx.lshr %x, %count : vector<8xi64>
  %1 = genx.trunc %0 : vector<8xi64> to vector<8xi32>
  return %1 : vector<8xi32>
}
