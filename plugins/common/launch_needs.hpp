// What the variants of a kernel need of a launch, as spoke/gpu_abi.hpp lays down.
#pragma once

#include "common/entry.hpp"

#include <spoke/gpu_abi.hpp>

#include <algorithm>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace spoke::plugin {

class launch_needs {
public:
  /// False for a word that is not one of these.
  bool add(const std::string &word) {
    const auto after = [&](char sign) -> std::uint32_t {
      return std::stoul(word.substr(word.find(sign) + 1));
    };
    if (word == "narrow")
      is_narrow_ = true;
    else if (word.starts_with("narrow@"))
      narrow_numbers_.push_back(after('@'));
    else if (word.starts_with("aligned@"))
      aligned_pointers_.push_back(after('@'));
    else if (word.starts_with("rows@"))
      aligned_rows_.push_back(after('@'));
    else if (word.starts_with("square@"))
      square_strides_[after('@')] = after('=');
    else if (word.starts_with("folded@"))
      folded_axis_ = after('@');
    else
      return false;
    return true;
  }

  /// All but what the next two ask.
  bool is_usual(const pi_launch &launch) const {
    const pi_geometry &shape = launch.geometry;
    if (is_narrow_ && (std::ranges::max(shape.offset) != 0 ||
                       std::ranges::max(shape.global) > gpu_abi::most_narrow_items))
      return false;
    const auto is_narrow = [&](std::uint32_t at) {
      return argument_at<std::uint64_t>(launch, at) <= INT32_MAX;
    };
    return std::ranges::all_of(narrow_numbers_, is_narrow) &&
           are_aligned(launch, aligned_pointers_);
  }

  bool has_aligned_rows(const pi_launch &launch) const {
    return are_aligned(launch, aligned_rows_);
  }

  bool has_square_tiles(const pi_launch &launch) const {
    return std::ranges::all_of(square_strides_, [&](const auto &guess) {
      return argument_at<std::uint32_t>(launch, guess.first) == guess.second;
    });
  }

  bool guesses_tiles() const { return !square_strides_.empty(); }
  std::optional<unsigned> folded_axis() const { return folded_axis_; }

  /// Whether a work-group of these sides can be folded. Each warp then has the same items together
  /// as it would have had.
  template <typename Side> bool can_fold(const Side (&sides)[3]) const {
    constexpr unsigned warp = 32;
    const unsigned axis = folded_axis_.value_or(0);
    return sides[axis] % gpu_abi::coarse_items == 0 &&
           sides[0] * sides[1] * sides[2] % (gpu_abi::coarse_items * warp) == 0 &&
           std::all_of(sides + axis + 1, sides + 3, [](Side side) { return side == 1; });
  }

private:
  template <typename Number>
  static Number argument_at(const pi_launch &launch, std::uint32_t offset) {
    Number number = 0;
    std::memcpy(&number, static_cast<const std::byte *>(launch.arguments) + offset, sizeof number);
    return number;
  }

  static bool are_aligned(const pi_launch &launch, const std::vector<std::uint32_t> &offsets) {
    return std::ranges::all_of(offsets, [&](std::uint32_t at) {
      return argument_at<std::uint32_t>(launch, at) % gpu_abi::alignment == 0;
    });
  }

  bool is_narrow_ = false;
  std::optional<unsigned> folded_axis_;
  // By their offsets in the arguments.
  std::vector<std::uint32_t> narrow_numbers_, aligned_pointers_, aligned_rows_;
  std::map<std::uint32_t, std::uint32_t> square_strides_;
};

/// Whether a row of so many blocks ends in few idle threads, once each thread has several items.
inline bool folds_evenly(std::uint64_t blocks) {
  return blocks % gpu_abi::coarse_items == 0 || blocks >= 8 * gpu_abi::coarse_items;
}

} // namespace spoke::plugin
