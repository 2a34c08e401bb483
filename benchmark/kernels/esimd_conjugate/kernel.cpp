// Solves a positive definite system of 32 unknowns in each thread, by conjugate gradients with Jacobi's preconditioner.

#include <sycl/ext/intel/esimd.hpp>
#include <sycl/sycl.hpp>

using namespace sycl::ext::intel::esimd;

constexpr int N = 32;
using Vector = simd<float, N>;

ESIMD_INLINE float dot(Vector a, Vector b) { return reduce<float>(a * b, std::plus<>()); }

// The matrix is symmetric, so its rows serve as its columns.
ESIMD_INLINE Vector multiply(const float *matrix, Vector x) {
  Vector product = 0;
#pragma unroll 8
  for (int row = 0; row < N; ++row) product += block_load<float, N>(matrix + row * N) * float(x[row]);
  return product;
}

struct Conjugate {
  const float *matrices, *right_sides;
  float *solutions;
  int limit;
  float tolerance;

  void operator()(sycl::nd_item<1> item) const SYCL_ESIMD_KERNEL {
    uint32_t system = item.get_global_id(0);
    const float *matrix = matrices + system * N * N;
    Vector preconditioner = inv(gather<float, N>(matrix, simd<uint32_t, N>(0, (N + 1) * sizeof(float))));
    Vector x = 0, residual = block_load<float, N>(right_sides + system * N);
    Vector direction = preconditioner * residual;
    float energy = dot(residual, direction), enough = tolerance * tolerance * energy;
    for (int step = 0; step < limit && energy > enough; ++step) {
      Vector image = multiply(matrix, direction);
      float length = energy / dot(direction, image);
      x += length * direction;
      residual -= length * image;
      Vector scaled = preconditioner * residual;
      float next_energy = dot(residual, scaled);
      direction = scaled + next_energy / energy * direction;
      energy = next_energy;
    }
    block_store<float, N>(solutions + system * N, x);
  }
};

int main() { sycl::queue().parallel_for(sycl::nd_range<1>(1, 1), Conjugate{}); }
