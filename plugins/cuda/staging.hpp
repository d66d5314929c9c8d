// Large copies between pageable memory and a GPU. The driver moves those through pinned memory on
// the calling thread, whose speed at copying is far below that of the bus; this uses several.
#pragma once

#include "cuda/crew.hpp"
#include "cuda/driver.hpp"

#include <atomic>
#include <deque>
#include <mutex>

namespace spoke::cuda {

/// Its context is current whenever it is used or destroyed.
class staging {
public:
  /// Below this, waking threads costs more than it gains.
  static constexpr std::size_t least_bytes = std::size_t{8} << 20;

  struct job {
    std::byte *host;
    CUdeviceptr device;
    std::size_t bytes;
    bool to_device;
    std::atomic<std::size_t> taken = 0;
  };

  /// Returns when the bytes have arrived. False, with nothing copied, if no memory can be pinned or
  /// another copy is under way.
  bool copy(CUcontext context, job &work);

private:
  /// One thread's share: the GPU works on one of its two chunks while it works on the other.
  class channel {
  public:
    channel() = default;
    channel(const channel &) = delete;
    ~channel();

    bool open() noexcept;
    void upload(job &work) const;
    void download(job &work) const;
    CUstream stream() const noexcept { return stream_; }

  private:
    std::byte *chunks_ = nullptr;
    CUstream stream_ = nullptr;
    CUevent moved_[2] = {};
  };

  std::mutex mutex_;
  std::deque<channel> channels_;
  crew helpers_;
};

} // namespace spoke::cuda
