// What tests can ask of the mock plugin, beyond spoke/pi.h.
//
// It has three devices with memory of their own, which complete their queues' work in a shuffled
// order. A kernel is the function that the image's `host_code` points to. An image of the format
// "mock" fits every device, or with a target, the device of that number alone, which prefers it.
//
// Device 0 has graphs. Device 1 says that copies of pageable memory block. Device 2 has host USM.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace mock {

using kernel_function = void (*)(const void *arguments);

/// Every kernel's arguments begin with null or the address of one, which must be true for it to
/// start.
using kernel_gate = std::atomic<bool>;

struct control {
  /// The call that makes this 0 fails. A negative value means none.
  std::atomic<long> calls_until_failure = -1;
  /// Allocations and handles that are not yet released.
  std::atomic<long> live_objects = 0;
  std::atomic<std::size_t> copied_bytes = 0, recorded_events = 0;
  /// Of the devices that are found from now on.
  std::atomic<bool> must_drain_at_exit = false;
  /// Stands for a driver's compiler, when a module is made.
  std::atomic<void (*)()> builds = nullptr;
  /// The next kernel to run faults instead.
  std::atomic<bool> faults_next_kernel = false;
  /// A launch waits while its queue holds this many jobs, and counts itself meanwhile.
  std::atomic<std::size_t> queue_room = SIZE_MAX, waiting_launches = 0;
  /// Allocations past this many bytes in all are refused.
  std::atomic<std::size_t> memory_bytes = 1U << 30;
};

} // namespace mock

extern "C" __attribute__((visibility("default"))) mock::control *spoke_mock_control();
/// The mock's native API. `queue` is what get_native gives.
extern "C" __attribute__((visibility("default"))) void
spoke_mock_enqueue(void *queue, const std::function<void()> &work);
