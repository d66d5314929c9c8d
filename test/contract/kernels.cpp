// Images for the contract tests, which launch them with no runtime in between.
#include "kernels.hpp"

#include <sycl/atomic_ref.hpp>
#include <sycl/detail/launch.hpp>

namespace contract_kernels {

void add_ids::operator()() const {
  values[__spoke_global_id(1) * __spoke_global_size(0) + __spoke_global_id(0)] +=
      __spoke_global_id(0);
}

void combine::operator()() const { *to = *left * factor + *right; }

void spell_out::operator()() const { to[__spoke_global_id(0)] = values[__spoke_global_id(0)]; }

void meet::operator()() const {
  ++sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::device>(*counter);
  const volatile unsigned *now = counter;
  for (unsigned round = 0; round < rounds && *now < goal;) ++round;
  *has_met = *now >= goal;
}

} // namespace contract_kernels

namespace {

template <typename Function> struct body {
  Function function;
  void operator()() const { function(); }
};

template <typename Function, int Dimensions = 1> spoke_object *define() {
  using namespace sycl::detail;
  return define_kernel<Function, kernel_kind::range, Dimensions, body<Function>>().object;
}

} // namespace

/// The object that holds the kernel of that number, which is the same for all.
extern "C" __attribute__((visibility("default"))) spoke_object *contract_object(int kernel) {
  using namespace contract_kernels;
  spoke_object *const objects[] = {define<add_ids, 2>(), define<combine>(), define<spell_out>(),
                                   define<meet>()};
  return objects[kernel];
}
