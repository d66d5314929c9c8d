// Broadcasts, reductions and scans over a group, for any trivially copyable type.
//
// None needs an identity. Those of a work-group pass values through scratch memory, and release it
// so that the next one may use it at once.
#pragma once

#include <sycl/detail/lanes.hpp>
#include <sycl/functional.hpp>
#include <sycl/group.hpp>

#include <cstddef>
#include <cstdint>

namespace sycl::detail::collectives {

/// The set of lanes of a sub-group, or of a part of one.
inline all_lanes lanes_of(const sub_group &) noexcept { return {}; }
template <typename Group> auto lanes_of(const Group &g) noexcept { return g.lanes_; }

template <typename T> T *slots() {
  constexpr std::size_t scratch_alignment = 128;
  if constexpr (alignof(T) <= scratch_alignment) {
    return static_cast<T *>(__spoke_own_scratch(sizeof(T)));
  } else {
    // There are at least two slots, which then leave room to start further on.
    auto *start = static_cast<char *>(__spoke_own_scratch(sizeof(T) + alignof(T) / 2));
    return reinterpret_cast<T *>(start + -reinterpret_cast<std::uintptr_t>(start) % alignof(T));
  }
}

/// Whether the scratch memory has a slot for each work-item, and not only for each sub-group.
inline bool has_item_slots() {
  return __spoke_items_share_thread() || __spoke_sub_group_width() == 1;
}

template <typename T> T read_and_release(const T *slot, const T &result) {
  const T value = result;
  __spoke_release_scratch(slot);
  return value;
}

template <typename T>
using word_of = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

/// Whether it is the sum, the least or the greatest of whole words over a work-group.
template <typename Group, typename T, typename Operation> constexpr bool is_plain() {
  constexpr operation kind = operation_v<Operation>;
  if constexpr (!is_sub_group<Group> && std::is_arithmetic_v<T> &&
                (sizeof(T) == 4 || sizeof(T) == 8) &&
                (kind == operation::plus || kind == operation::minimum ||
                 kind == operation::maximum))
    return std::is_same_v<std::decay_t<std::invoke_result_t<const Operation &, T, T>>, T>;
  return false;
}

/// `way` is a reduction or a scan. Numbers are compared as unsigned ones that have the same order,
/// since OpenCL's `min` and `max` of reals are undefined for infinities.
template <typename Operation, typename T> T combine_by_driver(T value, spoke::group_function way) {
  using word = word_of<T>;
  constexpr operation kind = operation_v<Operation>;
  constexpr bool is_real = std::is_floating_point_v<T>;
  const auto bits = __builtin_bit_cast(word, value);
  if constexpr (kind == operation::plus) {
    return __builtin_bit_cast(T, static_cast<word>(__spoke_combine_in_group(
                                     bits, sizeof(T), is_real, way + spoke::group_sum)));
  } else {
    constexpr word all = ~word{0}, sign = std::is_signed_v<T> ? ~(all >> 1) : 0;
    word rank = bits ^ (is_real && bits & sign ? all : sign);
    rank = static_cast<word>(__spoke_combine_in_group(
        rank, sizeof(T), false,
        way + (kind == operation::minimum ? spoke::group_minimum : spoke::group_maximum)));
    return __builtin_bit_cast(T, word(rank ^ (is_real && !(rank & sign) ? all : sign)));
  }
}

template <typename Group, typename T> T broadcast(Group g, const T &value, std::size_t source) {
  if constexpr (is_sub_group<Group>) {
    return collectives::shuffle(collectives::lanes_of(g), value, source);
  } else {
    // A CPU's driver makes a scatter of one item's store, and adds up vectors much faster.
    if constexpr (is_plain<Group, T, plus<>>())
      if (__spoke_items_share_thread() && __spoke_has_group_functions()) {
        const auto own =
            g.get_local_linear_id() == source ? __builtin_bit_cast(word_of<T>, value) : 0;
        return __builtin_bit_cast(
            T, collectives::combine_by_driver<plus<>>(own, spoke::group_reduction));
      }
    T *const slot = slots<T>();
    if (g.get_local_linear_id() == source) *slot = value;
    __spoke_work_group_barrier();
    return collectives::read_and_release(slot, *slot);
  }
}

template <typename T, typename Operation>
T reduce_serially(const T *values, std::uint32_t count, const Operation &combine) {
  T total = values[0];
  for (std::uint32_t i = 1; i < count; ++i) total = combine(total, values[i]);
  return total;
}

inline constexpr std::uint32_t few_slots = 8;

/// The same for the few slots of a GPU's sub-groups. Numbers are loaded `few_slots` at a time,
/// whether or not they count, which takes no branch.
template <typename T, typename Operation>
T reduce_few(const T *values, std::uint32_t count, const Operation &combine) {
  if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
    T loaded[few_slots];
    __builtin_memcpy(loaded, values, sizeof loaded);
    T total = loaded[0];
    for (std::uint32_t i = 1; i < few_slots; ++i)
      if (i < count) total = combine(total, loaded[i]);
#ifdef __clang__
#pragma nounroll
#endif
    for (std::uint32_t i = few_slots; i < count; ++i) total = combine(total, values[i]);
    return total;
  } else {
    return collectives::reduce_serially(values, count, combine);
  }
}

