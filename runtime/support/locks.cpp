#include <runtime/support/locks.hpp>

#ifndef NDEBUG

#include <array>
#include <cassert>

namespace sycl::detail {
namespace {

constexpr auto first_short = static_cast<std::size_t>(lock_rank::executable_graph);
constexpr auto rank_count = static_cast<std::size_t>(lock_rank::leaf) + 1;

/// Plain data, since static destructors run after the main thread's own.
struct held_locks {
  std::uint32_t count;
  std::uint64_t last_key;
};
thread_local std::array<held_locks, rank_count> held{};

bool holds_any_from(std::size_t rank) {
  for (; rank < rank_count; ++rank)
    if (held[rank].count != 0) return true;
  return false;
}

} // namespace

void note_locking(lock_rank rank, std::uint64_t key) noexcept {
  held_locks &same = held[static_cast<std::size_t>(rank)];
  assert(!holds_any_from(static_cast<std::size_t>(rank) + 1) && "locks are taken in their order");
  assert((same.count == 0 || key > same.last_key) && "locks of one rank are taken by their keys");
  same = {same.count + 1, key};
}

void note_unlocked(lock_rank rank, std::uint64_t) noexcept {
  --held[static_cast<std::size_t>(rank)].count;
}

bool holds_no_lock() noexcept { return !holds_any_from(0); }
bool may_block() noexcept { return !holds_any_from(first_short); }

} // namespace sycl::detail

#endif
