// A queue, which schedules commands on one device.
#pragma once

#include <sycl/context.hpp>
#include <sycl/detail/source_position.hpp>
#include <sycl/event.hpp>
#include <sycl/handler.hpp>
#include <sycl/queue_properties.hpp>

#include <cstddef>
#include <type_traits>

#define SYCL_KHR_QUEUE_EMPTY_QUERY 1
#define SYCL_KHR_QUEUE_FLUSH 1
#define SYCL_EXT_ONEAPI_QUEUE_EMPTY 1

namespace sycl {

namespace info::queue {
SPOKE_DESCRIPTOR(context, sycl::context, const sycl::queue &)
SPOKE_DESCRIPTOR(device, sycl::device, const sycl::queue &)
} // namespace info::queue

namespace detail {

class queue_impl;

/// A range or an nd_range with the position of the call that it was given to. A function that ends
/// in a parameter pack can have no default argument, so its first parameter has one instead.
template <typename Space> struct located {
  located(const Space &given, SPOKE_CALLER) : space(given), position(where) {}

  template <
      typename Size, typename S = Space,
      std::enable_if_t<
          std::is_same_v<S, range<1>> && std::is_convertible_v<const Size &, std::size_t>, int> = 0>
  located(const Size &size, SPOKE_CALLER) : space(size), position(where) {}
  template <typename S = Space, std::enable_if_t<std::is_same_v<S, range<2>>, int> = 0>
  located(std::size_t size0, std::size_t size1, SPOKE_CALLER)
      : space(size0, size1), position(where) {}
  template <typename S = Space, std::enable_if_t<std::is_same_v<S, range<3>>, int> = 0>
  located(std::size_t size0, std::size_t size1, std::size_t size2, SPOKE_CALLER)
      : space(size0, size1, size2), position(where) {}

  Space space;
  source_position position;
};

/// A command group function, which is called before the function that receives it returns.
struct group_function {
  template <typename T> static group_function of(T &function) noexcept {
    return {__builtin_addressof(function),
            [](void *erased, handler &group) { (*static_cast<T *>(erased))(group); }};
  }

  void *object;
  void (*call)(void *object, handler &group);
};

} // namespace detail

/// The constructors that take a handler are templates so that `{}`, which would fit a handler as
/// well as a property list, means the list.
class SPOKE_VISIBLE queue : public detail::shared_object<queue, detail::queue_impl> {
  using events = detail::event_span;

public:
  explicit queue(const property_list &propList = {}) : queue(device(), propList) {}
  explicit queue(const device &syclDevice, const property_list &propList = {})
      : queue(nullptr, syclDevice, nullptr, propList) {}
  explicit queue(const context &syclContext, const device &syclDevice,
                 const property_list &propList = {})
      : queue(&syclContext, syclDevice, nullptr, propList) {}

  template <int = 0>
  explicit queue(const async_handler &asyncHandler, const property_list &propList = {})
      : queue(nullptr, device(), &asyncHandler, propList) {}
  template <int = 0>
  explicit queue(const device &syclDevice, const async_handler &asyncHandler,
                 const property_list &propList = {})
      : queue(nullptr, syclDevice, &asyncHandler, propList) {}
  template <int = 0>
  explicit queue(const context &syclContext, const device &syclDevice,
                 const async_handler &asyncHandler, const property_list &propList = {})
      : queue(&syclContext, syclDevice, &asyncHandler, propList) {}

  template <typename DeviceSelector, detail::if_device_selector<DeviceSelector> = 0>
  explicit queue(const DeviceSelector &deviceSelector, const property_list &propList = {})
      : queue(device(deviceSelector), propList) {}
  template <typename DeviceSelector, typename Handler,
            detail::if_device_selector<DeviceSelector> = 0,
            std::enable_if_t<std::is_convertible_v<const Handler &, async_handler>, int> = 0>
  explicit queue(const DeviceSelector &deviceSelector, const Handler &asyncHandler,
                 const property_list &propList = {})
      : queue(device(deviceSelector), async_handler(asyncHandler), propList) {}
  template <typename DeviceSelector, detail::if_device_selector<DeviceSelector> = 0>
  explicit queue(const context &syclContext, const DeviceSelector &deviceSelector,
                 const property_list &propList = {})
      : queue(syclContext, select_within(syclContext, deviceSelector), propList) {}
  template <typename DeviceSelector, typename Handler,
            detail::if_device_selector<DeviceSelector> = 0,
            std::enable_if_t<std::is_convertible_v<const Handler &, async_handler>, int> = 0>
  explicit queue(const context &syclContext, const DeviceSelector &deviceSelector,
                 const Handler &asyncHandler, const property_list &propList = {})
      : queue(syclContext, select_within(syclContext, deviceSelector), async_handler(asyncHandler),
              propList) {}

