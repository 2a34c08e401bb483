"builtin.module"() ({
  "func.func"() <{function_type = (f32) -> (), sym_name = "alu"}> ({
  ^bb0(%arg55: f32):
    %11 = "visa.alu"(%arg55) <{forms = [#visa.whole<bool>, #visa.direct<f 0 [0, 1, 1], abs>, #visa.immediate<f 964689920>], lanes = 1 : i32, opcode = "cmp.ge", pieces = array<i32: 1>}> : (f32) -> i1
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (!visa.variable, !visa.variable) -> (), sym_name = "alu_2"}> ({
  ^bb0(%arg53: !visa.variable, %arg54: !visa.variable):
    "visa.alu"(%arg53, %arg54) <{forms = [#visa.flags<0>, #visa.direct<d 16 [1, 1, 0]>, #visa.immediate<d 0>], lanes = 8 : i32, mask_offset = 16 : i32, opcode = "cmp.ne"}> : (!visa.variable, !visa.variable) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (!visa.variable) -> (), sym_name = "alu_3"}> ({
  ^bb0(%arg52: !visa.variable):
    "visa.alu"(%arg52) <{forms = [#visa.state<sampler>, #visa.immediate<ud 1>], lanes = 1 : i32, opcode = "movs"}> : (!visa.variable) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (!visa.variable, !visa.variable) -> (), sym_name = "alu_4"}> ({
  ^bb0(%arg50: !visa.variable, %arg51: !visa.variable):
    "visa.alu"(%arg50, %arg51) <{forms = [#visa.direct<ub 0 [0, 32, 1]>, #visa.direct<w 0 [1, 1, 0]>], lanes = 32 : i32, opcode = "mov", saturate}> : (!visa.variable, !visa.variable) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (!visa.variable, !visa.variable, !visa.variable) -> (), sym_name = "alu_5"}> ({
  ^bb0(%arg47: !visa.variable, %arg48: !visa.variable, %arg49: !visa.variable):
    "visa.alu"(%arg47, %arg48, %arg49) <{forms = [#visa.address<0>, #visa.address<0>, #visa.direct<uw 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "addr_add"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (!visa.variable, !visa.variable, !visa.variable) -> (), sym_name = "alu_6"}> ({
  ^bb0(%arg44: !visa.variable, %arg45: !visa.variable, %arg46: !visa.variable):
    "visa.alu"(%arg44, %arg45, %arg46) <{forms = [#visa.direct<uq 11 [0, 1, 1]>, #visa.direct<uq 2 [0, 1, 0]>, #visa.guard<>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64) -> (), sym_name = "alu_7"}> ({
  ^bb0(%arg43: i64):
    %10 = "visa.alu"(%arg43) <{forms = [#visa.whole<q>, #visa.immediate<q 4>, #visa.direct<q 0 [0, 1, 1], neg>], lanes = 1 : i32, opcode = "add", pieces = array<i32: 1>}> : (i64) -> i64
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (!visa.variable, !visa.variable, !visa.variable, !visa.variable) -> (), sym_name = "alu_8"}> ({
  ^bb0(%arg39: !visa.variable, %arg40: !visa.variable, %arg41: !visa.variable, %arg42: !visa.variable):
    "visa.alu"(%arg39, %arg40, %arg41, %arg42) <{forms = [#visa.indirect<d 0 [0, 1, 1]>, #visa.indirect<d 0 [0, 1, 0]>, #visa.immediate<w 1>], lanes = 1 : i32, opcode = "add"}> : (!visa.variable, !visa.variable, !visa.variable, !visa.variable) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (!visa.variable) -> (), sym_name = "alu_9"}> ({
  ^bb0(%arg38: !visa.variable):
    "visa.alu"(%arg38) <{forms = [#visa.direct<d 0 [0, 2, 1]>, #visa.immediate<v 64>], lanes = 2 : i32, opcode = "mov"}> : (!visa.variable) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (!visa.variable) -> (), sym_name = "alu_10"}> ({
  ^bb0(%arg37: !visa.variable):
    "visa.alu"(%arg37) <{forms = [#visa.direct<d 0 [0, 4, 2]>, #visa.immediate<uv 2112>], lanes = 4 : i32, opcode = "mov"}> : (!visa.variable) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (!visa.variable, !visa.variable) -> (), sym_name = "alu_11"}> ({
  ^bb0(%arg35: !visa.variable, %arg36: !visa.variable):
    "visa.alu"(%arg35, %arg36) <{forms = [#visa.direct<f 0 [0, 1, 1]>, #visa.direct<hf 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (!visa.variable, !visa.variable) -> (), sym_name = "alu_12"}> ({
  ^bb0(%arg33: !visa.variable, %arg34: !visa.variable):
    "visa.alu"(%arg33, %arg34) <{forms = [#visa.state<bindless_sampler>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "movs"}> : (!visa.variable, !visa.variable) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (!visa.variable, !visa.variable) -> (), sym_name = "alu_13"}> ({
  ^bb0(%arg31: !visa.variable, %arg32: !visa.variable):
    "visa.alu"(%arg31, %arg32) <{forms = [#visa.state<bindless_surface>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "movs"}> : (!visa.variable, !visa.variable) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (!visa.variable) -> (), sym_name = "asm"}> ({
  ^bb0(%arg30: !visa.variable):
    "visa.asm"(%arg30) <{text = "mov (M1, 16) $0 0:ud", types = [vector<16xi32>]}> : (!visa.variable) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "barrier"}> ({
    "visa.barrier"() <{forms = [#visa.null], lanes = 1 : i32}> : () -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "call"}> ({
    "visa.call"() <{name = "pick"}> : () -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<256xf16>, vector<256xf16>) -> (), sym_name = "dpas"}> ({
  ^bb0(%arg28: vector<256xf16>, %arg29: vector<256xf16>):
    %9 = "visa.dpas"(%arg28, %arg29) <{forms = [#visa.whole<f>, #visa.null, #visa.direct<ud 0 [0, 128, 1]>, #visa.direct<ud 0 [0, 64, 1]>], lanes = 16 : i32, shape = #genx.dpas<a = f16, b = f16, rows = 8>}> : (vector<256xf16>, vector<256xf16>) -> vector<128xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<512xi16>, vector<512xi16>) -> (), sym_name = "dpasw"}> ({
  ^bb0(%arg26: vector<512xi16>, %arg27: vector<512xi16>):
    %8 = "visa.dpasw"(%arg26, %arg27) <{forms = [#visa.whole<f>, #visa.null, #visa.direct<ud 0 [0, 128, 1]>, #visa.direct<ud 0 [0, 64, 1]>], lanes = 16 : i32, shape = #genx.dpas<a = bf16, b = bf16, rows = 8>}> : (vector<512xi16>, vector<512xi16>) -> vector<128xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "fccall"}> ({
    "visa.fccall"() <{callee = "second"}> : () -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "flush_caches"}> ({
    "visa.flush_caches"() <{caches = 8 : i32, forms = [#visa.null], lanes = 1 : i32}> : () -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (!visa.variable) -> (), sym_name = "function_address"}> ({
  ^bb0(%arg25: !visa.variable):
    "visa.function_address"(%arg25) <{name = "twice"}> : (!visa.variable) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (!visa.variable, !visa.variable, !visa.variable) -> (), sym_name = "legacy"}> ({
  ^bb0(%arg22: !visa.variable, %arg23: !visa.variable, %arg24: !visa.variable):
    "visa.legacy"(%arg22, %arg23, %arg24) <{forms = [#visa.direct<f 0 [0, 16, 1]>, #visa.direct<uq 0 [0, 16, 1]>, #visa.null, #visa.guard<>], lanes = 16 : i32, mask_offset = 16 : i32, message = #lsc.message<space = global, data = d32>}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64, i32) -> (), sym_name = "legacy_2"}> ({
  ^bb0(%arg20: i64, %arg21: i32):
    "visa.legacy"(%arg20, %arg21) <{forms = [#visa.null, #visa.direct<uq 0 [0, 8, 1]>, #visa.direct<ud 0 [0, 8, 1]>, #visa.null], lanes = 1 : i32, message = #lsc.message<space = global, data = d32>, update = 5 : i32}> : (i64, i32) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64) -> (), sym_name = "legacy_block"}> ({
  ^bb0(%arg19: i64):
    %7 = "visa.legacy_block"(%arg19) <{aligned, forms = [#visa.whole<f>, #visa.direct<uq 0 [0, 1, 0]>, #visa.null], lanes = 1 : i32, owords = 1 : i32, space = 0 : i32}> : (i64) -> vector<4xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "legacy_fence"}> ({
    "visa.legacy_fence"() <{forms = [#visa.null], lanes = 1 : i32, space = 0 : i32}> : () -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (!visa.variable) -> (), sym_name = "lifetime_start"}> ({
  ^bb0(%arg18: !visa.variable):
    "visa.lifetime_start"(%arg18) : (!visa.variable) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<4xi64>, vector<4xi1>) -> (), sym_name = "lsc"}> ({
  ^bb0(%arg16: vector<4xi64>, %arg17: vector<4xi1>):
    "visa.lsc"(%arg16, %arg17) <{cache = #lsc.cache<cached, cached>, forms = [#visa.null, #visa.direct<uq 0 [0, 16, 1]>, #visa.null, #visa.guard<>], lanes = 4 : i32, message = #lsc.message<space = global, data = d8u32>}> : (vector<4xi64>, vector<4xi1>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32) -> (), sym_name = "lsc_2"}> ({
  ^bb0(%arg15: i32):
    %6 = "visa.lsc"(%arg15) <{block, forms = [#visa.whole<ud>, #visa.direct<ud 0 [0, 1, 1]>, #visa.null], lanes = 1 : i32, message = #lsc.message<space = slm, data = d32>}> : (i32) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (!visa.variable) -> (), sym_name = "lsc_3"}> ({
  ^bb0(%arg14: !visa.variable):
    "visa.lsc"(%arg14) <{forms = [#visa.null, #visa.direct<ud 0 [0, 16, 1]>, #visa.null, #visa.null], lanes = 16 : i32, message = #lsc.message<space = slm, data = d32>, update = 3 : i32}> : (!visa.variable) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "lsc_fence"}> ({
    "visa.lsc_fence"() <{flush = 0 : i32, forms = [#visa.null], lanes = 1 : i32, scope = 0 : i32, unit = 0 : i32}> : () -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64) -> (), sym_name = "lsc_tile"}> ({
  ^bb0(%arg13: i64):
    %5 = "visa.lsc_tile"(%arg13) <{forms = [#visa.whole<df>, #visa.direct<uq 0 [0, 1, 0]>, #visa.immediate<ud 511>, #visa.immediate<ud 63>, #visa.immediate<ud 511>, #visa.immediate<ud 3>, #visa.immediate<ud 1>, #visa.null], lanes = 1 : i32, tile = #lsc.tile<element_bytes = 8, width = 8, height = 5>}> : (i64) -> vector<40xf64>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64) -> (), sym_name = "lsc_tile_2"}> ({
  ^bb0(%arg12: i64):
    "visa.lsc_tile"(%arg12) <{cache = #lsc.cache<cached, cached>, forms = [#visa.null, #visa.direct<uq 0 [0, 1, 0]>, #visa.immediate<ud 127>, #visa.immediate<ud 63>, #visa.immediate<ud 127>, #visa.immediate<ud 0>, #visa.immediate<ud 8>, #visa.null], lanes = 1 : i32, tile = #lsc.tile<element_bytes = 2, width = 32, height = 8>}> : (i64) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "move_predefined"}> ({
    %4 = "visa.move_predefined"() <{forms = [#visa.whole<ud>, #visa.null], lanes = 1 : i32, name = "%sr0", offset = 1 : i32}> : () -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "predefined"}> ({
    %3 = "visa.predefined"() <{name = "S31"}> : () -> !visa.variable
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "stack_call"}> ({
    "visa.stack_call"() <{argument_registers = 2 : i32, name = "fib", result_registers = 1 : i32}> : () -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i8) -> (), sym_name = "sync"}> ({
  ^bb0(%arg11: i8):
    "visa.sync"(%arg11) <{forms = [#visa.null, #visa.direct<ub 0 [0, 1, 0]>, #visa.immediate<uw 1>, #visa.immediate<ub 1>, #visa.immediate<ub 1>], kind = "named_signal", lanes = 1 : i32}> : (i8) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>, vector<16xi32>, vector<16xi32>, vector<16xi1>) -> (), sym_name = "unit"}> ({
  ^bb0(%arg7: vector<16xi32>, %arg8: vector<16xi32>, %arg9: vector<16xi32>, %arg10: vector<16xi1>):
    %2 = "visa.unit"(%arg7, %arg8, %arg9, %arg10) <{fields = array<i32: 0, 8>, forms = [#visa.direct<ud 0 [0, 16, 1]>, #visa.immediate<uw 33>, #visa.fixed_state<surface 1>, #visa.direct<ud 0 [0, 16, 1]>, #visa.direct<ud 0 [0, 16, 1]>, #visa.guard<>], lanes = 16 : i32, opcode = "load_3d"}> : (vector<16xi32>, vector<16xi32>, vector<16xi32>, vector<16xi1>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, vector<8xi32>, vector<32xi32>) -> (), sym_name = "unit_2"}> ({
  ^bb0(%arg4: i32, %arg5: vector<8xi32>, %arg6: vector<32xi32>):
    "visa.unit"(%arg4, %arg5, %arg6) <{bindless, fields = array<i32: 1>, forms = [#visa.null, #visa.state<bindless_surface>, #visa.direct<ud 0 [0, 8, 1]>, #visa.direct<ud 0 [0, 8, 1]>], lanes = 8 : i32, opcode = "scatter4_typed"}> : (i32, vector<8xi32>, vector<32xi32>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (!visa.variable, !visa.variable, !visa.variable, !visa.variable) -> (), sym_name = "unit_3"}> ({
  ^bb0(%arg0: !visa.variable, %arg1: !visa.variable, %arg2: !visa.variable, %arg3: !visa.variable):
    "visa.unit"(%arg0, %arg1, %arg2, %arg3) <{fields = array<i32: 1>, forms = [#visa.direct<ud 0 [0, 8, 1]>, #visa.state<surface>, #visa.direct<ud 8 [0, 8, 1]>, #visa.guard<>], lanes = 8 : i32, mask_offset = 8 : i32, opcode = "gather4_typed"}> : (!visa.variable, !visa.variable, !visa.variable, !visa.variable) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "variable"}> ({
    %1 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, input = 0 : i32, ty = 0 : i32}> : () -> !visa.variable
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "variable_2"}> ({
    %0 = "visa.variable"() <{elements = 4 : i32, file = 0 : i32, register_aligned, ty = 6 : i32}> : () -> !visa.variable
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()
