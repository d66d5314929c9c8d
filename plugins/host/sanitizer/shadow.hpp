// Who last touched each byte of memory during one launch.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace spoke::host {

/// It has 12 bytes, since there are several for each word of memory.
struct touch {
  static constexpr unsigned item_bits = 38, how_mask = 31;

  touch() = default;
  touch(std::uint64_t item, std::uint32_t place, std::uint32_t how, std::uint32_t time)
      : time(time), low_item_(static_cast<std::uint32_t>(item)),
        rest_(place << 11 | static_cast<std::uint32_t>(item >> 32) << 5 | (how & how_mask)) {}

  std::uint64_t item() const { return std::uint64_t{rest_ >> 5 & 63} << 32 | low_item_; }
  std::uint32_t place() const { return rest_ >> 11; }
  /// The low bits of a sanitizer_abi::manner; 0 if there is no touch.
  std::uint32_t how() const { return rest_ & how_mask; }

  std::uint32_t time = 0;

private:
  std::uint32_t low_item_ = 0, rest_ = 0;
};

/// Of bytes that have always been touched together. Reads and atomic accesses do not race among
/// themselves, so it keeps two: an access that races with one of many mostly races with those.
struct history {
  touch write;
  std::array<touch, 2> shared;
};

class shadow {
public:
  /// Calls `visit` with each history of the bytes.
  template <typename Visit> void for_each(std::uint64_t address, std::uint64_t bytes, Visit visit) {
    for (const std::uint64_t end = address + bytes; address < end;) {
      const std::uint64_t first = address % page_bytes;
      const std::uint64_t last = std::min(first + (end - address), page_bytes);
      page &own = page_at(address / page_bytes);
      if (const unsigned shift = std::countr_zero(first | last | widest_grain); shift < own.shift)
        own.refine(shift);
      for (std::uint64_t at = first >> own.shift; at < last >> own.shift; ++at)
        visit(own.histories[at]);
      address += last - first;
    }
  }

private:
  /// Pages are small, since a launch may touch little of each.
  static constexpr std::uint64_t page_bytes = 512, widest_grain = 16;

  /// Has a history for each 2^shift bytes, which is as coarse as its accesses allow.
  struct page {
    [[gnu::noinline]] void refine(unsigned wanted) {
      std::vector<history> finer(page_bytes >> wanted);
      if (!histories.empty())
        for (std::size_t at = 0; at < finer.size(); ++at)
          finer[at] = histories[at >> (shift - wanted)];
      histories = std::move(finer);
      shift = wanted;
    }

    unsigned shift = ~0U; ///< until it is first touched
    std::vector<history> histories;
  };

  page &page_at(std::uint64_t number) {
    auto &[known, found] = recent_[number % recent_.size()];
    if (!found || known != number) known = number, found = &pages_[number];
    return *found;
  }

  std::unordered_map<std::uint64_t, page> pages_;
  /// The size is prime, since arrays often lie a power of two apart.
  std::array<std::pair<std::uint64_t, page *>, 251> recent_{};
};

} // namespace spoke::host
