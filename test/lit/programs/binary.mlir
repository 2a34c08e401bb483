// RUN: genx-opt %s --genx-gpu-module-to-binary --split-input-file --verify-diagnostics=only-expected | FileCheck %s
// RUN: genx-opt %examples/saxpy.mlir '--genx-gpu-module-to-binary=device=pvc format=zebin' | FileCheck %s --check-prefix ZEBIN
// RUN: not genx-opt %examples/saxpy.mlir '--genx-gpu-module-to-binary=device=pvc format=isa' 2>&1 | FileCheck %s --check-prefix FORMAT
// RUN: not genx-opt %examples/saxpy.mlir '--genx-gpu-module-to-binary=device=pvc format=zebin ocloc=absent' 2>&1 \
// RUN:   | FileCheck %s --check-prefix OCLOC

// ZEBIN: gpu.binary @kernels [#gpu.object<#xevm.target<chip = "pvc">, bin = "\7FELF
// FORMAT: error: `format` is `visa`, `zebin` or `machine`, not `isa`
// OCLOC: saxpy.mlir:2:1: error: ocloc ('absent') is not found
// OCLOC: note: Debian 12's package

// Each module has its own device, and its own names.
// CHECK: gpu.binary @first [#gpu.object<#xevm.target<chip = "pvc">, bin =
// CHECK: gpu.binary @second [#gpu.object<#xevm.target, bin =
// CHECK: func.func @host
gpu.module @first [#xevm.target<chip = "pvc">] {
  gpu.func @kernel() kernel { gpu.return }
}
gpu.module @second [#xevm.target<chip = "bmg">] {
  gpu.func @kernel() kernel { gpu.return }
}
func.func @host() { return }

// -----

// expected-error @+1 {{needs the option `device=NAME`}}
gpu.module @no_device {
  gpu.func @kernel() kernel { gpu.return }
}

// -----

gpu.module @refused [#xevm.target<chip = "pvc">] {
  gpu.func @kernel() kernel {
    // expected-error @+1 {{`memref.alloc`}}
    %heap = memref.alloc() : memref<4xf32>
    gpu.return
  }
}

// -----

gpu.module @shared [#xevm.target<chip = "pvc">] {
  // expected-error @+1 {{argument 0 of `kernel` is a buffer in shared local memory, which gpu.launch_func cannot pass}}
  llvm.func spir_kernelcc @kernel(%shared: !llvm.ptr<3>) attributes {gpu.kernel} { llvm.return }
}
