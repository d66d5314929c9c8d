// The answers to the device queries of extensions.
#include <runtime/platform/context_impl.hpp>
#include <runtime/support/boundary.hpp>
#include <sycl/ext/codeplay/experimental/max_registers_query.hpp>
#include <sycl/ext/intel/device_info.hpp>
#include <sycl/ext/oneapi/experimental/device_architecture.hpp>
#include <sycl/ext/oneapi/experimental/forward_progress.hpp>
#include <sycl/ext/oneapi/experimental/max_work_groups.hpp>
#include <sycl/khr/max_work_group_queries.hpp>

#include <algorithm>
#include <string_view>

namespace sycl {
namespace experimental = ext::oneapi::experimental;

namespace detail {
namespace {

void require_aspect(const device_impl &self, aspect needed, const char *query) {
  if (!self.has(needed))
    throw_error(errc::feature_not_supported, self.description() + " does not tell its " + query +
                                                 ": it has no aspect::" + name_of(needed));
}

std::uint64_t free_memory_of(const device_impl &self) {
  return self.get_plugin().get<std::uint64_t, &pi_plugin::device_get_free_memory>(
      self.get_platform().default_context()->handle(), self.handle());
}

} // namespace

const std::uint64_t *max_work_group_axes(const device &dev) noexcept {
  return impl_of(dev)->info().max_work_groups;
}

shared_list<experimental::forward_progress_guarantee>
progress_guarantees(const device &dev, experimental::execution_scope scope) {
  using enum experimental::forward_progress_guarantee;
  // Work-groups are concurrent anywhere, since a launch that needs it is limited to those that are.
  if (scope == experimental::execution_scope::work_group ||
      (scope == experimental::execution_scope::sub_group &&
       impl_of(dev)->has(PI_FEATURE_CONCURRENT_SUB_GROUPS)))
    return {concurrent, parallel, weakly_parallel};
  return {weakly_parallel};
}

} // namespace detail

#define SPOKE_INTEL_INFO(descriptor, type, needed, ...)                                            \
  auto ext::intel::info::device::descriptor::query(const sycl::device &dev)                        \
      -> sycl::detail::answer<return_type>::form {                                                 \
    using namespace sycl::detail;                                                                  \
    const device_impl &self = *impl_of(dev);                                                       \
    [[maybe_unused]] const pi_hardware &facts = self.info().hardware;                              \
    require_aspect(self, aspect::ext_intel_##needed, #descriptor);                                 \
    return pack_answer([&]() -> return_type { return __VA_ARGS__; }());                            \
  }
#include <sycl/ext/intel/device_info.def>

std::uint32_t ext::codeplay::experimental::info::device::max_registers_per_work_group::query(
    const sycl::device &dev) {
  const sycl::detail::device_impl &self = *sycl::detail::impl_of(dev);
  if (self.info().hardware.work_group_registers == 0)
    sycl::detail::throw_error(errc::feature_not_supported,
                              self.description() + " does not tell its number of registers");
  return self.info().hardware.work_group_registers;
}

std::size_t khr::info::device::max_work_group_range_size::query(const sycl::device &dev) {
  // The work-items of a launch are counted in a size_t.
  const std::uint64_t *axes = sycl::detail::max_work_group_axes(dev);
  return std::min(SIZE_MAX / dev.get_info<sycl::info::device::max_work_group_size>(),
                  *std::max_element(axes, axes + 3));
}

std::size_t experimental::info::device::max_global_work_groups::query(const sycl::device &dev) {
  return std::min<std::size_t>(dev.get_info<khr::info::device::max_work_group_range_size>(),
                               INT32_MAX);
}

auto experimental::info::device::architecture::query(const sycl::device &dev) -> return_type {
  static constexpr std::pair<std::string_view, return_type> known[] = {
#define SPOKE_ARCHITECTURE(name, family, version) {#name "_", return_type::name},
#include <sycl/ext/oneapi/experimental/architectures.def>
  };
  const std::string model = std::string(sycl::detail::impl_of(dev)->info().hardware.model) + '_';
  for (const auto &[name, value] : known)
    if (name.starts_with(model)) return value;
  return return_type::unknown;
}

bool device::ext_oneapi_architecture_is(experimental::architecture arch) const {
  return get_info<experimental::info::device::architecture>() == arch;
}

bool device::ext_oneapi_architecture_is(experimental::arch_category category) const {
  return detail::family_of(get_info<experimental::info::device::architecture>()) == category;
}

} // namespace sycl
