// Ordinary SYCL kernels that hand the values of their subgroup to ESIMD functions.
// Flags: -fno-sycl-device-code-split-esimd -Xclang -fsycl-allow-func-ptr

#include <cstdio>
#include <sycl/ext/intel/esimd.hpp>
#include <sycl/ext/oneapi/experimental/invoke_simd.hpp>
#include <sycl/sycl.hpp>

namespace esimd = sycl::ext::intel::esimd;
using namespace sycl::ext::oneapi::experimental;

constexpr int LANES = 16, COUNT = 128;

// Each work-item gets the scaled value of the one at the other end of its subgroup.
[[intel::device_indirectly_callable]] SYCL_EXTERNAL simd<float, LANES> __regcall mirror(simd<float, LANES> values,
                                                                                       float scale) SYCL_ESIMD_FUNCTION {
  esimd::simd<float, LANES> all = values;
  esimd::simd<unsigned short, LANES> places(LANES - 1, -1);
  return all.iselect(places) * scale;
}

// Stores the subgroup's values as a block, without those that are not kept.
[[intel::device_indirectly_callable]] SYCL_EXTERNAL void __regcall keep(float *to, simd<float, LANES> values,
                                                                        simd_mask<float, LANES> is_kept) SYCL_ESIMD_FUNCTION {
  esimd::simd<float, LANES> all = values, kept = 0;
  esimd::simd_mask<LANES> mask;
  for (int lane = 0; lane < LANES; lane++)
    mask[lane] = bool(is_kept[lane]);
  kept.merge(all, mask);
  kept.copy_to(to);
}

int main() {
  sycl::queue queue;
  float *numbers = sycl::malloc_shared<float>(COUNT, queue);
  for (int i = 0; i < COUNT; i++)
    numbers[i] = i;
  auto kernel = [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(LANES)]] {
    sycl::sub_group subgroup = item.get_sub_group();
    int i = item.get_global_id(0);
    float mirrored = invoke_simd(subgroup, mirror, numbers[i], uniform{2.0f});
    invoke_simd(subgroup, keep, uniform{numbers + i / LANES * LANES}, mirrored + 1, i % 3 != 0);
  };
  queue.parallel_for(sycl::nd_range<1>(COUNT, 64), kernel).wait();

  int wrong = 0;
  for (int i = 0; i < COUNT; i++)
    wrong += numbers[i] != (i % 3 ? 2 * (i ^ (LANES - 1)) + 1 : 0);
  std::printf("%d of %d are wrong\n", wrong, COUNT);
  sycl::free(numbers, queue);
  return wrong != 0;
}
