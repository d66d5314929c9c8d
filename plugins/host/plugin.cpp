// The entry points of spoke/pi.h. Code lies in the program itself, so a module or kernel handle is
// the address of its table there, and a context has no state.
#include "device.hpp"
#include "error.hpp"
#include "launch.hpp"
#include "memory.hpp"
#include "queue.hpp"

#include <spoke/host_abi.hpp>
#include <spoke/pi.h>

#include <cstdio>
#include <string_view>

struct pi_device_t {};
struct pi_context_t {};
struct pi_queue_t {
  std::shared_ptr<spoke::host::queue> commands = std::make_shared<spoke::host::queue>();
};

namespace spoke::host {
namespace {

pi_result report(pi_status status, const char *message) {
  // Plain data, since static destructors run after the main thread's own.
  thread_local char text[2048];
  thread_local pi_error last;
  std::snprintf(text, sizeof text, "%s", message);
  last = {status, 0, text};
  return &last;
}

/// The C entry point for a function that returns nothing and fails by throwing.
template <auto Function, typename... Arguments> pi_result entry(Arguments... arguments) {
  try {
    Function(arguments...);
    return nullptr;
  } catch (const error &failure) {
    return report(failure.status, failure.what());
  } catch (const std::bad_alloc &) {
    return report(PI_ERROR_OUT_OF_MEMORY, "the host is out of memory");
  } catch (const std::exception &failure) {
    return report(PI_ERROR_DRIVER, failure.what());
  }
}

template <typename... Arguments> pi_result nothing_to_do(Arguments...) { return nullptr; }

const host_abi::kernel &kernel_of(pi_kernel handle) {
  return *reinterpret_cast<const host_abi::kernel *>(handle);
}
event &event_of(pi_event handle) { return *reinterpret_cast<event *>(handle); }

std::span<const std::byte> bytes_at(const void *data, std::size_t count) {
  return {static_cast<const std::byte *>(data), count};
}

// Devices, contexts and memory

void devices_get(const pi_device **devices, uint32_t *count) {
  static pi_device_t processor;
  static const pi_device list[] = {&processor};
  device::instance();
  *devices = list;
  *count = 1;
}

void device_get_info(pi_device, const pi_device_info **info) { *info = &device::instance().info(); }

void device_get_free_memory(pi_context, pi_device, uint64_t *bytes) {
  *bytes = device::free_memory_bytes();
}

void context_create(const pi_device *, uint32_t, uint32_t, pi_context *context) {
  *context = new pi_context_t;
}

void context_release(pi_context context) { delete context; }

void context_call(pi_context, pi_device, void (*function)(void *), void *data) { function(data); }

void memory_allocate(pi_context, pi_device, pi_memory_kind, size_t bytes, size_t alignment,
                     void **address) {
  *address = allocate(bytes, alignment);
}

void memory_free(pi_context, pi_device, pi_memory_kind, void *address) { std::free(address); }

void memory_query(pi_context, const void *, pi_allocation_info *info) {
  *info = {PI_MEMORY_PAGEABLE, nullptr, nullptr, 0};
}

// Code

const host_abi::table &table_of(const pi_image &image) {
  const auto *table = static_cast<const host_abi::table *>(image.host_code);
  if (std::string_view(image.format) != "host" || !table)
    throw error(PI_ERROR_IMAGE_MISMATCH, "the image holds no code for the host");
  if (table->version != host_abi::version)
    throw error(PI_ERROR_IMAGE_MISMATCH,
                "the program's host kernels have interface version " +
                    std::to_string(table->version) + ", but this runtime knows only version " +
                    std::to_string(host_abi::version) + ". Install a later Spoke");
  return *table;
}

void image_rank(pi_device, const pi_image *image, uint32_t *rank) {
  *rank = std::string_view(image->format) == "host";
  if (*rank != 0) table_of(*image);
}

void module_create(pi_context, pi_device, const pi_image *image, pi_module *module) {
  *module = reinterpret_cast<pi_module>(const_cast<host_abi::table *>(&table_of(*image)));
}

void kernel_create(pi_module module, const pi_kernel_desc *desc, pi_kernel *kernel) {
  const auto &table = *reinterpret_cast<const host_abi::table *>(module);
  for (const host_abi::kernel &known : std::span(table.kernels, table.kernel_count)) {
    if (std::string_view(known.symbol) != desc->symbol) continue;
    *kernel = reinterpret_cast<pi_kernel>(const_cast<host_abi::kernel *>(&known));
    return;
  }
  throw error(PI_ERROR_INVALID, std::string("the host image has no kernel ") + desc->symbol);
}

void kernel_get_info(pi_kernel handle, pi_device, pi_kernel_info *info) {
  const host_abi::kernel &kernel = kernel_of(handle);
  const host_abi::variant &one_lane = kernel.variants[kernel.variant_count - 1];
  *info = {.max_work_group_size = max_work_group_size,
           .preferred_work_group_multiple = kernel.sub_group_width,
           .private_memory_bytes = one_lane.thread_bytes + one_lane.pack_bytes,
           .sub_group_size = kernel.sub_group_width,
           .argument_count = 0,
           .name = nullptr};
}

// Queues

void queue_create(pi_context, pi_device, uint32_t, pi_queue *handle) { *handle = new pi_queue_t; }

void queue_release(pi_queue handle) { delete handle; }

void queue_launch(pi_queue handle, pi_kernel kernel, const pi_launch *launch) {
  handle->commands->enqueue(plan_launch(kernel_of(kernel), *launch),
                            bytes_at(launch->arguments, kernel_of(kernel).argument_bytes));
}

void queue_copy(pi_queue handle, const pi_copy *copy) { handle->commands->enqueue(*copy); }

void queue_fill(pi_queue handle, void *to, pi_memory_kind, const void *pattern,
                size_t pattern_bytes, size_t bytes) {
  if (pattern_bytes == 0) throw error(PI_ERROR_INVALID, "a fill's pattern is empty");
  handle->commands->enqueue(command::fill{{static_cast<std::byte *>(to), bytes}},
                            bytes_at(pattern, pattern_bytes));
}

void queue_wait_event(pi_queue handle, pi_event awaited) {
  const event &point = event_of(awaited);
  if (point.source != handle->commands && !point.source->has_reached(point.position))
    handle->commands->enqueue(command::wait{point.source, point.position});
}

void queue_finish(pi_queue handle) {
  const std::uint64_t end = handle->commands->enqueued();
  handle->commands->wait_until(end);
  handle->commands->throw_new_fault(end);
}

void queue_query(pi_queue handle, uint32_t *idle) {
  const std::uint64_t end = handle->commands->enqueued();
  *idle = handle->commands->has_reached(end);
  if (*idle) handle->commands->throw_new_fault(end);
}

// Events

void event_record(pi_queue handle, uint32_t flags, pi_event *recorded) {
  std::shared_ptr<std::uint64_t> nanoseconds;
  if (flags & PI_EVENT_TIMED) {
    nanoseconds = std::make_shared<std::uint64_t>();
    handle->commands->enqueue(command::read_clock{nanoseconds});
  }
  std::unique_ptr<event> point = handle->commands->record();
  point->nanoseconds = std::move(nanoseconds);
  *recorded = reinterpret_cast<pi_event>(point.release());
}

void event_wait(pi_event handle) {
  const event &point = event_of(handle);
  point.source->wait_until(point.position);
  point.source->throw_fault_at(point.position);
}

void event_query(pi_event handle, uint32_t *complete) {
  const event &point = event_of(handle);
  *complete = point.source->has_reached(point.position);
  if (*complete) point.source->throw_fault_at(point.position);
}

void event_get_time(pi_event handle, uint64_t *nanoseconds) {
  const event &point = event_of(handle);
  if (!point.nanoseconds) throw error(PI_ERROR_INVALID, "the event was not recorded as timed");
  point.source->wait_until(point.position);
  *nanoseconds = *point.nanoseconds;
}

void event_release(pi_event handle) { queue::recycle(std::unique_ptr<event>(&event_of(handle))); }

constexpr pi_plugin make_table() {
  pi_plugin table{};
  table.version_major = PI_VERSION_MAJOR;
  table.version_minor = PI_VERSION_MINOR;
  table.backend = PI_BACKEND_HOST;
  table.devices_get = entry<devices_get>;
  table.device_get_info = entry<device_get_info>;
  table.device_get_free_memory = entry<device_get_free_memory>;
  table.context_create = entry<context_create>;
  table.context_release = entry<context_release>;
  table.context_call = entry<context_call>;
  table.memory_allocate = entry<memory_allocate>;
  table.memory_free = entry<memory_free>;
  table.memory_query = entry<memory_query>;
  table.image_rank = entry<image_rank>;
  table.module_create = entry<module_create>;
  table.module_release = nothing_to_do;
  table.kernel_create = entry<kernel_create>;
  table.kernel_get_info = entry<kernel_get_info>;
  table.kernel_release = nothing_to_do;
  table.queue_create = entry<queue_create>;
  table.queue_release = entry<queue_release>;
  table.queue_launch = entry<queue_launch>;
  table.queue_copy = entry<queue_copy>;
  table.queue_fill = entry<queue_fill>;
  table.queue_prefetch = nothing_to_do;
  table.queue_advise = nothing_to_do;
  table.queue_wait_event = entry<queue_wait_event>;
  table.queue_finish = entry<queue_finish>;
  table.queue_query = entry<queue_query>;
  table.event_record = entry<event_record>;
  table.event_wait = entry<event_wait>;
  table.event_query = entry<event_query>;
  table.event_get_time = entry<event_get_time>;
  table.event_release = entry<event_release>;
  return table;
}

} // namespace
} // namespace spoke::host

const pi_plugin *spoke_pi_plugin() {
  static constexpr pi_plugin table = spoke::host::make_table();
  return &table;
}
