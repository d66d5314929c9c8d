// Who last touched each byte of memory during one launch.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace spoke::host {

struct [[gnu::packed]] touch {
  static constexpr unsigned item_bits = 38, place_bits = 21, how_mask = 31;

  std::uint64_t item : item_bits = 0;
  std::uint64_t place : place_bits = 0;
  std::uint64_t how : 5 = 0; ///< the low bits of a sanitizer_abi::manner; 0 if there is no touch
  std::uint32_t time = 0;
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
      own.refine(std::countr_zero(first | last | widest_grain));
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
    void refine(unsigned wanted) {
      if (!histories.empty() && wanted >= shift) return;
      std::vector<history> finer(page_bytes >> wanted);
      if (!histories.empty())
        for (std::size_t at = 0; at < finer.size(); ++at)
          finer[at] = histories[at >> (shift - wanted)];
      histories = std::move(finer);
      shift = wanted;
    }

    unsigned shift = 0;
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