  SPOKE_API backend get_backend() const noexcept;
  SPOKE_API context get_context() const;
  SPOKE_API device get_device() const;
  SPOKE_API bool is_in_order() const;
  SPOKE_DEPRECATED("use get_backend") bool is_host() const {
    return get_backend() == backend::host;
  }

  template <typename Param> typename Param::return_type get_info() const {
    return Param::query(*this);
  }
  template <typename Param> typename Param::return_type get_backend_info() const {
    return Param::query(*this);
  }
  template <typename Property> bool has_property() const noexcept {
    return properties().has_property<Property>();
  }
  template <typename Property> Property get_property() const {
    return properties().get_property<Property>();
  }

  template <typename T> event submit(T cgf, SPOKE_CALLER) {
    return submit_group(detail::group_function::of(cgf), {}, where);
  }
  /// A command never falls back to the secondary queue, which the specification allows.
  template <typename T> event submit(T cgf, const queue & /*secondaryQueue*/, SPOKE_CALLER) {
    return submit_group(detail::group_function::of(cgf), {}, where);
  }

  SPOKE_API void wait();
  SPOKE_API void wait_and_throw();
  SPOKE_API void throw_asynchronous();

  // Kernels

  template <typename KernelName = detail::unnamed_kernel, typename KernelType>
  event single_task(const KernelType &kernelFunc, SPOKE_CALLER) {
    return single_task<KernelName>(events(), kernelFunc, where);
  }
  template <typename KernelName = detail::unnamed_kernel, typename KernelType>
  event single_task(events depEvents, const KernelType &kernelFunc, SPOKE_CALLER) {
    return after(depEvents, where,
                 [&](handler &group) { group.single_task<KernelName>(kernelFunc); });
  }
  template <typename KernelName = detail::unnamed_kernel, typename KernelType, typename Values>
  event single_task(const detail::properties<Values> &props, const KernelType &kernelFunc,
                    SPOKE_CALLER) {
    return single_task<KernelName>(events(), props, kernelFunc, where);
  }
  template <typename KernelName = detail::unnamed_kernel, typename KernelType, typename Values>
  event single_task(events depEvents, const detail::properties<Values> &props,
                    const KernelType &kernelFunc, SPOKE_CALLER) {
    return after(depEvents, where,
                 [&](handler &group) { group.single_task<KernelName>(props, kernelFunc); });
  }

// The pack is any events, maybe a property list, any reductions and the kernel. A pack cannot take
// a braced list.
#define SPOKE_LAUNCHES(space, D)                                                                   \
  template <typename KernelName = detail::unnamed_kernel, int = D, typename... Rest>               \
  event parallel_for(detail::located<space<D>> executionRange, const Rest &...rest) {              \
    return launch<KernelName>(executionRange, {}, rest...);                                        \
  }                                                                                                \
  template <typename KernelName = detail::unnamed_kernel, int = D, typename... Rest>               \
  event parallel_for(detail::located<space<D>> executionRange,                                     \
                     std::initializer_list<event> depEvents, const Rest &...rest) {                \
    return launch<KernelName>(executionRange, depEvents, rest...);                                 \
  }
  SPOKE_LAUNCHES(range, 1)
  SPOKE_LAUNCHES(range, 2)
  SPOKE_LAUNCHES(range, 3)
  SPOKE_LAUNCHES(nd_range, 1)
  SPOKE_LAUNCHES(nd_range, 2)
  SPOKE_LAUNCHES(nd_range, 3)
#undef SPOKE_LAUNCHES

