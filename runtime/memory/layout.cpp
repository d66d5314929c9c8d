#include <runtime/memory/layout.hpp>

#include <spoke/divide_up.hpp>

#include <algorithm>
#include <cassert>
#include <utility>

namespace sycl::detail {
namespace {

/// Cuts a run of things that come in groups of `size` into at most three blocks, and calls
/// `block(groups, members)` for each: the rest of a group, whole groups, and the start of one.
template <typename Block> void cut(interval run, std::size_t size, Block block) {
  while (run.begin < run.end) {
    const std::size_t group = run.begin / size, member = run.begin % size;
    const std::size_t left = run.end - run.begin, whole = member == 0 ? left / size : 0;
    const std::size_t members = std::min(left, size - member);
    block(interval{group, group + std::max<std::size_t>(whole, 1)},
          interval{member, member + members});
    run.begin += whole ? whole * size : members;
  }
}

} // namespace

byte_region simplified(byte_region region) {
  if (region.slices > 1 &&
      (region.rows == 1 || region.rows * region.row_pitch == region.slice_pitch)) {
    if (region.rows == 1) region.row_pitch = region.slice_pitch;
    region.rows *= std::exchange(region.slices, 1);
  }
  if (region.rows == 1 || region.row_bytes == region.row_pitch) {
    region.row_bytes *= region.rows;
    region.rows = std::exchange(region.slices, 1);
    region.row_pitch = region.rows > 1 ? region.slice_pitch : region.row_bytes;
  }
  if (region.slices == 1) region.slice_pitch = region.rows * region.row_pitch;
  return region;
}

box_list intersection(const box_list &some, const box_list &others) {
  box_list both;
  for (const box &one : some)
    for (box common : others) {
      bool is_empty = false;
      for (interval box::*axis : {&box::slices, &box::rows, &box::columns}) {
        interval &run = common.*axis;
        run = {std::max(run.begin, (one.*axis).begin), std::min(run.end, (one.*axis).end)};
        is_empty |= run.begin >= run.end;
      }
      if (!is_empty) both.push_back(common);
    }
  return both;
}

layout::layout(std::size_t bytes) noexcept : bytes_(bytes), row_bytes_(bytes) {}

layout::layout(std::size_t bytes, const byte_region &strided) noexcept
    : bytes_(bytes), row_bytes_(strided.row_pitch),
      slice_rows_(strided.slice_pitch / strided.row_pitch),
      slices_(spoke::divide_up(bytes, strided.slice_pitch)) {}

bool layout::suits(const byte_region &strided) const noexcept {
  if (strided.row_pitch != row_bytes_ ||
      strided.first % row_bytes_ + strided.row_bytes > row_bytes_)
    return false;
  return strided.slices == 1 ||
         (strided.slice_pitch == slice_rows_ * row_bytes_ &&
          strided.first / row_bytes_ % slice_rows_ + strided.rows <= slice_rows_);
}

box layout::opened(box part) const noexcept {
  if (part.slices.end == slices_) part.slices.end = unbounded;
  if (part.rows.end == slice_rows_) part.rows.end = unbounded;
  if (part.columns.end == row_bytes_) part.columns.end = unbounded;
  return part;
}

void layout::add_rows(interval rows, interval columns, box_list &found) const {
  cut(rows, slice_rows_, [&](interval slices, interval within) {
    found.push_back(opened({slices, within, columns}));
  });
}

void layout::add_bytes(interval bytes, box_list &found) const {
  if (bytes.begin == bytes.end) return;
  if (is_one_row()) return found.push_back(opened({{0, 1}, {0, 1}, bytes}));
  cut(bytes, row_bytes_, [&](interval rows, interval columns) { add_rows(rows, columns, found); });
}

void layout::add_suited(const byte_region &strided, box_list &found) const {
  assert(suits(strided));
  const std::size_t row = strided.first / row_bytes_, column = strided.first % row_bytes_;
  const interval columns{column, column + strided.row_bytes};
  if (strided.slices == 1) return add_rows({row, row + strided.rows}, columns, found);
  const std::size_t slice = row / slice_rows_, within = row % slice_rows_;
  found.push_back(
      opened({{slice, slice + strided.slices}, {within, within + strided.rows}, columns}));
}

byte_region layout::region_of(const box &part) const noexcept {
  const auto length = [](interval run, std::size_t most) {
    return std::min(run.end, most) - run.begin;
  };
  const std::size_t slice_bytes = slice_rows_ * row_bytes_;
  return simplified(
      {part.slices.begin * slice_bytes + part.rows.begin * row_bytes_ + part.columns.begin,
       length(part.columns, row_bytes_), length(part.rows, slice_rows_),
       length(part.slices, slices_), row_bytes_, slice_bytes});
}

} // namespace sycl::detail
