// Graphs: commands that are recorded once, and then submitted as one, again and again.
#pragma once

#include <sycl/queue.hpp>

#define SYCL_EXT_ONEAPI_GRAPH 1

namespace sycl {
namespace detail {

class recording;
class replay;

} // namespace detail

namespace ext::oneapi::experimental {

enum class node_type {
  empty,
  subgraph,
  kernel,
  memcpy,
  memset,
  memfill,
  prefetch,
  memadvise,
  ext_oneapi_barrier,
  host_task
};

// The functions that list nodes are templates, so that only a file that calls one pays for it.

class SPOKE_VISIBLE node {
public:
  node() = delete;

  SPOKE_API node_type get_type() const;
  template <typename Nodes = std::vector<node>> Nodes get_predecessors() const {
    return list_predecessors().to_vector<Nodes>();
  }
  template <typename Nodes = std::vector<node>> Nodes get_successors() const {
    return list_successors().to_vector<Nodes>();
  }
  /// Throws errc::invalid unless a recording queue gave the event.
  SPOKE_API static node get_node_from_event(const event &nodeEvent);

  friend bool operator==(const node &a, const node &b) noexcept {
    return a.graph_ == b.graph_ && a.index_ == b.index_;
  }
  friend bool operator!=(const node &a, const node &b) noexcept { return !(a == b); }

private:
  friend class sycl::detail::recording;
  node(std::shared_ptr<sycl::detail::recording> graph, std::size_t index) noexcept
      : graph_(std::move(graph)), index_(index) {}

  SPOKE_API sycl::detail::shared_list<node> list_predecessors() const;
  SPOKE_API sycl::detail::shared_list<node> list_successors() const;

  std::shared_ptr<sycl::detail::recording> graph_;
  std::size_t index_;
};

namespace property {
namespace graph {

struct no_cycle_check {};
/// A graph takes accessors only with this.
struct assume_buffer_outlives_graph {};
/// A replay's event has times whenever its queue is profiling, so this adds nothing.
struct enable_profiling {};

} // namespace graph

namespace node {

struct depends_on {
  template <typename... Nodes> depends_on(Nodes... given) : nodes{std::move(given)...} {}
  sycl::detail::shared_list<experimental::node> nodes;
};
struct depends_on_all_leaves {};

} // namespace node
} // namespace property
} // namespace ext::oneapi::experimental

#define SPOKE_GRAPH_PROPERTY(name)                                                                 \
  template <> struct is_property<ext::oneapi::experimental::property::name> : std::true_type {};
SPOKE_GRAPH_PROPERTY(graph::no_cycle_check)
SPOKE_GRAPH_PROPERTY(graph::assume_buffer_outlives_graph)
SPOKE_GRAPH_PROPERTY(graph::enable_profiling)
SPOKE_GRAPH_PROPERTY(node::depends_on)
SPOKE_GRAPH_PROPERTY(node::depends_on_all_leaves)
#undef SPOKE_GRAPH_PROPERTY

namespace ext::oneapi::experimental {

template <>
class command_graph<graph_state::executable>
    : public sycl::detail::shared_object<sycl::detail::executable_graph, sycl::detail::replay> {
  friend struct sycl::detail::object_access;
  explicit command_graph(std::shared_ptr<sycl::detail::replay> impl) noexcept
      : shared_object(std::move(impl)) {}
};

template <>
class SPOKE_VISIBLE command_graph<graph_state::modifiable>
    : public sycl::detail::shared_object<sycl::detail::modifiable_graph, sycl::detail::recording> {
public:
  SPOKE_API command_graph(const context &syclContext, const device &syclDevice,
                          const property_list &propList = {});
  explicit command_graph(const queue &syclQueue, const property_list &propList = {})
      : command_graph(syclQueue.get_context(), syclQueue.get_device(), propList) {}

  SPOKE_API sycl::detail::executable_graph finalize(const property_list &propList = {}) const;

  /// From now on, what is submitted to the queue is added to the graph instead of being run.
  SPOKE_API void begin_recording(queue &recordingQueue, const property_list &propList = {});
  void begin_recording(const std::vector<queue> &recordingQueues,
                       const property_list &propList = {}) {
    for (queue each : recordingQueues) begin_recording(each, propList);
  }
  SPOKE_API void end_recording();
  SPOKE_API void end_recording(queue &recordingQueue);
  void end_recording(const std::vector<queue> &recordingQueues) {
    for (queue each : recordingQueues) end_recording(each);
  }

  node add(const property_list &propList = {}, SPOKE_CALLER) {
    return add([](handler &) {}, propList, where);
  }
  template <typename T, std::enable_if_t<std::is_invocable_v<T &, handler &>, int> = 0>
  node add(T cgf, const property_list &propList = {}, SPOKE_CALLER) {
    return add_group(sycl::detail::group_function::of(cgf), propList, where);
  }
  SPOKE_API void make_edge(node &src, node &dest);

  template <typename Nodes = std::vector<node>> Nodes get_nodes() const {
    return list_nodes().to_vector<Nodes>();
  }
  template <typename Nodes = std::vector<node>> Nodes get_root_nodes() const {
    return list_root_nodes().to_vector<Nodes>();
  }
  /// Writes the graph in the DOT language.
  void print_graph(const std::string &path, bool verbose = false) const {
    print_to(path.c_str(), verbose);
  }

private:
  friend struct sycl::detail::object_access;
  explicit command_graph(std::shared_ptr<sycl::detail::recording> impl) noexcept
      : shared_object(std::move(impl)) {}

  SPOKE_API node add_group(sycl::detail::group_function function, const property_list &propList,
                           sycl::detail::source_position where);
  SPOKE_API sycl::detail::shared_list<node> list_nodes() const;
  SPOKE_API sycl::detail::shared_list<node> list_root_nodes() const;
  SPOKE_API void print_to(const char *path, bool verbose) const;
};

command_graph(const context &, const device &, const property_list & = {}) -> command_graph<>;
command_graph(const queue &, const property_list & = {}) -> command_graph<>;

} // namespace ext::oneapi::experimental
} // namespace sycl
