// The functions of sycl_ext_oneapi_graph.
#include <runtime/replay/replay.hpp>

namespace sycl {
namespace ext::oneapi::experimental {
namespace {

using sycl::detail::recording;
using sycl::detail::shared_list;
using sycl::detail::throw_error;

std::vector<node> nodes_at(recording &graph, const std::set<std::size_t> &indices) {
  std::vector<node> nodes;
  nodes.reserve(indices.size());
  for (const std::size_t index : indices) nodes.push_back(graph.node_at(index));
  return nodes;
}

template <typename Test> std::set<std::size_t> indices_where(const recording &graph, Test test) {
  std::set<std::size_t> indices;
  const std::vector<recording::vertex> vertices = graph.vertices();
  for (std::size_t index = 0; index < vertices.size(); ++index)
    if (test(vertices[index])) indices.insert(indices.end(), index);
  return indices;
}

} // namespace

node_type node::get_type() const { return graph_->at(index_).command->type; }
shared_list<node> node::list_predecessors() const {
  return nodes_at(*graph_, graph_->at(index_).predecessors);
}
shared_list<node> node::list_successors() const {
  return nodes_at(*graph_, graph_->at(index_).successors);
}

node node::get_node_from_event(const event &nodeEvent) {
  const sycl::detail::command *source = command_of(nodeEvent);
  const auto graph = source && source->recorded ? source->recorded->graph.lock() : nullptr;
  if (!graph) throw_error(errc::invalid, "the event is not that of a graph's node");
  return graph->node_at(source->recorded->index);
}

command_graph<>::command_graph(const context &syclContext, const device &syclDevice,
                               const property_list &propList) {
  if (!impl_of(syclContext)->contains(*impl_of(syclDevice)))
    throw_error(errc::invalid,
                impl_of(syclDevice)->description() + " is not in the graph's context");
  impl_ = std::make_shared<recording>(impl_of(syclContext), *impl_of(syclDevice), propList);
}

sycl::detail::executable_graph command_graph<>::finalize(const property_list &) const {
  return sycl::detail::from_impl<sycl::detail::executable_graph>(
      std::make_shared<sycl::detail::replay>(*impl_));
}

void command_graph<>::begin_recording(queue &recordingQueue, const property_list &) {
  impl_->begin(*impl_of(recordingQueue));
}

void command_graph<>::end_recording() { impl_->end(nullptr); }
void command_graph<>::end_recording(queue &recordingQueue) {
  impl_->end(impl_of(recordingQueue).get());
}

node command_graph<>::add_group(sycl::detail::group_function function,
                                const property_list &propList,
                                sycl::detail::source_position where) {
  std::set<std::size_t> after;
  if (propList.has_property<property::node::depends_on_all_leaves>())
    after = indices_where(*impl_, [](const auto &each) { return each.successors.empty(); });
  if (propList.has_property<property::node::depends_on>())
    for (const node &each : propList.get_property<property::node::depends_on>().nodes)
      after.insert(impl_->index_of(each));

  sycl::detail::command_group group(impl_->own_queue, where);
  handler commands = group.make_handler();
  function.call(function.object, commands);
  group.complete();
  return impl_->add(group, std::move(after));
}

void command_graph<>::make_edge(node &src, node &dest) {
  impl_->add_edge(impl_->index_of(src), impl_->index_of(dest));
}

shared_list<node> command_graph<>::list_nodes() const {
  return nodes_at(*impl_, indices_where(*impl_, [](const auto &) { return true; }));
}

shared_list<node> command_graph<>::list_root_nodes() const {
  return nodes_at(
      *impl_, indices_where(*impl_, [](const auto &each) { return each.predecessors.empty(); }));
}

void command_graph<>::print_to(const char *path, bool verbose) const {
  std::ofstream file = sycl::detail::open_for_writing(path);
  file << "digraph recorded {\n";
  std::size_t index = 0;
  for (const auto &[command, predecessors, successors] : impl_->vertices()) {
    const std::string name =
        command->subgraph ? "graph" : sycl::detail::describe(command->work).name;
    file << "  " << index
         << " [label=" << sycl::detail::dot_string(verbose ? name + '\n' + command->place : name)
         << "];\n";
    for (const std::size_t later : successors) file << "  " << index << " -> " << later << ";\n";
    ++index;
  }
  file << "}\n";
}

} // namespace ext::oneapi::experimental

void handler::ext_oneapi_graph(const detail::executable_graph &graph) {
  if (!impl_of(graph)->suits(group_.queue))
    group_.refuse(errc::invalid, "the graph is of another context or device than the queue's");
  group_.set(detail::operation::nothing());
  group_.subgraph = impl_of(graph);
}

event queue::ext_oneapi_graph(const detail::executable_graph &graph, events depEvents,
                              detail::source_position where) {
  return after(depEvents, where, [&](handler &group) { group.ext_oneapi_graph(graph); });
}

detail::graphs::queue_state queue::ext_oneapi_get_state() const {
  return impl_->recorder() ? detail::graphs::queue_state::recording
                           : detail::graphs::queue_state::executing;
}

detail::modifiable_graph queue::ext_oneapi_get_graph() const {
  std::shared_ptr<detail::recording> graph = impl_->recorder();
  if (!graph) detail::throw_error(errc::invalid, "the queue is not recording");
  return detail::from_impl<detail::modifiable_graph>(std::move(graph));
}

} // namespace sycl
