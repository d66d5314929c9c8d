// The way in to classes that SYCL gives no public constructor.
#pragma once

namespace sycl::detail {

/// A friend of item, nd_item, group, kernel_handler and their kin.
struct builder {
  template <typename T, typename... Arguments>
  static constexpr T make(const Arguments &...arguments) noexcept {
    return T(arguments...);
  }
};

} // namespace sycl::detail
