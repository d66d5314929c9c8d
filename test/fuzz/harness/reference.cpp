#include "reference.hpp"

#include "serial.hpp"

#include <memory>

namespace fuzz {
namespace {

template <typename T, std::size_t Length>
std::string difference_in(const char *name, const T (&got)[Length], const T (&wanted)[Length]) {
  const auto [left, right] = std::ranges::mismatch(got, wanted);
  if (left == std::end(got)) return "";
  return std::string(name) + "[" + std::to_string(left - got) + "] is " + std::to_string(*left) +
         ", not " + std::to_string(*right);
}

} // namespace

std::map<std::string, reference> &references() {
  static std::map<std::string, reference> all;
  return all;
}

serial_kernel::serial_kernel(const char *name, serial_function &submit, requirements needs,
                             std::initializer_list<launch> launches) {
  references()[name] = {&submit, needs, launches};
}

const inputs &the_inputs() {
  static const std::unique_ptr<inputs> filled = [] {
    auto made = std::make_unique<inputs>();
    made->fill();
    return made;
  }();
  return *filled;
}

void run_reference(const reference &kernel, launch shape, serial::schedule order, outputs &out) {
  std::memset(&out, 0, sizeof out);
  shape.in = &the_inputs();
  shape.out = &out;
  serial::handler commands(order);
  kernel.submit(commands, shape);
}

std::string first_difference(const outputs &got, const outputs &wanted) {
#define SPOKE_COMPARE(member) difference_in(#member, got.member, wanted.member)
  for (const std::string &difference :
       {SPOKE_COMPARE(sub_group_width), SPOKE_COMPARE(totals), SPOKE_COMPARE(words),
        SPOKE_COMPARE(permuted), SPOKE_COMPARE(strided), SPOKE_COMPARE(rows),
        SPOKE_COMPARE(columns), SPOKE_COMPARE(lines), SPOKE_COMPARE(halves), SPOKE_COMPARE(bytes),
        SPOKE_COMPARE(streamed), SPOKE_COMPARE(records), SPOKE_COMPARE(tickets),
        SPOKE_COMPARE(ticket_counters), SPOKE_COMPARE(counters), SPOKE_COMPARE(long_counters),
        SPOKE_COMPARE(real_counters), SPOKE_COMPARE(lock)})
    if (!difference.empty()) return difference;
#undef SPOKE_COMPARE
  return "";
}

} // namespace fuzz
