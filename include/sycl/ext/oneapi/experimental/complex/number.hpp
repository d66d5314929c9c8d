// The complex number and its operators. It is laid out and computed as std::complex, with half
// widened to float. An marray of it needs no specialisation: it has just its element's operators.
#pragma once

#include <sycl/detail/rounding.hpp>
#include <sycl/stream.hpp>

#include <complex>

namespace sycl {
namespace ext::oneapi::experimental {
template <typename T> class complex;
}

namespace detail {

template <typename T>
inline constexpr bool is_complex_part_v =
    std::is_same_v<T, half> || std::is_same_v<T, float> || std::is_same_v<T, double>;

/// The standard number that computes for one whose parts are T.
template <typename T> using std_complex_t = std::complex<widened_t<T>>;

template <typename T>
SPOKE_INLINE constexpr std_complex_t<T> to_std(const ext::oneapi::experimental::complex<T> &z) {
  return {z.real(), z.imag()};
}

/// The type in which two numbers meet, if one of them is a part. An integer widens nothing.
template <typename T, typename U>
using wider_part_t = std::conditional_t<std::is_same_v<decltype(T() + U()), long double>, double,
                                        decltype(T() + U())>;

} // namespace detail

namespace ext::oneapi::experimental {

template <typename T> class complex {
  static_assert(sycl::detail::is_complex_part_v<T>, "a complex has parts of half, float or double");

public:
  using value_type = T;

  constexpr complex(T re = T(), T im = T()) : re_(re), im_(im) {}
  template <typename X>
  constexpr complex(const complex<X> &z)
      : re_(static_cast<T>(z.real())), im_(static_cast<T>(z.imag())) {}
  template <typename X>
  constexpr complex(const std::complex<X> &z)
      : re_(static_cast<T>(z.real())), im_(static_cast<T>(z.imag())) {}
  template <typename X, sycl::detail::when<sycl::detail::is_complex_part_v<X>> = 0>
  constexpr operator std::complex<X>() const {
    return {static_cast<X>(re_), static_cast<X>(im_)};
  }

  constexpr complex &operator=(T x) { return *this = complex(x); }

  constexpr T real() const { return re_; }
  constexpr T imag() const { return im_; }
  constexpr void real(T value) { re_ = value; }
  constexpr void imag(T value) { im_ = value; }

  friend constexpr complex operator+(const complex &z) { return z; }
  friend constexpr complex operator-(const complex &z) { return {-z.re_, -z.im_}; }

#define SPOKE_COMPLEX_ARITHMETIC(op, assign)                                                       \
  friend complex operator op(const complex &z, const complex &w) {                                 \
    return sycl::detail::to_std(z) op sycl::detail::to_std(w);                                     \
  }                                                                                                \
  friend complex operator op(const complex &z, T y) {                                              \
    return sycl::detail::to_std(z) op sycl::detail::widen(y);                                      \
  }                                                                                                \
  friend complex operator op(T x, const complex &w) {                                              \
    return sycl::detail::widen(x) op sycl::detail::to_std(w);                                      \
  }                                                                                                \
  friend complex &operator assign(complex &z, T y) { return z = z op y; }                          \
  template <typename X> friend complex &operator assign(complex &z, const complex<X> &w) {         \
    using wider = complex<sycl::detail::wider_part_t<T, X>>;                                       \
    return z = complex(wider(z) op wider(w));                                                      \
  }
  SPOKE_COMPLEX_ARITHMETIC(+, +=)
  SPOKE_COMPLEX_ARITHMETIC(-, -=)
  SPOKE_COMPLEX_ARITHMETIC(*, *=)
  SPOKE_COMPLEX_ARITHMETIC(/, /=)
#undef SPOKE_COMPLEX_ARITHMETIC

  friend constexpr bool operator==(const complex &z, const complex &w) {
    return z.re_ == w.re_ && z.im_ == w.im_;
  }
  friend constexpr bool operator==(const complex &z, T y) { return z == complex(y); }
  friend constexpr bool operator==(T x, const complex &w) { return complex(x) == w; }
  friend constexpr bool operator!=(const complex &z, const complex &w) { return !(z == w); }
  friend constexpr bool operator!=(const complex &z, T y) { return !(z == y); }
  friend constexpr bool operator!=(T x, const complex &w) { return !(x == w); }

  template <typename Char, typename Traits>
  friend std::basic_istream<Char, Traits> &operator>>(std::basic_istream<Char, Traits> &in,
                                                      complex &z) {
    if (sycl::detail::std_complex_t<T> read; in >> read) z = read;
    return in;
  }
  template <typename Char, typename Traits>
  friend std::basic_ostream<Char, Traits> &operator<<(std::basic_ostream<Char, Traits> &out,
                                                      const complex &z) {
    return out << sycl::detail::to_std(z);
  }
  friend const stream &operator<<(const stream &out, const complex &z) {
    return out << '(' << z.re_ << ',' << z.im_ << ')';
  }

private:
  T re_, im_;
};

} // namespace ext::oneapi::experimental
} // namespace sycl
