// The entry points of spoke/pi.h. Code lies in the program itself, so a module or kernel handle is
// the address of its table there, and a context has no state.
#include "common/entry.hpp"
#include "common/sizes.hpp"
#include "device.hpp"
#include "graph.hpp"
#include "launch.hpp"
#include "memory.hpp"
#include "partition.hpp"
#include "queue.hpp"
#include "sanitizer/sanitizer.hpp"

#include <spoke/host_abi.hpp>
#include <spoke/pi.h>

#include <cstdio>
#include <string_view>

struct pi_context_t {};
struct pi_queue_t {
  std::shared_ptr<spoke::host::queue> commands;
};

namespace spoke::host {
namespace {

event &event_of(pi_event handle) { return *reinterpret_cast<event *>(handle); }

std::span<const std::byte> bytes_at(const void *data, std::size_t count) {
  return {static_cast<const std::byte *>(data), count};
}

// Devices, contexts and memory

void devices_get(const pi_device **devices, uint32_t *count) {
  static const pi_device list[] = {&pi_device_t::root()};
  *devices = list;
  *count = 1;
}

void device_get_info(pi_device device, const pi_device_info **info) { *info = &device->info; }

void device_partition(pi_device device, pi_partition_kind kind, const uint32_t *numbers,
                      uint32_t number_count, pi_device *parts, uint32_t *part_count) {
  *part_count = std::ranges::copy(device->divide(kind, {numbers, number_count}), parts).out - parts;
}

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

void memory_query(pi_context, const void *, pi_allocation_info *info) { *info = {}; }

// Code

const host_abi::table &table_of(const pi_image &image) {
  const auto *table = static_cast<const host_abi::table *>(image.host_code);
  if (std::string_view(image.format) != "host" || !table)
    throw plugin::error(PI_ERROR_IMAGE_MISMATCH, "the image holds no code for the host");
  if (table->version != host_abi::version)
    throw plugin::error(PI_ERROR_IMAGE_MISMATCH,
                        "the program's host kernels have interface version " +
                            std::to_string(table->version) +
                            ", but this runtime knows only version " +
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
  for (const host_abi::kernel *known : std::span(table.kernels, table.kernel_count)) {
    if (std::string_view(known->symbol) != desc->symbol) continue;
    connect_sanitizer(*known);
    *kernel = reinterpret_cast<pi_kernel>(const_cast<host_abi::kernel *>(known));
    return;
  }
  throw plugin::error(PI_ERROR_INVALID,
                      std::string("the host image has no kernel ") + desc->symbol);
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

void module_release(pi_module) {}
void kernel_release(pi_kernel) {}

// Queues

void queue_create(pi_context, pi_device device, uint32_t, pi_queue *handle) {
  device->pool.require_a_worker();
  *handle = new pi_queue_t{std::make_shared<queue>(device->pool)};
}

void queue_release(pi_queue handle) { delete handle; }

void queue_launch(pi_queue handle, pi_kernel kernel, const pi_launch *launch) {
  plugin::check_sizes(*launch);
  const launch_plan plan = plan_launch(kernel_of(kernel), *launch);
  if (launch->variant) plugin::name_variant(*launch, name_of(*plan.variant));
  handle->commands->enqueue(plan, bytes_at(launch->arguments, kernel_of(kernel).argument_bytes));
}

void queue_copy(pi_queue handle, const pi_copy *copy) {
  plugin::check_sizes(*copy);
  handle->commands->enqueue(*copy);
}

void queue_fill(pi_queue handle, void *to, pi_memory_kind kind, const void *pattern,
                size_t pattern_bytes, size_t bytes) {
  plugin::check_sizes(pi_fill{to, kind, pattern, pattern_bytes, bytes});
  handle->commands->enqueue(command::fill{{static_cast<std::byte *>(to), bytes}},
                            bytes_at(pattern, pattern_bytes));
}

void queue_prefetch(pi_queue, const void *, size_t) {}
void queue_advise(pi_queue, const void *, size_t, int) {}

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

// Graphs

void graph_create(pi_context, pi_device, const pi_node *nodes, uint32_t count, pi_graph *graph) {
  *graph = new pi_graph_t({nodes, count});
}

void graph_update(pi_graph graph, const pi_node *nodes, uint32_t count) {
  graph->load({nodes, count});
}

void queue_launch_graph(pi_queue handle, pi_graph graph) { graph->launch_on(handle->commands); }

void graph_release(pi_graph graph) { delete graph; }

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
  if (!point.nanoseconds)
    throw plugin::error(PI_ERROR_INVALID, "the event was not recorded as timed");
  point.source->wait_until(point.position);
  *nanoseconds = *point.nanoseconds;
}

void event_release(pi_event handle) { queue::recycle(std::unique_ptr<event>(&event_of(handle))); }

constexpr pi_plugin make_table() {
  pi_plugin table = plugin::empty_table(PI_BACKEND_HOST);
  SPOKE_REQUIRED_ENTRIES(SPOKE_SET_ENTRY)
  SPOKE_SET_ENTRY(device_get_free_memory)
  SPOKE_SET_ENTRY(device_partition)
  SPOKE_SET_ENTRY(graph_create)
  SPOKE_SET_ENTRY(graph_update)
  SPOKE_SET_ENTRY(queue_launch_graph)
  SPOKE_SET_ENTRY(graph_release)
  return table;
}

} // namespace
} // namespace spoke::host

const pi_plugin *spoke_pi_plugin() {
  static constexpr pi_plugin table = spoke::host::make_table();
  return &table;
}
