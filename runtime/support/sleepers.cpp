#include <runtime/support/sleepers.hpp>

#include <runtime/support/locks.hpp>
#include <runtime/support/process.hpp>
#include <runtime/support/workers.hpp>

#include <boost/intrusive/list.hpp>

#include <unistd.h>

namespace sycl::detail {
namespace {

struct sleep_list {
  leaf_mutex mutex;
  boost::intrusive::list<sleep_for_commands> under_way;
  std::uint64_t begun = 0;
};

} // namespace

sleep_for_commands::sleep_for_commands() noexcept {
  static thread_local const pid_t system_id = system_thread_id();
  auto &all = immortal<sleep_list>();
  const std::lock_guard lock(all.mutex);
  who_ = {std::this_thread::get_id(), system_id, is_worker_thread(), ++all.begun};
  all.under_way.push_back(*this);
}

sleep_for_commands::~sleep_for_commands() {
  auto &all = immortal<sleep_list>();
  const std::lock_guard lock(all.mutex);
  all.under_way.erase(all.under_way.iterator_to(*this));
}

std::vector<sleeper> sleepers() {
  std::vector<sleeper> found;
  {
    auto &all = immortal<sleep_list>();
    const std::lock_guard lock(all.mutex);
    for (const sleep_for_commands &each : all.under_way) found.push_back(each.who());
  }
  std::erase_if(found, [](const sleeper &each) { return !is_blocked(each.system_id); });
  return found;
}

} // namespace sycl::detail
