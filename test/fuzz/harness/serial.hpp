// As much of SYCL's launches and ids as random kernels use, in plain C++. It shares no code with
// Spoke, so that a fault in the headers shows too.
#pragma once

#include "schedule.hpp"

#include <cstdlib>

namespace serial {

template <int D> struct range {
  std::size_t sizes[D];
  template <typename... Sizes> range(Sizes... each) : sizes{std::size_t(each)...} {}
  std::size_t operator[](int axis) const { return sizes[axis]; }
  u32 size() const {
    u32 product = 1;
    for (const std::size_t each : sizes) product *= each;
    return product;
  }
  /// One coordinate of the point with this linear id.
  std::size_t coordinate(u32 linear, int axis) const {
    for (int later = D - 1; later > axis; --later) linear /= sizes[later];
    return linear % sizes[axis];
  }
};

template <int D> using id = range<D>;

template <int D> struct nd_range {
  range<D> global, local;
  id<D> offset = {};
  range<D> groups() const {
    range<D> counts = global;
    for (int axis = 0; axis < D; ++axis) counts.sizes[axis] /= local[axis];
    return counts;
  }
};

template <int D> struct item {
  range<D> extent;
  id<D> offset;
  u32 linear;
  std::size_t get_id(int axis) const { return extent.coordinate(linear, axis) + offset[axis]; }
  std::size_t get_range(int axis) const { return extent[axis]; }
  std::size_t get_linear_id() const { return linear; }
};

/// A work-item's view of its work-group or sub-group.
struct member {
  team members;
  u32 place, group_id;
  u32 get_local_linear_id() const { return place; }
  u32 get_local_linear_range() const { return members.size; }
  u32 get_group_linear_id() const { return group_id; }
};

struct sub_group : member {
  u32 width;
  range<1> get_max_local_range() const { return width; }
};

template <int D> struct nd_item {
  nd_range<D> space;
  u32 group_id, local_id, width;
  std::size_t get_local_id(int axis) const { return space.local.coordinate(local_id, axis); }
  std::size_t get_global_range(int axis) const { return space.global[axis]; }
  std::size_t get_global_id(int axis) const {
    return space.groups().coordinate(group_id, axis) * space.local[axis] + get_local_id(axis) +
           space.offset[axis];
  }
  member get_group() const { return {{0, space.local.size(), false}, local_id, group_id}; }
  sub_group get_sub_group() const {
    const u32 lane = local_id % width, first = local_id - lane;
    return {{{first, std::min(width, space.local.size() - first), true}, lane, local_id / width},
            width};
  }
};

template <int D> struct h_item {
  item<D> local;
  item<D> get_local() const { return local; }
  std::size_t get_local_id(int axis) const { return local.get_id(axis); }
};

/// The group of a hierarchical kernel.
template <int D> struct group {
  range<D> local;
  u32 group_id;
  schedule order;
  u32 get_group_linear_id() const { return group_id; }
  u32 get_local_linear_range() const { return local.size(); }
  template <typename Body> void parallel_for_work_item(range<D> logical, const Body &body) const {
    run_each(order, logical.size(), [&](u32 id) { body(h_item<D>{{logical, {}, id}}); });
  }
  template <typename Body> void parallel_for_work_item(const Body &body) const {
    parallel_for_work_item(local, body);
  }
};

template <typename T, int D> class private_memory {
public:
  private_memory(const group<D> &) {}
  T &operator()(const h_item<D> &item) { return values_[item.local.linear]; }

private:
  T values_[most_items];
};

class handler {
public:
  explicit handler(schedule order) : order_(order) {}
  handler(const handler &) = delete;
  handler &operator=(const handler &) = delete;
  ~handler() {
    for (void *block : blocks_) std::free(block);
  }

  /// What it holds at first differs with the schedule, so that reading that shows as a race does.
  void *allocate_local(std::size_t bytes, std::size_t alignment) {
    void *&block = blocks_[block_count_++];
    if (posix_memalign(&block, std::max(alignment, sizeof(void *)), bytes) != 0) std::abort();
    return std::memset(block, order_.backwards ? 0xa5 : 0x3c, bytes);
  }

  template <typename Name, int D, typename Body>
  void parallel_for(range<D> extent, id<D> offset, const Body &body) {
    run_each(order_, extent.size(), [&](u32 id) { body(item<D>{extent, offset, id}); });
  }
  template <typename Name, int D, typename Body>
  void parallel_for(range<D> extent, const Body &body) {
    parallel_for<Name>(extent, id<D>(), body);
  }
  template <typename Name, int D, typename Body>
  void parallel_for(nd_range<D> space, const Body &body) {
    run_each(order_, space.groups().size(), [&](u32 group_id) {
      run_together(order_, space.local.size(),
                   [&](u32 id) { body(nd_item<D>{space, group_id, id, order_.sub_group_width}); });
    });
  }
  template <typename Name, int D, typename Body>
  void parallel_for_work_group(range<D> groups, range<D> local, const Body &body) {
    run_each(order_, groups.size(), [&](u32 id) { body(group<D>{local, id, order_}); });
  }

private:
  schedule order_;
  void *blocks_[8] = {};
  int block_count_ = 0;
};

/// Work-groups run one after another, so all use the same memory.
template <typename T, int D = 1> class local_accessor {
public:
  local_accessor(range<D> extent, handler &commands)
      : data_(static_cast<T *>(commands.allocate_local(extent.size() * sizeof(T), alignof(T)))),
        columns_(extent[D - 1]) {}
  decltype(auto) operator[](std::size_t index) const {
    if constexpr (D == 1)
      return data_[index];
    else
      return data_ + index * columns_;
  }

private:
  T *data_;
  std::size_t columns_;
};

} // namespace serial
