#include <runtime/kernel/image_choice.hpp>
#include <runtime/support/text.hpp>

#include <algorithm>

namespace sycl::detail {
namespace {

void add_once(std::vector<std::string> &list, std::string item) {
  if (std::ranges::count(list, item) == 0) list.push_back(std::move(item));
}

/// What the kernel requires and the device lacks; empty if nothing.
std::string unmet_requirement(const spoke::image::kernel_facts &kernel, const device_impl &device) {
  for (const std::uint32_t value : kernel.aspects)
    if (const auto which = static_cast<aspect>(value); !device.has(which))
      return std::string("aspect::") + name_of(which);

  const pi_device_info &limits = device.info();
  if (const std::uint32_t size = kernel.required_sub_group_size;
      size != 0 && std::ranges::count(limits.sub_group_sizes, size) == 0)
    return "sub-groups of " + std::to_string(size);

  std::uint64_t items = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint64_t size = std::max(kernel.required_work_group_size[axis], 1U);
    if (size > limits.max_work_item_sizes[axis])
      return "work-groups that are " + std::to_string(size) + " long in one dimension";
    items *= size;
  }
  if (items > limits.max_work_group_size) return "work-groups of " + std::to_string(items);
  return {};
}

std::string list_images(const std::vector<image_candidate> &images) {
  std::vector<std::string> names;
  for (const image_candidate &each : images)
    add_once(names, each.image->target.empty() ? each.image->format
                                               : each.image->format + ' ' + each.image->target);
  return names.empty() ? "none" : join_list(names, ", ");
}

} // namespace

pi_image describe_image(const spoke::image::device_image &image, const void *host_code) noexcept {
  return {image.format.c_str(), image.target.c_str(), image.code.c_str(), image.code.size(),
          host_code};
}

std::vector<std::vector<image_candidate>>
images_by_kernel(const spoke::image::container &contents) {
  std::vector<std::vector<image_candidate>> lists(contents.kernels.size());
  for (const auto &image : contents.images)
    for (const auto &entry : image.entries) lists[entry.kernel].push_back({&image, &entry});
  return lists;
}

image_choice choose_images(const spoke::image::kernel_names &kernel,
                           const std::vector<image_candidate> &images, const void *host_code,
                           const device_impl &device) {
  image_choice choice;
  const plugin &owner = device.get_plugin();
  std::vector<std::string> needs, reasons;
  for (image_candidate each : images) {
    const pi_image image = describe_image(*each.image, host_code);
    if (const pi_result error =
            owner.try_call<&pi_plugin::image_rank>(device.handle(), &image, &each.rank)) {
      add_once(reasons, error->message);
      continue;
    }
    if (each.rank == 0) continue;
    if (std::string need = unmet_requirement(each.entry->facts, device); !need.empty())
      add_once(needs, std::move(need));
    else if (!each.entry->error.empty())
      reasons.insert(reasons.begin(),
                     "it has no " + each.image->format + " form: " + each.entry->error);
    else
      choice.candidates.push_back(each);
  }
  std::ranges::sort(choice.candidates, std::greater(), &image_candidate::rank);
  if (!choice.candidates.empty()) return choice;

  if (!needs.empty()) {
    choice.refusal = "the kernel " + kernel.display_name + " needs " + join_list(needs, " or ") +
                     ", which " + device.description() + " does not have";
    return choice;
  }
  if (reasons.empty()) {
    const std::string name = name_of(owner.get_backend());
    reasons.push_back("it was built without code for the " + name + " backend. Rebuild with " +
                      name + " in -fsycl-targets");
  }
  choice.refusal = "no kernel image fits " + device.description() + ", driver " +
                   device.info().driver_version + ". The program holds " + kernel.display_name +
                   " as: " + list_images(images) + "\n  " + join_list(reasons, "\n  ");
  return choice;
}

} // namespace sycl::detail
