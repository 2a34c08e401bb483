// A filter of 32 taps, with 256 outputs for each thread. The window slides through registers.

#include <sycl/ext/intel/esimd.hpp>
#include <sycl/sycl.hpp>

using namespace sycl::ext::intel::esimd;

struct Fir {
  const float *x, *taps;
  float *y;

  void operator()(sycl::nd_item<1> item) const SYCL_ESIMD_KERNEL {
    constexpr int TAPS = 32, STRIP = 128;
    simd<float, TAPS> weights = block_load<float, TAPS>(taps);
#pragma nounroll
    for (uint32_t at = 256 * item.get_global_id(0), end = at + 256; at < end; at += STRIP) {
      simd<float, STRIP + TAPS> window(x + at, overaligned<16>);
      simd<float, STRIP> sums = 0;
#pragma unroll
      for (int tap = 0; tap < TAPS; ++tap) sums += window.select<STRIP, 1>(tap) * float(weights[tap]);
      sums.copy_to(y + at, overaligned<16>);
    }
  }
};

int main() { sycl::queue().parallel_for(sycl::nd_range<1>(1, 1), Fir{}); }
