// A native context, and what the plugin keeps in it to spare calls of the driver.
#include "common/clock.hpp"
#include "cuda/objects.hpp"
#include "cuda/own_kernels.hpp"

#include <spoke/switch.hpp>

#include <bit>
#include <cstdlib>
#include <utility>

namespace spoke::cuda {
namespace {

/// The least that the driver promises of an allocation's address.
constexpr std::size_t natural_alignment = 256;

/// compute-sanitizer must see every allocation's true size and end.
bool keeps_blocks() {
  static const bool keeps = !std::getenv("NV_SANITIZER_INJECTION_PORT_BASE");
  return keeps;
}

/// Rounds up by at most a sixteenth, so that a block serves requests of nearly its size too.
std::size_t size_class(std::size_t bytes) {
  constexpr std::size_t largest_rounded = std::size_t{64} << 20;
  if (!keeps_blocks() || bytes > largest_rounded) return bytes;
  const std::size_t step = std::max(std::bit_floor(bytes) / 16, natural_alignment);
  return (bytes + step - 1) / step * step;
}

CUresult try_allocate(pi_memory_kind kind, std::size_t bytes, void *&base) {
  if (kind == PI_MEMORY_HOST)
    return driver::allocate_host.unchecked(&base, bytes,
                                           CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
  CUdeviceptr address = 0;
  const CUresult result =
      kind == PI_MEMORY_SHARED
          ? driver::allocate_managed.unchecked(&address, bytes, CU_MEM_ATTACH_GLOBAL)
          : driver::allocate_device.unchecked(&address, bytes);
  base = reinterpret_cast<void *>(address);
  return result;
}

} // namespace

clock_reading::clock_reading() {
  CUstream idle = nullptr;
  driver::create_stream(&idle, CU_STREAM_NON_BLOCKING, 0);
  CUresult result = driver::create_event.unchecked(&event, 0);
  if (!result) result = driver::record_event.unchecked(event, idle);
  if (!result) result = driver::wait_for_event.unchecked(event);
  host_nanoseconds = plugin::host_nanoseconds();
  driver::destroy_stream.unchecked(idle);
  if (!result) return;
  if (event) driver::destroy_event.unchecked(event);
  fail(result, "reading the GPU's clock");
}

clock_reading::~clock_reading() { driver::destroy_event.unchecked(event); }

CUcontext device_context::activate() {
  const std::lock_guard lock(mutex_);
  CUcontext made = handle_;
  if (made) return made;
  if (origin_ == origin::primary) {
    driver::retain_primary_context(&made, device->handle);
  } else {
    driver::create_context(&made, 0, device->handle);
    driver::pop_context(&made);
  }
  return handle_ = made;
}

void device_context::bind_thread_if_asked() {
  const char *value = std::getenv("SPOKE_CUDA_BIND_CONTEXT");
  if (!value) return;
  const std::optional<bool> is_asked = parse_switch(value);
  if (!is_asked)
    throw error(PI_ERROR_INVALID,
                "SPOKE_CUDA_BIND_CONTEXT is '" + std::string(value) + "'; it must be 1 or 0");
  CUcontext current = nullptr;
  driver::get_current_context(&current);
  if (!*is_asked || current || origin_ != origin::primary) return;
  // This reference is never released, since the thread may outlive every SYCL object.
  driver::retain_primary_context(&current, device->handle);
  driver::push_context(current);
}

device_context::~device_context() {
  if (!handle_) return;
  {
    const context_guard current(handle_);
    free_cached_blocks();
    for (const CUevent event : spare_events_) driver::destroy_event.unchecked(event);
    clock_.reset();
    stager.reset();
    if (own_module_) driver::unload_module.unchecked(own_module_);
  }
  if (origin_ == origin::primary) driver::release_primary_context.unchecked(device->handle);
  if (origin_ == origin::own) driver::destroy_context.unchecked(handle_);
}

void *device_context::allocate(pi_memory_kind kind, std::size_t bytes, std::size_t alignment) {
  const std::size_t padding = alignment > natural_alignment ? alignment : 0;
  if (bytes > PTRDIFF_MAX - padding) throw error(PI_ERROR_OUT_OF_MEMORY, "no memory is that large");
  block made{kind, size_class(bytes + padding), nullptr};
  std::unique_lock lock(mutex_);
  if (const auto reused = cached_.extract({kind, made.bytes})) {
    made = reused.mapped();
    cached_bytes_ -= made.bytes;
  } else {
    lock.unlock();
    CUresult result = try_allocate(kind, made.bytes, made.base);
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
      free_cached_blocks();
      result = try_allocate(kind, made.bytes, made.base);
    }
    if (result) fail(result, "allocating " + std::to_string(bytes) + " bytes on " + device->name);
    lock.lock();
  }
  void *address = made.base;
  std::size_t room = made.bytes;
  if (padding) std::align(alignment, bytes, address, room);
  live_[address] = made;
  return address;
}

void device_context::free(void *address) {
  // Other libraries in the process cannot have what we keep, so it is a small part of the whole.
  const std::size_t most_cached =
      std::min<std::size_t>(device->info.global_memory_bytes / 32, 1 << 30);
  std::unique_lock lock(mutex_);
  const auto node = live_.extract(address);
  if (!node) throw error(PI_ERROR_INVALID, "the address is not that of an allocation");
  const block unused = node.mapped();
  // Managed memory remembers its advice.
  if (unused.kind == PI_MEMORY_SHARED || unused.bytes > most_cached || !keeps_blocks()) {
    lock.unlock();
    return give_back(unused);
  }
  constexpr std::size_t most_blocks = 4096;
  if (cached_bytes_ + unused.bytes > most_cached || cached_.size() == most_blocks) {
    lock.unlock();
    free_cached_blocks();
    lock.lock();
  }
  cached_.emplace(std::pair(unused.kind, unused.bytes), unused);
  cached_bytes_ += unused.bytes;
}

void device_context::give_back(const block &unused) noexcept {
  if (unused.kind == PI_MEMORY_HOST)
    driver::free_host.unchecked(unused.base);
  else
    driver::free_device.unchecked(to_device(unused.base));
}

void device_context::free_cached_blocks() {
  std::unique_lock lock(mutex_);
  const auto unused = std::exchange(cached_, {});
  cached_bytes_ = 0;
  lock.unlock();
  for (const auto &[key, each] : unused) give_back(each);
}

CUevent device_context::take_untimed_event() {
  CUevent event = nullptr;
  if (const std::lock_guard lock(mutex_); !spare_events_.empty()) {
    event = spare_events_.back();
    spare_events_.pop_back();
  }
  if (!event) driver::create_event(&event, CU_EVENT_DISABLE_TIMING);
  return event;
}

void device_context::recycle_untimed_event(CUevent event) {
  constexpr std::size_t most_spare = 1024;
  const std::lock_guard lock(mutex_);
  if (spare_events_.size() < most_spare)
    spare_events_.push_back(event);
  else
    driver::destroy_event.unchecked(event);
}

std::shared_ptr<const clock_reading> device_context::recent_clock_reading() {
  constexpr std::uint64_t longest_use = 4'000'000'000;
  const std::lock_guard lock(mutex_);
  if (!clock_ || plugin::host_nanoseconds() - clock_->host_nanoseconds > longest_use)
    clock_ = std::make_shared<clock_reading>();
  return clock_;
}

CUfunction device_context::own_kernel(const char *name) {
  const std::lock_guard lock(own_kernels_mutex_);
  if (!own_module_) own_module_ = load_module(own_kernels::source);
  CUfunction &function = own_kernels_[name];
  if (!function) driver::get_function(&function, own_module_, name);
  return function;
}

CUdeviceptr argument_room::at_least(device_context &home, std::size_t bytes) {
  if (bytes_ < bytes) {
    blocks_.reserve(blocks_.size() + 1);
    blocks_.push_back(home.allocate(PI_MEMORY_DEVICE, std::bit_ceil(bytes), natural_alignment));
    bytes_ = std::bit_ceil(bytes);
  }
  return to_device(blocks_.back());
}

} // namespace spoke::cuda

spoke::cuda::device_context &pi_context_t::on(pi_device device) {
  for (spoke::cuda::device_context &member : members)
    if (member.device == device) return member;
  throw spoke::cuda::error(PI_ERROR_INVALID, "the device is not in the context");
}
