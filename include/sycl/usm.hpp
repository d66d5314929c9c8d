// Unified shared memory: allocation, release and what a pointer points into.
#pragma once

#include <sycl/context.hpp>
#include <sycl/detail/source_position.hpp>
#include <sycl/queue.hpp>

#include <cstddef>
#include <type_traits>

namespace sycl {

namespace usm {
enum class alloc : char { host, device, shared, unknown };
} // namespace usm

namespace detail {

/// Where memory is allocated. Host memory needs no device.
struct usm_place {
  usm_place(const queue &q) noexcept : of_queue(&q) {}
  usm_place(const context &ctxt) noexcept : in_context(&ctxt) {}
  usm_place(const device &dev, const context &ctxt) noexcept : in_context(&ctxt), on_device(&dev) {}

  std::size_t own_size = sizeof(usm_place); ///< as the program's headers have it
  const queue *of_queue = nullptr;
  const context *in_context = nullptr;
  const device *on_device = nullptr;
};

/// Null if there is not enough memory, if `count` is 0, or if `alignment` is neither 0 nor a power
/// of two.
SPOKE_API void *usm_allocate(usm::alloc kind, const usm_place &place, std::size_t count,
                             std::size_t element_bytes, std::size_t element_alignment,
                             std::size_t alignment, source_position where);

template <typename T>
T *usm_allocate(usm::alloc kind, const usm_place &place, std::size_t count, std::size_t alignment,
                source_position where) {
  using element = std::conditional_t<std::is_void_v<T>, char, T>;
  return static_cast<T *>(
      usm_allocate(kind, place, count, sizeof(element), alignof(element), alignment, where));
}

} // namespace detail

// Declares `name` and `aligned_name`. Without a template argument they count bytes.
#define SPOKE_ALLOCATORS(name, aligned_name, kind, parameters, place)                              \
  template <typename T = void>                                                                     \
  T *name(std::size_t count, SPOKE_PARAMETERS parameters, const property_list & /*propList*/ = {}, \
          SPOKE_CALLER) {                                                                          \
    return detail::usm_allocate<T>(kind, detail::usm_place place, count, 0, where);                \
  }                                                                                                \
  template <typename T = void>                                                                     \
  T *aligned_name(std::size_t alignment, std::size_t count, SPOKE_PARAMETERS parameters,           \
                  const property_list & /*propList*/ = {}, SPOKE_CALLER) {                         \
    return detail::usm_allocate<T>(kind, detail::usm_place place, count, alignment, where);        \
  }

SPOKE_ALLOCATORS(malloc_device, aligned_alloc_device, usm::alloc::device, (const queue &q), (q))
SPOKE_ALLOCATORS(malloc_device, aligned_alloc_device, usm::alloc::device,
                 (const device &dev, const context &ctxt), (dev, ctxt))
SPOKE_ALLOCATORS(malloc_shared, aligned_alloc_shared, usm::alloc::shared, (const queue &q), (q))
SPOKE_ALLOCATORS(malloc_shared, aligned_alloc_shared, usm::alloc::shared,
                 (const device &dev, const context &ctxt), (dev, ctxt))
SPOKE_ALLOCATORS(malloc_host, aligned_alloc_host, usm::alloc::host, (const queue &q), (q))
SPOKE_ALLOCATORS(malloc_host, aligned_alloc_host, usm::alloc::host, (const context &ctxt), (ctxt))
SPOKE_ALLOCATORS(malloc, aligned_alloc, kind, (const queue &q, usm::alloc kind), (q))
SPOKE_ALLOCATORS(malloc, aligned_alloc, kind,
                 (const device &dev, const context &ctxt, usm::alloc kind), (dev, ctxt))
#undef SPOKE_ALLOCATORS

SPOKE_API void free(void *ptr, const context &ctxt, SPOKE_CALLER);
SPOKE_API void free(void *ptr, const queue &q, SPOKE_CALLER);

/// Also knows the memory that native code allocated in the context, where the driver does.
SPOKE_API usm::alloc get_pointer_type(const void *ptr, const context &syclContext);
SPOKE_API device get_pointer_device(const void *ptr, const context &syclContext);

template <typename T, usm::alloc AllocKind, std::size_t Alignment = 0> class usm_allocator {
  static_assert(
      AllocKind != usm::alloc::device,
      "containers construct their elements on the host, which cannot reach device memory");

public:
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  template <typename U> struct rebind {
    using other = usm_allocator<U, AllocKind, Alignment>;
  };

  usm_allocator() = delete;
  usm_allocator(const context &syclContext, const device &syclDevice,
                const property_list & /*propList*/ = {})
      : context_(syclContext), device_(syclDevice) {}
  usm_allocator(const queue &syclQueue, const property_list & /*propList*/ = {})
      : context_(syclQueue.get_context()), device_(syclQueue.get_device()) {}
  template <typename U>
  usm_allocator(const usm_allocator<U, AllocKind, Alignment> &other) noexcept
      : context_(other.context_), device_(other.device_) {}

  // A move copies, since a container goes on using the allocator that it was moved from.
  usm_allocator(const usm_allocator &) noexcept = default;
  usm_allocator &operator=(const usm_allocator &) noexcept = default;

  T *allocate(std::size_t count, SPOKE_CALLER) {
    T *const memory =
        detail::usm_allocate<T>(AllocKind, {device_, context_}, count, Alignment, where);
    if (!memory && count != 0)
      detail::throw_error(errc::memory_allocation, "usm_allocator could not allocate the memory");
    return memory;
  }
  void deallocate(T *Ptr, std::size_t /*count*/, SPOKE_CALLER) { sycl::free(Ptr, context_, where); }

  template <typename U, usm::alloc AllocKindU, std::size_t AlignmentU>
  friend bool operator==(const usm_allocator &a,
                         const usm_allocator<U, AllocKindU, AlignmentU> &b) noexcept {
    return AllocKind == AllocKindU && Alignment == AlignmentU && a.has_place_of(b);
  }
  template <typename U, usm::alloc AllocKindU, std::size_t AlignmentU>
  friend bool operator!=(const usm_allocator &a,
                         const usm_allocator<U, AllocKindU, AlignmentU> &b) noexcept {
    return !(a == b);
  }

private:
  template <typename, usm::alloc, std::size_t> friend class usm_allocator;

  template <typename Other> bool has_place_of(const Other &other) const noexcept {
    return context_ == other.context_ && device_ == other.device_;
  }

  context context_;
  device device_;
};

} // namespace sycl
