// Counts bytes in 16 bins. Each group counts in shared local memory, and its first thread adds that to the result.
//
// It has a fault, for the simulator to find: nothing makes the first thread wait for the others. docs/guides/sycl.md mends it.

#include <cstdio>
#include <sycl/ext/intel/esimd.hpp>
#include <sycl/sycl.hpp>

using namespace sycl::ext::intel::esimd;

constexpr int BINS = 16, LANES = 16, GROUP = 4, THREADS = 32;

struct Histogram {
  const uint8_t *bytes;
  uint32_t *counts;

  void operator()(sycl::nd_item<1> item) const SYCL_ESIMD_KERNEL {
    slm_init<4 * BINS>();
    bool is_first = item.get_local_id(0) == 0;
    if (is_first) slm_block_store<uint32_t, BINS>(0, 0);
    barrier();
    simd<uint32_t, LANES> bins = block_load<uint8_t, LANES>(bytes + LANES * item.get_global_id(0)) / BINS;
    slm_atomic_update<atomic_op::inc, uint32_t, LANES>(4 * bins);
    if (is_first) {
      simd<uint32_t, BINS> own = slm_block_load<uint32_t, BINS>(0);
      atomic_update<atomic_op::add>(counts, simd<uint32_t, BINS>(0, 4), own);
    }
  }
};

int main() {
  sycl::queue queue;
  auto *bytes = sycl::malloc_shared<uint8_t>(LANES * THREADS, queue);
  auto *counts = sycl::malloc_shared<uint32_t>(BINS, queue);
  std::iota(bytes, bytes + LANES * THREADS, 0);
  std::fill(counts, counts + BINS, 0);
  queue.parallel_for(sycl::nd_range<1>(THREADS, GROUP), Histogram{bytes, counts}).wait();
  std::printf("%u of %d bytes are counted\n", std::accumulate(counts, counts + BINS, 0u), LANES * THREADS);
}
