// Decodes a channel of IMA ADPCM in each of 16 lanes. A word has eight codes, and the channels are interleaved.

#include <sycl/ext/intel/esimd.hpp>
#include <sycl/sycl.hpp>

using namespace sycl::ext::intel::esimd;

struct Adpcm {
  const uint32_t *codes; // a channel's first word has its first sample and step index
  const uint16_t *step_table; // 89 steps, padded to 96
  int16_t *samples;
  int channels, words;

  void operator()(sycl::nd_item<1> item) const SYCL_ESIMD_KERNEL {
    constexpr int LANES = 16;
    using Ints = simd<int, LANES>;
    int channel = item.get_global_id(0) * LANES;
    simd<uint16_t, 96> steps(step_table, overaligned<16>);
    simd<uint32_t, LANES> header = block_load<uint32_t, LANES>(codes + channel);
    simd<int16_t, LANES> sample = header.bit_cast_view<int16_t>().select<LANES, 2>(0);
    Ints index = header >> 16;
    for (int word = 0; word < words; ++word) {
      simd<uint32_t, LANES> packed = block_load<uint32_t, LANES>(codes + (word + 1) * channels + channel);
#pragma unroll
      for (int i = 0; i < 8; ++i) {
        Ints code = (packed >> (4 * i)) & 15, step = steps.iselect(simd<uint16_t, LANES>(index));
        Ints change = step >> 3;
        change.merge(change + step, (code & 4) != 0);
        change.merge(change + (step >> 1), (code & 2) != 0);
        change.merge(change + (step >> 2), (code & 1) != 0);
        change.merge(-change, code >= 8);
        sample = saturate<int16_t>(sample + change);
        block_store<int16_t, LANES>(samples + (word * 8 + i) * channels + channel, sample);

        Ints adjustment = -1;
        adjustment.merge(2 * (code & 3) + 2, (code & 4) != 0);
        index = min(max(index + adjustment, 0), 88);
      }
    }
  }
};

int main() { sycl::queue().parallel_for(sycl::nd_range<1>(1, 1), Adpcm{}); }
