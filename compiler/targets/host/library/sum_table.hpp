// The sums that a thread has gathered and not yet added; see ../deferred_sums.cpp.
#pragma once

#include "targets/host/library/pack.hpp"

namespace spoke::compiler::host {

inline deferred_sum *deferred_sums(const pack &p) {
  const u64 start = p.shape->private_bytes - deferred_sum_bytes;
  return reinterpret_cast<deferred_sum *>(
      p.private_memory + divide_up(start, sizeof(deferred_sum)) * sizeof(deferred_sum));
}

inline void add_now(const deferred_sum &sum) {
  if (sum.place & 1)
    __atomic_fetch_add(reinterpret_cast<u64 *>(sum.place - 1), sum.amount, __ATOMIC_RELAXED);
  else
    __atomic_fetch_add(reinterpret_cast<u32 *>(sum.place), sum.amount, __ATOMIC_RELAXED);
}

using sum_bits = std::array<u64, deferred_sum_count / 64>;

inline void start_sums(pack &p, sum_bits &in_use) {
  if (!p.plan.defers_sums) return;
  in_use = {};
  p.sums_in_use = in_use.data();
}

/// A sum that needs the entry of another makes that one first.
inline void add_later(pack &p, void *address, u64 amount, u32 bytes) {
  const u64 index = reinterpret_cast<u64>(address) / bytes % deferred_sum_count;
  const u64 place = reinterpret_cast<u64>(address) + (bytes == 8), bit = u64{1} << index % 64;
  deferred_sum &sum = deferred_sums(p)[index];
  if (u64 &in_use = p.sums_in_use[index / 64]; !(in_use & bit)) {
    in_use |= bit;
  } else if (sum.place == place) {
    sum.amount += amount;
    return;
  } else {
    add_now(sum);
  }
  sum = {place, amount};
}

/// Gives the outcome of the thread's share.
inline u32 finish(const pack &p) {
  if (p.plan.defers_sums)
#pragma clang loop unroll(disable) vectorize(disable)
    for (u64 word = 0; word < sum_bits().size(); ++word)
      for (u64 bits = p.sums_in_use[word]; bits != 0; bits &= bits - 1)
        add_now(deferred_sums(p)[64 * word + __builtin_ctzll(bits)]);
  return p.outcome;
}

} // namespace spoke::compiler::host
