// Solves a tridiagonal system in each of 16 lanes by the Thomas algorithm. The systems are interleaved row by row.

#include <sycl/ext/intel/esimd.hpp>
#include <sycl/sycl.hpp>

using namespace sycl::ext::intel::esimd;

struct Thomas {
  const float *lower, *diagonal;
  float *upper; // overwritten by the elimination
  float *x; // the right side, and then the solution
  int systems, rows;

  void operator()(sycl::nd_item<1> item) const SYCL_ESIMD_KERNEL {
    constexpr int LANES = 16;
    using Floats = simd<float, LANES>;
    int system = item.get_global_id(0) * LANES;
    Floats ratio = 0, value = 0;
    for (int row = 0; row < rows; ++row) {
      int at = row * systems + system;
      Floats below = block_load<float, LANES>(lower + at);
      Floats scale = 1.0f / (block_load<float, LANES>(diagonal + at) - below * ratio);
      ratio = block_load<float, LANES>(upper + at) * scale;
      value = (block_load<float, LANES>(x + at) - below * value) * scale;
      block_store<float, LANES>(upper + at, ratio);
      block_store<float, LANES>(x + at, value);
    }
    for (int row = rows - 2; row >= 0; --row) {
      int at = row * systems + system;
      value = block_load<float, LANES>(x + at) - block_load<float, LANES>(upper + at) * value;
      block_store<float, LANES>(x + at, value);
    }
  }
};

int main() { sycl::queue().parallel_for(sycl::nd_range<1>(1, 1), Thomas{}); }
