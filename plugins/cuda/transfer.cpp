// Copies and fills.
#include "cuda/objects.hpp"

#include <algorithm>
#include <cstring>

namespace spoke::cuda {
namespace {

CUDA_MEMCPY2D::side side_of(const void *address, pi_memory_kind kind, std::size_t pitch) {
  const int type = kind == PI_MEMORY_PAGEABLE ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_UNIFIED;
  return {0, 0, type, address, to_device(address), nullptr, pitch};
}

template <typename Word> Word word_at(const std::byte *bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// The shortest start of the pattern, of 1, 2, 4 or 8 bytes, that repeats to make it; or all of it.
std::size_t period_of(const std::byte *pattern, std::size_t bytes) {
  for (const std::size_t period : {1, 2, 4, 8})
    if (bytes % period == 0 && std::equal(pattern + period, pattern + bytes, pattern))
      return period;
  return bytes;
}

void fill_long_words(pi_queue_t &queue, CUdeviceptr to, std::uint64_t value, std::uint64_t count) {
  constexpr unsigned threads = 256, words_each = 8;
  const auto blocks =
      static_cast<unsigned>(std::min<std::uint64_t>(count / (threads * words_each) + 1, 1 << 20));
  const CUlaunchConfig config{{blocks, 1, 1}, {threads, 1, 1}, 0, queue.stream, nullptr, 0};
  void *parameters[] = {&to, &value, &count};
  driver::launch(&config, queue.home.fill_kernel(), parameters, nullptr);
}

/// Writes the pattern once, and then doubles what is there.
void fill_by_doubling(const pi_queue_t &queue, CUdeviceptr to, const std::byte *pattern,
                      std::size_t period, std::size_t bytes) {
  // A copy from the host may wait for the stream, which a few small fills do not.
  constexpr std::size_t most_words = 16;
  const CUstream stream = queue.stream;
  if (to % 4 == 0 && period % 4 == 0 && period <= 4 * most_words) {
    for (std::size_t at = 0; at < period; at += 4)
      driver::set_words(to + at, word_at<unsigned>(pattern + at), 1, stream);
  } else {
    refuse_if_recording(queue, "a fill with this pattern");
    driver::copy(to, to_device(pattern), period, stream);
  }
  for (std::size_t done = period; done < bytes; done *= 2)
    driver::copy(to + done, to, std::min(done, bytes - done), stream);
}

/// False if the copy is better left to the driver.
bool try_staging(pi_queue_t &queue, const pi_copy &copy) {
  const bool is_upload = copy.to_kind == PI_MEMORY_DEVICE;
  if (copy.bytes < staging::least_bytes || copy.rows * copy.slices != 1 ||
      (is_upload ? copy.from_kind : copy.to_kind) != PI_MEMORY_PAGEABLE ||
      (!is_upload && copy.from_kind != PI_MEMORY_DEVICE))
    return false;
  // A buffer's host memory comes as pageable, even when the user pinned it.
  void *host = is_upload ? const_cast<void *>(copy.from) : copy.to;
  pi_allocation_info known;
  memory_query(nullptr, host, &known);
  if (known.kind != PI_MEMORY_PAGEABLE) return false;

  driver::wait_for_stream(queue.stream);
  staging::job work{static_cast<std::byte *>(host), to_device(is_upload ? copy.to : copy.from),
                    copy.bytes, is_upload};
  return queue.home.stager->copy(queue.home.handle(), work);
}

} // namespace

void memory_query(pi_context, const void *address, pi_allocation_info *info) {
  unsigned type = 0, is_managed = 0, ordinal = 0;
  *info = {PI_MEMORY_PAGEABLE, nullptr, nullptr, 0};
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

void queue_copy(pi_queue queue, const pi_copy *copy) {
  const context_guard current(queue->home.handle());
  if (try_staging(*queue, *copy)) return;
  const bool is_strided =
      copy->rows > 1 && std::max(copy->to_row_pitch, copy->from_row_pitch) <= INT32_MAX;
  for (std::size_t slice = 0; slice < copy->slices && copy->bytes > 0; ++slice) {
    const auto *to = static_cast<const std::byte *>(copy->to) + slice * copy->to_slice_pitch;
    const auto *from = static_cast<const std::byte *>(copy->from) + slice * copy->from_slice_pitch;
    const CUDA_MEMCPY2D rows{side_of(from, copy->from_kind, copy->from_row_pitch),
                             side_of(to, copy->to_kind, copy->to_row_pitch), copy->bytes,
                             copy->rows};
    if (is_strided) driver::copy_rows(&rows, queue->stream);
    for (std::size_t row = 0; row < copy->rows && !is_strided; ++row)
      driver::copy(to_device(to + row * copy->to_row_pitch),
                   to_device(from + row * copy->from_row_pitch), copy->bytes, queue->stream);
  }
}

void queue_fill(pi_queue queue, void *to, pi_memory_kind kind, const void *pattern,
                size_t pattern_bytes, size_t bytes) {
  if (pattern_bytes == 0) throw error(PI_ERROR_INVALID, "a fill's pattern is empty");
  if (bytes == 0) return;
  const context_guard current(queue->home.handle());
  const CUstream stream = queue->stream;
  const auto *first = static_cast<const std::byte *>(pattern);
  const std::size_t period = period_of(first, pattern_bytes);
  const CUdeviceptr address = to_device(to);
  const std::size_t word = address % period == 0 ? period : 0;
  if (kind == PI_MEMORY_PAGEABLE) {
    driver::wait_for_stream(stream);
    for (std::size_t done = 0; done < bytes; done += pattern_bytes)
      std::memcpy(static_cast<std::byte *>(to) + done, pattern, pattern_bytes);
  } else if (word == 1) {
    driver::set_bytes(address, word_at<unsigned char>(first), bytes, stream);
  } else if (word == 2) {
    driver::set_halves(address, word_at<unsigned short>(first), bytes / 2, stream);
  } else if (word == 4) {
    driver::set_words(address, word_at<unsigned>(first), bytes / 4, stream);
  } else if (word == 8) {
    fill_long_words(*queue, address, word_at<std::uint64_t>(first), bytes / 8);
  } else {
    fill_by_doubling(*queue, address, first, period, bytes);
  }
}

} // namespace spoke::cuda
