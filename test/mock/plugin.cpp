#include "common/entry.hpp"
#include "control.hpp"

#include <condition_variable>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <thread>
#include <vector>

using spoke::plugin::error;

namespace {

mock::control control;

struct counted {
  counted() { ++control.live_objects; }
  counted(const counted &) = delete;
  ~counted() { --control.live_objects; }
};

struct stream;

struct point {
  std::shared_ptr<stream> source;
  std::uint64_t position = 0;
};

struct stream {
  struct job {
    std::function<void()> run;
    point awaited;
  };
  std::deque<job> jobs;
  std::uint64_t enqueued = 0, completed = 0, fault_at = UINT64_MAX;
};

/// Runs one job at a time, from whichever stream the dice choose.
struct machine {
  machine() {
    std::thread([this] {
      std::unique_lock lock(mutex);
      for (;;) {
        posted.wait(lock, [&] { return !busy.empty(); });
        step();
        lock.unlock();
        std::this_thread::yield();
        lock.lock();
      }
    }).detach();
  }

  void step() {
    const auto chosen = busy.begin() + dice() % busy.size();
    stream &own = **chosen;
    const stream::job &next = own.jobs.front();
    if (next.awaited.source && next.awaited.source->completed < next.awaited.position) return;
    if (next.run) next.run();
    own.jobs.pop_front();
    ++own.completed;
    if (own.jobs.empty()) busy.erase(chosen);
  }

  void enqueue(const std::shared_ptr<stream> &target, stream::job job) {
    const std::lock_guard lock(mutex);
    if (target->jobs.empty()) busy.push_back(target);
    target->jobs.push_back(std::move(job));
    ++target->enqueued;
    posted.notify_one();
  }

  point end_of(const std::shared_ptr<stream> &source) {
    const std::lock_guard lock(mutex);
    return {source, source->enqueued};
  }

  bool reach(const point &goal, bool waits) {
    const std::lock_guard lock(mutex);
    while (waits && goal.source->completed < goal.position) step();
    if (goal.source->completed < goal.position) return false;
    if (goal.position >= goal.source->fault_at)
      throw error(PI_ERROR_KERNEL_FAULT, "mock fault", 77);
    return true;
  }

  std::mutex mutex;
  std::condition_variable posted;
  std::vector<std::shared_ptr<stream>> busy;
  std::mt19937 dice{1};
  std::map<const std::byte *, std::pair<std::size_t, pi_context>> allocations;
};

machine &the() {
  static machine &instance = *new machine;
  return instance;
}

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
};
struct pi_queue_t : counted {
  pi_context context = nullptr;
  std::shared_ptr<stream> work = std::make_shared<stream>();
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
                        byte < std::prev(after)->first + std::prev(after)->second.first;
  require(is_known == (kind != PI_MEMORY_PAGEABLE),
          "memory is live, and of the kind that is claimed");
  require(!is_known || std::prev(after)->second.second == context,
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
    info.features = PI_FEATURE_USM_DEVICE | (index == 1 ? PI_FEATURE_BLOCKING_PAGEABLE_COPY : 0);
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
  if (bytes > 1U << 30) throw error(PI_ERROR_OUT_OF_MEMORY, "mock memory is small");
  *address = std::memset(
      std::aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment), 0xcd, bytes);
  ++control.live_objects;
  const std::lock_guard lock(the().mutex);
  the().allocations[static_cast<std::byte *>(*address)] = {bytes, context};
}
void memory_free(pi_context, pi_device, pi_memory_kind, void *address) {
  const std::lock_guard lock(the().mutex);
  require(the().allocations.erase(static_cast<std::byte *>(address)) == 1, "memory is freed once");
  std::free(address);
  --control.live_objects;
}
void memory_query(pi_context, const void *, pi_allocation_info *info) {
  may_fail();
  *info = {PI_MEMORY_PAGEABLE, nullptr, nullptr, 0};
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
  may_fail(PI_ERROR_BUILD);
  make(module).function = *static_cast<const mock::kernel_function *>(image->host_code);
}
void module_release(pi_module module) { delete module; }
void kernel_create(pi_module module, const pi_kernel_desc *desc, pi_kernel *kernel) {
  make(kernel).function = module->function;
  (*kernel)->argument_bytes = desc->argument_bytes;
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

void enqueue(pi_queue queue, std::function<void()> run, point awaited = {}) {
  may_fail();
  the().enqueue(queue->work, {std::move(run), std::move(awaited)});
}

std::vector<std::byte> bytes_at(const void *data, std::size_t count) {
  return {static_cast<const std::byte *>(data), static_cast<const std::byte *>(data) + count};
}

void queue_launch(pi_queue queue, pi_kernel kernel, const pi_launch *launch) {
  enqueue(queue, [function = kernel->function, own = queue->work.get(),
                  arguments = bytes_at(launch->arguments, kernel->argument_bytes)] {
    if (control.faults_next_kernel.exchange(false))
      own->fault_at = own->completed + 1;
    else
      function(arguments.data());
  });
}

void queue_copy(pi_queue queue, const pi_copy *copy) {
  enqueue(queue, [box = *copy, context = queue->context] {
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
  });
}

void queue_fill(pi_queue queue, void *to, pi_memory_kind kind, const void *pattern,
                size_t pattern_bytes, size_t bytes) {
  enqueue(queue, [=, context = queue->context, kept = bytes_at(pattern, pattern_bytes)] {
    require_reachable(context, to, kind);
    for (std::size_t i = 0; i < bytes; ++i) static_cast<std::byte *>(to)[i] = kept[i % kept.size()];
  });
}

void queue_prefetch(pi_queue, const void *, size_t) { may_fail(); }
void queue_advise(pi_queue, const void *, size_t, int) { may_fail(); }
void queue_wait_event(pi_queue queue, pi_event event) {
  require(event->context == queue->context, "a queue waits only for events of its context");
  enqueue(queue, nullptr, event->when);
}
void queue_finish(pi_queue queue) {
  may_fail();
  the().reach(the().end_of(queue->work), true);
}
void queue_query(pi_queue queue, uint32_t *idle) {
  may_fail();
  *idle = the().reach(the().end_of(queue->work), false);
}

void event_record(pi_queue queue, uint32_t, pi_event *event) {
  make(event).when = the().end_of(queue->work);
  (*event)->context = queue->context;
  ++control.recorded_events;
}
void event_wait(pi_event event) {
  may_fail();
  the().reach(event->when, true);
}
void event_query(pi_event event, uint32_t *complete) {
  may_fail();
  *complete = the().reach(event->when, false);
}
void event_get_time(pi_event, uint64_t *) {
  throw error(PI_ERROR_UNSUPPORTED, "the mock has no clock");
}
void event_release(pi_event event) { delete event; }

} // namespace

mock::control *spoke_mock_control() { return &control; }

const pi_plugin *spoke_pi_plugin() {
  static constexpr pi_plugin filled = [] {
    pi_plugin table = spoke::plugin::empty_table(PI_BACKEND_CUDA);
    SPOKE_REQUIRED_ENTRIES(SPOKE_SET_ENTRY)
    return table;
  }();
  return &filled;
}
