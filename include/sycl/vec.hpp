// The short vector. Its swizzles and operators are in detail/.
#pragma once

#include <sycl/aliases.hpp>
#include <sycl/detail/swizzle.hpp>

namespace sycl {

namespace detail {
constexpr std::size_t vec_alignment(std::size_t bytes) { return bytes < 64 ? bytes : 64; }
} // namespace detail

template <typename DataT, int NumElements>
class alignas(detail::vec_alignment(sizeof(DataT) * detail::stored_size(NumElements))) vec
    : public detail::vector_members<vec<DataT, NumElements>, DataT, const DataT, NumElements> {
  static_assert(detail::is_vec_size(NumElements), "a vec has 1, 2, 3, 4, 8 or 16 elements");
  static_assert(std::is_same_v<DataT, std::remove_cv_t<DataT>>,
                "a vec's element type cannot be const or volatile");

public:
  vec() = default;

  template <int N = NumElements, detail::when<(N > 1)> = 0>
  SPOKE_INLINE constexpr explicit vec(const DataT &arg) : data_{} {
    detail::fill<NumElements>(data_, arg);
  }
  template <int N = NumElements, detail::when<N == 1> = 0>
  SPOKE_INLINE constexpr vec(const DataT &arg) : data_{arg} {}
  /// Takes its argument unconverted, so that braces may narrow it as they may for a longer vec.
  template <typename T, detail::when<NumElements == 1 && !detail::has_elements_v<T>> = 0,
            detail::when<std::is_convertible_v<const T &, DataT>> = 0>
  SPOKE_INLINE constexpr vec(const T &arg) : data_{static_cast<DataT>(arg)} {}

  template <typename First, typename... ArgTN,
            detail::when<detail::make_up_v<vec, First, ArgTN...>> = 0>
  SPOKE_INLINE constexpr vec(const First &first, const ArgTN &...args) : data_{} {
    DataT *next = detail::put(data_, first);
    ((next = detail::put(next, args)), ...);
  }

  template <typename Stored, bool Distinct,
            detail::when<std::is_same_v<const Stored, const DataT>> = 0>
  SPOKE_INLINE constexpr vec(const detail::swizzled<Stored, NumElements, Distinct> &view)
      : data_{} {
    detail::put(data_, view);
  }

  template <typename T, detail::when<std::is_convertible_v<const T &, DataT>> = 0>
  SPOKE_INLINE constexpr vec &operator=(const T &rhs) {
    detail::fill<NumElements>(data_, static_cast<DataT>(rhs));
    return *this;
  }

  SPOKE_INLINE constexpr DataT &operator[](int index) { return data_[index]; }
  SPOKE_INLINE constexpr const DataT &operator[](int index) const { return data_[index]; }

  template <typename Pointer> SPOKE_INLINE void load(std::size_t offset, const Pointer &ptr) {
    const DataT *from = &ptr[0] + offset * NumElements;
    detail::for_each_index<NumElements>([&](std::size_t i)
                                            SPOKE_INLINE_LAMBDA { data_[i] = from[i]; });
  }
  template <access::address_space Space, access::decorated Decorated>
  SPOKE_INLINE void load(std::size_t offset, multi_ptr<const DataT, Space, Decorated> ptr) {
    load(offset, &ptr[0]);
  }

private:
  template <typename, typename, typename, int> friend class detail::vector_members;

  SPOKE_INLINE static constexpr detail::element_map map() { return {}; }

  DataT data_[detail::stored_size(NumElements)];
};

template <typename T, typename... U,
          detail::when<!detail::has_elements_v<T> && (std::is_same_v<T, U> && ...)> = 0>
vec(T, U...) -> vec<T, sizeof...(U) + 1>;
template <typename Stored, int N, bool Distinct>
vec(detail::swizzled<Stored, N, Distinct>) -> vec<std::remove_const_t<Stored>, N>;

} // namespace sycl