  // Unified shared memory

  SPOKE_API event memcpy(void *dest, const void *src, std::size_t numBytes, events depEvents = {},
                         SPOKE_CALLER);
  template <typename T>
  event copy(const T *src, T *dest, std::size_t count, events depEvents = {}, SPOKE_CALLER) {
    return memcpy(dest, src, count * sizeof(T), depEvents, where);
  }
  SPOKE_API event memset(void *ptr, int value, std::size_t numBytes, events depEvents = {},
                         SPOKE_CALLER);
  template <typename T>
  event fill(void *ptr, const T &pattern, std::size_t count, events depEvents = {}, SPOKE_CALLER) {
    return after(depEvents, where, [&](handler &group) { group.fill(ptr, pattern, count); });
  }
  SPOKE_API event prefetch(const void *ptr, std::size_t numBytes, events depEvents = {},
                           SPOKE_CALLER);
  SPOKE_API event mem_advise(const void *ptr, std::size_t numBytes, int advice,
                             events depEvents = {}, SPOKE_CALLER);

  // Placeholder accessors

  template <SPOKE_ACCESSOR_PARAMETERS(Src), typename Destination>
  event copy(SPOKE_ACCESSOR(Src) src, Destination dest, SPOKE_CALLER) {
    return after({}, where, [&](handler &group) { group.copy(src, dest); });
  }
  template <typename SrcT, SPOKE_ACCESSOR_PARAMETERS(Dest)>
  event copy(const SrcT *src, SPOKE_ACCESSOR(Dest) dest, SPOKE_CALLER) {
    return after({}, where, [&](handler &group) { group.copy(src, dest); });
  }
  template <typename SrcT, SPOKE_ACCESSOR_PARAMETERS(Dest)>
  event copy(std::shared_ptr<SrcT> src, SPOKE_ACCESSOR(Dest) dest, SPOKE_CALLER) {
    return after({}, where, [&](handler &group) { group.copy(src, dest); });
  }
  template <SPOKE_ACCESSOR_PARAMETERS(Dest)>
  event fill(SPOKE_ACCESSOR(Dest) dest, const std::remove_cv_t<DestT> &src, SPOKE_CALLER) {
    return after({}, where, [&](handler &group) { group.fill(dest, src); });
  }
  template <SPOKE_ACCESSOR_PARAMETERS(Data)>
  event update_host(SPOKE_ACCESSOR(Data) acc, SPOKE_CALLER) {
    return after({}, where, [&](handler &group) { group.update_host(acc); });
  }

  // Extensions

  template <typename T, typename Properties, detail::if_host_writes<Properties> = 0>
  event memcpy(detail::device_global<T, Properties> &dest, const void *src,
               std::size_t numBytes = sizeof(T), std::size_t offset = 0, events depEvents = {},
               SPOKE_CALLER) {
    return after(depEvents, where,
                 [&](handler &group) { group.memcpy(dest, src, numBytes, offset); });
  }
  template <typename T, typename Properties, detail::if_host_reads<Properties> = 0>
  event memcpy(void *dest, const detail::device_global<T, Properties> &src,
               std::size_t numBytes = sizeof(T), std::size_t offset = 0, events depEvents = {},
               SPOKE_CALLER) {
    return after(depEvents, where,
                 [&](handler &group) { group.memcpy(dest, src, numBytes, offset); });
  }
  template <typename T, typename Properties, detail::if_host_writes<Properties> = 0>
  event copy(const detail::innermost<T> *src, detail::device_global<T, Properties> &dest,
             std::size_t count = detail::innermost_count<T>, std::size_t startIndex = 0,
             events depEvents = {}, SPOKE_CALLER) {
    return memcpy(dest, src, detail::bytes_of<detail::innermost<T>>(count),
                  detail::bytes_of<detail::innermost<T>>(startIndex), depEvents, where);
  }
  template <typename T, typename Properties, detail::if_host_reads<Properties> = 0>
  event copy(const detail::device_global<T, Properties> &src, detail::innermost<T> *dest,
             std::size_t count = detail::innermost_count<T>, std::size_t startIndex = 0,
             events depEvents = {}, SPOKE_CALLER) {
    return memcpy(dest, src, detail::bytes_of<detail::innermost<T>>(count),
                  detail::bytes_of<detail::innermost<T>>(startIndex), depEvents, where);
  }
  SPOKE_FORBIDDEN_GLOBAL_COPIES

