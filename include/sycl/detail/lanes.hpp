// Exchanges of values among the lanes of a sub-group, for any trivially copyable type.
#pragma once

#include <spoke/intrinsics.hpp>
#include <sycl/functional.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace sycl::detail::collectives {

/// The lanes that work together, numbered from 0 by their *index*. This set is the whole sub-group,
/// and each non-uniform group has one with the same members.
struct all_lanes {
  /// No index reaches this power of two. It is the same for all sets at one call, so a loop that it
  /// bounds keeps their lanes together.
  static std::uint32_t width() noexcept { return __spoke_sub_group_width(); }
  static std::uint32_t size() noexcept { return __spoke_sub_group_size(); }
  /// A bit for each lane of the set, and for none of the sub-group's others.
  static std::uint64_t mask() noexcept { return ~std::uint64_t{0}; }
  static std::uint32_t own_index() noexcept { return __spoke_lane_id(); }
  /// An index that is not in the set gives any lane.
  static std::uint32_t lane_at(std::uint32_t index) noexcept { return index; }
};

/// A word whose lowest `count` bits are set.
constexpr std::uint64_t low_bits(std::size_t count) noexcept {
  return count < 64 ? (std::uint64_t{1} << count) - 1 : ~std::uint64_t{0};
}

template <typename T, std::size_t... Word>
T shuffle_words(T value, std::uint32_t lane, std::index_sequence<Word...>) {
  std::uint32_t words[sizeof...(Word)] = {};
  __builtin_memcpy(words, __builtin_addressof(value), sizeof(T));
  const std::uint32_t received[] = {__spoke_shuffle(words[Word], lane)...};
  __builtin_memcpy(static_cast<void *>(__builtin_addressof(value)), received, sizeof(T));
  return value;
}

/// The `value` of the lane with this `index`. One that does not exist gives any bytes.
template <typename Lanes, typename T> T shuffle(Lanes lanes, const T &value, std::uint32_t index) {
  return collectives::shuffle_words(value, lanes.lane_at(index),
                                    std::make_index_sequence<(sizeof(T) + 3) / 4>());
}

/// Whether some GPUs combine a whole sub-group's values in one instruction.
template <typename T, typename Operation> constexpr bool suits_special_unit() {
  constexpr operation kind = operation_v<Operation>;
  if constexpr (std::is_integral_v<T> && sizeof(T) == 4 && kind != operation::multiplies &&
                has_identity<T>(kind))
    return std::is_same_v<std::decay_t<std::invoke_result_t<const Operation &, T, T>>, T>;
  return false;
}

constexpr spoke::lane_function lane_function_for(operation kind, bool is_signed) {
  using function = spoke::lane_function;
  switch (kind) {
  case operation::minimum: return is_signed ? function::signed_minimum : function::unsigned_minimum;
  case operation::maximum: return is_signed ? function::signed_maximum : function::unsigned_maximum;
  case operation::bit_and: return function::bit_and;
  case operation::bit_or: return function::bit_or;
  case operation::bit_xor: return function::bit_xor;
  default: return function::sum;
  }
}

/// The first lane gets the combination of the first `count` lanes.
template <typename Lanes, typename T, typename Operation>
T reduce_lanes(Lanes lanes, T value, const Operation &combine, std::uint32_t count) {
  const std::uint32_t index = lanes.own_index(), from_here = index < count ? count - index : 0;
  if constexpr (std::is_same_v<Lanes, all_lanes> && suits_special_unit<T, Operation>())
    if (__spoke_has_special_units()) {
      constexpr operation kind = operation_v<Operation>;
      constexpr auto function = static_cast<unsigned>(lane_function_for(kind, std::is_signed_v<T>));
      return __spoke_reduce_lanes(index < count ? value : identity_of<T>(kind), function);
    }
  for (std::uint32_t distance = lanes.width() / 2; distance > 0; distance /= 2) {
    // For the lanes that still matter, that is `index + distance`.
    const T other = collectives::shuffle(lanes, value, index ^ distance);
    if (distance < from_here) value = combine(value, other);
  }
  return value;
}

template <typename Lanes, typename T, typename Operation>
T scan_lanes(Lanes lanes, T value, const Operation &combine) {
  const std::uint32_t index = lanes.own_index();
  for (std::uint32_t distance = 1; distance < lanes.width(); distance *= 2) {
    const T other = collectives::shuffle(lanes, value, index - distance);
    if (index >= distance) value = combine(other, value);
  }
  return value;
}

} // namespace sycl::detail::collectives
