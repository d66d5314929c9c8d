// Kernel properties that choose the size of an Intel GPU's register file. They change nothing here.
#pragma once

#include <sycl/ext/oneapi/kernel_properties/properties.hpp>

#define SYCL_EXT_INTEL_GRF_SIZE 1

namespace sycl::ext::intel::experimental {

SPOKE_CONSTANT_PROPERTY(grf_size, unsigned)

struct grf_size_automatic_key : sycl::detail::property_key {
  using value_t = oneapi::experimental::property_value<grf_size_automatic_key>;
};
inline constexpr grf_size_automatic_key::value_t grf_size_automatic;

} // namespace sycl::ext::intel::experimental
