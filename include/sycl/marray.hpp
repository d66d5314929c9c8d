// The math array: laid out as std::array, with element-wise operators.
#pragma once

#include <sycl/aliases.hpp>
#include <sycl/detail/elementwise_operators.hpp>
#include <sycl/half.hpp>

namespace sycl {

template <typename DataT, std::size_t NumElements>
class marray : public detail::operators::row<marray<DataT, NumElements>> {
  static_assert(NumElements > 0, "an marray has at least one element");

public:
  using value_type = DataT;
  using reference = DataT &;
  using const_reference = const DataT &;
  using iterator = DataT *;
  using const_iterator = const DataT *;

  constexpr marray() = default;

  SPOKE_INLINE constexpr explicit marray(const DataT &arg) {
    detail::fill<NumElements>(data_, arg);
  }

  /// Implicit from one scalar too, if that is all the elements.
  template <typename... ArgTN, detail::when<detail::make_up_v<marray, ArgTN...> ||
                                            (NumElements == 1 && sizeof...(ArgTN) == 1 &&
                                             ((!detail::has_elements_v<ArgTN> &&
                                               std::is_convertible_v<const ArgTN &, DataT>) &&
                                              ...))> = 0>
  SPOKE_INLINE constexpr marray(const ArgTN &...args) {
    DataT *next = data_;
    ((next = detail::put(next, args)), ...);
  }

  template <typename T, detail::when<std::is_convertible_v<const T &, DataT>> = 0>
  SPOKE_INLINE constexpr marray &operator=(const T &rhs) {
    detail::fill<NumElements>(data_, static_cast<DataT>(rhs));
    return *this;
  }

  SPOKE_INLINE constexpr operator detail::sole_element_t<DataT, NumElements>() const {
    return data_[0];
  }

  static constexpr std::size_t size() noexcept { return NumElements; }

  SPOKE_INLINE constexpr reference operator[](std::size_t index) { return data_[index]; }
  SPOKE_INLINE constexpr const_reference operator[](std::size_t index) const {
    return data_[index];
  }

  constexpr iterator begin() { return data_; }
  constexpr const_iterator begin() const { return data_; }
  constexpr iterator end() { return data_ + NumElements; }
  constexpr const_iterator end() const { return data_ + NumElements; }

private:
  DataT data_[NumElements] = {};
};

template <typename T, typename... U,
          detail::when<!detail::has_elements_v<T> && (std::is_same_v<T, U> && ...)> = 0>
marray(T, U...) -> marray<T, sizeof...(U) + 1>;

} // namespace sycl
