// Which of a kernel's images a device can run, and the reason when it can run none.
#pragma once

#include <runtime/platform/device_impl.hpp>
#include <spoke/image.hpp>

#include <string>
#include <vector>

namespace sycl::detail {

struct image_candidate {
  const spoke::image::device_image *image;
  const spoke::image::entry *entry;
  std::uint32_t rank = 0;
};

struct image_choice {
  std::vector<image_candidate> candidates; ///< the best first
  std::string refusal;                     ///< why there is none
};

pi_image describe_image(const spoke::image::device_image &image, const void *host_code) noexcept;

/// The images that list each kernel of the container.
std::vector<std::vector<image_candidate>> images_by_kernel(const spoke::image::container &contents);

/// Ranks those of a kernel's images whose required aspects and sizes the device has.
image_choice choose_images(const spoke::image::kernel_names &kernel,
                           const std::vector<image_candidate> &images, const void *host_code,
                           const device_impl &device);

} // namespace sycl::detail
