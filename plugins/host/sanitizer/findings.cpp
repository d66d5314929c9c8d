#include "findings.hpp"

#include <spoke/exit_status.hpp>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <set>
#include <tuple>

namespace spoke::host {
namespace {

std::atomic<pid_t> finder = 0; ///< a child that is forked later has found nothing

[[gnu::destructor]] void fail_after_findings() {
  if (finder == getpid()) fail_this_exit();
}

} // namespace

void note_finding() noexcept { finder = getpid(); }

void report_finding(const std::string &text) {
  note_finding();
  std::fprintf(stderr, "SPOKE_CHECK: error: %s\n", text.c_str());
}

bool is_new_finding(const void *kind, const char *place, const char *other_place) {
  static auto &mutex = *new std::mutex;
  static auto &known = *new std::set<std::tuple<const void *, const char *, const char *>>;
  const auto [first, second] = std::minmax(place, other_place, std::less());
  const std::lock_guard lock(mutex);
  return known.emplace(kind, first, second).second;
}

} // namespace spoke::host
