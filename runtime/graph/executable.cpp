#include <runtime/graph/executable.hpp>

namespace sycl::detail {
namespace {

/// Runs hold none of what they use, which spares each a watcher. The caller holds no lock.
void keep_until_end_of(const command_ref &run, std::shared_ptr<const run_plan> plan) {
  if (!run || run->is_known_complete()) return;
  const command_ref keeper = command::create(nullptr, operation::host_step());
  keeper->kept_alive.push_back(std::move(plan));
  keeper->follow(*run, edge_kind::order);
  start(keeper);
}

void require_updatable_type(graphs::node_type type) {
  using enum graphs::node_type;
  if (type != kernel && type != host_task && type != empty && type != ext_oneapi_barrier)
    throw_error(errc::invalid, "a graph can be updated only with kernels, host tasks, barriers and "
                               "empty nodes");
}

} // namespace

executable::executable(const recording &source, bool is_updatable)
    : executable(source, source.vertices(), is_updatable) {}

executable::executable(const recording &source, const std::vector<recording::vertex> &vertices,
                       bool is_updatable)
    : context_(source.own_queue->context().shared_from_this()), device_(source.own_queue->device()),
      is_updatable_(is_updatable), first_source_(source.id), last_source_(source.id),
      plan_(std::make_shared<run_plan>(context_, device_, flat_graph(vertices))) {
  if (!is_updatable) return;
  for (std::size_t index = 0; index < vertices.size(); ++index)
    nodes_.push_back(
        {vertices[index].body->type, vertices[index].predecessors, plan_->nodes().place_of[index]});
}

executable::~executable() {
  if (forked())
    new (std::nothrow) auto(plan_); // never freed: its locks and driver are the parent's
  else
    keep_until_end_of(last_, std::move(plan_));
}

bool executable::suits(const queue_impl &queue) const noexcept {
  return &queue.context() == context_.get() && &queue.device() == &device_;
}

void executable::require_updatable() const {
  if (!is_updatable_)
    throw_error(errc::invalid,
                "a graph can be updated only if it was finalized with property::graph::updatable");
}

void executable::update(list_view<graphs::node> nodes) {
  require_updatable();
  changes added;
  for (const graphs::node &each : nodes) {
    const recording &source = *recording::graph_of(each);
    const std::size_t index = source.index_of(each);
    if ((source.id != first_source_ && source.id != last_source_) || index >= nodes_.size())
      throw_error(errc::invalid, "the node is not one of the executable graph's");
    require_updatable_type(nodes_[index].type);
    added[nodes_[index].place] = source.get(index, &recording::vertex::body)->current();
  }
  note(std::move(added));
}

void executable::update(const recording &source) {
  require_updatable();
  if (!suits(*source.own_queue))
    throw_error(errc::invalid, "a graph can be updated only from one of its context and device");
  const std::vector<recording::vertex> vertices = source.vertices();
  for (const recording::vertex &each : vertices) require_updatable_type(each.body->type);
  if (!std::ranges::equal(vertices, nodes_, [](const auto &given, const known_node &own) {
        return given.body->type == own.type && given.predecessors == own.predecessors;
      }))
    throw_error(errc::invalid, "a graph can be updated only from one with the same kinds of nodes, "
                               "added in the same order, and the same edges");
  changes added;
  for (std::size_t index = 0; index < vertices.size(); ++index)
    added[nodes_[index].place] = vertices[index].body->current();
  last_source_ = source.id;
  note(std::move(added));
}

/// The commands that these replace end after the lock.
void executable::note(changes added) {
  const std::lock_guard lock(mutex_);
  for (auto &[place, command] : added) changes_[place].swap(command);
  has_changes_ = true;
}

std::shared_ptr<const run_plan> executable::plan() {
  // These end after the locks.
  changes taken;
  std::shared_ptr<const run_plan> replaced;
  command_ref last_run;
  if (has_changes_) {
    const std::lock_guard planning(planning_mutex_);
    std::unique_lock lock(mutex_);
    taken = changes_;
    replaced = plan_;
    lock.unlock();
    flat_graph nodes = replaced->nodes();
    for (const auto &[place, command] : taken) nodes.commands[place] = command;
    auto updated = std::make_shared<run_plan>(context_, device_, std::move(nodes), replaced.get());
    lock.lock();
    plan_ = std::move(updated);
    last_run = last_;
    for (const auto &[place, command] : taken)
      if (const auto noted = changes_.find(place); noted->second == command) changes_.erase(noted);
    has_changes_ = !changes_.empty();
  }
  keep_until_end_of(last_run, std::move(replaced));
  const std::lock_guard lock(mutex_);
  return plan_;
}

command_ref executable::enter(queue_impl &queue, const command_ref &first, submission &pending) {
  plan()->require_live_buffers();
  const std::lock_guard lock(mutex_);
  if (last_) first->follow(*last_, plan_->has_reports() ? edge_kind::completion : edge_kind::order);
  last_ = nullptr; // so that the last run needs no event, if this one queues behind it
  return last_ = plan_->enter(queue, first, pending);
}

} // namespace sycl::detail
