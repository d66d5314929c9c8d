// Runs a kernel with reductions as one kernel.
//
// Work-items gather partial results privately, and each work-group leaves their combination in
// scratch memory. The last work-group to do so combines those, always in the same order.
#pragma once

#include <spoke/divide_up.hpp>
#include <sycl/detail/launch.hpp>
#include <sycl/detail/reduction_variable.hpp>
#include <sycl/device.hpp>
#include <sycl/nd_item.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace sycl::detail {

using spoke::divide_up;

constexpr std::size_t lesser(std::size_t x, std::size_t y) { return y < x ? y : x; }

/// Unlike std::tuple, this is trivially copyable when its members are.
template <std::size_t Index, typename T> struct pack_member {
  T value;
};
template <typename Indices, typename... Ts> struct indexed_pack;
template <std::size_t... Index, typename... Ts>
struct indexed_pack<std::index_sequence<Index...>, Ts...> : pack_member<Index, Ts>... {};
template <typename... Ts> using pack = indexed_pack<std::index_sequence_for<Ts...>, Ts...>;

template <std::size_t Index, typename T> const T &member(const pack_member<Index, T> &holder) {
  return holder.value;
}

template <typename Function, typename... Variables> struct reduction_job {
  Function function;
  pack<Variables...> variables;
  scratch_slot scratch;
};

/// The scratch memory: counters of the work-groups that have arrived, then a row for each group.
/// With many groups, the rows are first combined in batches, while later groups still run.
template <typename... Accumulators> struct reduction_scratch {
  static constexpr std::size_t counters = scratch_slot::zeroed_bytes / sizeof(std::uint32_t);
  static constexpr std::size_t most_batches = counters - 1;
  static constexpr std::size_t most_rows_at_once = 4096;

  static constexpr std::size_t alignment = [] {
    std::size_t widest = 1;
    ((widest = widest < alignof(typename Accumulators::partial)
                   ? alignof(typename Accumulators::partial)
                   : widest),
     ...);
    return widest;
  }();
  template <typename Accumulator>
  static constexpr std::size_t part_bytes =
      divide_up(Accumulator::group_bytes, alignment) * alignment;
  static constexpr std::size_t row_bytes = (part_bytes<Accumulators> + ...);

  /// Room to align the rows further than the memory is.
  static constexpr std::size_t slack = alignment > scratch_slot::alignment ? alignment : 0;

  static scratch_slot for_groups(std::size_t groups) {
    return {nullptr, scratch_slot::zeroed_bytes + slack + (groups + most_batches) * row_bytes};
  }

  /// Every work-item calls this, once it has run the user's function.
  template <typename Group> static void combine(Group g, void *memory, Accumulators &...partials) {
    std::byte *rows = static_cast<std::byte *>(memory) + scratch_slot::zeroed_bytes;
    if constexpr (slack != 0) rows += -reinterpret_cast<std::uintptr_t>(rows) % alignment;
    std::size_t row = g.get_group_linear_id(), row_count = g.get_group_linear_range();
    for (;;) {
      (partials.reduce_over(g), ...);
      if (row_count == 1) break;

      std::size_t batch = 0, batches = 1, first = 0, members = row_count;
      std::uint32_t *counter = static_cast<std::uint32_t *>(memory) + most_batches;
      if (row_count > most_rows_at_once) {
        const std::size_t batch_rows = divide_up(row_count, most_batches);
        batch = row / batch_rows, batches = most_batches, first = batch * batch_rows;
        members = lesser(batch_rows, row_count - first);
        counter = static_cast<std::uint32_t *>(memory) + batch;
      }

      bool is_last = false;
      if (g.leader()) {
        std::byte *place = rows + row * row_bytes;
        ((partials.store(place), place += part_bytes<Accumulators>), ...);
        is_last = arrive(counter, members);
      }
      if (!collectives::broadcast(g, is_last, 0)) return;

      (partials.clear(), ...);
      for (std::size_t i = g.get_local_linear_id(); i < members; i += g.get_local_linear_range()) {
        const std::byte *place = rows + (first + i) * row_bytes;
        ((partials.absorb_stored(place), place += part_bytes<Accumulators>), ...);
      }
      rows += row_count * row_bytes, row = batch, row_count = batches;
    }
    (partials.finish(g), ...);
  }

private:
  static_assert(most_rows_at_once >= most_batches * most_batches, "no batch may be empty");

  /// Whether the caller is the last of `members`. That one leaves the counter at zero.
  static bool arrive(std::uint32_t *counter, std::size_t members) {
    constexpr memory_scope scope = memory_scope::device;
    if (atomics::fetch_add(counter, 1u, memory_order::release, scope) != members - 1) return false;
    atomics::fence(memory_order::acquire, scope);
    *counter = 0;
    return true;
  }
};

template <typename Variable> using accumulator_for = typename Variable::accumulator;
template <typename... Variables>
using scratch_for = reduction_scratch<accumulator_for<Variables>...>;

template <typename Variable> using reducer_for = typename Variable::reducer_type;

/// Calls `body.run` with a reducer for each variable, and then combines what they gathered.
template <int Dimensions, typename Body, typename Indices, typename... Variables>
struct reduction_steps;
template <int Dimensions, typename Body, std::size_t... Index, typename... Variables>
struct reduction_steps<Dimensions, Body, std::index_sequence<Index...>, Variables...> {
  static void start(const Body &body) {
    gather(body, accumulator_for<Variables>(detail::member<Index>(body.job.variables),
                                            builder::current<group<Dimensions>>(),
                                            body.job.scratch.data)...);
  }
  static void gather(const Body &body, accumulator_for<Variables> &&...partials) {
    body.run(builder::make<reducer_for<Variables>>(&partials)...);
    scratch_for<Variables...>::combine(builder::current<group<Dimensions>>(), body.job.scratch.data,
                                       partials...);
  }
};

