#include <runtime/kernel/loading.hpp>

#include <optional>

namespace sycl::detail {
namespace {

using spoke::image::field;
using spoke::image::hidden_field;

std::vector<std::uint32_t> pointer_offsets(const spoke::image::kernel_facts &facts) {
  std::vector<std::uint32_t> offsets;
  for (const field &each : facts.fields)
    if (each.what != field::kind::local_accessor) offsets.push_back(each.offset);
  for (const hidden_field &each : facts.hidden_fields)
    if (each.is_address()) offsets.push_back(each.offset);
  return offsets;
}

} // namespace

owned<pi_module> load_module(const spoke::image::device_image &image, const void *host_code,
                             const std::string &source, const context_impl &context,
                             const device_impl &device) {
  const plugin &owner = device.get_plugin();
  const pi_image description = describe_image(image, host_code);
  pi_module raw = nullptr;
  if (const pi_result error = owner.try_call<&pi_plugin::module_create>(
          context.handle(), device.handle(), &description, &raw))
    throw_error(*error, "cannot load the " + image.format + " code of " + source + " on " +
                            device.description());
  return {owner, raw};
}

owned<pi_kernel> load_kernel(pi_module module, const image_candidate &form,
                             const image_candidate *next, const void *host_code,
                             const device_impl &device) {
  const plugin &owner = device.get_plugin();
  const spoke::image::kernel_facts &facts = form.entry->facts;
  const std::vector<std::uint32_t> pointers = pointer_offsets(facts);
  std::optional<pi_image> other;
  if (next && form.image->target.starts_with(next->image->target))
    other = describe_image(*next->image, host_code);
  const pi_kernel_desc description{.symbol = facts.symbol.c_str(),
                                   .display_name = facts.display_name.c_str(),
                                   .kind = static_cast<pi_kernel_kind>(facts.kind),
                                   .dimensions = facts.dimensions,
                                   .argument_bytes = facts.argument_bytes,
                                   .argument_alignment = facts.argument_alignment,
                                   .pointer_offsets = pointers.data(),
                                   .pointer_count = static_cast<std::uint32_t>(pointers.size()),
                                   .reaches_other_memory = facts.reaches_other_memory,
                                   .scratch_slot_bytes = facts.scratch_slot_bytes,
                                   .required_sub_group_size = facts.required_sub_group_size,
                                   .variants = form.entry->variants.c_str(),
                                   .other_form = other ? &*other : nullptr};
  pi_kernel raw = nullptr;
  if (const pi_result error = owner.try_call<&pi_plugin::kernel_create>(module, &description, &raw))
    throw_error(*error, "cannot load " + facts.display_name + " on " + device.description());
  return {owner, raw};
}

} // namespace sycl::detail
