// BLAKE2b-256 of a message of `length` bytes in each of 8 lanes. They are zero-padded and interleaved word by word.

#include <sycl/ext/intel/esimd.hpp>
#include <sycl/sycl.hpp>

using namespace sycl::ext::intel::esimd;

constexpr int LANES = 8;
using Words = simd<uint64_t, LANES>;

constexpr uint64_t IV[8] = {0x6A09E667F3BCC908, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1,
                            0x510E527FADE682D1, 0x9B05688C2B3E6C1F, 0x1F83D9ABFB41BD6B, 0x5BE0CD19137E2179};
// The order of the message's words in each round, as hexadecimal digits from the left.
constexpr uint64_t SIGMA[10] = {0x0123456789ABCDEF, 0xEA489FD61C02B753, 0xB8C052FDAE367194, 0x7931DCBE265A40F8,
                                0x905724AFE1BC683D, 0x2C6A0B834D75FE19, 0xC51FED4A0763928B, 0xDB7EC13950F4862A,
                                0x6FE9B308C2D714A5, 0xA2847615FB9E3CD0};

ESIMD_INLINE Words rotate_right(Words x, int count) { return (x >> count) | (x << (64 - count)); }

ESIMD_INLINE void mix(Words &a, Words &b, Words &c, Words &d, Words x, Words y) {
  a += b + x, d = rotate_right(d ^ a, 32);
  c += d, b = rotate_right(b ^ c, 24);
  a += b + y, d = rotate_right(d ^ a, 16);
  c += d, b = rotate_right(b ^ c, 63);
}

struct Blake2B {
  const uint64_t *messages;
  uint64_t *digests;
  int length;

  void operator()(sycl::nd_item<1> item) const SYCL_ESIMD_KERNEL {
    int thread = item.get_global_id(0), blocks = (length + 127) / 128;
    const uint64_t *next = messages + thread * blocks * 16 * LANES;
    Words state[8];
#pragma unroll
    for (int i = 0; i < 8; ++i) state[i] = IV[i];
    state[0] ^= 0x01010020; // no key, and a digest of 32 bytes
    for (int block = 1; block <= blocks; ++block, next += 16 * LANES) {
      Words m[16], v[16];
#pragma unroll
      for (int i = 0; i < 16; ++i) m[i] = block_load<uint64_t, LANES>(next + i * LANES);
#pragma unroll
      for (int i = 0; i < 8; ++i) v[i] = state[i], v[8 + i] = IV[i];
      v[12] ^= uint64_t(block == blocks ? length : block * 128);
      if (block == blocks) v[14] = ~v[14];
#pragma unroll
      for (int round = 0; round < 12; ++round) {
#pragma unroll
        for (int step = 0; step < 8; ++step) {
          int i = step % 4, skew = step / 4, pair = SIGMA[round % 10] >> (56 - 8 * step) & 255;
          mix(v[i], v[4 + (i + skew) % 4], v[8 + (i + 2 * skew) % 4], v[12 + (i + 3 * skew) % 4], m[pair / 16],
              m[pair % 16]);
        }
      }
#pragma unroll
      for (int i = 0; i < 8; ++i) state[i] ^= v[i] ^ v[8 + i];
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) block_store<uint64_t, LANES>(digests + (thread * 4 + i) * LANES, state[i]);
  }
};

int main() { sycl::queue().parallel_for(sycl::nd_range<1>(1, 1), Blake2B{}); }
