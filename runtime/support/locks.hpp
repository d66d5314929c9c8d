// Every lock of the runtime has a place in one order. Builds with assertions check it.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>

namespace sycl::detail {

/// A thread that holds a lock may take only those that stand below it.
enum class lock_rank : unsigned char {
  // These are held while a driver works. Whoever waits for one needs the result of that work.
  planning,  ///< the rebuilding of a graph that was updated
  discovery, ///< the backends that have been started
  loading,   ///< one object file's code on one device; a platform's default context
  settling,  ///< the reading of a stream's reports
  read_back, ///< the native queue that copies reports from a device

  // Under the rest there is no user code, no end of an object that may run some, and no wait.
  executable_graph,
  recording,
  queue_order, ///< what a queue's next command must follow
  queue_join,  ///< the last command that follows all of a queue's work
  buffer,      ///< several in the order of the buffers' ids
  observer,
  registry, ///< the program's object files
  object,   ///< one of those
  stream,   ///< the enqueuing on one native queue; see stream::lock_unless_occupied
  leaf      ///< nothing else is taken under one of these
};

#ifdef NDEBUG
inline void note_locking(lock_rank, std::uint64_t) noexcept {}
inline void note_unlocked(lock_rank, std::uint64_t) noexcept {}
#else
/// Ends the process if this thread holds a lock that does not come earlier.
void note_locking(lock_rank rank, std::uint64_t key) noexcept;
void note_unlocked(lock_rank rank, std::uint64_t key) noexcept;
/// For assertions: user code needs the first to hold, and a blocking call of a driver the second.
bool holds_no_lock() noexcept;
bool may_block() noexcept;
#endif

#ifdef SPOKE_EXPLORE_INTERLEAVINGS
/// The test that explores interleavings may switch threads here.
void interleave();
#else
inline void interleave() noexcept {}
#endif

template <lock_rank Rank> class ranked_mutex {
public:
  ranked_mutex() = default;
  /// Several of one rank may be held if they are taken in the order of their keys.
  explicit ranked_mutex(std::uint64_t key) noexcept : key_(key) {}

  void lock() noexcept {
    note_locking(Rank, key_);
    mutex_.lock();
  }
  bool try_lock() noexcept {
    if (!mutex_.try_lock()) return false;
    note_locking(Rank, key_);
    return true;
  }
  void unlock() noexcept {
    const std::uint64_t key = key_; // another thread may destroy it at once
    mutex_.unlock();
    note_unlocked(Rank, key);
  }

  /// The caller holds the lock, which `wait` is given for use with a std::condition_variable.
  template <typename Wait> void wait_with(Wait wait) {
    std::unique_lock held(mutex_, std::adopt_lock);
    wait(held);
    held.release();
  }

private:
  std::mutex mutex_;
  const std::uint64_t key_ = 0;
};

using leaf_mutex = ranked_mutex<lock_rank::leaf>;

/// A leaf that is held for a few instructions.
class spin_lock {
public:
  void lock() noexcept {
    note_locking(lock_rank::leaf, 0);
    while (interleave(), is_held_.exchange(true, std::memory_order_acquire))
      std::this_thread::yield();
  }
  void unlock() noexcept {
    is_held_.store(false, std::memory_order_release);
    note_unlocked(lock_rank::leaf, 0);
    interleave();
  }

private:
  std::atomic<bool> is_held_ = false;
};

} // namespace sycl::detail
