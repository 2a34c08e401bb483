// A bilateral filter of 5 by 5 on grey bytes. A thread takes a strip of 32 columns, and keeps five rows in registers.

#include <sycl/ext/intel/esimd.hpp>
#include <sycl/sycl.hpp>

using namespace sycl::ext::intel::esimd;

struct Bilateral {
  const uint8_t *source; // with a border of two pixels
  float *filtered;
  int pitch, width, height;
  float sigma_space, sigma_range;

  void operator()(sycl::nd_item<1> item) const SYCL_ESIMD_KERNEL {
    constexpr int RADIUS = 2, SIDE = 2 * RADIUS + 1, LANES = 32, LINE = 48;
    int left = item.get_global_id(0) * LANES;
    float space = -0.5f / (sigma_space * sigma_space), range = -0.5f / (sigma_range * sigma_range);
    auto load_line = [&](int row) SYCL_ESIMD_FUNCTION {
      return simd<float, LINE>(simd<uint8_t, LINE>(source + row * pitch + left, overaligned<16>));
    };
    simd<float, SIDE * LINE> window;
#pragma unroll
    for (int row = 1; row < SIDE; ++row) window.select<LINE, 1>(row * LINE) = load_line(row - 1);
    for (int y = 0; y < height; ++y) {
      window.select<(SIDE - 1) * LINE, 1>(0) = window.select<(SIDE - 1) * LINE, 1>(LINE).read();
      window.select<LINE, 1>((SIDE - 1) * LINE) = load_line(y + SIDE - 1);
      simd<float, LANES> centre = window.select<LANES, 1>(RADIUS * LINE + RADIUS), sum = 0, total_weight = 0;
#pragma unroll
      for (int dy = -RADIUS; dy <= RADIUS; ++dy)
#pragma unroll
        for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
          simd<float, LANES> pixel = window.select<LANES, 1>((RADIUS + dy) * LINE + RADIUS + dx);
          simd<float, LANES> difference = pixel - centre;
          simd<float, LANES> weight = exp(difference * difference * range + (dx * dx + dy * dy) * space);
          sum += weight * pixel;
          total_weight += weight;
        }
      block_store<float, LANES>(filtered + y * width + left, sum * inv(total_weight));
    }
  }
};

int main() { sycl::queue().parallel_for(sycl::nd_range<1>(1, 1), Bilateral{}); }
