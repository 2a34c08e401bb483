// RUN: genx-opt %s --genx-assign-streams --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @waits
// CHECK-NEXT: gpu.alloc host_shared
// CHECK-NEXT: %[[EARLIER:.*]] = gpu.wait async
// CHECK-NEXT: %[[STREAM:.*]] = gpu.wait async [%[[EARLIER]]]
// CHECK-NEXT: %[[DONE:.*]] = gpu.memcpy async [%[[STREAM]]]
// CHECK-NEXT: gpu.wait [%[[DONE]]]
// CHECK-NEXT: return
func.func @waits(%host: memref<4xf32>) {
  %shared = gpu.alloc host_shared () : memref<4xf32>
  %earlier = gpu.wait async
  gpu.memcpy [%earlier] %shared, %host : memref<4xf32>, memref<4xf32>
  return
}

// -----

func.func @view(%to: memref<4xf32, strided<[1], offset: 4>>, %from: memref<4xf32>) {
  // expected-error @+1 {{gpu-to-llvm lowers `gpu.memcpy` only for memrefs with the identity layout, not}}
  gpu.memcpy %to, %from : memref<4xf32, strided<[1], offset: 4>>, memref<4xf32>
  return
}

// -----

func.func @bytes(%to: memref<4xi8>, %value: i8) {
  // expected-error @+1 {{and elements of 16 or 32 bits, not memref<4xi8>}}
  gpu.memset %to, %value : memref<4xi8>, i8
  return
}
