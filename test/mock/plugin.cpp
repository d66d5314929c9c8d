#include "common/entry.hpp"
#include "control.hpp"
#include "machine.hpp"

#include <algorithm>
#include <cstring>
#include <span>

using mock::point, mock::stream, mock::the;
using spoke::plugin::error;
using effort = mock::machine::effort;

namespace {

mock::control control;

struct counted {
  counted() { ++control.live_objects; }
  counted(const counted &) = delete;
  ~counted() { --control.live_objects; }
};

void may_fail(pi_status status = PI_ERROR_DRIVER) {
  long left = control.calls_until_failure;
  while (left > 0 && !control.calls_until_failure.compare_exchange_weak(left, left - 1)) {
  }
  if (left == 1) throw error(status, "mock failure", 42);
}

} // namespace

struct pi_device_t {
  pi_device_info info;
};
struct pi_context_t : counted {};
struct pi_module_t : counted {
  mock::kernel_function function = nullptr;
};
struct pi_kernel_t : counted {
  mock::kernel_function function = nullptr;
  std::size_t argument_bytes = 0;
  std::vector<std::uint32_t> pointer_offsets;
};
struct pi_queue_t : counted {
  pi_context context = nullptr;
  std::shared_ptr<stream> work = std::make_shared<stream>();
};
struct pi_graph_t : counted {
  struct node {
    std::function<void()> run;
    std::vector<std::uint32_t> after;
  };
  pi_context context = nullptr;
  std::shared_ptr<const std::vector<node>> nodes;
};
struct pi_event_t : counted {
  pi_context context = nullptr;
  point when;
};

namespace {

template <typename Handle> Handle &make(Handle **result) {
  may_fail();
  return *(*result = new Handle);
}

/// Ends the test on a use that a real driver would not survive.
void require(bool holds, const char *rule) {
  if (holds) return;
  std::fprintf(stderr, "the mock plugin was misused: %s\n", rule);
  std::abort();
}

/// The caller holds the machine's lock.
void require_reachable(pi_context context, const void *address, pi_memory_kind kind) {
  const auto *byte = static_cast<const std::byte *>(address);
  const auto after = the().allocations.upper_bound(byte);
  const bool is_known = after != the().allocations.begin() &&
                        byte < std::prev(after)->first + std::prev(after)->second.bytes;
  require(is_known == (kind != PI_MEMORY_PAGEABLE),
          "memory is live, and of the kind that is claimed");
  require(!is_known || std::prev(after)->second.context == context,
          "memory is of the queue's context");
}

void devices_get(const pi_device **devices, uint32_t *count) {
  static pi_device_t all[3];
  static const pi_device handles[] = {&all[0], &all[1], &all[2]};
  for (std::uint32_t index = 0; index < std::size(all); ++index) {
    pi_device_info &info = all[index].info;
    info.name = info.vendor = info.version = info.driver_version = info.architecture = "mock";
    info.platform_name = info.platform_vendor = info.platform_version = "mock";
    info.extensions = info.platform_extensions = "";
    info.platform_index = index;
    info.type = PI_DEVICE_GPU;
    constexpr pi_feature own[] = {PI_FEATURE_GRAPHS, PI_FEATURE_BLOCKING_PAGEABLE_COPY,
                                  PI_FEATURE_USM_HOST};
    info.features = PI_FEATURE_USM_DEVICE | PI_FEATURE_ENQUEUING_MAY_WAIT | own[index];
    if (control.must_drain_at_exit) info.features |= PI_FEATURE_MUST_DRAIN_AT_EXIT;
    info.compute_units = info.max_work_group_size = info.sub_group_sizes[0] = 1;
    std::fill_n(info.max_work_item_sizes, 3, 1);
    info.base_alignment_bytes = 16;
    info.local_memory_bytes = 1024;
  }
  *devices = handles;
  *count = std::size(handles);
}
void device_get_info(pi_device device, const pi_device_info **info) { *info = &device->info; }

void context_create(const pi_device *, uint32_t, uint32_t, pi_context *context) { make(context); }
void context_release(pi_context context) { delete context; }
void context_call(pi_context, pi_device, void (*function)(void *), void *data) {
  may_fail();
  function(data);
}

void memory_allocate(pi_context context, pi_device, pi_memory_kind, size_t bytes, size_t alignment,
                     void **address) {
  may_fail(PI_ERROR_OUT_OF_MEMORY);
  const std::lock_guard lock(the().mutex);
  if (bytes > control.memory_bytes || the().allocated_bytes + bytes > control.memory_bytes)
    throw error(PI_ERROR_OUT_OF_MEMORY, "mock memory is small");
  constexpr std::size_t most_scribbled = 64 << 10;
  *address =
      std::memset(std::aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment),
                  0xcd, std::min(bytes, most_scribbled));
  ++control.live_objects;
  the().allocated_bytes += bytes;
  the().allocations[static_cast<std::byte *>(*address)] = {bytes, context};
}
void memory_free(pi_context, pi_device, pi_memory_kind, void *address) {
  const std::lock_guard lock(the().mutex);
  const auto freed = the().allocations.extract(static_cast<std::byte *>(address));
  require(!freed.empty(), "memory is freed once");
  the().allocated_bytes -= freed.mapped().bytes;
  std::free(address);
  --control.live_objects;
}
void memory_query(pi_context, const void *, pi_allocation_info *info) {
  may_fail();
  *info = {};
}

