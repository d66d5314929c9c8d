#include <runtime/execute/deferred_free.hpp>

#include <runtime/execute/executor.hpp>
#include <runtime/execute/live_queues.hpp>
#include <runtime/execute/waiting.hpp>
#include <runtime/execute/work_queue.hpp>

namespace sycl::detail {
namespace {

struct deferred_frees final : context_part {
  explicit deferred_frees(context_impl &) {}

  spin_lock lock;
  std::map<std::uint64_t, command_ref> by_id;
};

/// The user's code may be waiting for the thread that allocates.
bool ends_by_itself(const command &link) {
  return link.has_left_the_graph() || (link.runs_as != command::manner::host_task &&
                                       link.runs_as != command::manner::native_command);
}

} // namespace

command_ref follow_work_of(context_impl &context) {
  command_ref after_work;
  for (const auto &queue : busy_queues_of(context))
    if (const command_ref end = queue->join()) {
      if (!after_work) after_work = command::create(nullptr);
      after_work->follow(*end, edge_kind::order);
    }
  return after_work;
}

void defer(context_impl &context, const command_ref &after_work, std::shared_ptr<void> memory) {
  deferred_frees &frees = context.part<deferred_frees>();
  // Whoever runs the step holds its command, so that does not end under the lock.
  after_work->work =
      operation::host_step{[kept = context.shared_from_this(), &frees, id = after_work->id(),
                            memory = std::move(memory)]() mutable {
        memory = nullptr;
        const std::lock_guard lock(frees.lock);
        frees.by_id.erase(id);
      }};
  {
    const std::lock_guard lock(frees.lock);
    frees.by_id.emplace(after_work->id(), after_work);
  }
  start(after_work);
}

void wait_for_deferred_frees(context_impl &context) {
  deferred_frees &frees = context.part<deferred_frees>();
  std::unique_lock lock(frees.lock);
  const auto pending = frees.by_id;
  lock.unlock();
  for (const auto &[id, each] : pending) try_wait_until_issued(*each, ends_by_itself);
}

} // namespace sycl::detail
