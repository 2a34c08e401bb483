// Kernels that are not ESIMD.

#include <sycl/sycl.hpp>

constexpr sycl::specialization_id<int> FACTOR(3);

struct Scale {
  int *data;
  void operator()(sycl::nd_item<1> item, sycl::kernel_handler handler) const {
    data[item.get_global_id(0)] *= handler.get_specialization_constant<FACTOR>();
  }
};

struct Scan {
  int *data;
  void operator()(sycl::nd_item<1> item) const {
    int &own = data[item.get_global_id(0)];
    own = sycl::inclusive_scan_over_group(item.get_group(), own, sycl::plus<>());
  }
};

struct Library {
  float *data;
  void operator()(sycl::nd_item<1> item) const {
    float &own = data[item.get_global_id(0)];
    own = sycl::hypot(own, 4.f) + sycl::clamp(own, 1.f, 2.f) + sycl::popcount(int(own)) + sycl::length(sycl::float2(own, 0));
  }
};

int main() {
  sycl::queue queue;
  sycl::nd_range<1> range(1, 1);
  queue.submit([&](sycl::handler &handler) { handler.parallel_for(range, Scale{}); });
  queue.parallel_for(range, Scan{});
  queue.parallel_for(range, Library{});
}
