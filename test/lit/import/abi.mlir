// RUN: genx-opt --genx-import %s | FileCheck %s

// CHECK-NOT: @host
func.func @host() { return }

gpu.module @m {
  // CHECK-LABEL: func.func public @bare(
  // CHECK-SAME: i64 {genx.parameter = #genx.parameter<role = pointer, align = 2>}
  // CHECK-SAME: i64 {genx.parameter = #genx.parameter<role = pointer, align = 64>}
  // CHECK-SAME: i64 {genx.parameter = #genx.parameter<role = pointer, align = 32>}
  // CHECK-SAME: i64 {genx.parameter = #genx.parameter<role = value>})
  gpu.func @bare(%a: memref<4xf16>, %b: memref<4xf32> {llvm.align = 64}, %c: memref<2x4xf32>, %n: index) kernel {
    %aligned = memref.assume_alignment %c, 32 : memref<2x4xf32>
    gpu.return
  }

  // CHECK-LABEL: @descriptor(
  // CHECK-SAME: memref_allocated>{{.*}}memref_aligned, align = 4>{{.*}}memref_offset>
  // CHECK-SAME: memref_size>{{.*}}memref_size>{{.*}}memref_stride>{{.*}}memref_stride>})
  gpu.func @descriptor(%a: memref<?x4xf32>) kernel { gpu.return }

  // An assumption that not every launch reaches says nothing about the parameter.
  // CHECK-LABEL: @sometimes_aligned(
  // CHECK-SAME: role = pointer, align = 4>
  gpu.func @sometimes_aligned(%a: memref<4xf32>, %is_aligned: i1) kernel {
    scf.if %is_aligned {
      %aligned = memref.assume_alignment %a, 32 : memref<4xf32>
    }
    gpu.return
  }

  // CHECK-LABEL: @owned(
  // CHECK: genx.own %arg0 <kind = rt_hot_zone, bytes = 64>
  // CHECK: genx.fence group
  // CHECK-NEXT: genx.barrier
  gpu.func @owned(%a: memref<16xf32> {genx.owned = #genx.owned<kind = rt_hot_zone, bytes = 64>}) kernel {
    gpu.barrier
    gpu.return
  }
}
