// The characteristics that a device may have.
#pragma once

#include <type_traits>

namespace sycl {

enum class aspect : unsigned {
#define SPOKE_ASPECT(name) name,
#include <sycl/detail/aspects.def>
};

// A program meets its devices only when it runs, and OpenCL allows them almost anything.
template <aspect Aspect>
struct any_device_has : std::bool_constant<true
#define SPOKE_ASPECT(name)
#define SPOKE_ABSENT_ASPECT(name) &&Aspect != aspect::name
#include <sycl/detail/aspects.def>
                                           > {
};
template <aspect Aspect> struct all_devices_have : std::false_type {};

template <aspect A> inline constexpr bool any_device_has_v = any_device_has<A>::value;
template <aspect A> inline constexpr bool all_devices_have_v = all_devices_have<A>::value;

} // namespace sycl
