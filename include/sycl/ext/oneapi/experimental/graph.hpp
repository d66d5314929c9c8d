// Graphs: commands that are recorded once, and then submitted as one, again and again.
#pragma once

#include <sycl/device_copyable.hpp>
#include <sycl/queue.hpp>

#include <functional>

#define SYCL_EXT_ONEAPI_GRAPH 1

namespace sycl {
namespace detail {

class recording;
class executable;
class node_body;

template <typename T> inline constexpr bool is_buffer_accessor = false;
template <typename T, int Dimensions, access_mode Mode, target Target, access::placeholder Holder>
inline constexpr bool is_buffer_accessor<accessor<T, Dimensions, Mode, Target, Holder>> =
    Target != target::local;

/// A value for a dynamic parameter.
struct parameter_value {
  enum class kind : unsigned char { value, pointer, accessor };

  template <typename T> static parameter_value of(const T &given) noexcept {
    parameter_value made{sizeof(parameter_value), __builtin_addressof(given), sizeof(T)};
    if constexpr (is_buffer_accessor<T>) {
      made.what = kind::accessor;
      made.impl = slot_of(given).impl;
    } else {
      static_assert(std::is_trivially_copyable_v<T> || is_device_copyable_v<T>,
                    "a dynamic parameter is an accessor of a buffer, a pointer or a plain value");
      made.what = std::is_pointer_v<T> ? kind::pointer : kind::value;
    }
    return made;
  }

  std::size_t own_size; ///< as the program's headers have it
  const void *bytes;
  std::size_t size;
  kind what = kind::value;
  accessor_impl *impl = nullptr;
};

SPOKE_API std::shared_ptr<parameter> make_parameter(const parameter_value &initial);
SPOKE_API void update_parameter(parameter &changed, const parameter_value &next);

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
  host_task,
  native_command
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

  // An executable graph sees these changes once it is updated with the node.

  template <int Dimensions> void update_nd_range(nd_range<Dimensions> executionRange) {
    update_shape(Dimensions, sycl::detail::shape_of(executionRange.get_global_range(),
                                                    executionRange.get_local_range(),
                                                    executionRange.get_offset()));
  }
  template <int Dimensions> void update_range(range<Dimensions> executionRange) {
    update_shape(Dimensions, sycl::detail::shape_of(executionRange));
  }

  friend bool operator==(const node &a, const node &b) noexcept {
    return a.graph_ == b.graph_ && a.index_ == b.index_;
  }
  friend bool operator!=(const node &a, const node &b) noexcept { return !(a == b); }

private:
  friend class sycl::detail::recording;
  friend struct std::hash<node>;
  node(std::shared_ptr<sycl::detail::recording> graph, std::size_t index) noexcept
      : graph_(std::move(graph)), index_(index) {}

