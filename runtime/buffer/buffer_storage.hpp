// The memories that hold a buffer's bytes, and the transfers between them.
#pragma once

#include <runtime/execute/command.hpp>
#include <runtime/memory/access_order.hpp>
#include <runtime/memory/device_memory.hpp>
#include <runtime/memory/value_history.hpp>

#include <sycl/detail/buffer_core.hpp>
#include <sycl/property_list.hpp>

namespace sycl::detail {

struct buffer_place_ref {
  memory_id id;
  std::byte *data;
};

/// The kind of memory in which a device finds buffers.
inline pi_memory_kind buffer_memory_kind(const device_impl &device) {
  return device.has(PI_FEATURE_HOST_MEMORY) ? PI_MEMORY_PAGEABLE : PI_MEMORY_DEVICE;
}

using command_list = std::vector<command_ref>;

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

  /// The graphs that are recording now, and have a command that uses it.
  std::atomic<unsigned> recorders = 0;
  /// Set at the end of a buffer that used the user's memory, or wrote back to it.
  std::atomic<bool> has_lost_its_memory = false;

  void raise_alignment(std::size_t alignment);

  // Each allocates on first use.
  buffer_place_ref on_host();
  buffer_place_ref on_device(const std::shared_ptr<work_queue> &queue);

  /// At the buffer's end: leaves its memory with the in-order queue whose work may still use it.
  /// False if it has other memory, or `users` are elsewhere too.
  bool leave_memory_to_stream(std::span<const command_ref> users);
  /// Adds host memory that is the caller's, and holds no value yet.
  memory_id add_destination(void *address);

  /// Until the host first needs the buffer: whether it may then work in the memory it was made
  /// from.
  void allow_users_memory(bool is_allowed);
  void work_in_users_memory() { allow_users_memory(true); }
  static constexpr memory_id users_memory{0};

  struct device_copy {
    std::shared_ptr<work_queue> queue;
    std::byte *data;
  };
  std::vector<device_copy> device_copies();

  /// The caller of the rest holds this, and is postponing.
  ranked_mutex<lock_rank::buffer> mutex{id};

  /// Makes commands that bring `wanted` to `target`, and appends them to `transfers`, not started.
  void fetch(std::span<const box> wanted, memory_id target, command_list &transfers);
  /// Every command that may still use the buffer.
  command_list users();
  footprint whole() const { return values.footprint_of({0, setup_.bytes}); }
  /// The end of the work of an earlier buffer in this one's memory, or null.
  const command_ref &earlier_owner() const noexcept { return earlier_owner_; }

  value_history<command_ref> values;
  /// A ranged accessor moves only its own bytes, but orders commands as one of its whole buffer or
  /// sub-buffer does.
  access_order<command_ref> accesses;
  bool has_been_written = false;

private:
  struct memory {
    std::byte *data = nullptr;
    std::shared_ptr<void> host_owner = nullptr;
    /// Of device memory: the last queue that used it, which runs its transfers.
    std::shared_ptr<work_queue> queue = nullptr;
    std::unique_ptr<device_memory> device_owner = nullptr;
    /// Of an image on a device. `data` is then its handle for kernels.
    owned<pi_texels> texels = {};
  };

  memory &at(memory_id id) { return memories_[static_cast<unsigned>(id)]; }
  buffer_place_ref add(memory added);
  bool can_work_in_users_memory() const;
  std::shared_ptr<void> allocate_on_host(std::size_t alignment) const;
  std::optional<buffer_place_ref> find_on_device(const std::shared_ptr<work_queue> &queue,
                                                 std::shared_ptr<work_queue> &replaced);
  std::unique_ptr<device_memory> spare_or_new_memory(work_queue &queue,
                                                     std::unique_lock<decltype(mutex)> &lock);
  buffer_place_ref on_device_in_host_memory(const std::shared_ptr<work_queue> &queue);
  memory memory_for(const std::shared_ptr<work_queue> &queue,
                    std::unique_lock<decltype(mutex)> &lock);
  bool can_copy(memory_id from, memory_id to);
  void move(std::span<const box> parts, memory_id from, memory_id to, command_list &transfers);

  const buffer_setup setup_;
  const property_list properties_;
  std::shared_ptr<context_impl> bound_context_;
  std::mutex *users_mutex_ = nullptr;

  std::shared_ptr<work_queue> giver_of_host_memory_; ///< whose context must outlive that memory
  small_vector<memory, 2> memories_;
  std::optional<buffer_place_ref> host_;
  command_ref earlier_owner_;
  std::size_t alignment_ = std::max<std::size_t>(setup_.alignment, 128); ///< of new memories
  bool may_use_users_memory_ = true, has_device_memory_ = false;
};

} // namespace sycl::detail
