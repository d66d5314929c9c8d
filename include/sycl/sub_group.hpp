// The work-items that run in step: a warp, or the lanes of a vector.
#pragma once

#include <spoke/intrinsics.hpp>
#include <sycl/detail/builder.hpp>
#include <sycl/detail/lanes.hpp>
#include <sycl/detail/value_traits.hpp>
#include <sycl/id.hpp>
#include <sycl/memory_model.hpp>
#include <sycl/multi_ptr.hpp>

#include <cstdint>

namespace sycl {

namespace ext::oneapi {
class sub_group_mask;
} // namespace ext::oneapi

/// Has no data: it always describes the calling work-item's sub-group.
class sub_group {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  using mask_type = ext::oneapi::sub_group_mask;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  sub_group() = delete;

  id<1> get_group_id() const noexcept { return get_group_linear_id(); }
  id<1> get_local_id() const noexcept { return get_local_linear_id(); }
  range<1> get_local_range() const noexcept { return get_local_linear_range(); }
  range<1> get_group_range() const noexcept { return get_group_linear_range(); }
  range<1> get_max_local_range() const noexcept { return __spoke_sub_group_width(); }

  std::uint32_t get_group_linear_id() const noexcept { return __spoke_sub_group_id(); }
  std::uint32_t get_local_linear_id() const noexcept { return __spoke_lane_id(); }
  std::uint32_t get_group_linear_range() const noexcept { return __spoke_sub_group_count(); }
  std::uint32_t get_local_linear_range() const noexcept { return __spoke_sub_group_size(); }

  bool leader() const noexcept { return get_local_linear_id() == 0; }

  // DPC++'s members from before SYCL 2020.
  std::uint32_t get_linear_local_id() const noexcept { return get_local_linear_id(); }
  std::uint32_t get_linear_group_id() const noexcept { return get_group_linear_id(); }
  range<1> get_max_group_range() const noexcept { return get_group_range(); }

  void barrier(access::fence_space = access::fence_space::global_and_local) const noexcept {
    __spoke_sub_group_barrier();
  }

  template <typename T> T shuffle(T x, id<1> local_id) const {
    return detail::collectives::shuffle(detail::collectives::all_lanes(), x, local_id[0]);
  }
  template <typename T> T shuffle_down(T x, std::uint32_t delta) const {
    return shuffle(x, get_local_linear_id() + delta);
  }
  template <typename T> T shuffle_up(T x, std::uint32_t delta) const {
    return shuffle(x, get_local_linear_id() - delta);
  }
  template <typename T> T shuffle_xor(T x, id<1> mask) const {
    return shuffle(x, get_local_linear_id() ^ mask[0]);
  }

  // A lane's elements of a vec lie a whole width apart, in a partly filled sub-group too.
  template <typename T> std::remove_cv_t<T> load(T *src) const { return src[__spoke_lane_id()]; }
  template <typename T, access::address_space Space, access::decorated IsDecorated>
  std::remove_cv_t<T> load(multi_ptr<T, Space, IsDecorated> src) const {
    return load(src.get());
  }
  template <int N, typename T, access::address_space Space, access::decorated IsDecorated>
  vec<std::remove_cv_t<T>, N> load(multi_ptr<T, Space, IsDecorated> src) const {
    vec<std::remove_cv_t<T>, N> x{};
    for (int i = 0; i < N; ++i) x[i] = load(src.get() + i * __spoke_sub_group_width());
    return x;
  }

  template <typename T> void store(T *dst, const std::remove_cv_t<T> &x) const {
    dst[__spoke_lane_id()] = x;
  }
  template <typename T, access::address_space Space, access::decorated IsDecorated>
  void store(multi_ptr<T, Space, IsDecorated> dst, const std::remove_cv_t<T> &x) const {
    store(dst.get(), x);
  }
  template <int N, typename T, access::address_space Space, access::decorated IsDecorated>
  void store(multi_ptr<T, Space, IsDecorated> dst, const vec<T, N> &x) const {
    for (int i = 0; i < N; ++i) store(dst.get() + i * __spoke_sub_group_width(), x[i]);
  }

  friend bool operator==(const sub_group &, const sub_group &) noexcept { return true; }
  friend bool operator!=(const sub_group &, const sub_group &) noexcept { return false; }

private:
  friend struct detail::builder;
  constexpr explicit sub_group(detail::calling_item) noexcept {}
};

} // namespace sycl
