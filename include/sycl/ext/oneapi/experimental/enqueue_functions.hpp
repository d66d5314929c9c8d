// Free functions that submit a command to a queue, or make it a handler's, and give no event.
#pragma once

#include <sycl/ext/oneapi/kernel_properties/properties.hpp>
#include <sycl/queue.hpp>

#include <cstddef>
#include <type_traits>

#define SYCL_EXT_ONEAPI_ENQUEUE_FUNCTIONS 1

namespace sycl {
namespace detail {

/// A parameter that takes a queue or a handler.
class command_target {
public:
  command_target(const queue &target, SPOKE_CALLER) noexcept : queue_(&target), where_(where) {}
  command_target(handler &target) noexcept : handler_(&target) {}

  template <typename Function> void run(const Function &command_group) const {
    if (handler_)
      command_group(*handler_);
    else // Submitting changes nothing in the queue object itself, which is a handle.
      const_cast<queue *>(queue_)->submit(command_group, where_);
  }

  /// `rest` is the reductions of a function object, or the arguments of a sycl::kernel.
  template <typename Name, typename Space, typename Properties, typename Kernel, typename... Rest>
  void run_kernel(const Space &space, const Properties &properties, const Kernel &body,
                  const Rest &...rest) const {
    run([&](handler &group) {
      if constexpr (std::is_same_v<Kernel, kernel>) {
        group.set_args(rest...);
        property_launch<Name>::over(group, space, properties, body);
      } else {
        detail::launch_function<Name>(group, space, properties, body, rest...);
      }
    });
  }

private:
  const queue *queue_ = nullptr;
  handler *handler_ = nullptr;
  source_position where_;
};

template <typename T> inline constexpr bool is_launch_range = false;
template <int Dimensions> inline constexpr bool is_launch_range<range<Dimensions>> = true;
template <int Dimensions> inline constexpr bool is_launch_range<nd_range<Dimensions>> = true;

struct launch_config_access {
  template <typename Name, typename Config, typename... KernelAndRest>
  static void run(const command_target &target, const Config &config,
                  const KernelAndRest &...rest) {
    target.run_kernel<Name>(config.range_, config.properties_, rest...);
  }
};

} // namespace detail

namespace ext::oneapi::experimental {

template <typename Range, typename Properties = empty_properties_t> class launch_config {
  static_assert(sycl::detail::is_launch_range<Range> && is_property_list_v<Properties>,
                "a launch_config holds a range or an nd_range, and a property list");

public:
  launch_config(Range space, Properties list = {}) : range_(space), properties_(list) {}

private:
  friend struct sycl::detail::launch_config_access;

  Range range_;
  Properties properties_;
};

// Command groups. No property of a submission has an effect.

template <typename CommandGroupFunc>
event submit_with_event(queue q, CommandGroupFunc &&cgf, SPOKE_CALLER) {
  return q.submit([&](handler &group) { cgf(group); }, where);
}
template <typename CommandGroupFunc, typename Values>
event submit_with_event(queue q, const properties<Values> &, CommandGroupFunc &&cgf, SPOKE_CALLER) {
  return q.submit([&](handler &group) { cgf(group); }, where);
}
template <typename CommandGroupFunc> void submit(queue q, CommandGroupFunc &&cgf, SPOKE_CALLER) {
  q.submit([&](handler &group) { cgf(group); }, where);
}
template <typename CommandGroupFunc, typename Values>
void submit(queue q, const properties<Values> &, CommandGroupFunc &&cgf, SPOKE_CALLER) {
  q.submit([&](handler &group) { cgf(group); }, where);
}

// Kernels. A function object may be followed by reductions, and a sycl::kernel by its arguments.

template <typename KernelName = sycl::detail::unnamed_kernel, typename KernelType, typename... Args>
void single_task(sycl::detail::command_target target, const KernelType &k, const Args &...args) {
  static_assert(sizeof...(Args) == 0 || std::is_same_v<KernelType, kernel>,
                "a single task has no reductions, and only a sycl::kernel takes arguments");
  target.run_kernel<KernelName>(sycl::detail::one_item(), sycl::detail::no_properties(), k,
                                args...);
}

#define SPOKE_FREE_LAUNCHES(name, space)                                                           \
  template <typename KernelName = sycl::detail::unnamed_kernel, int Dimensions,                    \
            typename KernelType, typename... Rest>                                                 \
  void name(sycl::detail::command_target target, space<Dimensions> r, const KernelType &k,         \
            const Rest &...rest) {                                                                 \
    target.run_kernel<KernelName>(r, sycl::detail::no_properties(), k, rest...);                   \
  }                                                                                                \
  template <typename KernelName = sycl::detail::unnamed_kernel, int Dimensions,                    \
            typename Properties, typename KernelType, typename... Rest>                            \
  void name(sycl::detail::command_target target,                                                   \
            const launch_config<space<Dimensions>, Properties> &c, const KernelType &k,            \
            const Rest &...rest) {                                                                 \
    sycl::detail::launch_config_access::run<KernelName>(target, c, k, rest...);                    \
  }
SPOKE_FREE_LAUNCHES(parallel_for, range)
SPOKE_FREE_LAUNCHES(nd_launch, nd_range)
#undef SPOKE_FREE_LAUNCHES

template <typename KernelName = sycl::detail::unnamed_kernel, typename KernelType, typename... Rest>
void parallel_for(sycl::detail::command_target target, std::size_t count, const KernelType &k,
                  const Rest &...rest) {
  target.run_kernel<KernelName>(range<1>(count), sycl::detail::no_properties(), k, rest...);
}

// Other commands

inline void memcpy(sycl::detail::command_target target, void *dest, const void *src,
                   std::size_t numBytes) {
  target.run([&](handler &group) { group.memcpy(dest, src, numBytes); });
}
template <typename T>
void copy(sycl::detail::command_target target, const T *src, T *dest, std::size_t count) {
  target.run([&](handler &group) { group.copy(src, dest, count); });
}
inline void memset(sycl::detail::command_target target, void *ptr, int value,
                   std::size_t numBytes) {
  target.run([&](handler &group) { group.memset(ptr, value, numBytes); });
}
template <typename T>
void fill(sycl::detail::command_target target, T *ptr, const T &pattern, std::size_t count) {
  target.run([&](handler &group) { group.fill(ptr, pattern, count); });
}
inline void prefetch(sycl::detail::command_target target, const void *ptr, std::size_t numBytes) {
  target.run([&](handler &group) { group.prefetch(ptr, numBytes); });
}
inline void mem_advise(sycl::detail::command_target target, const void *ptr, std::size_t numBytes,
                       int advice) {
  target.run([&](handler &group) { group.mem_advise(ptr, numBytes, advice); });
}

inline void barrier(sycl::detail::command_target target) {
  target.run([](handler &group) { group.ext_oneapi_barrier(); });
}
inline void partial_barrier(sycl::detail::command_target target, sycl::detail::event_span events) {
  target.run([&](handler &group) { group.ext_oneapi_barrier(events); });
}

template <typename T> void host_task(sycl::detail::command_target target, T &&hostTaskCallable) {
  target.run([&](handler &group) { group.host_task(static_cast<T &&>(hostTaskCallable)); });
}

inline void execute_graph(sycl::detail::command_target target,
                          const command_graph<graph_state::executable> &graph) {
  target.run([&](handler &group) { group.ext_oneapi_graph(graph); });
}

} // namespace ext::oneapi::experimental
} // namespace sycl
