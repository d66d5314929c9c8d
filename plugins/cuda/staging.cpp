#include "cuda/staging.hpp"

#include <spoke/process_cores.hpp>

#include <algorithm>
#include <cstring>
#include <optional>
#include <sched.h>

namespace spoke::cuda {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 20, most_threads = 8;

struct piece {
  std::size_t offset, bytes;
};

std::optional<piece> take(staging::job &work) {
  const std::size_t offset = work.taken.fetch_add(chunk_bytes);
  if (offset >= work.bytes) return std::nullopt;
  return piece{offset, std::min(chunk_bytes, work.bytes - offset)};
}

std::size_t threads_for(std::size_t bytes) {
  const std::size_t cores = std::max(CPU_COUNT(&process_cores()), 1);
  return std::min({most_threads, cores, bytes / (2 * chunk_bytes)});
}

} // namespace

bool staging::channel::open() noexcept {
  return !driver::allocate_host.unchecked(reinterpret_cast<void **>(&chunks_), 2 * chunk_bytes,
                                          0) &&
         !driver::create_stream.unchecked(&stream_, CU_STREAM_NON_BLOCKING, 0) &&
         !driver::create_event.unchecked(&moved_[0], CU_EVENT_DISABLE_TIMING) &&
         !driver::create_event.unchecked(&moved_[1], CU_EVENT_DISABLE_TIMING);
}

staging::channel::~channel() {
  for (const CUevent event : moved_)
    if (event) driver::destroy_event.unchecked(event);
  if (stream_) driver::destroy_stream.unchecked(stream_);
  if (chunks_) driver::free_host.unchecked(chunks_);
}

void staging::channel::upload(job &work) const {
  for (unsigned side = 0; const std::optional<piece> next = take(work); side ^= 1) {
    std::byte *chunk = chunks_ + side * chunk_bytes;
    driver::wait_for_event(moved_[side]);
    std::memcpy(chunk, work.host + next->offset, next->bytes);
    driver::copy(work.device + next->offset, to_device(chunk), next->bytes, stream_);
    driver::record_event(moved_[side], stream_);
  }
}

void staging::channel::download(job &work) const {
  const auto ask = [&](unsigned side) {
    const std::optional<piece> next = take(work);
    if (!next) return next;
    driver::copy(to_device(chunks_ + side * chunk_bytes), work.device + next->offset, next->bytes,
                 stream_);
    driver::record_event(moved_[side], stream_);
    return next;
  };
  unsigned side = 0;
  for (std::optional<piece> arriving = ask(side); arriving; side ^= 1) {
    const std::optional<piece> next = ask(side ^ 1);
    driver::wait_for_event(moved_[side]);
    std::memcpy(work.host + arriving->offset, chunks_ + side * chunk_bytes, arriving->bytes);
    arriving = next;
  }
}

bool staging::copy(CUcontext context, job &work) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return false;
  const std::size_t threads = threads_for(work.bytes);
  while (channels_.size() < threads)
    if (!channels_.emplace_back().open()) {
      channels_.pop_back();
      return false;
    }

  helpers_.run(threads, [&](std::size_t seat) {
    const channel &own = channels_[seat];
    const context_guard current(context);
    work.to_device ? own.upload(work) : own.download(work);
    driver::wait_for_stream(own.stream());
  });
  return true;
}

} // namespace spoke::cuda
