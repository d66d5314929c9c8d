// The program that checks the random kernels themselves. It is built with sanitizers, and finds
// races by running the work-items in both directions.
#include "reference.hpp"
#include "supervise.hpp"

namespace fuzz {
namespace {

outcome check(const std::string &name) {
  static outputs forwards, backwards;
  const reference &kernel = references().at(name);
  for (const u32 usual_width : {1, 16, 32}) {
    const u32 width = kernel.needs.sub_group_size ? kernel.needs.sub_group_size : usual_width;
    for (const launch &shape : kernel.launches) {
      run_reference(kernel, shape, {width, false}, forwards);
      run_reference(kernel, shape, {width, true}, backwards);
      if (const std::string difference = first_difference(backwards, forwards); !difference.empty())
        return {verdict::wrong, "in reverse order, " + difference};
    }
    if (forwards.sub_group_width[0] != usual_width) break; // the kernel does not depend on it
  }
  return {verdict::ok, ""};
}

} // namespace
} // namespace fuzz

int main() {
  std::vector<std::string> names;
  for (const auto &[name, kernel] : fuzz::references()) names.push_back(name);
  return fuzz::supervise(names, fuzz::check);
}
