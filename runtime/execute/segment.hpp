// A part of a recorded graph that a native queue takes as one.
#pragma once

#include <runtime/execute/operation.hpp>
#include <runtime/memory/report_slices.hpp>
#include <runtime/memory/scratch_memory.hpp>

#include <list>

namespace sycl::detail {

/// It has no lock, since each of a graph's runs is issued after the one before.
class segment {
public:
  struct member {
    operation::any work;
    std::vector<std::uint32_t> after; ///< the indices of distinct earlier members
  };

  /// Whether a segment can hold the operation.
  static bool takes(const operation::any &work, const device_impl &device);

  /// If it is an update of `replaced`, with the same edges, the two take turns on one native graph.
  segment(std::shared_ptr<context_impl> context, const device_impl &device,
          std::vector<member> members, const segment *replaced = nullptr);
  /// Its runs have ended.
  ~segment();

  const std::vector<member> &members() const noexcept { return members_; }
  bool can_fail() const noexcept { return can_fail_; }
  bool prints() const noexcept { return prints_; }
  /// The slice that its kernels share, or null. One run's must be drained before the next is
  /// issued.
  report_slice *report() noexcept { return report_ ? &*report_ : nullptr; }

  void enqueue_on(pi_queue queue);

private:
  struct native_graph {
    owned<pi_graph> handle;
    std::uint64_t version = 0;            ///< of the segment whose nodes it has
    std::vector<owned<pi_graph>> retired; ///< after a failed update; they may still be running
  };

  void provide_scratch();
  void provide_report_slice();
  void load_native_graph();

  const std::shared_ptr<context_impl> context_;
  const device_impl &device_;
  std::vector<member> members_;
  const std::uint64_t version_;
  bool can_fail_ = false, prints_ = false, is_refused_ = false;

  std::list<scratch_memory> scratch_;
  std::vector<scratch_memory *> distrusted_; ///< those that a kernel which can fail uses last
  std::optional<report_slice> report_;
  std::shared_ptr<native_graph> native_; ///< null if the members are enqueued one by one
};

} // namespace sycl::detail
