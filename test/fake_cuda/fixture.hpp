// The CUDA plugin on the fake driver, with no runtime in between.
#pragma once

#include "contract/fixture.hpp"
#include "state.hpp"

namespace fake_cuda {

struct fixture : test::plugin_fixture {
  /// The fake driver looks at a kernel's name alone.
  pi_kernel kernel(const char *variants, std::uint32_t argument_bytes = sizeof(int)) {
    constexpr std::string_view text = ".version 8.0\n.entry k() .entry k_usual() .entry k_x4() "
                                      ".entry k_distinct() .entry k_folded() .entry k_deep()";
    const pi_image image{"ptx", "sm_90", text.data(), text.size(), nullptr};
    const pi_kernel_desc description{
        "k", "k", PI_KERNEL_ND_RANGE, 3, argument_bytes, 4, nullptr, 0, 0, 0, 0, variants, nullptr};
    pi_module module = nullptr;
    pi_kernel made = nullptr;
    OK(pi.module_create(context, device, &image, &module));
    releases.emplace_back([=, this] { return pi.module_release(module); });
    OK(pi.kernel_create(module, &description, &made));
    releases.emplace_back([=, this] { return pi.kernel_release(made); });
    return made;
  }
};

} // namespace fake_cuda
