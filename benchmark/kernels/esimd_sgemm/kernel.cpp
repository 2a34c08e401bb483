// C = A B in floats, with a tile of 16 by 64 in each thread's registers. N is 128.

#include <sycl/ext/intel/esimd.hpp>
#include <sycl/sycl.hpp>

using namespace sycl::ext::intel::esimd;

struct Sgemm {
  const float *a, *b;
  float *c;
  int depth;

  void operator()(sycl::nd_item<1> item) const SYCL_ESIMD_KERNEL {
    constexpr int N = 128, ROWS = 16, COLUMNS = 64, STEP = 4;
    uint32_t top = ROWS * item.get_group(0), left = COLUMNS * item.get_local_id(0);
    simd<float, ROWS * COLUMNS> sums = 0;
    simd<uint32_t, ROWS> rows = (simd<uint32_t, ROWS>(top, 1) * depth) * sizeof(float);
    for (int k = 0; k < depth; k += STEP) {
      simd<float, ROWS * STEP> factors = gather<float, ROWS * STEP, STEP>(a + k, rows);
#pragma unroll
      for (int step = 0; step < STEP; ++step) {
        simd<float, COLUMNS> line = block_load<float, COLUMNS>(b + (k + step) * N + left);
#pragma unroll
        for (int row = 0; row < ROWS; ++row) sums.select<COLUMNS, 1>(row * COLUMNS) += line * float(factors[step * ROWS + row]);
      }
    }
#pragma unroll
    for (int row = 0; row < ROWS; ++row) block_store<float, COLUMNS>(c + (top + row) * N + left, sums.select<COLUMNS, 1>(row * COLUMNS));
  }
};

int main() { sycl::queue().parallel_for(sycl::nd_range<1>(1, 1), Sgemm{}); }
