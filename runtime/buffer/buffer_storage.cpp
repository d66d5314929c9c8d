#include <runtime/buffer/buffer_storage.hpp>

#include <runtime/buffer/texels.hpp>
#include <runtime/execute/work_queue.hpp>

#include <sycl/buffer_properties.hpp>

#include <cassert>
#include <cstring>

namespace sycl::detail {
namespace {

/// Longer copies on the host are left to a worker, unless a thread is waiting for them anyway.
constexpr std::size_t longest_quick_copy = 256 << 10;

/// The C library reuses smaller blocks without page faults.
constexpr std::size_t least_inherited_on_host = 128 << 10;

operation::host_step copy_on_host(std::vector<byte_region> regions, std::byte *to,
                                  const std::byte *from) {
  std::size_t bytes = 0;
  for (const byte_region &each : regions) bytes += each.bytes();
  return {[=, regions = std::move(regions)] {
            for (const byte_region &each : regions)
              for (std::size_t row = 0; row < each.rows * each.slices; ++row)
                std::memmove(to + each.row_start(row), from + each.row_start(row), each.row_bytes);
          },
          bytes > longest_quick_copy};
}

} // namespace

buffer_storage::buffer_storage(buffer_setup setup, const property_list &properties)
    : values(setup.bytes), accesses(setup.bytes), setup_(std::move(setup)),
      properties_(properties) {
  if (properties.has_property<property::buffer::context_bound>())
    bound_context_ =
        impl_of(properties.get_property<property::buffer::context_bound>().get_context());
  if (properties.has_property<property::buffer::use_mutex>())
    users_mutex_ = properties.get_property<property::buffer::use_mutex>().get_mutex_ptr();
  add({static_cast<std::byte *>(setup_.host_data)});
  if (setup_.host_data) values.record_write(whole(), users_memory, nullptr);
}

buffer_place_ref buffer_storage::add(memory added) {
  memories_.push_back(std::move(added));
  return {static_cast<memory_id>(memories_.size() - 1), memories_.back().data};
}

memory_id buffer_storage::add_destination(void *address) {
  const std::lock_guard lock(mutex);
  return add({static_cast<std::byte *>(address)}).id;
}

void buffer_storage::allow_users_memory(bool is_allowed) {
  const std::lock_guard lock(mutex);
  may_use_users_memory_ = is_allowed;
}

void buffer_storage::raise_alignment(std::size_t alignment) {
  const std::lock_guard lock(mutex);
  alignment_ = std::max(alignment_, alignment);
}

bool buffer_storage::can_work_in_users_memory() const {
  const bool must_use = users_mutex_ || properties_.has_property<property::buffer::use_host_ptr>();
  return setup_.bytes == 0 ||
         (setup_.host_data &&
          (setup_.read_only || (setup_.host_data_writable && (may_use_users_memory_ || must_use))));
}

/// The allocator is the user's code.
std::shared_ptr<void> buffer_storage::allocate_on_host(std::size_t alignment) const try {
  assert(holds_no_lock());
  if (setup_.allocate) return setup_.allocate();
  return {operator new(setup_.bytes, std::align_val_t{alignment}),
          [=](void *block) { operator delete(block, std::align_val_t{alignment}); }};
} catch (const std::bad_alloc &) {
  throw_error(errc::memory_allocation,
              "the host has no memory for a buffer of " + std::to_string(setup_.bytes) + " bytes");
}

buffer_place_ref buffer_storage::on_host() {
  std::shared_ptr<void> owner; // ends after the lock, if another thread is quicker
  std::unique_lock lock(mutex);
  if (host_) return *host_;
  if (can_work_in_users_memory()) return *(host_ = {users_memory, at(users_memory).data});
  const std::size_t alignment = alignment_;
  lock.unlock();
  owner = allocate_on_host(alignment);
  lock.lock();
  if (!host_) host_ = add({static_cast<std::byte *>(owner.get()), owner});
  return *host_;
}

std::optional<buffer_place_ref>
buffer_storage::find_on_device(const std::shared_ptr<work_queue> &queue,
                               std::shared_ptr<work_queue> &replaced) {
  for (unsigned index = 0; index < memories_.size(); ++index) {
    memory &each = memories_[index];
    if (!each.queue || &each.queue->context() != &queue->context() ||
        &each.queue->device() != &queue->device())
      continue;
    if (each.queue != queue) replaced = std::exchange(each.queue, queue);
    return {{static_cast<memory_id>(index), each.data}};
  }
  return std::nullopt;
}

/// Lets go of the lock if it must allocate.
std::unique_ptr<device_memory>
buffer_storage::spare_or_new_memory(work_queue &queue, std::unique_lock<decltype(mutex)> &lock) {
  // The command that needs the memory follows that stream's work anyway.
  if (!has_device_memory_ && !earlier_owner_ && queue.is_in_order())
    if (auto spare = queue.first_stream().spares.take(setup_.bytes, alignment_)) {
      earlier_owner_ = queue.first_stream().end(false);
      return spare;
    }
  const std::size_t alignment = alignment_;
  lock.unlock();
  auto made =
      std::make_unique<device_memory>(queue.context(), queue.device(), setup_.bytes, alignment);
  lock.lock();
  return made;
}

/// The host's memory comes from such a device if the next buffer could then take it over, which
/// spares that one its page faults.
buffer_place_ref
buffer_storage::on_device_in_host_memory(const std::shared_ptr<work_queue> &queue) {
  if (setup_.bytes < least_inherited_on_host || setup_.bytes > spare_memory::largest ||
      setup_.host_data || setup_.allocate || !queue->is_in_order())
    return on_host();
  std::unique_ptr<device_memory> owner; // ends after the lock, if another thread is quicker
  std::unique_lock lock(mutex);
  if (host_) return *host_;
  owner = spare_or_new_memory(*queue, lock);
  if (host_) return *host_;
  giver_of_host_memory_ = queue;
  std::byte *data = owner->data();
  return *(host_ = add({data, nullptr, nullptr, std::move(owner)}));
}

/// Lets go of the lock if it must allocate.
buffer_storage::memory buffer_storage::memory_for(const std::shared_ptr<work_queue> &queue,
                                                  std::unique_lock<decltype(mutex)> &lock) {
  memory made{.queue = queue};
  if (!setup_.texels) {
    made.device_owner = spare_or_new_memory(*queue, lock);
    made.data = made.device_owner->data();
    return made;
  }
  lock.unlock();
  const plugin &owner = queue->device().get_plugin();
  const pi_texels_desc description = describe_texels(*setup_.texels, queue->device());
  pi_texels texels = nullptr;
  made.data = reinterpret_cast<std::byte *>(owner.get<std::uint64_t, &pi_plugin::texels_create>(
      queue->context().handle(), queue->device().handle(), &description, &texels));
  made.texels = {owner, texels};
  lock.lock();
  return made;
}

buffer_place_ref buffer_storage::on_device(const std::shared_ptr<work_queue> &queue) {
  if (setup_.bytes == 0) return on_host();
  if (buffer_memory_kind(queue->device()) != PI_MEMORY_DEVICE)
    return on_device_in_host_memory(queue);
  // These may end, which they must not do under the lock.
  std::shared_ptr<work_queue> replaced;
  memory made;
  std::unique_lock lock(mutex);
  if (const auto found = find_on_device(queue, replaced)) return *found;
  made = memory_for(queue, lock);
  // Transfers between devices may go through the host, and planning them must not fail.
  if (has_device_memory_ && !host_) {
    lock.unlock();
    on_host();
    lock.lock();
  }
  if (const auto found = find_on_device(queue, replaced)) return *found;
  has_device_memory_ = true;
  return add(std::move(made));
}

bool buffer_storage::leave_memory_to_stream(std::span<const command_ref> users) {
  const std::lock_guard lock(mutex);
  if (memories_.size() != 2 || setup_.host_data || !memories_.back().device_owner || users.empty())
    return false;
  const work_queue &queue =
      memories_.back().queue ? *memories_.back().queue : *giver_of_host_memory_;
  stream &busy = queue.first_stream();
  const auto is_there = [&](const command_ref &user) { return user->issued_to() == &busy; };
  return queue.is_in_order() && std::ranges::all_of(users, is_there) && busy.has_own_work() &&
         busy.spares.keep(memories_.back().device_owner, busy.progress().issued());
}

std::vector<buffer_storage::device_copy> buffer_storage::device_copies() {
  std::vector<device_copy> copies;
  const std::lock_guard lock(mutex);
  for (const memory &each : memories_)
    if (each.queue) copies.push_back({each.queue, each.data});
  return copies;
}

bool buffer_storage::can_copy(memory_id from, memory_id to) {
  const work_queue *source = at(from).queue.get(), *target = at(to).queue.get();
  return !source || !target ||
         (!setup_.texels && &source->device().get_plugin() == &target->device().get_plugin() &&
          target->device().has(PI_FEATURE_CROSS_DEVICE_COPY));
}

void buffer_storage::move(std::span<const box> parts, memory_id from, memory_id to,
                          command_list &transfers) {
  if (!can_copy(from, to)) {
    assert(host_);
    fetch(parts, host_->id, transfers);
    from = host_->id;
  }
  const memory &source = at(from), &target = at(to);
  const auto kind = [](const memory &side) {
    return side.texels ? PI_MEMORY_TEXELS : side.queue ? PI_MEMORY_DEVICE : PI_MEMORY_PAGEABLE;
  };
  const auto address = [&](const memory &side, const byte_region &part) -> void * {
    assert(!side.texels || part.bytes() == setup_.bytes);
    return side.texels ? static_cast<void *>(side.texels.get()) : side.data + part.first;
  };
  std::vector<byte_region> regions;
  regions.reserve(parts.size());
  for (const box &part : parts) regions.push_back(values.region_of(part));

  const command_ref transfer = command::create(target.queue ? target.queue : source.queue);
  if (transfer->queue()) {
    auto &copy = transfer->work.emplace<operation::copy>();
    for (const byte_region &each : regions)
      copy.parts.push_back({address(target, each), address(source, each), kind(target),
                            kind(source), each.row_bytes, each.rows, each.slices, each.row_pitch,
                            each.slice_pitch, each.row_pitch, each.slice_pitch});
  } else {
    transfer->work = copy_on_host(std::move(regions), target.data, source.data);
  }
  if (earlier_owner_) transfer->follow(*earlier_owner_, edge_kind::order);
  values.producers(parts, from,
                   [&](const command_ref &other) { transfer->follow(*other, edge_kind::data); });
  values.record_copy(parts, to, transfer);
  transfers.push_back(transfer);
}

void buffer_storage::fetch(std::span<const box> wanted, memory_id target, command_list &transfers) {
  for (const auto &[source, is_failed, parts] :
       values.missing(wanted, target, [&](memory_id id) { return !at(id).queue; }))
    move({parts.data(), parts.size()}, source, target, transfers);
}

command_list buffer_storage::users() {
  command_list found;
  const auto add = [&](const command_ref &user) { found.push_back(user); };
  if (earlier_owner_) add(earlier_owner_);
  values.all_producers({&everything, 1}, add);
  accesses.conflicts({0, unbounded}, true, add);
  return found;
}

} // namespace sycl::detail
