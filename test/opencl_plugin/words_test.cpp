// The words by which an image tells the plugin of a kernel's parameters.
#include "contract/fixture.hpp"

#include <string>
#include <string_view>

namespace {

using opencl_words = test::plugin_fixture;

TEST_F(opencl_words, that_are_unknown_are_refused_by_name) {
  constexpr std::string_view source = "kernel void k() {}";
  const pi_image image{"opencl-c", "", source.data(), source.size(), nullptr};
  pi_module module = nullptr;
  OK(pi.module_create(context, device, &image, &module));
  for (const std::string word : {"later8", "later=8"}) {
    const pi_kernel_desc description{"k", "k", PI_KERNEL_ND_RANGE, 1,      8, 8, nullptr, 0, 0,
                                     0,   0,   word.c_str(),       nullptr};
    pi_kernel kernel = nullptr;
    const pi_result error = pi.kernel_create(module, &description, &kernel);
    ASSERT_EQ(test::status_of(error), PI_ERROR_IMAGE_MISMATCH) << word;
    EXPECT_NE(std::string(error->message).find(word), std::string::npos) << error->message;
  }
  OK(pi.module_release(module));
}

} // namespace
