// RUN: not genx-run %s --device pvc --entry main 2>&1 | FileCheck %s
// CHECK: error: a gpu.binary was not made by this version of genx-opt --genx-gpu-module-to-binary

gpu.binary @other [#gpu.object<#xevm.target<chip = "pvc">, bin = "from another compiler">]

func.func @main() { return }
