// The nearest of many descriptors of 256 bits to each of 16 queries, or -1 if the second nearest is almost as near.

#include <sycl/ext/intel/esimd.hpp>
#include <sycl/sycl.hpp>

using namespace sycl::ext::intel::esimd;

struct Hamming {
  const uint32_t *queries, *descriptors;
  int *matches, *distances;
  int count;

  void operator()(sycl::nd_item<1> item) const SYCL_ESIMD_KERNEL {
    constexpr int LANES = 16, WORDS = 8;
    using Ints = simd<int, LANES>;
    int first = item.get_global_id(0) * LANES;
    simd<uint32_t, LANES * WORDS> rows(queries + first * WORDS, overaligned<16>), columns;
#pragma unroll
    for (int word = 0; word < WORDS; ++word) columns.select<LANES, 1>(word * LANES) = rows.select<LANES, WORDS>(word);
    Ints nearest = -1, least = 257, second_least = 257;
    for (int candidate = 0; candidate < count; ++candidate) {
      simd<uint32_t, WORDS> bits = block_load<uint32_t, WORDS>(descriptors + candidate * WORDS);
      Ints distance = 0;
#pragma unroll
      for (int word = 0; word < WORDS; ++word) {
        simd<uint32_t, LANES> different = columns.select<LANES, 1>(word * LANES) ^ uint32_t(bits[word]);
        distance += cbit(different);
      }
      nearest.merge(candidate, distance < least);
      second_least = min(second_least, max(least, distance));
      least = min(least, distance);
    }
    nearest.merge(-1, 4 * least >= 3 * second_least);
    block_store<int, LANES>(matches + first, nearest);
    block_store<int, LANES>(distances + first, least);
  }
};

int main() { sycl::queue().parallel_for(sycl::nd_range<1>(1, 1), Hamming{}); }
