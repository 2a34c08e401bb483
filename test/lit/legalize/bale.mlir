// RUN: genx-opt %s --genx-legalize=device=pvc | FileCheck %s

// A region, an extension, a constant, a truncation, a mask and a write make one instruction.
// CHECK-LABEL: @everything
// CHECK-NEXT: visa.alu "add" (16) pieces [16] %arg1 direct<w 1 [0, 16, 2]>, %arg0 direct<ub 3 [0, 16, 2]>, immediate<w 300>, %arg2 guard<invert = true>
// CHECK-NEXT: return
func.func @everything(%bytes: vector<64xi8>, %old: vector<32xi16>, %skip: vector<16xi1>) -> vector<32xi16> {
  %r = genx.read %bytes <3 [0, 16, 2]> : (vector<64xi8>) -> vector<16xi8>
  %wide = genx.zext %r : vector<16xi8> to vector<16xi32>
  %c = genx.constant dense<300> : vector<16xi32>
  %sum = genx.add %wide, %c : vector<16xi32>
  %short = genx.trunc %sum : vector<16xi32> to vector<16xi16>
  %true = genx.constant dense<true> : vector<16xi1>
  %mask = genx.xor %skip, %true : vector<16xi1>
  %w = genx.write %old, %short <1 [0, 16, 2]> if %mask : (vector<32xi16>, vector<16xi16>, vector<16xi1>) -> vector<32xi16>
  return %w : vector<32xi16>
}

// CHECK-LABEL: @odd_width
// CHECK-NEXT: visa.alu "add" (45) pieces [32, 16] whole<f>, %arg0 direct<f 0 [0, 45, 1]>, %arg1 direct<f 0 [0, 45, 0], neg>
func.func @odd_width(%v: vector<45xf32>, %x: f32) -> vector<45xf32> {
  %splat = genx.read %x <0 [0, 45, 0]> : (f32) -> vector<45xf32>
  %r = genx.fsub %v, %splat : vector<45xf32>
  return %r : vector<45xf32>
}

// CHECK-LABEL: @packed_constant
// CHECK-NEXT: visa.alu "mov" (4) pieces [4] whole<w>, immediate<v 28911>
func.func @packed_constant() -> vector<4xi16> {
  %c = genx.constant dense<[-1, -2, 0, 7]> : vector<4xi16>
  return %c : vector<4xi16>
}

// CHECK-LABEL: @message_in_place
// CHECK-NEXT: %[[V:.*]] = visa.lsc block {{.*}} %arg1 direct<f 16 [0, 16, 1]>
// CHECK-NEXT: visa.lsc block {{.*}} %[[V]] direct<f 0 [0, 64, 1]>
func.func @message_in_place(%p: i64, %old: vector<64xf32>) {
  %part = lsc.load_block <space = global, data = d32, vector = 16> %p : (i64) -> vector<16xf32>
  %new = genx.write %old, %part <16 [0, 16, 1]> : (vector<64xf32>, vector<16xf32>) -> vector<64xf32>
  lsc.store_block <space = global, data = d32, vector = 64> %p, %new : (i64, vector<64xf32>) -> ()
  return
}
