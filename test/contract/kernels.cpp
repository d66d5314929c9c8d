// Images for the contract tests, which launch them with no runtime in between.
#include <sycl/detail/launch.hpp>

namespace {

struct add_ids {
  unsigned *values;
  void operator()() const {
    values[__spoke_global_id(1) * __spoke_global_size(0) + __spoke_global_id(0)] +=
        __spoke_global_id(0);
  }
};

template <typename Function> struct body {
  Function function;
  void operator()() const { function(); }
};

} // namespace

extern "C" __attribute__((visibility("default"))) spoke_object *contract_object() {
  return sycl::detail::define_kernel<add_ids, sycl::detail::kernel_kind::range, 2, body<add_ids>>()
      .object;
}