/// Each sub-group does this for itself, and all get the same bits. Their lanes share many slots
/// only if every sub-group has a lane for each.
template <typename T, typename Operation>
T reduce_sub_groups(const T *slot, std::uint32_t count, const Operation &combine,
                    std::uint32_t group_size) {
  const std::uint32_t width = __spoke_sub_group_width(), lane = __spoke_lane_id();
  if (count <= few_slots || count > width || group_size % width != 0)
    return collectives::reduce_few(slot, count, combine);
  const T own = slot[lane < count ? lane : 0];
  return collectives::shuffle(all_lanes(),
                              collectives::reduce_lanes(all_lanes(), own, combine, count), 0);
}

/// Leaves the result in the first slot. Where items go in order, each goes on from one that has had
/// its turn, so that whole vectors are combined and few values are left.
template <typename T, typename Operation>
void reduce_on_thread(T *slot, std::size_t item, T value, const Operation &combine,
                      std::uint32_t count) {
  constexpr std::uint32_t columns = 32;
  const bool is_chained = __spoke_items_in_order(false);
  if (is_chained && item >= columns) value = combine(slot[item - columns], value);
  slot[item] = value;
  __spoke_work_group_barrier();
  const std::uint32_t left = is_chained && count > columns ? columns : count;
  if (item == 0) slot[0] = collectives::reduce_serially(slot + (count - left), left, combine);
  __spoke_work_group_barrier();
}

/// The combination of the values of the first `count` work-items, of which there is at least one.
template <typename Group, typename T, typename Operation>
T reduce(Group g, T value, const Operation &combine, std::uint32_t count) {
  if constexpr (is_sub_group<Group>) {
    const auto lanes = collectives::lanes_of(g);
    return collectives::shuffle(lanes, collectives::reduce_lanes(lanes, value, combine, count), 0);
  } else {
    T *const slot = slots<T>();
    const std::uint32_t item = g.get_local_linear_id();
    if (!has_item_slots()) {
      const std::uint32_t width = __spoke_sub_group_width(), first = item - __spoke_lane_id();
      value =
          collectives::reduce_lanes(all_lanes(), value, combine, first < count ? count - first : 0);
      if (__spoke_lane_id() == 0) slot[__spoke_sub_group_id()] = value;
      __spoke_work_group_barrier();
      return collectives::read_and_release(
          slot, collectives::reduce_sub_groups(slot, (count + width - 1) / width, combine,
                                               g.get_local_linear_range()));
    }

    if (__spoke_items_share_thread()) {
      collectives::reduce_on_thread(slot, g.get_local_linear_id(), value, combine, count);
    } else {
      slot[g.get_local_linear_id()] = value;
      __spoke_work_group_barrier();
      while (count > 1) {
        const std::uint32_t half = (count + 1) / 2;
        if (item + half < count) slot[item] = combine(slot[item], slot[item + half]);
        __spoke_work_group_barrier();
        count = half;
      }
    }
    return collectives::read_and_release(slot, slot[0]);
  }
}

