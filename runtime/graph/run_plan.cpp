#include <runtime/graph/run_plan.hpp>

#include <runtime/execute/enqueue.hpp>
#include <runtime/execute/observation.hpp>
#include <runtime/graph/executable.hpp>

namespace sycl::detail {
namespace {

operation::any runnable_work(const recorded_ref &source) {
  return has_no_items(source->work) ? operation::nothing() : copy_of_work(source);
}

bool can_be_joined(const recorded_command &next, bool has_readers, const device_impl &device) {
  // No driver sees such a failure, so only the host can stop the readers.
  if (has_readers && can_fail(next.work)) return false;
  // An empty one with accessors may be an update_host, which wants the data elsewhere.
  return segment::takes(next.work, device) &&
         (next.requirements.empty() || !std::holds_alternative<operation::nothing>(next.work));
}

/// Many nodes of a segment use a buffer in the same way, and each use costs every run time.
void drop_repeats(std::vector<requirement> &requirements) {
  std::set<std::array<std::size_t, 11>> seen;
  std::erase_if(requirements, [&](const requirement &each) {
    const auto &[region, whole, writes, discards, for_host_task] = each.accessor->setup;
    return !seen.insert({each.accessor->storage->id, region.first, region.row_bytes, region.rows,
                         region.slices, region.row_pitch, region.slice_pitch, whole.begin,
                         whole.end, writes, each.discards})
                .second;
  });
}

recorded_ref empty_command() { return std::make_shared<recorded_command>(); }

} // namespace

flat_graph::flat_graph(const std::vector<recording::vertex> &vertices) {
  edge_lists edges;
  for (const recording::vertex &each : vertices)
    edges.emplace_back(each.predecessors.begin(), each.predecessors.end());
  const std::optional<index_list> order = sorted_by_edges(edges);
  if (!order) throw_error(errc::invalid, "the graph has a cycle");
  place_of.resize(vertices.size());
  for (const std::uint32_t index : *order) {
    index_list earlier;
    for (const std::uint32_t other : edges[index]) earlier.push_back(place_of[other]);
    const recorded_ref next = vertices[index].body->current();
    const bool is_read = vertices[index].has_readers;
    place_of[index] = next->subgraph
                          ? add_subgraph(next->subgraph->plan()->nodes(), earlier, is_read)
                          : add(next, earlier, is_read);
  }
  drop_implied_edges(after);
}

std::uint32_t flat_graph::add(recorded_ref command, index_list earlier, bool is_read) {
  has_readers.push_back(is_read);
  commands.push_back(std::move(command));
  after.push_back(std::move(earlier));
  return commands.size() - 1;
}

/// Empty nodes at its start and end keep the number of edges from multiplying.
std::uint32_t flat_graph::add_subgraph(const flat_graph &inner, index_list earlier, bool is_read) {
  if (earlier.size() > 1 || inner.commands.empty()) earlier = {add(empty_command(), earlier)};
  if (inner.commands.empty()) return earlier.front();
  const std::uint32_t base = commands.size();
  std::set<std::uint32_t> leaves;
  for (std::uint32_t index = 0; index < inner.commands.size(); ++index) {
    index_list edges = inner.after[index];
    for (std::uint32_t &other : edges) leaves.erase(other += base);
    leaves.insert(add(inner.commands[index], edges.empty() ? earlier : edges,
                      is_read || inner.has_readers[index]));
  }
  return leaves.size() == 1 ? *leaves.begin()
                            : add(empty_command(), {leaves.begin(), leaves.end()});
}

run_plan::run_plan(const std::shared_ptr<context_impl> &context, const device_impl &device,
                   flat_graph nodes, const run_plan *replaced)
    : context_(context), nodes_(std::move(nodes)) {
  std::vector<bool> is_lone(nodes_.commands.size());
  for (std::size_t node = 0; node < is_lone.size(); ++node)
    is_lone[node] = !can_be_joined(*nodes_.commands[node], nodes_.has_readers[node], device);
  for (graph_step &shape : partition(nodes_.after, is_lone)) {
    const step *before = replaced && steps_.size() < replaced->steps_.size() &&
                                 replaced->steps_[steps_.size()].shape.nodes == shape.nodes
                             ? &replaced->steps_[steps_.size()]
                             : nullptr;
    step added;
    for (const std::uint32_t node : shape.nodes)
      std::ranges::copy(nodes_.commands[node]->requirements,
                        std::back_inserter(added.requirements));
    drop_repeats(added.requirements);
    const bool is_unchanged = before && std::ranges::all_of(shape.nodes, [&](std::uint32_t node) {
                                return nodes_.commands[node] == replaced->nodes_.commands[node];
                              });
    if (is_lone[shape.nodes.front()]) {
      added.alone = nodes_.commands[shape.nodes.front()];
      if (added.alone->type == graphs::node_type::native_command)
        added.native = is_unchanged ? before->native : std::make_shared<recorded_native_work>();
    } else {
      added.joined = is_unchanged ? before->joined
                                  : join(shape, device, before ? before->joined.get() : nullptr);
    }
    has_reports_ |= added.joined && added.joined->report();
    for (const std::uint32_t earlier : shape.after) steps_[earlier].is_last = false;
    added.shape = std::move(shape);
    steps_.push_back(std::move(added));
  }
}

std::shared_ptr<segment> run_plan::join(const graph_step &shape, const device_impl &device,
                                        const segment *replaced) const {
  std::vector<segment::member> members;
  for (const std::uint32_t node : shape.nodes) {
    segment::member &added = members.emplace_back(runnable_work(nodes_.commands[node]));
    for (const std::uint32_t earlier : nodes_.after[node])
      if (const auto found = std::ranges::lower_bound(shape.nodes, earlier);
          found != shape.nodes.end() && *found == earlier)
        added.after.push_back(found - shape.nodes.begin());
  }
  return std::make_shared<segment>(context_, device, std::move(members), replaced);
}

void run_plan::require_live_buffers() const {
  for (const step &each : steps_)
    for (const requirement &need : each.requirements)
      if (need.accessor->storage->has_lost_its_memory)
        throw_error(errc::invalid, "the graph uses a buffer of the host's memory that has been "
                                   "destroyed; a buffer must outlive the graphs that use it");
}

operation::any run_plan::work_of(const step &source) {
  if (source.joined) return operation::replayed{source.joined.get()};
  operation::any work = runnable_work(source.alone);
  if (auto *call = std::get_if<operation::host_call>(&work)) call->recorded = source.native.get();
  return work;
}

command_ref run_plan::enter(queue_impl &queue, const command_ref &first,
                            submission &pending) const {
  if (steps_.size() == 1) {
    first->work = work_of(steps_.front());
    queue.enter(first, barrier_kind::none, steps_.front().requirements, pending);
    return first;
  }
  // Only the first and the last command keep the queue's order, so the steps between may overlap.
  queue.enter(first, barrier_kind::none, {}, pending);
  const command_ref last = command::create(queue.work());
  last->timed_from = first;
  last->follow(*first, edge_kind::named);
  command_list commands;
  for (const step &each : steps_) {
    const command_ref next = commands.emplace_back(command::create(queue.work(), work_of(each)));
    next->from = command::origin::graph;
    if (next->observed) next->observed->place = first->observed->place;
    if (each.shape.after.empty()) next->follow(*first, edge_kind::named);
    for (const std::uint32_t earlier : each.shape.after)
      next->follow(*commands[earlier], edge_kind::named);
    if (each.is_last) last->follow(*next, edge_kind::named);
    enter_among_buffers(next, each.requirements, pending);
  }
  if (last->observed) last->observed->place = first->observed->place;
  queue.enter(last, barrier_kind::none, {}, pending, /*is_users_own=*/false);
  return last;
}

} // namespace sycl::detail
