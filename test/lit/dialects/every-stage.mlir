// The IR prints and parses back after each stage, and gives the same code as the whole pipeline.
// RUN: genx-opt %examples/saxpy.mlir --genx-import | genx-opt --genx-optimize=device=dg2 \
// RUN:   | genx-opt --genx-memory=device=dg2 | genx-opt --genx-emulate=device=dg2 | genx-opt --genx-legalize=device=dg2 \
// RUN:   | genx-opt --genx-assign=device=dg2 | genx-opt > %t.staged
// RUN: genx-opt %examples/saxpy.mlir --genx-pipeline=device=dg2 > %t.whole
// RUN: diff %t.staged %t.whole
// RUN: FileCheck %s < %t.whole

// CHECK: visa.kernel "saxpy"
// CHECK: visa.lsc block
// CHECK: visa.ret

// RUN: not genx-opt %examples/saxpy.mlir --genx-pipeline=device=gen4 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: unknown device 'gen4'; the devices are skl,
