#include <runtime/replay/replay.hpp>

#include <runtime/replay/segment.hpp>

namespace sycl::detail {
namespace {

/// Runs a callable that the graph keeps.
struct borrowed_function final : host_function {
  explicit borrowed_function(std::shared_ptr<recorded_command> from) : owner(std::move(from)) {}
  void run(const interop_handle &handle) override {
    std::get<operation::host_call>(owner->work).function->run(handle);
  }

  std::shared_ptr<recorded_command> owner;
};

operation::any copy_of(const std::shared_ptr<recorded_command> &source) {
  return std::visit(overloaded{[&](const operation::host_call &call) -> operation::any {
                                 return operation::host_call{
                                     call.kind, std::make_unique<borrowed_function>(source),
                                     call.memories, call.origin};
                               },
                               [](const auto &other) -> operation::any { return other; }},
                    source->work);
}

bool can_be_joined(const recorded_command &next, const device_impl &device) {
  const auto is_direct = [&](pi_memory_kind kind) {
    return kind != PI_MEMORY_PAGEABLE || !device.has(PI_FEATURE_BLOCKING_PAGEABLE_COPY);
  };
  return std::visit(
      overloaded{[](const operation::launch &) { return true; },
                 [&](const operation::copy &copy) {
                   return copy.parts.empty() ||
                          (is_direct(copy.parts[0].to_kind) && is_direct(copy.parts[0].from_kind));
                 },
                 [&](const operation::fill &fill) { return is_direct(fill.kind); },
                 // With accessors it may be an update_host, which wants the data elsewhere.
                 [&](const operation::nothing &) { return next.requirements.empty(); },
                 [](const auto &) { return false; }},
      next.work);
}

bool needs_lane_memory(const operation::any &work) {
  using spoke::image::field, spoke::image::hidden_field;
  const auto *launch = std::get_if<operation::launch>(&work);
  return launch &&
         (std::ranges::count(launch->kernel->facts.fields, field::kind::scratch, &field::what) ||
          std::ranges::count(launch->kernel->facts.hidden_fields, hidden_field::kind::root_state,
                             &hidden_field::what) ||
          std::ranges::count(launch->kernel->facts.hidden_fields, hidden_field::kind::print_buffer,
                             &hidden_field::what));
}

/// Many nodes of a segment use a buffer in the same way, and each use costs every replay time.
void drop_repeats(std::vector<requirement> &requirements) {
  std::set<std::tuple<std::uint64_t, std::size_t, std::size_t, bool, bool>> seen;
  std::erase_if(requirements, [&](const requirement &each) {
    const accessor_impl &accessor = *each.accessor;
    return accessor.ranges().size() == 1 && accessor.is_exact() &&
           !seen.emplace(accessor.storage->id, accessor.ranges()[0].begin, accessor.ranges()[0].end,
                         accessor.setup.writes, each.discards)
                .second;
  });
}

} // namespace

replay::replay(const recording &source)
    : context_(source.own_queue->context().shared_from_this()),
      device_(source.own_queue->device()) {
  for (const std::shared_ptr<recorded_command> &next : source.in_order())
    if (next->subgraph)
      std::ranges::copy(next->subgraph->commands_, std::back_inserter(commands_));
    else
      commands_.push_back(next);
  for (const std::shared_ptr<recorded_command> &next : commands_) append(next);
  for (step &each : steps_)
    if (each.joined) drop_repeats(each.requirements);
}

void replay::append(const std::shared_ptr<recorded_command> &next) {
  if (!can_be_joined(*next, device_)) return steps_.push_back({nullptr, next, next->requirements});
  if (steps_.empty() || !steps_.back().joined) {
    segment &made = *(steps_.emplace_back().joined = std::make_shared<segment>());
    made.context = context_;
    made.may_be_native = device_.has(PI_FEATURE_GRAPHS);
  }
  segment &last = *steps_.back().joined;
  if (needs_lane_memory(next->work)) last.needing_lane_memory.push_back(last.operations.size());
  last.operations.push_back(copy_of(next));
  std::ranges::copy(next->kept_alive, std::back_inserter(last.kept_alive));
  std::ranges::copy(next->requirements, std::back_inserter(steps_.back().requirements));
}

bool replay::suits(const queue_impl &queue) const noexcept {
  return &queue.context() == context_.get() && &queue.device() == &device_;
}

command_ref replay::submit(command_group &group) {
  const std::lock_guard lock(mutex_);
  command_ref next = group.next;
  if (last_) next->depend_on(last_, edge_kind::order);
  if (steps_.empty()) group.start(next, {});
  for (const step &each : steps_) {
    if (&each != &steps_.front()) {
      next = command::create(next->queue());
      next->depend_on(last_, edge_kind::named);
    }
    next->work = each.joined ? operation::replayed{each.joined} : copy_of(each.alone);
    next->kept_alive = each.joined ? each.joined->kept_alive : each.alone->kept_alive;
    group.start(next, each.requirements);
    last_ = next;
  }
  return next;
}

} // namespace sycl::detail
