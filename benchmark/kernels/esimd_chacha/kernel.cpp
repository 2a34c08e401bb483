// Encrypts a text in place with ChaCha20. Each of 16 lanes makes one block of the key stream at a time.

#include <sycl/ext/intel/esimd.hpp>
#include <sycl/sycl.hpp>

using namespace sycl::ext::intel::esimd;

constexpr int LANES = 16;
using Words = simd<uint32_t, LANES>;

ESIMD_INLINE Words rotate_left(Words x, int count) { return (x << count) | (x >> (32 - count)); }

ESIMD_INLINE void quarter_round(Words &a, Words &b, Words &c, Words &d) {
  a += b, d = rotate_left(d ^ a, 16);
  c += d, b = rotate_left(b ^ c, 12);
  a += b, d = rotate_left(d ^ a, 8);
  c += d, b = rotate_left(b ^ c, 7);
}

struct Chacha {
  const uint32_t *setup; // constants, key, first counter and nonce
  uint32_t *text;
  int blocks, rounds;

  void operator()(sycl::nd_item<1> item) const SYCL_ESIMD_KERNEL {
    simd<uint32_t, 16> initial = block_load<uint32_t, 16>(setup);
    int stride = item.get_global_range(0) * LANES;
    for (int block = item.get_global_id(0) * LANES; block < blocks; block += stride) {
      Words x[16], counter = Words(block, 1) + uint32_t(initial[12]);
#pragma unroll
      for (int i = 0; i < 16; ++i) x[i] = i == 12 ? counter : Words(uint32_t(initial[i]));
      for (int round = 0; round < rounds; round += 2) {
#pragma unroll
        for (int i = 0; i < 4; ++i) quarter_round(x[i], x[4 + i], x[8 + i], x[12 + i]);
#pragma unroll
        for (int i = 0; i < 4; ++i) quarter_round(x[i], x[4 + (i + 1) % 4], x[8 + (i + 2) % 4], x[12 + (i + 3) % 4]);
      }
      simd<uint32_t, 16 * LANES> stream;
#pragma unroll
      for (int i = 0; i < 16; ++i)
        stream.select<LANES, 16>(i) = x[i] + (i == 12 ? counter : Words(uint32_t(initial[i])));
#pragma unroll
      for (int at = 0; at < 16 * LANES; at += 32) {
        uint32_t *words = text + block * 16 + at;
        block_store<uint32_t, 32>(words, block_load<uint32_t, 32>(words) ^ stream.select<32, 1>(at));
      }
    }
  }
};

int main() { sycl::queue().parallel_for(sycl::nd_range<1>(1, 1), Chacha{}); }
