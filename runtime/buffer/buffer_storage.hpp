// The memories that hold a buffer's bytes, and the transfers between them.
#pragma once

#include <runtime/execution/device_memory.hpp>
#include <runtime/graph/command.hpp>
#include <runtime/graph/range_history.hpp>

#include <sycl/detail/buffer_core.hpp>
#include <sycl/property_list.hpp>

#include <deque>

namespace sycl::detail {

struct buffer_place_ref {
  memory_id id;
  std::byte *data;
};

/// The kind of memory in which a device finds buffers.
inline pi_memory_kind buffer_memory_kind(const device_impl &device) {
  return device.has(PI_FEATURE_HOST_MEMORY) ? PI_MEMORY_PAGEABLE : PI_MEMORY_DEVICE;
}

/// Guards every buffer's history, so that commands over several buffers have one order.
std::mutex &history_mutex();

class buffer_storage {
public:
  buffer_storage(buffer_setup setup, const property_list &properties);

  const buffer_setup &setup() const noexcept { return setup_; }
  const property_list &properties() const noexcept { return properties_; }
  bool may_be_used_on(const device_impl &device) const noexcept {
    return !bound_context_ || bound_context_->contains(device);
  }
  /// That of use_mutex, or null.
  std::mutex *users_mutex() const noexcept { return users_mutex_; }
  const std::uint64_t id = new_identity();

  void raise_alignment(std::size_t alignment);

  // Each allocates on first use.
  buffer_place_ref on_host();
  buffer_place_ref on_device(const std::shared_ptr<queue_impl> &queue);

  /// At the buffer's end: leaves its memory with the one lane whose work may still use it. False if
  /// it has other memory, or `users` are elsewhere too.
  bool leave_memory_to_lane(std::span<const command_ref> users);
  /// Adds host memory that is the caller's, and holds no value yet.
  memory_id add_destination(void *address);

  /// Until the host first needs the buffer: whether it may then work in the memory it was made
  /// from.
  void allow_users_memory(bool is_allowed);
  void work_in_users_memory() { allow_users_memory(true); }
  static constexpr memory_id users_memory{0};

  struct device_copy {
    std::shared_ptr<queue_impl> queue;
    std::byte *data;
  };
  std::vector<device_copy> device_copies();

  // The caller of these holds the history's lock.

  /// Makes commands that bring `wanted` to `target`, and appends them to `transfers`, not started.
  void fetch(std::span<const byte_range> wanted, memory_id target,
             std::vector<command_ref> &transfers);
  /// Every command that may still use the buffer.
  std::vector<command_ref> users();
  /// Calls `follow` with the end of the work of any earlier buffer in this one's memory.
  template <typename Follow> void follow_earlier_owner(Follow follow) {
    if (const std::lock_guard lock(mutex_); earlier_owner_) follow(earlier_owner_);
  }
  range_history<command_ref> history;
  /// Has each access as one of its whole buffer or sub-buffer, and knows of no memories.
  range_history<command_ref> requisites;
  bool has_been_written = false;

private:
  struct memory {
    std::byte *data = nullptr;
    std::shared_ptr<void> host_owner = nullptr;
    /// Of device memory: the last queue that used it, which runs its transfers.
    std::shared_ptr<queue_impl> queue = nullptr;
    std::unique_ptr<device_memory> device_owner = nullptr;
  };

  memory &at(memory_id id) { return memories_[static_cast<unsigned>(id)]; }
  buffer_place_ref add(memory added);
  buffer_place_ref host_place();
  bool can_copy(memory_id from, memory_id to);
  void move(std::span<const byte_range> ranges, memory_id from, memory_id to,
            std::vector<command_ref> &transfers);
  void fetch_locked(std::span<const byte_range> wanted, memory_id target,
                    std::vector<command_ref> &transfers);

  const buffer_setup setup_;
  const property_list properties_;
  std::shared_ptr<context_impl> bound_context_;
  std::mutex *users_mutex_ = nullptr;

  std::mutex mutex_; ///< for the rest; it comes after the history's
  std::deque<memory> memories_;
  std::optional<buffer_place_ref> host_;
  command_ref earlier_owner_;
  std::size_t alignment_ = std::max<std::size_t>(setup_.alignment, 128); ///< of new memories
  bool may_use_users_memory_ = true;
};

} // namespace sycl::detail
