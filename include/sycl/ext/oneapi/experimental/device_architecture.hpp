// sycl_ext_oneapi_device_architecture. A kernel learns its architecture when it is launched, so
// every branch is compiled for every target.
#pragma once

#include <spoke/intrinsics.hpp>
#include <sycl/detail/descriptor.hpp>

#include <cstdint>
#include <type_traits>

#define SYCL_EXT_ONEAPI_DEVICE_ARCHITECTURE 1

namespace sycl {
class device;

namespace ext::oneapi::experimental {

/// The values are the families of architectures.def.
enum class arch_category : std::uint32_t { intel_gpu = 2, nvidia_gpu, amd_gpu };

enum class architecture : std::uint64_t {
#define SPOKE_ARCHITECTURE(name, family, version)                                                  \
  name = static_cast<std::uint64_t>(family) << 32 | (version),
#include <sycl/ext/oneapi/experimental/architectures.def>
};

namespace info::device {
SPOKE_DESCRIPTOR(architecture, experimental::architecture, const sycl::device &)
} // namespace info::device

} // namespace ext::oneapi::experimental

namespace detail {

constexpr auto family_of(ext::oneapi::experimental::architecture which) noexcept {
  return static_cast<ext::oneapi::experimental::arch_category>(static_cast<std::uint64_t>(which) >>
                                                               32);
}

/// What is left of a chain of tests.
class architecture_chain {
  using architecture = ext::oneapi::experimental::architecture;
  using arch_category = ext::oneapi::experimental::arch_category;

public:
  template <typename T> using if_callable = std::enable_if_t<std::is_invocable_v<T &>, int>;

  template <architecture... Archs, typename T, if_callable<T> = 0>
  architecture_chain else_if_architecture_is(T fn) const {
    return test(((own() == Archs) || ...), fn);
  }
  template <arch_category... Categories, typename T, if_callable<T> = 0>
  architecture_chain else_if_architecture_is(T fn) const {
    return test(((family_of(own()) == Categories) || ...), fn);
  }

#define SPOKE_COMPARISON(suffix, relation)                                                         \
  template <architecture Arch, typename T, if_callable<T> = 0>                                     \
  architecture_chain else_if_architecture_is_##suffix(T fn) const {                                \
    return test(family_of(own()) == family_of(Arch) && own() relation Arch, fn);                   \
  }
  SPOKE_COMPARISON(lt, <)
  SPOKE_COMPARISON(le, <=)
  SPOKE_COMPARISON(gt, >)
  SPOKE_COMPARISON(ge, >=)
#undef SPOKE_COMPARISON

  template <architecture Arch1, architecture Arch2, typename T, if_callable<T> = 0>
  architecture_chain else_if_architecture_is_between(T fn) const {
    static_assert(family_of(Arch1) == family_of(Arch2), "the two must be of one family");
    return test(Arch1 <= own() && own() <= Arch2, fn);
  }

  template <typename T, if_callable<T> = 0> void otherwise(T fn) const { test(true, fn); }

private:
  static architecture own() noexcept { return static_cast<architecture>(__spoke_architecture()); }

  template <typename T> architecture_chain test(bool holds, T &fn) const {
    if (holds && !has_matched_) fn();
    architecture_chain rest;
    rest.has_matched_ = has_matched_ || holds;
    return rest;
  }

  bool has_matched_ = false;
};

} // namespace detail

namespace ext::oneapi::experimental {

#define SPOKE_CHAIN_START(name, Parameter)                                                         \
  template <Parameter... Values, typename T, sycl::detail::architecture_chain::if_callable<T> = 0> \
  sycl::detail::architecture_chain name(T fn) {                                                    \
    return sycl::detail::architecture_chain().else_##name<Values...>([&] { fn(); });               \
  }
SPOKE_CHAIN_START(if_architecture_is, architecture)
SPOKE_CHAIN_START(if_architecture_is, arch_category)
SPOKE_CHAIN_START(if_architecture_is_lt, architecture)
SPOKE_CHAIN_START(if_architecture_is_le, architecture)
SPOKE_CHAIN_START(if_architecture_is_gt, architecture)
SPOKE_CHAIN_START(if_architecture_is_ge, architecture)
SPOKE_CHAIN_START(if_architecture_is_between, architecture)
#undef SPOKE_CHAIN_START

} // namespace ext::oneapi::experimental
} // namespace sycl
