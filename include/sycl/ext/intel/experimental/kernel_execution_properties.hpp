// A kernel property that divides an Intel GPU's cache. It is a hint, and changes nothing here.
#pragma once

#include <sycl/ext/oneapi/kernel_properties/properties.hpp>

#include <cstdint>

#define SYCL_EXT_INTEL_CACHE_CONFIG 1

namespace sycl::ext::intel::experimental {

enum class cache_config_enum : std::uint16_t { large_slm, large_data };
inline constexpr cache_config_enum large_slm = cache_config_enum::large_slm;
inline constexpr cache_config_enum large_data = cache_config_enum::large_data;

struct cache_config : sycl::detail::property_key {
  constexpr cache_config(cache_config_enum preferred) noexcept : value(preferred) {}

  friend constexpr bool operator==(cache_config a, cache_config b) noexcept {
    return a.value == b.value;
  }
  friend constexpr bool operator!=(cache_config a, cache_config b) noexcept { return !(a == b); }

  cache_config_enum value;
};
using cache_config_key = cache_config;

} // namespace sycl::ext::intel::experimental
