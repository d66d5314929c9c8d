// Threads that help a caller with one job at a time, and sleep between jobs. To start and end them
// for each would take longer than many a job, and empty the caller's TLB.
#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>

namespace spoke::cuda {

class crew {
public:
  /// Each thread that takes part has a seat of its own, and the caller's is 0.
  using job = std::function<void(std::size_t seat)>;

  crew() = default;
  crew(const crew &) = delete;
  ~crew();

  /// A seat stays empty if no helper comes before the caller has done, so the job must share out
  /// its work as it goes. Throws the first failure, once all have left the job.
  void run(std::size_t seats, const job &work);

private:
  /// The helpers keep it alive, since nobody waits for their end.
  struct meeting {
    void serve();
    void take_part(std::size_t seat, std::unique_lock<std::mutex> &lock);

    std::mutex mutex;
    std::condition_variable is_called, has_left;
    const job *work = nullptr;
    std::size_t free_seats = 0, at_work = 0;
    std::exception_ptr failure;
    bool is_over = false;
  };

  const std::shared_ptr<meeting> shared_ = std::make_shared<meeting>();
  std::size_t helpers_ = 0;
};

} // namespace spoke::cuda
