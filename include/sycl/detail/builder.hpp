// The way in to classes that SYCL gives no public constructor.
#pragma once

namespace sycl::detail {

/// Asks for the nd_item, group or sub_group of the work-item that is running.
struct calling_item {};

/// A friend of item, nd_item, group, kernel_handler and their kin.
struct builder {
  template <typename T, typename... Arguments>
  static constexpr T make(const Arguments &...arguments) noexcept {
    return T(arguments...);
  }

  template <typename T> static constexpr T current() noexcept { return T(calling_item()); }
};

} // namespace sycl::detail
