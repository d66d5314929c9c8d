#include <runtime/buffer/users_mutex.hpp>

#include <runtime/execute/executor.hpp>
#include <runtime/execute/waiting.hpp>

#include <set>

namespace sycl::detail {
namespace {

/// The steps around one command. The worker starts `locked` and `unlocked`.
struct turn {
  std::set<std::mutex *> mutexes; ///< in the order of their addresses, which all turns lock in
  command_ref locked = step(), finished = step(), unlocked = step();

  static command_ref step() { return command::create(nullptr, operation::host_step()); }

  void take() const {
    for (std::mutex *each : mutexes) each->lock();
    start(locked);
    wait(*finished);
    for (std::mutex *each : mutexes) each->unlock();
    start(unlocked);
  }
};

bool is_shared_with_user(const buffer_storage &storage) {
  return storage.users_mutex() && storage.setup().host_data_writable;
}

} // namespace

bool needs_users_mutex(std::span<const requirement> requirements) noexcept {
  return std::ranges::any_of(
      requirements, [](const requirement &each) { return each.accessor->storage->users_mutex(); });
}

void plan_under_users_mutex(const command_ref &next, std::span<const requirement> requirements,
                            command_list &steps) {
  const locked_buffers buffers(requirements);
  turn own;

  // The turn begins only when nothing else is in the command's way, since that may need the mutex.
  const command_ref ready = turn::step();
  for (const schedule::edge &each : next->dependencies())
    ready->depend_on(*each.other, edge_kind::order);
  for (buffer_storage *storage : buffers.storages()) {
    for (const command_ref &user : storage->users()) ready->follow(*user, edge_kind::order);
    if (storage->users_mutex()) own.mutexes.insert(storage->users_mutex());
    if (!is_shared_with_user(*storage)) continue;
    storage->values.producers(
        storage->whole(), buffer_storage::users_memory,
        [&](const command_ref &producer) { own.locked->follow(*producer, edge_kind::data); });
    storage->values.record_write(storage->whole(), buffer_storage::users_memory, own.locked);
  }

  buffers.plan(next, steps);
  for (const requirement &each : requirements)
    if (buffer_storage &storage = *each.accessor->storage;
        each.accessor->setup.writes && is_shared_with_user(storage))
      storage.fetch(storage.values.footprint_of(each.accessor->setup.region),
                    buffer_storage::users_memory, steps);
  for (buffer_storage *storage : buffers.storages())
    if (storage->users_mutex()) storage->accesses.record({0, unbounded}, false, own.unlocked);

  next->follow(*own.locked, edge_kind::order);
  own.finished->follow(*next, edge_kind::order);
  for (const command_ref &transfer : steps) {
    transfer->follow(*own.locked, edge_kind::order);
    own.finished->follow(*transfer, edge_kind::order);
  }
  ready->work = operation::host_step{[own] { own.take(); }, /*is_long=*/true};
  steps.insert(steps.end(), {own.finished, ready});
}

} // namespace sycl::detail
