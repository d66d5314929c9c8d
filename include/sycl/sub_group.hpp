// The work-items that run in step: a warp, or the lanes of a vector.
#pragma once

#include <spoke/intrinsics.hpp>
#include <sycl/detail/builder.hpp>
#include <sycl/id.hpp>
#include <sycl/memory_model.hpp>

#include <cstdint>

namespace sycl {

/// Has no data: it always describes the calling work-item's sub-group.
class sub_group {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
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

  friend bool operator==(const sub_group &, const sub_group &) noexcept { return true; }
  friend bool operator!=(const sub_group &, const sub_group &) noexcept { return false; }

private:
  friend struct detail::builder;
  constexpr explicit sub_group(detail::calling_item) noexcept {}
};

} // namespace sycl
