// Runs a function in the sub-groups of one work-group.
#pragma once

#include "support/checks.hpp"

namespace test {

/// One work-group, whose last sub-group is partly filled at any width from 8.
inline constexpr int items = 76;

/// Calls `body(sub_group, item)` in each work-item, and gives the results. A `Width` of 0 is the
/// device's own.
template <int Width = 0, typename Body> auto on_each_item(sycl::queue &queue, Body body) {
  device_array<std::invoke_result_t<Body, sycl::sub_group, int>> out(queue, items);
  const auto kernel = [=, to = out.data](sycl::nd_item<1> item) {
    to[item.get_local_id(0)] = body(item.get_sub_group(), item.get_local_id(0));
  };
  if constexpr (Width == 0)
    queue.parallel_for(sycl::nd_range<1>(items, items), kernel);
  else
    queue.parallel_for(sycl::nd_range<1>(items, items),
                       [=](sycl::nd_item<1> item)
                           [[sycl::reqd_sub_group_size(Width)]] { kernel(item); });
  return out.read();
}

inline int width_of(sycl::sub_group sg) { return sg.get_max_local_range()[0]; }

} // namespace test
