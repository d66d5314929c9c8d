#include <runtime/execute/enqueue.hpp>

#include <runtime/execute/segment.hpp>
#include <runtime/print/drain.hpp>

#include <sycl/detail/argument_slots.hpp>

#include <bit>
#include <cstring>

namespace sycl::detail {
namespace {

using spoke::image::field;
using spoke::image::hidden_field;

std::vector<pi_argument> arguments_of(const operation::native_launch &launch) {
  std::vector<pi_argument> arguments;
  arguments.reserve(launch.arguments.size());
  for (const operation::native_argument &each : launch.arguments)
    arguments.push_back(
        {each.kind, each.kind == PI_ARGUMENT_VALUE ? each.value.data() : each.address, each.bytes});
  return arguments;
}

void write_address(operation::launch &launch, std::uint32_t offset, void *address) {
  std::memcpy(&launch.arguments[offset], &address, sizeof address);
}

} // namespace

pi_launch describe_launch(const operation::launch &launch) {
  return {launch.geometry,    launch.arguments.data(),
          launch.local_bytes, launch.kernel->needs_concurrent_groups ? PI_LAUNCH_CONCURRENT : 0U,
          launch.results,     launch.variant};
}

void enqueue(const operation::any &work, const plugin &owner, pi_queue queue) {
  std::visit(overloaded{[&](const operation::launch &launch) {
                          const pi_launch call = describe_launch(launch);
                          owner.call<&pi_plugin::queue_launch>(queue, launch.kernel->handle.get(),
                                                               &call);
                        },
                        [&](const operation::native_launch &launch) {
                          const std::vector<pi_argument> arguments = arguments_of(launch);
                          owner.call<&pi_plugin::queue_launch_native>(
                              queue, launch.kernel, launch.dimensions, &launch.geometry,
                              arguments.data(), static_cast<std::uint32_t>(arguments.size()));
                        },
                        [&](const operation::copy &copy) {
                          for (const pi_copy &part : copy.parts)
                            owner.call<&pi_plugin::queue_copy>(queue, &part);
                        },
                        [&](const operation::fill &fill) {
                          for (const std::span<std::byte> part : fill.parts)
                            owner.call<&pi_plugin::queue_fill>(queue, part.data(), fill.kind,
                                                               fill.pattern.data(),
                                                               fill.pattern.size(), part.size());
                        },
                        [&](const operation::hint &hint) {
                          if (hint.advice)
                            owner.call<&pi_plugin::queue_advise>(queue, hint.address, hint.bytes,
                                                                 *hint.advice);
                          else
                            owner.call<&pi_plugin::queue_prefetch>(queue, hint.address, hint.bytes);
                        },
                        [&](const operation::wait_for_native &wait) {
                          for (const pi_event event : wait.events)
                            owner.call<&pi_plugin::queue_wait_event>(queue, event);
                        },
                        [&](const operation::replayed &graph) { graph.part->enqueue_on(queue); },
                        [](const auto &) {}},
             work);
}

bool may_block_its_issuer(const operation::any &work, const device_impl &device) {
  if (!device.has(PI_FEATURE_BLOCKING_PAGEABLE_COPY)) return false;
  if (const auto *fill = std::get_if<operation::fill>(&work))
    return !fill->parts.empty() && fill->kind == PI_MEMORY_PAGEABLE;
  const auto *copy = std::get_if<operation::copy>(&work);
  return copy && !copy->parts.empty() &&
         (copy->parts[0].to_kind == PI_MEMORY_PAGEABLE ||
          copy->parts[0].from_kind == PI_MEMORY_PAGEABLE);
}

bool has_no_items(const operation::any &work) {
  if (const auto *launch = std::get_if<operation::launch>(&work))
    return std::ranges::count(launch->geometry.global, 0U);
  const auto *native = std::get_if<operation::native_launch>(&work);
  return native && std::ranges::count(native->geometry.global, 0U);
}

bool can_fail(const operation::any &work) {
  if (const auto *launch = std::get_if<operation::launch>(&work))
    return launch->kernel->facts.can_fail;
  const auto *graph = std::get_if<operation::replayed>(&work);
  return graph && graph->part->can_fail();
}

bool must_print_first(const operation::any &work, const device_impl &device) {
  if (device.info().type != PI_DEVICE_CPU) return false;
  if (const auto *launch = std::get_if<operation::launch>(&work))
    return launch->kernel->facts.prints;
  const auto *graph = std::get_if<operation::replayed>(&work);
  return graph && graph->part->prints();
}

std::size_t scratch_bytes(const operation::launch &launch) {
  std::size_t most = 0;
  for (const field &each : launch.kernel->facts.fields)
    if (each.what == field::kind::scratch) {
      scratch_slot slot;
      std::memcpy(&slot, &launch.arguments[each.offset], sizeof slot);
      most = std::max(most, slot.bytes);
    }
  return most;
}

std::size_t report_bytes(const operation::launch &launch) {
  const spoke::image::kernel_facts &facts = launch.kernel->facts;
  if (facts.prints) return std::bit_ceil(spoke::print::default_buffer_bytes + launch.stream_bytes);
  return facts.can_fail ? failure_slice_bytes : 0;
}

void give_scratch(operation::launch &launch, scratch_memory &scratch) {
  const spoke::image::kernel_facts &facts = launch.kernel->facts;
  std::byte *const memory = scratch.reserve(scratch_bytes(launch));
  for (const field &each : facts.fields)
    if (each.what == field::kind::scratch) write_address(launch, each.offset, memory);
  for (const hidden_field &each : facts.hidden_fields)
    if (each.what == hidden_field::kind::root_state)
      write_address(launch, each.offset, scratch.root_state());
}

void give_report_slice(operation::launch &launch, void *slice) {
  for (const hidden_field &each : launch.kernel->facts.hidden_fields)
    if (each.what == hidden_field::kind::print_buffer) write_address(launch, each.offset, slice);
}

} // namespace sycl::detail
