"builtin.module"() ({
  "func.func"() <{function_type = (vector<256xi16>) -> (), sym_name = "abs"}> ({
  ^bb0(%arg214: vector<256xi16>):
    %125 = "genx.abs"(%arg214) <{fastmath = #arith.fastmath<none>}> : (vector<256xi16>) -> vector<256xi16>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, i32) -> (), sym_name = "add"}> ({
  ^bb0(%arg212: i32, %arg213: i32):
    %124 = "genx.add"(%arg212, %arg213) <{fastmath = #arith.fastmath<none>}> : (i32, i32) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "address_of"}> ({
    %123 = "genx.address_of"() <{align = 8 : i32, name = "table"}> : () -> i64
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi1>) -> (), sym_name = "all"}> ({
  ^bb0(%arg211: vector<16xi1>):
    %122 = "genx.all"(%arg211) : (vector<16xi1>) -> i1
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "alloca"}> ({
    %121 = "genx.alloca"() <{align = 4 : i32, bytes = 16 : i32}> : () -> i64
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i1, i1) -> (), sym_name = "and"}> ({
  ^bb0(%arg209: i1, %arg210: i1):
    %120 = "genx.and"(%arg209, %arg210) <{fastmath = #arith.fastmath<none>}> : (i1, i1) -> i1
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i1) -> (), sym_name = "any"}> ({
  ^bb0(%arg208: i1):
    %119 = "genx.any"(%arg208) : (i1) -> i1
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, i32) -> (), sym_name = "ashr"}> ({
  ^bb0(%arg206: i32, %arg207: i32):
    %118 = "genx.ashr"(%arg206, %arg207) <{fastmath = #arith.fastmath<none>}> : (i32, i32) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>) -> (), sym_name = "asm"}> ({
  ^bb0(%arg205: vector<16xi32>):
    %117 = "genx.asm"(%arg205) <{constraints = "=r,r", text = "mov (M1, 16) $0 $1"}> : (vector<16xi32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64, i32) -> (), sym_name = "atomic"}> ({
  ^bb0(%arg203: i64, %arg204: i32):
    %116 = "genx.atomic"(%arg203, %arg204) <{operandSegmentSizes = array<i32: 1, 1, 0>, space = 0 : i32, update = 5 : i32}> : (i64, i32) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "barrier"}> ({
    "genx.barrier"() : () -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "barrier_signal"}> ({
    "genx.barrier_signal"() : () -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "barrier_wait"}> ({
    "genx.barrier_wait"() : () -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>, vector<16xi32>, vector<16xi32>) -> (), sym_name = "bfn"}> ({
  ^bb0(%arg200: vector<16xi32>, %arg201: vector<16xi32>, %arg202: vector<16xi32>):
    %115 = "genx.bfn"(%arg200, %arg201, %arg202) <{table = 202 : i32}> : (vector<16xi32>, vector<16xi32>, vector<16xi32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (f32) -> (), sym_name = "bitcast"}> ({
  ^bb0(%arg199: f32):
    %114 = "genx.bitcast"(%arg199) : (f32) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>) -> (), sym_name = "bitreverse"}> ({
  ^bb0(%arg198: vector<16xi32>):
    %113 = "genx.bitreverse"(%arg198) <{fastmath = #arith.fastmath<none>}> : (vector<16xi32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "call"}> ({
    "genx.call"() <{callee = @f, operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32) -> (), sym_name = "call_2"}> ({
  ^bb0(%arg197: i32):
    "genx.call"(%arg197) <{callee = @elsewhere, operandSegmentSizes = array<i32: 0, 0, 1>}> : (i32) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64, i32) -> (), sym_name = "call_3"}> ({
  ^bb0(%arg195: i64, %arg196: i32):
    "genx.call"(%arg195, %arg196) <{callee = @keep, operandSegmentSizes = array<i32: 0, 0, 2>}> : (i64, i32) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, i32, i32) -> (), sym_name = "call_4"}> ({
  ^bb0(%arg192: i32, %arg193: i32, %arg194: i32):
    %112 = "genx.call"(%arg192, %arg193, %arg194) <{callee = @own_id, operandSegmentSizes = array<i32: 0, 0, 3>}> : (i32, i32, i32) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64, i32, i32, i32, i32, i32) -> (), sym_name = "call_5"}> ({
  ^bb0(%arg186: i64, %arg187: i32, %arg188: i32, %arg189: i32, %arg190: i32, %arg191: i32):
    %111 = "genx.call"(%arg186, %arg187, %arg188, %arg189, %arg190, %arg191) <{operandSegmentSizes = array<i32: 1, 0, 5>}> : (i64, i32, i32, i32, i32, i32) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xf32>) -> (), sym_name = "ceil"}> ({
  ^bb0(%arg185: vector<16xf32>):
    %110 = "genx.ceil"(%arg185) <{fastmath = #arith.fastmath<none>}> : (vector<16xf32>) -> vector<16xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>) -> (), sym_name = "clamp_ss"}> ({
  ^bb0(%arg184: vector<16xi32>):
    %109 = "genx.clamp_ss"(%arg184) : (vector<16xi32>) -> vector<16xi16>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<256xi16>) -> (), sym_name = "clamp_su"}> ({
  ^bb0(%arg183: vector<256xi16>):
    %108 = "genx.clamp_su"(%arg183) : (vector<256xi16>) -> vector<256xi8>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>) -> (), sym_name = "clamp_us"}> ({
  ^bb0(%arg182: vector<16xi32>):
    %107 = "genx.clamp_us"(%arg182) : (vector<16xi32>) -> vector<16xi16>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>) -> (), sym_name = "clamp_uu"}> ({
  ^bb0(%arg181: vector<16xi32>):
    %106 = "genx.clamp_uu"(%arg181) : (vector<16xi32>) -> vector<16xi16>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "composite_call"}> ({
    "genx.composite_call"() <{callee = "second"}> : () -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "constant"}> ({
    %105 = "genx.constant"() <{value = 0x4B400000 : f32}> : () -> f32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "constant_2"}> ({
    %104 = "genx.constant"() <{value = true}> : () -> i1
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "constant_3"}> ({
    %103 = "genx.constant"() <{value = false}> : () -> i1
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "constant_4"}> ({
    %102 = "genx.constant"() <{value = 0 : i8}> : () -> i8
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "constant_5"}> ({
    %101 = "genx.constant"() <{value = 0 : i16}> : () -> i16
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "constant_6"}> ({
    %100 = "genx.constant"() <{value = 0 : i64}> : () -> i64
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "constant_7"}> ({
    %99 = "genx.constant"() <{value = 0 : i32}> : () -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "constant_8"}> ({
    %98 = "genx.constant"() <{value = 0.000000e+00 : f32}> : () -> f32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "constant_9"}> ({
    %97 = "genx.constant"() <{value = 1.98919704E-4 : f32}> : () -> f32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>) -> (), sym_name = "ctlz"}> ({
  ^bb0(%arg180: vector<16xi32>):
    %96 = "genx.ctlz"(%arg180) <{fastmath = #arith.fastmath<none>}> : (vector<16xi32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>) -> (), sym_name = "ctpop"}> ({
  ^bb0(%arg179: vector<16xi32>):
    %95 = "genx.ctpop"(%arg179) <{fastmath = #arith.fastmath<none>}> : (vector<16xi32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>) -> (), sym_name = "cttz"}> ({
  ^bb0(%arg178: vector<16xi32>):
    %94 = "genx.cttz"(%arg178) <{fastmath = #arith.fastmath<none>}> : (vector<16xi32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>, vector<16xi32>, vector<16xi32>) -> (), sym_name = "dp4a"}> ({
  ^bb0(%arg175: vector<16xi32>, %arg176: vector<16xi32>, %arg177: vector<16xi32>):
    %93 = "genx.dp4a"(%arg175, %arg176, %arg177) <{saturate, signed_inputs, signed_result}> : (vector<16xi32>, vector<16xi32>, vector<16xi32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<8xi32>, vector<64xi32>) -> (), sym_name = "dpas"}> ({
  ^bb0(%arg173: vector<8xi32>, %arg174: vector<64xi32>):
    %92 = "genx.dpas"(%arg173, %arg174) <{shape = #genx.dpas<a = s8, b = s8, rows = 1>}> : (vector<8xi32>, vector<64xi32>) -> vector<8xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<128xf16>, vector<256xf16>, vector<128xf16>) -> (), sym_name = "dpas_2"}> ({
  ^bb0(%arg170: vector<128xf16>, %arg171: vector<256xf16>, %arg172: vector<128xf16>):
    %91 = "genx.dpas"(%arg170, %arg171, %arg172) <{shape = #genx.dpas<a = f16, b = f16, rows = 8>}> : (vector<128xf16>, vector<256xf16>, vector<128xf16>) -> vector<128xf16>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<64xi32>, vector<128xi32>, vector<128xf32>) -> (), sym_name = "dpas_3"}> ({
  ^bb0(%arg167: vector<64xi32>, %arg168: vector<128xi32>, %arg169: vector<128xf32>):
    %90 = "genx.dpas"(%arg167, %arg168, %arg169) <{shape = #genx.dpas<a = bf16, b = bf16, rows = 8>}> : (vector<64xi32>, vector<128xi32>, vector<128xf32>) -> vector<128xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<32xi32>, vector<64xi32>, vector<64xi32>) -> (), sym_name = "dpasw"}> ({
  ^bb0(%arg164: vector<32xi32>, %arg165: vector<64xi32>, %arg166: vector<64xi32>):
    %89 = "genx.dpasw"(%arg164, %arg165, %arg166) <{shape = #genx.dpas<a = u8, b = s8, rows = 8>}> : (vector<32xi32>, vector<64xi32>, vector<64xi32>) -> vector<64xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (f32) -> (), sym_name = "fabs"}> ({
  ^bb0(%arg163: f32):
    %88 = "genx.fabs"(%arg163) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (f32, f32) -> (), sym_name = "fadd"}> ({
  ^bb0(%arg161: f32, %arg162: f32):
    %87 = "genx.fadd"(%arg161, %arg162) <{fastmath = #arith.fastmath<reassoc>}> : (f32, f32) -> f32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<45xf32>, vector<45xf32>) -> (), sym_name = "fadd_2"}> ({
  ^bb0(%arg159: vector<45xf32>, %arg160: vector<45xf32>):
    %86 = "genx.fadd"(%arg159, %arg160) <{fastmath = #arith.fastmath<fast>}> : (vector<45xf32>, vector<45xf32>) -> vector<45xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (f32, f32) -> (), sym_name = "fcmp"}> ({
  ^bb0(%arg157: f32, %arg158: f32):
    %85 = "genx.fcmp"(%arg157, %arg158) <{relation = 5 : i32}> : (f32, f32) -> i1
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<128xf16>) -> (), sym_name = "fconvert"}> ({
  ^bb0(%arg156: vector<128xf16>):
    %84 = "genx.fconvert"(%arg156) : (vector<128xf16>) -> vector<128xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<128xf32>, vector<128xf32>) -> (), sym_name = "fdiv"}> ({
  ^bb0(%arg154: vector<128xf32>, %arg155: vector<128xf32>):
    %83 = "genx.fdiv"(%arg154, %arg155) <{fastmath = #arith.fastmath<arcp,afn>}> : (vector<128xf32>, vector<128xf32>) -> vector<128xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "fence"}> ({
    "genx.fence"() <{scope = 0 : i32}> : () -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xf32>) -> (), sym_name = "floor"}> ({
  ^bb0(%arg153: vector<16xf32>):
    %82 = "genx.floor"(%arg153) <{fastmath = #arith.fastmath<none>}> : (vector<16xf32>) -> vector<16xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "flush_caches"}> ({
    "genx.flush_caches"() <{caches = 8 : i32}> : () -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "flush_sampler"}> ({
    "genx.flush_sampler"() : () -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (f32, f32, f32) -> (), sym_name = "fma"}> ({
  ^bb0(%arg150: f32, %arg151: f32, %arg152: f32):
    %81 = "genx.fma"(%arg150, %arg151, %arg152) <{fastmath = #arith.fastmath<none>}> : (f32, f32, f32) -> f32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<8xf32>, vector<8xf32>) -> (), sym_name = "fmax"}> ({
  ^bb0(%arg148: vector<8xf32>, %arg149: vector<8xf32>):
    %80 = "genx.fmax"(%arg148, %arg149) <{fastmath = #arith.fastmath<none>}> : (vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (f32, f32) -> (), sym_name = "fmin"}> ({
  ^bb0(%arg146: f32, %arg147: f32):
    %79 = "genx.fmin"(%arg146, %arg147) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (f32, f32) -> (), sym_name = "fmul"}> ({
  ^bb0(%arg144: f32, %arg145: f32):
    %78 = "genx.fmul"(%arg144, %arg145) <{fastmath = #arith.fastmath<nnan,contract>}> : (f32, f32) -> f32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (f32) -> (), sym_name = "fneg"}> ({
  ^bb0(%arg143: f32):
    %77 = "genx.fneg"(%arg143) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (f16) -> (), sym_name = "fptosi"}> ({
  ^bb0(%arg142: f16):
    %76 = "genx.fptosi"(%arg142) : (f16) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xf32>) -> (), sym_name = "fptoui"}> ({
  ^bb0(%arg141: vector<16xf32>):
    %75 = "genx.fptoui"(%arg141) : (vector<16xf32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>) -> (), sym_name = "freeze"}> ({
  ^bb0(%arg140: vector<16xi32>):
    %74 = "genx.freeze"(%arg140) : (vector<16xi32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi8>) -> (), sym_name = "from_bf8"}> ({
  ^bb0(%arg139: vector<16xi8>):
    %73 = "genx.from_bf8"(%arg139) : (vector<16xi8>) -> vector<16xf16>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi8>) -> (), sym_name = "from_hf8"}> ({
  ^bb0(%arg138: vector<16xi8>):
    %72 = "genx.from_hf8"(%arg138) : (vector<16xi8>) -> vector<16xf16>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xf32>) -> (), sym_name = "fsat"}> ({
  ^bb0(%arg137: vector<16xf32>):
    %71 = "genx.fsat"(%arg137) <{fastmath = #arith.fastmath<none>}> : (vector<16xf32>) -> vector<16xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (f32, f32) -> (), sym_name = "fsub"}> ({
  ^bb0(%arg135: f32, %arg136: f32):
    %70 = "genx.fsub"(%arg135, %arg136) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xf32>) -> (), sym_name = "ftrunc"}> ({
  ^bb0(%arg134: vector<16xf32>):
    %69 = "genx.ftrunc"(%arg134) <{fastmath = #arith.fastmath<none>}> : (vector<16xf32>) -> vector<16xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "function_address"}> ({
    %68 = "genx.function_address"() <{function = @twice}> : () -> i64
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64) -> (), sym_name = "gather"}> ({
  ^bb0(%arg133: i64):
    %67 = "genx.gather"(%arg133) <{access = #genx.access<global, align 4>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i64) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>) -> (), sym_name = "gather_2"}> ({
  ^bb0(%arg132: vector<16xi32>):
    %66 = "genx.gather"(%arg132) <{access = #genx.access<slm, align 4>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (vector<16xi32>) -> vector<16xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<45xi64>, vector<45xi1>, vector<45xf32>) -> (), sym_name = "gather_3"}> ({
  ^bb0(%arg129: vector<45xi64>, %arg130: vector<45xi1>, %arg131: vector<45xf32>):
    %65 = "genx.gather"(%arg129, %arg130, %arg131) <{access = #genx.access<global, align 4>, operandSegmentSizes = array<i32: 1, 1, 1>}> : (vector<45xi64>, vector<45xi1>, vector<45xf32>) -> vector<45xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "hardware_id"}> ({
    %64 = "genx.hardware_id"() : () -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, i32) -> (), sym_name = "icmp"}> ({
  ^bb0(%arg127: i32, %arg128: i32):
    %63 = "genx.icmp"(%arg127, %arg128) <{relation = 0 : i32}> : (i32, i32) -> i1
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "launch"}> ({
    %62 = "genx.launch"() <{axis = 0 : i32, coordinate = 0 : i32}> : () -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64) -> (), sym_name = "load"}> ({
  ^bb0(%arg126: i64):
    %61 = "genx.load"(%arg126) <{access = #genx.access<private, align 4>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i64) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64) -> (), sym_name = "load_2"}> ({
  ^bb0(%arg125: i64):
    %60 = "genx.load"(%arg125) <{access = #genx.access<global, align 4, volatile = true>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i64) -> f32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64, vector<2xi1>) -> (), sym_name = "load_3"}> ({
  ^bb0(%arg123: i64, %arg124: vector<2xi1>):
    %59 = "genx.load"(%arg123, %arg124) <{access = #genx.access<global, align 8>, operandSegmentSizes = array<i32: 1, 1, 0>}> : (i64, vector<2xi1>) -> vector<2xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64, vector<9xi1>, vector<9xf64>) -> (), sym_name = "load_4"}> ({
  ^bb0(%arg120: i64, %arg121: vector<9xi1>, %arg122: vector<9xf64>):
    %58 = "genx.load"(%arg120, %arg121, %arg122) <{access = #genx.access<global, align 8>, operandSegmentSizes = array<i32: 1, 1, 1>}> : (i64, vector<9xi1>, vector<9xf64>) -> vector<9xf64>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64, i64, i64, i64, i64, i64) -> (), sym_name = "load_window"}> ({
  ^bb0(%arg114: i64, %arg115: i64, %arg116: i64, %arg117: i64, %arg118: i64, %arg119: i64):
    %57 = "genx.load_window"(%arg114, %arg115, %arg116, %arg117, %arg118, %arg119) <{window = #genx.window<element_bytes = 8, rows = 5, columns = 9>}> : (i64, i64, i64, i64, i64, i64) -> vector<45xf64>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<15xi16>, vector<15xi16>) -> (), sym_name = "lshr"}> ({
  ^bb0(%arg112: vector<15xi16>, %arg113: vector<15xi16>):
    %56 = "genx.lshr"(%arg112, %arg113) <{fastmath = #arith.fastmath<none>}> : (vector<15xi16>, vector<15xi16>) -> vector<15xi16>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (f32) -> (), sym_name = "math"}> ({
  ^bb0(%arg111: f32):
    %55 = "genx.math"(%arg111) <{fastmath = #arith.fastmath<none>, function = 15 : i32}> : (f32) -> f32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<128xf16>, vector<256xf16>) -> (), sym_name = "matmul"}> ({
  ^bb0(%arg109: vector<128xf16>, %arg110: vector<256xf16>):
    %54 = "genx.matmul"(%arg109, %arg110) <{product = #genx.product<rows = 8, inner = 16, columns = 16>}> : (vector<128xf16>, vector<256xf16>) -> vector<128xf16>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<128xf16>, vector<256xf16>, vector<128xf16>) -> (), sym_name = "matmul_2"}> ({
  ^bb0(%arg106: vector<128xf16>, %arg107: vector<256xf16>, %arg108: vector<128xf16>):
    %53 = "genx.matmul"(%arg106, %arg107, %arg108) <{product = #genx.product<rows = 8, inner = 16, columns = 16>}> : (vector<128xf16>, vector<256xf16>, vector<128xf16>) -> vector<128xf16>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, i32) -> (), sym_name = "mul"}> ({
  ^bb0(%arg104: i32, %arg105: i32):
    %52 = "genx.mul"(%arg104, %arg105) <{fastmath = #arith.fastmath<none>}> : (i32, i32) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i8, i8, i8, i8) -> (), sym_name = "named_signal"}> ({
  ^bb0(%arg100: i8, %arg101: i8, %arg102: i8, %arg103: i8):
    "genx.named_signal"(%arg100, %arg101, %arg102, %arg103) : (i8, i8, i8, i8) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i8) -> (), sym_name = "named_wait"}> ({
  ^bb0(%arg99: i8):
    "genx.named_wait"(%arg99) : (i8) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xf32>) -> (), sym_name = "native_cos"}> ({
  ^bb0(%arg98: vector<16xf32>):
    %51 = "genx.native_cos"(%arg98) <{fastmath = #arith.fastmath<none>}> : (vector<16xf32>) -> vector<16xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<8xf32>) -> (), sym_name = "native_exp2"}> ({
  ^bb0(%arg97: vector<8xf32>):
    %50 = "genx.native_exp2"(%arg97) <{fastmath = #arith.fastmath<none>}> : (vector<8xf32>) -> vector<8xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (f32) -> (), sym_name = "native_inv"}> ({
  ^bb0(%arg96: f32):
    %49 = "genx.native_inv"(%arg96) <{fastmath = #arith.fastmath<none>}> : (f32) -> f32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xf32>) -> (), sym_name = "native_log2"}> ({
  ^bb0(%arg95: vector<16xf32>):
    %48 = "genx.native_log2"(%arg95) <{fastmath = #arith.fastmath<none>}> : (vector<16xf32>) -> vector<16xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xf32>) -> (), sym_name = "native_rsqrt"}> ({
  ^bb0(%arg94: vector<16xf32>):
    %47 = "genx.native_rsqrt"(%arg94) <{fastmath = #arith.fastmath<none>}> : (vector<16xf32>) -> vector<16xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xf32>) -> (), sym_name = "native_sin"}> ({
  ^bb0(%arg93: vector<16xf32>):
    %46 = "genx.native_sin"(%arg93) <{fastmath = #arith.fastmath<none>}> : (vector<16xf32>) -> vector<16xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xf32>) -> (), sym_name = "native_sqrt"}> ({
  ^bb0(%arg92: vector<16xf32>):
    %45 = "genx.native_sqrt"(%arg92) <{fastmath = #arith.fastmath<none>}> : (vector<16xf32>) -> vector<16xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i1, i1) -> (), sym_name = "or"}> ({
  ^bb0(%arg90: i1, %arg91: i1):
    %44 = "genx.or"(%arg90, %arg91) <{fastmath = #arith.fastmath<none>}> : (i1, i1) -> i1
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i16) -> (), sym_name = "output"}> ({
  ^bb0(%arg89: i16):
    "genx.output"(%arg89) <{argument = 0 : i32}> : (i16) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64) -> (), sym_name = "own"}> ({
  ^bb0(%arg88: i64):
    %43 = "genx.own"(%arg88) <{owned = #genx.owned<kind = rt_sync_stack, bytes = 32, l1 = write_back>}> : (i64) -> i64
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64) -> (), sym_name = "own_2"}> ({
  ^bb0(%arg87: i64):
    %42 = "genx.own"(%arg87) <{owned = #genx.owned<kind = rt_hot_zone, bytes = 64>}> : (i64) -> i64
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<3xi64>) -> (), sym_name = "prefetch"}> ({
  ^bb0(%arg86: vector<3xi64>):
    "genx.prefetch"(%arg86) <{l1 = 0 : i32, l3 = 0 : i32}> : (vector<3xi64>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64, i64, i64, i64, i64, i64) -> (), sym_name = "prefetch_window"}> ({
  ^bb0(%arg80: i64, %arg81: i64, %arg82: i64, %arg83: i64, %arg84: i64, %arg85: i64):
    "genx.prefetch_window"(%arg80, %arg81, %arg82, %arg83, %arg84, %arg85) <{window = #genx.window<element_bytes = 2, rows = 8, columns = 32>}> : (i64, i64, i64, i64, i64, i64) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "print_buffer"}> ({
    %41 = "genx.print_buffer"() : () -> i64
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "private_base"}> ({
    %40 = "genx.private_base"() : () -> i64
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (f32) -> (), sym_name = "read"}> ({
  ^bb0(%arg79: f32):
    %39 = "genx.read"(%arg79) <{region = #genx.region<0 [0, 1, 1]>}> : (f32) -> f32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>, i16) -> (), sym_name = "read_2"}> ({
  ^bb0(%arg77: vector<16xi32>, %arg78: i16):
    %38 = "genx.read"(%arg77, %arg78) <{region = #genx.region<0 [0, 1, 1]>}> : (vector<16xi32>, i16) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "read_register"}> ({
    %37 = "genx.read_register"() <{name = "%sr0", offset = 1 : i32}> : () -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>, vector<16xi32>) -> (), sym_name = "rotl"}> ({
  ^bb0(%arg75: vector<16xi32>, %arg76: vector<16xi32>):
    %36 = "genx.rotl"(%arg75, %arg76) <{fastmath = #arith.fastmath<none>}> : (vector<16xi32>, vector<16xi32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xf32>) -> (), sym_name = "roundeven"}> ({
  ^bb0(%arg74: vector<16xf32>):
    %35 = "genx.roundeven"(%arg74) <{fastmath = #arith.fastmath<none>}> : (vector<16xf32>) -> vector<16xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>, vector<16xi32>) -> (), sym_name = "sadd_sat"}> ({
  ^bb0(%arg72: vector<16xi32>, %arg73: vector<16xi32>):
    %34 = "genx.sadd_sat"(%arg72, %arg73) <{fastmath = #arith.fastmath<none>}> : (vector<16xi32>, vector<16xi32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<45xi64>, vector<45xf32>, vector<45xi1>) -> (), sym_name = "scatter"}> ({
  ^bb0(%arg69: vector<45xi64>, %arg70: vector<45xf32>, %arg71: vector<45xi1>):
    "genx.scatter"(%arg69, %arg70, %arg71) <{access = #genx.access<global, align 4>}> : (vector<45xi64>, vector<45xf32>, vector<45xi1>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "scheduling_fence"}> ({
    "genx.scheduling_fence"() : () -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>, vector<16xi32>) -> (), sym_name = "sdiv"}> ({
  ^bb0(%arg67: vector<16xi32>, %arg68: vector<16xi32>):
    %33 = "genx.sdiv"(%arg67, %arg68) <{fastmath = #arith.fastmath<none>}> : (vector<16xi32>, vector<16xi32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i1, f32, f32) -> (), sym_name = "select"}> ({
  ^bb0(%arg64: i1, %arg65: f32, %arg66: f32):
    %32 = "genx.select"(%arg64, %arg65, %arg66) : (i1, f32, f32) -> f32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32) -> (), sym_name = "sext"}> ({
  ^bb0(%arg63: i32):
    %31 = "genx.sext"(%arg63) : (i32) -> i64
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, i32) -> (), sym_name = "shl"}> ({
  ^bb0(%arg61: i32, %arg62: i32):
    %30 = "genx.shl"(%arg61, %arg62) <{fastmath = #arith.fastmath<none>}> : (i32, i32) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>, vector<16xi32>) -> (), sym_name = "shuffle"}> ({
  ^bb0(%arg59: vector<16xi32>, %arg60: vector<16xi32>):
    %29 = "genx.shuffle"(%arg59, %arg60) <{picks = array<i32: 3, 17, -1, 0>}> : (vector<16xi32>, vector<16xi32>) -> vector<4xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32) -> (), sym_name = "sitofp"}> ({
  ^bb0(%arg58: i32):
    %28 = "genx.sitofp"(%arg58) : (i32) -> f32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "slm"}> ({
    %27 = "genx.slm"() <{align = 4 : i32, bytes = 16 : i32, name = "shared"}> : () -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, i32) -> (), sym_name = "smax"}> ({
  ^bb0(%arg56: i32, %arg57: i32):
    %26 = "genx.smax"(%arg56, %arg57) <{fastmath = #arith.fastmath<none>}> : (i32, i32) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64, i64) -> (), sym_name = "smin"}> ({
  ^bb0(%arg54: i64, %arg55: i64):
    %25 = "genx.smin"(%arg54, %arg55) <{fastmath = #arith.fastmath<none>}> : (i64, i64) -> i64
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>, vector<16xi32>) -> (), sym_name = "smulh"}> ({
  ^bb0(%arg52: vector<16xi32>, %arg53: vector<16xi32>):
    %24 = "genx.smulh"(%arg52, %arg53) <{fastmath = #arith.fastmath<none>}> : (vector<16xi32>, vector<16xi32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xf32>) -> (), sym_name = "sqrt"}> ({
  ^bb0(%arg51: vector<16xf32>):
    %23 = "genx.sqrt"(%arg51) <{fastmath = #arith.fastmath<none>}> : (vector<16xf32>) -> vector<16xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>, vector<16xi32>) -> (), sym_name = "srem"}> ({
  ^bb0(%arg49: vector<16xi32>, %arg50: vector<16xi32>):
    %22 = "genx.srem"(%arg49, %arg50) <{fastmath = #arith.fastmath<none>}> : (vector<16xi32>, vector<16xi32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xf16>, vector<16xi8>) -> (), sym_name = "srnd_bf8"}> ({
  ^bb0(%arg47: vector<16xf16>, %arg48: vector<16xi8>):
    %21 = "genx.srnd_bf8"(%arg47, %arg48) : (vector<16xf16>, vector<16xi8>) -> vector<16xi8>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xf32>, vector<16xi16>) -> (), sym_name = "srnd_f16"}> ({
  ^bb0(%arg45: vector<16xf32>, %arg46: vector<16xi16>):
    %20 = "genx.srnd_f16"(%arg45, %arg46) : (vector<16xf32>, vector<16xi16>) -> vector<16xf16>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>, vector<16xi32>) -> (), sym_name = "ssub_sat"}> ({
  ^bb0(%arg43: vector<16xi32>, %arg44: vector<16xi32>):
    %19 = "genx.ssub_sat"(%arg43, %arg44) <{fastmath = #arith.fastmath<none>}> : (vector<16xi32>, vector<16xi32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "stack"}> ({
    %18 = "genx.stack"() : () -> i64
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, i32) -> (), sym_name = "store"}> ({
  ^bb0(%arg41: i32, %arg42: i32):
    "genx.store"(%arg41, %arg42) <{access = #genx.access<slm, align 4>}> : (i32, i32) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64, vector<9xf64>, vector<9xi1>) -> (), sym_name = "store_2"}> ({
  ^bb0(%arg38: i64, %arg39: vector<9xf64>, %arg40: vector<9xi1>):
    "genx.store"(%arg38, %arg39, %arg40) <{access = #genx.access<global, align 8>}> : (i64, vector<9xf64>, vector<9xi1>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64, i64, i64, i64, i64, i64, vector<45xf64>) -> (), sym_name = "store_window"}> ({
  ^bb0(%arg31: i64, %arg32: i64, %arg33: i64, %arg34: i64, %arg35: i64, %arg36: i64, %arg37: vector<45xf64>):
    "genx.store_window"(%arg31, %arg32, %arg33, %arg34, %arg35, %arg36, %arg37) <{window = #genx.window<element_bytes = 8, rows = 5, columns = 9>}> : (i64, i64, i64, i64, i64, i64, vector<45xf64>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, i32) -> (), sym_name = "sub"}> ({
  ^bb0(%arg29: i32, %arg30: i32):
    %17 = "genx.sub"(%arg29, %arg30) <{fastmath = #arith.fastmath<none>}> : (i32, i32) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xf16>) -> (), sym_name = "to_bf8"}> ({
  ^bb0(%arg28: vector<16xf16>):
    %16 = "genx.to_bf8"(%arg28) : (vector<16xf16>) -> vector<16xi8>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xf16>) -> (), sym_name = "to_hf8"}> ({
  ^bb0(%arg27: vector<16xf16>):
    %15 = "genx.to_hf8"(%arg27) : (vector<16xf16>) -> vector<16xi8>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xf32>) -> (), sym_name = "to_tf32"}> ({
  ^bb0(%arg26: vector<16xf32>):
    %14 = "genx.to_tf32"(%arg26) : (vector<16xf32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32) -> (), sym_name = "trunc"}> ({
  ^bb0(%arg25: i32):
    %13 = "genx.trunc"(%arg25) : (i32) -> i16
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>, vector<16xi32>) -> (), sym_name = "uadd_sat"}> ({
  ^bb0(%arg23: vector<16xi32>, %arg24: vector<16xi32>):
    %12 = "genx.uadd_sat"(%arg23, %arg24) <{fastmath = #arith.fastmath<none>}> : (vector<16xi32>, vector<16xi32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>, vector<16xi32>) -> (), sym_name = "udiv"}> ({
  ^bb0(%arg21: vector<16xi32>, %arg22: vector<16xi32>):
    %11 = "genx.udiv"(%arg21, %arg22) <{fastmath = #arith.fastmath<none>}> : (vector<16xi32>, vector<16xi32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>) -> (), sym_name = "uitofp"}> ({
  ^bb0(%arg20: vector<16xi32>):
    %10 = "genx.uitofp"(%arg20) : (vector<16xi32>) -> vector<16xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>, vector<16xi32>) -> (), sym_name = "umax"}> ({
  ^bb0(%arg18: vector<16xi32>, %arg19: vector<16xi32>):
    %9 = "genx.umax"(%arg18, %arg19) <{fastmath = #arith.fastmath<none>}> : (vector<16xi32>, vector<16xi32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i64, i64) -> (), sym_name = "umin"}> ({
  ^bb0(%arg16: i64, %arg17: i64):
    %8 = "genx.umin"(%arg16, %arg17) <{fastmath = #arith.fastmath<none>}> : (i64, i64) -> i64
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, i32) -> (), sym_name = "umulh"}> ({
  ^bb0(%arg14: i32, %arg15: i32):
    %7 = "genx.umulh"(%arg14, %arg15) <{fastmath = #arith.fastmath<none>}> : (i32, i32) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "undef"}> ({
    %6 = "genx.undef"() : () -> f32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>, vector<16xi32>) -> (), sym_name = "urem"}> ({
  ^bb0(%arg12: vector<16xi32>, %arg13: vector<16xi32>):
    %5 = "genx.urem"(%arg12, %arg13) <{fastmath = #arith.fastmath<none>}> : (vector<16xi32>, vector<16xi32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>, vector<16xi32>) -> (), sym_name = "usub_sat"}> ({
  ^bb0(%arg10: vector<16xi32>, %arg11: vector<16xi32>):
    %4 = "genx.usub_sat"(%arg10, %arg11) <{fastmath = #arith.fastmath<none>}> : (vector<16xi32>, vector<16xi32>) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i8) -> (), sym_name = "wait_dependencies"}> ({
  ^bb0(%arg9: i8):
    "genx.wait_dependencies"(%arg9) : (i8) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<2xi32>, i32) -> (), sym_name = "write"}> ({
  ^bb0(%arg7: vector<2xi32>, %arg8: i32):
    %3 = "genx.write"(%arg7, %arg8) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, region = #genx.region<0 [0, 1, 1]>}> : (vector<2xi32>, i32) -> vector<2xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (vector<16xi32>, i32, i16) -> (), sym_name = "write_2"}> ({
  ^bb0(%arg4: vector<16xi32>, %arg5: i32, %arg6: i16):
    %2 = "genx.write"(%arg4, %arg5, %arg6) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>, region = #genx.region<0 [0, 1, 1]>}> : (vector<16xi32>, i32, i16) -> vector<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32) -> (), sym_name = "write_register"}> ({
  ^bb0(%arg3: i32):
    "genx.write_register"(%arg3) <{name = "%dbg0", offset = 1 : i32}> : (i32) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, i32) -> (), sym_name = "xor"}> ({
  ^bb0(%arg1: i32, %arg2: i32):
    %1 = "genx.xor"(%arg1, %arg2) <{fastmath = #arith.fastmath<none>}> : (i32, i32) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "yield_thread"}> ({
    "genx.yield_thread"() : () -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i1) -> (), sym_name = "zext"}> ({
  ^bb0(%arg0: i1):
    %0 = "genx.zext"(%arg0) : (i1) -> i32
    "func.return"() : () -> ()
  }) : () -> ()
  "genx.global"() <{align = 8 : i32, bytes = 16 : i32, data = "\01\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00", kind = 1 : i32, name = "table", places = array<i32: 8>, targets = ["table"]}> : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "callee"}> ({
    "func.return"() : () -> ()
  }) {genx.float_mode = #genx.float_mode<rounding = zero>, genx.stack_function} : () -> ()
}) : () -> ()
