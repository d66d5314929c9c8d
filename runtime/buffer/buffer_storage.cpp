#include <runtime/buffer/buffer_storage.hpp>

#include <runtime/queue/queue_impl.hpp>

#include <sycl/buffer_properties.hpp>

#include <cstring>

namespace sycl::detail {
namespace {

/// A later command on a native queue stands for the earlier ones there.
void drop_implied_readers(std::vector<command_ref> &readers) {
  std::map<const lane *, std::uint64_t> last;
  for (const command_ref &reader : readers)
    if (const lane *own = reader->issued_to()) last[own] = std::max(last[own], reader->position());
  std::erase_if(readers, [&](const command_ref &reader) {
    const lane *own = reader->issued_to();
    return reader->is_known_complete() || (own && reader->position() < last[own]);
  });
}

/// Ranges of one length at one distance from each other, as a box's rows are, become one copy.
operation::copy copies_of(std::span<const byte_range> ranges, std::byte *to, pi_memory_kind to_kind,
                          const std::byte *from, pi_memory_kind from_kind) {
  operation::copy copy;
  for (const auto [begin, end] : ranges) {
    if (!copy.parts.empty() && copy.parts.back().bytes == end - begin) {
      pi_copy &last = copy.parts.back();
      const std::size_t distance = to + begin - static_cast<std::byte *>(last.to);
      if (last.rows == 1) last.to_row_pitch = last.from_row_pitch = distance;
      if (distance == last.rows * last.to_row_pitch) {
        last.to_slice_pitch = last.from_slice_pitch = ++last.rows * last.to_row_pitch;
        continue;
      }
    }
    copy.parts.push_back(flat_copy(to + begin, to_kind, from + begin, from_kind, end - begin));
  }
  return copy;
}

} // namespace

std::mutex &history_mutex() {
  struct histories {
    std::mutex mutex;
  };
  return immortal<histories>().mutex;
}

buffer_storage::buffer_storage(buffer_setup setup, const property_list &properties)
    : history(setup.bytes, drop_implied_readers), requisites(setup.bytes, drop_implied_readers),
      setup_(std::move(setup)), properties_(properties) {
  if (properties.has_property<property::buffer::context_bound>())
    bound_context_ =
        impl_of(properties.get_property<property::buffer::context_bound>().get_context());
  if (properties.has_property<property::buffer::use_mutex>())
    users_mutex_ = properties.get_property<property::buffer::use_mutex>().get_mutex_ptr();
  add({static_cast<std::byte *>(setup_.host_data)});
  if (setup_.host_data) history.record_write({0, setup_.bytes}, users_memory, nullptr);
}

buffer_place_ref buffer_storage::add(memory added) {
  memories_.push_back(std::move(added));
  return {static_cast<memory_id>(memories_.size() - 1), memories_.back().data};
}

memory_id buffer_storage::add_destination(void *address) {
  const std::lock_guard lock(mutex_);
  return add({static_cast<std::byte *>(address)}).id;
}

void buffer_storage::allow_users_memory(bool is_allowed) {
  const std::lock_guard lock(mutex_);
  may_use_users_memory_ = is_allowed;
}

void buffer_storage::raise_alignment(std::size_t alignment) {
  const std::lock_guard lock(mutex_);
  alignment_ = std::max(alignment_, alignment);
}

buffer_place_ref buffer_storage::host_place() {
  if (host_) return *host_;
  const bool must_use = users_mutex_ || properties_.has_property<property::buffer::use_host_ptr>();
  if (setup_.bytes == 0 ||
      (setup_.host_data &&
       (setup_.read_only || (setup_.host_data_writable && (may_use_users_memory_ || must_use)))))
    return *(host_ = {users_memory, at(users_memory).data});
  const std::align_val_t alignment{alignment_};
  std::shared_ptr<void> owner;
  try {
    owner = setup_.allocate
                ? setup_.allocate()
                : std::shared_ptr<void>(operator new(setup_.bytes, alignment),
                                        [=](void *block) { operator delete(block, alignment); });
  } catch (const std::bad_alloc &) {
    throw_error(errc::memory_allocation, "the host has no memory for a buffer of " +
                                             std::to_string(setup_.bytes) + " bytes");
  }
  return *(host_ = add({static_cast<std::byte *>(owner.get()), owner}));
}

buffer_place_ref buffer_storage::on_host() {
  const std::lock_guard lock(mutex_);
  return host_place();
}

buffer_place_ref buffer_storage::on_device(const std::shared_ptr<queue_impl> &queue) {
  std::shared_ptr<queue_impl> replaced; // may end, which it must not do under the lock
  const std::lock_guard lock(mutex_);
  if (setup_.bytes == 0 || buffer_memory_kind(queue->device()) != PI_MEMORY_DEVICE)
    return host_place();
  for (unsigned index = 0; index < memories_.size(); ++index) {
    memory &each = memories_[index];
    if (!each.queue || &each.queue->context() != &queue->context() ||
        &each.queue->device() != &queue->device())
      continue;
    if (each.queue != queue) replaced = std::exchange(each.queue, queue);
    return {static_cast<memory_id>(index), each.data};
  }
  // Transfers between devices may go through the host, and planning them must not fail.
  if (std::ranges::any_of(memories_, [](const memory &each) { return each.queue != nullptr; }))
    host_place();
  std::unique_ptr<device_memory> owner;
  for (const std::shared_ptr<lane> &each : queue->lanes()) {
    if (earlier_owner_) break;
    owner = each->take_spare(setup_.bytes, alignment_);
    if (owner) earlier_owner_ = command::end_of(queue, *each);
  }
  if (!owner)
    owner = std::make_unique<device_memory>(queue->context(), queue->device(), setup_.bytes,
                                            alignment_);
  std::byte *data = owner->data();
  return add({data, nullptr, queue, std::move(owner)});
}

bool buffer_storage::leave_memory_to_lane(std::span<const command_ref> users) {
  const std::lock_guard lock(mutex_);
  if (memories_.size() != 2 || setup_.host_data || !memories_.back().device_owner || users.empty())
    return false;
  lane *busy = users.front()->issued_to();
  const auto is_there = [&](const command_ref &user) { return user->issued_to() == busy; };
  return busy && std::ranges::all_of(users, is_there) &&
         busy->keep_spare(memories_.back().device_owner);
}

std::vector<buffer_storage::device_copy> buffer_storage::device_copies() {
  std::vector<device_copy> copies;
  const std::lock_guard lock(mutex_);
  for (const memory &each : memories_)
    if (each.queue) copies.push_back({each.queue, each.data});
  return copies;
}

bool buffer_storage::can_copy(memory_id from, memory_id to) {
  const queue_impl *source = at(from).queue.get(), *target = at(to).queue.get();
  return !source || !target ||
         (&source->device().get_plugin() == &target->device().get_plugin() &&
          target->device().has(PI_FEATURE_CROSS_DEVICE_COPY));
}

void buffer_storage::move(std::span<const byte_range> ranges, memory_id from, memory_id to,
                          std::vector<command_ref> &transfers) {
  if (!can_copy(from, to)) {
    fetch_locked(ranges, host_place().id, transfers);
    from = host_place().id;
  }
  const memory &source = at(from), &target = at(to);
  const auto kind = [](const memory &side) {
    return side.queue ? PI_MEMORY_DEVICE : PI_MEMORY_PAGEABLE;
  };
  command_ref transfer;
  if (source.queue || target.queue)
    transfer =
        command::create(target.queue ? target.queue : source.queue,
                        copies_of(ranges, target.data, kind(target), source.data, kind(source)));
  else
    transfer = command::create(
        nullptr, operation::host_step{[parts = std::vector(ranges.begin(), ranges.end()),
                                       to = target.data, from = source.data] {
          for (const auto [begin, end] : parts) std::memmove(to + begin, from + begin, end - begin);
        }});
  if (earlier_owner_) transfer->depend_on(earlier_owner_, edge_kind::order);
  for (const byte_range bytes : ranges) {
    history.producers(bytes, from, [&](const command_ref &other) {
      transfer->depend_on(other, edge_kind::data);
    });
    history.record_copy(bytes, to, transfer);
  }
  transfers.push_back(std::move(transfer));
}

void buffer_storage::fetch_locked(std::span<const byte_range> wanted, memory_id target,
                                  std::vector<command_ref> &transfers) {
  std::map<memory_id, std::vector<byte_range>> by_source;
  for (const byte_range bytes : wanted)
    for (const auto &part :
         history.missing(bytes, target, [&](memory_id id) { return !at(id).queue; }))
      by_source[part.source].push_back(part.bytes);
  for (const auto &[source, ranges] : by_source) move(ranges, source, target, transfers);
}

std::vector<command_ref> buffer_storage::users() {
  std::vector<command_ref> found;
  follow_earlier_owner([&](const command_ref &end) { found.push_back(end); });
  for (range_history<command_ref> *each : {&history, &requisites})
    each->users({0, setup_.bytes}, [&](const command_ref &user) { found.push_back(user); });
  return found;
}

void buffer_storage::fetch(std::span<const byte_range> wanted, memory_id target,
                           std::vector<command_ref> &transfers) {
  const std::lock_guard lock(mutex_);
  fetch_locked(wanted, target, transfers);
}

} // namespace sycl::detail
