// The program that compares the kernels linked into it with plain C++, on the default device.
// An argument is a setting for its environment, as NAME=VALUE, or names a kernel to run alone.
#include "device.hpp"
#include "reference.hpp"
#include "supervise.hpp"

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <span>

namespace fuzz {
namespace {

std::map<std::string, device_function *> &device_kernels() {
  static std::map<std::string, device_function *> all;
  return all;
}

sycl::queue open_queue() {
  const auto rethrow = [](const sycl::exception_list &errors) {
    for (const std::exception_ptr &error : errors) std::rethrow_exception(error);
  };
  try {
    return sycl::queue(rethrow, sycl::property::queue::in_order());
  } catch (const sycl::exception &error) {
    std::fprintf(stderr, "there is no device: %s\n", error.what());
    std::_Exit(no_device);
  }
}

class checker {
public:
  checker() { queue_.copy(&the_inputs(), in_, 1).wait_and_throw(); }

  outcome check(const std::string &name) {
    const reference &kernel = references().at(name);
    if (const char *reason = reason_to_skip(kernel.needs)) return {verdict::skipped, reason};
    for (std::size_t index = 0; index < kernel.launches.size(); ++index) {
      // OpenCL does not say which work-items are then in which sub-group.
      if (kernel.launches[index].spans_rows && queue_.get_backend() == sycl::backend::opencl)
        continue;
      run_on_device(*device_kernels().at(name), kernel.launches[index]);
      const u32 width = kernel.needs.sub_group_size ? kernel.needs.sub_group_size
                                                    : std::max(got_->sub_group_width[0], 1U);
      run_reference(kernel, kernel.launches[index], {width, false}, *wanted_);
      if (const std::string difference = first_difference(*got_, *wanted_); !difference.empty())
        return {verdict::wrong, "launch " + std::to_string(index) + ", width " +
                                    std::to_string(width) + ": " + difference};
    }
    return {verdict::ok, ""};
  }

private:
  const char *reason_to_skip(requirements needs) const {
    const bool is_opencl = queue_.get_backend() == sycl::backend::opencl;
    if (needs.takes_locks && is_opencl) return "the driver decides whether a lock's holder runs";
    if (!needs.sub_group_size) return nullptr;
    const auto sizes = queue_.get_device().get_info<sycl::info::device::sub_group_sizes>();
    if (!std::ranges::count(sizes, needs.sub_group_size)) return "no such sub-group size";
    const char *form = std::getenv("SPOKE_OPENCL_IMAGE");
    const bool is_spirv = is_opencl && form && form == std::string("spirv");
    return is_spirv ? "a kernel that requires a sub-group size has no SPIR-V form" : nullptr;
  }

  void run_on_device(device_function &submit, launch shape) {
    shape.in = in_;
    shape.out = out_;
    queue_.memset(out_, 0, sizeof(outputs));
    queue_.submit([&](sycl::handler &commands) { submit(commands, shape); });
    queue_.copy(out_, got_.get(), 1);
    queue_.wait_and_throw();
  }

  sycl::queue queue_ = open_queue();
  inputs *in_ = sycl::aligned_alloc_device<inputs>(alignof(inputs), 1, queue_);
  outputs *out_ = sycl::aligned_alloc_device<outputs>(alignof(outputs), 1, queue_);
  std::unique_ptr<outputs> got_ = std::make_unique<outputs>(),
                           wanted_ = std::make_unique<outputs>();
};

} // namespace

device_kernel::device_kernel(const char *name, device_function &submit) {
  device_kernels()[name] = &submit;
}

} // namespace fuzz

int main(int count, char **arguments) {
  std::vector<std::string> names;
  for (char *argument : std::span(arguments + 1, count - 1))
    if (std::strchr(argument, '='))
      putenv(argument);
    else
      names.emplace_back(argument);
  if (names.empty())
    for (const auto &[name, submit] : fuzz::device_kernels()) names.push_back(name);
  return fuzz::supervise(names, [](const std::string &name) -> fuzz::outcome {
    try {
      static fuzz::checker device;
      return device.check(name);
    } catch (const std::exception &error) {
      return {fuzz::verdict::error, error.what()};
    }
  });
}
