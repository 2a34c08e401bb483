// Typed LSC messages, as Intel's disassembler reads the native code. The blocks get there as raw sends.
// REQUIRES: current-ocloc
// RUN: genx-translate %s --device bmg --ocloc %current_ocloc --emit asm -o - | FileCheck %s
!lanes = vector<16xi32>
!floats = vector<16xf32>
func.func @k(%image: i32 {genx.parameter = #genx.parameter<role = image2d>}, %x: i32, %u: !lanes, %f: !floats)
    attributes {genx.kernel} {
  %three = arith.constant 3 : i32
  // CHECK-DAG: load_block2d.tgm.d32.a32.uc.uc (1|M0) null:0 bti[3]
  lsc.unit "lsc_load_block2d.tgm" (1) [1, 1, 16, 4] %three, %x, %three : (i32, i32, i32) -> ()
  // CHECK-DAG: load_block2d.tgm.d32.a32.uc.ca (1|M0) null:0 bti[3]
  lsc.unit "lsc_load_block2d.tgm" (1) [1, 2, 16, 4] %three, %x, %three : (i32, i32, i32) -> ()
  // CHECK-DAG: load_block2d.tgm.d32.a32.uc.cc (1|M0) null:0 bti[3]
  lsc.unit "lsc_load_block2d.tgm" (1) [1, 7, 16, 4] %three, %x, %three : (i32, i32, i32) -> ()
  // CHECK-DAG: load_block2d.tgm.d32.a32.ca.uc (1|M0) null:0 bti[3]
  lsc.unit "lsc_load_block2d.tgm" (1) [2, 1, 16, 4] %three, %x, %three : (i32, i32, i32) -> ()
  // CHECK-DAG: load_block2d.tgm.d32.a32.ca.ca (1|M0) null:0 bti[3]
  lsc.unit "lsc_load_block2d.tgm" (1) [2, 2, 16, 4] %three, %x, %three : (i32, i32, i32) -> ()
  // CHECK-DAG: load_block2d.tgm.d32.a32.ca.cc (1|M0) null:0 bti[3]
  lsc.unit "lsc_load_block2d.tgm" (1) [2, 7, 16, 4] %three, %x, %three : (i32, i32, i32) -> ()
  // CHECK-DAG: load_block2d.tgm.d32.a32.st.uc (1|M0) null:0 bti[3]
  lsc.unit "lsc_load_block2d.tgm" (1) [5, 1, 16, 4] %three, %x, %three : (i32, i32, i32) -> ()
  // CHECK-DAG: load_block2d.tgm.d32.a32.st.ca (1|M0) null:0 bti[3]
  lsc.unit "lsc_load_block2d.tgm" (1) [5, 2, 16, 4] %three, %x, %three : (i32, i32, i32) -> ()
  // CHECK-DAG: load_block2d.tgm.d32.a32.ri.ri (1|M0) null:0 bti[3]
  lsc.unit "lsc_load_block2d.tgm" (1) [6, 6, 16, 4] %three, %x, %three : (i32, i32, i32) -> ()
  // CHECK-DAG: store_block2d.tgm.d32.a32.uc.uc (1|M0) bti[a0.2]
  lsc.unit "lsc_store_block2d.tgm" (1) [1, 1, 16, 4] %image, %x, %x, %u : (i32, i32, i32, !lanes) -> ()
  // CHECK-DAG: store_block2d.tgm.d32.a32.uc.wb (1|M0) bti[a0.2]
  lsc.unit "lsc_store_block2d.tgm" (1) [1, 3, 16, 4] %image, %x, %x, %u : (i32, i32, i32, !lanes) -> ()
  // CHECK-DAG: store_block2d.tgm.d32.a32.wt.uc (1|M0) bti[a0.2]
  lsc.unit "lsc_store_block2d.tgm" (1) [4, 1, 16, 4] %image, %x, %x, %u : (i32, i32, i32, !lanes) -> ()
  // CHECK-DAG: store_block2d.tgm.d32.a32.wt.wb (1|M0) bti[a0.2]
  lsc.unit "lsc_store_block2d.tgm" (1) [4, 3, 16, 4] %image, %x, %x, %u : (i32, i32, i32, !lanes) -> ()
  // CHECK-DAG: store_block2d.tgm.d32.a32.st.uc (1|M0) bti[a0.2]
  lsc.unit "lsc_store_block2d.tgm" (1) [5, 1, 16, 4] %image, %x, %x, %u : (i32, i32, i32, !lanes) -> ()
  // CHECK-DAG: store_block2d.tgm.d32.a32.st.wb (1|M0) bti[a0.2]
  lsc.unit "lsc_store_block2d.tgm" (1) [5, 3, 16, 4] %image, %x, %x, %u : (i32, i32, i32, !lanes) -> ()
  // CHECK-DAG: store_block2d.tgm.d32.a32.wb.wb (1|M0) bti[a0.2]
  lsc.unit "lsc_store_block2d.tgm" (1) [3, 3, 16, 4] %image, %x, %x, %u : (i32, i32, i32, !lanes) -> ()
  // With a surface in a register, the extended descriptor also holds the length of the data.
  // CHECK-DAG: or (1|M0) {{.*}} {{0x40|64}}:
  // CHECK-DAG: load_quad.tgm.d32.w.a32.ca.uc (16|M0) null:0
  lsc.unit "lsc_load_quad.tgm" (16) [2, 1, 8] %image, %u : (i32, !lanes) -> ()
  // CHECK-DAG: atomic_load.tgm.d32.a32.uc.wb
  lsc.unit "lsc_atomic_load.tgm" (16) [1, 3] %image, %u : (i32, !lanes) -> ()
  // CHECK-DAG: atomic_fadd.tgm.d32.a32.uc.wb
  lsc.unit "lsc_atomic_fadd.tgm" (16) [1, 3] %image, %f, %u : (i32, !floats, !lanes) -> ()
  // CHECK-DAG: atomic_fsub.tgm.d32.a32.uc.wb
  lsc.unit "lsc_atomic_fsub.tgm" (16) [1, 3] %image, %f, %u : (i32, !floats, !lanes) -> ()
  // CHECK-DAG: atomic_fmin.tgm.d32.a32.uc.wb
  lsc.unit "lsc_atomic_fmin.tgm" (16) [1, 3] %image, %f, %u : (i32, !floats, !lanes) -> ()
  // CHECK-DAG: atomic_fmax.tgm.d32.a32.uc.wb
  lsc.unit "lsc_atomic_fmax.tgm" (16) [1, 3] %image, %f, %u : (i32, !floats, !lanes) -> ()
  // CHECK-DAG: atomic_fcas.tgm.d32.a32.uc.wb
  lsc.unit "lsc_atomic_fcas.tgm" (16) [1, 3] %image, %f, %f, %u : (i32, !floats, !floats, !lanes) -> ()
  // 5 bytes by 20 rows are 0x1304 in the header, and three registers.
  // CHECK-DAG: 0x1304:u
  // CHECK-DAG: load_block2d.tgm.d32.a32 (1|M0) r{{[0-9]+}}:3
  %block = lsc.unit "lsc_load_block2d.tgm" (1) [0, 0, 5, 20] %image, %x, %x : (i32, i32, i32) -> vector<160xi8>
  return
}
