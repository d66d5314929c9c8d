// The memory in which a kernel reports what it prints, and whether it failed.
//
// Each launch has a slice of its own, so reading one waits for no other kernel. Where the device
// can write to the host's memory, a launch that reports nothing costs no call of the driver.
#pragma once

#include <runtime/memory/device_memory.hpp>

#include <deque>
#include <map>
#include <optional>

namespace sycl::detail {

/// Holds the messages of the failed assertions that a kernel writes out.
inline constexpr std::size_t failure_slice_bytes = 8 << 10;

struct report_slice {
  std::shared_ptr<device_memory> block; ///< which other slices may share
  std::byte *data = nullptr;
  std::size_t bytes = 0;
  bool is_empty = false; ///< whether its header is ready for a launch
};

/// The slices of one device in one context.
class report_slices {
public:
  static report_slices &of(context_impl &context, const device_impl &device);

  report_slices(const context_impl &context, const device_impl &device)
      : context_(context), device_(device) {}

  /// `bytes` is a power of two.
  report_slice take(std::size_t bytes);
  void give_back(report_slice slice);

  /// Readies it for a launch that is enqueued next on `queue`.
  void prepare(report_slice &slice, pi_queue queue) const;
  /// Writes out what its launch, which has ended, printed. Gives the reason if that failed.
  std::optional<std::string> drain(report_slice &slice);

private:
  void read(void *to, const report_slice &slice, std::size_t bytes);

  const context_impl &context_;
  const device_impl &device_;

  spin_lock lock_;
  std::map<std::size_t, std::vector<report_slice>> unused_; ///< by size
  std::size_t unused_bytes_ = 0;

  ranked_mutex<lock_rank::read_back> read_mutex_;
  owned<pi_queue> reader_;
};

} // namespace sycl::detail
