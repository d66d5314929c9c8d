// A value for each byte of a layout, kept as boxes of equal values.
#pragma once

#include <runtime/memory/layout.hpp>

namespace sycl::detail {

template <typename Value> class box_map {
public:
  /// Calls `visit(box, const Value &)` for boxes that together make up `wanted`.
  template <typename Visitor> void visit(const box &wanted, Visitor visit) const {
    slices_.visit(wanted.slices, [&](interval slices, const row_map &slice) {
      slice.visit(wanted.rows, [&](interval rows, const column_map &row) {
        row.visit(wanted.columns, [&](interval columns, const Value &value) {
          visit(box{slices, rows, columns}, value);
        });
      });
    });
  }

  /// Calls `change(Value &)` for them, and joins those that have become equal.
  template <typename Change> void update(const box &wanted, Change change) {
    slices_.update(wanted.slices, [&](row_map &slice) {
      slice.update(wanted.rows, [&](column_map &row) { row.update(wanted.columns, change); });
    });
  }

  void set(const box &part, const Value &value) {
    update(part, [&](Value &old) { old = value; });
  }

private:
  using column_map = interval_map<Value>;
  using row_map = interval_map<column_map>;
  interval_map<row_map> slices_;
};

} // namespace sycl::detail
