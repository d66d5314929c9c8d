#include <runtime/buffer/users_mutex.hpp>

#include <runtime/execution/workers.hpp>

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
    locked->start();
    finished->wait();
    for (std::mutex *each : mutexes) each->unlock();
    unlocked->start();
  }
};

bool is_shared_with_user(const buffer_storage &storage) {
  return storage.users_mutex() && storage.setup().host_data_writable;
}

byte_range whole(const buffer_storage &storage) { return {0, storage.setup().bytes}; }

} // namespace

bool needs_users_mutex(std::span<const requirement> requirements) noexcept {
  return std::ranges::any_of(
      requirements, [](const requirement &each) { return each.accessor->storage->users_mutex(); });
}

void plan_under_users_mutex(const command_ref &next, std::span<const requirement> requirements) {
  // Two turns whose steps were planned in between one another would wait for each other.
  struct planning {
    std::mutex mutex;
  };
  const std::lock_guard one_at_a_time(immortal<planning>().mutex);

  turn own;
  std::set<buffer_storage *> storages;
  for (const requirement &each : requirements) storages.insert(each.accessor->storage.get());

  // The turn begins only when nothing else is in the command's way, since that may need the mutex.
  const command_ref ready = turn::step();
  ready->follow_dependencies_of(*next);
  std::unique_lock history_lock(history_mutex());
  for (buffer_storage *storage : storages) {
    for (const command_ref &user : storage->users()) ready->depend_on(user, edge_kind::order);
    if (storage->users_mutex()) own.mutexes.insert(storage->users_mutex());
    if (!is_shared_with_user(*storage)) continue;
    storage->history.producers(
        whole(*storage), buffer_storage::users_memory,
        [&](const command_ref &producer) { own.locked->depend_on(producer, edge_kind::data); });
    storage->history.record_write(whole(*storage), buffer_storage::users_memory, own.locked);
  }
  history_lock.unlock();

  std::vector<command_ref> transfers = plan_accesses(next, requirements);
  history_lock.lock();
  for (const requirement &each : requirements)
    if (each.accessor->setup.writes && is_shared_with_user(*each.accessor->storage))
      each.accessor->storage->fetch(each.accessor->ranges(), buffer_storage::users_memory,
                                    transfers);
  for (buffer_storage *storage : storages)
    if (storage->users_mutex()) storage->history.record_read(whole(*storage), own.unlocked);
  history_lock.unlock();

  next->depend_on(own.locked, edge_kind::order);
  own.finished->depend_on(next, edge_kind::order);
  for (const command_ref &transfer : transfers) {
    transfer->depend_on(own.locked, edge_kind::order);
    own.finished->depend_on(transfer, edge_kind::order);
    transfer->start();
  }
  own.finished->start();
  ready->work = operation::host_step{[own] { run_on_worker([own] { own.take(); }); }};
  ready->start();
}

} // namespace sycl::detail
