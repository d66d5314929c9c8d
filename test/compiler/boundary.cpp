// Uses each part of the API that passes a text or a list. test_boundary.py builds it with the
// settings that change the standard containers. With WITHOUT_KERNELS, any compiler can build it.
#include <sycl/detail/opencl_traits.hpp>
#include <sycl/sycl.hpp>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <sstream>

#define CHECK(...) check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__)

namespace {

namespace info = sycl::info;
namespace graphs = sycl::ext::oneapi::experimental;
using sycl::bundle_state;

int failures = 0;

void check(bool holds, const char *text) {
  if (!holds) std::printf("failed: %s\n", text), ++failures;
}

template <typename Action> std::string error_of(Action action) {
  try {
    action();
  } catch (const sycl::exception &error) {
    return error.code().message() + ": " + error.what();
  }
  return "none";
}

void print(const std::string &text) { std::printf(" '%s'", text.c_str()); }
template <typename T> void print(const T &) {}
template <typename T> void print(const std::vector<T> &values) {
  std::printf(" %zu of", values.size());
  for (const T &each : values)
    if constexpr (std::is_scalar_v<T>)
      std::printf(" %d", static_cast<int>(each));
    else
      print(each);
}

/// Prints a text or a list, to be compared between the builds.
template <typename Descriptor, typename Object> void print_info(const Object &object) {
  print(error_of([&] { print(object.template get_info<Descriptor>()); }));
  std::puts("");
}

void information(const sycl::device &device, const sycl::context &context) {
#define SPOKE_DEVICE_INFO(name, ...) print_info<info::device::name>(device);
#include <sycl/detail/device_info.def>
  const sycl::platform platform = device.get_platform();
  print_info<info::platform::name>(platform);
  print_info<info::platform::vendor>(platform);
  print_info<info::platform::version>(platform);
  print_info<info::platform::profile>(platform);
  print_info<info::platform::extensions>(platform);
  print_info<info::context::atomic_memory_order_capabilities>(context);
  print_info<info::context::atomic_fence_order_capabilities>(context);
  print_info<info::context::atomic_memory_scope_capabilities>(context);
  print_info<info::context::atomic_fence_scope_capabilities>(context);

  const std::vector devices{device};
  CHECK(!device.get_info<info::device::name>().empty());
  CHECK(sycl::platform::get_platforms() == std::vector{platform});
  CHECK(sycl::device::get_devices() == devices && platform.get_devices() == devices);
  CHECK(context.get_info<info::context::devices>() == devices);
  CHECK(sycl::context(devices).get_devices() == devices);
  CHECK(sycl::context(platform, true).get_devices() == devices);
  CHECK(!device.has_extension("no such thing") && !platform.has_extension("no such thing"));
  std::ostringstream backend;
  backend << device.get_backend();
  CHECK(backend.str() == "host");
}

void selectors(const sycl::device &device) {
  struct own_selector : sycl::device_selector {
    int operator()(const sycl::device &) const override { return 1; }
  };
  const std::vector cpu{sycl::aspect::cpu};
  CHECK(own_selector().select_device() == device);
  CHECK(sycl::device(sycl::aspect_selector(cpu, {sycl::aspect::gpu})) == device);
  CHECK(sycl::aspect_selector({}, cpu)(device) < 0);
  CHECK(sycl::aspect_selector(sycl::aspect::cpu, sycl::aspect::gpu)(device) < 0);
  CHECK(sycl::aspect_selector<sycl::aspect::cpu>()(device) > 0);
}

void errors(const sycl::context &context) {
  struct own_category : std::error_category {
    const char *name() const noexcept override { return "own"; }
    std::string message(int) const override { return "a message of the program's own"; }
  } category;
  const std::string text = "a text that is too long to be kept in place";
  CHECK(sycl::sycl_category().message(int(sycl::errc::build)) == "build failed");
  CHECK(sycl::exception(1, category).what() == category.message(1));
  CHECK(sycl::exception(sycl::errc::invalid, text).what() == text);
  CHECK(sycl::exception(1, category, text).what() == text);
  CHECK(sycl::exception(context, sycl::errc::invalid, text).get_context() == context);
  CHECK(sycl::exception(context, 1, category, text).what() == text);
  CHECK(error_of([] { sycl::context(std::vector<sycl::device>()); }) ==
        "invalid use: a context needs a device");

  sycl::exception_list kept;
  sycl::queue queue([&](sycl::exception_list errors) { kept = std::move(errors); });
  std::vector<sycl::event> events;
  events.reserve(2);
  for (int i = 0; i < 2; ++i)
    events.push_back(queue.submit([&](sycl::handler &group) {
      group.depends_on(events);
      group.host_task([=] { throw sycl::exception(sycl::errc::event, text); });
    }));
  sycl::event::wait(events);
  sycl::event::wait_and_throw(events);
  CHECK(kept.size() == 2 && events.back().get_wait_list().empty());
  for (const std::exception_ptr &each : kept)
    CHECK(error_of([&] { std::rethrow_exception(each); }) == "event error: " + text);
}

void buffers(sycl::queue &queue) {
  using sycl::property::buffer::context_bound;
  std::vector<int> values(4, 1), result;
  {
    sycl::buffer buffer(values.begin(), values.end(), {context_bound(queue.get_context())});
    CHECK(buffer.get_property<context_bound>().get_context() == queue.get_context());
    buffer.set_final_data(std::back_inserter(result));
    queue.submit([&](sycl::handler &group) { group.fill(sycl::accessor(buffer, group), 2); });
  }
  CHECK(result == std::vector(4, 2));
}

void graph(sycl::queue &queue) {
  graphs::command_graph graph(queue);
  const graphs::node first = graph.add(), second = graph.add();
  const graphs::node last = graph.add({graphs::property::node::depends_on(first, second)});
  CHECK(last.get_predecessors() == graph.get_root_nodes() && graph.get_root_nodes().size() == 2);
  CHECK(first.get_successors() == std::vector{last});

  char byte = 0;
  graph.begin_recording(std::vector{queue});
  queue.memset(&byte, 3, 1);
  graph.end_recording(std::vector{queue});
  CHECK(graph.get_nodes().size() == 4 && byte == 0);
  queue.ext_oneapi_graph(graph.finalize()).wait();
  CHECK(byte == 3);

  std::string word;
  graph.print_graph("a recorded graph.dot");
  std::ifstream("a recorded graph.dot") >> word;
  CHECK(word == "digraph");
}

void interop(sycl::queue &queue) {
  constexpr sycl::backend opencl = sycl::backend::opencl;
  const sycl::context context = queue.get_context();
  CHECK(sycl::make_context<opencl>(sycl::get_native<opencl>(context)).get_devices() ==
        context.get_devices());
  sycl::buffer<int> buffer(4);
  const std::vector<cl_event> natives = sycl::get_native<opencl>(
      queue.submit([&](sycl::handler &group) { group.fill(sycl::accessor(buffer, group), 2); }));
  CHECK(natives.size() == 1 && sycl::get_native<opencl>(buffer).size() == 1);
  CHECK(sycl::get_native<opencl>(sycl::make_event<opencl>(natives, context)) == natives);
  CHECK(!queue.get_device().get_info<info::device::extensions>().empty());
  for (const std::string &name : queue.get_device().get_info<info::device::extensions>())
    CHECK(queue.get_device().has_extension(name));
}

#ifndef WITHOUT_KERNELS
void bundles(sycl::queue &queue) {
  const sycl::context context = queue.get_context();
  const std::vector devices{queue.get_device()};
  const std::vector ids{sycl::get_kernel_id<class store>()};
  CHECK(sycl::get_kernel_ids() == ids && sycl::is_compatible(ids, devices[0]));
  CHECK(sycl::has_kernel_bundle<bundle_state::input>(context, devices, ids));
  const auto input = sycl::get_kernel_bundle<bundle_state::input>(context, devices, ids);
  const auto object = sycl::compile(input, devices);
  const auto bundle = sycl::join(
      std::vector{sycl::link(std::vector{object}), sycl::link(std::vector{object}, devices),
                  sycl::link(object, devices), sycl::build(input, devices)});
  CHECK(bundle.get_devices() == devices && bundle.get_kernel_ids() == ids);
  CHECK(bundle.end() - bundle.begin() == 1 && bundle.begin()->has_kernel(ids[0]));
  const sycl::kernel kernel = bundle.get_kernel(ids[0]);
  CHECK(kernel.get_info<info::kernel::function_name>() == ids[0].get_name());
  CHECK(kernel.get_info<info::kernel::attributes>().empty());

  int *out = sycl::malloc_shared<int>(1, queue);
  queue.single_task<class store>(std::vector{queue.memset(out, 0, 4)}, [=] { *out += 4; }).wait();
  CHECK(*out == 4);
  sycl::free(out, queue);
}
#endif

} // namespace

int main() {
  sycl::queue queue;
  if (queue.get_backend() == sycl::backend::opencl) return interop(queue), failures;
  information(queue.get_device(), queue.get_context());
  selectors(queue.get_device());
  errors(queue.get_context());
  buffers(queue);
  graph(queue);
#ifndef WITHOUT_KERNELS
  bundles(queue);
#endif
  return failures;
}
