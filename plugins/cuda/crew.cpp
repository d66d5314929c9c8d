#include "cuda/crew.hpp"

#include "common/threads.hpp"

#include <utility>

namespace spoke::cuda {

void crew::meeting::take_part(std::size_t seat, std::unique_lock<std::mutex> &lock) {
  ++at_work;
  lock.unlock();
  std::exception_ptr thrown;
  try {
    (*work)(seat);
  } catch (...) {
    thrown = std::current_exception();
  }
  lock.lock();
  if (!failure) failure = std::move(thrown);
  if (--at_work == 0) has_left.notify_one();
}

void crew::meeting::serve() {
  pthread_setname_np(pthread_self(), "spoke-cuda-copy");
  std::unique_lock lock(mutex);
  for (;;) {
    is_called.wait(lock, [&] { return is_over || free_seats != 0; });
    if (is_over) return;
    take_part(free_seats--, lock);
  }
}

crew::~crew() {
  const std::lock_guard lock(shared_->mutex);
  shared_->is_over = true;
  shared_->is_called.notify_all();
}

void crew::run(std::size_t seats, const job &work) {
  std::unique_lock lock(shared_->mutex);
  shared_->work = &work;
  shared_->free_seats = seats - 1;
  lock.unlock();
  shared_->is_called.notify_all();
  while (helpers_ + 1 < seats && plugin::start_thread([own = shared_] { own->serve(); }) == 0)
    ++helpers_;

  lock.lock();
  shared_->take_part(0, lock);
  shared_->free_seats = 0;
  shared_->has_left.wait(lock, [&] { return shared_->at_work == 0; });
  if (shared_->failure) std::rethrow_exception(std::exchange(shared_->failure, nullptr));
}

} // namespace spoke::cuda
