#include <runtime/memory/scratch_memory.hpp>

#include <sycl/detail/argument_slots.hpp>

#include <bit>

namespace sycl::detail {

/// An allocation begins with the state of the root group's barrier.
constexpr std::size_t root_state_bytes = scratch_slot::alignment;

bool scratch_memory::has_room_for(std::size_t bytes) const noexcept {
  return !blocks_.empty() && bytes <= blocks_.back().size() - root_state_bytes;
}

std::byte *scratch_memory::reserve(std::size_t bytes) {
  if (bytes > PTRDIFF_MAX / 2)
    throw_error(errc::memory_allocation, "no device has the scratch memory that the kernel needs");
  if (!has_room_for(bytes)) {
    const std::size_t room = std::max({bytes, smallest_, scratch_slot::zeroed_bytes});
    blocks_.emplace_back(context_, device_, root_state_bytes + std::bit_ceil(room),
                         scratch_slot::alignment);
    is_clean_ = false;
  }
  return blocks_.back().data() + root_state_bytes;
}

std::byte *scratch_memory::root_state() { return reserve(0) - root_state_bytes; }

void scratch_memory::clean_on(pi_queue queue) {
  if (is_clean_ || blocks_.empty()) return;
  const std::uint32_t zero = 0;
  context_.get_plugin().call<&pi_plugin::queue_fill>(queue, blocks_.back().data(), PI_MEMORY_DEVICE,
                                                     &zero, sizeof zero,
                                                     root_state_bytes + scratch_slot::zeroed_bytes);
  is_clean_ = true;
}

} // namespace sycl::detail
