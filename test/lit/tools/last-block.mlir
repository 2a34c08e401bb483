// On fused EUs, Debian 12's finalizer makes a kernel's last jump go to itself, unless a return follows it.

// RUN: genx-translate %s --device dg2 --emit asm | FileCheck %s
// CHECK: goto.b
// CHECK: EOT
// CHECK-NOT: goto

func.func @search(%out: i64, %start: i32, %limit: i32) attributes {genx.kernel} {
  cf.br ^test(%start : i32)
^test(%x: i32):
  %small = genx.icmp ult %x, %limit : i32
  cf.cond_br %small, ^step, ^end
^end:
  genx.store <global, align 4> %out, %x : (i64, i32) -> ()
  return
^step:
  %next = genx.add %x, %start : i32
  cf.br ^test(%next : i32)
}
