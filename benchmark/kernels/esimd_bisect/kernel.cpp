// Looks up keys in a sorted table by binary search, 32 at a time. A key that the table lacks gets the value -1.

#include <sycl/ext/intel/esimd.hpp>
#include <sycl/sycl.hpp>

using namespace sycl::ext::intel::esimd;

struct Bisect {
  const uint32_t *keys;
  const int *values;
  const uint32_t *queries;
  int *answers;
  int size, count;

  void operator()(sycl::nd_item<1> item) const SYCL_ESIMD_KERNEL {
    constexpr int LANES = 32;
    using Words = simd<uint32_t, LANES>;
    int stride = item.get_global_range(0) * LANES;
    for (int at = item.get_global_id(0) * LANES; at < count; at += stride) {
      Words wanted = block_load<uint32_t, LANES>(queries + at), low = 0;
      for (int span = size; span > 1; span -= span / 2) {
        Words middle = low + span / 2;
        low.merge(middle, gather<uint32_t, LANES>(keys, middle * 4) <= wanted);
      }
      simd_mask<LANES> found = gather<uint32_t, LANES>(keys, low * 4) == wanted;
      simd<int, LANES> answer = -1;
      answer.merge(gather<int, LANES>(values, low * 4, found), found);
      block_store<int, LANES>(answers + at, answer);
    }
  }
};

int main() { sycl::queue().parallel_for(sycl::nd_range<1>(1, 1), Bisect{}); }
