// Allocations, copies and fills, through Intel's USM or through SVM; buffers.cpp does without both.
#include "common/huge_pages.hpp"
#include "common/sizes.hpp"
#include "opencl/objects.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

pi_context_t::allocation_map::iterator pi_context_t::find(const void *address) {
  auto found = allocations.upper_bound(const_cast<void *>(address));
  if (found == allocations.begin()) return allocations.end();
  --found;
  const std::uintptr_t distance =
      reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(found->first);
  return distance < found->second.bytes ? found : allocations.end();
}

bool pi_context_t::takes_svm_calls(const pi_device_t &device, const void *address) {
  if (!device.usm) return true;
  const std::lock_guard lock(mutex);
  const auto found = find(address);
  return found != allocations.end() && found->second.is_svm;
}

namespace spoke::opencl {
namespace {

/// Drivers refuse to align to more than their largest type.
constexpr std::size_t natural_alignment = 128;

/// SVM belongs to all devices of its context, so the one that allows the least is the limit.
const pi_device_t &smallest_of(const pi_context_t &context) {
  return **std::ranges::min_element(context.devices, {},
                                    [](pi_device each) { return each->info.max_allocation_bytes; });
}

/// A cl_mem may lie over SVM but not over Intel's USM, so device memory, which buffers have, is SVM
/// wherever it can be.
bool needs_svm(const pi_context_t &context, const pi_device_t &device, pi_memory_kind kind,
               std::size_t bytes) {
  return !device.usm ||
         (kind == PI_MEMORY_DEVICE && std::ranges::all_of(context.devices, &pi_device_t::has_svm) &&
          bytes <= smallest_of(context).info.max_allocation_bytes);
}

void *allocate_svm(pi_context_t &context, const pi_device_t &device, pi_memory_kind kind,
                   std::size_t bytes) {
  if (const pi_device_t &smallest = smallest_of(context);
      bytes > smallest.info.max_allocation_bytes && bytes <= device.info.max_allocation_bytes)
    throw error(PI_ERROR_OUT_OF_MEMORY, device.name + " cannot allocate " + std::to_string(bytes) +
                                            " bytes in a context with " + smallest.name +
                                            ", which allows " +
                                            std::to_string(smallest.info.max_allocation_bytes) +
                                            ". Give it a context of its own");
  cl_svm_mem_flags flags = CL_MEM_READ_WRITE;
  if (kind != PI_MEMORY_DEVICE) flags |= CL_MEM_SVM_FINE_GRAIN_BUFFER;
  if (kind != PI_MEMORY_DEVICE && device.info.features & PI_FEATURE_USM_ATOMIC_SHARED)
    flags |= CL_MEM_SVM_ATOMICS;
  // NVIDIA's driver now and then refuses an allocation that it grants when asked again.
  void *address = nullptr;
  for (int attempt = 0; attempt < 4 && !address; ++attempt)
    address = clSVMAlloc(context.handle(), flags, bytes, natural_alignment);
  return address;
}

void *allocate_usm(cl_context context, const pi_device_t &device, pi_memory_kind kind,
                   std::size_t bytes) {
  if (kind == PI_MEMORY_HOST)
    return device.usm->allocate_host(context, nullptr, bytes, natural_alignment, nullptr);
  const auto function =
      kind == PI_MEMORY_DEVICE ? device.usm->allocate_device : device.usm->allocate_shared;
  return function(context, device.handle, nullptr, bytes, natural_alignment, nullptr);
}

void *allocate_at_address(pi_context_t &context, pi_device device, pi_memory_kind kind,
                          std::size_t bytes, std::size_t alignment) {
  std::size_t room = plugin::padded_size(bytes, alignment, natural_alignment);
  if (room > device->info.global_memory_bytes) return nullptr;
  const bool is_svm = needs_svm(context, *device, kind, room);
  void *base = is_svm ? allocate_svm(context, *device, kind, room)
                      : allocate_usm(context.handle(), *device, kind, room);
  if (!base) return nullptr;
  if (device->info.type == PI_DEVICE_CPU) plugin::prefer_huge_pages(base, room);
  const auto entry = plugin::block_registry::instance().add(base, room);
  const std::lock_guard lock(context.mutex);
  context.allocations.emplace(base, pi_context_t::allocation{device, room, is_svm, entry});
  return std::align(alignment, bytes, base, room);
}

void copy_bytes(pi_queue_t &queue, void *to, const void *from, std::size_t bytes) {
  if (to == from || bytes == 0) return;
  if (queue.device->lacks_addresses()) return copy_between_buffers(queue, to, from, bytes);
  // To SVM's calls, host and shared USM are ordinary host memory.
  const bool is_svm = queue.context->takes_svm_calls(*queue.device, to) ||
                      queue.context->takes_svm_calls(*queue.device, from);
  const auto function = is_svm ? clEnqueueSVMMemcpy : queue.device->usm->copy;
  queue.enqueue([&](cl_event *event) {
    check(function(queue.handle.get(), CL_FALSE, to, from, bytes, 0, nullptr, event), "a copy");
  });
}

} // namespace

void memory_allocate(pi_context context, pi_device device, pi_memory_kind kind, size_t bytes,
                     size_t alignment, void **address) {
  device = context->member_for(device);
  *address = device->lacks_addresses()
                 ? allocate_buffer(*context, device, bytes, alignment)
                 : allocate_at_address(*context, device, kind, bytes, alignment);
  if (!*address)
    throw error(PI_ERROR_OUT_OF_MEMORY,
                device->name + " cannot allocate " + std::to_string(bytes) + " bytes");
}

void memory_free(pi_context context, pi_device device, pi_memory_kind, void *address) {
  std::unique_lock lock(context->mutex);
  const auto found = context->find(address);
  if (found == context->allocations.end())
    throw error(PI_ERROR_INVALID, "the address is not that of an allocation");
  void *const base = found->first;
  auto ending = context->allocations.extract(found);
  lock.unlock();
  ending.mapped().views.clear();
  plugin::block_registry::instance().remove(ending.mapped().entry);
  if (ending.mapped().buffer)
    free_addresses(base, ending.mapped().bytes);
  else if (ending.mapped().is_svm)
    clSVMFree(context->handle(), base);
  else
    SPOKE_CL(device->usm->free, context->handle(), base);
}

void memory_query(pi_context, const void *address, pi_allocation_info *info) {
  *info = {};
  info->is_plugins_own = plugin::block_registry::instance().covers(address);
}

/// A buffer made over shared virtual memory has that memory as its storage. 0 bytes are the rest.
void memory_get_native(pi_context context, pi_device, void *address, size_t bytes,
                       pi_native *native) {
  const cl_context handle = context->handle();
  const std::lock_guard lock(context->mutex);
  const auto found = context->find(address);
  if (found == context->allocations.end())
    throw error(PI_ERROR_INVALID, "the address is not that of an allocation");
  const std::size_t offset = static_cast<char *>(address) - static_cast<char *>(found->first);
  if (bytes == 0) bytes = found->second.bytes - offset;
  const cl_mem own = found->second.buffer.get();
  if (own && bytes == found->second.bytes) {
    *native = reinterpret_cast<pi_native>(own);
    return;
  }
  if (!found->second.is_svm && !own)
    throw error(PI_ERROR_UNSUPPORTED,
                "this memory is Intel's USM, over which no cl_mem may lie: a device of its context "
                "has no shared virtual memory, or none of that size");
  owned<cl_mem> &view = found->second.views[{address, bytes}];
  if (!view && !own && address == found->first)
    view = SPOKE_CL_MAKE(clCreateBuffer, handle, CL_MEM_USE_HOST_PTR, bytes, address);
  if (!view) {
    owned<cl_mem> &whole = found->second.views[{found->first, found->second.bytes}];
    if (!whole && !own)
      whole = SPOKE_CL_MAKE(clCreateBuffer, handle, CL_MEM_USE_HOST_PTR, found->second.bytes,
                            found->first);
    const cl_buffer_region part{offset, bytes};
    view = SPOKE_CL_MAKE(clCreateSubBuffer, own ? own : whole.get(), 0,
                         CL_BUFFER_CREATE_TYPE_REGION, &part);
  }
  *native = reinterpret_cast<pi_native>(view.get());
}

void queue_copy(pi_queue queue, const pi_copy *copy) {
  if (copy->to_kind == PI_MEMORY_TEXELS || copy->from_kind == PI_MEMORY_TEXELS)
    return copy_texels(*queue, *copy);
  plugin::check_sizes(*copy);
  if (copy->bytes == 0 || copy->rows == 0) return;
  for (std::size_t slice = 0; slice < copy->slices; ++slice)
    for (std::size_t row = 0; row < copy->rows; ++row)
      copy_bytes(*queue,
                 static_cast<char *>(copy->to) + slice * copy->to_slice_pitch +
                     row * copy->to_row_pitch,
                 static_cast<const char *>(copy->from) + slice * copy->from_slice_pitch +
                     row * copy->from_row_pitch,
                 copy->bytes);
}

void queue_fill(pi_queue queue, void *to, pi_memory_kind kind, const void *pattern,
                size_t pattern_bytes, size_t bytes) {
  plugin::check_sizes(pi_fill{to, kind, pattern, pattern_bytes, bytes});
  if (bytes == 0) return;
  // A GPU's driver stores one pattern in each thread, so NVIDIA's sets bytes at a seventh of the
  // speed of these.
  constexpr std::size_t wide_bytes = 16, least_bytes = 1 << 20;
  if (queue->device->info.type == PI_DEVICE_GPU && bytes >= least_bytes &&
      pattern_bytes < wide_bytes && wide_bytes % pattern_bytes == 0 &&
      reinterpret_cast<std::uintptr_t>(to) % wide_bytes == 0) {
    std::string wide;
    while (wide.size() < wide_bytes) wide.append(static_cast<const char *>(pattern), pattern_bytes);
    const std::size_t rest = bytes % wide_bytes;
    queue_fill(queue, to, kind, wide.data(), wide_bytes, bytes - rest);
    return queue_fill(queue, static_cast<char *>(to) + bytes - rest, kind, pattern, pattern_bytes,
                      rest);
  }
  if (kind != PI_MEMORY_PAGEABLE && std::has_single_bit(pattern_bytes) &&
      pattern_bytes <= natural_alignment &&
      reinterpret_cast<std::uintptr_t>(to) % pattern_bytes == 0) {
    if (queue->device->lacks_addresses())
      return queue->enqueue([&, place = place_of(*queue->context, to)](cl_event *event) {
        SPOKE_CL(clEnqueueFillBuffer, queue->handle.get(), place.buffer, pattern, pattern_bytes,
                 place.offset, bytes, 0, nullptr, event);
      });
    const auto function = queue->context->takes_svm_calls(*queue->device, to)
                              ? clEnqueueSVMMemFill
                              : queue->device->usm->fill;
    return queue->enqueue([&](cl_event *event) {
      check(function(queue->handle.get(), to, pattern, pattern_bytes, bytes, 0, nullptr, event),
            "a fill");
    });
  }
  // Writes the pattern once, from a copy that the driver's callback frees, and then doubles it.
  auto kept = std::make_unique<std::string>(static_cast<const char *>(pattern), pattern_bytes);
  copy_bytes(*queue, to, kept->data(), pattern_bytes);
  const auto drop = [](cl_event, cl_int, void *data) { delete static_cast<std::string *>(data); };
  {
    const std::lock_guard lock(queue->mutex);
    SPOKE_CL(clSetEventCallback, queue->last.get(), CL_COMPLETE, drop, kept.release());
  }
  for (std::size_t done = pattern_bytes; done < bytes; done *= 2)
    copy_bytes(*queue, static_cast<char *>(to) + done, to, std::min(done, bytes - done));
}

} // namespace spoke::opencl