void image_rank(pi_device device, const pi_image *image, uint32_t *rank) {
  if (std::strcmp(image->format, "mock") != 0)
    *rank = 0;
  else if (*image->target == '\0')
    *rank = 1;
  else
    *rank = std::to_string(device->info.platform_index) == image->target ? 2 : 0;
}
void module_create(pi_context, pi_device, const pi_image *image, pi_module *module) {
  if (const auto build = control.builds.load()) build();
  may_fail(PI_ERROR_BUILD);
  make(module).function = *static_cast<const mock::kernel_function *>(image->host_code);
}
void module_release(pi_module module) { delete module; }
void kernel_create(pi_module module, const pi_kernel_desc *desc, pi_kernel *kernel) {
  make(kernel).function = module->function;
  (*kernel)->argument_bytes = desc->argument_bytes;
  (*kernel)->pointer_offsets.assign(desc->pointer_offsets,
                                    desc->pointer_offsets + desc->pointer_count);
}
void kernel_get_info(pi_kernel, pi_device, pi_kernel_info *info) {
  may_fail();
  *info = {1, 1, 0, 1, 0, nullptr};
}
void kernel_release(pi_kernel kernel) { delete kernel; }

void queue_create(pi_context context, pi_device, uint32_t, pi_queue *queue) {
  make(queue).context = context;
}
void queue_release(pi_queue queue) { delete queue; }

void enqueue(pi_queue queue, stream::job job) {
  may_fail();
  the().enqueue(queue->work, std::move(job));
}

std::vector<std::byte> bytes_at(const void *data, std::size_t count) {
  return {static_cast<const std::byte *>(data), static_cast<const std::byte *>(data) + count};
}

template <typename T> T *pointer_at(const void *arguments, std::size_t offset) {
  T *pointer = nullptr;
  std::memcpy(static_cast<void *>(&pointer), static_cast<const std::byte *>(arguments) + offset,
              sizeof(void *));
  return pointer;
}

std::function<void()> work_of(pi_context context, pi_kernel kernel, const pi_launch &launch) {
  return [context, function = kernel->function, offsets = kernel->pointer_offsets,
          arguments = bytes_at(launch.arguments, kernel->argument_bytes)] {
    for (const std::uint32_t offset : offsets)
      if (const void *address = pointer_at<void>(arguments.data(), offset))
        require_reachable(context, address, PI_MEMORY_DEVICE);
    function(arguments.data());
  };
}

std::function<void()> work_of(pi_context context, const pi_copy &box) {
  return [box, context] {
    require_reachable(context, box.to, box.to_kind);
    require_reachable(context, box.from, box.from_kind);
    for (std::size_t slice = 0; slice < box.slices; ++slice)
      for (std::size_t row = 0; row < box.rows; ++row)
        std::memmove(static_cast<char *>(box.to) + slice * box.to_slice_pitch +
                         row * box.to_row_pitch,
                     static_cast<const char *>(box.from) + slice * box.from_slice_pitch +
                         row * box.from_row_pitch,
                     box.bytes);
    control.copied_bytes += box.bytes * box.rows * box.slices;
  };
}

std::function<void()> work_of(pi_context context, const pi_fill &fill) {
  return [fill, context, kept = bytes_at(fill.pattern, fill.pattern_bytes)] {
    require_reachable(context, fill.to, fill.kind);
    for (std::size_t i = 0; i < fill.bytes; ++i)
      static_cast<std::byte *>(fill.to)[i] = kept[i % kept.size()];
  };
}

void wait_for_room(pi_queue queue) {
  const std::size_t room = control.queue_room;
  if (room == SIZE_MAX) return;
  mock::point goal = the().end_of(queue->work);
  if (goal.position < room) return;
  goal.position -= room - 1;
  if (the().reach(goal, effort::what_can_run)) return;
  ++control.waiting_launches;
  the().reach(goal, effort::all);
  --control.waiting_launches;
}

void queue_launch(pi_queue queue, pi_kernel kernel, const pi_launch *launch) {
  wait_for_room(queue);
  const auto run = [work = work_of(queue->context, kernel, *launch), own = queue->work.get()] {
    if (control.faults_next_kernel.exchange(false))
      own->fault_at = own->completed + 1;
    else
      work();
  };
  const bool has_gate = kernel->argument_bytes >= sizeof(void *);
  enqueue(queue,
          {run, {}, has_gate ? pointer_at<mock::kernel_gate>(launch->arguments, 0) : nullptr});
}

