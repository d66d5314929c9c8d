// The geometric functions. half is computed in float.
#pragma once

#include <sycl/builtins/native.hpp>

#include <cmath>
#include <limits>

namespace sycl {
namespace detail {

/// A point of type T, in the type that it is computed in.
template <typename T> using point_t = marray<widened_t<element_t<T>>, shape<T>::size>;

template <typename T, typename Argument>
SPOKE_INLINE point_t<T> to_point(const Argument &argument) {
  return detail::map<point_t<T>>([](auto x) SPOKE_INLINE_LAMBDA { return x; },
                                 detail::conform<T>(argument));
}

template <typename T, typename Point> SPOKE_INLINE T from_point(const Point &point) {
  if constexpr (has_elements_v<T>)
    return detail::map<T>([](auto x) SPOKE_INLINE_LAMBDA { return x; }, point);
  else
    return point[0];
}

template <typename T, std::size_t N>
SPOKE_INLINE T sum_of_products(const marray<T, N> &a, const marray<T, N> &b) {
  T sum = a[0] * b[0];
  for_each_index<N - 1>([&](std::size_t i) SPOKE_INLINE_LAMBDA { sum += a[i + 1] * b[i + 1]; });
  return sum;
}

/// A point, scaled by a power of two if its squared length would overflow or underflow.
template <typename T, std::size_t N> struct scaled_point {
  marray<T, N> point;
  T squared_length;
  T scale_back = 1;

  SPOKE_INLINE explicit scaled_point(const marray<T, N> &original)
      : point(original), squared_length(detail::sum_of_products(point, point)) {
    using limits = std::numeric_limits<T>;
    constexpr T large = static_cast<T>(sizeof(T) == sizeof(float) ? 0x1p100 : 0x1p600);
    constexpr T small = 1 / large;
    const bool is_tiny = squared_length < limits::min() / limits::epsilon();
    if (__builtin_expect(is_tiny || squared_length > limits::max(), false)) {
      point *= is_tiny ? large : small;
      scale_back = is_tiny ? small : large;
      squared_length = detail::sum_of_products(point, point);
    }
  }
};

template <typename T, std::size_t N> SPOKE_INLINE T length_of(const marray<T, N> &point) {
  const scaled_point<T, N> scaled(point);
  return std::sqrt(scaled.squared_length) * scaled.scale_back;
}

template <typename... Arguments>
using fast_point_t = float_domain<common_t<sizeof...(Arguments), Arguments...>>;

} // namespace detail

template <typename P0, typename P1, typename T = detail::floating_t<P0, P1>,
          detail::when<detail::shape<T>::size == 3 || detail::shape<T>::size == 4> = 0>
SPOKE_INLINE T cross(P0 p0, P1 p1) {
  const auto a = detail::to_point<T>(p0), b = detail::to_point<T>(p1);
  T result{};
  result[0] = a[1] * b[2] - a[2] * b[1];
  result[1] = a[2] * b[0] - a[0] * b[2];
  result[2] = a[0] * b[1] - a[1] * b[0];
  return result;
}

template <typename P0, typename P1, typename T = detail::floating_t<P0, P1>>
SPOKE_INLINE detail::element_t<T> dot(P0 p0, P1 p1) {
  return detail::sum_of_products(detail::to_point<T>(p0), detail::to_point<T>(p1));
}

template <typename P, typename T = detail::floating_t<P>>
SPOKE_INLINE detail::element_t<T> length(P p) {
  return detail::length_of(detail::to_point<T>(p));
}

template <typename P0, typename P1, typename T = detail::floating_t<P0, P1>>
SPOKE_INLINE detail::element_t<T> distance(P0 p0, P1 p1) {
  return detail::length_of(detail::to_point<T>(p0) - detail::to_point<T>(p1));
}

/// More specialised than std::distance, where that is in scope too.
template <typename T, int N> SPOKE_INLINE T distance(vec<T, N> p0, vec<T, N> p1) {
  return sycl::distance<vec<T, N>, vec<T, N>>(p0, p1);
}

/// Zero stays zero, and infinite elements count as 1 and all others then as 0.
template <typename P, typename T = detail::floating_t<P>> SPOKE_INLINE T normalize(P p) {
  const auto point = detail::to_point<T>(p);
  detail::scaled_point scaled(point);
  using wide = decltype(scaled.squared_length);
  if (__builtin_expect(scaled.scale_back > 1, false)) {
    // Small elements would not survive being scaled down first.
    if (!std::isinf(scaled.squared_length))
      return detail::from_point<T>(point * detail::scalar::rsqrt(scaled.squared_length) *
                                   (1 / scaled.scale_back));
    scaled.point = detail::map<detail::point_t<T>>(
        [](wide x) { return std::copysign(std::isinf(x) ? wide{1} : wide{0}, x); }, point);
    scaled.squared_length = detail::sum_of_products(scaled.point, scaled.point);
  }
  const wide inverse = detail::scalar::rsqrt(scaled.squared_length);
  return detail::from_point<T>(scaled.point * (scaled.squared_length == 0 ? 1 : inverse));
}

template <typename P, typename T = detail::fast_point_t<P>> SPOKE_INLINE float fast_length(P p) {
  const auto point = detail::to_point<T>(p);
  return half_precision::sqrt(detail::sum_of_products(point, point));
}

template <typename P0, typename P1, typename T = detail::fast_point_t<P0, P1>>
SPOKE_INLINE float fast_distance(P0 p0, P1 p1) {
  return sycl::fast_length(detail::to_point<T>(p0) - detail::to_point<T>(p1));
}

template <typename P, typename T = detail::fast_point_t<P>> SPOKE_INLINE T fast_normalize(P p) {
  const auto point = detail::to_point<T>(p);
  const float squared_length = detail::sum_of_products(point, point);
  const float inverse = half_precision::rsqrt(squared_length);
  return detail::from_point<T>(point * (squared_length == 0 ? 1 : inverse));
}

} // namespace sycl
