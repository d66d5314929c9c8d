// Turns a function object into a kernel, and gives the host a way to name it.
//
// spoke++ knows kernel_entry, defined_kernel and named_kernel by name, and reads their template
// arguments. With another compiler the references stay empty, and name no kernel.
#pragma once

#include <spoke/intrinsics.hpp>
#include <spoke/object.hpp>

namespace sycl::detail {

/// The values are those of pi_kernel_kind.
enum class kernel_kind : unsigned char { single_task, range, nd_range };

/// spoke++ makes a kernel of each instance, and the host never calls one.
template <typename UserName, kernel_kind Kind, int Dimensions, typename Body>
void kernel_entry(const Body *body) {
  (*body)();
}

// spoke++ fills in each instance of these two.
template <typename UserName, kernel_kind Kind, int Dimensions, typename Body>
__attribute__((visibility("hidden"))) inline spoke_kernel_ref defined_kernel{};
template <typename UserName>
__attribute__((visibility("hidden"))) inline spoke_kernel_ref named_kernel{};

/// The kernel that runs `body()`, with a const `Body`, once for each work-item.
/// `UserName` is the type by which get_kernel_id knows it: the name that the user gave, or else the
/// type of the user's function object. Several bodies may share one.
template <typename UserName, kernel_kind Kind, int Dimensions, typename Body>
spoke_kernel_ref &define_kernel() {
  if (false) kernel_entry<UserName, Kind, Dimensions, Body>(nullptr);
  return defined_kernel<UserName, Kind, Dimensions, Body>;
}

/// The kernel that some file of the program defines with this `UserName`.
template <typename UserName> spoke_kernel_ref &find_kernel() { return named_kernel<UserName>; }

/// A kernel attribute, in the form in which spoke++ passes it through clang.
template <int Kind, auto... Values> struct kernel_attribute {
  /// A bit for each value. This much reaches the IR, where device_has on a function is read.
  unsigned long long bits = (0ULL | ... | (1ULL << static_cast<unsigned>(Values) % 64));
  int kind = Kind;
};

} // namespace sycl::detail

/// Marks a function that kernels in other source files may call.
#ifdef __SPOKE__
#define SYCL_EXTERNAL __attribute__((annotate("sycl_external")))
#else
#define SYCL_EXTERNAL
#endif
