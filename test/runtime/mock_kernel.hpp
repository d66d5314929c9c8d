// Kernels for the mock devices, registered as spoke++ would have registered them.
#pragma once

#include "mock/control.hpp"
#include "support/checks.hpp"

#include <future>
#include <numeric>
#include <thread>

namespace test {

using grid = sycl::buffer<unsigned, 2>;

/// Part of a grid.
struct box {
  sycl::range<2> extent;
  sycl::id<2> offset = {};
};

/// The arithmetic of the kernel and of tests' host tasks. It does not commute, so order shows.
constexpr unsigned mix(unsigned old, unsigned input) { return old * 31 + input + 1; }

/// What a launch does besides mixing.
struct extras {
  const mock::kernel_gate *gate = nullptr;
  std::atomic<int> *runs = nullptr; ///< counts its runs
  bool can_fail = false, fails = false;
  const char *prints = nullptr; ///< a format that takes the kernel's input
};

/// Mixes the sum of a box of `source` into each element of a box of `target`. With `overwrites`,
/// the target's old contents count as 0.
void add_mixing_kernel(sycl::handler &group, grid &source, const box &read, grid &target,
                       const box &written, bool overwrites = false, const extras &more = {});

/// Mixes `input` into a device allocation's first element, if there is one.
void add_usm_kernel(sycl::handler &group, unsigned *target, unsigned input,
                    const extras &more = {});
sycl::event mix_usm(sycl::queue &queue, unsigned *target, unsigned input, const extras &more = {});

inline sycl::info::event_command_status status_of(const sycl::event &event) {
  return event.get_info<sycl::info::event::command_execution_status>();
}

/// The three mock devices.
std::vector<sycl::device> mock_devices();
sycl::device host_device();

inline mock::control &mock_control() { return *spoke_mock_control(); }

/// Holds back whatever follows its host task, until it is opened.
class gate {
public:
  sycl::event close(sycl::queue &queue) {
    return queue.submit(
        [&](sycl::handler &h) { h.host_task([opened = opened_] { opened.wait(); }); });
  }
  void open() { opener_.set_value(); }

private:
  std::promise<void> opener_;
  std::shared_future<void> opened_ = opener_.get_future().share();
};

} // namespace test
