// RUN: genx-opt %s --genx-keep-in-dwords | FileCheck %s

// CHECK: %[[LOADED:.*]] = lsc.load
// CHECK: %[[SUM:.*]] = genx.add %[[LOADED]], %{{.*}} : vector<16xi32>
// CHECK: lsc.store {{.*}} %[[SUM]]
func.func @count(%at: vector<16xi64>) {
  %one = genx.constant dense<1> : vector<16xi8>
  %dwords = lsc.load <space = global, data = d8u32> %at : (vector<16xi64>) -> vector<16xi32>
  %old = genx.trunc %dwords : vector<16xi32> to vector<16xi8>
  %new = genx.add %old, %one : vector<16xi8>
  %payload = genx.zext %new : vector<16xi8> to vector<16xi32>
  lsc.store <space = global, data = d8u32> %at, %payload : (vector<16xi64>, vector<16xi32>) -> ()
  return
}
