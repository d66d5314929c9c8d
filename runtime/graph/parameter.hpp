// What stands behind a dynamic_parameter, and how its value gets into a kernel's arguments.
#pragma once

#include <runtime/graph/recorded_command.hpp>

namespace sycl::detail {

/// It knows none of its nodes. They ask for its value when a graph is finalized or updated.
class parameter {
public:
  struct value {
    std::vector<std::byte> bytes;
    parameter_value::kind what;
    boost::intrusive_ptr<accessor_impl> accessor;
  };
  using value_ref = std::shared_ptr<const value>;

  void set(const parameter_value &given);
  value_ref get() const;

private:
  mutable spin_lock lock_;
  value_ref current_;
};

/// A command group's use of a parameter.
struct binding {
  std::shared_ptr<parameter> source;
  std::optional<int> argument; ///< none if the group only requires the accessor
  parameter::value_ref applied;
};

/// Writes the value into the kernel's argument of that index, but for an accessor's address.
/// Throws errc::kernel_argument if it does not fit.
void write_argument(operation::any &kernel, int index, const parameter::value &given);

} // namespace sycl::detail
