// Keeps the end of an object, which may run user code, from happening under a lock.
#pragma once

#include <functional>
#include <utility>
#include <vector>

namespace sycl::detail {

/// Made before taking a lock under which commands may be dropped. The outermost one of a thread
/// runs what was postponed as it ends.
class postponing {
public:
  postponing() noexcept : place_(outermost_ ? nullptr : &outermost_) {
    if (place_) *place_ = this;
  }
  postponing(const postponing &) = delete;
  ~postponing() {
    if (!place_) return;
    *place_ = nullptr;
    for (const std::function<void()> &each : postponed_) each();
  }

  /// Runs `end` now, unless this thread is postponing.
  static void when_unlocked(std::function<void()> end) {
    if (outermost_)
      outermost_->postponed_.push_back(std::move(end));
    else
      end();
  }

private:
  static inline thread_local postponing *outermost_ = nullptr;
  postponing **const place_;
  std::vector<std::function<void()>> postponed_;
};

} // namespace sycl::detail
