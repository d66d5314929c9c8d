// What tests can ask of the mock plugin, beyond spoke/pi.h.
//
// It has three devices with memory of their own, which complete their queues' work in a shuffled
// order. A kernel is the function that the image's `host_code` points to. An image of the format
// "mock" fits every device, or with a target, the device of that number alone, which prefers it.
#pragma once

#include <atomic>
#include <cstddef>

namespace mock {

using kernel_function = void (*)(const void *arguments);

struct control {
  /// The call that makes this 0 fails. A negative value means none.
  std::atomic<long> calls_until_failure = -1;
  /// Allocations and handles that are not yet released.
  std::atomic<long> live_objects = 0;
  std::atomic<std::size_t> copied_bytes = 0, recorded_events = 0;
  /// The next kernel to run faults instead.
  std::atomic<bool> faults_next_kernel = false;
};

} // namespace mock

extern "C" __attribute__((visibility("default"))) mock::control *spoke_mock_control();
