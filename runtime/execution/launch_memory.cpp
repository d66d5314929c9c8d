#include <runtime/execution/launch_memory.hpp>

#include <runtime/print/drain.hpp>

#include <sycl/detail/argument_slots.hpp>

#include <bit>
#include <cstring>

namespace sycl::detail {

namespace print = spoke::print;

/// An allocation of scratch memory begins with the state of the root group's barrier.
constexpr std::size_t root_state_bytes = scratch_slot::alignment;

bool launch_memory::provide(operation::launch &launch) {
  const auto write = [&](std::uint32_t offset, void *address) {
    std::memcpy(&launch.arguments[offset], &address, sizeof address);
  };
  const spoke::image::kernel_facts &facts = launch.kernel->facts;
  for (const spoke::image::field &field : facts.fields)
    if (field.what == spoke::image::field::kind::scratch) {
      scratch_slot slot;
      std::memcpy(&slot, &launch.arguments[field.offset], sizeof slot);
      write(field.offset, scratch(slot.bytes));
    }
  bool may_print = false;
  for (const spoke::image::hidden_field &field : facts.hidden_fields)
    if (field.what == spoke::image::hidden_field::kind::root_state) {
      write(field.offset, scratch(0) - root_state_bytes);
    } else if (field.what == spoke::image::hidden_field::kind::print_buffer) {
      write(field.offset, print_buffer(launch.stream_bytes));
      may_print = true;
    }
  return may_print;
}

std::byte *launch_memory::scratch(std::size_t bytes) {
  constexpr std::size_t smallest = 64 * 1024;
  if (scratch_.empty() || scratch_.back().size() < root_state_bytes + bytes) {
    scratch_.emplace_back(context_, device_,
                          root_state_bytes + std::bit_ceil(std::max(bytes, smallest)),
                          scratch_slot::alignment);
    is_scratch_clean_ = false;
  }
  if (!is_scratch_clean_) {
    const std::uint32_t zero = 0;
    context_.get_plugin().call<&pi_plugin::queue_fill>(
        queue_, scratch_.back().data(), PI_MEMORY_DEVICE, &zero, sizeof zero,
        root_state_bytes + scratch_slot::zeroed_bytes);
    is_scratch_clean_ = true;
  }
  return scratch_.back().data() + root_state_bytes;
}

void launch_memory::reset(const device_memory &buffer) {
  const print::header empty = print::empty_header(buffer.size());
  context_.get_plugin().call<&pi_plugin::queue_fill>(queue_, buffer.data(), PI_MEMORY_DEVICE,
                                                     &empty, sizeof empty, sizeof empty);
}

void *launch_memory::print_buffer(std::size_t stream_bytes) {
  // Streams seldom fill what they ask for, so past this much they share it.
  constexpr std::size_t most_promised = std::size_t{256} << 20;
  promised_bytes_ = std::max(std::min(promised_bytes_ + stream_bytes, most_promised), stream_bytes);
  const std::size_t needed = print::default_buffer_bytes + promised_bytes_;
  if (printed_to_.empty() || printed_to_.back().size() < needed) {
    std::list<device_memory> added;
    reset(added.emplace_back(context_, device_, std::bit_ceil(needed)));
    printed_to_.splice(printed_to_.end(), added);
  }
  return printed_to_.back().data();
}

void launch_memory::read(void *to, const device_memory &buffer, std::size_t bytes) {
  const plugin &owner = context_.get_plugin();
  const pi_copy copy = flat_copy(to, PI_MEMORY_PAGEABLE, buffer.data(), PI_MEMORY_DEVICE, bytes);
  owner.call<&pi_plugin::queue_copy>(queue_, &copy);
  owner.call<&pi_plugin::queue_finish>(queue_);
}

std::exception_ptr launch_memory::drain_output() {
  std::exception_ptr failure;
  try {
    // What a kernel printed before it trapped says more than the trap does.
    if (const pi_result error = context_.get_plugin().try_call<&pi_plugin::queue_finish>(queue_))
      failure = make_error(*error);
    for (const device_memory &buffer : printed_to_) {
      print::header state;
      read(&state, buffer, sizeof state);
      if (!print::has_output(state) && state.failed_assertions == 0) continue;
      std::vector<std::byte> contents(std::min(print::filled_bytes(state), buffer.size()));
      read(contents.data(), buffer, contents.size());
      reset(buffer);
      // The lane does not count the reset, and may end as soon as it believes itself idle.
      context_.get_plugin().call<&pi_plugin::queue_finish>(queue_);
      if (const std::optional<std::string> reason = print::drain(contents))
        failure = make_error(errc::kernel, *reason);
    }
    while (printed_to_.size() > 1) printed_to_.pop_front();
    promised_bytes_ = 0;
  } catch (const exception &) {
    if (!failure) failure = std::current_exception();
  }
  return failure;
}

} // namespace sycl::detail
