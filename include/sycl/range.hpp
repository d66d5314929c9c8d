// The extent of an index space or of a buffer.
#pragma once

#include <sycl/detail/index_array.hpp>

namespace sycl {

template <int Dimensions = 1>
class range : public detail::index_array<range<Dimensions>, Dimensions> {
  using base = detail::index_array<range, Dimensions>;

public:
  constexpr range() noexcept = default;
  template <int D = Dimensions, std::enable_if_t<D == 1, int> = 0>
  constexpr range(std::size_t dim0) noexcept : base(dim0) {}
  template <int D = Dimensions, std::enable_if_t<D == 2, int> = 0>
  constexpr range(std::size_t dim0, std::size_t dim1) noexcept : base(dim0, dim1) {}
  template <int D = Dimensions, std::enable_if_t<D == 3, int> = 0>
  constexpr range(std::size_t dim0, std::size_t dim1, std::size_t dim2) noexcept
      : base(dim0, dim1, dim2) {}

  constexpr std::size_t size() const noexcept {
    std::size_t product = 1;
    SPOKE_FOR_EACH_DIMENSION(Dimensions, product *= this->get(d));
    return product;
  }
};

range(std::size_t) -> range<1>;
range(std::size_t, std::size_t) -> range<2>;
range(std::size_t, std::size_t, std::size_t) -> range<3>;

} // namespace sycl