template <int Dimensions, typename Function, typename... Variables> struct nd_range_reduction_body {
  reduction_job<Function, Variables...> job;

  void operator()() const {
    reduction_steps<Dimensions, nd_range_reduction_body, std::index_sequence_for<Variables...>,
                    Variables...>::start(*this);
  }
  void run(reducer_for<Variables> &&...reducers) const {
    detail::call_kernel(job.function, builder::current<nd_item<Dimensions>>(), reducers...);
  }
};

/// Sub-groups take tiles of the range, each a few rows of one item for each lane. On a GPU they
/// take turns, and on a CPU each has one unbroken run of tiles.
template <int Dimensions, typename Function, typename... Variables> struct range_reduction_body {
  /// So many loads are in flight in each lane.
  static constexpr std::uint32_t full_tile_rows = 8;

  reduction_job<Function, Variables...> job;
  range<Dimensions> extent;
  std::uint32_t tile_rows;

  void operator()() const {
    reduction_steps<1, range_reduction_body, std::index_sequence_for<Variables...>,
                    Variables...>::start(*this);
  }

  void run(reducer_for<Variables> &&...reducers) const {
    constexpr int last = Dimensions - 1;
    const std::size_t width = __spoke_at_any_width(__spoke_sub_group_width());
    const std::size_t lane = __spoke_at_any_width(__spoke_lane_id());
    const std::size_t sub_groups = __spoke_at_any_width(__spoke_sub_group_count());
    const std::size_t count = extent.size(), tile = tile_rows * width;
    const std::size_t takers = __spoke_group_count(0) * sub_groups;
    const std::size_t taker =
        __spoke_group_id(0) * sub_groups + __spoke_at_any_width(__spoke_sub_group_id());

    std::size_t begin = taker * tile, end = count, step = takers * tile;
    if (__spoke_items_share_thread()) {
      const std::size_t share = divide_up(count, step) * tile;
      begin = taker * share, end = lesser(begin + share, count), step = tile;
    }

    for (std::size_t base = begin; base < end; base += step) {
      const id<Dimensions> corner = detail::delinearize(base, extent);
      if (tile_rows == full_tile_rows && corner[last] + tile <= extent[last]) {
        for (std::uint32_t row = 0; row < full_tile_rows; ++row) {
          id<Dimensions> index = corner;
          index[last] += row * width + lane;
          detail::call_range_kernel(job.function, index, extent, id<Dimensions>(), reducers...);
        }
      } else {
#ifdef __clang__
#pragma nounroll
#endif
        for (std::size_t first = base; first < lesser(base + tile, count); first += width)
          if (first + lane < count)
            detail::call_range_kernel(job.function, detail::delinearize(first + lane, extent),
                                      extent, id<Dimensions>(), reducers...);
      }
    }
  }
};

template <typename Name, typename Function, typename... Variables> struct reduction_launcher {
  template <int Dimensions>
  static void over(handler &commands, const range<Dimensions> &extent, const Function &function,
                   const Variables &...variables) {
    using body_type = range_reduction_body<Dimensions, Function, Variables...>;
    spoke_kernel_ref &kernel = define_kernel<Name, kernel_kind::nd_range, 1, body_type>();
    const reduction_grid grid =
        plan_reduction(commands, kernel, extent.size(), body_type::full_tile_rows);
    const body_type body{job_for(grid.groups, function, variables...), extent,
                         grid.has_full_tiles ? body_type::full_tile_rows : 1};
    detail::set_kernel(
        commands, kernel,
        detail::shape_of(range<1>(grid.groups * grid.group_size), range<1>(grid.group_size)), &body,
        sizeof(body));
    mark_results(commands, &body, body.job.variables);
  }

  template <int Dimensions>
  static void over(handler &commands, const nd_range<Dimensions> &space, const Function &function,
                   const Variables &...variables) {
    using body_type = nd_range_reduction_body<Dimensions, Function, Variables...>;
    const body_type body{job_for(space.get_group_range().size(), function, variables...)};
    detail::set_kernel(
        commands, define_kernel<Name, kernel_kind::nd_range, Dimensions, body_type>(),
        detail::shape_of(space.get_global_range(), space.get_local_range(), space.get_offset()),
        &body, sizeof(body));
    mark_results(commands, &body, body.job.variables);
  }

private:
  template <std::size_t... Index>
  static void mark_results(handler &commands, const void *body,
                           const indexed_pack<std::index_sequence<Index...>, Variables...> &all) {
    (detail::member<Index>(all).mark(commands, body), ...);
  }

  static reduction_job<Function, Variables...> job_for(std::size_t groups, const Function &function,
                                                       const Variables &...variables) {
    scratch_slot scratch = scratch_for<Variables...>::for_groups(groups);
    return {function, {{variables.with_room(scratch, groups)}...}, scratch};
  }
};

/// Moves the function object, which comes last, to the front.
template <typename Name, typename... Arguments> struct reduction_launch {
  template <typename Space, typename Properties>
  static void over(handler &commands, const Space &space, const Properties &properties,
                   const Arguments &...arguments) {
    split(commands, space, properties,
          pack<const Arguments *...>{{__builtin_addressof(arguments)}...},
          std::make_index_sequence<sizeof...(Arguments) - 1>());
  }

private:
  template <typename Space, typename Properties, typename Pointers, std::size_t... Index>
  static void split(handler &commands, const Space &space, const Properties &properties,
                    const Pointers &arguments, std::index_sequence<Index...>) {
    detail::launch_function<Name>(commands, space, properties,
                                  *detail::member<sizeof...(Index)>(arguments),
                                  *detail::member<Index>(arguments)...);
  }
};

} // namespace sycl::detail
