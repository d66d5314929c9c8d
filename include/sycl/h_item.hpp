// Hierarchical kernels: a work-item within parallel_for_work_item, and its own variables.
#pragma once

#include <sycl/detail/launch.hpp>
#include <sycl/group.hpp>
#include <sycl/item.hpp>

namespace sycl {

template <int Dimensions = 1> class h_item {
  using plain_item = item<Dimensions, false>;

public:
  static constexpr int dimensions = Dimensions;

  h_item() = delete;

  plain_item get_global() const noexcept {
    return make(detail::position::global_id<Dimensions>(),
                detail::position::global_size<Dimensions>());
  }
  plain_item get_local() const noexcept { return get_logical_local(); }
  plain_item get_logical_local() const noexcept { return make(logical_id_, logical_range_); }
  plain_item get_physical_local() const noexcept {
    return make(detail::position::local_id<Dimensions>(),
                detail::position::local_size<Dimensions>());
  }

#define SPOKE_PARTS_OF(name)                                                                       \
  range<Dimensions> get_##name##_range() const noexcept { return get_##name().get_range(); }       \
  std::size_t get_##name##_range(int dimension) const noexcept {                                   \
    return get_##name().get_range(dimension);                                                      \
  }                                                                                                \
  id<Dimensions> get_##name##_id() const noexcept { return get_##name().get_id(); }                \
  std::size_t get_##name##_id(int dimension) const noexcept {                                      \
    return get_##name().get_id(dimension);                                                         \
  }
  SPOKE_PARTS_OF(global)
  SPOKE_PARTS_OF(local)
  SPOKE_PARTS_OF(logical_local)
  SPOKE_PARTS_OF(physical_local)
#undef SPOKE_PARTS_OF

  friend bool operator==(const h_item &a, const h_item &b) noexcept {
    return a.logical_id_ == b.logical_id_ && a.logical_range_ == b.logical_range_;
  }
  friend bool operator!=(const h_item &a, const h_item &b) noexcept { return !(a == b); }

private:
  friend struct detail::builder;
  h_item(const id<Dimensions> &index, const range<Dimensions> &extent) noexcept
      : logical_id_(index), logical_range_(extent) {}

  static plain_item make(const id<Dimensions> &index, const range<Dimensions> &extent) noexcept {
    return detail::builder::make<plain_item>(index, extent, id<Dimensions>());
  }

  id<Dimensions> logical_id_;
  range<Dimensions> logical_range_;
};

/// A variable of work-group scope of which each physical work-item has its own.
template <typename T, int Dimensions = 1> class private_memory {
public:
  private_memory(const group<Dimensions> &) { __spoke_private_variable(this, sizeof(T)); }
  T &operator()(const h_item<Dimensions> &) noexcept {
    return static_cast<private_memory *>(__spoke_private_copy(this))->value_;
  }

private:
  T value_;
};

namespace detail {

template <typename Function, int Dimensions> struct work_group_body {
  Function function;
  void operator()() const {
    __spoke_work_group_scope();
    detail::call_kernel(function, builder::current<group<Dimensions>>());
  }
};

/// The function may take the item by any kind of reference.
template <int Dimensions, typename Function>
void call_with_item(const Function &function, h_item<Dimensions> item) {
  if constexpr (is_callable<void, const Function, h_item<Dimensions> &>)
    function(item);
  else
    function(static_cast<h_item<Dimensions> &&>(item));
}

/// Runs the logical work-items that fall to the calling physical one.
template <int Dimension, int Dimensions, typename Function>
void for_logical_items(id<Dimensions> index, const range<Dimensions> &extent,
                       const Function &function) {
  if constexpr (Dimension == Dimensions) {
    detail::call_with_item(function, builder::make<h_item<Dimensions>>(index, extent));
  } else {
    for (index[Dimension] = position::local_id<Dimensions>()[Dimension];
         index[Dimension] < extent[Dimension];
         index[Dimension] += position::local_size<Dimensions>()[Dimension])
      detail::for_logical_items<Dimension + 1>(index, extent, function);
  }
}

} // namespace detail

template <int Dimensions>
template <typename Function>
void group<Dimensions>::parallel_for_work_item(const Function &function) const noexcept {
  __spoke_work_item_scope();
  detail::call_with_item(
      function, detail::builder::make<h_item<Dimensions>>(get_local_id(), get_local_range()));
  __spoke_work_item_scope_end();
}

template <int Dimensions>
template <typename Function>
void group<Dimensions>::parallel_for_work_item(range_type logical_range,
                                               const Function &function) const noexcept {
  __spoke_work_item_scope();
  detail::for_logical_items<0>(id<Dimensions>(), logical_range, function);
  __spoke_work_item_scope_end();
}

} // namespace sycl
