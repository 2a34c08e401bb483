module {
  func.func @abs(%arg0: vector<256xi16>) {
    %0 = genx.abs %arg0 : vector<256xi16>
    return
  }
  func.func @add(%arg0: i32, %arg1: i32) {
    %0 = genx.add %arg0, %arg1 : i32
    return
  }
  func.func @address_of() {
    %0 = genx.address_of "table" align 8
    return
  }
  func.func @all(%arg0: vector<16xi1>) {
    %0 = genx.all %arg0 : vector<16xi1>
    return
  }
  func.func @alloca() {
    %0 = genx.alloca 16 align 4
    return
  }
  func.func @and(%arg0: i1, %arg1: i1) {
    %0 = genx.and %arg0, %arg1 : i1
    return
  }
  func.func @any(%arg0: i1) {
    %0 = genx.any %arg0 : i1
    return
  }
  func.func @ashr(%arg0: i32, %arg1: i32) {
    %0 = genx.ashr %arg0, %arg1 : i32
    return
  }
  func.func @asm(%arg0: vector<16xi32>) {
    %0 = genx.asm "mov (M1, 16) $0 $1", "=r,r"(%arg0) : (vector<16xi32>) -> vector<16xi32>
    return
  }
  func.func @atomic(%arg0: i64, %arg1: i32) {
    %0 = genx.atomic add global %arg0, %arg1 : (i64, i32) -> i32
    return
  }
  func.func @barrier() {
    genx.barrier
    return
  }
  func.func @barrier_signal() {
    genx.barrier_signal 
    return
  }
  func.func @barrier_wait() {
    genx.barrier_wait 
    return
  }
  func.func @bfn(%arg0: vector<16xi32>, %arg1: vector<16xi32>, %arg2: vector<16xi32>) {
    %0 = genx.bfn 202 %arg0, %arg1, %arg2 : vector<16xi32>
    return
  }
  func.func @bitcast(%arg0: f32) {
    %0 = genx.bitcast %arg0 : f32 to i32
    return
  }
  func.func @bitreverse(%arg0: vector<16xi32>) {
    %0 = genx.bitreverse %arg0 : vector<16xi32>
    return
  }
  func.func @call() {
    genx.call @f() : () -> ()
    return
  }
  func.func @call_2(%arg0: i32) {
    genx.call @elsewhere(%arg0) : (i32) -> ()
    return
  }
  func.func @call_3(%arg0: i64, %arg1: i32) {
    genx.call @keep(%arg0, %arg1) : (i64, i32) -> ()
    return
  }
  func.func @call_4(%arg0: i32, %arg1: i32, %arg2: i32) {
    %0 = genx.call @own_id(%arg0, %arg1, %arg2) : (i32, i32, i32) -> i32
    return
  }
  func.func @call_5(%arg0: i64, %arg1: i32, %arg2: i32, %arg3: i32, %arg4: i32, %arg5: i32) {
    %0 = genx.call at %arg0(%arg1, %arg2, %arg3, %arg4, %arg5) : (i32, i32, i32, i32, i32) -> i32
    return
  }
  func.func @ceil(%arg0: vector<16xf32>) {
    %0 = genx.ceil %arg0 : vector<16xf32>
    return
  }
  func.func @clamp_ss(%arg0: vector<16xi32>) {
    %0 = genx.clamp_ss %arg0 : vector<16xi32> to vector<16xi16>
    return
  }
  func.func @clamp_su(%arg0: vector<256xi16>) {
    %0 = genx.clamp_su %arg0 : vector<256xi16> to vector<256xi8>
    return
  }
  func.func @clamp_us(%arg0: vector<16xi32>) {
    %0 = genx.clamp_us %arg0 : vector<16xi32> to vector<16xi16>
    return
  }
  func.func @clamp_uu(%arg0: vector<16xi32>) {
    %0 = genx.clamp_uu %arg0 : vector<16xi32> to vector<16xi16>
    return
  }
  func.func @composite_call() {
    genx.composite_call "second"
    return
  }
  func.func @constant() {
    %0 = genx.constant 0x4B400000 : f32
    return
  }
  func.func @constant_2() {
    %0 = genx.constant true
    return
  }
  func.func @constant_3() {
    %0 = genx.constant false
    return
  }
  func.func @constant_4() {
    %0 = genx.constant 0 : i8
    return
  }
  func.func @constant_5() {
    %0 = genx.constant 0 : i16
    return
  }
  func.func @constant_6() {
    %0 = genx.constant 0 : i64
    return
  }
  func.func @constant_7() {
    %0 = genx.constant 0 : i32
    return
  }
  func.func @constant_8() {
    %0 = genx.constant 0.000000e+00 : f32
    return
  }
  func.func @constant_9() {
    %0 = genx.constant 1.98919704E-4 : f32
    return
  }
  func.func @ctlz(%arg0: vector<16xi32>) {
    %0 = genx.ctlz %arg0 : vector<16xi32>
    return
  }
  func.func @ctpop(%arg0: vector<16xi32>) {
    %0 = genx.ctpop %arg0 : vector<16xi32>
    return
  }
  func.func @cttz(%arg0: vector<16xi32>) {
    %0 = genx.cttz %arg0 : vector<16xi32>
    return
  }
  func.func @dp4a(%arg0: vector<16xi32>, %arg1: vector<16xi32>, %arg2: vector<16xi32>) {
    %0 = genx.dp4a %arg0, %arg1, %arg2 {saturate, signed_inputs, signed_result} : vector<16xi32>
    return
  }
  func.func @dpas(%arg0: vector<8xi32>, %arg1: vector<64xi32>) {
    %0 = genx.dpas <a = s8, b = s8, rows = 1> %arg0, %arg1 : (vector<8xi32>, vector<64xi32>) -> vector<8xi32>
    return
  }
  func.func @dpas_2(%arg0: vector<128xf16>, %arg1: vector<256xf16>, %arg2: vector<128xf16>) {
    %0 = genx.dpas <a = f16, b = f16, rows = 8> %arg0, %arg1, %arg2 : (vector<128xf16>, vector<256xf16>, vector<128xf16>) -> vector<128xf16>
    return
  }
  func.func @dpas_3(%arg0: vector<64xi32>, %arg1: vector<128xi32>, %arg2: vector<128xf32>) {
    %0 = genx.dpas <a = bf16, b = bf16, rows = 8> %arg0, %arg1, %arg2 : (vector<64xi32>, vector<128xi32>, vector<128xf32>) -> vector<128xf32>
    return
  }
  func.func @dpasw(%arg0: vector<32xi32>, %arg1: vector<64xi32>, %arg2: vector<64xi32>) {
    %0 = genx.dpasw <a = u8, b = s8, rows = 8> %arg0, %arg1, %arg2 : (vector<32xi32>, vector<64xi32>, vector<64xi32>) -> vector<64xi32>
    return
  }
  func.func @fabs(%arg0: f32) {
    %0 = genx.fabs %arg0 : f32
    return
  }
  func.func @fadd(%arg0: f32, %arg1: f32) {
    %0 = genx.fadd %arg0, %arg1 fastmath<reassoc> : f32
    return
  }
  func.func @fadd_2(%arg0: vector<45xf32>, %arg1: vector<45xf32>) {
    %0 = genx.fadd %arg0, %arg1 fastmath<fast> : vector<45xf32>
    return
  }
  func.func @fcmp(%arg0: f32, %arg1: f32) {
    %0 = genx.fcmp oge %arg0, %arg1 : f32
    return
  }
  func.func @fconvert(%arg0: vector<128xf16>) {
    %0 = genx.fconvert %arg0 : vector<128xf16> to vector<128xf32>
    return
  }
  func.func @fdiv(%arg0: vector<128xf32>, %arg1: vector<128xf32>) {
    %0 = genx.fdiv %arg0, %arg1 fastmath<arcp,afn> : vector<128xf32>
    return
  }
  func.func @fence() {
    genx.fence group
    return
  }
  func.func @floor(%arg0: vector<16xf32>) {
    %0 = genx.floor %arg0 : vector<16xf32>
    return
  }
  func.func @flush_caches() {
    genx.flush_caches 8
    return
  }
  func.func @flush_sampler() {
    genx.flush_sampler 
    return
  }
  func.func @fma(%arg0: f32, %arg1: f32, %arg2: f32) {
    %0 = genx.fma %arg0, %arg1, %arg2 : f32
    return
  }
  func.func @fmax(%arg0: vector<8xf32>, %arg1: vector<8xf32>) {
    %0 = genx.fmax %arg0, %arg1 : vector<8xf32>
    return
  }
  func.func @fmin(%arg0: f32, %arg1: f32) {
    %0 = genx.fmin %arg0, %arg1 : f32
    return
  }
  func.func @fmul(%arg0: f32, %arg1: f32) {
    %0 = genx.fmul %arg0, %arg1 fastmath<nnan,contract> : f32
    return
  }
  func.func @fneg(%arg0: f32) {
    %0 = genx.fneg %arg0 : f32
    return
  }
  func.func @fptosi(%arg0: f16) {
    %0 = genx.fptosi %arg0 : f16 to i32
    return
  }
  func.func @fptoui(%arg0: vector<16xf32>) {
    %0 = genx.fptoui %arg0 : vector<16xf32> to vector<16xi32>
    return
  }
  func.func @freeze(%arg0: vector<16xi32>) {
    %0 = genx.freeze %arg0 : vector<16xi32>
    return
  }
  func.func @from_bf8(%arg0: vector<16xi8>) {
    %0 = genx.from_bf8 %arg0 : (vector<16xi8>) -> vector<16xf16>
    return
  }
  func.func @from_hf8(%arg0: vector<16xi8>) {
    %0 = genx.from_hf8 %arg0 : (vector<16xi8>) -> vector<16xf16>
    return
  }
  func.func @fsat(%arg0: vector<16xf32>) {
    %0 = genx.fsat %arg0 : vector<16xf32>
    return
  }
  func.func @fsub(%arg0: f32, %arg1: f32) {
    %0 = genx.fsub %arg0, %arg1 : f32
    return
  }
  func.func @ftrunc(%arg0: vector<16xf32>) {
    %0 = genx.ftrunc %arg0 : vector<16xf32>
    return
  }
  func.func @function_address() {
    %0 = genx.function_address @twice
    return
  }
  func.func @gather(%arg0: i64) {
    %0 = genx.gather <global, align 4> %arg0 : (i64) -> i32
    return
  }
  func.func @gather_2(%arg0: vector<16xi32>) {
    %0 = genx.gather <slm, align 4> %arg0 : (vector<16xi32>) -> vector<16xf32>
    return
  }
  func.func @gather_3(%arg0: vector<45xi64>, %arg1: vector<45xi1>, %arg2: vector<45xf32>) {
    %0 = genx.gather <global, align 4> %arg0 if %arg1 else %arg2 : (vector<45xi64>, vector<45xi1>, vector<45xf32>) -> vector<45xf32>
    return
  }
  func.func @hardware_id() {
    %0 = genx.hardware_id
    return
  }
  func.func @icmp(%arg0: i32, %arg1: i32) {
    %0 = genx.icmp eq %arg0, %arg1 : i32
    return
  }
  func.func @launch() {
    %0 = genx.launch local_id x
    return
  }
  func.func @load(%arg0: i64) {
    %0 = genx.load <private, align 4> %arg0 : (i64) -> i32
    return
  }
  func.func @load_2(%arg0: i64) {
    %0 = genx.load <global, align 4, volatile = true> %arg0 : (i64) -> f32
    return
  }
  func.func @load_3(%arg0: i64, %arg1: vector<2xi1>) {
    %0 = genx.load <global, align 8> %arg0 if %arg1 : (i64, vector<2xi1>) -> vector<2xf32>
    return
  }
  func.func @load_4(%arg0: i64, %arg1: vector<9xi1>, %arg2: vector<9xf64>) {
    %0 = genx.load <global, align 8> %arg0 if %arg1 else %arg2 : (i64, vector<9xi1>, vector<9xf64>) -> vector<9xf64>
    return
  }
  func.func @load_window(%arg0: i64, %arg1: i64, %arg2: i64, %arg3: i64, %arg4: i64, %arg5: i64) {
    %0 = genx.load_window <element_bytes = 8, rows = 5, columns = 9> %arg0[%arg1, %arg2, %arg3] at %arg4, %arg5 : (i64, i64, i64, i64, i64, i64) -> vector<45xf64>
    return
  }
  func.func @lshr(%arg0: vector<15xi16>, %arg1: vector<15xi16>) {
    %0 = genx.lshr %arg0, %arg1 : vector<15xi16>
    return
  }
  func.func @math(%arg0: f32) {
    %0 = genx.math tanh %arg0 : f32
    return
  }
  func.func @matmul(%arg0: vector<128xf16>, %arg1: vector<256xf16>) {
    %0 = genx.matmul <rows = 8, inner = 16, columns = 16> %arg0, %arg1 : (vector<128xf16>, vector<256xf16>) -> vector<128xf16>
    return
  }
  func.func @matmul_2(%arg0: vector<128xf16>, %arg1: vector<256xf16>, %arg2: vector<128xf16>) {
    %0 = genx.matmul <rows = 8, inner = 16, columns = 16> %arg0, %arg1, %arg2 : (vector<128xf16>, vector<256xf16>, vector<128xf16>) -> vector<128xf16>
    return
  }
  func.func @mul(%arg0: i32, %arg1: i32) {
    %0 = genx.mul %arg0, %arg1 : i32
    return
  }
  func.func @named_signal(%arg0: i8, %arg1: i8, %arg2: i8, %arg3: i8) {
    genx.named_signal %arg0, %arg1, %arg2, %arg3
    return
  }
  func.func @named_wait(%arg0: i8) {
    genx.named_wait %arg0
    return
  }
  func.func @native_cos(%arg0: vector<16xf32>) {
    %0 = genx.native_cos %arg0 : vector<16xf32>
    return
  }
  func.func @native_exp2(%arg0: vector<8xf32>) {
    %0 = genx.native_exp2 %arg0 : vector<8xf32>
    return
  }
  func.func @native_inv(%arg0: f32) {
    %0 = genx.native_inv %arg0 : f32
    return
  }
  func.func @native_log2(%arg0: vector<16xf32>) {
    %0 = genx.native_log2 %arg0 : vector<16xf32>
    return
  }
  func.func @native_rsqrt(%arg0: vector<16xf32>) {
    %0 = genx.native_rsqrt %arg0 : vector<16xf32>
    return
  }
  func.func @native_sin(%arg0: vector<16xf32>) {
    %0 = genx.native_sin %arg0 : vector<16xf32>
    return
  }
  func.func @native_sqrt(%arg0: vector<16xf32>) {
    %0 = genx.native_sqrt %arg0 : vector<16xf32>
    return
  }
  func.func @or(%arg0: i1, %arg1: i1) {
    %0 = genx.or %arg0, %arg1 : i1
    return
  }
  func.func @output(%arg0: i16) {
    genx.output 0, %arg0 : i16
    return
  }
  func.func @own(%arg0: i64) {
    %0 = genx.own %arg0 <kind = rt_sync_stack, bytes = 32, l1 = write_back>
    return
  }
  func.func @own_2(%arg0: i64) {
    %0 = genx.own %arg0 <kind = rt_hot_zone, bytes = 64>
    return
  }
  func.func @prefetch(%arg0: vector<3xi64>) {
    genx.prefetch default default %arg0 : vector<3xi64>
    return
  }
  func.func @prefetch_window(%arg0: i64, %arg1: i64, %arg2: i64, %arg3: i64, %arg4: i64, %arg5: i64) {
    genx.prefetch_window <element_bytes = 2, rows = 8, columns = 32> %arg0[%arg1, %arg2, %arg3] at %arg4, %arg5 : (i64, i64, i64, i64, i64, i64) -> ()
    return
  }
  func.func @print_buffer() {
    %0 = genx.print_buffer
    return
  }
  func.func @private_base() {
    %0 = genx.private_base
    return
  }
  func.func @read(%arg0: f32) {
    %0 = genx.read %arg0 <0 [0, 1, 1]> : (f32) -> f32
    return
  }
  func.func @read_2(%arg0: vector<16xi32>, %arg1: i16) {
    %0 = genx.read %arg0 <0 [0, 1, 1]> at %arg1 : (vector<16xi32>, i16) -> i32
    return
  }
  func.func @read_register() {
    %0 = genx.read_register "%sr0" 1 : i32
    return
  }
  func.func @rotl(%arg0: vector<16xi32>, %arg1: vector<16xi32>) {
    %0 = genx.rotl %arg0, %arg1 : vector<16xi32>
    return
  }
  func.func @roundeven(%arg0: vector<16xf32>) {
    %0 = genx.roundeven %arg0 : vector<16xf32>
    return
  }
  func.func @sadd_sat(%arg0: vector<16xi32>, %arg1: vector<16xi32>) {
    %0 = genx.sadd_sat %arg0, %arg1 : vector<16xi32>
    return
  }
  func.func @scatter(%arg0: vector<45xi64>, %arg1: vector<45xf32>, %arg2: vector<45xi1>) {
    genx.scatter <global, align 4> %arg0, %arg1 if %arg2 : (vector<45xi64>, vector<45xf32>, vector<45xi1>) -> ()
    return
  }
  func.func @scheduling_fence() {
    genx.scheduling_fence 
    return
  }
  func.func @sdiv(%arg0: vector<16xi32>, %arg1: vector<16xi32>) {
    %0 = genx.sdiv %arg0, %arg1 : vector<16xi32>
    return
  }
  func.func @select(%arg0: i1, %arg1: f32, %arg2: f32) {
    %0 = genx.select %arg0, %arg1, %arg2 : f32
    return
  }
  func.func @sext(%arg0: i32) {
    %0 = genx.sext %arg0 : i32 to i64
    return
  }
  func.func @shl(%arg0: i32, %arg1: i32) {
    %0 = genx.shl %arg0, %arg1 : i32
    return
  }
  func.func @shuffle(%arg0: vector<16xi32>, %arg1: vector<16xi32>) {
    %0 = genx.shuffle %arg0, %arg1 [3, 17, -1, 0] : (vector<16xi32>, vector<16xi32>) -> vector<4xi32>
    return
  }
  func.func @sitofp(%arg0: i32) {
    %0 = genx.sitofp %arg0 : i32 to f32
    return
  }
  func.func @slm() {
    %0 = genx.slm "shared" 16 align 4
    return
  }
  func.func @smax(%arg0: i32, %arg1: i32) {
    %0 = genx.smax %arg0, %arg1 : i32
    return
  }
  func.func @smin(%arg0: i64, %arg1: i64) {
    %0 = genx.smin %arg0, %arg1 : i64
    return
  }
  func.func @smulh(%arg0: vector<16xi32>, %arg1: vector<16xi32>) {
    %0 = genx.smulh %arg0, %arg1 : vector<16xi32>
    return
  }
  func.func @sqrt(%arg0: vector<16xf32>) {
    %0 = genx.sqrt %arg0 : vector<16xf32>
    return
  }
  func.func @srem(%arg0: vector<16xi32>, %arg1: vector<16xi32>) {
    %0 = genx.srem %arg0, %arg1 : vector<16xi32>
    return
  }
  func.func @srnd_bf8(%arg0: vector<16xf16>, %arg1: vector<16xi8>) {
    %0 = genx.srnd_bf8 %arg0, %arg1 : (vector<16xf16>, vector<16xi8>) -> vector<16xi8>
    return
  }
  func.func @srnd_f16(%arg0: vector<16xf32>, %arg1: vector<16xi16>) {
    %0 = genx.srnd_f16 %arg0, %arg1 : (vector<16xf32>, vector<16xi16>) -> vector<16xf16>
    return
  }
  func.func @ssub_sat(%arg0: vector<16xi32>, %arg1: vector<16xi32>) {
    %0 = genx.ssub_sat %arg0, %arg1 : vector<16xi32>
    return
  }
  func.func @stack() {
    %0 = genx.stack
    return
  }
  func.func @store(%arg0: i32, %arg1: i32) {
    genx.store <slm, align 4> %arg0, %arg1 : (i32, i32) -> ()
    return
  }
  func.func @store_2(%arg0: i64, %arg1: vector<9xf64>, %arg2: vector<9xi1>) {
    genx.store <global, align 8> %arg0, %arg1 if %arg2 : (i64, vector<9xf64>, vector<9xi1>) -> ()
    return
  }
  func.func @store_window(%arg0: i64, %arg1: i64, %arg2: i64, %arg3: i64, %arg4: i64, %arg5: i64, %arg6: vector<45xf64>) {
    genx.store_window <element_bytes = 8, rows = 5, columns = 9> %arg0[%arg1, %arg2, %arg3] at %arg4, %arg5, %arg6 : (i64, i64, i64, i64, i64, i64, vector<45xf64>) -> ()
    return
  }
  func.func @sub(%arg0: i32, %arg1: i32) {
    %0 = genx.sub %arg0, %arg1 : i32
    return
  }
  func.func @to_bf8(%arg0: vector<16xf16>) {
    %0 = genx.to_bf8 %arg0 : (vector<16xf16>) -> vector<16xi8>
    return
  }
  func.func @to_hf8(%arg0: vector<16xf16>) {
    %0 = genx.to_hf8 %arg0 : (vector<16xf16>) -> vector<16xi8>
    return
  }
  func.func @to_tf32(%arg0: vector<16xf32>) {
    %0 = genx.to_tf32 %arg0 : (vector<16xf32>) -> vector<16xi32>
    return
  }
  func.func @trunc(%arg0: i32) {
    %0 = genx.trunc %arg0 : i32 to i16
    return
  }
  func.func @uadd_sat(%arg0: vector<16xi32>, %arg1: vector<16xi32>) {
    %0 = genx.uadd_sat %arg0, %arg1 : vector<16xi32>
    return
  }
  func.func @udiv(%arg0: vector<16xi32>, %arg1: vector<16xi32>) {
    %0 = genx.udiv %arg0, %arg1 : vector<16xi32>
    return
  }
  func.func @uitofp(%arg0: vector<16xi32>) {
    %0 = genx.uitofp %arg0 : vector<16xi32> to vector<16xf32>
    return
  }
  func.func @umax(%arg0: vector<16xi32>, %arg1: vector<16xi32>) {
    %0 = genx.umax %arg0, %arg1 : vector<16xi32>
    return
  }
  func.func @umin(%arg0: i64, %arg1: i64) {
    %0 = genx.umin %arg0, %arg1 : i64
    return
  }
  func.func @umulh(%arg0: i32, %arg1: i32) {
    %0 = genx.umulh %arg0, %arg1 : i32
    return
  }
  func.func @undef() {
    %0 = genx.undef : f32
    return
  }
  func.func @urem(%arg0: vector<16xi32>, %arg1: vector<16xi32>) {
    %0 = genx.urem %arg0, %arg1 : vector<16xi32>
    return
  }
  func.func @usub_sat(%arg0: vector<16xi32>, %arg1: vector<16xi32>) {
    %0 = genx.usub_sat %arg0, %arg1 : vector<16xi32>
    return
  }
  func.func @wait_dependencies(%arg0: i8) {
    genx.wait_dependencies %arg0
    return
  }
  func.func @write(%arg0: vector<2xi32>, %arg1: i32) {
    %0 = genx.write %arg0, %arg1 <0 [0, 1, 1]> : (vector<2xi32>, i32) -> vector<2xi32>
    return
  }
  func.func @write_2(%arg0: vector<16xi32>, %arg1: i32, %arg2: i16) {
    %0 = genx.write %arg0, %arg1 <0 [0, 1, 1]> at %arg2 : (vector<16xi32>, i32, i16) -> vector<16xi32>
    return
  }
  func.func @write_register(%arg0: i32) {
    genx.write_register "%dbg0" 1, %arg0
    return
  }
  func.func @xor(%arg0: i32, %arg1: i32) {
    %0 = genx.xor %arg0, %arg1 : i32
    return
  }
  func.func @yield_thread() {
    genx.yield_thread 
    return
  }
  func.func @zext(%arg0: i1) {
    %0 = genx.zext %arg0 : i1 to i32
    return
  }
  genx.global "table" constant 16 align 8 "\01\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00" pointers [8] ["table"]
  func.func @callee() attributes {genx.float_mode = #genx.float_mode<rounding = zero>, genx.stack_function} {
    return
  }
}
