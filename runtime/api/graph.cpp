// The functions of sycl_ext_oneapi_graph.
#include <runtime/api/command_group.hpp>
#include <runtime/graph/executable.hpp>
#include <runtime/observe/description.hpp>
#include <runtime/support/text.hpp>

namespace sycl {
namespace ext::oneapi::experimental {
namespace {

using sycl::detail::command_group;
using sycl::detail::node_body;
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

void refuse_while_recording(const recording &graph) {
  if (graph.is_recording())
    throw_error(errc::invalid, "nodes and edges cannot be added by hand while a queue is recording "
                               "to the graph; call end_recording first");
}

node_body::alternative evaluate(const recording &graph, sycl::detail::group_function function,
                                sycl::detail::source_position where) {
  command_group group(graph.own_queue, where);
  group.takes_parameters = true;
  handler commands = group.make_handler();
  function.call(function.object, commands);
  if (group.barrier != sycl::detail::barrier_kind::none)
    group.refuse(errc::invalid, "a barrier can only be recorded from a queue; add an empty node "
                                "with property::node::depends_on_all_leaves instead");
  return group.keep_for(graph);
}

node add_by_hand(recording &graph, std::shared_ptr<node_body> body, const property_list &given) {
  recording::index_set after;
  if (given.has_property<property::node::depends_on_all_leaves>()) after = graph.leaves();
  if (given.has_property<property::node::depends_on>())
    for (const node &each : given.get_property<property::node::depends_on>().nodes)
      after.insert(graph.index_of(each));
  return graph.add(std::move(body), *graph.own_queue, sycl::detail::barrier_kind::none,
                   std::move(after));
}

} // namespace

node_type node::get_type() const { return graph_->get(index_, &recording::vertex::body)->type; }
shared_list<node> node::list_predecessors() const {
  return nodes_at(*graph_, graph_->get(index_, &recording::vertex::predecessors));
}
shared_list<node> node::list_successors() const {
  return nodes_at(*graph_, graph_->get(index_, &recording::vertex::successors));
}

node node::get_node_from_event(const event &nodeEvent) {
  const sycl::detail::command *source = command_of(nodeEvent);
  const auto graph = source && source->recorded ? source->recorded->graph.lock() : nullptr;
  if (!graph) throw_error(errc::invalid, "the event is not that of a graph's node");
  return graph->node_at(source->recorded->index);
}

void dynamic_command_group::record(const command_graph<> &graph,
                                   sycl::detail::list_view<sycl::detail::group_function> functions,
                                   sycl::detail::source_position where) {
  const recording &owner = *impl_of(graph);
  std::vector<node_body::alternative> alternatives;
  for (const sycl::detail::group_function &each : functions) {
    const node_type type = alternatives.emplace_back(evaluate(owner, each, where)).command->type;
    if ((type != node_type::kernel && type != node_type::host_task) ||
        type != alternatives.front().command->type)
      throw_error(errc::invalid, "a dynamic command group holds either kernels or host tasks");
  }
  if (alternatives.empty())
    throw_error(errc::invalid, "a dynamic command group needs at least one command group");
  impl_ = std::make_shared<node_body>(owner.id, owner.own_queue->work(), std::move(alternatives));
}

std::size_t dynamic_command_group::get_active_index() const { return impl_->active(); }
void dynamic_command_group::set_active_index(std::size_t cgfIndex) { impl_->activate(cgfIndex); }

void command_graph<graph_state::executable>::update_nodes(sycl::detail::list_view<node> nodes) {
  impl_->update(nodes);
}
void command_graph<graph_state::executable>::update(const command_graph<> &source) {
  impl_->update(*impl_of(source));
}

command_graph<>::command_graph(const context &syclContext, const device &syclDevice,
                               const property_list &propList) {
  if (!impl_of(syclContext)->contains(*impl_of(syclDevice)))
    throw_error(errc::invalid,
                impl_of(syclDevice)->description() + " is not in the graph's context");
  impl_ = std::make_shared<recording>(impl_of(syclContext), *impl_of(syclDevice), propList);
}

sycl::detail::executable_graph command_graph<>::finalize(const property_list &propList) const {
  return sycl::detail::from_impl<sycl::detail::executable_graph>(
      std::make_shared<sycl::detail::executable>(
          *impl_, propList.has_property<property::graph::updatable>()));
}

void command_graph<>::begin_recording(queue &recordingQueue, const property_list &) {
  impl_->begin(impl_of(recordingQueue));
}

void command_graph<>::end_recording() { impl_->end(nullptr); }
void command_graph<>::end_recording(queue &recordingQueue) {
  impl_->end(impl_of(recordingQueue).get());
}

node command_graph<>::add_group(sycl::detail::group_function function,
                                const property_list &propList,
                                sycl::detail::source_position where) {
  refuse_while_recording(*impl_);
  return add_by_hand(*impl_,
                     std::make_shared<node_body>(impl_->id, impl_->own_queue->work(),
                                                 std::vector{evaluate(*impl_, function, where)}),
                     propList);
}

node command_graph<>::add(const dynamic_command_group &dynamicCG, const property_list &propList) {
  refuse_while_recording(*impl_);
  if (impl_of(dynamicCG)->graph_id != impl_->id)
    throw_error(errc::invalid, "the dynamic command group was made for another graph");
  return add_by_hand(*impl_, impl_of(dynamicCG), propList);
}

bool command_graph<>::empty() const { return impl_->size() == 0; }
std::size_t command_graph<>::get_id() const noexcept { return impl_->id; }

void command_graph<>::make_edge(node &src, node &dest) {
  refuse_while_recording(*impl_);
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
  if (!sycl::detail::lower_case(path).ends_with(".dot"))
    throw_error(errc::invalid, std::string("cannot write '") + path +
                                   "': a graph is printed as DOT, to a file named *.dot");
  sycl::detail::output_file file(path, errc::invalid);
  file << "digraph recorded {\n";
  std::size_t index = 0;
  for (const recording::vertex &each : impl_->vertices()) {
    const sycl::detail::recorded_ref command = each.body->current();
    const auto what = command->subgraph ? sycl::detail::description{"graph", "graph"}
                                        : sycl::detail::describe(command->work);
    file << "  " << index << " [label="
         << sycl::detail::dot_string(verbose ? what.name + '\n' + to_string(command->where)
                                             : what.name);
    // Tools match this against a profiler's or a linker's names.
    if (verbose && !what.mangled_name.empty())
      file << ", tooltip=" << sycl::detail::dot_string(what.mangled_name);
    file << "];\n";
    for (const std::size_t later : each.successors)
      file << "  " << index << " -> " << later << ";\n";
    ++index;
  }
  file << "}\n";
  if (const std::optional<std::string> failure = file.close()) throw_error(errc::invalid, *failure);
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
