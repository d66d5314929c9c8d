// A native context, and what the plugin keeps in it to spare calls of the driver.
#include "common/clock.hpp"
#include "cuda/objects.hpp"
#include "cuda/own_kernels.hpp"

#include <bit>

namespace spoke::cuda {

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
  // context_call comes here with the user's traps, and the driver starts threads.
  const plugin::float_traps_masked quiet;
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

bool device_context::is_open_elsewhere() const {
  unsigned flags = 0;
  int is_open = 0;
  if (origin_ == origin::primary)
    driver::get_primary_context_state.unchecked(device->handle, &flags, &is_open);
  return is_open != 0;
}

void device_context::bind_thread_if_asked() {
  if (!settings::is_on(settings::cuda_bind_context).value_or(false)) return;
  CUcontext current = nullptr;
  driver::get_current_context(&current);
  if (current || origin_ != origin::primary) return;
  // This reference is never released, since the thread may outlive every SYCL object.
  driver::retain_primary_context(&current, device->handle);
  driver::push_context(current);
}

device_context::~device_context() {
  if (!handle_) return;
  {
    const context_guard current(handle_);
    memory.give_all_back();
    for (const CUevent event : spare_events_) driver::destroy_event.unchecked(event);
    clock_.reset();
    stager.reset();
    if (own_module_) driver::unload_module.unchecked(own_module_);
  }
  if (origin_ == origin::primary) driver::release_primary_context.unchecked(device->handle);
  if (origin_ == origin::own) driver::destroy_context.unchecked(handle_);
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
  if (const std::lock_guard lock(mutex_);
      clock_ && plugin::host_nanoseconds() - clock_->host_nanoseconds <= longest_use)
    return clock_;
  // Reading the clock waits for the GPU, so it is done without the lock.
  auto fresh = std::make_shared<const clock_reading>();
  const std::lock_guard lock(mutex_);
  return clock_ = fresh;
}

CUfunction device_context::own_kernel(const char *name) {
  const std::lock_guard lock(own_kernels_mutex_);
  if (!own_module_) own_module_ = load_module(*device, own_kernels::source);
  CUfunction &function = own_kernels_[name];
  if (!function) driver::get_function(&function, own_module_, name);
  return function;
}

CUdeviceptr argument_room::at_least(device_context &home, std::size_t bytes) {
  if (bytes_ < bytes) {
    blocks_.reserve(blocks_.size() + 1);
    blocks_.push_back(
        home.memory.allocate(PI_MEMORY_DEVICE, std::bit_ceil(bytes), natural_alignment));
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

spoke::cuda::device_context &pi_context_t::on_any(pi_device preferred) {
  using spoke::cuda::device_context;
  device_context &first_choice = on(preferred);
  for (const auto is_in_use : {&device_context::is_active, &device_context::is_open_elsewhere}) {
    if ((first_choice.*is_in_use)()) return first_choice;
    for (device_context &member : members)
      if ((member.*is_in_use)()) return member;
  }
  return first_choice;
}
