#include <runtime/buffer/buffer_impl.hpp>

#include <runtime/execute/executor.hpp>
#include <runtime/execute/observer.hpp>
#include <runtime/execute/waiting.hpp>
#include <runtime/execute/work_queue.hpp>
#include <runtime/support/workers.hpp>

#include <sycl/buffer_properties.hpp>
#include <sycl/detail/interop_core.hpp>

#include <cstdio>

namespace sycl::detail {
namespace {

command_list all_users(buffer_storage &storage) {
  const std::lock_guard lock(storage.mutex);
  return storage.users();
}

/// False if a command that was to write part of the buffer failed. That part is then not copied.
bool bring_whole(buffer_storage &storage, memory_id target) {
  command_list transfers, producers;
  {
    const postponing ends;
    const std::lock_guard lock(storage.mutex);
    const footprint whole = storage.whole();
    storage.fetch(whole, target, transfers);
    storage.values.producers(whole, target,
                             [&](const command_ref &other) { producers.push_back(other); });
  }
  for (const command_ref &transfer : transfers) start_when_ready(transfer);
  for (const command_ref &producer : producers) wait(*producer);
  return std::ranges::none_of(producers, &command::has_failed);
}

void write_back(buffer_storage &storage, const final_data &destination) {
  std::unique_lock<std::mutex> users_lock;
  if (storage.users_mutex()) users_lock = std::unique_lock(*storage.users_mutex());
  if (destination.address) {
    bring_whole(storage, destination.address == storage.setup().host_data
                             ? buffer_storage::users_memory
                             : storage.add_destination(destination.address));
  } else if (const buffer_place_ref host = storage.on_host(); bring_whole(storage, host.id)) {
    destination.writer(host.data);
  }
}

/// Waits for the commands that use the buffer.
void end_buffer(buffer_storage &storage, const final_data &destination) noexcept {
  try {
    for (const command_ref &user : all_users(storage)) {
      // A static buffer gets here when that task calls exit.
      if (is_behind_own_host_task(*user))
        throw std::runtime_error("the buffer ended within a host task that its commands wait for");
      wait(*user);
    }
    notify(&observer::awaited_buffer, observation::buffer_use{storage.id, true});
    if (destination.is_enabled && storage.has_been_written &&
        (destination.address || destination.writer))
      write_back(storage, destination);
  } catch (const std::exception &error) {
    std::fprintf(stderr, "Spoke: a buffer's final data was not written: %s\n", error.what());
  }
}

} // namespace

buffer_impl::buffer_impl(buffer_setup setup, const property_list &properties)
    : storage(std::make_shared<buffer_storage>(std::move(setup), properties)) {
  if (storage->setup().host_data_writable) final_.address = storage->setup().host_data;
}

buffer_impl::~buffer_impl() {
  if (forked()) {
    new (std::nothrow)
        std::shared_ptr(storage); // never freed: its locks and driver are the parent's
    return;
  }
  const buffer_setup &setup = storage->setup();
  const bool has_destination = final_.is_enabled && (final_.address || final_.writer);
  const bool must_wait = storage->users_mutex() || has_destination ||
                         (setup.host_data && setup.host_data_owner.use_count() != 1);
  if (must_wait) {
    storage->has_lost_its_memory = true;
    if (!is_ending_host_task() || !run_as_waiter([bytes = storage, destination = final_] {
          end_buffer(*bytes, destination);
        }))
      end_buffer(*storage, final_);
    return;
  }

  // The memory is the runtime's own, and goes when the last command that uses it has.
  const command_list users = all_users(*storage);
  if (std::ranges::all_of(users, &command::is_known_complete)) return;
  if (storage.use_count() == 1 && storage->leave_memory_to_stream(users)) return;
  // Only the user's own deleters need a thread to themselves.
  const command_ref last = command::create(nullptr, operation::host_step{[kept = storage] {}});
  if (setup.allocate || setup.host_data_owner) last->kept_alive.push_back(storage);
  for (const command_ref &user : users) last->follow(*user, edge_kind::order);
  start(last);
}

void buffer_impl::set_destination(void *address, final_data_writer writer) {
  std::unique_lock lock(lock_);
  final_.address = address;
  std::swap(final_.writer, writer); // the old one ends after the lock
  choose_host_memory(lock);
}

void buffer_impl::set_write_back(bool is_enabled) {
  std::unique_lock lock(lock_);
  final_.is_enabled = is_enabled;
  choose_host_memory(lock);
}

/// Memory that is not to get the results keeps its contents, where it is not too late for that.
void buffer_impl::choose_host_memory(std::unique_lock<spin_lock> &lock) {
  const bool gets_results = final_.is_enabled && final_.address == storage->setup().host_data;
  lock.unlock();
  storage->allow_users_memory(storage->setup().host_data_owner || gets_results);
}

std::shared_ptr<buffer_impl> make_buffer_impl(buffer_setup setup, const property_list &properties) {
  return std::make_shared<buffer_impl>(std::move(setup), properties);
}

const property_list &properties_of(const buffer_impl &buffer) {
  return buffer.storage->properties();
}

void raise_alignment(buffer_impl &buffer, std::size_t alignment) {
  buffer.storage->raise_alignment(alignment);
}

void set_final_data(buffer_impl &buffer, void *destination) {
  buffer.set_destination(destination, nullptr);
}

void set_final_data(buffer_impl &buffer, final_data_writer writer) {
  buffer.set_destination(nullptr, std::move(writer));
}

void set_write_back(buffer_impl &buffer, bool enabled) { buffer.set_write_back(enabled); }

native_handles natives_of(backend which, const std::shared_ptr<buffer_impl> &object) {
  std::vector<native_handle> natives;
  for (const auto &[queue, data] : object->storage->device_copies()) {
    const plugin &owner = queue->device().get_plugin();
    if (owner.get_backend() != which || object->native) continue;
    natives.push_back(owner.get<pi_native, &pi_plugin::memory_get_native>(
        queue->context().handle(), queue->device().handle(), data, object->storage->setup().bytes));
    owner.try_call<&pi_plugin::native_retain>(PI_OBJECT_MEMORY, natives.back());
  }
  if (object->native) {
    object->native->owner().require_backend(which);
    natives.push_back(object->native->get());
    object->native->owner().try_call<&pi_plugin::native_retain>(PI_OBJECT_MEMORY, natives.back());
  }
  return natives;
}

/// The buffer works on a copy, which it writes back at its end.
native_buffer buffer_from_native(backend which, native_handle native, const context &target,
                                 const event *available) {
  const std::shared_ptr<context_impl> &home = impl_of(target);
  const plugin &owner = home->get_plugin();
  owner.require_backend(which);
  if (available) available->wait();
  const auto bytes = owner.get<std::size_t, &pi_plugin::native_memory_get_size>(native);
  buffer_setup setup;
  setup.bytes = bytes;
  const auto buffer = make_buffer_impl(std::move(setup), {});
  const buffer_place_ref host = buffer->storage->on_host();
  owner.call<&pi_plugin::native_memory_read>(home->handle(), native, host.data);
  buffer->storage->values.record_write(buffer->storage->whole(), host.id, nullptr);
  owner.try_call<&pi_plugin::native_retain>(PI_OBJECT_MEMORY, native);
  buffer->native = std::make_shared<native_reference>(owner, PI_OBJECT_MEMORY, native);
  set_final_data(*buffer, [home, kept = buffer->native](const void *contents) {
    home->get_plugin().call<&pi_plugin::native_memory_write>(home->handle(), kept->get(), contents);
  });
  return {buffer, bytes};
}

} // namespace sycl::detail
