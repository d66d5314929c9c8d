// From a kernel as compiled code names it, to one that a plugin can launch.
#pragma once

#include <runtime/platform/context_impl.hpp>
#include <spoke/image.hpp>
#include <spoke/object.hpp>

#include <cstddef>
#include <vector>

namespace sycl::detail {

class kernel_record;

/// The specialization constants that a handler or a kernel bundle has set.
class specialization_values {
public:
  /// `variable` is the address of the specialization_id.
  void set(const void *variable, const void *value, std::size_t bytes);

  /// The value that was set, or else the default, which is the start of the specialization_id.
  const void *get(const void *variable) const noexcept;

  /// Adds those of `other` that are not set here.
  void merge(const specialization_values &other);

  bool empty() const noexcept { return values_.empty(); }

private:
  struct setting {
    const void *variable;
    std::vector<std::byte> bytes;
  };
  std::vector<setting> values_;
};

/// A kernel, loaded for one device of one context. It lives as long as the context, unless the
/// library that holds the kernel is unloaded first, which drains the commands.
struct device_kernel {
  const kernel_record &record;
  const spoke::image::kernel_facts &facts; ///< of the image that was loaded
  owned<pi_kernel> handle;
  pi_module module;
  pi_kernel_info info{};

  /// A device_global or a specialization constant in the argument block.
  struct variable {
    const spoke::image::hidden_field *field;
    const void *host_address;
    void *device_address; ///< of a device_global
  };
  std::vector<variable> variables;

  const device_impl &device;
  const spoke::image::hidden_field *architecture_field = nullptr; ///< if the kernel asks for it
  std::uint64_t architecture = 0;
  bool needs_concurrent_groups = false; ///< since they may wait for each other
  bool needs_scratch = false;           ///< for a reduction or the root group

  /// Fills in the hidden fields that are variables, and the architecture.
  void write_variables(std::byte *arguments, const specialization_values &constants) const noexcept;

  /// How many work-groups are sure to run at once. `local_bytes` includes the kernel's own.
  std::uint64_t most_concurrent_groups(std::uint64_t group_size, std::uint64_t local_bytes) const;
  /// Throws errc::nd_range if the work-groups need to run at once, and cannot.
  void check_concurrency(const pi_geometry &geometry, std::uint64_t local_bytes) const;
};

/// Loads the kernel on first use; after that it takes no lock and allocates nothing. Throws
/// errc::kernel_not_supported if no image fits or the device lacks an aspect, a sub-group size or a
/// work-group size that the kernel requires, and errc::build if the driver refuses the image.
const device_kernel &find_device_kernel(spoke_kernel_ref &kernel, context_impl &context,
                                        device_impl &device);

/// The device's copy of a device_global, in PI_MEMORY_DEVICE. It starts with the variable's bytes.
void *device_global_address(context_impl &context, device_impl &device, const void *variable,
                            std::size_t bytes, std::size_t alignment);

} // namespace sycl::detail
