// An equalizer of four biquad sections on 16-bit sound, in 32 channels for each thread, with each channel's peak.

#include <sycl/ext/intel/esimd.hpp>
#include <sycl/sycl.hpp>

using namespace sycl::ext::intel::esimd;

struct Biquad {
  const int16_t *input; // frame after frame
  const float *coefficients; // b0, b1, b2, a1 and a2 of each section, padded to eight
  float *output, *peaks;
  int channels, frames;

  void operator()(sycl::nd_item<1> item) const SYCL_ESIMD_KERNEL {
    constexpr int SECTIONS = 4, LANES = 32;
    using Floats = simd<float, LANES>;
    int channel = item.get_global_id(0) * LANES;
    simd<float, 8 * SECTIONS> table = block_load<float, 8 * SECTIONS>(coefficients);
    Floats first[SECTIONS], second[SECTIONS], peak = 0; // the delays of the transposed direct form II
#pragma unroll
    for (int section = 0; section < SECTIONS; ++section) first[section] = 0, second[section] = 0;
    for (int frame = 0; frame < frames; ++frame) {
      int at = frame * channels + channel;
      Floats x = Floats(block_load<int16_t, LANES>(input + at)) * (1.0f / 32768);
#pragma unroll
      for (int section = 0; section < SECTIONS; ++section) {
        simd<float, 8> row = table.select<8, 1>(8 * section);
        float b0 = row[0], b1 = row[1], b2 = row[2], a1 = row[3], a2 = row[4];
        Floats y = b0 * x + first[section];
        first[section] = b1 * x - a1 * y + second[section];
        second[section] = b2 * x - a2 * y;
        x = y;
      }
      peak = max(peak, abs(x));
      block_store<float, LANES>(output + at, x);
    }
    block_store<float, LANES>(peaks + channel, peak);
  }
};

int main() { sycl::queue().parallel_for(sycl::nd_range<1>(1, 1), Biquad{}); }
