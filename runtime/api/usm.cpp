// Unified shared memory.
#include <runtime/execute/deferred_free.hpp>
#include <runtime/memory/allocation_table.hpp>
#include <runtime/observe/choice.hpp>
#include <runtime/observe/description.hpp>
#include <runtime/queue/queue_impl.hpp>
#include <runtime/support/boundary.hpp>

#include <sycl/usm.hpp>

#include <bit>

namespace sycl {
namespace detail {
namespace {

struct usm_kind {
  pi_memory_kind memory;
  aspect needed;
};

/// By the value of usm::alloc.
constexpr usm_kind usm_kinds[] = {{PI_MEMORY_HOST, aspect::usm_host_allocations},
                                  {PI_MEMORY_DEVICE, aspect::usm_device_allocations},
                                  {PI_MEMORY_SHARED, aspect::usm_shared_allocations}};

void *allocate_in(context_impl &context, const device_impl &device, pi_memory_kind kind,
                  std::size_t bytes, std::size_t alignment, source_position where) {
  start_observers();
  allocation_table &table = context.part<allocation_table>();
  std::optional<pi_allocation_info> block = table.allocate(device, kind, bytes, alignment);
  if (!block) {
    wait_for_deferred_frees(context);
    block = table.allocate(device, kind, bytes, alignment);
  }
  if (block && !observers().empty()) {
    table.on_abandoned = [](const void *address) { notify(&observer::abandoned, address); };
    notify(&observer::allocated, context, *block, where);
  }
  return block ? block->base : nullptr;
}

void free_in(context_impl &context, void *address, source_position where) {
  if (!address || forked()) return;
  allocation_table &table = context.part<allocation_table>();
  const std::optional<pi_allocation_info> block = table.withdraw(address);
  if (!block)
    throw_error(errc::invalid,
                "sycl::free at " + to_string(where) +
                    " was given a pointer that is not a live allocation of this context");
  const command_ref after_work = follow_work_of(context);
  if (!after_work && observers().empty()) return table.give_back(*block);

  std::shared_ptr<void> memory(address, [&table, kept = context.shared_from_this(), block](void *) {
    table.give_back(*block);
  });
  notify(&observer::freeing, memory, where);
  if (after_work) defer(context, after_work, std::move(memory));
}

} // namespace

void *usm_allocate(usm::alloc kind, const usm_place &place, std::size_t count,
                   std::size_t element_bytes, std::size_t element_alignment, std::size_t alignment,
                   source_position where) {
  refuse_if_forked();
  require_known_size(place);
  if (kind == usm::alloc::unknown) return nullptr;
  const auto [memory, needed] = usm_kinds[static_cast<std::size_t>(kind)];
  context_impl &context =
      place.of_queue ? impl_of(*place.of_queue)->context() : *impl_of(*place.in_context);
  device_impl *device = place.of_queue    ? &impl_of(*place.of_queue)->device()
                        : place.on_device ? impl_of(*place.on_device).get()
                                          : &context.device_in_use();
  if (kind == usm::alloc::host && (!device->has(needed) || !context.contains(*device)))
    for (device_impl *member : context.devices())
      if (member->has(needed)) device = member;
  if (!context.contains(*device))
    throw_error(errc::invalid, device->description() + " is not in the allocation's context");
  if (!device->has(needed))
    throw_error(errc::feature_not_supported,
                device->description() + " has no aspect::" + name_of(needed));

  std::size_t bytes = 0;
  if (count == 0 || __builtin_mul_overflow(count, element_bytes, &bytes) || bytes > largest_size ||
      alignment > largest_size || (alignment != 0 && !std::has_single_bit(alignment)))
    return nullptr;
  if (kind != usm::alloc::host) context.note_use_of(*device);
  return allocate_in(context, *device, memory, bytes,
                     std::max({alignment, element_alignment, alignof(std::max_align_t)}), where);
}

} // namespace detail

void free(void *ptr, const context &ctxt, detail::source_position where) {
  detail::free_in(*impl_of(ctxt), ptr, where);
}

void free(void *ptr, const queue &q, detail::source_position where) {
  detail::free_in(impl_of(q)->context(), ptr, where);
}

usm::alloc get_pointer_type(const void *ptr, const context &syclContext) {
  detail::refuse_if_forked();
  const pi_memory_kind memory =
      ptr ? impl_of(syclContext)->part<detail::allocation_table>().find_live(ptr).kind
          : PI_MEMORY_PAGEABLE;
  const auto *found = std::ranges::find(detail::usm_kinds, memory, &detail::usm_kind::memory);
  return static_cast<usm::alloc>(found - detail::usm_kinds);
}

device get_pointer_device(const void *ptr, const context &syclContext) {
  detail::refuse_if_forked();
  detail::context_impl &context = *impl_of(syclContext);
  const pi_allocation_info block = context.part<detail::allocation_table>().find_live(ptr);
  if (block.kind == PI_MEMORY_HOST) return context.devices().front()->object();
  const detail::device_impl *owner = context.find(block.device);
  if (block.kind == PI_MEMORY_PAGEABLE || !owner)
    detail::throw_error(errc::invalid, "the pointer is not into a USM allocation of this context");
  return owner->object();
}

} // namespace sycl
