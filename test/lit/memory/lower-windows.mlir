// RUN: genx-opt %s --genx-lower-windows=device=pvc --verify-diagnostics | FileCheck %s --check-prefixes=CHECK,BLOCKS --implicit-check-not=_window
// RUN: genx-opt %s --genx-lower-windows=device=tgllp | FileCheck %s --check-prefixes=CHECK,ROWS --implicit-check-not=lsc.
!tile = vector<32xf32>

// CHECK-LABEL: @proven
// BLOCKS: lsc.prefetch_tile <element_bytes = 4, width = 16, height = 2> %arg0
// BLOCKS: %[[TILE:.*]] = lsc.load_tile <element_bytes = 4, width = 16, height = 2> %arg0
// BLOCKS: lsc.store_tile <element_bytes = 4, width = 16, height = 2> %arg0{{.*}}, %[[TILE]] :
// BLOCKS: lsc.prefetch <space = global, data = d8u32> %arg0 cache<cached, cached>
// ROWS-COUNT-2: genx.load <global, align 4> {{.*}} -> vector<16xf32>
// ROWS-COUNT-2: genx.store <global, align 4> {{.*}} vector<16xf32>
func.func @proven(%p: i64 {genx.parameter = #genx.parameter<role = pointer, align = 64>}) attributes {genx.kernel} {
  %n = genx.constant 64 : i64
  %i = genx.constant 16 : i64
  genx.prefetch_window <element_bytes = 4, rows = 2, columns = 16> %p[%n, %n, %n] at %i, %i : (i64, i64, i64, i64, i64, i64) -> ()
  %x = genx.load_window <element_bytes = 4, rows = 2, columns = 16> %p[%n, %n, %n] at %i, %i : (i64, i64, i64, i64, i64, i64) -> !tile
  genx.store_window <element_bytes = 4, rows = 2, columns = 16> %p[%n, %n, %n] at %i, %i, %x : (i64, i64, i64, i64, i64, i64, !tile) -> ()
  genx.prefetch default default %p : i64
  return
}

// CHECK-LABEL: @tested
// BLOCKS: cf.cond_br
// BLOCKS-DAG: lsc.store_tile
// BLOCKS-DAG: genx.scatter <global
func.func @tested(%p: i64, %n: i64, %x: !tile) attributes {genx.kernel} {
  %i = genx.constant 16 : i64
  // expected-remark @+1 {{the rules of 2D block messages are not proven here, and are tested at run time}}
  genx.store_window <element_bytes = 4, rows = 2, columns = 16> %p[%n, %n, %n] at %i, %i, %x : (i64, i64, i64, i64, i64, i64, !tile) -> ()
  return
}

// CHECK-LABEL: @broken
// CHECK-COUNT-2: genx.store <global, align 4>
func.func @broken(%p: i64, %x: !tile) attributes {genx.kernel} {
  %n = genx.constant 65 : i64
  %i = genx.constant 16 : i64
  // expected-remark @+1 {{2D block messages cannot make this access: its pitch may not be a multiple of 16 bytes}}
  genx.store_window <element_bytes = 4, rows = 2, columns = 16> %p[%n, %n, %n] at %i, %i, %x : (i64, i64, i64, i64, i64, i64, !tile) -> ()
  return
}
