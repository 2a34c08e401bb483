// RUN: genx-opt %s --genx-widen-bytes=device=pvc | FileCheck %s --check-prefix BYTES
// RUN: genx-opt %s --genx-pair-columns | FileCheck %s --check-prefix COLUMNS
// RUN: genx-opt %s --genx-chain-sums=device=pvc | FileCheck %s --check-prefix SUMS
// RUN: genx-opt %s --genx-space-lanes=device=pvc | FileCheck %s --check-prefix SPACE

// BYTES: %[[LEAST:.*]] = genx.umin %{{.*}} : vector<32xi16>
// BYTES: genx.add %[[LEAST]], %{{.*}} : vector<32xi16>
func.func @bytes(%x: vector<32xi8>, %y: vector<32xi8>) -> vector<32xi8> {
  %least = genx.umin %x, %y : vector<32xi8>
  %sum = genx.add %least, %y : vector<32xi8>
  return %sum : vector<32xi8>
}

// COLUMNS: genx.write %arg0, %{{.*}} <1 [0, 8, 4]>
func.func @columns(%matrix: vector<32xi32>, %x: vector<4xi32>, %y: vector<4xi32>) -> vector<32xi32> {
  %first = genx.write %matrix, %x <5 [0, 4, 8]> : (vector<32xi32>, vector<4xi32>) -> vector<32xi32>
  %both = genx.write %first, %y <1 [0, 4, 8]> : (vector<32xi32>, vector<4xi32>) -> vector<32xi32>
  return %both : vector<32xi32>
}

// SUMS-LABEL: @sums
// SUMS-NEXT: %[[AB:.*]] = genx.add %arg0, %arg1
// SUMS-NEXT: %[[ABC:.*]] = genx.add %[[AB]], %arg2
// SUMS-NEXT: genx.add %[[ABC]], %arg3
func.func @sums(%a: i32, %b: i32, %c: i32, %d: i32) -> i32 {
  %left = genx.add %a, %b : i32
  %right = genx.add %c, %d : i32
  %all = genx.add %left, %right : i32
  return %all : i32
}

// SPACE-LABEL: @offsets
// SPACE: genx.write %{{.*}} <0 [0, 16, 2]>
func.func @offsets(%x: vector<16xi32>, %y: vector<16xi32>) -> vector<16xi64> {
  %offsets = genx.xor %x, %y : vector<16xi32>
  %wide = genx.zext %offsets : vector<16xi32> to vector<16xi64>
  return %wide : vector<16xi64>
}
