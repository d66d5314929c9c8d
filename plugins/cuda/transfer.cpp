// The steps of copies and fills.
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

/// Writes the pattern once, and then doubles what is there.
void fill_by_doubling(step_sink &steps, const pi_fill &fill, std::size_t period) {
  const CUdeviceptr to = to_device(fill.to);
  add_store(steps, to, fill.pattern, period);
  for (std::size_t done = period; done < fill.bytes; done *= 2)
    steps.add(copy_step{
        {to + done, fill.kind, 0}, {to, fill.kind, 0}, std::min(done, fill.bytes - done), 1});
}

} // namespace

void memory_query(pi_context, const void *address, pi_allocation_info *info) {
  unsigned type = 0, is_managed = 0, ordinal = 0;
  *info = {};
  CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                 CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                 CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                 CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  void *answers[] = {&type, &is_managed, &ordinal, static_cast<void *>(&info->base), &info->bytes};
  if (driver::get_pointer_attributes.unchecked(std::size(asked), asked, answers,
                                               to_device(address)) ||
      !type)
    return;
  info->kind = is_managed                   ? PI_MEMORY_SHARED
               : type == CU_MEMORYTYPE_HOST ? PI_MEMORY_HOST
                                            : PI_MEMORY_DEVICE;
  if (info->kind != PI_MEMORY_HOST && ordinal < all_devices().size())
    info->device = all_devices()[ordinal];
}

void add_copy(step_sink &steps, const pi_copy &copy) {
  if (copy.bytes == 0 || copy.rows == 0) return;
  const bool takes_pitches = std::max(copy.to_row_pitch, copy.from_row_pitch) <= INT32_MAX;
  const std::size_t rows_at_once = takes_pitches ? copy.rows : 1;
  for (std::size_t slice = 0; slice < copy.slices; ++slice)
    for (std::size_t row = 0; row < copy.rows; row += rows_at_once) {
      const CUdeviceptr to =
          to_device(copy.to) + slice * copy.to_slice_pitch + row * copy.to_row_pitch;
      const CUdeviceptr from =
          to_device(copy.from) + slice * copy.from_slice_pitch + row * copy.from_row_pitch;
      steps.add(copy_step{{to, copy.to_kind, copy.to_row_pitch},
                          {from, copy.from_kind, copy.from_row_pitch},
                          copy.bytes,
                          rows_at_once});
    }
}

void add_fill(step_sink &steps, const pi_fill &fill) {
  if (fill.pattern_bytes == 0) throw error(PI_ERROR_INVALID, "a fill's pattern is empty");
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
