// Turns a function object into a kernel, and gives the host a way to name it.
#pragma once

#include <spoke/intrinsics.hpp>
#include <spoke/object.hpp>

namespace sycl::detail {

/// The values are those of pi_kernel_kind.
enum class kernel_kind : unsigned char { single_task, range, nd_range };

/// The kernel that runs `body()`, with a const `Body`, once for each work-item.
/// `UserName` is the type by which get_kernel_id knows it: the name that the user gave, or else the
/// type of the user's function object. Several bodies may share one.
template <typename UserName, kernel_kind Kind, int Dimensions, typename Body>
spoke_kernel_ref &define_kernel();

/// The kernel that some file of the program defines with this `UserName`.
template <typename UserName> spoke_kernel_ref &find_kernel();

} // namespace sycl::detail