  SPOKE_API event ext_oneapi_memcpy2d(void *dest, std::size_t destPitch, const void *src,
                                      std::size_t srcPitch, std::size_t width, std::size_t height,
                                      events depEvents = {}, SPOKE_CALLER);
  template <typename T>
  event ext_oneapi_copy2d(const T *src, std::size_t srcPitch, T *dest, std::size_t destPitch,
                          std::size_t width, std::size_t height, events depEvents = {},
                          SPOKE_CALLER) {
    return after(depEvents, where, [&](handler &group) {
      group.ext_oneapi_copy2d(src, srcPitch, dest, destPitch, width, height);
    });
  }
  SPOKE_API event ext_oneapi_memset2d(void *dest, std::size_t destPitch, int value,
                                      std::size_t width, std::size_t height, events depEvents = {},
                                      SPOKE_CALLER);
  template <typename T>
  event ext_oneapi_fill2d(void *dest, std::size_t destPitch, const T &pattern, std::size_t width,
                          std::size_t height, events depEvents = {}, SPOKE_CALLER) {
    return after(depEvents, where, [&](handler &group) {
      group.ext_oneapi_fill2d(dest, destPitch, pattern, width, height);
    });
  }

  SPOKE_API event ext_oneapi_submit_barrier(SPOKE_CALLER);
  SPOKE_API event ext_oneapi_submit_barrier(events waitList, SPOKE_CALLER);

  SPOKE_API event ext_oneapi_graph(const detail::executable_graph &graph, events depEvents = {},
                                   SPOKE_CALLER);
  SPOKE_API ext::oneapi::experimental::queue_state ext_oneapi_get_state() const;
  /// The graph that it records to. Throws errc::invalid if there is none.
  SPOKE_API detail::modifiable_graph ext_oneapi_get_graph() const;

  /// Whether every command submitted so far is complete.
  SPOKE_API bool khr_empty() const;
  bool ext_oneapi_empty() const { return khr_empty(); }

  /// Commands start with no further call, so there is nothing to flush.
  void khr_flush() const {}

private:
  friend struct detail::object_access;
  explicit queue(std::shared_ptr<detail::queue_impl> impl) noexcept
      : shared_object(std::move(impl)) {}
  SPOKE_API queue(const context *syclContext, const device &syclDevice,
                  const async_handler *asyncHandler, const property_list &propList);

  /// If the selector refuses all of the context, its choice elsewhere makes the constructor throw.
  template <typename Selector>
  static device select_within(const context &syclContext, const Selector &selector) {
    const std::vector<device> members = syclContext.get_devices();
    const device *best = nullptr;
    int best_score = -1;
    for (const device &member : members) {
      if (const int score = selector(member); score > best_score) {
        best = &member;
        best_score = score;
      }
    }
    return best ? *best : device(selector);
  }

  SPOKE_API const property_list &properties() const noexcept;

  SPOKE_API event submit_group(detail::group_function function, events depEvents,
                               detail::source_position where);

  template <typename T> event after(events depEvents, detail::source_position where, T cgf) {
    return submit_group(detail::group_function::of(cgf), depEvents, where);
  }

  template <typename KernelName, typename Space, typename First, typename... Rest>
  event launch(const detail::located<Space> &range, events depEvents, const First &first,
               const Rest &...rest) {
    if constexpr (std::is_same_v<First, event> || std::is_same_v<First, std::vector<event>>)
      return launch<KernelName>(range, first, rest...);
    else
      return after(depEvents, range.position, [&](handler &group) {
        group.parallel_for<KernelName>(range.space, first, rest...);
      });
  }
};

} // namespace sycl

template <> struct std::hash<sycl::queue> : sycl::detail::hash_by_impl<sycl::queue> {};
