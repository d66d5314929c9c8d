#include "cuda/own_kernels.hpp"

#include "cuda/objects.hpp"
#include "cuda/steps.hpp"

#include <spoke/divide_up.hpp>

#include <algorithm>
#include <cstring>

namespace spoke::cuda {
namespace {

void add_kernel(step_sink &steps, const char *name, std::uint64_t busy_threads, void **parameters) {
  constexpr unsigned threads = 256;
  const unsigned blocks = std::min<std::uint64_t>(divide_up(busy_threads, threads), 1 << 20);
  steps.add(grid_step{steps.home.own_kernel(name),
                      {blocks, 1, 1},
                      {threads, 1, 1},
                      0,
                      parameters,
                      grid_step::manner::ordinary});
}

} // namespace

void add_store(step_sink &steps, CUdeviceptr to, const void *from, std::size_t bytes) {
  std::byte piece[own_kernels::stored_bytes] = {};
  for (std::size_t done = 0; done < bytes; done += sizeof piece) {
    CUdeviceptr start = to + done;
    std::uint64_t count = std::min(sizeof piece, bytes - done);
    std::memcpy(piece, static_cast<const std::byte *>(from) + done, count);
    void *parameters[] = {&start, &count, piece};
    add_kernel(steps, "store", count, parameters);
  }
}

void add_move(step_sink &steps, const copy_step &copy) {
  const std::uint64_t pitches = copy.rows > 1 ? copy.to.pitch | copy.from.pitch : 0;
  const std::uint64_t starts = copy.to.address | copy.from.address | pitches;
  const auto move_columns = [&](std::uint64_t first, std::uint64_t bytes, std::uint64_t word) {
    CUdeviceptr to = copy.to.address + first, from = copy.from.address + first;
    std::uint64_t row_words = bytes / word, count = row_words * copy.rows;
    std::uint64_t to_pitch = copy.to.pitch, from_pitch = copy.from.pitch;
    void *parameters[] = {&to, &count, &from, &word, &row_words, &to_pitch, &from_pitch};
    if (count != 0) add_kernel(steps, "move", count, parameters);
  };
  const std::uint64_t word = starts % 16 == 0 ? 16 : starts % 4 == 0 ? 4 : 1;
  const std::uint64_t rest = copy.row_bytes % word;
  move_columns(0, copy.row_bytes - rest, word);
  move_columns(copy.row_bytes - rest, rest, 1);
}

void add_long_word_fill(step_sink &steps, CUdeviceptr to, std::uint64_t value,
                        std::uint64_t count) {
  constexpr unsigned words_each = 8;
  void *parameters[] = {&to, &count, &value};
  add_kernel(steps, "fill", divide_up(count, words_each), parameters);
}

} // namespace spoke::cuda
