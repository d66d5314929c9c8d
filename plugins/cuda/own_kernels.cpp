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

void add_long_word_fill(step_sink &steps, CUdeviceptr to, std::uint64_t value,
                        std::uint64_t count) {
  constexpr unsigned words_each = 8;
  void *parameters[] = {&to, &count, &value};
  add_kernel(steps, "fill", divide_up(count, words_each), parameters);
}

} // namespace spoke::cuda
