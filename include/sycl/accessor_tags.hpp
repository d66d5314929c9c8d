// The tags from which an accessor's mode and target are deduced.
#pragma once

#include <sycl/access.hpp>

#include <type_traits>

namespace sycl {

template <access_mode Mode, target Target> struct mode_target_tag_t {
  explicit mode_target_tag_t() = default;
};
template <access_mode Mode> using mode_tag_t = mode_target_tag_t<Mode, target::device>;

inline constexpr mode_tag_t<access_mode::read> read_only{};
inline constexpr mode_tag_t<access_mode::read_write> read_write{};
inline constexpr mode_tag_t<access_mode::write> write_only{};
inline constexpr mode_target_tag_t<access_mode::read, target::host_task> read_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::read_write, target::host_task>
    read_write_host_task{};
inline constexpr mode_target_tag_t<access_mode::write, target::host_task> write_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::read, target::constant_buffer> read_constant{};

namespace detail {

template <typename T>
inline constexpr access_mode default_mode =
    std::is_const_v<T> ? access_mode::read : access_mode::read_write;

constexpr access_mode without_discard(access_mode mode) noexcept {
  if (mode == access_mode::discard_write) return access_mode::write;
  return mode == access_mode::discard_read_write ? access_mode::read_write : mode;
}

} // namespace detail
} // namespace sycl
