// A loop in progress. Each thread has a share of the range, the same from launch to launch so that
// its cache stays warm, and takes from the others' when its own is done.
#pragma once

#include "placement.hpp"
#include "thread_pool.hpp"

#include <boost/container/small_vector.hpp>
#include <spoke/divide_up.hpp>

#include <algorithm>

namespace spoke::host {

class thread_pool::shared_loop {
public:
  struct helper {
    worker *thread;
    unsigned share;
  };

  shared_loop(loop &body, std::uint64_t count, unsigned threads, grain pieces)
      : seats(threads - 1), claimed_(threads), body_(body),
        is_static_(pieces == grain::whole_shares),
        least_(divide_up(count / threads, is_static_                ? 1U
                                          : pieces == grain::coarse ? 3U
                                                                    : 64U)),
        shares_(threads) {
    std::uint64_t next = 0;
    for (unsigned i = 0; i < threads; ++i) {
      shares_[i].next = next;
      next += count / threads + (i < count % threads);
      shares_[i].end = next;
    }
  }

  /// Under the pool's lock.
  unsigned claim_share(unsigned preferred) {
    unsigned index = preferred % shares_.size();
    while (claimed_[index]) index = (index + 1) % shares_.size();
    claimed_[index] = true;
    return index;
  }

  /// Returns when every index has been taken by some thread, unless shares are left to their own.
  void work(unsigned own_share, workspace &memory) {
    take_from(shares_[own_share], memory);
    if (!is_static_) take_others(own_share, memory);
  }

  void take_others(unsigned own_share, workspace &memory) {
    for (std::size_t i = 1; i < shares_.size(); ++i)
      take_from(shares_[(own_share + i) % shares_.size()], memory);
  }

  /// The helper of that share sets it last, after which the loop may be gone.
  std::atomic_ref<bool> has_left(unsigned share) {
    return std::atomic_ref(shares_[share].has_left);
  }

  // Under the pool's lock.
  unsigned seats; ///< how many more helpers it can use
  core_set cores; ///< on which its threads joined it
  boost::container::small_vector<helper, 64> helpers;

private:
  struct share {
    std::uint64_t next, end;
    bool has_left;
    std::byte apart_from_the_next[cache_line_bytes];
  };

  /// Pieces get smaller, so that the threads end together.
  void take_from(share &part, workspace &memory) {
    const std::atomic_ref next(part.next);
    for (std::uint64_t begin = next.load(std::memory_order_relaxed); begin < part.end;) {
      const std::uint64_t left = part.end - begin, wanted = std::max(left / 4, least_);
      const std::uint64_t end = begin + (left <= wanted + wanted / 2 ? left : wanted);
      if (!next.compare_exchange_weak(begin, end, std::memory_order_relaxed)) continue;
      body_.run(begin, end, memory);
      begin = end;
    }
  }

  boost::container::small_vector<bool, 64> claimed_;
  alignas(cache_line_bytes) loop &body_;
  const bool is_static_;
  const std::uint64_t least_;
  boost::container::small_vector<share, 64> shares_;
};

} // namespace spoke::host
