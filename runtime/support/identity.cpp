#include <sycl/event.hpp>

#include <atomic>

namespace sycl::detail {

std::uint64_t new_identity() noexcept {
  static constinit std::atomic<std::uint64_t> last = 0;
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

} // namespace sycl::detail
