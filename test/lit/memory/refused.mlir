// RUN: genx-opt %s --split-input-file --verify-diagnostics --genx-memory=device=dg2

func.func @too_many_dwords_per_lane(%a: vector<2xi64>) {
  // expected-error @+1 {{cannot move 16 elements of d32 per address}}
  %x = lsc.load <space = global, data = d32, vector = 16> %a : (vector<2xi64>) -> vector<32xi32>
  return
}

// -----

func.func @too_many_qwords_per_lane(%a: vector<2xi64>) {
  // expected-error @+1 {{cannot move 8 elements of d64 per address}}
  %x = lsc.load <space = global, data = d64, vector = 8> %a : (vector<2xi64>) -> vector<16xi64>
  return
}

// -----

func.func @vector_of_bytes(%a: vector<2xi64>) {
  // expected-error @+1 {{cannot move 2 elements of d8u32 per address}}
  %x = lsc.load <space = global, data = d8u32, vector = 2> %a : (vector<2xi64>) -> vector<4xi32>
  return
}

// -----

func.func @block_of_words(%a: i64) {
  // expected-error @+1 {{needs d32 or d64 data in a block, not d16u32}}
  %x = lsc.load_block <space = global, data = d16u32, vector = 4> %a : (i64) -> vector<4xi16>
  return
}

// -----

func.func @block_with_two_addresses(%a: vector<2xi64>) {
  // expected-error @+1 {{takes one address for a block}}
  lsc.prefetch block <space = global, data = d32, vector = 4> %a : (vector<2xi64>) -> ()
  return
}

// -----

func.func @block_of_16_registers(%a: i64, %x: vector<64xi64>) {
  // expected-error @+1 {{a block has at most 256 bytes on dg2, not 512}}
  lsc.store_block <space = global, data = d64, vector = 64> %a, %x : (i64, vector<64xi64>) -> ()
  return
}

// -----

func.func @atomic_on_a_vector(%a: vector<2xi64>) {
  // expected-error @+1 {{updates one element per address, not 2}}
  %x = lsc.atomic inc <space = global, data = d32, vector = 2> %a : (vector<2xi64>) -> vector<4xi32>
  return
}

// -----

func.func @atomic_that_the_device_lacks(%a: i32, %x: f32) {
  // expected-error @+1 {{dg2 cannot run `lsc.atomic`: it has no atomic `fadd` on d32 in slm memory}}
  %y = lsc.atomic fadd <space = slm, data = d32> %a, %x : (i32, f32) -> f32
  return
}

// -----

func.func @slm_fence_beyond_the_group() {
  // expected-error @+1 {{on `slm` must be `none group`}}
  lsc.fence slm evict gpu
  return
}

// -----

func.func @tile(%a: i64, %n: i32) {
  // expected-error @+1 {{dg2 cannot run `lsc.prefetch_tile`: it has no 2D block messages}}
  lsc.prefetch_tile <element_bytes = 4, width = 8, height = 8> %a[%n, %n, %n] at %n, %n : (i64, i32, i32, i32, i32, i32) -> ()
  return
}

// -----

func.func @load_policy_on_a_store(%a: i64, %x: i32) {
  // expected-error @+1 {{dg2 does not allow the cache controls <cached, cached> on a store}}
  lsc.store <space = global, data = d32> %a, %x cache<cached, cached> : (i64, i32) -> ()
  return
}

// -----

func.func @policy_of_a_newer_device(%a: i64) {
  // expected-error @+1 {{dg2 does not allow the cache controls <cached, constant_cached> on a load}}
  lsc.prefetch <space = global, data = d32> %a cache<cached, constant_cached> : (i64) -> ()
  return
}

// -----

func.func @policy_on_slm(%a: i32) {
  // expected-error @+1 {{shared local memory has no cache controls}}
  lsc.store <space = slm, data = d32> %a, %a cache<uncached, uncached> : (i32, i32) -> ()
  return
}

// -----

func.func @slm_beyond_the_reserved_bytes() attributes {genx.slm_bytes = 131000 : i32} {
  // expected-error @+1 {{`slm_beyond_the_reserved_bytes` needs 131100 bytes of shared local memory, and dg2 has 65536}}
  %a = genx.slm "tile" 100 align 4
  return
}

// -----

// expected-error @+1 {{`huge` needs 2000000000 bytes of private memory per thread, and the limit is 1073741824}}
func.func @huge() {
  %a = genx.alloca 2000000000 align 4
  return
}

// -----

func.func @recursive() {
  // expected-error @+1 {{`func.call` must go through `genx-import` first}}
  func.call @recursive() : () -> ()
  return
}
