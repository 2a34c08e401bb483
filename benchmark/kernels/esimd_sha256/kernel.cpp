// SHA-256 of a padded message in each of 16 lanes. A thread's messages are interleaved word by word.

#include <sycl/ext/intel/esimd.hpp>
#include <sycl/sycl.hpp>

using namespace sycl::ext::intel::esimd;

constexpr int LANES = 16;
using Words = simd<uint32_t, LANES>;

ESIMD_INLINE Words rotate_right(Words x, int count) { return (x >> count) | (x << (32 - count)); }

ESIMD_INLINE Words swap_bytes(Words x) { return (rotate_right(x, 8) & 0xFF00FF00) | (rotate_right(x, 24) & 0xFF00FF); }

struct Sha256 {
  const uint32_t *messages, *round_constants;
  uint32_t *digests;
  int blocks;

  void operator()(sycl::nd_item<1> item) const SYCL_ESIMD_KERNEL {
    uint32_t thread = item.get_global_id(0);
    const uint32_t *next = messages + thread * blocks * 16 * LANES;
    Words state[8] = {0x6A09E667u, 0xBB67AE85u, 0x3C6EF372u, 0xA54FF53Au,
                      0x510E527Fu, 0x9B05688Cu, 0x1F83D9ABu, 0x5BE0CD19u};
    for (int block = 0; block < blocks; ++block, next += 16 * LANES) {
      Words w[16];
#pragma unroll
      for (int i = 0; i < 16; ++i) w[i] = swap_bytes(block_load<uint32_t, LANES>(next + i * LANES));
      Words a = state[0], b = state[1], c = state[2], d = state[3];
      Words e = state[4], f = state[5], g = state[6], h = state[7];
      for (int round = 0; round < 64; round += 16) {
        simd<uint32_t, 16> k = block_load<uint32_t, 16>(round_constants + round);
#pragma unroll
        for (int i = 0; i < 16; ++i) {
          if (round > 0) {
            Words x = w[(i + 1) % 16], y = w[(i + 14) % 16];
            w[i] += (rotate_right(x, 7) ^ rotate_right(x, 18) ^ (x >> 3)) + w[(i + 9) % 16] +
                    (rotate_right(y, 17) ^ rotate_right(y, 19) ^ (y >> 10));
          }
          Words choice = (e & f) ^ (~e & g), majority = (a & b) ^ (a & c) ^ (b & c);
          Words first = h + (rotate_right(e, 6) ^ rotate_right(e, 11) ^ rotate_right(e, 25)) + choice;
          first += w[i] + uint32_t(k[i]);
          Words second = (rotate_right(a, 2) ^ rotate_right(a, 13) ^ rotate_right(a, 22)) + majority;
          h = g, g = f, f = e, e = d + first;
          d = c, c = b, b = a, a = first + second;
        }
      }
      state[0] += a, state[1] += b, state[2] += c, state[3] += d;
      state[4] += e, state[5] += f, state[6] += g, state[7] += h;
    }
#pragma unroll
    for (int i = 0; i < 8; ++i) block_store<uint32_t, LANES>(digests + (thread * 8 + i) * LANES, swap_bytes(state[i]));
  }
};

int main() { sycl::queue().parallel_for(sycl::nd_range<1>(1, 1), Sha256{}); }
