#include <runtime/kernel/read_ahead.hpp>

#include <runtime/support/process.hpp>
#include <runtime/support/workers.hpp>

#include <ranges>

namespace sycl::detail {
namespace {

constexpr std::size_t most_kernels = 32;

/// Copies, since nothing may hold up the unloading of their library.
using image_list = std::vector<spoke::image::device_image>;

void prepare(const image_list &images, const std::weak_ptr<context_impl> &home,
             const device_impl &device) {
  for (const spoke::image::device_image &image : images) {
    const driver_build under_way;
    const std::shared_ptr<context_impl> context = home.lock();
    if (!context || driver_build::is_awaited()) return;
    const pi_image description = describe_image(image, nullptr);
    // Whatever fails here shows again if the kernel is launched.
    device.get_plugin().try_call<&pi_plugin::image_prepare>(
        context->handle(), device.handle(), &description, image.entries.front().variants.c_str());
  }
}

} // namespace

void read_ahead_of(const kernel_record &loaded, context_impl &context, const device_impl &device) {
  if (!device.get_plugin().has<&pi_plugin::image_prepare>() || device.info().type != PI_DEVICE_CPU)
    return;
  auto &records = loaded.object.records;
  image_list images;
  for (kernel_record &next :
       records | std::views::drop(loaded.index + 1) | std::views::take(most_kernels)) {
    if (std::exchange(next.is_read_ahead, true)) break;
    if (next.find(context, device)) continue;
    const image_choice choice = next.choose(device);
    if (!choice.candidates.empty() && choice.candidates.front().image->entries.size() == 1)
      images.push_back(*choice.candidates.front().image);
  }
  if (images.empty()) return;
  std::ignore = run_as_task([images = std::move(images), home = context.weak_from_this(), &device] {
    prepare(images, home, device);
  });
}

} // namespace sycl::detail
