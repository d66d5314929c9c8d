// sycl_ext_oneapi_matrix: the operations, which all work-items of the sub-group call together.
#pragma once

#include <sycl/detail/matrix_product.hpp>
#include <sycl/ext/oneapi/matrix/joint_matrix.hpp>
#include <sycl/ext/oneapi/matrix/query.hpp>
#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/multi_ptr.hpp>

#define SYCL_EXT_ONEAPI_MATRIX 1

namespace sycl {
namespace detail {

template <typename Element, typename Pointee>
using if_matrix_loads =
    std::enable_if_t<std::is_same_v<matrix_storage<Element>, std::remove_const_t<Pointee>>>;

template <typename To, typename From> To matrix_cast(From value) noexcept {
  if constexpr (std::is_arithmetic_v<From> || std::is_same_v<To, From>)
    return static_cast<To>(value);
  else
    return static_cast<To>(static_cast<float>(value));
}

/// `IsTurned` says that the one's lines are rows, and the other's columns.
template <bool IsTurned, typename From, typename To> void copy_fragment(const From &from, To &to) {
  using element = typename To::element;
  if constexpr (!IsTurned && From::run == To::run) {
    To::for_each([&](unsigned index, unsigned, unsigned) {
      to.values[index] = detail::matrix_cast<element>(from.values[index]);
    });
  } else {
    typename From::element whole[From::lines][From::length];
    from.gather(whole);
    To::for_each([&](unsigned index, unsigned line, unsigned offset) {
      to.values[index] =
          detail::matrix_cast<element>(IsTurned ? whole[offset][line] : whole[line][offset]);
    });
  }
}

} // namespace detail

namespace ext::oneapi::experimental::matrix {

template <typename Group, typename T1, typename T2, std::size_t Rows, std::size_t Cols,
          access::address_space Space, access::decorated IsDecorated>
sycl::detail::if_matrix_loads<T1, T2>
joint_matrix_load(Group, joint_matrix<Group, T1, use::accumulator, Rows, Cols> &res,
                  multi_ptr<T2, Space, IsDecorated> src, std::size_t stride, layout Layout) {
  sycl::detail::matrix_access::fragment_of(res).load(src.get(), stride,
                                                     Layout == layout::row_major);
}

template <typename Group, typename T1, typename T2, std::size_t Rows, std::size_t Cols, use Use,
          layout Layout, access::address_space Space, access::decorated IsDecorated,
          std::enable_if_t<Layout != layout::dynamic, int> = 0>
sycl::detail::if_matrix_loads<T1, T2>
joint_matrix_load(Group, joint_matrix<Group, T1, Use, Rows, Cols, Layout> &res,
                  multi_ptr<T2, Space, IsDecorated> src, std::size_t stride) {
  sycl::detail::matrix_access::fragment_of(res).template load<Use == use::a>(
      src.get(), stride, (Layout == layout::row_major) == (Use == use::a));
}

/// The sub-group may load from the same memory just before and just after.
template <typename Group, typename T, std::size_t Rows, std::size_t Cols,
          access::address_space Space, access::decorated IsDecorated>
void joint_matrix_store(Group, const joint_matrix<Group, T, use::accumulator, Rows, Cols> &res,
                        multi_ptr<sycl::detail::matrix_storage<T>, Space, IsDecorated> dest,
                        std::size_t stride, layout Layout) {
  __spoke_sub_group_barrier();
  sycl::detail::matrix_access::fragment_of(res).store(dest.get(), stride,
                                                      Layout == layout::row_major);
  __spoke_sub_group_barrier();
}

template <typename Group, typename Ta, typename Tb, typename Tc, typename Td, std::size_t M,
          std::size_t K, std::size_t N, layout LayoutA, layout LayoutB>
void joint_matrix_mad(Group, joint_matrix<Group, Td, use::accumulator, M, N> &D,
                      const joint_matrix<Group, Ta, use::a, M, K, LayoutA> &A,
                      const joint_matrix<Group, Tb, use::b, K, N, LayoutB> &B,
                      const joint_matrix<Group, Tc, use::accumulator, M, N> &C) {
  using access = sycl::detail::matrix_access;
  constexpr spoke::tiles::kind kind = sycl::detail::matrix_product<Ta, Tb, Tc, Td>::types.kind;
  if (__spoke_has_special_units())
    sycl::detail::multiply_on_matrix_unit<kind>(access::fragment_of(D), access::fragment_of(A),
                                                access::fragment_of(B), access::fragment_of(C));
  else
    sycl::detail::multiply_in_work_items<kind>(access::fragment_of(D), access::fragment_of(A),
                                               access::fragment_of(B), access::fragment_of(C));
}

template <typename Group, typename T, use Use, std::size_t Rows, std::size_t Cols, layout Layout,
          typename F>
void joint_matrix_apply(Group, joint_matrix<Group, T, Use, Rows, Cols, Layout> &C, F &&func) {
  auto &own = sycl::detail::matrix_access::fragment_of(C);
  own.for_each([&](unsigned index, unsigned, unsigned) { func(own.values[index]); });
}

/// `func` gets the two elements of each place.
template <typename Group, typename T0, typename T1, use Use, std::size_t Rows, std::size_t Cols,
          layout Layout, typename F>
void joint_matrix_apply(Group, joint_matrix<Group, T0, Use, Rows, Cols, Layout> &A,
                        joint_matrix<Group, T1, Use, Rows, Cols, Layout> &B, F &&func) {
  auto &first = sycl::detail::matrix_access::fragment_of(A);
  auto &second = sycl::detail::matrix_access::fragment_of(B);
  static_assert(Use == use::accumulator || sizeof first.values == sizeof second.values,
                "two factors can be paired only if their elements have one size");
  first.for_each(
      [&](unsigned index, unsigned, unsigned) { func(first.values[index], second.values[index]); });
}

template <typename Group, typename T, std::size_t Rows, std::size_t Cols, use Use, layout Layout,
          typename Tv>
void joint_matrix_fill(Group g, joint_matrix<Group, T, Use, Rows, Cols, Layout> &m, Tv v) {
  const auto value = sycl::detail::matrix_cast<sycl::detail::matrix_storage<T>>(v);
  matrix::joint_matrix_apply(g, m, [&](auto &element) { element = value; });
}

template <typename Group, typename T1, typename T2, std::size_t Rows, std::size_t Cols, use Use1,
          use Use2, layout Layout1, layout Layout2>
void joint_matrix_copy(Group, const joint_matrix<Group, T1, Use1, Rows, Cols, Layout1> &src,
                       joint_matrix<Group, T2, Use2, Rows, Cols, Layout2> &dest) {
  sycl::detail::copy_fragment<(Use1 == use::b) != (Use2 == use::b)>(
      sycl::detail::matrix_access::fragment_of(src),
      sycl::detail::matrix_access::fragment_of(dest));
}

/// A hint, which no device takes.
template <std::size_t Rows, std::size_t Cols, typename Group, typename T,
          typename Properties = empty_properties_t>
void joint_matrix_prefetch(Group, T *, std::size_t, layout, Properties = {}) {}

inline float round_to_tf32(float elem) noexcept {
  const auto bits = __builtin_bit_cast(std::uint32_t, elem);
  constexpr std::uint32_t infinity = 0x7f800000, quiet = 0x400000, just_under_half = 0xfff;
  const bool is_nan = bits << 1 > infinity << 1;
  return sycl::detail::cut_to_tf32(
      __builtin_bit_cast(float, is_nan ? bits | quiet : bits + just_under_half + (bits >> 13 & 1)));
}

} // namespace ext::oneapi::experimental::matrix
} // namespace sycl
