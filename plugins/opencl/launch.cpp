// Launches, as spoke/opencl_abi.hpp lays down.
#include "common/sizes.hpp"
#include "opencl/objects.hpp"

#include <spoke/divide_up.hpp>
#include <spoke/opencl_abi.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace spoke::opencl {
namespace {

/// A driver may count work-groups in 32 bits, and one on a CPU all of a launch's together.
void check_groups(const grid &shape, const pi_device_t &device) {
  const auto groups = [&](int axis) { return shape.global[axis] / shape.local[axis]; };
  for (const int axis : {0, 1, 2})
    if (groups(axis) > device.info.max_work_groups[axis])
      throw error(PI_ERROR_LAUNCH_SHAPE, "a dimension can have at most 2^31 - 1 work-groups");
  if (device.info.type == PI_DEVICE_CPU && groups(0) * groups(1) * groups(2) > UINT32_MAX)
    throw error(PI_ERROR_LAUNCH_SHAPE, "a kernel can have at most 2^32 - 1 work-groups");
}

const void *address_at(const std::byte *arguments, std::uint32_t offset) {
  const void *address = nullptr;
  std::memcpy(static_cast<void *>(&address), arguments + offset, sizeof address);
  return address;
}

/// The caller holds the context's lock.
void *placeholder_of(pi_context_t &context) {
  if (!context.placeholder) {
    const cl_context handle = context.native.get();
    void *address = clSVMAlloc(handle, CL_MEM_READ_WRITE, 1, 0);
    if (!address) throw error(PI_ERROR_OUT_OF_MEMORY, "the device's memory is full");
    context.placeholder.reset(address, [handle](void *held) { clSVMFree(handle, held); });
  }
  return context.placeholder.get();
}

/// A driver needs to be told of each SVM allocation that is not itself an argument, and none is.
void declare_allocations(pi_context_t &context, pi_kernel_t &kernel, cl_kernel handle,
                         const std::byte *arguments) {
  std::vector<void *> reached;
  const std::lock_guard lock(context.mutex);
  if (kernel.reaches_other_memory) {
    for (const auto &[base, allocation] : context.allocations)
      if (allocation.is_svm) reached.push_back(base);
  } else {
    for (const std::uint32_t offset : kernel.pointer_offsets) {
      const auto *address = static_cast<const char *>(address_at(arguments, offset));
      // A pointer may be the end of its array.
      for (const char *near : {address, address - (address != nullptr)})
        if (const auto found = context.find(near); found != context.allocations.end() &&
                                                   found->second.is_svm &&
                                                   !std::ranges::count(reached, found->first))
          reached.push_back(found->first);
    }
  }
  // A kernel keeps its last list, whose memory may have been freed, and an empty list is an error.
  kernel.has_declared_allocations |= !reached.empty();
  if (reached.empty() && kernel.has_declared_allocations)
    reached.push_back(placeholder_of(context));
  if (!reached.empty())
    SPOKE_CL(clSetKernelExecInfo, handle, CL_KERNEL_EXEC_INFO_SVM_PTRS,
             reached.size() * sizeof(void *), static_cast<const void *>(reached.data()));
}

/// The cl_mem or the cl_sampler for a parameter of an image.
std::uint64_t image_argument(pi_context_t &context, const pi_kernel_t::parameter &wanted,
                             const std::byte *arguments) {
  using parameter = pi_kernel_t::parameter;
  const void *handle = address_at(arguments, wanted.index);
  if (wanted.kind == parameter::sampler)
    return reinterpret_cast<std::uint64_t>(texels_for(context, handle, 0).sampler.get());
  return reinterpret_cast<std::uint64_t>(
      texels_for(context, handle, wanted.kind >= parameter::read_volume ? 3 : 2).image.get());
}

void pass_buffers(pi_context_t &context, const pi_kernel_t &kernel, const std::byte *arguments) {
  for (cl_uint index = kernel.parameters.size();
       const std::uint32_t offset : kernel.buffer_offsets) {
    const buffer_place place = place_of(context, address_at(arguments, offset));
    SPOKE_CL(clSetKernelArg, kernel.handle.get(), index++, sizeof(cl_mem),
             static_cast<const void *>(&place.buffer));
    SPOKE_CL(clSetKernelArg, kernel.handle.get(), index++, sizeof place.offset, &place.offset);
  }
}

void start(pi_queue_t &queue, cl_kernel kernel, cl_uint dimensions, const std::size_t *offset,
           const std::size_t *global, const std::size_t *local) {
  queue.enqueue([&](cl_event *event) {
    SPOKE_CL(clEnqueueNDRangeKernel, queue.handle.get(), kernel, dimensions, offset, global, local,
             0, nullptr, event);
  });
}

} // namespace

/// Left to itself, a driver needs a divisor of each size, and for a prime that is 1.
grid cover_range(const entry_point &kernel, const pi_device_t &device, const pi_geometry &geometry,
                 std::size_t width) {
  const bool is_cpu = device.info.type == PI_DEVICE_CPU;
  std::size_t items = std::bit_floor(std::min<std::size_t>(kernel.most_items, is_cpu ? 1024 : 256));
  // On a GPU, neighbouring rows in one group share what a stencil reads.
  const std::size_t longest_row =
      !is_cpu && geometry.global[1] * geometry.global[2] >= 4 ? 64 : items;
  grid covered{};
  for (const int axis : {0, 1, 2}) {
    const std::size_t size = geometry.global[axis];
    const std::size_t local =
        axis == 0 && width
            ? width
            : std::min(std::bit_ceil(std::min({size, items, axis ? items : longest_row})),
                       std::bit_floor(device.info.max_work_item_sizes[axis]));
    items = std::max<std::size_t>(items / local, 1);
    covered.local[axis] = local;
    covered.global[axis] = divide_up(size, local) * local;
  }
  return covered;
}

