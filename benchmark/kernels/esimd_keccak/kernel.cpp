// SHA3-256 of a padded message in each of 8 lanes. A thread's messages are interleaved word by word.

#include <sycl/ext/intel/esimd.hpp>
#include <sycl/sycl.hpp>

using namespace sycl::ext::intel::esimd;

constexpr int LANES = 8, RATE = 17;
using Words = simd<uint64_t, LANES>;

constexpr int ROTATIONS[5][5] = {
    {0, 1, 62, 28, 27}, {36, 44, 6, 55, 20}, {3, 10, 43, 25, 39}, {41, 45, 15, 21, 8}, {18, 2, 61, 56, 14}};

ESIMD_INLINE Words rotate_left(Words x, int count) { return count ? Words((x << count) | (x >> (64 - count))) : x; }

ESIMD_INLINE void keccak_round(Words (&a)[5][5], uint64_t constant) {
  Words parity[5], b[5][5];
#pragma unroll
  for (int x = 0; x < 5; ++x) parity[x] = a[0][x] ^ a[1][x] ^ a[2][x] ^ a[3][x] ^ a[4][x];
#pragma unroll
  for (int x = 0; x < 5; ++x) {
    Words theta = parity[(x + 4) % 5] ^ rotate_left(parity[(x + 1) % 5], 1);
#pragma unroll
    for (int y = 0; y < 5; ++y) b[(2 * x + 3 * y) % 5][y] = rotate_left(a[y][x] ^ theta, ROTATIONS[y][x]);
  }
#pragma unroll
  for (int y = 0; y < 5; ++y)
#pragma unroll
    for (int x = 0; x < 5; ++x) a[y][x] = b[y][x] ^ (~b[y][(x + 1) % 5] & b[y][(x + 2) % 5]);
  a[0][0] ^= constant;
}

struct Keccak {
  const uint64_t *messages, *round_constants;
  uint64_t *digests;
  int blocks;

  void operator()(sycl::nd_item<1> item) const SYCL_ESIMD_KERNEL {
    uint32_t thread = item.get_global_id(0);
    const uint64_t *next = messages + thread * blocks * RATE * LANES;
    Words state[5][5];
#pragma unroll
    for (int i = 0; i < 25; ++i) state[i / 5][i % 5] = 0;
    for (int block = 0; block < blocks; ++block, next += RATE * LANES) {
#pragma unroll
      for (int i = 0; i < RATE; ++i) state[i / 5][i % 5] ^= block_load<uint64_t, LANES>(next + i * LANES);
#pragma nounroll
      for (int round = 0; round < 24; ++round) keccak_round(state, round_constants[round]);
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) block_store<uint64_t, LANES>(digests + (thread * 4 + i) * LANES, state[0][i]);
  }
};

int main() { sycl::queue().parallel_for(sycl::nd_range<1>(1, 1), Keccak{}); }
