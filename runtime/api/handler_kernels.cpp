// The handler's part in launching kernels.
#include <runtime/api/command_group.hpp>
#include <runtime/support/boundary.hpp>

#include <spoke/divide_up.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/stream.hpp>

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace sycl {
namespace detail {
namespace {

/// Far past any device's limit, and far from wrapping.
constexpr std::size_t most_local_bytes = std::size_t{1} << 48;

/// In SYCL's order of dimensions.
template <typename Sizes> std::string text_of(const Sizes &sizes, unsigned dimensions) {
  std::string text;
  for (unsigned axis = dimensions; axis-- > 0;)
    text += std::to_string(sizes[axis]) + (axis ? " x " : "");
  return text;
}

pi_geometry geometry_of(const command_group &group, const launch_shape &shape) {
  require_known_size(shape);
  pi_geometry geometry;
  std::ranges::copy(shape.global, geometry.global);
  std::ranges::copy(shape.local, geometry.local);
  std::ranges::copy(shape.offset, geometry.offset);
  std::uint64_t items = 1;
  if (std::ranges::count(shape.global, 0U) == 0)
    for (const std::size_t size : shape.global)
      if (__builtin_mul_overflow(items, size, &items) || items > largest_size)
        group.refuse(errc::nd_range,
                     "the range has more than 2^63 work-items; was a size negative?");
  return geometry;
}

void check_work_groups(const command_group &group, const launch_shape &shape, unsigned dimensions,
                       std::uint64_t kernel_limit) {
  if (std::ranges::count(shape.global, 0U)) return;
  const device_impl &device = group.queue.device();
  const auto refuse = [&](const std::string &why) {
    group.refuse(errc::nd_range, "work-groups of " + text_of(shape.local, dimensions) + " " + why);
  };
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (shape.local[axis] == 0 || shape.global[axis] % shape.local[axis] != 0)
      refuse("do not divide the range " + text_of(shape.global, dimensions));
    if (shape.local[axis] > device.info().max_work_item_sizes[axis])
      refuse("exceed the " + text_of(device.info().max_work_item_sizes, dimensions) + " that " +
             device.description() + " allows");
  }
  if (shape.local[0] * shape.local[1] * shape.local[2] > kernel_limit)
    refuse("exceed the " + std::to_string(kernel_limit) +
           " work-items that this kernel can have on " + device.description());
}

operation::native_argument &argument_at(command_group &group, int index) {
  constexpr int most_arguments = 4096;
  if (index < 0 || index >= most_arguments)
    group.refuse(errc::kernel_argument, "no kernel has an argument " + std::to_string(index));
  auto &arguments = group.native_arguments;
  arguments.resize(std::max<std::size_t>(arguments.size(), index + 1));
  arguments[index] = {};
  arguments[index].is_set = true;
  return arguments[index];
}

} // namespace

pi_geometry checked_geometry(const command_group &group, const launch_shape &shape,
                             const device_kernel &kernel) {
  const spoke::image::kernel_facts &facts = kernel.facts;
  if (facts.kind == spoke::image::kernel_kind::nd_range) {
    const device_impl &device = group.queue.device();
    check_work_groups(group, shape, facts.dimensions,
                      device.has(PI_FEATURE_UNDERSTATED_WORK_GROUPS)
                          ? device.info().max_work_group_size
                          : kernel.info.max_work_group_size);
    if (const auto &required = facts.required_work_group_size;
        required[0] && !std::ranges::equal(required, shape.local) &&
        !std::ranges::count(shape.global, 0U))
      group.refuse(errc::nd_range, facts.display_name + " requires work-groups of " +
                                       text_of(required, facts.dimensions) + ", not " +
                                       text_of(shape.local, facts.dimensions));
  }
  return geometry_of(group, shape);
}

pi_geometry checked_native_geometry(const command_group &group, const launch_shape &shape,
                                    unsigned dimensions) {
  if (shape.local[0] != 0)
    check_work_groups(group, shape, dimensions, group.queue.device().info().max_work_group_size);
  return geometry_of(group, shape);
}

void set_kernel(handler &commands, spoke_kernel_ref &kernel, const launch_shape &shape,
                const void *body, std::size_t body_bytes) {
  command_group &group = command_group::of(commands);
  const device_kernel &loaded =
      find_device_kernel(kernel, group.queue.context(), group.queue.device());
  const spoke::image::kernel_facts &facts = loaded.facts;
  if (body_bytes != facts.object_bytes)
    group.refuse(errc::kernel_argument,
                 "two different kernels have the name " + facts.display_name);
  auto &launch = group.set(operation::launch{&loaded, checked_geometry(group, shape, loaded)});
  launch.arguments.resize(facts.argument_bytes);
  std::memcpy(launch.arguments.data(), body, body_bytes);
}

void mark_result(handler &commands, std::size_t offset) {
  if (offset / 8 < 64)
    std::get<operation::launch>(command_group::of(commands).next->work).results |= std::uint64_t{1}
                                                                                   << offset / 8;
}

reduction_grid plan_reduction(handler &commands, spoke_kernel_ref &kernel, std::size_t count,
                              std::size_t full_tile_rows) {
  const queue_impl &queue = command_group::of(commands).queue;
  const pi_device_info &device = queue.device().info();
  const bool is_cpu = device.type == PI_DEVICE_CPU;
  // A power of two, so that every sub-group is full.
  const std::size_t group_size = std::bit_floor(std::min<std::size_t>(
      is_cpu ? 64 : 256,
      find_device_kernel(kernel, queue.context(), queue.device()).info.max_work_group_size));

  // The groups decide how a sum is rounded, so on a CPU they go by the machine, and not by how
  // many of its threads are in use.
  static const std::size_t processors = std::max(1L, sysconf(_SC_NPROCESSORS_CONF));
  // Several groups for each unit even out the load, but each adds to the final combination.
  const std::size_t most = is_cpu ? 4 * processors : std::size_t{32} * device.compute_units;
  const std::size_t full_groups = count / (group_size * full_tile_rows);
  if (full_groups * 4 >= most) return {std::min(full_groups, most), group_size, true};
  return {std::clamp<std::size_t>(spoke::divide_up(count, group_size), 1, most / 4), group_size,
          false};
}

local_slot reserve_local_memory(handler &commands, std::size_t bytes, std::size_t alignment) {
  command_group &group = command_group::of(commands);
  // Whole vectors can then be loaded from the start of any array.
  alignment = std::max<std::size_t>(alignment, 16);
  const std::size_t slack = alignment - std::min(alignment, local_slot::most_alignment);
  alignment -= slack;
  const std::size_t offset = (group.local_bytes + alignment - 1) / alignment * alignment;
  group.local_bytes = offset + slack + std::min(bytes, most_local_bytes);
  if (has_address_sanitizer() && group.queue.device().has(PI_FEATURE_HOST_DEBUGGABLE))
    group.local_bytes += local_slot::red_zone_bytes;
  group.has_local_accessor = true;
  return {.offset = offset};
}

void reserve_dynamic_local_memory(handler &commands, std::size_t bytes) {
  command_group &group = command_group::of(commands);
  bytes = std::min(bytes, most_local_bytes);
  if (group.dynamic_local_bytes.value_or(bytes) != bytes)
    group.refuse(errc::invalid, "the kernel was given two values of work_group_scratch_size");
  group.dynamic_local_bytes = bytes;
}

void check_work_group_limit(handler &commands, const char *property, std::size_t size,
                            std::size_t most) {
  if (size > most)
    command_group::of(commands).refuse(
        errc::nd_range, "the kernel's " + std::string(property) + " allows " +
                            std::to_string(most) + " work-items, not " + std::to_string(size));
}

void reserve_print_buffer(handler &commands, std::size_t bytes) {
  // The count of a buffer's used bytes has 32 bits.
  constexpr std::size_t most_bytes = std::size_t{1} << 30;
  std::size_t &total = command_group::of(commands).stream_bytes;
  total = std::min(total + std::min(bytes, most_bytes), most_bytes);
}

} // namespace detail