void queue_launch(pi_queue queue, pi_kernel kernel, const pi_launch *launch) {
  plugin::check_sizes(*launch);
  const pi_geometry &geometry = launch->geometry;
  grid shape = cover_range(*kernel, *queue->device, geometry, 0);
  if (geometry.local[0] != 0) {
    std::ranges::copy(geometry.global, shape.global);
    std::ranges::copy(geometry.local, shape.local);
  }
  check_groups(shape, *queue->device);
  using parameter = pi_kernel_t::parameter;
  const std::size_t items = shape.local[0] * shape.local[1] * shape.local[2];
  if (items > kernel->most_items_on_stack)
    throw error(PI_ERROR_OUT_OF_MEMORY,
                "a work-group of " + std::to_string(items) + " with " +
                    std::to_string(kernel->private_bytes) +
                    " bytes of private memory each does not fit the stack of the driver's threads; "
                    "raise it with ulimit -s");
  // A collective reads eight slots at once.
  const std::size_t scratch_bytes =
      std::max<std::size_t>(items + 1, 8) * kernel->scratch_slot_bytes;
  if (const std::size_t needed =
          launch->local_bytes + scratch_bytes +
          (std::ranges::count(kernel->parameters, parameter::rounds, &parameter::kind) *
           opencl_abi::rounds_bytes);
      needed > queue->device->info.local_memory_bytes)
    throw error(PI_ERROR_OUT_OF_MEMORY,
                "the kernel needs " + std::to_string(needed) +
                    " bytes of local memory, which is more than the device has");
  const auto *arguments = static_cast<const std::byte *>(launch->arguments);
  owned<cl_mem> block;

  const std::lock_guard lock(kernel->mutex);
  cl_kernel handle = handle_for_launch(*kernel, geometry, shape);
  const bool is_odd = handle != kernel->handle.get();
  const variant *chosen = is_odd ? nullptr : variant_for_launch(*kernel, *launch, shape);
  if (chosen) handle = chosen->handle.get();
  if (launch->variant)
    plugin::name_variant(*launch, chosen                   ? std::string_view(chosen->name)
                                  : is_odd                 ? "second build"
                                  : kernel->is_from_source ? "source"
                                                           : "spirv");
  const entry_point &entry = chosen ? static_cast<const entry_point &>(*chosen) : *kernel;
  for (cl_uint index = 0; index < entry.parameters.size(); ++index) {
    const parameter &each = entry.parameters[index];
    std::uint64_t word = 0;
    std::size_t local_bytes = 0;
    switch (each.kind) {
    case parameter::word:
      std::memcpy(&word, arguments + each.index,
                  std::min<std::size_t>(sizeof word, kernel->argument_bytes - each.index));
      break;
    case parameter::block:
      block =
          SPOKE_CL_MAKE(clCreateBuffer, queue->context->handle(),
                        (kernel->buffer_offsets.empty() ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE) |
                            CL_MEM_COPY_HOST_PTR,
                        kernel->argument_bytes, const_cast<std::byte *>(arguments));
      word = reinterpret_cast<std::uint64_t>(block.get());
      break;
    case parameter::size: word = geometry.global[each.index]; break;
    case parameter::offset: word = geometry.offset[each.index]; break;
    case parameter::reciprocal: word = entry.divisors[each.index].reciprocal_in(arguments); break;
    case parameter::local: local_bytes = std::max<std::size_t>(launch->local_bytes, 1); break;
    case parameter::scratch: local_bytes = scratch_bytes; break;
    case parameter::rounds: local_bytes = opencl_abi::rounds_bytes; break;
    case parameter::tables: word = reinterpret_cast<std::uint64_t>(kernel->tables.get()); break;
    default: word = image_argument(*queue->context, each, arguments);
    }
    SPOKE_CL(clSetKernelArg, handle, index, local_bytes ? local_bytes : sizeof word,
             local_bytes ? nullptr : &word);
  }
  pass_buffers(*queue->context, *kernel, arguments);
  if (queue->device->needs_svm_declared)
    declare_allocations(*queue->context, *kernel, handle, arguments);
  start(*queue, handle, kernel->dimensions, nullptr, shape.global, shape.local);
}

void queue_launch_native(pi_queue queue, pi_kernel kernel, uint32_t dimensions,
                         const pi_geometry *geometry, const pi_argument *arguments,
                         uint32_t count) {
  plugin::check_sizes(*geometry);
  const auto set_address = [&](cl_uint index, const void *address) {
    if (queue->device->lacks_addresses()) {
      pi_native buffer = 0;
      if (address)
        memory_get_native(queue->context, queue->device, const_cast<void *>(address), 0, &buffer);
      return SPOKE_CL(clSetKernelArg, kernel->handle.get(), index, sizeof buffer, &buffer);
    }
    const auto function = queue->context->takes_svm_calls(*queue->device, address)
                              ? clSetKernelArgSVMPointer
                              : queue->device->usm->set_argument;
    check(function(kernel->handle.get(), index, address), "setting a pointer argument");
  };
  const std::lock_guard lock(kernel->mutex);
  for (cl_uint index = 0; index < count; ++index) {
    const pi_argument &each = arguments[index];
    if (each.kind == PI_ARGUMENT_MEMORY)
      set_address(index, each.value);
    else
      SPOKE_CL(clSetKernelArg, kernel->handle.get(), index, each.bytes,
               each.kind == PI_ARGUMENT_VALUE ? each.value : nullptr);
  }
  start(*queue, kernel->handle.get(), dimensions, geometry->offset, geometry->global,
        geometry->local[0] ? geometry->local : nullptr);
}

} // namespace spoke::opencl
