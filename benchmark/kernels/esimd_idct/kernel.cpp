// Scales HEVC's blocks of 8 by 8 levels, inverts their transform, and adds the result to the predicted pixels.

#include <sycl/ext/intel/esimd.hpp>
#include <sycl/sycl.hpp>

using namespace sycl::ext::intel::esimd;

constexpr int BASIS[8][4] = {{64, 64, 64, 64},   {89, 75, 50, 18},  {83, 36, -36, -83}, {75, -18, -89, -50},
                             {64, -64, -64, 64}, {50, -89, 18, 75}, {36, -83, 83, -36}, {18, -50, 75, -89}};
using Block = simd<int16_t, 64>;

// Transforms the columns by even and odd halves, and returns them as rows.
ESIMD_INLINE Block inverse_pass(Block in, int shift) {
  simd<int, 64> out;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    simd<int, 8> even = 1 << (shift - 1), odd = 0;
#pragma unroll
    for (int k = 0; k < 8; k += 2) {
      even += in.select<8, 1>(8 * k) * BASIS[k][i];
      odd += in.select<8, 1>(8 * k + 8) * BASIS[k + 1][i];
    }
    out.select<8, 8>(i) = even + odd;
    out.select<8, 8>(7 - i) = even - odd;
  }
  return saturate<int16_t>(out >> shift);
}

struct Idct {
  const int16_t *levels;
  const uint8_t *scaling_list;
  uint8_t *pixels; // block after block
  int blocks, scale;

  void operator()(sycl::nd_item<1> item) const SYCL_ESIMD_KERNEL {
    simd<int, 64> factors = block_load<uint8_t, 64>(scaling_list) * scale;
    for (int block = item.get_global_id(0); block < blocks; block += item.get_global_range(0)) {
      Block coded = block_load<int16_t, 64>(levels + block * 64);
      if (!(coded != 0).any()) continue;
      Block coefficients = saturate<int16_t>((coded * factors + 32) >> 6);
      Block residual = inverse_pass(inverse_pass(coefficients, 7), 12);
      simd<int, 64> sum = block_load<uint8_t, 64>(pixels + block * 64) + residual;
      block_store<uint8_t, 64>(pixels + block * 64, saturate<uint8_t>(sum));
    }
  }
};

int main() { sycl::queue().parallel_for(sycl::nd_range<1>(1, 1), Idct{}); }
