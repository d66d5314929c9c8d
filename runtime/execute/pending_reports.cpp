#include <runtime/execute/pending_reports.hpp>

#include <runtime/execute/enqueue.hpp>
#include <runtime/execute/segment.hpp>
#include <runtime/support/postponed.hpp>

namespace sycl::detail {

command_ref pending_reports::crowded_by() {
  if (bytes_.load(std::memory_order_relaxed) < most_bytes_) return nullptr;
  const std::lock_guard lock(lock_);
  const auto watched =
      std::ranges::find_if(entries_, [](const entry &each) { return each.watched != nullptr; });
  return watched == entries_.end() ? nullptr : watched->watched;
}

void pending_reports::provide(operation::any &work, pi_queue native) {
  if (auto *launch = std::get_if<operation::launch>(&work)) {
    const std::size_t bytes = report_bytes(*launch);
    if (bytes == 0) return;
    provided_ = {.own = slices_.take(bytes), .prints = launch->kernel->facts.prints};
    give_report_slice(*launch, provided_->own.data);
    slices_.prepare(provided_->own, native);
  } else if (const auto *graph = std::get_if<operation::replayed>(&work);
             graph && graph->part->report()) {
    provided_ = {.of_segment = graph->part->report(), .prints = graph->part->prints()};
    slices_.prepare(*provided_->of_segment, native);
  }
}

bool pending_reports::add(command &issued, std::uint64_t position) {
  if (!provided_) return false;
  // A launch that can only fail is read when somebody waits, or along with one of these.
  constexpr std::size_t most_unwatched = 128;
  entry added = *std::exchange(provided_, std::nullopt);
  added.position = position;
  const bool is_watched = added.prints || ++unwatched_ == most_unwatched;
  if (is_watched) {
    unwatched_ = 0;
    added.watched = &issued;
  }
  push(std::move(added));
  return is_watched;
}

void pending_reports::add_refused(std::uint64_t position) {
  if (!provided_) return;
  entry added = *std::exchange(provided_, std::nullopt);
  added.position = position;
  added.is_refused = true;
  push(std::move(added));
}

void pending_reports::push(entry added) {
  const std::lock_guard lock(lock_);
  bytes_ += added.own.bytes;
  if (entries_.empty()) first_ = added.position;
  entries_.push_back(std::move(added));
}

void pending_reports::drain_through(std::uint64_t position, bool has_faulted) noexcept {
  const postponing ends;
  const std::lock_guard in_order(drain_mutex_);
  while (has_any_through(position)) {
    std::unique_lock lock(lock_);
    entry &next = entries_.front(); // which stays where it is as others are added
    lock.unlock();

    std::exception_ptr failure;
    try {
      // A refused one may have no header.
      if (const auto reason = next.is_refused
                                  ? std::nullopt
                                  : slices_.drain(next.of_segment ? *next.of_segment : next.own))
        failure = make_error(errc::kernel, *reason);
    } catch (const std::exception &) {
      // After a fault, which is reported and doubted anyway, a driver refuses everything.
      if (!has_faulted) failure = std::current_exception();
    }
    if (failure) {
      queue_.doubt(next.position, next.position);
      errors_.add(failure);
    }

    lock.lock();
    entry drained = std::move(next);
    entries_.pop_front();
    if (failure) failures_.insert(drained.position);
    bytes_ -= drained.own.bytes;
    first_ = entries_.empty() ? UINT64_MAX : entries_.front().position;
    lock.unlock();
    if (drained.own.block) slices_.give_back(std::move(drained.own));
  }
}

bool pending_reports::has_failed_at(std::uint64_t position) {
  const std::lock_guard lock(lock_);
  return failures_.contains(position);
}

} // namespace sycl::detail
