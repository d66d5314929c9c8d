// The fast functions of floats: sycl::native, of any precision, and sycl::half_precision.
#pragma once

#include <spoke/intrinsics.hpp>
#include <sycl/builtins/math.hpp>

// half_precision must be right to 11 bits everywhere, which a device's own instructions are not.
namespace sycl::half_precision {

#define SPOKE_HALF_PRECISION(name) SPOKE_BUILTIN(T, name, 1, float_domain, sycl::name(x...))
SPOKE_HALF_PRECISION(cos)
SPOKE_HALF_PRECISION(exp)
SPOKE_HALF_PRECISION(exp2)
SPOKE_HALF_PRECISION(exp10)
SPOKE_HALF_PRECISION(log)
SPOKE_HALF_PRECISION(log2)
SPOKE_HALF_PRECISION(log10)
SPOKE_HALF_PRECISION(rsqrt)
SPOKE_HALF_PRECISION(sin)
SPOKE_HALF_PRECISION(sqrt)
SPOKE_HALF_PRECISION(tan)
#undef SPOKE_HALF_PRECISION
SPOKE_BUILTIN(T, recip, 1, float_domain, (1 / ... / x))
SPOKE_BUILTIN(T, divide, 2, float_domain, (... / x))
SPOKE_BUILTIN(T, powr, 2, float_domain, sycl::powr(x...))

} // namespace sycl::half_precision

namespace sycl::detail::scalar {
SPOKE_INLINE float native_divide(float x, float y) { return x * __spoke_native_recip_f32(y); }
SPOKE_INLINE float native_powr(float x, float y) {
  return __spoke_native_exp2_f32(y * __spoke_native_log2_f32(x));
}
} // namespace sycl::detail::scalar

#define SPOKE_NATIVE(name, count, on_device)                                                       \
  SPOKE_BUILTIN(T, name, count, float_domain,                                                      \
                __spoke_on_device() ? on_device(x...) : half_precision::name(x...))

namespace sycl::native {

#define SPOKE_MATH_NATIVE(name) SPOKE_NATIVE(name, 1, __spoke_native_##name##_f32)
#include <spoke/math.def>
SPOKE_NATIVE(divide, 2, detail::scalar::native_divide)
SPOKE_NATIVE(powr, 2, detail::scalar::native_powr)

} // namespace sycl::native

#undef SPOKE_NATIVE
