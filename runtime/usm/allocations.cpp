// Unified shared memory.
#include <runtime/usm/allocations.hpp>

#include <runtime/observe/observer.hpp>
#include <runtime/plugin/boundary.hpp>
#include <runtime/queue/queue_impl.hpp>

#include <sycl/usm.hpp>

#include <bit>
#include <shared_mutex>

namespace sycl {
namespace detail {
namespace {

class allocation_table final : public context_part {
public:
  explicit allocation_table(context_impl &context)
      : context_(context), plugin_(context.get_plugin()) {}

  ~allocation_table() override {
    for (const auto &[address, block] : blocks_) {
      notify(&observer::abandoned, address);
      give_back(block);
    }
  }

  void *allocate(const device_impl &device, pi_memory_kind kind, std::size_t bytes,
                 std::size_t alignment, source_position where) {
    const bool is_observed = !observers().empty();
    void *address = nullptr;
    if (const pi_result error = plugin_.try_call<&pi_plugin::memory_allocate>(
            context_.handle(), device.handle(), kind, bytes, alignment, &address)) {
      if (error->status == PI_ERROR_OUT_OF_MEMORY) return nullptr;
      throw_error(*error, "cannot allocate on " + device.description());
    }
    const pi_allocation_info block{kind, device.handle(), address, bytes};
    if (is_observed) notify(&observer::allocated, context_, block, where);
    const std::lock_guard lock(mutex_);
    blocks_[address] = block;
    return address;
  }

  bool free(void *address, source_position where) {
    std::unique_lock lock(mutex_);
    const auto node = blocks_.extract(address);
    lock.unlock();
    if (!node) return false;
    if (observers().empty()) {
      give_back(node.mapped());
      return true;
    }
    const auto end = [this, kept = context_.shared_from_this(), block = node.mapped()](void *) {
      give_back(block);
    };
    notify(&observer::freeing, std::shared_ptr<void>(address, end), where);
    return true;
  }

  pi_allocation_info find(const void *address) {
    {
      const std::shared_lock lock(mutex_);
      if (auto after = blocks_.upper_bound(address); after != blocks_.begin()) {
        const pi_allocation_info &block = std::prev(after)->second;
        if (std::less<const void *>()(address, static_cast<std::byte *>(block.base) + block.bytes))
          return block;
      }
    }
    return plugin_.get<pi_allocation_info, &pi_plugin::memory_query>(context_.handle(), address);
  }

private:
  void give_back(const pi_allocation_info &block) const noexcept {
    plugin_.try_call<&pi_plugin::memory_free>(context_.handle(), block.device, block.kind,
                                              block.base);
  }

  context_impl &context_;
  const plugin &plugin_;
  std::shared_mutex mutex_;
  std::map<const void *, pi_allocation_info> blocks_;
};

struct usm_kind {
  pi_memory_kind memory;
  aspect needed;
};

/// By the value of usm::alloc.
constexpr usm_kind usm_kinds[] = {{PI_MEMORY_HOST, aspect::usm_host_allocations},
                                  {PI_MEMORY_DEVICE, aspect::usm_device_allocations},
                                  {PI_MEMORY_SHARED, aspect::usm_shared_allocations}};

void free_in(context_impl &context, void *address, source_position where) {
  if (!address || forked() || context.part<allocation_table>().free(address, where)) return;
  throw_error(errc::invalid,
              "sycl::free at " + to_string(where) +
                  " was given a pointer that is not a live allocation of this context");
}

} // namespace

pi_memory_kind kind_of(context_impl &context, const void *address) {
  return context.part<allocation_table>().find(address).kind;
}

void *usm_allocate(usm::alloc kind, const usm_place &place, std::size_t count,
                   std::size_t element_bytes, std::size_t element_alignment, std::size_t alignment,
                   source_position where) {
  refuse_if_forked();
  require_known_size(place);
  if (kind == usm::alloc::unknown) return nullptr;
  const auto [memory, needed] = usm_kinds[static_cast<std::size_t>(kind)];
  context_impl &context =
      place.of_queue ? impl_of(*place.of_queue)->context() : *impl_of(*place.in_context);
  const device_impl *device = place.of_queue    ? &impl_of(*place.of_queue)->device()
                              : place.on_device ? impl_of(*place.on_device).get()
                                                : context.devices().front();
  if (kind == usm::alloc::host && (!device->has(needed) || !context.contains(*device)))
    for (const device_impl *member : context.devices())
      if (member->has(needed)) device = member;
  if (!context.contains(*device))
    throw_error(errc::invalid, device->description() + " is not in the allocation's context");
  if (!device->has(needed))
    throw_error(errc::feature_not_supported,
                device->description() + " has no aspect::" + name_of(needed));

  std::size_t bytes = 0;
  if (count == 0 || __builtin_mul_overflow(count, element_bytes, &bytes) ||
      (alignment != 0 && !std::has_single_bit(alignment)))
    return nullptr;
  return context.part<allocation_table>().allocate(
      *device, memory, bytes, std::max({alignment, element_alignment, alignof(std::max_align_t)}),
      where);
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
      ptr ? detail::kind_of(*impl_of(syclContext), ptr) : PI_MEMORY_PAGEABLE;
  const auto *found = std::ranges::find(detail::usm_kinds, memory, &detail::usm_kind::memory);
  return static_cast<usm::alloc>(found - detail::usm_kinds);
}

device get_pointer_device(const void *ptr, const context &syclContext) {
  detail::refuse_if_forked();
  detail::context_impl &context = *impl_of(syclContext);
  const pi_allocation_info block = context.part<detail::allocation_table>().find(ptr);
  if (block.kind == PI_MEMORY_HOST) return context.devices().front()->object();
  const detail::device_impl *owner = context.find(block.device);
  if (block.kind == PI_MEMORY_PAGEABLE || !owner)
    detail::throw_error(errc::invalid, "the pointer is not into a USM allocation of this context");
  return owner->object();
}

} // namespace sycl
