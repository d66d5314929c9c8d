// What a random program must do, found by running its commands one after another.
#pragma once

#include "mock_kernel.hpp"

#include <array>

namespace test {

/// The runtime may stop more than what reads a failed command's bytes: whatever uses that buffer.
enum class fate : unsigned char { runs, may_be_stopped, is_stopped };

/// What is known of a command when it is submitted.
struct outlook {
  fate end = fate::runs;
  bool is_held = false; ///< it depends on a gate that is closed

  void join(const outlook &earlier) {
    end = std::max(end, earlier.end);
    is_held |= earlier.is_held;
  }
};

struct buffer_model {
  static constexpr std::size_t rows = 8, columns = 16;

  struct cell {
    unsigned value = 0;
    bool is_poisoned = false; ///< its last writer has certainly failed
  };
  struct half {
    bool has_held_writer = false, has_held_reader = false;
  };

  std::array<cell, rows * columns> cells;
  std::array<half, 2> halves;
  bool is_suspect = false;
};

/// A box of a buffer or of one of its two sub-buffers, beside its model.
struct region {
  grid *buffer;
  buffer_model *model;
  std::size_t first_half, half_count;
  box part;

  std::size_t size() const { return part.extent.size(); }

  buffer_model::cell &at(std::size_t index) const {
    const std::size_t row =
        first_half * buffer_model::rows / 2 + part.offset[0] + index / part.extent[1];
    return model->cells[row * buffer_model::columns + part.offset[1] + index % part.extent[1]];
  }
  std::vector<unsigned> values() const {
    return tabulate(size(), [&](std::size_t index) { return at(index).value; });
  }
  std::span<buffer_model::half> halves() const {
    return std::span(model->halves).subspan(first_half, half_count);
  }

  /// What an access of it adds to a command's outlook.
  outlook outlook_of(bool reads, bool writes) const {
    outlook found{model->is_suspect ? fate::may_be_stopped : fate::runs};
    for (std::size_t index = 0; reads && index < size(); ++index)
      if (at(index).is_poisoned) found.end = fate::is_stopped;
    for (const buffer_model::half &each : halves())
      found.is_held |= each.has_held_writer || (writes && each.has_held_reader);
    return found;
  }

  void note_read(const outlook &reader) const {
    for (buffer_model::half &each : halves()) each.has_held_reader |= reader.is_held;
  }

  /// `values` go to its first cells. `writer.end` is what becomes of its results.
  void note_write(const outlook &writer, const std::vector<unsigned> &values) const {
    for (std::size_t index = 0; index < values.size(); ++index)
      at(index) = {values[index], writer.end == fate::is_stopped};
    model->is_suspect |= writer.end != fate::runs;
    for (buffer_model::half &each : halves()) each.has_held_writer |= writer.is_held;
  }

  template <typename Tag> auto accessor(sycl::handler &h, Tag tag) const {
    return sycl::accessor(*buffer, h, part.extent, part.offset, tag);
  }
};

} // namespace test