void queue_copy(pi_queue queue, const pi_copy *copy) {
  enqueue(queue, {work_of(queue->context, *copy)});
}

void queue_fill(pi_queue queue, void *to, pi_memory_kind kind, const void *pattern,
                size_t pattern_bytes, size_t bytes) {
  enqueue(queue, {work_of(queue->context, pi_fill{to, kind, pattern, pattern_bytes, bytes})});
}

void graph_update(pi_graph graph, const pi_node *nodes, uint32_t count) {
  may_fail();
  std::vector<pi_graph_t::node> made;
  for (const pi_node &each : std::span(nodes, count)) {
    made.push_back({[] {}, {each.after, each.after + each.after_count}});
    if (each.kind == PI_NODE_LAUNCH)
      made.back().run = work_of(graph->context, each.kernel, each.launch);
    if (each.kind == PI_NODE_COPY) made.back().run = work_of(graph->context, each.copy);
    if (each.kind == PI_NODE_FILL) made.back().run = work_of(graph->context, each.fill);
  }
  graph->nodes = std::make_shared<const std::vector<pi_graph_t::node>>(std::move(made));
}

void graph_create(pi_context context, pi_device, const pi_node *nodes, uint32_t count,
                  pi_graph *graph) {
  auto made = std::make_unique<pi_graph_t>();
  made->context = context;
  graph_update(made.get(), nodes, count);
  *graph = made.release();
}

/// In any order that keeps the edges.
void queue_launch_graph(pi_queue queue, pi_graph graph) {
  enqueue(queue, {[nodes = graph->nodes] {
            std::vector<bool> has_run(nodes->size());
            for (std::size_t left = nodes->size(), at = 0; left > 0; at = the().dice()) {
              const auto is_ready = [&](std::size_t index) {
                return !has_run[index] &&
                       std::ranges::all_of((*nodes)[index].after, [&](std::uint32_t other) {
                         return bool(has_run[other]);
                       });
              };
              for (at %= nodes->size(); !is_ready(at);) at = (at + 1) % nodes->size();
              (*nodes)[at].run();
              has_run[at] = true;
              --left;
            }
          }});
}

void graph_release(pi_graph graph) { delete graph; }

void native_get(pi_object_kind, void *handle, pi_device, pi_native *native) {
  *native = reinterpret_cast<pi_native>(handle);
}
void memory_get_native(pi_context, pi_device, void *address, size_t, pi_native *native) {
  *native = reinterpret_cast<pi_native>(address);
}

void queue_prefetch(pi_queue, const void *, size_t) { may_fail(); }
void queue_advise(pi_queue, const void *, size_t, int) { may_fail(); }
void queue_wait_event(pi_queue queue, pi_event event) {
  require(event->context == queue->context, "a queue waits only for events of its context");
  enqueue(queue, {nullptr, event->when});
}
void queue_finish(pi_queue queue) {
  may_fail();
  the().reach(the().end_of(queue->work), effort::all);
}
void queue_query(pi_queue queue, uint32_t *idle) {
  may_fail();
  *idle = the().reach(the().end_of(queue->work), effort::what_can_run);
}

void event_record(pi_queue queue, uint32_t, pi_event *event) {
  make(event).when = the().end_of(queue->work);
  (*event)->context = queue->context;
  ++control.recorded_events;
}
void event_wait(pi_event event) {
  may_fail();
  the().reach(event->when, effort::all);
}
void event_query(pi_event event, uint32_t *complete) {
  may_fail();
  *complete = the().reach(event->when, effort::none);
}
void event_get_time(pi_event, uint64_t *) {
  throw error(PI_ERROR_UNSUPPORTED, "the mock has no clock");
}
void event_release(pi_event event) { delete event; }

} // namespace

mock::control *spoke_mock_control() { return &control; }

void spoke_mock_enqueue(void *queue, const std::function<void()> &work) {
  the().enqueue(static_cast<pi_queue>(queue)->work, {work});
}

const pi_plugin *spoke_pi_plugin() {
  static constexpr pi_plugin filled = [] {
    pi_plugin table = spoke::plugin::empty_table(PI_BACKEND_CUDA);
    SPOKE_REQUIRED_ENTRIES(SPOKE_SET_ENTRY)
    SPOKE_SET_ENTRY(graph_create)
    SPOKE_SET_ENTRY(graph_update)
    SPOKE_SET_ENTRY(queue_launch_graph)
    SPOKE_SET_ENTRY(graph_release)
    SPOKE_SET_ENTRY(native_get)
    SPOKE_SET_ENTRY(memory_get_native)
    return table;
  }();
  return &filled;
}
