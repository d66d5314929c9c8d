#include <runtime/replay/recording.hpp>

namespace sycl::detail {
namespace {

using graphs::node_type;

node_type type_of(const command_group &group) {
  if (group.subgraph) return node_type::subgraph;
  if (group.barrier != queue_impl::barrier_kind::none) return node_type::ext_oneapi_barrier;
  return std::visit(overloaded{[](const operation::launch &) { return node_type::kernel; },
                               [](const operation::native_launch &) { return node_type::kernel; },
                               [](const operation::copy &) { return node_type::memcpy; },
                               [](const operation::fill &fill) {
                                 return fill.pattern.size() == 1 ? node_type::memset
                                                                 : node_type::memfill;
                               },
                               [](const operation::hint &hint) {
                                 return hint.advice ? node_type::memadvise : node_type::prefetch;
                               },
                               [](const operation::host_call &) { return node_type::host_task; },
                               [](const auto &) { return node_type::empty; }},
                    group.next->work);
}

} // namespace

recording::recording(const std::shared_ptr<context_impl> &context, device_impl &device,
                     const property_list &properties)
    : own_queue(queue_impl::create(context, device, {}, {})),
      takes_buffers_(
          properties.has_property<graphs::property::graph::assume_buffer_outlives_graph>()),
      checks_cycles_(!properties.has_property<graphs::property::graph::no_cycle_check>()) {}

void recording::begin(queue_impl &queue) {
  if (&queue.context() != &own_queue->context() || &queue.device() != &own_queue->device())
    throw_error(errc::invalid, "a graph can record only a queue of its own context and device");
  if (queue.recorder()) throw_error(errc::invalid, "the queue is recording already");
  queue.set_recorder(shared_from_this());
  const std::lock_guard lock(mutex_);
  queues_.push_back(queue.weak_from_this());
}

void recording::end(queue_impl *queue) {
  if (const auto other = queue ? queue->recorder() : nullptr; other && other.get() != this)
    throw_error(errc::invalid, "the queue is recording to another graph");
  const std::lock_guard lock(mutex_);
  std::erase_if(queues_, [&](const std::weak_ptr<queue_impl> &each) {
    const std::shared_ptr<queue_impl> alive = each.lock();
    if (alive && queue && alive.get() != queue) return false;
    if (alive) alive->set_recorder(nullptr);
    return true;
  });
}

void recording::sequence::append(std::size_t index, bool follows_all, bool holds_up_later,
                                 std::set<std::size_t> &after) {
  if (barrier) after.insert(*barrier);
  if (follows_all) {
    after.insert(since.begin(), since.end());
    since.clear();
  }
  if (holds_up_later)
    barrier = index;
  else
    since.push_back(index);
}

graphs::node recording::add(command_group &group, std::set<std::size_t> after) {
  if (!group.requirements.empty() && !takes_buffers_)
    group.refuse(errc::invalid,
                 "a graph takes accessors only with property::graph::assume_buffer_outlives_graph");
  for (const command_ref &other : group.next->incomplete_dependencies())
    if (other->status() != info::event_command_status::complete)
      group.refuse(errc::invalid,
                   "a node of a graph cannot depend on a running command outside it");
  for (const command_ref &other : group.recorded_dependencies) {
    if (other->recorded->graph.lock().get() != this)
      group.refuse(errc::invalid, "a node of a graph cannot depend on one of another graph");
    after.insert(other->recorded->index);
  }

  const node_type type = type_of(group);
  auto added = std::make_shared<recorded_command>(
      recorded_command{std::exchange(group.next->work, {}),
                       {group.requirements.begin(), group.requirements.end()},
                       std::exchange(group.next->kept_alive, {}),
                       group.subgraph,
                       type,
                       to_string(group.where)});

  const std::lock_guard lock(mutex_);
  const std::size_t index = vertices_.size();
  using barrier_kind = queue_impl::barrier_kind;
  sequences_[group.queue.id()].append(
      index, group.barrier == barrier_kind::after_all,
      group.barrier != barrier_kind::none || group.queue.is_in_order(), after);
  for (const requirement &each : added->requirements)
    sequences_[each.accessor->storage->id].append(index, each.accessor->setup.writes,
                                                  each.accessor->setup.writes, after);
  after.erase(index);
  for (const std::size_t earlier : after) vertices_[earlier].successors.insert(index);
  vertices_.push_back({std::move(added), std::move(after), {}});
  return node_at(index);
}

void recording::add_edge(std::size_t from, std::size_t to) {
  const std::lock_guard lock(mutex_);
  std::vector<std::size_t> open{to};
  for (std::set<std::size_t> seen; !open.empty();) {
    const std::size_t reached = open.back();
    open.pop_back();
    if (reached == from) throw_error(errc::invalid, "the edge would close a cycle in the graph");
    if (checks_cycles_ && seen.insert(reached).second)
      std::ranges::copy(vertices_[reached].successors, std::back_inserter(open));
  }
  vertices_[from].successors.insert(to);
  vertices_[to].predecessors.insert(from);
}

recorded_commands recording::in_order() const {
  std::vector<vertex> left = vertices();
  std::set<std::size_t> ready;
  for (std::size_t index = 0; index < left.size(); ++index)
    if (left[index].predecessors.empty()) ready.insert(index);
  recorded_commands ordered;
  while (!ready.empty()) {
    const std::size_t next = ready.extract(ready.begin()).value();
    ordered.push_back(left[next].command);
    for (const std::size_t later : left[next].successors)
      if (left[later].predecessors.erase(next); left[later].predecessors.empty())
        ready.insert(later);
  }
  if (ordered.size() != left.size()) throw_error(errc::invalid, "the graph has a cycle");
  return ordered;
}

std::size_t recording::index_of(const graphs::node &node) const {
  if (node.graph_.get() != this) throw_error(errc::invalid, "the node is of another graph");
  return node.index_;
}

recording::vertex recording::at(std::size_t index) const {
  const std::lock_guard lock(mutex_);
  return vertices_[index];
}

std::vector<recording::vertex> recording::vertices() const {
  const std::lock_guard lock(mutex_);
  return vertices_;
}

} // namespace sycl::detail
