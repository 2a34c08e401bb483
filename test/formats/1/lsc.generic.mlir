"builtin.module"() ({
  "func.func"() <{function_type = (i64, i32) -> (), sym_name = "atomic"}> ({
  ^bb0(%arg114: i64, %arg115: i32):
    %22 = "lsc.atomic"(%arg114, %arg115) <{message = #lsc.message<space = global, data = d32>, operandSegmentSizes = array<i32: 1, 1, 0>, update = 5 : i32}> : (i64, i32) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>) -> (), sym_name = "atomic_2"}> ({
  ^bb0(%arg113: vector<16xi32>):
    %21 = "lsc.atomic"(%arg113) <{message = #lsc.message<space = slm, data = d32>, operandSegmentSizes = array<i32: 1, 0, 0>, update = 3 : i32}> : (vector<16xi32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi64>, vector<16xi32>, vector<16xi1>) -> (), sym_name = "atomic_3"}> ({
  ^bb0(%arg110: vector<16xi64>, %arg111: vector<16xi32>, %arg112: vector<16xi1>):
    %20 = "lsc.atomic"(%arg110, %arg111, %arg112) <{message = #lsc.message<space = global, data = d32>, operandSegmentSizes = array<i32: 1, 1, 1>, update = 5 : i32}> : (vector<16xi64>, vector<16xi32>, vector<16xi1>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "fence"}> ({
    "lsc.fence"() <{flush = 0 : i32, scope = 0 : i32, unit = 0 : i32}> : () -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64, i32) -> (), sym_name = "legacy_atomic"}> ({
  ^bb0(%arg108: i64, %arg109: i32):
    %19 = "lsc.legacy_atomic"(%arg108, %arg109) <{message = #lsc.message<space = global, data = d32>, operandSegmentSizes = array<i32: 1, 1, 0>, update = 5 : i32}> : (i64, i32) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64, i32, i32, i1) -> (), sym_name = "legacy_atomic_2"}> ({
  ^bb0(%arg104: i64, %arg105: i32, %arg106: i32, %arg107: i1):
    %18 = "lsc.legacy_atomic"(%arg104, %arg105, %arg106, %arg107) <{message = #lsc.message<space = global, data = d32>, operandSegmentSizes = array<i32: 1, 2, 1>, update = 2 : i32}> : (i64, i32, i32, i1) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "legacy_fence"}> ({
    "lsc.legacy_fence"() <{space = 0 : i32}> : () -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64) -> (), sym_name = "legacy_load"}> ({
  ^bb0(%arg103: i64):
    %17 = "lsc.legacy_load"(%arg103) <{is_volatile, message = #lsc.message<space = global, data = d32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i64) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi64>, vector<16xi1>) -> (), sym_name = "legacy_load_2"}> ({
  ^bb0(%arg101: vector<16xi64>, %arg102: vector<16xi1>):
    %16 = "lsc.legacy_load"(%arg101, %arg102) <{message = #lsc.message<space = global, data = d64>, operandSegmentSizes = array<i32: 1, 1, 0>}> : (vector<16xi64>, vector<16xi1>) -> vector<16xi64>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi64>, vector<16xi1>, vector<16xi32>) -> (), sym_name = "legacy_load_3"}> ({
  ^bb0(%arg98: vector<16xi64>, %arg99: vector<16xi1>, %arg100: vector<16xi32>):
    %15 = "lsc.legacy_load"(%arg98, %arg99, %arg100) <{message = #lsc.message<space = global, data = d16u32>, operandSegmentSizes = array<i32: 1, 1, 1>}> : (vector<16xi64>, vector<16xi1>, vector<16xi32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<12xi64>) -> (), sym_name = "legacy_load_4"}> ({
  ^bb0(%arg97: vector<12xi64>):
    %14 = "lsc.legacy_load"(%arg97) <{message = #lsc.message<space = global, data = d8u32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (vector<12xi64>) -> vector<12xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64) -> (), sym_name = "legacy_load_block"}> ({
  ^bb0(%arg96: i64):
    %13 = "lsc.legacy_load_block"(%arg96) <{aligned, space = 0 : i32}> : (i64) -> vector<4xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, i32) -> (), sym_name = "legacy_store"}> ({
  ^bb0(%arg94: i32, %arg95: i32):
    "lsc.legacy_store"(%arg94, %arg95) <{message = #lsc.message<space = slm, data = d32>}> : (i32, i32) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<4xi64>, vector<4xi32>, vector<4xi1>) -> (), sym_name = "legacy_store_2"}> ({
  ^bb0(%arg91: vector<4xi64>, %arg92: vector<4xi32>, %arg93: vector<4xi1>):
    "lsc.legacy_store"(%arg91, %arg92, %arg93) <{message = #lsc.message<space = global, data = d32>}> : (vector<4xi64>, vector<4xi32>, vector<4xi1>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64, vector<16xi8>) -> (), sym_name = "legacy_store_block"}> ({
  ^bb0(%arg89: i64, %arg90: vector<16xi8>):
    "lsc.legacy_store_block"(%arg89, %arg90) <{space = 0 : i32}> : (i64, vector<16xi8>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<4xi64>) -> (), sym_name = "load"}> ({
  ^bb0(%arg88: vector<4xi64>):
    %12 = "lsc.load"(%arg88) <{message = #lsc.message<space = global, data = d32, vector = 2>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (vector<4xi64>) -> vector<8xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi64>, vector<16xi1>) -> (), sym_name = "load_2"}> ({
  ^bb0(%arg86: vector<16xi64>, %arg87: vector<16xi1>):
    %11 = "lsc.load"(%arg86, %arg87) <{message = #lsc.message<space = global, data = d8u32>, operandSegmentSizes = array<i32: 1, 1, 0>}> : (vector<16xi64>, vector<16xi1>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<13xi64>, vector<13xi1>, vector<13xf32>) -> (), sym_name = "load_3"}> ({
  ^bb0(%arg83: vector<13xi64>, %arg84: vector<13xi1>, %arg85: vector<13xf32>):
    %10 = "lsc.load"(%arg83, %arg84, %arg85) <{message = #lsc.message<space = global, data = d32>, operandSegmentSizes = array<i32: 1, 1, 1>}> : (vector<13xi64>, vector<13xi1>, vector<13xf32>) -> vector<13xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64) -> (), sym_name = "load_block"}> ({
  ^bb0(%arg82: i64):
    %9 = "lsc.load_block"(%arg82) <{is_volatile, message = #lsc.message<space = global, data = d32>}> : (i64) -> f32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64, i32, i32, i32, i32, i32) -> (), sym_name = "load_tile"}> ({
  ^bb0(%arg76: i64, %arg77: i32, %arg78: i32, %arg79: i32, %arg80: i32, %arg81: i32):
    %8 = "lsc.load_tile"(%arg76, %arg77, %arg78, %arg79, %arg80, %arg81) <{tile = #lsc.tile<element_bytes = 2, blocks = 2, width = 16, height = 16, vnni = true>}> : (i64, i32, i32, i32, i32, i32) -> vector<512xi16>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64, i32, i32, i32, i32, i32) -> (), sym_name = "load_tile_2"}> ({
  ^bb0(%arg70: i64, %arg71: i32, %arg72: i32, %arg73: i32, %arg74: i32, %arg75: i32):
    %7 = "lsc.load_tile"(%arg70, %arg71, %arg72, %arg73, %arg74, %arg75) <{tile = #lsc.tile<element_bytes = 4, width = 8, height = 16, transpose = true>}> : (i64, i32, i32, i32, i32, i32) -> vector<256xf16>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<3xi64>) -> (), sym_name = "prefetch"}> ({
  ^bb0(%arg69: vector<3xi64>):
    "lsc.prefetch"(%arg69) <{cache = #lsc.cache<cached, cached>, message = #lsc.message<space = global, data = d8u32>}> : (vector<3xi64>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<4xi64>, vector<4xi1>) -> (), sym_name = "prefetch_2"}> ({
  ^bb0(%arg67: vector<4xi64>, %arg68: vector<4xi1>):
    "lsc.prefetch"(%arg67, %arg68) <{cache = #lsc.cache<cached, cached>, message = #lsc.message<space = global, data = d8u32>}> : (vector<4xi64>, vector<4xi1>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64, i32, i32, i32, i32, i32) -> (), sym_name = "prefetch_tile"}> ({
  ^bb0(%arg61: i64, %arg62: i32, %arg63: i32, %arg64: i32, %arg65: i32, %arg66: i32):
    "lsc.prefetch_tile"(%arg61, %arg62, %arg63, %arg64, %arg65, %arg66) <{cache = #lsc.cache<cached, cached>, tile = #lsc.tile<element_bytes = 2, width = 32, height = 8>}> : (i64, i32, i32, i32, i32, i32) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<15xi64>, vector<15xi32>) -> (), sym_name = "store"}> ({
  ^bb0(%arg59: vector<15xi64>, %arg60: vector<15xi32>):
    "lsc.store"(%arg59, %arg60) <{message = #lsc.message<space = global, data = d8u32>}> : (vector<15xi64>, vector<15xi32>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<13xi64>, vector<13xf32>, vector<13xi1>) -> (), sym_name = "store_2"}> ({
  ^bb0(%arg56: vector<13xi64>, %arg57: vector<13xf32>, %arg58: vector<13xi1>):
    "lsc.store"(%arg56, %arg57, %arg58) <{message = #lsc.message<space = global, data = d32>}> : (vector<13xi64>, vector<13xf32>, vector<13xi1>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, i32) -> (), sym_name = "store_block"}> ({
  ^bb0(%arg54: i32, %arg55: i32):
    "lsc.store_block"(%arg54, %arg55) <{message = #lsc.message<space = slm, data = d32>}> : (i32, i32) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64, i32, i32, i32, i32, i32, vector<128xf16>) -> (), sym_name = "store_tile"}> ({
  ^bb0(%arg47: i64, %arg48: i32, %arg49: i32, %arg50: i32, %arg51: i32, %arg52: i32, %arg53: vector<128xf16>):
    "lsc.store_tile"(%arg47, %arg48, %arg49, %arg50, %arg51, %arg52, %arg53) <{cache = #lsc.cache<write_back, write_back>, tile = #lsc.tile<element_bytes = 2, width = 16, height = 8>}> : (i64, i32, i32, i32, i32, i32, vector<128xf16>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>, i32, vector<16xi32>, vector<16xi1>) -> (), sym_name = "surface_atomic"}> ({
  ^bb0(%arg43: vector<16xi32>, %arg44: i32, %arg45: vector<16xi32>, %arg46: vector<16xi1>):
    %6 = "lsc.surface_atomic"(%arg43, %arg44, %arg45, %arg46) <{message = #lsc.message<space = surface, data = d32>, operandSegmentSizes = array<i32: 1, 1, 1, 1>, update = 5 : i32}> : (vector<16xi32>, i32, vector<16xi32>, vector<16xi1>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, i32) -> (), sym_name = "surface_load"}> ({
  ^bb0(%arg41: i32, %arg42: i32):
    %5 = "lsc.surface_load"(%arg41, %arg42) <{block, message = #lsc.message<space = bindless, data = d32, vector = 16>, operandSegmentSizes = array<i32: 1, 1, 0, 0>}> : (i32, i32) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>, i32, vector<16xi32>, vector<16xi1>) -> (), sym_name = "surface_load_2"}> ({
  ^bb0(%arg37: vector<16xi32>, %arg38: i32, %arg39: vector<16xi32>, %arg40: vector<16xi1>):
    %4 = "lsc.surface_load"(%arg37, %arg38, %arg39, %arg40) <{legacy, message = #lsc.message<space = surface, data = d32>, operandSegmentSizes = array<i32: 1, 1, 1, 1>}> : (vector<16xi32>, i32, vector<16xi32>, vector<16xi1>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>, i32) -> (), sym_name = "surface_prefetch"}> ({
  ^bb0(%arg35: vector<16xi32>, %arg36: i32):
    "lsc.surface_prefetch"(%arg35, %arg36) <{message = #lsc.message<space = surface, data = d32>}> : (vector<16xi32>, i32) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>, i32, vector<16xi32>, vector<16xi1>) -> (), sym_name = "surface_store"}> ({
  ^bb0(%arg31: vector<16xi32>, %arg32: i32, %arg33: vector<16xi32>, %arg34: vector<16xi1>):
    "lsc.surface_store"(%arg31, %arg32, %arg33, %arg34) <{message = #lsc.message<space = surface, data = d32>}> : (vector<16xi32>, i32, vector<16xi32>, vector<16xi1>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, vector<8xi32>, vector<8xi32>) -> (), sym_name = "unit"}> ({
  ^bb0(%arg28: i32, %arg29: vector<8xi32>, %arg30: vector<8xi32>):
    "lsc.unit"(%arg28, %arg29, %arg30) <{bindless, fields = array<i32: 1>, lanes = 8 : i32, opcode = "scatter4_typed", operandSegmentSizes = array<i32: 3, 0, 0>}> : (i32, vector<8xi32>, vector<8xi32>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, vector<16xi32>) -> (), sym_name = "unit_2"}> ({
  ^bb0(%arg26: i32, %arg27: vector<16xi32>):
    "lsc.unit"(%arg26, %arg27) <{fields = array<i32: 1, 3>, lanes = 16 : i32, opcode = "lsc_atomic_load.tgm", operandSegmentSizes = array<i32: 2, 0, 0>}> : (i32, vector<16xi32>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, i32, f32, f32) -> (), sym_name = "unit_3"}> ({
  ^bb0(%arg22: i32, %arg23: i32, %arg24: f32, %arg25: f32):
    %3 = "lsc.unit"(%arg22, %arg23, %arg24, %arg25) <{fields = array<i32: 1>, lanes = 1 : i32, opcode = "va.erode", operandSegmentSizes = array<i32: 4, 0, 0>}> : (i32, i32, f32, f32) -> vector<4xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, i32, f32, f32, f32, f32) -> (), sym_name = "unit_4"}> ({
  ^bb0(%arg16: i32, %arg17: i32, %arg18: f32, %arg19: f32, %arg20: f32, %arg21: f32):
    %2 = "lsc.unit"(%arg16, %arg17, %arg18, %arg19, %arg20, %arg21) <{fields = array<i32: 3, 0>, lanes = 1 : i32, opcode = "sample_unorm", operandSegmentSizes = array<i32: 6, 0, 0>}> : (i32, i32, f32, f32, f32, f32) -> vector<64xi16>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i16, i32, vector<16xi32>, vector<16xi32>, vector<16xi1>) -> (), sym_name = "unit_5"}> ({
  ^bb0(%arg11: i16, %arg12: i32, %arg13: vector<16xi32>, %arg14: vector<16xi32>, %arg15: vector<16xi1>):
    %1 = "lsc.unit"(%arg11, %arg12, %arg13, %arg14, %arg15) <{fields = array<i32: 0, 8>, lanes = 16 : i32, opcode = "load_3d", operandSegmentSizes = array<i32: 4, 1, 0>}> : (i16, i32, vector<16xi32>, vector<16xi32>, vector<16xi1>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, i32, f32, f32, f32, f32, f32, i32, i32, f32, i8) -> (), sym_name = "unit_6"}> ({
  ^bb0(%arg0: i32, %arg1: i32, %arg2: f32, %arg3: f32, %arg4: f32, %arg5: f32, %arg6: f32, %arg7: i32, %arg8: i32, %arg9: f32, %arg10: i8):
    %0 = "lsc.unit"(%arg0, %arg1, %arg2, %arg3, %arg4, %arg5, %arg6, %arg7, %arg8, %arg9, %arg10) <{fields = array<i32: 1, 0, 2>, lanes = 1 : i32, opcode = "avs", operandSegmentSizes = array<i32: 11, 0, 0>}> : (i32, i32, f32, f32, f32, f32, f32, i32, i32, f32, i8) -> vector<128xi16>
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()