template <typename Group, typename T, typename Operation>
T reduce(Group g, const T &value, const Operation &combine) {
  if constexpr (is_plain<Group, T, Operation>())
    if (__spoke_has_group_functions())
      return collectives::combine_by_driver<Operation>(value, spoke::group_reduction);
  return collectives::reduce(g, value, combine, g.get_local_linear_range());
}

/// Leaves in each work-item's slot the combination of the values up to its own.
template <typename Group, typename T, typename Operation>
void scan_item_slots(Group g, T *slot, T value, const Operation &combine) {
  const std::size_t item = g.get_local_linear_id(), count = g.get_local_linear_range();
  slot[item] = value;
  __spoke_work_group_barrier();
  if (__spoke_items_share_thread()) {
    if (item == 0) {
      T running = slot[0];
      for (std::size_t i = 1; i < count; ++i) slot[i] = running = combine(running, slot[i]);
    }
    __spoke_work_group_barrier();
    return;
  }
  for (std::size_t distance = 1; distance < count; distance *= 2) {
    if (item >= distance) value = combine(slot[item - distance], value);
    __spoke_work_group_barrier();
    slot[item] = value;
    __spoke_work_group_barrier();
  }
}

/// The sum of the values of the earlier work-items, where they go in order.
template <typename T> T sum_in_turn(T *sum, bool is_leader, T value) {
  using word = word_of<T>;
  if (is_leader) *sum = -T(); // not +0.0, which would change a sum of -0.0
  __spoke_work_group_barrier();
  const auto before = static_cast<word>(__spoke_add_in_turn(
      __builtin_bit_cast(word, value), sum, sizeof(T), std::is_floating_point_v<T>));
  return collectives::read_and_release(sum, __builtin_bit_cast(T, before));
}

/// The combination of the values up to the caller's own, or up to the one before it. In the latter
/// case the first work-item gets any value.
template <bool Inclusive, typename Group, typename T, typename Operation>
T scan(Group g, T value, const Operation &combine) {
  if constexpr (is_sub_group<Group>) {
    const auto lanes = collectives::lanes_of(g);
    value = collectives::scan_lanes(lanes, value, combine);
    return Inclusive ? value : collectives::shuffle(lanes, value, lanes.own_index() - 1);
  } else {
    if constexpr (is_plain<Group, T, Operation>())
      if (__spoke_has_group_functions())
        return collectives::combine_by_driver<Operation>(
            value, Inclusive ? spoke::group_inclusive_scan : spoke::group_exclusive_scan);
    T *const slot = slots<T>();
    if constexpr (is_plain<Group, T, Operation>() && operation_v<Operation> == operation::plus)
      if (__spoke_items_in_order(false)) {
        const T before = collectives::sum_in_turn(slot, g.leader(), value);
        return Inclusive ? combine(before, value) : before;
      }
    if (has_item_slots()) {
      collectives::scan_item_slots(g, slot, value, combine);
      const std::size_t item = g.get_local_linear_id();
      if (Inclusive || item > 0) value = slot[item - !Inclusive];
      return collectives::read_and_release(slot, value);
    }

    const std::uint32_t lane = __spoke_lane_id(), earlier = __spoke_sub_group_id();
    value = collectives::scan_lanes(all_lanes(), value, combine);
    if (lane + 1 == __spoke_sub_group_size()) slot[earlier] = value;
    if constexpr (!Inclusive) value = collectives::shuffle(all_lanes(), value, lane - 1);
    __spoke_work_group_barrier();
    if (earlier > 0) {
      const T before = collectives::reduce_few(slot, earlier, combine);
      value = Inclusive || lane > 0 ? T(combine(before, value)) : before;
    }
    return collectives::read_and_release(slot, value);
  }
}

template <typename Group> bool any(Group g, bool predicate) {
  if constexpr (is_sub_group<Group>) {
    return (__spoke_ballot(predicate) & collectives::lanes_of(g).mask()) != 0;
  } else {
    const auto either = [](std::uint32_t x, std::uint32_t y) { return x | y; };
    return collectives::reduce(g, std::uint32_t{predicate}, either) != 0;
  }
}

} // namespace sycl::detail::collectives
