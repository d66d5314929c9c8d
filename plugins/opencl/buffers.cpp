// Memory of a driver that has neither SVM nor USM. An allocation is a cl_mem, and its address is
// that of a range which the process reserves and never uses. A launch turns each such address among
// its arguments into the cl_mem and an offset, which the kernel adds up again.
#include "opencl/objects.hpp"

#include <spoke/opencl_abi.hpp>

#include <algorithm>
#include <sstream>
#include <sys/mman.h>

namespace spoke::opencl {
namespace {

/// The names of the kernel's parameters, whose list begins at `start`.
std::vector<std::string> parameter_names(const std::string &source, std::size_t start) {
  std::vector<std::string> names;
  std::istringstream list(source.substr(start, source.find(')', start) - start));
  for (std::string each; std::getline(list, each, ',');)
    names.push_back(each.substr(each.rfind('v')));
  return names;
}

} // namespace

/// The range has a byte more, so that the end of one allocation is never the start of another.
void *allocate_buffer(pi_context_t &context, pi_device device, std::size_t bytes,
                      std::size_t alignment) {
  if (std::max(bytes, alignment) > device->info.max_allocation_bytes) return nullptr;
  if (const auto most = optional_value<cl_uint>(device->handle, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
      alignment > std::max<std::size_t>(most, device->info.base_alignment_bytes))
    throw error(PI_ERROR_UNSUPPORTED, device->name + " aligns its memory to " +
                                          std::to_string(most) + " bytes, not " +
                                          std::to_string(alignment));
  owned<cl_mem> buffer =
      SPOKE_CL_MAKE(clCreateBuffer, context.handle(), CL_MEM_READ_WRITE, bytes, nullptr);
  void *base =
      mmap(nullptr, bytes + 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (base == MAP_FAILED) return nullptr;
  const auto entry = plugin::block_registry::instance().add(base, bytes);
  const std::lock_guard lock(context.mutex);
  context.allocations.emplace(
      base, pi_context_t::allocation{device, bytes, false, entry, std::move(buffer)});
  return base;
}

void free_addresses(void *base, std::size_t bytes) { munmap(base, bytes + 1); }

buffer_place place_of(pi_context_t &context, const void *address) {
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  const std::lock_guard lock(context.mutex);
  for (const std::uintptr_t near : {number, number - 1})
    if (const auto found = context.find(reinterpret_cast<const void *>(near));
        found != context.allocations.end() && found->second.buffer)
      return {found->second.buffer.get(), number - reinterpret_cast<std::uintptr_t>(found->first)};
  return {nullptr, number};
}

void copy_between_buffers(pi_queue_t &queue, void *to, const void *from, std::size_t bytes) {
  const cl_command_queue handle = queue.handle.get();
  buffer_place target = place_of(*queue.context, to), source = place_of(*queue.context, from);
  if (target.buffer && source.buffer)
    return queue.enqueue([&](cl_event *event) {
      SPOKE_CL(clEnqueueCopyBuffer, handle, source.buffer, target.buffer, source.offset,
               target.offset, bytes, 0, nullptr, event);
    });
  // No command copies from the host to the host. The driver keeps this until it is done with it.
  owned<cl_mem> between;
  const bool reads_host = !source.buffer, writes_host = !target.buffer;
  if (reads_host && writes_host) {
    between =
        SPOKE_CL_MAKE(clCreateBuffer, queue.context->handle(), CL_MEM_READ_WRITE, bytes, nullptr);
    target = source = {between.get(), 0};
  }
  if (reads_host)
    queue.enqueue([&](cl_event *event) {
      SPOKE_CL(clEnqueueWriteBuffer, handle, target.buffer, CL_FALSE, target.offset, bytes, from, 0,
               nullptr, event);
    });
  if (writes_host)
    queue.enqueue([&](cl_event *event) {
      SPOKE_CL(clEnqueueReadBuffer, handle, source.buffer, CL_FALSE, source.offset, bytes, to, 0,
               nullptr, event);
    });
}

/// Where the arguments come as a block, every work-item writes the same addresses into it.
std::string with_buffer_parameters(std::string_view source, pi_kernel_t &kernel) {
  using parameter = pi_kernel_t::parameter;
  std::string text(source), parameters, statements;
  const std::size_t start = text.find('(', text.find("kernel void ")) + 1,
                    end = text.find(')', start);
  const std::vector<std::string> names = parameter_names(text, start);
  for (const std::uint32_t offset : kernel.pointer_offsets) {
    if (offset % opencl_abi::word_bytes != 0)
      throw error(PI_ERROR_UNSUPPORTED, "a driver with no shared virtual memory takes no pointer "
                                        "that is misaligned among the captures");
    const std::string number = std::to_string(offset);
    for (std::size_t index = 0; index < names.size(); ++index) {
      const parameter &each = kernel.parameters[index];
      if (each.kind != parameter::block && (each.kind != parameter::word || each.index != offset))
        continue;
      kernel.buffer_offsets.push_back(offset);
      parameters.append(", global uchar *buffer")
          .append(number)
          .append(", ulong offset")
          .append(number);
      statements += each.kind == parameter::word ? " " + names[index]
                                                 : " *(global ulong *)((global uchar *)" +
                                                       names[index] + " + " + number + ")";
      statements.append(" = (ulong)buffer")
          .append(number)
          .append(" + offset")
          .append(number)
          .append(";");
    }
  }
  return text.insert(text.find('{', end) + 1, statements).insert(end, parameters);
}

} // namespace spoke::opencl
