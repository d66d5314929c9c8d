// The functions of complex numbers. Programs name T in calls, so it is each one's first parameter.
#pragma once

#include <sycl/ext/oneapi/experimental/complex/number.hpp>
#include <sycl/marray.hpp>

namespace sycl::detail {

/// The part of the complex number that a real T stands for. As in <complex>, an integer is a
/// double.
template <typename T>
using real_part_t = std::enable_if_t<is_complex_part_v<T> || std::is_integral_v<T>,
                                     std::conditional_t<std::is_integral_v<T>, double, T>>;

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <typename T> constexpr T real(const complex<T> &z) { return z.real(); }
template <typename T> constexpr T imag(const complex<T> &z) { return z.imag(); }

#define SPOKE_COMPLEX_EACH(result, name)                                                           \
  template <typename T, std::size_t N> marray<result, N> name(const marray<complex<T>, N> &z) {    \
    return sycl::detail::map<marray<result, N>>(                                                   \
        [](const complex<T> &each) { return experimental::name(each); }, z);                       \
  }
#define SPOKE_COMPLEX_UNARY(result, name)                                                          \
  template <typename T> result name(const complex<T> &z) {                                         \
    return std::name(sycl::detail::to_std(z));                                                     \
  }                                                                                                \
  SPOKE_COMPLEX_EACH(result, name)
SPOKE_COMPLEX_EACH(T, imag)
SPOKE_COMPLEX_EACH(T, real)
SPOKE_COMPLEX_UNARY(T, abs)
SPOKE_COMPLEX_UNARY(T, arg)
SPOKE_COMPLEX_UNARY(T, norm)
SPOKE_COMPLEX_UNARY(complex<T>, acos)
SPOKE_COMPLEX_UNARY(complex<T>, acosh)
SPOKE_COMPLEX_UNARY(complex<T>, asin)
SPOKE_COMPLEX_UNARY(complex<T>, asinh)
SPOKE_COMPLEX_UNARY(complex<T>, atan)
SPOKE_COMPLEX_UNARY(complex<T>, atanh)
SPOKE_COMPLEX_UNARY(complex<T>, conj)
SPOKE_COMPLEX_UNARY(complex<T>, cos)
SPOKE_COMPLEX_UNARY(complex<T>, cosh)
SPOKE_COMPLEX_UNARY(complex<T>, exp)
SPOKE_COMPLEX_UNARY(complex<T>, log)
SPOKE_COMPLEX_UNARY(complex<T>, log10)
SPOKE_COMPLEX_UNARY(complex<T>, proj)
SPOKE_COMPLEX_UNARY(complex<T>, sin)
SPOKE_COMPLEX_UNARY(complex<T>, sinh)
SPOKE_COMPLEX_UNARY(complex<T>, sqrt)
SPOKE_COMPLEX_UNARY(complex<T>, tan)
SPOKE_COMPLEX_UNARY(complex<T>, tanh)
#undef SPOKE_COMPLEX_UNARY
#undef SPOKE_COMPLEX_EACH

// Those that also take a real number.
#define SPOKE_COMPLEX_OF_REAL(result, name)                                                        \
  template <typename T, typename Part = sycl::detail::real_part_t<T>> constexpr result name(T x) { \
    return experimental::name(complex<Part>(static_cast<Part>(x)));                                \
  }
SPOKE_COMPLEX_OF_REAL(Part, arg)
SPOKE_COMPLEX_OF_REAL(Part, imag)
SPOKE_COMPLEX_OF_REAL(Part, norm)
SPOKE_COMPLEX_OF_REAL(Part, real)
SPOKE_COMPLEX_OF_REAL(complex<Part>, conj)
SPOKE_COMPLEX_OF_REAL(complex<Part>, proj)
#undef SPOKE_COMPLEX_OF_REAL

template <typename T, std::size_t N, typename Part = sycl::detail::real_part_t<T>>
marray<complex<Part>, N> proj(const marray<T, N> &x) {
  return sycl::detail::map<marray<complex<Part>, N>>(
      [](T each) { return experimental::proj(each); }, x);
}

template <typename T, sycl::detail::when<sycl::detail::is_complex_part_v<T>> = 0>
complex<T> polar(const T &rho, const T &theta = T()) {
  return std::polar(sycl::detail::widen(rho), sycl::detail::widen(theta));
}

template <typename T, typename U>
complex<sycl::detail::wider_part_t<T, U>> pow(const complex<T> &z, const complex<U> &w) {
  using computed = sycl::detail::std_complex_t<sycl::detail::wider_part_t<T, U>>;
  return std::pow(computed(z.real(), z.imag()), computed(w.real(), w.imag()));
}
template <typename T, typename U, sycl::detail::when<sycl::detail::is_number_v<U>> = 0>
complex<sycl::detail::wider_part_t<T, U>> pow(const complex<T> &z, const U &y) {
  using part = sycl::detail::widened_t<sycl::detail::wider_part_t<T, U>>;
  return experimental::pow(z, complex<part>(static_cast<part>(y)));
}
template <typename T, typename U, sycl::detail::when<sycl::detail::is_number_v<T>> = 0>
complex<sycl::detail::wider_part_t<T, U>> pow(const T &x, const complex<U> &w) {
  using part = sycl::detail::widened_t<sycl::detail::wider_part_t<T, U>>;
  return experimental::pow(complex<part>(static_cast<part>(x)), w);
}

// Two operands, of which one at least is an marray. A scalar stands for every element.
#define SPOKE_COMPLEX_BINARY(name, first, second)                                                  \
  template <typename T, std::size_t N>                                                             \
  marray<complex<T>, N> name(const first &x, const second &y) {                                    \
    return sycl::detail::map<marray<complex<T>, N>>(                                               \
        [](const auto &...each) { return experimental::name(each...); }, x, y);                    \
  }
#define SPOKE_ROW(element) marray<element, N>
#define SPOKE_COMPLEX_BINARIES(name, first, second)                                                \
  SPOKE_COMPLEX_BINARY(name, SPOKE_ROW(first), SPOKE_ROW(second))                                  \
  SPOKE_COMPLEX_BINARY(name, SPOKE_ROW(first), second)                                             \
  SPOKE_COMPLEX_BINARY(name, first, SPOKE_ROW(second))
SPOKE_COMPLEX_BINARIES(polar, T, T)
SPOKE_COMPLEX_BINARIES(pow, complex<T>, complex<T>)
SPOKE_COMPLEX_BINARIES(pow, complex<T>, T)
SPOKE_COMPLEX_BINARIES(pow, T, complex<T>)
#undef SPOKE_COMPLEX_BINARIES
#undef SPOKE_ROW
#undef SPOKE_COMPLEX_BINARY

template <typename T, std::size_t N> marray<complex<T>, N> polar(const marray<T, N> &rho) {
  return experimental::polar(rho, T());
}

} // namespace sycl::ext::oneapi::experimental
