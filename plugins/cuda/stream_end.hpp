// The end of a stream's work, for those who may need it after the stream has gone.
#pragma once

#include "cuda/driver.hpp"

#include <mutex>

namespace spoke::cuda {

/// The stream's context is current whenever it is used.
class stream_end {
public:
  explicit stream_end(CUstream stream) : stream_(stream) {}
  stream_end(const stream_end &) = delete;
  ~stream_end() {
    if (event_) driver::destroy_event.unchecked(event_);
  }

  /// Makes `other` wait for all that the stream has been given so far.
  void hold_up(CUstream other) {
    const std::lock_guard lock(mutex_);
    if (is_open_)
      if (const CUresult result = mark()) fail(result, "marking the end of a stream");
    if (event_) driver::make_stream_wait(other, event_, 0);
  }

  /// To be called before the stream is destroyed, by the last to enqueue on it.
  void close() noexcept {
    const std::lock_guard lock(mutex_);
    if (mark() != CUDA_SUCCESS) driver::wait_for_stream.unchecked(stream_);
    is_open_ = false;
  }

  /// After close.
  void wait() const noexcept {
    if (event_) driver::wait_for_event.unchecked(event_);
  }

private:
  CUresult mark() noexcept {
    const CUresult result =
        event_ ? CUDA_SUCCESS : driver::create_event.unchecked(&event_, CU_EVENT_DISABLE_TIMING);
    return result ? result : driver::record_event.unchecked(event_, stream_);
  }

  std::mutex mutex_;
  const CUstream stream_;
  bool is_open_ = true;
  CUevent event_ = nullptr;
};

} // namespace spoke::cuda
