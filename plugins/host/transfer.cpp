#include "transfer.hpp"

#include "thread_pool.hpp"

#include <algorithm>
#include <cstring>

namespace spoke::host {
namespace {

/// The least that is worth handing to another thread.
constexpr std::size_t piece_bytes = 128 << 10;

/// Calls `body(begin, end)` on parts of [0, bytes) that start at multiples of `piece`.
template <typename Body>
void for_pieces(std::size_t bytes, std::size_t piece, workspace &memory, Body body) {
  struct pieces final : thread_pool::loop {
    pieces(std::size_t total, std::size_t each, Body &work)
        : bytes(total), piece(each), body(work) {}
    void run(std::uint64_t begin, std::uint64_t end, workspace &) noexcept override {
      body(begin * piece, std::min(end * piece, bytes));
    }
    std::size_t bytes, piece;
    Body &body;
  } work(bytes, piece, body);
  if (bytes != 0) memory.pool->run_loop(work, (bytes + piece - 1) / piece, grain::fine, memory);
}

/// Doubles what has been written, up to a size that stays in the first-level cache.
void repeat(std::span<std::byte> to, std::span<const std::byte> pattern) {
  constexpr std::size_t cached_bytes = 8 << 10;
  std::size_t done = pattern.size(), step = done;
  std::memcpy(to.data(), pattern.data(), done);
  while (done < to.size()) {
    if (step < cached_bytes) step = done;
    std::memcpy(to.data() + done, to.data(), std::min(step, to.size() - done));
    done += step;
  }
}

} // namespace

void copy(const pi_copy &region, workspace &memory) {
  const std::size_t total = region.bytes * region.rows * region.slices;
  for_pieces(total, piece_bytes, memory, [&](std::size_t begin, std::size_t end) {
    while (begin < end) {
      const std::size_t line = begin / region.bytes, column = begin % region.bytes;
      const std::size_t slice = line / region.rows, row = line % region.rows;
      const std::size_t bytes = std::min(region.bytes - column, end - begin);
      std::memmove(static_cast<std::byte *>(region.to) + slice * region.to_slice_pitch +
                       row * region.to_row_pitch + column,
                   static_cast<const std::byte *>(region.from) + slice * region.from_slice_pitch +
                       row * region.from_row_pitch + column,
                   bytes);
      begin += bytes;
    }
  });
}

void fill(std::span<std::byte> to, std::span<const std::byte> pattern, workspace &memory) {
  const bool one_byte = std::ranges::all_of(pattern, [&](std::byte b) { return b == pattern[0]; });
  const std::size_t piece = (piece_bytes + pattern.size() - 1) / pattern.size() * pattern.size();
  for_pieces(to.size(), piece, memory, [&](std::size_t begin, std::size_t end) {
    if (one_byte)
      std::memset(to.data() + begin, std::to_integer<int>(pattern[0]), end - begin);
    else
      repeat(to.subspan(begin, end - begin), pattern);
  });
}

} // namespace spoke::host
