// For each byte of a buffer: which memories hold its value, and which command puts it there.
//
// It only answers questions, and has no threads, locks or drivers. `Command` is a copyable handle
// that is false when empty. `is_settled(command)` says that nothing need wait for it, and
// `is_known_to_fail(command)` that its bytes are of no use.
#pragma once

#include <runtime/memory/box_map.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

namespace sycl::detail {

/// One of the places that hold a buffer's bytes.
enum class memory_id : unsigned {};

/// The bytes that are tracked for an access.
struct footprint {
  box_list boxes;
  bool is_exact = true; ///< or else it has others too, whose values the access must keep

  operator std::span<const box>() const noexcept { return {boxes.data(), boxes.size()}; }
};

template <typename Command> class value_history {
public:
  explicit value_history(std::size_t bytes) : bytes_(bytes), layout_(bytes) {}

  /// The first strided region gives the layout. Footprints that were made before are then void.
  void expect(const byte_region &region) {
    if (!region.is_flat() && layout_.is_one_row() && is_worth_boxes(simplified(region)))
      change_layout({bytes_, region});
  }

  footprint footprint_of(const byte_region &region) const {
    footprint found;
    if (region.bytes() == 0) return found;
    if (region.bytes() == bytes_ && layout_.ends_with_buffer()) {
      found.boxes.push_back(everything);
      return found;
    }
    const byte_region joined = simplified(region);
    const std::size_t rows = joined.rows * joined.slices;
    if (is_worth_boxes(joined) && layout_.suits(region)) {
      layout_.add_suited(region, found.boxes);
    } else if (is_worth_boxes(joined) && rows <= most_unsuited_rows) {
      for (std::size_t row = 0; row < rows; ++row)
        layout_.add_bytes({joined.row_start(row), joined.row_start(row) + joined.row_bytes},
                          found.boxes);
    } else {
      layout_.add_bytes(span_of(joined), found.boxes);
      found.is_exact = joined.is_flat();
    }
    return found;
  }

  byte_region region_of(const box &part) const noexcept { return layout_.region_of(part); }

  struct missing_part {
    memory_id source;
    bool is_failed; ///< these stand apart, since a transfer fails as a whole
    box_list boxes;
  };

  /// The parts of `wanted` that have a value, but not in `target`. Of the memories that hold a
  /// part, one for which `prefer` holds is its source.
  template <typename Preference>
  std::vector<missing_part> missing(std::span<const box> wanted, memory_id target,
                                    Preference prefer) {
    box_list lacking;
    for (const box &part : wanted)
      in(target).visit(part, [&](const box &piece, const held &value) {
        if (!value.is_usable()) lacking.push_back(piece);
      });
    return lacking.empty() ? std::vector<missing_part>() : find_sources(lacking, prefer);
  }

  /// Calls `visit` with each command that puts a value of these bytes into `memory`.
  template <typename Visitor>
  void producers(std::span<const box> parts, memory_id memory, Visitor &&visit) {
    for (const box &part : parts)
      in(memory).visit(part, [&](const box &, const held &value) {
        if (value.producer) visit(value.producer);
      });
  }

  /// The same, for every memory.
  template <typename Visitor> void all_producers(std::span<const box> parts, Visitor visit) {
    for (unsigned index = 0; index < memories_.size(); ++index)
      producers(parts, memory_id{index}, visit);
  }

  void record_copy(std::span<const box> parts, memory_id target, const Command &transfer) {
    record(parts, target, true, transfer);
  }

  void record_write(std::span<const box> parts, memory_id target, const Command &writer) {
    for (unsigned index = 0; index < memories_.size(); ++index)
      if (memory_id{index} != target)
        for (const box &part : parts) memories_[index].set(part, {});
    record(parts, target, false, writer);
  }

private:
  /// A driver may copy a box row by row, so a box must spare most of the transfer.
  static constexpr std::size_t most_boxed_rows = 4096;
  /// A buffer that was reinterpreted has regions of other pitches, which take a box for each row.
  static constexpr std::size_t most_unsuited_rows = 16;

  struct held {
    bool is_valid = false, is_copy = false;
    Command producer = {};

    bool is_failed() const { return producer && is_known_to_fail(producer); }
    /// A copy that failed may have done so for other bytes' sake, and is made again.
    bool is_usable() const { return is_valid && !(is_copy && is_failed()); }
    bool operator==(const held &) const = default;
  };

  static interval span_of(const byte_region &region) {
    if (region.is_flat()) return {region.first, region.first + region.row_bytes};
    return {region.first, region.row_start(region.rows * region.slices - 1) + region.row_bytes};
  }

  static bool is_worth_boxes(const byte_region &joined) {
    if (joined.is_flat() || joined.bytes() == 0) return false;
    const interval span = span_of(joined);
    return joined.rows * joined.slices <= most_boxed_rows &&
           joined.bytes() <= (span.end - span.begin) / 2;
  }

  box_map<held> &in(memory_id memory) {
    const auto index = static_cast<std::size_t>(memory);
    if (index >= memories_.size()) memories_.resize(index + 1);
    return memories_[index];
  }

  template <typename Preference>
  [[gnu::noinline]] std::vector<missing_part> find_sources(const box_list &lacking,
                                                           Preference prefer) {
    using origin = std::optional<std::pair<memory_id, bool>>;
    box_map<origin> sources;
    for (const bool is_preferred : {false, true})
      for (unsigned index = 0; index < memories_.size(); ++index)
        if (prefer(memory_id{index}) == is_preferred)
          for (const box &part : lacking)
            memories_[index].visit(part, [&](const box &piece, const held &value) {
              if (value.is_usable())
                sources.set(piece, std::pair(memory_id{index}, value.is_failed()));
            });
    std::vector<missing_part> found;
    sources.visit(everything, [&](const box &piece, const origin &from) {
      if (!from) return;
      auto same = std::ranges::find_if(found, [&](const missing_part &each) {
        return std::pair(each.source, each.is_failed) == from;
      });
      if (same == found.end()) same = found.insert(same, {from->first, from->second, {}});
      same->boxes.push_back(piece);
    });
    return found;
  }

  void record(std::span<const box> parts, memory_id target, bool is_copy, const Command &producer) {
    for (const box &part : parts)
      in(target).update(part, [&](held &value) {
        value.is_valid = true;
        value.is_copy = is_copy;
        value.producer = producer;
      });
    if (++changes_ > std::max<std::size_t>(boxes_, 64)) forget_settled();
  }

  void change_layout(const layout &next) {
    for (box_map<held> &memory : memories_) {
      box_map<held> changed;
      memory.visit(everything, [&](const box &piece, const held &value) {
        box_list parts;
        next.add_bytes(span_of(layout_.region_of(piece)), parts);
        for (const box &part : parts) changed.set(part, value);
      });
      memory = std::move(changed);
    }
    layout_ = next;
  }

  /// Boxes that differed only in their commands then join. It runs once the changes since it last
  /// did outnumber the boxes, which pays for it.
  void forget_settled() {
    changes_ = boxes_ = 0;
    for (box_map<held> &memory : memories_) {
      memory.update(everything, [](held &value) {
        if (value.producer && is_settled(value.producer)) value = {.is_valid = true};
      });
      memory.visit(everything, [&](const box &, const held &) { ++boxes_; });
    }
  }

  std::size_t bytes_;
  layout layout_;
  small_vector<box_map<held>, 2> memories_; ///< by their ids
  std::size_t changes_ = 0, boxes_ = 0;
};

} // namespace sycl::detail
