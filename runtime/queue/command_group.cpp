#include <runtime/queue/command_group.hpp>

#include <runtime/buffer/users_mutex.hpp>
#include <runtime/replay/replay.hpp>
#include <spoke/divide_up.hpp>

#include <cstring>

namespace sycl {
namespace detail {
namespace {

std::size_t aligned_for_local_memory(std::size_t bytes) {
  return spoke::divide_up(bytes, local_slot::most_alignment) * local_slot::most_alignment;
}

} // namespace

command_group::command_group(const std::shared_ptr<queue_impl> &target, source_position position)
    : queue(*target), where(position), next((refuse_if_forked(), command::create(target))) {}

void command_group::refuse(errc code, const std::string &message) const {
  throw_error(code, message + " (submitted at " + to_string(where) + ")");
}

void command_group::claim() {
  if (std::exchange(has_operation_, true))
    refuse(errc::invalid, "a command group can hold only one kernel, copy, fill or host task");
}

void command_group::require(accessor_impl &accessor) {
  if (accessor.is_host_accessor()) refuse(errc::invalid, "a command cannot use a host accessor");
  const auto is_same = [&](const requirement &each) { return each.accessor == &accessor; };
  if (std::ranges::any_of(requirements, is_same)) return;
  if (!accessor.storage->may_be_used_on(queue.device()))
    refuse(errc::invalid, "the buffer is bound to a context that lacks the queue's device");
  requirements.push_back({&accessor});
}

std::byte *command_group::device_address(accessor_impl &accessor) {
  require(accessor);
  return required_address(&accessor);
}

bool command_group::is_on_host(const accessor_impl &accessor) const {
  return wants_data_on_host || accessor.setup.for_host_task;
}

/// Null for an accessor that the group does not require, which may no longer exist.
std::byte *command_group::required_address(const accessor_impl *accessor) {
  const auto found = std::ranges::find_if(
      requirements, [&](const requirement &each) { return each.accessor == accessor; });
  if (found == requirements.end())
    refuse(errc::kernel_argument,
           "the kernel has a placeholder accessor, or one of another command "
           "group, that was not passed to handler::require");
  if (!found->place) {
    const std::size_t alignment = queue.device().info().base_alignment_bytes;
    if (const std::size_t base = accessor->setup.region.base;
        !is_on_host(*accessor) && base % alignment)
      refuse(errc::invalid, "a sub-buffer starts at byte " + std::to_string(base) + ", but on " +
                                queue.device().description() + " it must start at a multiple of " +
                                std::to_string(alignment));
    found->place = is_on_host(*accessor) ? accessor->storage->on_host()
                                         : accessor->storage->on_device(next->queue());
  }
  return found->place->data + accessor->first_byte();
}

/// It follows all other local memory. A kernel that never asks for its address gets it too, so that
/// the check of the total does not depend on what was optimised away.
void command_group::add_dynamic_local_memory(operation::launch &launch) const {
  using spoke::image::hidden_field;
  const spoke::image::kernel_facts &facts = launch.kernel->facts;
  const bool has_groups = facts.kind == spoke::image::kernel_kind::nd_range;
  const std::uint64_t offset = aligned_for_local_memory(launch.local_bytes);
  for (const hidden_field &each : facts.hidden_fields) {
    if (each.what != hidden_field::kind::dynamic_local_offset) continue;
    if (!has_groups)
      refuse(errc::kernel_argument, "scratch memory needs work-groups, which single_task and "
                                    "parallel_for over a range do not have");
    if (!dynamic_local_bytes)
      refuse(errc::memory_allocation,
             facts.display_name + " calls get_work_group_scratch_memory, but was launched without "
                                  "the property work_group_scratch_size");
    std::memcpy(&launch.arguments[each.offset], &offset, sizeof offset);
  }
  if (has_groups && dynamic_local_bytes) launch.local_bytes = offset + *dynamic_local_bytes;
}

void command_group::complete_launch(operation::launch &launch) {
  using spoke::image::field;
  const spoke::image::kernel_facts &facts = launch.kernel->facts;
  if (facts.static_local_bytes != 0 && facts.kind != spoke::image::kernel_kind::nd_range)
    refuse(errc::feature_not_supported,
           facts.display_name + " has a variable in local memory, which needs work-groups; "
                                "launch it over an nd_range");
  const std::size_t own_local_bytes = aligned_for_local_memory(facts.static_local_bytes);
  for (const field &each : facts.fields) {
    std::byte *slot = &launch.arguments[each.offset];
    if (each.what == field::kind::accessor) {
      const accessor_impl *accessor = nullptr;
      std::memcpy(&accessor, slot + offsetof(accessor_slot, impl), sizeof(void *));
      const std::byte *address = accessor ? required_address(accessor) : nullptr;
      std::memcpy(slot + offsetof(accessor_slot, data), &address, sizeof address);
    } else if (each.what == field::kind::local_accessor) {
      if (has_local_accessor && facts.kind != spoke::image::kernel_kind::nd_range)
        refuse(errc::kernel_argument, "a local accessor needs work-groups, which single_task and "
                                      "parallel_for over a range do not have");
      local_slot place;
      std::memcpy(&place, slot, sizeof place);
      place.offset += own_local_bytes;
      std::memcpy(slot, &place, sizeof place);
    }
  }
  launch.local_bytes =
      facts.kind == spoke::image::kernel_kind::nd_range ? own_local_bytes + local_bytes : 0;
  add_dynamic_local_memory(launch);
  if (const std::uint64_t limit = queue.device().info().local_memory_bytes;
      launch.local_bytes > limit)
    refuse(errc::memory_allocation, "the kernel needs " + std::to_string(launch.local_bytes) +
                                        " bytes of local memory, but " +
                                        queue.device().description() + " has " +
                                        std::to_string(limit));
  if (bundle && !bundle->contains(*launch.kernel, queue.device()))
    refuse(errc::kernel_not_supported, "the kernel bundle does not hold " + facts.display_name);
  launch.kernel->check_concurrency(launch.geometry, launch.local_bytes);
  launch.stream_bytes = stream_bytes;
  launch.kernel->write_variables(launch.arguments.data(), bundle ? bundle->constants : constants);
  if (std::ranges::count(launch.geometry.global, 0U)) next->work = operation::nothing();
}

void command_group::complete_native_launch(operation::native_launch &launch) {
  if (dynamic_local_bytes.value_or(0) != 0)
    refuse(errc::feature_not_supported, "a native kernel cannot have work_group_scratch_size; "
                                        "pass it a local accessor as an argument");
  launch.arguments = std::move(native_arguments);
  for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
    operation::native_argument &argument = launch.arguments[index];
    if (!argument.is_set)
      refuse(errc::kernel_argument, "argument " + std::to_string(index) + " was not set");
    if (argument.accessor)
      argument.address =
          required_address(argument.accessor) - argument.accessor->setup.region.first;
  }
  if (std::ranges::count(launch.geometry.global, 0U)) next->work = operation::nothing();
}

void command_group::complete_host_call(operation::host_call &call) {
  call.origin = &queue;
  for (const requirement &each : requirements) {
    const access_region &region = each.accessor->setup.region;
    if (!is_on_host(*each.accessor))
      call.memories.push_back({each.accessor.get(),
                               required_address(each.accessor.get()) - region.first,
                               region.extent});
  }
}

void command_group::complete() {
  if (auto *launch = std::get_if<operation::launch>(&next->work))
    complete_launch(*launch);
  else if (auto *native = std::get_if<operation::native_launch>(&next->work))
    complete_native_launch(*native);
  else if (auto *call = std::get_if<operation::host_call>(&next->work))
    complete_host_call(*call);

  const bool does_nothing = std::holds_alternative<operation::nothing>(next->work);
  for (requirement &each : requirements) {
    required_address(each.accessor.get());
    each.discards = each.discards || (each.accessor->setup.discards && !does_nothing);
  }
}

void command_group::start(const command_ref &step, std::span<const requirement> needs) const {
  step->is_submitted = true;
  if (observation *seen = step->observed.get()) {
    seen->place = to_string(where);
    seen->follows_whole_queue = barrier == queue_impl::barrier_kind::after_all;
    seen->holds_up_queue = barrier != queue_impl::barrier_kind::none || queue.is_in_order();
    for (const requirement &each : needs)
      seen->buffers.push_back({each.accessor->storage->id, each.accessor->setup.writes});
  }
  queue.submit(step, barrier, [&] {
    if (needs.empty()) return;
    if (needs_users_mutex(needs)) return plan_under_users_mutex(step, needs);
    for (const command_ref &transfer : plan_accesses(step, needs)) transfer->start();
  });
}

/// A queue begins to record when one of its commands depends on a graph's node.
std::shared_ptr<recording> command_group::find_recorder() const {
  std::shared_ptr<recording> graph = queue.recorder();
  if (graph || recorded_dependencies.empty()) return graph;
  graph = recorded_dependencies.front()->recorded->graph.lock();
  if (!graph)
    refuse(errc::invalid, "the command depends on a node of a graph that no longer exists");
  graph->begin(queue);
  return graph;
}

event command_group::submit() {
  complete();
  command_ref last = next;
  if (const std::shared_ptr<recording> graph = find_recorder()) {
    const std::size_t index = graph->index_of(graph->add(*this, {}));
    next->recorded = std::make_unique<command::graph_node>(command::graph_node{graph, index});
    next->observed = nullptr;
    next->work = operation::host_step();
    next->start();
  } else if (subgraph) {
    last = subgraph->submit(*this);
  } else {
    start(next, {requirements.data(), requirements.size()});
  }
  return object_access::make<event>(last.detach());
}

void require(handler &group, accessor_impl &accessor) {
  command_group::of(group).require(accessor);
}

const device &device_of(handler &group) { return command_group::of(group).queue.device().object(); }

} // namespace detail

void handler::depends_on(detail::event_span depEvents) {
  for (const event &each : depEvents)
    if (detail::command *other = command_of(each); other && other->recorded)
      group_.recorded_dependencies.emplace_back(other);
    else if (other)
      group_.next->depend_on(other, detail::edge_kind::named);
}

void handler::adopt(detail::host_function_kind kind, detail::host_function *owned) {
  using detail::host_function_kind;
  std::unique_ptr<detail::host_function> function(owned);
  // Where there is no native queue to enqueue on, the command's work is the function itself.
  if (kind == host_function_kind::native_command &&
      !group_.queue.device().get_plugin().has<&pi_plugin::native_get>())
    kind = host_function_kind::interop;
  group_.set(detail::operation::host_call{kind, std::move(function)});
  group_.wants_data_on_host = kind == host_function_kind::plain;
}

void handler::ext_oneapi_barrier() {
  group_.set(detail::operation::nothing());
  group_.barrier = detail::queue_impl::barrier_kind::after_all;
}

void handler::ext_oneapi_barrier(detail::event_span waitList) {
  group_.set(detail::operation::nothing());
  group_.barrier = detail::queue_impl::barrier_kind::before_later;
  depends_on(waitList);
}

} // namespace sycl
