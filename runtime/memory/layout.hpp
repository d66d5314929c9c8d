// A buffer's bytes as rows and slices, so that a box of them is one thing however many rows it has.
#pragma once

#include <runtime/memory/interval_map.hpp>
#include <runtime/support/small_vector.hpp>

namespace sycl::detail {

/// `slices` of `rows` of `row_bytes`, from the byte `first` of a buffer.
struct byte_region {
  std::size_t first = 0, row_bytes = 0, rows = 1, slices = 1, row_pitch = 0, slice_pitch = 0;

  std::size_t bytes() const noexcept { return row_bytes * rows * slices; }
  bool is_flat() const noexcept { return rows == 1 && slices == 1; }
  /// Of the row that has `index` others before it.
  std::size_t row_start(std::size_t index) const noexcept {
    return first + index / rows * slice_pitch + index % rows * row_pitch;
  }
  bool operator==(const byte_region &) const = default;
};

/// The same bytes, with rows or slices that touch joined into one.
byte_region simplified(byte_region region);

/// An interval that reaches the layout's end is unbounded, so that a map of the whole has one run.
struct box {
  interval slices, rows, columns;
};
inline constexpr box everything{{0, unbounded}, {0, unbounded}, {0, unbounded}};
using box_list = small_vector<box, 1>;

/// The boxes that lie in both lists.
box_list intersection(const box_list &some, const box_list &others);

class layout {
public:
  /// All in one row.
  explicit layout(std::size_t bytes) noexcept;
  /// That in which `strided` is one box.
  layout(std::size_t bytes, const byte_region &strided) noexcept;

  bool is_one_row() const noexcept { return row_bytes_ >= bytes_; }
  /// A part that was reinterpreted may give a layout whose last slice reaches past the buffer.
  bool ends_with_buffer() const noexcept { return slices_ * slice_rows_ * row_bytes_ == bytes_; }
  /// Whether the region's pitches are the layout's.
  bool suits(const byte_region &strided) const noexcept;

  /// Each appends a few boxes.
  void add_bytes(interval bytes, box_list &found) const;
  void add_suited(const byte_region &strided, box_list &found) const;

  byte_region region_of(const box &part) const noexcept;

private:
  void add_rows(interval rows, interval columns, box_list &found) const;
  box opened(box part) const noexcept;

  std::size_t bytes_, row_bytes_, slice_rows_ = 1, slices_ = 1;
};

} // namespace sycl::detail
