// For each byte of a buffer: which memories hold its value, and which commands use it.
//
// It only answers questions, and has no threads, locks or drivers. `Command` is a copyable handle
// that is false when empty.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <vector>

namespace sycl::detail {

struct byte_range {
  std::size_t begin = 0, end = 0;
  bool operator==(const byte_range &) const = default;
};

/// One of the places that hold a buffer's bytes.
enum class memory_id : unsigned {};

template <typename Command> class range_history {
public:
  struct missing_range {
    byte_range bytes;
    memory_id source;
  };

  /// Shortens a long list of readers to those that a writer must still wait for.
  using reader_filter = void (*)(std::vector<Command> &);

  range_history(std::size_t bytes, reader_filter filter) : bytes_(bytes), filter_(filter) {
    segments_[0];
  }

  /// The parts of `wanted` that have a value, but not in `target`. Of the memories that hold a
  /// part, the first for which `prefer` holds is its source.
  template <typename Preference>
  std::vector<missing_range> missing(byte_range wanted, memory_id target, Preference prefer) {
    std::vector<missing_range> found;
    for_each(wanted, [&](byte_range bytes, segment &part) {
      if (part.copies.empty() || part.find(target)) return;
      const auto best = std::ranges::find_if(part.copies, prefer, &copy::memory);
      const memory_id source = (best == part.copies.end() ? part.copies.front() : *best).memory;
      if (!found.empty() && found.back().source == source && found.back().bytes.end == bytes.begin)
        found.back().bytes.end = bytes.end;
      else
        found.push_back({bytes, source});
    });
    return found;
  }

  /// Calls `visit` with each command that puts a value of these bytes into `memory`.
  template <typename Visitor> void producers(byte_range bytes, memory_id memory, Visitor visit) {
    for_each(bytes, [&](byte_range, segment &part) {
      if (const copy *held = part.find(memory); held && held->producer) visit(held->producer);
    });
  }

  /// Calls `visit` with each command that must end before these bytes are written.
  template <typename Visitor> void users(byte_range bytes, Visitor visit) {
    for_each(bytes, [&](byte_range, segment &part) {
      for (const copy &held : part.copies)
        if (held.producer) visit(held.producer);
      for (const Command &reader : part.readers) visit(reader);
    });
  }

  void record_copy(byte_range bytes, memory_id target, const Command &transfer) {
    for_each(bytes, [&](byte_range, segment &part) { part.copies.push_back({target, transfer}); });
  }

  void record_read(byte_range bytes, const Command &reader) {
    for_each(bytes, [&](byte_range, segment &part) {
      if (part.readers.size() >= part.filter_at) {
        filter_(part.readers);
        part.filter_at = std::max(fewest_filtered, 2 * part.readers.size());
      }
      part.readers.push_back(reader);
    });
  }

  void record_write(byte_range bytes, memory_id target, const Command &writer) {
    if (bytes.begin == bytes.end) return;
    const auto first = split_at(bytes.begin), last = split_at(bytes.end);
    segments_.erase(std::next(first), last);
    first->second.copies.assign(1, {target, writer});
    first->second.readers.clear();
  }

  /// Forgets every command, and every value.
  void clear() {
    segments_.clear();
    segments_[0];
  }

private:
  static constexpr std::size_t fewest_filtered = 8;

  struct copy {
    memory_id memory;
    Command producer;
  };

  struct segment {
    std::vector<copy> copies; ///< the first is the last write's
    std::vector<Command> readers;
    std::size_t filter_at = fewest_filtered;

    const copy *find(memory_id memory) const {
      const auto found = std::ranges::find(copies, memory, &copy::memory);
      return found == copies.end() ? nullptr : &*found;
    }
  };

  auto split_at(std::size_t offset) {
    if (offset == bytes_) return segments_.end();
    const auto around = std::prev(segments_.upper_bound(offset));
    return around->first == offset ? around
                                   : segments_.emplace_hint(around, offset, around->second);
  }

  template <typename Visitor> void for_each(byte_range bytes, Visitor visit) {
    if (bytes.begin == bytes.end) return;
    const auto last = split_at(bytes.end);
    for (auto part = split_at(bytes.begin); part != last; ++part) {
      const auto next = std::next(part);
      visit(byte_range{part->first, next == last ? bytes.end : next->first}, part->second);
    }
  }

  std::size_t bytes_;
  reader_filter filter_;
  std::map<std::size_t, segment> segments_; ///< by first byte
};

} // namespace sycl::detail
