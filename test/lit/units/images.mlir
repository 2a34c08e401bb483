// Media block and typed messages, as Intel's disassembler reads the native code.
// RUN: genx-translate %s --device skl --emit asm -o - | FileCheck %s --check-prefix=PORT
// RUN: genx-translate %s --device dg2 --emit asm -o - | FileCheck %s --check-prefix=PORT
// RUN: genx-translate %s --device pvc --emit asm -o - | FileCheck %s --check-prefix=PORT
// RUN: %if current-ocloc %{ genx-translate %s --device mtl --ocloc %current_ocloc --emit asm -o - | FileCheck %s --check-prefix=PORT %}
// RUN: %if current-ocloc %{ genx-translate %s --device ptl --ocloc %current_ocloc --emit asm -o - | FileCheck %s --check-prefix=LSC %}

// PORT-DAG: media block read
// PORT-DAG: media block write
// PORT-DAG: typed surface read with xz
// PORT-DAG: typed surface write with xy
// PORT-DAG: typed atomic {{.*}} signed-integer min
// LSC-DAG: load_block2d.tgm
// LSC-DAG: store_block2d.tgm
// LSC-DAG: load_quad.tgm.d32.xz
// LSC-DAG: store_quad.tgm.d32.xy
// LSC-DAG: atomic_smin.tgm
// LSC-DAG: atomic_icas.tgm
!lanes = vector<16xi32>
!mask = vector<16xi1>
func.func @k(%x: i32, %u: !lanes, %v: !lanes) attributes {genx.kernel} {
  %image = arith.constant 1 : i32
  %mask = arith.cmpi ne, %u, %v : !lanes
  %block = lsc.unit "media_ld" (1) [0, 5, 8, 0] %image, %x, %x : (i32, i32, i32) -> !lanes
  lsc.unit "media_st" (1) [0, 8, 8, 0] %image, %x, %x, %block : (i32, i32, i32, !lanes) -> ()
  %pixels = lsc.unit "gather4_typed" (16) [5] %image, %u, %v if %mask : (i32, !lanes, !lanes, !mask) -> vector<32xf32>
  lsc.unit "scatter4_typed" (16) [3] %image, %pixels, %u, %v, %u, %v : (i32, vector<32xf32>, !lanes, !lanes, !lanes, !lanes) -> ()
  %inc = lsc.unit "typed_atomic.inc" (16) [] %image, %u : (i32, !lanes) -> !lanes
  %dec = lsc.unit "typed_atomic.dec" (16) [] %image, %inc : (i32, !lanes) -> !lanes
  %xchg = lsc.unit "typed_atomic.xchg" (16) [] %image, %v, %dec : (i32, !lanes, !lanes) -> !lanes
  %add = lsc.unit "typed_atomic.add" (16) [] %image, %v, %xchg : (i32, !lanes, !lanes) -> !lanes
  %sub = lsc.unit "typed_atomic.sub" (16) [] %image, %v, %add : (i32, !lanes, !lanes) -> !lanes
  %minsint = lsc.unit "typed_atomic.minsint" (16) [] %image, %v, %sub : (i32, !lanes, !lanes) -> !lanes
  %maxsint = lsc.unit "typed_atomic.maxsint" (16) [] %image, %v, %minsint : (i32, !lanes, !lanes) -> !lanes
  %min = lsc.unit "typed_atomic.min" (16) [] %image, %v, %maxsint : (i32, !lanes, !lanes) -> !lanes
  %max = lsc.unit "typed_atomic.max" (16) [] %image, %v, %min : (i32, !lanes, !lanes) -> !lanes
  %and = lsc.unit "typed_atomic.and" (16) [] %image, %v, %max : (i32, !lanes, !lanes) -> !lanes
  %or = lsc.unit "typed_atomic.or" (16) [] %image, %v, %and : (i32, !lanes, !lanes) -> !lanes
  %xor = lsc.unit "typed_atomic.xor" (16) [] %image, %v, %or : (i32, !lanes, !lanes) -> !lanes
  %cmpxchg = lsc.unit "typed_atomic.cmpxchg" (16) [] %image, %v, %v, %xor : (i32, !lanes, !lanes, !lanes) -> !lanes
  genx.fence gpu
  return
}
