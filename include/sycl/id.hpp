// A point in an index space.
#pragma once

#include <sycl/range.hpp>

namespace sycl {

template <int Dimensions, bool WithOffset> class item;

template <int Dimensions = 1> class id : public detail::index_array<id<Dimensions>, Dimensions> {
  using base = detail::index_array<id, Dimensions>;

public:
  constexpr id() noexcept = default;
  template <int D = Dimensions, std::enable_if_t<D == 1, int> = 0>
  constexpr id(std::size_t dim0) noexcept : base(dim0) {}
  template <int D = Dimensions, std::enable_if_t<D == 2, int> = 0>
  constexpr id(std::size_t dim0, std::size_t dim1) noexcept : base(dim0, dim1) {}
  template <int D = Dimensions, std::enable_if_t<D == 3, int> = 0>
  constexpr id(std::size_t dim0, std::size_t dim1, std::size_t dim2) noexcept
      : base(dim0, dim1, dim2) {}

  constexpr id(const range<Dimensions> &extent) noexcept {
    SPOKE_FOR_EACH_DIMENSION(Dimensions, (*this)[d] = extent[d]);
  }
  template <bool WithOffset>
  constexpr id(const item<Dimensions, WithOffset> &work_item) noexcept : id(work_item.get_id()) {}

  constexpr operator detail::scalar_index<Dimensions>() const noexcept { return this->get(0); }
};

id(std::size_t) -> id<1>;
id(std::size_t, std::size_t) -> id<2>;
id(std::size_t, std::size_t, std::size_t) -> id<3>;

namespace detail {

/// The position of `index` when `extent` is laid out with its last dimension varying fastest.
template <int Dimensions>
constexpr std::size_t linearize(const id<Dimensions> &index,
                                const range<Dimensions> &extent) noexcept {
  std::size_t position = index[0];
  if constexpr (Dimensions > 1) position = position * extent[1] + index[1];
  if constexpr (Dimensions > 2) position = position * extent[2] + index[2];
  return position;
}

/// The inverse of linearize.
template <int Dimensions>
constexpr id<Dimensions> delinearize(std::size_t position,
                                     const range<Dimensions> &extent) noexcept {
  id<Dimensions> index;
  if constexpr (Dimensions > 2) index[2] = position % extent[2], position /= extent[2];
  if constexpr (Dimensions > 1) index[1] = position % extent[1], position /= extent[1];
  index[0] = position;
  return index;
}

} // namespace detail
} // namespace sycl
