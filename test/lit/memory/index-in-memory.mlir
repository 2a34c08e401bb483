// RUN: genx-opt %s --genx-index-in-memory=device=pvc --split-input-file --verify-diagnostics | FileCheck %s

// The vector is stored once for both.
// CHECK-LABEL: @fills_the_file
// CHECK: %[[COPY:.*]] = genx.alloca 8192 align 64
// CHECK: genx.store <private, align 64> %[[COPY]], %arg0
// CHECK-NOT: genx.store
// CHECK: %[[PAIR:.*]] = genx.gather <private, align 4>
// CHECK-NOT: genx.store
// CHECK: genx.scatter <private, align 4> %{{.*}}, %[[PAIR]]
// CHECK: %[[NEW:.*]] = genx.load <private, align 64> %[[COPY]]
// CHECK: return %[[NEW]]
func.func @fills_the_file(%x: vector<2048xi32>, %at: i16) -> vector<2048xi32> {
  %pair = genx.read %x <0 [0, 2, 1]> at %at : (vector<2048xi32>, i16) -> vector<2xi32>
  %y = genx.write %x, %pair <4 [0, 2, 1]> at %at : (vector<2048xi32>, vector<2xi32>, i16) -> vector<2048xi32>
  return %y : vector<2048xi32>
}

// CHECK-LABEL: @fits
// CHECK-NEXT: genx.read %arg0 <0 [0, 1, 1]> at %arg1
func.func @fits(%x: vector<1920xi32>, %at: i16) -> i32 {
  %one = genx.read %x <0 [0, 1, 1]> at %at : (vector<1920xi32>, i16) -> i32
  return %one : i32
}

// -----

func.func @past_any_index(%x: vector<8200xi32>, %at: i16) -> i32 {
  // expected-error @+1 {{bytes in a vector that is indexed at run time}}
  %one = genx.read %x <0 [0, 1, 1]> at %at : (vector<8200xi32>, i16) -> i32
  return %one : i32
}
