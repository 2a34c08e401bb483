// RUN: genx-opt %s --genx-inline --split-input-file --verify-diagnostics | FileCheck %s

// The caller goes on where the callee's ways meet, but not after a trap.
// CHECK-LABEL: @ways(
// CHECK-SAME: genx.slm_bytes = 64
// CHECK-NEXT: cf.cond_br %arg0, ^[[FIRST:.*]], ^
// CHECK: ^[[FIRST]]:
// CHECK-NEXT: cf.br ^[[JOIN:.*]](%arg1 : i32)
// CHECK: genx.trap
// CHECK-NEXT: return{{$}}
// CHECK: ^[[JOIN]](%[[RESULT:.*]]: i32):
// CHECK-NEXT: genx.add %[[RESULT]], %[[RESULT]]
// CHECK-NOT: @choose
func.func @ways(%c: i1, %x: i32) attributes {genx.kernel} {
  %y = genx.call @choose(%c, %x) : (i1, i32) -> i32
  %z = genx.add %y, %y : i32
  return
}
func.func private @choose(%c: i1, %x: i32) -> i32 attributes {no_inline, genx.slm_bytes = 64 : i32} {
  cf.cond_br %c, ^first, ^other
^first:
  return %x : i32
^other:
  cf.cond_br %c, ^second, ^failed
^second:
  return %x : i32
^failed:
  genx.trap
  return %x : i32
}

// -----

// CHECK-LABEL: @stays(
// CHECK-NEXT: genx.call @leaf()
// CHECK-NEXT: genx.call @again()
// CHECK: func.func private @leaf() attributes {no_inline}
// CHECK: func.func private @again() attributes {genx.stack_function}
// CHECK-NEXT: genx.call @leaf_1()
// CHECK-NEXT: genx.call @again()
// CHECK: func.func private @leaf_1() attributes {genx.stack_function}
func.func @stays() attributes {genx.kernel} {
  genx.call @"leaf#7"() : () -> ()
  genx.call @again() : () -> ()
  return
}
func.func private @"leaf#7"() attributes {no_inline} {
  return
}
func.func private @again() {
  genx.call @"leaf#7"() : () -> ()
  genx.call @again() : () -> ()
  return
}

// -----

func.func @k(%x: i32) attributes {genx.kernel} {
  // expected-error @+1 {{this call does not fit its callee}}
  genx.call @f(%x) : (i32) -> ()
  return
}
func.func private @f() {
  return
}

// -----

func.func @k() attributes {genx.kernel} {
  // expected-error @+1 {{this symbol is not a function of the module}}
  genx.call @missing() : () -> ()
  return
}

// -----

func.func @k(%x: i32) attributes {genx.kernel} {
  // expected-error @+1 {{`arith.addi` must go through `genx-translate-functions` first}}
  %sum = arith.addi %x, %x : i32
  return
}
