// A plugin, called with no runtime in between: the one that SYCL_BE names.
#pragma once

#include <gtest/gtest.h>
#include <spoke/pi.h>

#include <deque>
#include <dlfcn.h>
#include <filesystem>
#include <functional>
#include <vector>

#define OK(call) test::require_success(call, #call)

namespace test {

inline void require_success(pi_result error, const char *call) {
  if (error) throw std::runtime_error(std::string(call) + ": " + error->message);
}

/// 0 for success.
inline int status_of(pi_result error) { return error ? error->status : 0; }

template <typename Function> Function *load(const std::string &relative_path, const char *symbol) {
  const auto path = std::filesystem::read_symlink("/proc/self/exe").parent_path() / relative_path;
  void *library = dlopen(path.c_str(), RTLD_NOW);
  if (!library) throw std::runtime_error(dlerror());
  return reinterpret_cast<Function *>(dlsym(library, symbol));
}

inline const pi_plugin &plugin_under_test() {
  const char *setting = std::getenv("SYCL_BE");
  std::string name = setting ? setting : "host";
  for (char &letter : name) letter = std::tolower(letter);
  if (name.starts_with("pi_")) name.erase(0, 3);
  return *load<decltype(spoke_pi_plugin)>("../../lib/" SPOKE_PLUGIN_FOLDER "/libpi_" + name + ".so",
                                          "spoke_pi_plugin")();
}

inline pi_copy flat_copy(void *to, pi_memory_kind to_kind, const void *from,
                         pi_memory_kind from_kind, std::size_t bytes) {
  return {to, from, to_kind, from_kind, bytes, 1, 1, 0, 0, 0, 0};
}

/// A graph's nodes, with all that they point to. Each function returns the new node's index.
class node_list {
public:
  using edges = std::vector<std::uint32_t>;

  std::uint32_t empty(edges after) { return add(PI_NODE_EMPTY, std::move(after)); }
  std::uint32_t copy(const pi_copy &region, edges after = {}) {
    const std::uint32_t index = add(PI_NODE_COPY, std::move(after));
    nodes_.back().copy = region;
    return index;
  }
  std::uint32_t fill(void *to, pi_memory_kind kind, const std::vector<unsigned char> &pattern,
                     std::size_t bytes, edges after = {}) {
    const std::uint32_t index = add(PI_NODE_FILL, std::move(after));
    nodes_.back().fill = {to, kind, keep(pattern.data(), pattern.size()), pattern.size(), bytes};
    return index;
  }
  template <typename Arguments>
  std::uint32_t launch(pi_kernel kernel, const Arguments &arguments, edges after = {},
                       const pi_geometry &shape = {{1, 1, 1}, {}, {}}, std::uint32_t flags = 0) {
    const std::uint32_t index = add(PI_NODE_LAUNCH, std::move(after));
    nodes_.back().kernel = kernel;
    nodes_.back().launch = {shape, keep(&arguments, sizeof arguments), 0, flags, 0, nullptr};
    return index;
  }

  const pi_node *data() const { return nodes_.data(); }
  std::uint32_t size() const { return nodes_.size(); }

private:
  std::uint32_t add(pi_node_kind kind, edges after) {
    pi_node &node = nodes_.emplace_back();
    node.kind = kind;
    node.after_count = after.size();
    node.after = edges_.emplace_back(std::move(after)).data();
    return size() - 1;
  }
  const void *keep(const void *bytes, std::size_t count) {
    return values_.emplace_back(static_cast<const char *>(bytes), count).data();
  }

  std::vector<pi_node> nodes_;
  std::deque<edges> edges_;
  std::deque<std::string> values_;
};

/// The first device, with a context, a queue and some device memory.
struct plugin_fixture : testing::Test {
  void SetUp() override {
    std::uint32_t count = 0;
    OK(pi.devices_get(&devices, &count));
    ASSERT_GT(count, 0U);
    device = devices[0];
    OK(pi.device_get_info(device, &info));
    OK(pi.context_create(&device, 1, 0, &context));
    OK(pi.queue_create(context, device, PI_QUEUE_PROFILING, &queue));
    memory = allocate(PI_MEMORY_DEVICE, size);
  }

  void TearDown() override {
    if (!queue) return;
    OK(pi.queue_finish(queue));
    for (; !releases.empty(); releases.pop_back()) OK(releases.back()());
    OK(pi.queue_release(queue));
    OK(pi.context_release(context));
  }

  /// The test frees it.
  unsigned char *take(pi_memory_kind kind, std::size_t bytes) {
    void *address = nullptr;
    OK(pi.memory_allocate(context, device, kind, bytes, 16, &address));
    return static_cast<unsigned char *>(address);
  }
  void free(pi_memory_kind kind, void *address) {
    OK(pi.memory_free(context, device, kind, address));
  }

  /// It is freed after the test.
  template <typename T = unsigned char> T *allocate(pi_memory_kind kind, std::size_t count) {
    void *address = take(kind, count * sizeof(T));
    releases.emplace_back([=, this] { return pi.memory_free(context, device, kind, address); });
    return static_cast<T *>(address);
  }

  std::vector<pi_memory_kind> usm_kinds() const {
    std::vector kinds{PI_MEMORY_DEVICE};
    if (info->features & PI_FEATURE_USM_HOST) kinds.push_back(PI_MEMORY_HOST);
    if (info->features & PI_FEATURE_USM_SHARED) kinds.push_back(PI_MEMORY_SHARED);
    return kinds;
  }

  pi_allocation_info query(const void *address) {
    pi_allocation_info answer{};
    OK(pi.memory_query(context, address, &answer));
    return answer;
  }

  pi_queue another_queue() {
    pi_queue made = nullptr;
    OK(pi.queue_create(context, device, 0, &made));
    releases.emplace_back([=, this] { return pi.queue_release(made); });
    return made;
  }

  pi_graph graph_of(const node_list &nodes) {
    pi_graph made = nullptr;
    OK(pi.graph_create(context, device, nodes.data(), nodes.size(), &made));
    releases.emplace_back([=, this] { return pi.graph_release(made); });
    return made;
  }
  void update(pi_graph graph, const node_list &nodes) {
    OK(pi.graph_update(graph, nodes.data(), nodes.size()));
  }

  template <typename T = unsigned char> std::vector<T> read(pi_queue through) {
    std::vector<T> values(size / sizeof(T));
    const pi_copy copy =
        flat_copy(values.data(), PI_MEMORY_PAGEABLE, memory, PI_MEMORY_DEVICE, size);
    OK(pi.queue_copy(through, &copy));
    OK(pi.queue_finish(through));
    return values;
  }

  void fill(unsigned char value) {
    OK(pi.queue_fill(queue, memory, PI_MEMORY_DEVICE, &value, 1, size));
  }

  static constexpr std::size_t size = 6000;
  const pi_plugin &pi = plugin_under_test();
  const pi_device *devices = nullptr;
  pi_device device = nullptr;
  const pi_device_info *info = nullptr;
  pi_context context = nullptr;
  pi_queue queue = nullptr;
  unsigned char *memory = nullptr;
  std::vector<std::function<pi_result()>> releases; ///< run after the test, the last one first
};

} // namespace test
