module {
  func.func @atomic(%arg0: i64, %arg1: i32) {
    %0 = lsc.atomic add <space = global, data = d32> %arg0, %arg1 : (i64, i32) -> i32
    return
  }
  func.func @atomic_2(%arg0: vector<16xi32>) {
    %0 = lsc.atomic inc <space = slm, data = d32> %arg0 : (vector<16xi32>) -> vector<16xi32>
    return
  }
  func.func @atomic_3(%arg0: vector<16xi64>, %arg1: vector<16xi32>, %arg2: vector<16xi1>) {
    %0 = lsc.atomic add <space = global, data = d32> %arg0, %arg1 if %arg2 : (vector<16xi64>, vector<16xi32>, vector<16xi1>) -> vector<16xi32>
    return
  }
  func.func @fence() {
    lsc.fence ugm none group
    return
  }
  func.func @legacy_atomic(%arg0: i64, %arg1: i32) {
    %0 = lsc.legacy_atomic add <space = global, data = d32> %arg0, %arg1 : (i64, i32) -> i32
    return
  }
  func.func @legacy_atomic_2(%arg0: i64, %arg1: i32, %arg2: i32, %arg3: i1) {
    %0 = lsc.legacy_atomic compare_exchange <space = global, data = d32> %arg0, %arg1, %arg2 if %arg3 : (i64, i32, i32, i1) -> i32
    return
  }
  func.func @legacy_fence() {
    lsc.legacy_fence global
    return
  }
  func.func @legacy_load(%arg0: i64) {
    %0 = lsc.legacy_load volatile <space = global, data = d32> %arg0 : (i64) -> i32
    return
  }
  func.func @legacy_load_2(%arg0: vector<16xi64>, %arg1: vector<16xi1>) {
    %0 = lsc.legacy_load <space = global, data = d64> %arg0 if %arg1 : (vector<16xi64>, vector<16xi1>) -> vector<16xi64>
    return
  }
  func.func @legacy_load_3(%arg0: vector<16xi64>, %arg1: vector<16xi1>, %arg2: vector<16xi32>) {
    %0 = lsc.legacy_load <space = global, data = d16u32> %arg0 if %arg1 else %arg2 : (vector<16xi64>, vector<16xi1>, vector<16xi32>) -> vector<16xi32>
    return
  }
  func.func @legacy_load_4(%arg0: vector<12xi64>) {
    %0 = lsc.legacy_load <space = global, data = d8u32> %arg0 : (vector<12xi64>) -> vector<12xi32>
    return
  }
  func.func @legacy_load_block(%arg0: i64) {
    %0 = lsc.legacy_load_block global aligned %arg0 : (i64) -> vector<4xf32>
    return
  }
  func.func @legacy_store(%arg0: i32, %arg1: i32) {
    lsc.legacy_store <space = slm, data = d32> %arg0, %arg1 : (i32, i32) -> ()
    return
  }
  func.func @legacy_store_2(%arg0: vector<4xi64>, %arg1: vector<4xi32>, %arg2: vector<4xi1>) {
    lsc.legacy_store <space = global, data = d32> %arg0, %arg1 if %arg2 : (vector<4xi64>, vector<4xi32>, vector<4xi1>) -> ()
    return
  }
  func.func @legacy_store_block(%arg0: i64, %arg1: vector<16xi8>) {
    lsc.legacy_store_block global %arg0, %arg1 : (i64, vector<16xi8>) -> ()
    return
  }
  func.func @load(%arg0: vector<4xi64>) {
    %0 = lsc.load <space = global, data = d32, vector = 2> %arg0 : (vector<4xi64>) -> vector<8xi32>
    return
  }
  func.func @load_2(%arg0: vector<16xi64>, %arg1: vector<16xi1>) {
    %0 = lsc.load <space = global, data = d8u32> %arg0 if %arg1 : (vector<16xi64>, vector<16xi1>) -> vector<16xi32>
    return
  }
  func.func @load_3(%arg0: vector<13xi64>, %arg1: vector<13xi1>, %arg2: vector<13xf32>) {
    %0 = lsc.load <space = global, data = d32> %arg0 if %arg1 else %arg2 : (vector<13xi64>, vector<13xi1>, vector<13xf32>) -> vector<13xf32>
    return
  }
  func.func @load_block(%arg0: i64) {
    %0 = lsc.load_block volatile <space = global, data = d32> %arg0 : (i64) -> f32
    return
  }
  func.func @load_tile(%arg0: i64, %arg1: i32, %arg2: i32, %arg3: i32, %arg4: i32, %arg5: i32) {
    %0 = lsc.load_tile <element_bytes = 2, blocks = 2, width = 16, height = 16, vnni = true> %arg0[%arg1, %arg2, %arg3] at %arg4, %arg5 : (i64, i32, i32, i32, i32, i32) -> vector<512xi16>
    return
  }
  func.func @load_tile_2(%arg0: i64, %arg1: i32, %arg2: i32, %arg3: i32, %arg4: i32, %arg5: i32) {
    %0 = lsc.load_tile <element_bytes = 4, width = 8, height = 16, transpose = true> %arg0[%arg1, %arg2, %arg3] at %arg4, %arg5 : (i64, i32, i32, i32, i32, i32) -> vector<256xf16>
    return
  }
  func.func @prefetch(%arg0: vector<3xi64>) {
    lsc.prefetch <space = global, data = d8u32> %arg0 cache<cached, cached> : (vector<3xi64>) -> ()
    return
  }
  func.func @prefetch_2(%arg0: vector<4xi64>, %arg1: vector<4xi1>) {
    lsc.prefetch <space = global, data = d8u32> %arg0 if %arg1 cache<cached, cached> : (vector<4xi64>, vector<4xi1>) -> ()
    return
  }
  func.func @prefetch_tile(%arg0: i64, %arg1: i32, %arg2: i32, %arg3: i32, %arg4: i32, %arg5: i32) {
    lsc.prefetch_tile <element_bytes = 2, width = 32, height = 8> %arg0[%arg1, %arg2, %arg3] at %arg4, %arg5 cache<cached, cached> : (i64, i32, i32, i32, i32, i32) -> ()
    return
  }
  func.func @store(%arg0: vector<15xi64>, %arg1: vector<15xi32>) {
    lsc.store <space = global, data = d8u32> %arg0, %arg1 : (vector<15xi64>, vector<15xi32>) -> ()
    return
  }
  func.func @store_2(%arg0: vector<13xi64>, %arg1: vector<13xf32>, %arg2: vector<13xi1>) {
    lsc.store <space = global, data = d32> %arg0, %arg1 if %arg2 : (vector<13xi64>, vector<13xf32>, vector<13xi1>) -> ()
    return
  }
  func.func @store_block(%arg0: i32, %arg1: i32) {
    lsc.store_block <space = slm, data = d32> %arg0, %arg1 : (i32, i32) -> ()
    return
  }
  func.func @store_tile(%arg0: i64, %arg1: i32, %arg2: i32, %arg3: i32, %arg4: i32, %arg5: i32, %arg6: vector<128xf16>) {
    lsc.store_tile <element_bytes = 2, width = 16, height = 8> %arg0[%arg1, %arg2, %arg3] at %arg4, %arg5, %arg6 cache<write_back, write_back> : (i64, i32, i32, i32, i32, i32, vector<128xf16>) -> ()
    return
  }
  func.func @surface_atomic(%arg0: vector<16xi32>, %arg1: i32, %arg2: vector<16xi32>, %arg3: vector<16xi1>) {
    %0 = lsc.surface_atomic add <space = surface, data = d32> %arg0 in %arg1, %arg2 if %arg3 : (vector<16xi32>, i32, vector<16xi32>, vector<16xi1>) -> vector<16xi32>
    return
  }
  func.func @surface_load(%arg0: i32, %arg1: i32) {
    %0 = lsc.surface_load block <space = bindless, data = d32, vector = 16> %arg0 in %arg1 : (i32, i32) -> vector<16xi32>
    return
  }
  func.func @surface_load_2(%arg0: vector<16xi32>, %arg1: i32, %arg2: vector<16xi32>, %arg3: vector<16xi1>) {
    %0 = lsc.surface_load legacy <space = surface, data = d32> %arg0 in %arg1 else %arg2 if %arg3 : (vector<16xi32>, i32, vector<16xi32>, vector<16xi1>) -> vector<16xi32>
    return
  }
  func.func @surface_prefetch(%arg0: vector<16xi32>, %arg1: i32) {
    lsc.surface_prefetch <space = surface, data = d32> %arg0 in %arg1 : (vector<16xi32>, i32) -> ()
    return
  }
  func.func @surface_store(%arg0: vector<16xi32>, %arg1: i32, %arg2: vector<16xi32>, %arg3: vector<16xi1>) {
    lsc.surface_store <space = surface, data = d32> %arg0 in %arg1, %arg2 if %arg3 : (vector<16xi32>, i32, vector<16xi32>, vector<16xi1>) -> ()
    return
  }
  func.func @unit(%arg0: i32, %arg1: vector<8xi32>, %arg2: vector<8xi32>) {
    lsc.unit bindless "scatter4_typed" (8)  [1] %arg0, %arg1, %arg2 : (i32, vector<8xi32>, vector<8xi32>) -> ()
    return
  }
  func.func @unit_2(%arg0: i32, %arg1: vector<16xi32>) {
    lsc.unit "lsc_atomic_load.tgm" (16)  [1, 3] %arg0, %arg1 : (i32, vector<16xi32>) -> ()
    return
  }
  func.func @unit_3(%arg0: i32, %arg1: i32, %arg2: f32, %arg3: f32) {
    %0 = lsc.unit "va.erode" (1)  [1] %arg0, %arg1, %arg2, %arg3 : (i32, i32, f32, f32) -> vector<4xi32>
    return
  }
  func.func @unit_4(%arg0: i32, %arg1: i32, %arg2: f32, %arg3: f32, %arg4: f32, %arg5: f32) {
    %0 = lsc.unit "sample_unorm" (1)  [3, 0] %arg0, %arg1, %arg2, %arg3, %arg4, %arg5 : (i32, i32, f32, f32, f32, f32) -> vector<64xi16>
    return
  }
  func.func @unit_5(%arg0: i16, %arg1: i32, %arg2: vector<16xi32>, %arg3: vector<16xi32>, %arg4: vector<16xi1>) {
    %0 = lsc.unit "load_3d" (16)  [0, 8] %arg0, %arg1, %arg2, %arg3 if %arg4 : (i16, i32, vector<16xi32>, vector<16xi32>, vector<16xi1>) -> vector<16xi32>
    return
  }
  func.func @unit_6(%arg0: i32, %arg1: i32, %arg2: f32, %arg3: f32, %arg4: f32, %arg5: f32, %arg6: f32, %arg7: i32, %arg8: i32, %arg9: f32, %arg10: i8) {
    %0 = lsc.unit "avs" (1)  [1, 0, 2] %arg0, %arg1, %arg2, %arg3, %arg4, %arg5, %arg6, %arg7, %arg8, %arg9, %arg10 : (i32, i32, f32, f32, f32, f32, f32, i32, i32, f32, i8) -> vector<128xi16>
    return
  }
}
