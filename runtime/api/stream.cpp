#include <sycl/stream.hpp>

#include <algorithm>
#include <atomic>

namespace sycl {
namespace {

std::uint32_t next_channel() {
  using spoke::print::first_stream_channel;
  static std::atomic<std::uint32_t> streams{0};
  return first_stream_channel + streams++ % (UINT32_MAX - first_stream_channel);
}

} // namespace

stream::stream(std::size_t totalBufferSize, std::size_t workItemBufferSize, handler &cgh,
               const property_list & /*propList*/)
    : size_(totalBufferSize), work_item_size_(workItemBufferSize), channel_(next_channel()) {
  // At worst each character is a record of its own.
  constexpr std::size_t per_character =
      sizeof(spoke::print::record) + sizeof(spoke::print::field) + spoke::print::alignment;
  constexpr std::size_t most_bytes = std::size_t{512} << 20;
  detail::reserve_print_buffer(cgh, std::min(size_, most_bytes / per_character) * per_character);
}

} // namespace sycl
