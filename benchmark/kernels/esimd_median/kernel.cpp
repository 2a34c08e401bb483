// The median of each 5 by 5 pixels, for 64 in a row, by an unrolled selection. A row of the source has 80.

#include <sycl/ext/intel/esimd.hpp>
#include <sycl/sycl.hpp>

using namespace sycl::ext::intel::esimd;

struct Median {
  const uint16_t *source;
  uint16_t *medians;

  void operator()(sycl::nd_item<1> item) const SYCL_ESIMD_KERNEL {
    constexpr int SIDE = 5, COUNT = SIDE * SIDE, LANES = 64, PITCH = 80;
    simd<uint16_t, COUNT * LANES> values;
    auto value = [&](int index) SYCL_ESIMD_FUNCTION { return values.select<LANES, 1>(index * LANES); };
#pragma unroll
    for (int row = 0; row < SIDE; ++row) {
      simd<uint16_t, PITCH> line(source + (item.get_global_id(0) + row) * PITCH, overaligned<16>);
#pragma unroll
      for (int column = 0; column < SIDE; ++column) value(row * SIDE + column) = line.select<LANES, 1>(column);
    }
#pragma unroll
    for (int rank = 0; rank <= COUNT / 2; ++rank)
#pragma unroll
      for (int other = rank + 1; other < COUNT; ++other) {
        simd<uint16_t, LANES> x = value(rank), y = value(other);
        value(rank) = min(x, y);
        value(other) = max(x, y);
      }
    block_store<uint16_t, LANES>(medians + item.get_global_id(0) * LANES, value(COUNT / 2));
  }
};

int main() { sycl::queue().parallel_for(sycl::nd_range<1>(1, 1), Median{}); }
