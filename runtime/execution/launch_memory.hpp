// The memory that the kernels of one native queue share, since they run one after another: scratch
// space for reductions and the root group, and the buffer that they print to.
#pragma once

#include <runtime/execution/device_memory.hpp>
#include <runtime/graph/operation.hpp>

#include <list>

namespace sycl::detail {

/// Its lane's lock guards it.
class launch_memory {
public:
  launch_memory(const context_impl &context, const device_impl &device, pi_queue queue)
      : context_(context), device_(device), queue_(queue) {}

  /// Writes the addresses into the launch's arguments. True if the kernel may print.
  bool provide(operation::launch &launch);

  /// Waits for the queue and writes out what was printed. Gives the error of a failed assertion.
  std::exception_ptr drain_output();

  /// A kernel that faulted may not have left the scratch memory as it must.
  void distrust_scratch() noexcept { is_scratch_clean_ = false; }

private:
  std::byte *scratch(std::size_t bytes);
  void *print_buffer(std::size_t stream_bytes);
  void reset(const device_memory &buffer);
  void read(void *to, const device_memory &buffer, std::size_t bytes);

  const context_impl &context_;
  const device_impl &device_;
  pi_queue queue_;
  std::list<device_memory>
      scratch_; ///< the last is in use; earlier kernels may still have the rest
  bool is_scratch_clean_ = false;
  std::list<device_memory> printed_to_; ///< likewise
  std::size_t promised_bytes_ = 0;      ///< of the last one, to streams
};

} // namespace sycl::detail
