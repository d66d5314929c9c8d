// Turns a function object into a kernel, and gives the host a way to name it.
//
// spoke++ knows kernel_entry, defined_kernel and named_kernel by name, and reads their template
// arguments. With another compiler the references stay empty, and name no kernel.
#pragma once

#include <spoke/intrinsics.hpp>
#include <spoke/object.hpp>

#include <type_traits>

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
struct kernel_attribute {
  /// A bit for each value. This and the kind are read from the IR, for device_has on a function.
  unsigned long long bits = 0;
  int kind = 0, count = 0;
  long long values[3] = {};
};

enum class sub_group_size_name { automatic = 1, primary };

/// A size that no device has, such as `SIZE_MAX`, must not become a negative one.
template <typename Value> constexpr long long attribute_value(Value value) {
  const auto number = static_cast<long long>(value);
  return std::is_unsigned_v<Value> && number < 0 ? __LONG_LONG_MAX__ : number;
}

/// A function takes the arguments as they are written, where a template would stumble on `a > b`.
template <typename... Values>
constexpr kernel_attribute make_attribute(int kind, Values... values) {
  static_assert(!(std::is_floating_point_v<Values> || ...),
                "the arguments of this attribute must be positive integers");
  const long long all[] = {attribute_value(values)..., 0, 0, 0};
  return {(0ULL | ... | (1ULL << static_cast<unsigned>(values) % 64)),
          kind,
          sizeof...(Values),
          {all[0], all[1], all[2]}};
}

#ifdef __SPOKE__
/// A call of this stands for device_has behind the calling function's parameters.
template <unsigned long long Aspects>
[[gnu::always_inline, gnu::nodebug,
  clang::annotate("spoke", kernel_attribute{Aspects, 3})]] constexpr void declare_aspects() {}
#endif

} // namespace sycl::detail

/// Marks a function that kernels in other source files may call.
#ifdef __SPOKE__
#define SYCL_EXTERNAL __attribute__((annotate("sycl_external")))
#else
#define SYCL_EXTERNAL
#endif
