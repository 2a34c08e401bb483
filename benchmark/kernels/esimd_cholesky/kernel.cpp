// Factors a matrix of 12 by 12 in each of 16 lanes, in place. Each is its lower triangle, row by row.

#include <sycl/ext/intel/esimd.hpp>
#include <sycl/sycl.hpp>

using namespace sycl::ext::intel::esimd;

struct Cholesky {
  float *matrices;

  void operator()(sycl::nd_item<1> item) const SYCL_ESIMD_KERNEL {
    constexpr int SIDE = 12, LANES = 16, SIZE = SIDE * (SIDE + 1) / 2 * LANES;
    float *own = matrices + SIZE * item.get_global_id(0);
    simd<float, SIZE> triangle(own, overaligned<16>);
    auto at = [&](int row, int column) SYCL_ESIMD_FUNCTION { return triangle.select<LANES, 1>((row * (row + 1) / 2 + column) * LANES); };
#pragma unroll
    for (int step = 0; step < SIDE; ++step) {
      simd<float, LANES> scale = rsqrt(at(step, step).read());
#pragma unroll
      for (int row = step; row < SIDE; ++row) at(row, step) *= scale;
#pragma unroll
      for (int row = step + 1; row < SIDE; ++row)
#pragma unroll
        for (int column = step + 1; column <= row; ++column) at(row, column) -= at(row, step) * at(column, step);
    }
    triangle.copy_to(own, overaligned<16>);
  }
};

int main() { sycl::queue().parallel_for(sycl::nd_range<1>(1, 1), Cholesky{}); }
