// The answers to get_info for platforms, devices and contexts.
#include <runtime/platform/context_impl.hpp>
#include <runtime/print/drain.hpp>
#include <runtime/support/boundary.hpp>
#include <runtime/support/text.hpp>
#include <spoke/print_buffer.hpp>
#include <sycl/kernel.hpp>

#include <algorithm>
#include <bit>

namespace sycl::detail {
namespace {

std::vector<std::string> words_of(const char *text) { return split_list(text, " "); }

info::device_type type_of(const pi_device_info &facts) {
  switch (facts.type) {
  case PI_DEVICE_CPU: return info::device_type::cpu;
  case PI_DEVICE_GPU: return info::device_type::gpu;
  case PI_DEVICE_ACCELERATOR: return info::device_type::accelerator;
  default: return info::device_type::custom;
  }
}

std::vector<aspect> aspects_of(const device_impl &self) {
  std::vector<aspect> aspects = {
#define SPOKE_ASPECT(name) aspect::name,
#include <sycl/detail/aspects.def>
  };
  std::erase_if(aspects, [&](aspect which) { return !self.has(which); });
  return aspects;
}

std::vector<std::size_t> sub_group_sizes_of(const pi_device_info &facts) {
  return {std::begin(facts.sub_group_sizes), std::ranges::find(facts.sub_group_sizes, 0U)};
}

std::uint32_t lanes(const pi_device_info &facts, std::uint32_t element_bytes, bool present) {
  return present ? std::clamp(facts.vector_bytes / element_bytes, 1U, 16U) : 0;
}

/// The enumerators whose values are the set bits' numbers.
template <typename Enum> std::vector<Enum> members_of(std::uint32_t mask) {
  std::vector<Enum> members;
  for (; mask != 0; mask &= mask - 1) members.push_back(static_cast<Enum>(std::countr_zero(mask)));
  return members;
}

template <typename T> T opencl_only(const device_impl &self, T answer) {
  if (self.get_plugin().get_backend() != backend::opencl)
    throw_error(errc::invalid, "only an OpenCL device answers this query, and " +
                                   self.description() + " is not one");
  return answer;
}

device parent_of(const device_impl &self) {
  if (!self.parent()) throw_error(errc::invalid, self.description() + " is not a sub-device");
  return self.parent()->object();
}

const pi_device_info &facts_of(const platform &plt) {
  return impl_of(plt)->devices().front()->info();
}

/// What all of the context's devices can do.
template <typename Enum>
std::vector<Enum> common_members(const context &ctx, std::uint32_t pi_device_info::*mask) {
  std::uint32_t common = ~0U;
  for (const device_impl *each : impl_of(ctx)->devices()) common &= each->info().*mask;
  return members_of<Enum>(common);
}

} // namespace

const std::uint64_t *max_work_item_axes(const device &dev) noexcept {
  return impl_of(dev)->info().max_work_item_sizes;
}

} // namespace sycl::detail

namespace sycl::info {
using namespace sycl::detail;

#define SPOKE_DEVICE_INFO(descriptor, type, ...)                                                   \
  auto device::descriptor::query(const sycl::device &dev) -> answer<return_type>::form {           \
    const device_impl &self = *impl_of(dev);                                                       \
    [[maybe_unused]] const pi_device_info &facts = self.info();                                    \
    return pack_answer([&]() -> return_type { return __VA_ARGS__; }());                            \
  }
#include <sycl/detail/device_info.def>

#define SPOKE_ANSWER(kind, descriptor, ...)                                                        \
  auto kind::descriptor::query([[maybe_unused]] const sycl::kind &self)                            \
      -> answer<return_type>::form {                                                               \
    return pack_answer(return_type(__VA_ARGS__));                                                  \
  }
SPOKE_ANSWER(platform, name, facts_of(self).platform_name)
SPOKE_ANSWER(platform, vendor, facts_of(self).platform_vendor)
SPOKE_ANSWER(platform, version, facts_of(self).platform_version)
SPOKE_ANSWER(platform, profile, "FULL_PROFILE")
SPOKE_ANSWER(platform, extensions, words_of(facts_of(self).platform_extensions))

SPOKE_ANSWER(context, platform, self.get_platform())
SPOKE_ANSWER(context, devices, objects_of(impl_of(self)->devices()))
SPOKE_ANSWER(context, atomic_memory_order_capabilities,
             common_members<memory_order>(self, &pi_device_info::atomic_orders))
SPOKE_ANSWER(context, atomic_fence_order_capabilities,
             common_members<memory_order>(self, &pi_device_info::fence_orders))
SPOKE_ANSWER(context, atomic_memory_scope_capabilities,
             common_members<memory_scope>(self, &pi_device_info::atomic_scopes))
SPOKE_ANSWER(context, atomic_fence_scope_capabilities,
             common_members<memory_scope>(self, &pi_device_info::fence_scopes))
#undef SPOKE_ANSWER

} // namespace sycl::info
