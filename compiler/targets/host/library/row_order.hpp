// The order of a range's rows. A kernel that reads neighbouring planes gets them in bricks, of
// which a few planes fit the cache: all rows of a brick, and then those of the one below it.
#pragma once

#include "targets/host/library/pack.hpp"

#include <algorithm>

namespace spoke::compiler::host {

class row_order {
public:
  row_order(pack &p, u64 row) : p_(p), rows_(p.shape->global[1]) {
    if (!p.plan.wants_bricks) {
      p.global[1] = row % rows_, p.global[2] = row / rows_;
      return;
    }
    front_ = row / (rows_ * depth) * depth, row %= rows_ * depth;
    const u64 brick_rows = height() * (back() - front_);
    top_ = row / brick_rows * height(), row %= brick_rows;
    p.global[1] = top_ + row % (bottom() - top_);
    p.global[2] = front_ + row / (bottom() - top_);
  }

  /// The end of the rows that follow the present one without a gap.
  u64 bottom() const { return p_.plan.wants_bricks ? std::min(top_ + height(), rows_) : rows_; }

  void advance(u64 rows) {
    p_.global[1] += rows;
    if (p_.global[1] < bottom()) return;
    ++p_.global[2];
    if (p_.plan.wants_bricks && p_.global[2] == back()) {
      top_ = bottom();
      if (top_ == rows_) top_ = 0, front_ += depth;
      p_.global[2] = front_;
    }
    p_.global[1] = top_;
  }

private:
  static constexpr u64 depth = 16, plane_items = 16384, fewest_rows = 8;
  u64 height() const { return std::max(fewest_rows, plane_items / p_.shape->global[0]); }
  u64 back() const { return std::min(front_ + depth, p_.shape->global[2]); }

  pack &p_;
  const u64 rows_;
  u64 top_ = 0, front_ = 0; ///< of the brick
};

} // namespace spoke::compiler::host