  SPOKE_API sycl::detail::shared_list<node> list_predecessors() const;
  SPOKE_API sycl::detail::shared_list<node> list_successors() const;
  SPOKE_API void update_shape(int dimensions, const sycl::detail::launch_shape &shape);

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
/// Given to finalize, it allows the executable graph to be updated.
struct updatable {};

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
SPOKE_GRAPH_PROPERTY(graph::updatable)
SPOKE_GRAPH_PROPERTY(node::depends_on)
SPOKE_GRAPH_PROPERTY(node::depends_on_all_leaves)
#undef SPOKE_GRAPH_PROPERTY

namespace ext::oneapi::experimental {

/// An argument of the kernels that take it with handler::set_arg.
template <typename ValueT>
class dynamic_parameter
    : public sycl::detail::shared_object<dynamic_parameter<ValueT>, sycl::detail::parameter> {
public:
  explicit dynamic_parameter(const ValueT &initialValue) {
    this->impl_ = make_parameter(sycl::detail::parameter_value::of(initialValue));
  }
  dynamic_parameter(const sycl::detail::modifiable_graph &, const ValueT &initialValue)
      : dynamic_parameter(initialValue) {}

  void update(const ValueT &newValue) {
    update_parameter(*this->impl_, sycl::detail::parameter_value::of(newValue));
  }
};

/// Kernels or host tasks, of which a node runs the one that is active.
class SPOKE_VISIBLE dynamic_command_group
    : public sycl::detail::shared_object<dynamic_command_group, sycl::detail::node_body> {
public:
  template <typename Groups = std::vector<std::function<void(handler &)>>>
  dynamic_command_group(const sycl::detail::modifiable_graph &graph, Groups cgfList, SPOKE_CALLER) {
    std::vector<sycl::detail::group_function> functions;
    functions.reserve(cgfList.size());
    for (auto &each : cgfList) functions.push_back(sycl::detail::group_function::of(each));
    record(graph, functions, where);
  }

  SPOKE_API std::size_t get_active_index() const;
  SPOKE_API void set_active_index(std::size_t cgfIndex);

private:
  SPOKE_API void record(const sycl::detail::modifiable_graph &graph,
                        sycl::detail::list_view<sycl::detail::group_function> functions,
                        sycl::detail::source_position where);
};

template <>
class SPOKE_VISIBLE command_graph<graph_state::executable>
    : public sycl::detail::shared_object<sycl::detail::executable_graph, sycl::detail::executable> {
public:
  // An update waits for nothing, and leaves the runs that were submitted before as they are.

  void update(const node &changed) { update_nodes({&changed, 1}); }
  template <typename Nodes = std::vector<node>, typename = typename Nodes::value_type>
  void update(const Nodes &nodes) {
    update_nodes(nodes);
  }
  SPOKE_API void update(const sycl::detail::modifiable_graph &source);

  /// Of the allocations that are nodes, which Spoke does not have.
  std::size_t get_required_mem_size() const noexcept { return 0; }

private:
  friend struct sycl::detail::object_access;
  explicit command_graph(std::shared_ptr<sycl::detail::executable> impl) noexcept
      : shared_object(std::move(impl)) {}

  SPOKE_API void update_nodes(sycl::detail::list_view<node> nodes);
};

template <>
class SPOKE_VISIBLE command_graph<graph_state::modifiable>
    : public sycl::detail::shared_object<sycl::detail::modifiable_graph, sycl::detail::recording> {
public:
  SPOKE_API command_graph(const context &syclContext, const device &syclDevice,
                          const property_list &propList = {});
  explicit command_graph(const queue &syclQueue, const property_list &propList = {})
      : command_graph(syclQueue.get_context(), syclQueue.get_device(), propList) {}
  explicit command_graph(const device &syclDevice, const property_list &propList = {})
      : command_graph(queue(syclDevice), propList) {}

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
  SPOKE_API node add(const dynamic_command_group &dynamicCG, const property_list &propList = {});
  SPOKE_API void make_edge(node &src, node &dest);

  template <typename Nodes = std::vector<node>> Nodes get_nodes() const {
    return list_nodes().to_vector<Nodes>();
  }
  template <typename Nodes = std::vector<node>> Nodes get_root_nodes() const {
    return list_root_nodes().to_vector<Nodes>();
  }
  SPOKE_API bool empty() const;
  SPOKE_API std::size_t get_id() const noexcept;
  /// Writes the graph in the DOT language, to a file whose name ends in ".dot".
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
command_graph(const device &, const property_list & = {}) -> command_graph<>;

} // namespace ext::oneapi::experimental
} // namespace sycl

template <> struct std::hash<sycl::ext::oneapi::experimental::node> {
  std::size_t operator()(const sycl::ext::oneapi::experimental::node &source) const noexcept {
    return std::hash<const void *>()(source.graph_.get()) * 31 + source.index_;
  }
};
template <sycl::ext::oneapi::experimental::graph_state State>
struct std::hash<sycl::ext::oneapi::experimental::command_graph<State>>
    : sycl::detail::hash_by_impl<sycl::ext::oneapi::experimental::command_graph<State>> {};
template <typename ValueT>
struct std::hash<sycl::ext::oneapi::experimental::dynamic_parameter<ValueT>>
    : sycl::detail::hash_by_impl<sycl::ext::oneapi::experimental::dynamic_parameter<ValueT>> {};
template <>
struct std::hash<sycl::ext::oneapi::experimental::dynamic_command_group>
    : sycl::detail::hash_by_impl<sycl::ext::oneapi::experimental::dynamic_command_group> {};
