// Hands an image, and then a kernel of it, to a plugin. Its driver may compile them.
#pragma once

#include <runtime/kernel/image_choice.hpp>
#include <runtime/platform/context_impl.hpp>

namespace sycl::detail {

/// `source` names the file, for an error.
owned<pi_module> load_module(const spoke::image::device_image &image, const void *host_code,
                             const std::string &source, const context_impl &context,
                             const device_impl &device);

/// `next` is the candidate that ranks after `form`, or null.
owned<pi_kernel> load_kernel(pi_module module, const image_candidate &form,
                             const image_candidate *next, const void *host_code,
                             const device_impl &device);

} // namespace sycl::detail
