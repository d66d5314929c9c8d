// Formatted output from kernels. A kernel records the operands, and the runtime formats them.
#pragma once

#include <spoke/print_buffer.hpp>
#include <sycl/access.hpp>
#include <sycl/detail/config.hpp>
#include <sycl/detail/elementwise.hpp>
#include <sycl/detail/rounding.hpp>
#include <sycl/detail/stream_manipulator.hpp>
#include <sycl/property_list.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace sycl {

class handler;
class stream;
template <int Dimensions> class group;
template <int Dimensions> class h_item;
template <int Dimensions> class id;
template <int Dimensions, bool WithOffset> class item;
template <int Dimensions> class nd_item;
template <int Dimensions> class nd_range;
template <int Dimensions> class range;
template <typename ElementType, access::address_space Space, access::decorated DecorateAddress>
class multi_ptr;

namespace detail {
/// Makes the print buffer of the handler's kernel larger by `bytes`.
SPOKE_API void reserve_print_buffer(handler &group, std::size_t bytes);
} // namespace detail

/// Output past the two sizes is still printed, for as long as there is room.
class stream {
public:
  SPOKE_API stream(std::size_t totalBufferSize, std::size_t workItemBufferSize, handler &cgh,
                   const property_list &propList = {});

  std::size_t size() const noexcept { return size_; }
  std::size_t get_work_item_buffer_size() const { return work_item_size_; }
  SPOKE_DEPRECATED("use size()") std::size_t get_size() const { return size_; }
  SPOKE_DEPRECATED("use get_work_item_buffer_size()") std::size_t get_max_statement_size() const {
    return work_item_size_;
  }

  // No property applies to a stream.
  template <typename Property> bool has_property() const noexcept { return false; }
  template <typename Property> Property get_property() const {
    return property_list().get_property<Property>();
  }

  friend bool operator==(const stream &a, const stream &b) { return a.channel_ == b.channel_; }
  friend bool operator!=(const stream &a, const stream &b) { return a.channel_ != b.channel_; }

  template <typename T> friend const stream &operator<<(const stream &os, const T &rhs);

private:
  friend struct std::hash<stream>;
  using field_type = spoke::print::field_type;

  template <typename... Values> void append(Values... values) const {
    if (!__spoke_on_device()) spoke_called_outside_kernel("sycl::stream's operator<<");
    spoke::print::append(channel_, values...);
  }

  void append_setting(field_type type, int value) const {
    append(spoke::print::field{type, sizeof value, 0, static_cast<std::uint64_t>(value)});
  }

  template <std::size_t Count, typename Row> void write_elements(const Row &row) const {
#pragma GCC unroll 1
    for (std::size_t i = 0; i < Count; ++i)
      append(i == 0 ? "{" : ", ", detail::widen(row[static_cast<int>(i)]));
    append('}');
  }

  template <typename T> void write(const T &value) const {
    if constexpr (detail::has_elements_v<T>)
      write_elements<detail::shape<T>::size>(detail::stored_t<T>(value));
    else if constexpr (detail::has_fraction_v<std::decay_t<T>>)
      append(detail::widen(value));
    else
      append(value);
  }
  void write(stream_manipulator value) const {
    append_setting(field_type::manipulator, static_cast<int>(value));
  }
  void write(detail::precision_manipulator value) const {
    append_setting(field_type::precision, value.precision);
  }
  void write(detail::width_manipulator value) const {
    append_setting(field_type::width, value.width);
  }

  template <typename T, access::address_space Space, access::decorated Decorated>
  void write(const multi_ptr<T, Space, Decorated> &pointer) const {
    append(static_cast<const volatile void *>(pointer.get()));
  }
  template <int N> void write(const id<N> &index) const { write_elements<N>(index); }
  template <int N> void write(const range<N> &sizes) const { write_elements<N>(sizes); }
  template <int N> void write(const nd_range<N> &space) const {
    *this << "nd_range(global_range: " << space.get_global_range()
          << ", local_range: " << space.get_local_range() << ')';
  }
  template <int N, bool WithOffset> void write(const item<N, WithOffset> &position) const {
    *this << "item(range: " << position.get_range() << ", id: " << position.get_id() << ')';
  }
  template <int N> void write(const nd_item<N> &position) const {
    *this << "nd_item(global_id: " << position.get_global_id()
          << ", local_id: " << position.get_local_id() << ')';
  }
  template <int N> void write(const h_item<N> &position) const {
    *this << "h_item(global_id: " << position.get_global_id()
          << ", logical_local_id: " << position.get_logical_local_id()
          << ", physical_local_id: " << position.get_physical_local_id() << ')';
  }
  template <int N> void write(const group<N> &position) const {
    *this << "group(id: " << position.get_group_id()
          << ", local_range: " << position.get_local_range()
          << ", group_range: " << position.get_group_range() << ')';
  }

  std::size_t size_, work_item_size_;
  std::uint32_t channel_;
};

template <typename T> const stream &operator<<(const stream &os, const T &rhs) {
  os.write(rhs);
  return os;
}

} // namespace sycl

template <> struct std::hash<sycl::stream> {
  std::size_t operator()(const sycl::stream &os) const noexcept { return os.channel_; }
};
