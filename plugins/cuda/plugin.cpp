// The entry points of spoke/pi.h that are little more than one call of the driver.
#include "cuda/objects.hpp"

#include <algorithm>

namespace spoke::cuda {
namespace {

using origin = device_context::origin;

// Devices and contexts

void devices_get(const pi_device **devices, uint32_t *count) {
  *devices = all_devices().data();
  *count = all_devices().size();
  // It is read for each queue, but a mistake should show at the start.
  settings::is_on(settings::cuda_bind_context);
}

void device_get_info(pi_device device, const pi_device_info **info) { *info = &device->info; }

void device_get_free_memory(pi_context context, pi_device device, uint64_t *bytes) {
  device_context &home = context->on(device);
  const context_guard current(home.handle());
  home.memory.make_room();
  std::size_t total = 0;
  driver::get_memory_info(bytes, &total);
}

void device_can_access_peer(pi_device device, pi_device peer, uint32_t *access, uint32_t *atomics) {
  int reaches = 0, has_atomics = 0;
  driver::can_access_peer(&reaches, device->handle, peer->handle);
  if (reaches)
    driver::get_peer_attribute(&has_atomics, CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED,
                               device->handle, peer->handle);
  *access = reaches;
  *atomics = has_atomics;
}

void context_set_peer_access(pi_context context, pi_device device, pi_device peer,
                             uint32_t enabled) {
  const CUcontext other = context->on(peer).handle();
  const context_guard current(context->on(device).handle());
  if (enabled)
    driver::enable_peer_access(other, 0);
  else
    driver::disable_peer_access(other);
}

void context_create(const pi_device *devices, uint32_t count, uint32_t flags, pi_context *context) {
  auto made = std::make_unique<pi_context_t>();
  made->devices.assign(devices, devices + count);
  for (const pi_device device : made->devices)
    made->members.emplace_back(device, flags & PI_CONTEXT_PRIVATE ? origin::own : origin::primary);
  *context = made.release();
}

void context_release(pi_context context) { delete context; }

void context_call(pi_context context, pi_device device, void (*function)(void *), void *data) {
  // Always pushed, since the function may change the current context.
  driver::push_context(context->on(device).handle());
  function(data);
  CUcontext popped = nullptr;
  driver::pop_context.unchecked(&popped);
}

// Memory

void memory_allocate(pi_context context, pi_device device, pi_memory_kind kind, size_t bytes,
                     size_t alignment, void **address) {
  // Host memory is pinned for all GPUs, whichever context does it.
  device_context &home = kind == PI_MEMORY_HOST ? context->on_any(device) : context->on(device);
  *address = home.memory.allocate(device->actual_kind(kind), bytes, alignment);
}

device_context &owner_of(pi_context_t &context, pi_device device, pi_memory_kind kind,
                         void *address) {
  if (kind == PI_MEMORY_HOST && context.members.size() > 1)
    for (device_context &member : context.members)
      if (member.memory.owns(address)) return member;
  return context.on(device);
}

void memory_free(pi_context context, pi_device device, pi_memory_kind kind, void *address) {
  owner_of(*context, device, kind, address).memory.free(address);
}

// Queues

void queue_create(pi_context context, pi_device device, uint32_t flags, pi_queue *queue) {
  device_context &home = context->on(device);
  home.bind_thread_if_asked();
  const context_guard current(home.handle());
  int lowest = 0, highest = 0;
  if (flags & (PI_QUEUE_PRIORITY_LOW | PI_QUEUE_PRIORITY_HIGH))
    driver::get_priority_range(&lowest, &highest);
  CUstream stream = nullptr;
  driver::create_stream(&stream, CU_STREAM_NON_BLOCKING,
                        flags & PI_QUEUE_PRIORITY_HIGH ? highest : lowest);
  *queue = new pi_queue_t{home, stream, true};
}

void queue_release(pi_queue queue) {
  const context_guard current(queue->home.handle());
  const std::unique_ptr<pi_queue_t> ending(queue);
  const std::span<void *const> blocks = queue->arguments.blocks();
  if (queue->end.use_count() > 1 || !blocks.empty()) queue->end->close();
  for (void *block : blocks) queue->home.memory.free(block, queue->end);
  if (queue->is_owned) driver::destroy_stream.unchecked(queue->stream);
}

void queue_prefetch(pi_queue queue, const void *address, size_t bytes) {
  if (!queue->home.device->has_concurrent_managed_access) return;
  const context_guard current(queue->home.handle());
  driver::prefetch(to_device(address), bytes, queue->home.device->handle, queue->stream);
}

/// The advice is a CUmem_advise. Any other value means none.
void queue_advise(pi_queue queue, const void *address, size_t bytes, int advice) {
  if (!queue->home.device->has_concurrent_managed_access ||
      advice < CU_MEM_ADVISE_SET_READ_MOSTLY || advice > CU_MEM_ADVISE_UNSET_ACCESSED_BY)
    return;
  const context_guard current(queue->home.handle());
  queue->home.memory.results.forget(address, queue->home.device->handle);
  driver::advise(to_device(address), bytes, advice, queue->home.device->handle);
}

void queue_wait_event(pi_queue queue, pi_event event) {
  const context_guard current(queue->home.handle());
  queue->load->add();
  driver::make_stream_wait(queue->stream, event->handle, 0);
}

/// Once the driver has shut down, no work is left.
void check_wait(CUresult result) {
  if (result != CUDA_SUCCESS && result != CUDA_ERROR_DEINITIALIZED) fail(result, "work on the GPU");
}

void queue_finish(pi_queue queue) {
  const context_guard current(queue->home.handle());
  const std::uint64_t given = queue->load->given;
  check_wait(driver::wait_for_stream.unchecked(queue->stream));
  queue->home.device->frees.note_done(*queue->load, given);
}

void queue_query(pi_queue queue, uint32_t *idle) {
  const context_guard current(queue->home.handle());
  const std::uint64_t given = queue->load->given;
  const CUresult result = driver::query_stream.unchecked(queue->stream);
  *idle = result != CUDA_ERROR_NOT_READY;
  if (!*idle) return;
  check_wait(result);
  queue->home.device->frees.note_done(*queue->load, given);
}

// Events

void event_release(pi_event event) {
  const context_guard current(event->home.handle());
  if (event->base)
    driver::destroy_event.unchecked(event->handle);
  else if (event->is_owned)
    event->home.recycle_untimed_event(event->handle);
  delete event;
}

void event_record(pi_queue queue, uint32_t flags, pi_event *event) {
  device_context &home = queue->home;
  const context_guard current(home.handle());
  pi_event_t made{home, nullptr, true, nullptr, queue->load, queue->load->given};
  if (flags & PI_EVENT_TIMED) {
    made.base = home.recent_clock_reading();
    driver::create_event(&made.handle, 0);
  } else {
    made.handle = home.take_untimed_event();
  }
  std::unique_ptr<pi_event_t, void (*)(pi_event)> owner(new pi_event_t(std::move(made)),
                                                        event_release);
  driver::record_event(owner->handle, queue->stream);
  *event = owner.release();
}

void event_wait(pi_event event) {
  const context_guard current(event->home.handle());
  check_wait(driver::wait_for_event.unchecked(event->handle));
  if (const auto load = event->load.lock())
    event->home.device->frees.note_done(*load, event->load_given);
}

void event_query(pi_event event, uint32_t *complete) {
  const context_guard current(event->home.handle());
  const CUresult result = driver::query_event.unchecked(event->handle);
  *complete = result != CUDA_ERROR_NOT_READY;
  if (*complete) check_wait(result);
}

void event_get_time(pi_event event, uint64_t *nanoseconds) {
  if (!event->base) throw error(PI_ERROR_INVALID, "the event was not recorded as timed");
  const context_guard current(event->home.handle());
  float milliseconds = 0;
  driver::wait_for_event(event->handle);
  driver::get_elapsed_time(&milliseconds, event->base->event, event->handle);
  *nanoseconds = event->base->host_nanoseconds + static_cast<std::int64_t>(milliseconds * 1e6);
}

// Native handles

void native_get(pi_object_kind kind, void *handle, pi_device device, pi_native *native) {
  const auto of = [](const void *address) { return reinterpret_cast<pi_native>(address); };
  switch (kind) {
  case PI_OBJECT_DEVICE: *native = static_cast<pi_device>(handle)->handle; return;
  case PI_OBJECT_CONTEXT:
    *native = of(static_cast<pi_context>(handle)->on(device).handle());
    return;
  case PI_OBJECT_QUEUE:
    static_cast<pi_queue>(handle)->load->add(); // what the user is about to enqueue
    *native = of(static_cast<pi_queue>(handle)->stream);
    return;
  case PI_OBJECT_EVENT: *native = of(static_cast<pi_event>(handle)->handle); return;
  default: throw error(PI_ERROR_UNSUPPORTED, "CUDA has no native handle for this kind of object");
  }
}

void device_from_native(pi_object_kind kind, pi_native native, pi_device *device) {
  const auto found =
      std::ranges::find(all_devices(), static_cast<CUdevice>(native), &pi_device_t::handle);
  if (kind != PI_OBJECT_DEVICE || found == all_devices().end())
    throw error(PI_ERROR_INVALID, "the handle is no CUDA device");
  *device = *found;
}

void context_from_native(pi_native native, pi_context *context, const pi_device **devices,
                         uint32_t *count) {
  if (!native) throw error(PI_ERROR_INVALID, "the CUcontext is null");
  const auto given = reinterpret_cast<CUcontext>(native);
  CUdevice handle = 0;
  CUcontext popped = nullptr;
  driver::push_context(given);
  const CUresult result = driver::get_context_device.unchecked(&handle);
  driver::pop_context(&popped);
  if (result) fail(result, driver::get_context_device.symbol);
  auto made = std::make_unique<pi_context_t>();
  device_from_native(PI_OBJECT_DEVICE, handle, &made->devices.emplace_back());
  made->members.emplace_back(made->devices.front(), origin::users, given);
  *devices = made->devices.data();
  *count = 1;
  *context = made.release();
}

void queue_from_native(pi_context context, pi_native native, pi_queue *queue, pi_device *device,
                       uint32_t *flags) {
  const auto stream = reinterpret_cast<CUstream>(native);
  CUcontext owner = nullptr;
  CUdevice handle = context->on_any(context->devices.front()).device->handle;
  // The default streams are those of whichever context is current, which may be none.
  if (driver::get_stream_context.unchecked(stream, &owner) == CUDA_SUCCESS && owner) {
    const context_guard current(owner);
    driver::get_context_device(&handle);
  }
  device_from_native(PI_OBJECT_DEVICE, handle, device);
  device_context &home = context->on(*device);
  const context_guard current(home.handle());
  driver::get_stream_context(stream, &owner);
  if (owner != home.handle())
    throw error(PI_ERROR_INVALID, "the stream is of another CUDA context");
  *flags = 0;
  *queue = new pi_queue_t{home, stream, false};
}

void event_from_native(pi_context context, pi_native native, pi_event *event) {
  if (!native) throw error(PI_ERROR_INVALID, "the CUevent is null");
  *event = new pi_event_t{context->on_any(context->devices.front()),
                          reinterpret_cast<CUevent>(native), false};
}

void memory_get_native(pi_context, pi_device, void *address, size_t, pi_native *native) {
  *native = to_device(address);
}

constexpr pi_plugin make_table() {
  pi_plugin table = plugin::empty_table(PI_BACKEND_CUDA);
  SPOKE_REQUIRED_ENTRIES(SPOKE_SET_ENTRY)
  SPOKE_SET_ENTRY(device_get_free_memory)
  SPOKE_SET_ENTRY(device_can_access_peer)
  SPOKE_SET_ENTRY(context_set_peer_access)
  SPOKE_SET_ENTRY(kernel_get_concurrent_groups)
  SPOKE_SET_ENTRY(graph_create)
  SPOKE_SET_ENTRY(graph_update)
  SPOKE_SET_ENTRY(native_graph_create)
  SPOKE_SET_ENTRY(native_graph_release)
  SPOKE_SET_ENTRY(graph_from_native)
  SPOKE_SET_ENTRY(queue_launch_graph)
  SPOKE_SET_ENTRY(graph_release)
  SPOKE_SET_ENTRY(native_get)
  SPOKE_SET_ENTRY(device_from_native)
  SPOKE_SET_ENTRY(context_from_native)
  SPOKE_SET_ENTRY(queue_from_native)
  SPOKE_SET_ENTRY(event_from_native)
  SPOKE_SET_ENTRY(memory_get_native)
  SPOKE_SET_ENTRY(texels_create)
  SPOKE_SET_ENTRY(texels_release)
  return table;
}

} // namespace
} // namespace spoke::cuda

const pi_plugin *spoke_pi_plugin() {
  static constexpr pi_plugin table = spoke::cuda::make_table();
  return &table;
}
