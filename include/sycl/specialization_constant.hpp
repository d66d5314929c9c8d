// Specialization constants, and the kernel_handler through which a kernel reads them.
//
// A constant's value travels in the kernel's argument block, so changing it compiles nothing.
#pragma once

#include <spoke/intrinsics.hpp>
#include <sycl/detail/builder.hpp>

#include <type_traits>
#include <utility>

namespace sycl {

/// Its address names the constant, and its bytes are the default value.
template <typename T> class specialization_id {
public:
  using value_type = T;

  template <class... Args, std::enable_if_t<std::is_constructible_v<T, Args...>, int> = 0>
  explicit constexpr specialization_id(Args &&...args) : default_(std::forward<Args>(args)...) {}

  specialization_id(const specialization_id &) = delete;
  specialization_id(specialization_id &&) = delete;
  specialization_id &operator=(const specialization_id &) = delete;
  specialization_id &operator=(specialization_id &&) = delete;

private:
  T default_;
};

template <typename T> specialization_id(T) -> specialization_id<T>;

namespace detail {

template <auto &SpecName>
using specialization_value_t = typename std::remove_reference_t<decltype(SpecName)>::value_type;

/// The `T` whose bytes lie at `bytes`, which need not be aligned.
template <typename T> T read_constant(const void *bytes) {
  alignas(T) unsigned char copy[sizeof(T)];
  __builtin_memcpy(copy, bytes, sizeof(T));
  return *__builtin_launder(reinterpret_cast<const T *>(copy));
}

} // namespace detail

class kernel_handler {
public:
  template <auto &SpecName>
  detail::specialization_value_t<SpecName> get_specialization_constant() const {
    using value_type = detail::specialization_value_t<SpecName>;
    return detail::read_constant<value_type>(
        __spoke_specialization_constant(&SpecName, sizeof(value_type)));
  }

private:
  friend struct detail::builder;
  explicit kernel_handler() = default;
};

} // namespace sycl
