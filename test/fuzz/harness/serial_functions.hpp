// SYCL's group functions, atomics and built-in functions, as far as random kernels use them.
#pragma once

#include "serial.hpp"

#include <limits>

namespace serial {

template <typename T> T min(T a, T b) { return b < a ? b : a; }
template <typename T> T max(T a, T b) { return a < b ? b : a; }
template <typename T> T popcount(T a) { return std::popcount(a); }
template <typename T> T clz(T a) { return std::countl_zero(a); }
template <typename T> T ctz(T a) { return std::countr_zero(a); }
template <typename T> T rotate(T a, T by) { return std::rotl(a, int(by % (8 * sizeof(T)))); }
template <typename T> T mul_hi(T a, T b) { return T(u128(a) * u128(b) >> 8 * sizeof(T)); }
template <typename T> T saturate(i128 a) {
  return T(std::clamp<i128>(a, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}
template <typename T> T add_sat(T a, T b) { return saturate<T>(i128(a) + b); }
template <typename T> T sub_sat(T a, T b) { return saturate<T>(i128(a) - b); }
template <typename T> T fmin(T a, T b) { return min(a, b); }
template <typename T> T fmax(T a, T b) { return max(a, b); }
template <typename T> T fabs(T a) { return __builtin_fabs(a); }
template <typename T> T floor(T a) { return __builtin_floor(a); }
template <typename T> T ceil(T a) { return __builtin_ceil(a); }
template <typename T> T trunc(T a) { return __builtin_trunc(a); }

#define SPOKE_OPERATION(name, neutral, result)                                                     \
  template <typename T> struct name {                                                              \
    static constexpr T identity = neutral;                                                         \
    T operator()(T a, T b) const { return T(result); }                                             \
  };
SPOKE_OPERATION(plus, 0, a + b)
SPOKE_OPERATION(bit_or, 0, a | b)
SPOKE_OPERATION(bit_xor, 0, a ^ b)
SPOKE_OPERATION(bit_and, T(-1), (a & b))
SPOKE_OPERATION(minimum, std::numeric_limits<T>::max(), min(a, b))
SPOKE_OPERATION(maximum, std::numeric_limits<T>::lowest(), max(a, b))
#undef SPOKE_OPERATION

/// The values that a team's members hold.
template <typename T> class gathered {
public:
  gathered(member caller, T own) {
    static_assert(sizeof(T) <= sizeof(u64));
    u64 bits = 0;
    std::memcpy(&bits, &own, sizeof own);
    offers_ = meet(caller.members, bits);
  }
  T operator[](u32 place) const {
    T value;
    std::memcpy(&value, offers_ + place, sizeof value);
    return value;
  }
  template <typename Operation> T combine_first(u32 count, Operation operation) const {
    T result = Operation::identity;
    for (u32 place = 0; place < count; ++place) result = operation(result, (*this)[place]);
    return result;
  }

private:
  const u64 *offers_;
};

inline void group_barrier(member g) { meet(g.members, 0); }

/// SYCL leaves the result open where there is no such member, and kernels do not use it then.
template <typename T> T select_from_group(member g, T x, u32 place) {
  const gathered<T> all(g, x);
  return place < g.members.size ? all[place] : x;
}
template <typename T> T group_broadcast(member g, T x, u32 place = 0) {
  return select_from_group(g, x, place);
}
template <typename T> T shift_group_left(member g, T x, u32 by) {
  return select_from_group(g, x, g.place + by);
}
template <typename T> T shift_group_right(member g, T x, u32 by) {
  return select_from_group(g, x, g.place - by);
}
template <typename T> T permute_group_by_xor(member g, T x, u32 mask) {
  return select_from_group(g, x, g.place ^ mask);
}

template <typename T, typename Operation> T reduce_over_group(member g, T x, Operation operation) {
  return gathered(g, x).combine_first(g.members.size, operation);
}
template <typename T, typename Operation>
T inclusive_scan_over_group(member g, T x, Operation operation) {
  return gathered(g, x).combine_first(g.place + 1, operation);
}
template <typename T, typename Operation>
T exclusive_scan_over_group(member g, T x, Operation operation) {
  return gathered(g, x).combine_first(g.place, operation);
}
template <typename T, typename Operation>
T joint_reduce(member g, const T *first, const T *last, T result, Operation operation) {
  group_barrier(g);
  while (first != last) result = operation(result, *first++);
  return result;
}
inline bool any_of_group(member g, bool x) { return reduce_over_group(g, u32{x}, bit_or<u32>()); }
inline bool none_of_group(member g, bool x) { return !any_of_group(g, x); }
inline bool all_of_group(member g, bool x) { return !any_of_group(g, !x); }

enum class memory_order { relaxed, acq_rel };
enum class memory_scope { work_group, device };

template <typename T, memory_order, memory_scope> class atomic_ref {
public:
  explicit atomic_ref(T &target) : target_(target) {}
  T load() const { return target_; }
  void store(T x) const { target_ = x; }
  T exchange(T x) const {
    const T before = target_;
    target_ = x;
    return before;
  }
  bool compare_exchange_strong(T &expected, T x) const {
    const bool matches = target_ == expected;
    expected = exchange(matches ? x : target_);
    return matches;
  }
  T fetch_add(T x) const { return exchange(target_ + x); }
  T fetch_sub(T x) const { return exchange(target_ - x); }
  T fetch_and(T x) const { return exchange(target_ & x); }
  T fetch_or(T x) const { return exchange(target_ | x); }
  T fetch_xor(T x) const { return exchange(target_ ^ x); }
  T fetch_min(T x) const { return exchange(min(target_, x)); }
  T fetch_max(T x) const { return exchange(max(target_, x)); }

private:
  T &target_;
};

} // namespace serial
