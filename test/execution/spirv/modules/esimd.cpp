// A kernel for each thing that ESIMD asks of a compiler.
// Flags: -Xclang -fsycl-allow-func-ptr

#include <cassert>
#include <sycl/builtins_esimd.hpp>
#include <sycl/ext/intel/esimd.hpp>
#include <sycl/sycl.hpp>

using namespace sycl::ext::intel::esimd;
namespace experimental = sycl::ext::intel::experimental::esimd;
using Item = sycl::nd_item<1>;
using Floats = simd<float, 16>;
using Ints = simd<int, 16>;

ESIMD_PRIVATE ESIMD_REGISTER(2048) simd<int, 64> totals;

struct InRegisters {
  int *data;
  void operator()(Item) const SYCL_ESIMD_KERNEL {
    totals = 0;
    for (int row = 0; row < data[0]; ++row) totals.select<16, 1>(row % 4 * 16) += Ints(row, 1);
    totals.copy_to(data);
  }
};

struct Unrolled {
  int *data;
  void operator()(Item) const SYCL_ESIMD_KERNEL {
    simd<int, 64> from(data), to;
#pragma unroll
    for (int row = 0; row < 8; ++row) to.select<8, 8>(row) = from.select<8, 1>(8 * row);
    to.copy_to(data);
  }
};

struct Sine {
  float *data;
  void operator()(Item) const SYCL_ESIMD_KERNEL { sycl::sin(Floats(data)).copy_to(data); }
};

struct Remainder {
  float *data;
  void operator()(Item) const SYCL_ESIMD_KERNEL { experimental::frem(Floats(data), Floats(4)).copy_to(data); }
};

struct Ids {
  uint32_t *data;
  void operator()(Item item) const SYCL_ESIMD_KERNEL {
    uint64_t before = rdtsc();
    data[item.get_global_id(0)] = item.get_sub_group().get_group_linear_id() + 100 * item.get_group(0);
    if (rdtsc() < before) data[item.get_global_id(0)] = -1;
  }
};

struct Asserts {
  int *data;
  void operator()(Item) const SYCL_ESIMD_KERNEL { assert(data[0] > 0 && "it is positive"); }
};

struct Assembly {
  int *data;
  void operator()(Item) const SYCL_ESIMD_KERNEL {
    Ints x(data), y;
#ifdef __SYCL_DEVICE_ONLY__
    __asm__("add (M1, 16) %0 %1 %1" : "=r"(y.data_ref()) : "r"(x.data()));
#endif
    y.copy_to(data);
  }
};

[[intel::device_indirectly_callable]] ESIMD_NOINLINE int twice(int x) SYCL_ESIMD_FUNCTION { return 2 * x; }
[[intel::device_indirectly_callable]] ESIMD_NOINLINE int square(int x) SYCL_ESIMD_FUNCTION { return x * x; }

struct ByPointer {
  int *data;
  void operator()(Item) const SYCL_ESIMD_KERNEL { data[1] = (data[0] ? twice : square)(data[1]); }
};

// It loads 16 dwords by a descriptor: a transposed LSC load, to the unit for global memory.
struct RawSend {
  int *data;
  void operator()(Item) const SYCL_ESIMD_KERNEL {
    simd<uint64_t, 8> address = reinterpret_cast<uint64_t>(data + 16);
    experimental::raw_send(Ints(0), address.bit_cast_view<uint32_t>().read(), 0, 0x0210d580, 0, 15, 1, 1).copy_to(data);
  }
};

// Its surface is 32 bytes wide.
struct NarrowSurface {
  int *data;
  void operator()(Item) const SYCL_ESIMD_KERNEL { load_2d<int, 8, 2>(data, 31, 1, 63, 4, 0).copy_to(data); }
};

template <class... Kernels> void launch() { (sycl::queue().parallel_for(sycl::nd_range<1>(1, 1), Kernels{}), ...); }

int main() { launch<InRegisters, Unrolled, Sine, Remainder, Ids, Asserts, Assembly, ByPointer, RawSend, NarrowSurface>(); }
