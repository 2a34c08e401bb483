module {
  func.func @alu(%arg0: f32) {
    %0 = visa.alu "cmp.ge" (1) pieces [1] whole<bool>, %arg0 direct<f 0 [0, 1, 1], abs>, immediate<f 964689920> : (f32) -> i1
    return
  }
  func.func @alu_2(%arg0: !visa.variable, %arg1: !visa.variable) {
    visa.alu "cmp.ne" (8 from 16) %arg0 flags<0>, %arg1 direct<d 16 [1, 1, 0]>, immediate<d 0>
    return
  }
  func.func @alu_3(%arg0: !visa.variable) {
    visa.alu "movs" (1) %arg0 state<sampler>, immediate<ud 1>
    return
  }
  func.func @alu_4(%arg0: !visa.variable, %arg1: !visa.variable) {
    visa.alu "mov" sat (32) %arg0 direct<ub 0 [0, 32, 1]>, %arg1 direct<w 0 [1, 1, 0]>
    return
  }
  func.func @alu_5(%arg0: !visa.variable, %arg1: !visa.variable, %arg2: !visa.variable) {
    visa.alu "addr_add" (1) %arg0 address<0>, %arg1 address<0>, %arg2 direct<uw 0 [0, 1, 0]>
    return
  }
  func.func @alu_6(%arg0: !visa.variable, %arg1: !visa.variable, %arg2: !visa.variable) {
    visa.alu "mov" (1) %arg0 direct<uq 11 [0, 1, 1]>, %arg1 direct<uq 2 [0, 1, 0]>, %arg2 guard<>
    return
  }
  func.func @alu_7(%arg0: i64) {
    %0 = visa.alu "add" (1) pieces [1] whole<q>, immediate<q 4>, %arg0 direct<q 0 [0, 1, 1], neg> : (i64) -> i64
    return
  }
  func.func @alu_8(%arg0: !visa.variable, %arg1: !visa.variable, %arg2: !visa.variable, %arg3: !visa.variable) {
    visa.alu "add" (1) %arg0 %arg1 indirect<d 0 [0, 1, 1]>, %arg2 %arg3 indirect<d 0 [0, 1, 0]>, immediate<w 1>
    return
  }
  func.func @alu_9(%arg0: !visa.variable) {
    visa.alu "mov" (2) %arg0 direct<d 0 [0, 2, 1]>, immediate<v 64>
    return
  }
  func.func @alu_10(%arg0: !visa.variable) {
    visa.alu "mov" (4) %arg0 direct<d 0 [0, 4, 2]>, immediate<uv 2112>
    return
  }
  func.func @alu_11(%arg0: !visa.variable, %arg1: !visa.variable) {
    visa.alu "mov" (1) %arg0 direct<f 0 [0, 1, 1]>, %arg1 direct<hf 0 [0, 1, 0]>
    return
  }
  func.func @alu_12(%arg0: !visa.variable, %arg1: !visa.variable) {
    visa.alu "movs" (1) %arg0 state<bindless_sampler>, %arg1 direct<ud 0 [0, 1, 0]>
    return
  }
  func.func @alu_13(%arg0: !visa.variable, %arg1: !visa.variable) {
    visa.alu "movs" (1) %arg0 state<bindless_surface>, %arg1 direct<ud 0 [0, 1, 0]>
    return
  }
  func.func @asm(%arg0: !visa.variable) {
    visa.asm "mov (M1, 16) $0 0:ud" [vector<16xi32>](%arg0)
    return
  }
  func.func @barrier() {
    visa.barrier (1) null
    return
  }
  func.func @call() {
    visa.call "pick"
    return
  }
  func.func @dpas(%arg0: vector<256xf16>, %arg1: vector<256xf16>) {
    %0 = visa.dpas <a = f16, b = f16, rows = 8> (16) whole<f>, null, %arg0 direct<ud 0 [0, 128, 1]>, %arg1 direct<ud 0 [0, 64, 1]> : (vector<256xf16>, vector<256xf16>) -> vector<128xf32>
    return
  }
  func.func @dpasw(%arg0: vector<512xi16>, %arg1: vector<512xi16>) {
    %0 = visa.dpasw <a = bf16, b = bf16, rows = 8> (16) whole<f>, null, %arg0 direct<ud 0 [0, 128, 1]>, %arg1 direct<ud 0 [0, 64, 1]> : (vector<512xi16>, vector<512xi16>) -> vector<128xf32>
    return
  }
  func.func @fccall() {
    visa.fccall "second"
    return
  }
  func.func @flush_caches() {
    visa.flush_caches 8 (1) null
    return
  }
  func.func @function_address(%arg0: !visa.variable) {
    visa.function_address "twice" to %arg0
    return
  }
  func.func @legacy(%arg0: !visa.variable, %arg1: !visa.variable, %arg2: !visa.variable) {
    visa.legacy <space = global, data = d32> (16 from 16) %arg0 direct<f 0 [0, 16, 1]>, %arg1 direct<uq 0 [0, 16, 1]>, null, %arg2 guard<>
    return
  }
  func.func @legacy_2(%arg0: i64, %arg1: i32) {
    visa.legacy atomic add <space = global, data = d32> (1) null, %arg0 direct<uq 0 [0, 8, 1]>, %arg1 direct<ud 0 [0, 8, 1]>, null : (i64, i32) -> ()
    return
  }
  func.func @legacy_block(%arg0: i64) {
    %0 = visa.legacy_block global 1 aligned (1) whole<f>, %arg0 direct<uq 0 [0, 1, 0]>, null : (i64) -> vector<4xf32>
    return
  }
  func.func @legacy_fence() {
    visa.legacy_fence global (1) null
    return
  }
  func.func @lifetime_start(%arg0: !visa.variable) {
    visa.lifetime_start %arg0
    return
  }
  func.func @lsc(%arg0: vector<4xi64>, %arg1: vector<4xi1>) {
    visa.lsc <space = global, data = d8u32> cache<cached, cached> (4) null, %arg0 direct<uq 0 [0, 16, 1]>, null, %arg1 guard<> : (vector<4xi64>, vector<4xi1>) -> ()
    return
  }
  func.func @lsc_2(%arg0: i32) {
    %0 = visa.lsc block <space = slm, data = d32> (1) whole<ud>, %arg0 direct<ud 0 [0, 1, 1]>, null : (i32) -> i32
    return
  }
  func.func @lsc_3(%arg0: !visa.variable) {
    visa.lsc atomic inc <space = slm, data = d32> (16) null, %arg0 direct<ud 0 [0, 16, 1]>, null, null
    return
  }
  func.func @lsc_fence() {
    visa.lsc_fence ugm none group (1) null
    return
  }
  func.func @lsc_tile(%arg0: i64) {
    %0 = visa.lsc_tile <element_bytes = 8, width = 8, height = 5> (1) whole<df>, %arg0 direct<uq 0 [0, 1, 0]>, immediate<ud 511>, immediate<ud 63>, immediate<ud 511>, immediate<ud 3>, immediate<ud 1>, null : (i64) -> vector<40xf64>
    return
  }
  func.func @lsc_tile_2(%arg0: i64) {
    visa.lsc_tile <element_bytes = 2, width = 32, height = 8> cache<cached, cached> (1) null, %arg0 direct<uq 0 [0, 1, 0]>, immediate<ud 127>, immediate<ud 63>, immediate<ud 127>, immediate<ud 0>, immediate<ud 8>, null : (i64) -> ()
    return
  }
  func.func @move_predefined() {
    %0 = visa.move_predefined "%sr0" 1 (1) whole<ud>, null : () -> i32
    return
  }
  func.func @predefined() {
    %0 = visa.predefined "S31"
    return
  }
  func.func @stack_call() {
    visa.stack_call "fib"(2) -> 1
    return
  }
  func.func @sync(%arg0: i8) {
    visa.sync "named_signal" (1) null, %arg0 direct<ub 0 [0, 1, 0]>, immediate<uw 1>, immediate<ub 1>, immediate<ub 1> : (i8) -> ()
    return
  }
  func.func @unit(%arg0: vector<16xi32>, %arg1: vector<16xi32>, %arg2: vector<16xi32>, %arg3: vector<16xi1>) {
    %0 = visa.unit "load_3d"  [0, 8] (16) %arg0 direct<ud 0 [0, 16, 1]>, immediate<uw 33>, fixed_state<surface 1>, %arg1 direct<ud 0 [0, 16, 1]>, %arg2 direct<ud 0 [0, 16, 1]>, %arg3 guard<> : (vector<16xi32>, vector<16xi32>, vector<16xi32>, vector<16xi1>) -> vector<16xi32>
    return
  }
  func.func @unit_2(%arg0: i32, %arg1: vector<8xi32>, %arg2: vector<32xi32>) {
    visa.unit bindless "scatter4_typed"  [1] (8) null, %arg0 state<bindless_surface>, %arg1 direct<ud 0 [0, 8, 1]>, %arg2 direct<ud 0 [0, 8, 1]> : (i32, vector<8xi32>, vector<32xi32>) -> ()
    return
  }
  func.func @unit_3(%arg0: !visa.variable, %arg1: !visa.variable, %arg2: !visa.variable, %arg3: !visa.variable) {
    visa.unit "gather4_typed"  [1] (8 from 8) %arg0 direct<ud 0 [0, 8, 1]>, %arg1 state<surface>, %arg2 direct<ud 8 [0, 8, 1]>, %arg3 guard<>
    return
  }
  func.func @variable() {
    %0 = visa.variable general ub 1 input argument
    return
  }
  func.func @variable_2() {
    %0 = visa.variable general uq 4 register_aligned
    return
  }
}
