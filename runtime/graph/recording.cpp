#include <runtime/graph/recording.hpp>

namespace sycl::detail {

recording::recording(const std::shared_ptr<context_impl> &context, device_impl &device,
                     const property_list &properties)
    : own_queue(queue_impl::create(context, device, async_handler(), property_list())),
      takes_buffers(
          properties.has_property<graphs::property::graph::assume_buffer_outlives_graph>()),
      checks_cycles_(!properties.has_property<graphs::property::graph::no_cycle_check>()) {}

recording::~recording() {
  for (const auto &each : buffers_) --each->recorders;
}

void recording::begin(const std::shared_ptr<queue_impl> &queue) {
  if (&queue->context() != &own_queue->context() || &queue->device() != &own_queue->device())
    throw_error(errc::invalid, "a graph can record only a queue of its own context and device");
  if (queue->recorder()) throw_error(errc::invalid, "the queue is recording already");
  const std::lock_guard lock(mutex_);
  queue->set_recorder(shared_from_this());
  queues_.push_back(queue);
}

void recording::end(const queue_impl *queue) {
  if (const auto other = queue ? queue->recorder() : nullptr; other && other.get() != this)
    throw_error(errc::invalid, "the queue is recording to another graph");
  // These may end, after the lock.
  std::vector<std::shared_ptr<queue_impl>> held;
  decltype(buffers_) released;
  const std::lock_guard lock(mutex_);
  std::erase_if(queues_, [&](const std::weak_ptr<queue_impl> &each) {
    const std::shared_ptr<queue_impl> &alive = held.emplace_back(each.lock());
    if (alive && queue && alive.get() != queue) return false;
    if (alive) alive->set_recorder(nullptr);
    return true;
  });
  if (queues_.empty()) released.swap(buffers_);
  for (const auto &each : released) --each->recorders;
}

bool recording::is_recording() const {
  const std::lock_guard lock(mutex_);
  return !std::ranges::all_of(queues_, &std::weak_ptr<queue_impl>::expired);
}

void recording::sequence::add_awaited(bool follows_all, index_set &after) const {
  if (barrier) after.insert(*barrier);
  if (follows_all) after.insert(since.begin(), since.end());
}

void recording::sequence::append(std::size_t index, bool follows_all, bool holds_up_later) {
  if (follows_all) since.clear();
  if (holds_up_later)
    barrier = index;
  else if (barrier != index)
    since.push_back(index);
}

graphs::node recording::add(std::shared_ptr<node_body> body, const queue_impl &queue,
                            barrier_kind barrier, index_set after) {
  const std::vector<node_body::alternative> alternatives = body->alternatives();
  const std::lock_guard lock(mutex_);
  const auto awaited_by = [&](const node_body::alternative &each) {
    index_set awaited = each.after;
    for (const requirement &need : each.command->requirements)
      sequences_[need.accessor->storage->id].add_awaited(need.accessor->setup.writes, awaited);
    return awaited;
  };
  index_set awaited = awaited_by(alternatives.front());
  for (const node_body::alternative &each : std::span(alternatives).subspan(1))
    if (awaited_by(each) != awaited)
      throw_error(errc::invalid, "the command groups of a dynamic command group must all follow "
                                 "the same nodes, through their events and their accessors");
  after.merge(awaited);
  for (const std::size_t earlier : after) vertices_[earlier].has_readers = true;

  const std::size_t index = vertices_.size();
  const bool is_recorded = &queue != own_queue.get();
  if (is_recorded) {
    sequence &order = sequences_[queue.work()->id()];
    order.add_awaited(barrier == barrier_kind::after_all, after);
    order.append(index, barrier == barrier_kind::after_all,
                 barrier != barrier_kind::none || queue.is_in_order());
  }
  for (const node_body::alternative &each : alternatives)
    for (const requirement &need : each.command->requirements) {
      const auto &storage = need.accessor->storage;
      sequences_[storage->id].append(index, need.accessor->setup.writes,
                                     need.accessor->setup.writes);
      if (is_recorded && !queues_.empty() && buffers_.insert(storage).second) ++storage->recorders;
    }
  vertices_.push_back({std::move(body), {}, {}});
  leaves_.insert(index);
  for (const std::size_t earlier : after) connect(earlier, index);
  return node_at(index);
}

void recording::connect(std::size_t from, std::size_t to) {
  vertices_[from].successors.insert(to);
  vertices_[to].predecessors.insert(from);
  leaves_.erase(from);
  has_edge_backwards_ |= to < from;
}

bool recording::leads_to(std::size_t from, std::size_t to) const {
  if ((!has_edge_backwards_ && to < from) || vertices_[to].predecessors.empty()) return false;
  index_set seen;
  for (std::vector<std::size_t> open{from}; !open.empty();) {
    const std::size_t reached = open.back();
    open.pop_back();
    if (reached == to) return true;
    if (seen.insert(reached).second)
      std::ranges::copy(vertices_[reached].successors, std::back_inserter(open));
  }
  return false;
}

void recording::add_edge(std::size_t from, std::size_t to) {
  const std::lock_guard lock(mutex_);
  if (from == to || (checks_cycles_ && leads_to(to, from)))
    throw_error(errc::invalid, "the edge would close a cycle in the graph");
  connect(from, to);
  vertices_[from].has_readers = true;
}

std::size_t recording::index_of(const graphs::node &node) const {
  if (node.graph_.get() != this) throw_error(errc::invalid, "the node is of another graph");
  return node.index_;
}

std::vector<recording::vertex> recording::vertices() const {
  const std::lock_guard lock(mutex_);
  return vertices_;
}

std::size_t recording::size() const {
  const std::lock_guard lock(mutex_);
  return vertices_.size();
}

recording::index_set recording::leaves() const {
  const std::lock_guard lock(mutex_);
  return leaves_;
}

} // namespace sycl::detail
