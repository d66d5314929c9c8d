// The steps of copies and fills.
#include "common/sizes.hpp"
#include "cuda/objects.hpp"
#include "cuda/steps.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace spoke::cuda {
namespace {

/// The shortest start of the pattern, of 1, 2, 4 or 8 bytes, that repeats to make it; or all of it.
std::size_t period_of(const std::byte *pattern, std::size_t bytes) {
  for (const std::size_t period : {1, 2, 4, 8})
    if (bytes % period == 0 && std::equal(pattern + period, pattern + bytes, pattern))
      return period;
  return bytes;
}

/// The driver copies from the host to the host on the calling thread, once the stream has drained.
/// Managed memory may lie on the host as well.
void add_rows(step_sink &steps, copy_step copy) {
  for (pi_memory_kind *kind : {&copy.to.kind, &copy.from.kind})
    *kind = steps.home.device->actual_kind(*kind);
  const auto may_be_host = [](pi_memory_kind kind) {
    return kind == PI_MEMORY_HOST || kind == PI_MEMORY_SHARED;
  };
  const bool is_all_managed =
      copy.to.kind == PI_MEMORY_SHARED && copy.from.kind == PI_MEMORY_SHARED;
  if (may_be_host(copy.to.kind) && may_be_host(copy.from.kind) && !is_all_managed)
    add_move(steps, copy);
  else
    steps.add(copy);
}

/// Writes the pattern once, and then doubles what is there.
void fill_by_doubling(step_sink &steps, const pi_fill &fill, std::size_t period) {
  const CUdeviceptr to = to_device(fill.to);
  add_store(steps, to, fill.pattern, period);
  for (std::size_t done = period; done < fill.bytes; done *= 2)
    add_rows(steps,
             {{to + done, fill.kind, 0}, {to, fill.kind, 0}, std::min(done, fill.bytes - done), 1});
}

} // namespace

void add_copy(step_sink &steps, const pi_copy &copy) {
  plugin::check_sizes(copy);
  if (copy.bytes == 0 || copy.rows == 0) return;
  const bool takes_pitches = std::max(copy.to_row_pitch, copy.from_row_pitch) <= INT32_MAX;
  const std::size_t rows_at_once = takes_pitches ? copy.rows : 1;
  for (std::size_t slice = 0; slice < copy.slices; ++slice)
    for (std::size_t row = 0; row < copy.rows; row += rows_at_once) {
      const CUdeviceptr to =
          to_device(copy.to) + slice * copy.to_slice_pitch + row * copy.to_row_pitch;
      const CUdeviceptr from =
          to_device(copy.from) + slice * copy.from_slice_pitch + row * copy.from_row_pitch;
      add_rows(steps, {{to, copy.to_kind, copy.to_row_pitch},
                       {from, copy.from_kind, copy.from_row_pitch},
                       copy.bytes,
                       rows_at_once});
    }
}

void add_fill(step_sink &steps, const pi_fill &fill) {
  plugin::check_sizes(fill);
  if (fill.bytes == 0) return;
  const std::size_t period =
      period_of(static_cast<const std::byte *>(fill.pattern), fill.pattern_bytes);
  const CUdeviceptr to = to_device(fill.to);
  std::uint64_t word = 0;
  if (period > sizeof word || !std::has_single_bit(period) || to % period != 0)
    return fill_by_doubling(steps, fill, period);
  std::memcpy(&word, fill.pattern, period);
  if (period == sizeof word) return add_long_word_fill(steps, to, word, fill.bytes / period);
  steps.add(set_step{to, static_cast<unsigned>(word), static_cast<unsigned>(period),
                     fill.bytes / period});
}

} // namespace spoke::cuda