void handler::use_kernel_bundle(const kernel_bundle<bundle_state::executable> &execBundle) {
  const auto &bundle = bundle_impl_of(execBundle);
  if (bundle->context.get() != &group_.queue.context())
    group_.refuse(errc::invalid, "the kernel bundle is of another context than the queue's");
  if (!group_.constants.empty())
    group_.refuse(errc::invalid, "a handler that has specialization constants cannot use a bundle");
  group_.bundle = bundle;
}

void handler::set_constant(const void *variable, const void *value, std::size_t bytes) {
  get_constant(variable);
  group_.constants.set(variable, value, bytes);
}

const void *handler::get_constant(const void *variable) const {
  if (group_.bundle)
    group_.refuse(errc::invalid, "a handler that uses a kernel bundle has the bundle's "
                                 "specialization constants");
  return group_.constants.get(variable);
}

void handler::launch(const kernel &kernelObject, int dimensions,
                     const detail::launch_shape &shape) {
  const auto &kernel = impl_of(kernelObject);
  if (!kernel->native_handle())
    group_.refuse(
        errc::invalid,
        "only a kernel from make_kernel or a native program can be launched as an object; "
        "pass this one's function object, with use_kernel_bundle");
  if (kernel->bundle->context.get() != &group_.queue.context())
    group_.refuse(errc::invalid, "the kernel is of another context than the queue's");
  group_.set(
      detail::operation::native_launch{kernel->native_handle(),
                                       static_cast<std::uint32_t>(dimensions),
                                       detail::checked_native_geometry(group_, shape, dimensions),
                                       {}});
  keep_alive(kernel);
}

void handler::set_parameter_argument(int index, const std::shared_ptr<detail::parameter> &given) {
  detail::argument_at(group_, index);
  require_parameter(given);
  group_.bindings.back().argument = index;
}

void handler::require_parameter(const std::shared_ptr<detail::parameter> &given) {
  if (!group_.takes_parameters)
    group_.refuse(errc::invalid,
                  "only a command group that is given to command_graph::add, or to a "
                  "dynamic command group, can have a dynamic parameter");
  const detail::binding &added = group_.bindings.emplace_back(given, std::nullopt, given->get());
  if (added.applied->accessor) group_.require(*added.applied->accessor);
}

void handler::set_value_argument(int index, const void *value, std::size_t bytes) {
  auto &argument = detail::argument_at(group_, index);
  argument.value.assign(static_cast<const std::byte *>(value),
                        static_cast<const std::byte *>(value) + bytes);
  argument.bytes = bytes;
}

void handler::set_pointer_argument(int index, const void *pointer) {
  auto &argument = detail::argument_at(group_, index);
  argument.kind = PI_ARGUMENT_MEMORY;
  argument.address = pointer;
}

void handler::set_accessor_argument(int index, const detail::accessor_slot &slot, std::size_t) {
  auto &argument = detail::argument_at(group_, index);
  argument.kind = PI_ARGUMENT_MEMORY;
  argument.accessor = slot.impl;
  if (slot.impl) group_.require(*slot.impl);
}

void handler::set_accessor_argument(int index, const detail::local_slot &, std::size_t bytes) {
  auto &argument = detail::argument_at(group_, index);
  argument.kind = PI_ARGUMENT_LOCAL;
  argument.bytes = bytes;
}

} // namespace sycl
