// A work-item of a kernel that runs over a plain range.
#pragma once

#include <sycl/detail/builder.hpp>
#include <sycl/id.hpp>
#include <sycl/range.hpp>

namespace sycl {

template <int Dimensions = 1, bool WithOffset = true> class item {
public:
  static constexpr int dimensions = Dimensions;

  item() = delete;
  template <bool Has = WithOffset, std::enable_if_t<Has, int> = 0>
  constexpr item(const item<Dimensions, false> &other) noexcept
      : item(other.get_id(), other.get_range()) {}

  constexpr id<Dimensions> get_id() const noexcept { return id_; }
  constexpr std::size_t get_id(int dimension) const noexcept { return id_[dimension]; }
  constexpr std::size_t operator[](int dimension) const noexcept { return id_[dimension]; }
  constexpr range<Dimensions> get_range() const noexcept { return range_; }
  constexpr std::size_t get_range(int dimension) const noexcept { return range_[dimension]; }

  /// Counts from the offset.
  constexpr std::size_t get_linear_id() const noexcept {
    return detail::linearize(id_ - offset_, range_);
  }

  template <bool Has = WithOffset, std::enable_if_t<Has, int> = 0>
  constexpr id<Dimensions> get_offset() const noexcept {
    return offset_;
  }

  constexpr operator detail::scalar_index<Dimensions>() const noexcept { return id_[0]; }

  friend constexpr bool operator==(const item &lhs, const item &rhs) noexcept {
    return lhs.id_ == rhs.id_ && lhs.range_ == rhs.range_ && lhs.offset_ == rhs.offset_;
  }
  friend constexpr bool operator!=(const item &lhs, const item &rhs) noexcept {
    return !(lhs == rhs);
  }

private:
  friend struct detail::builder;

  /// `index` includes the offset.
  constexpr item(const id<Dimensions> &index, const range<Dimensions> &extent,
                 const id<Dimensions> &offset = id<Dimensions>()) noexcept
      : id_(index), range_(extent), offset_(offset) {}

  id<Dimensions> id_;
  range<Dimensions> range_;
  id<Dimensions> offset_;
};

} // namespace sycl
