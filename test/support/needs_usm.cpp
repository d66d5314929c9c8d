// Linked into the programs that keep their data in device USM, which skip where there is none.
#include <gtest/gtest.h>
#include <sycl/device.hpp>

#include <cstdio>
#include <cstdlib>

namespace {

struct usm_requirement : testing::Environment {
  void SetUp() override {
    if (sycl::device().has(sycl::aspect::usm_device_allocations)) return;
    std::puts("skipped: the device has no aspect::usm_device_allocations");
    std::fflush(stdout);
    std::_Exit(77); // Oclgrind cannot take the calls of static destructors
  }
};

[[maybe_unused]] const auto *const added = testing::AddGlobalTestEnvironment(new usm_requirement);

} // namespace
