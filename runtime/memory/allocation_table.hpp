// A context's unified shared memory.
#pragma once

#include <runtime/platform/context_impl.hpp>

#include <map>
#include <optional>

namespace sycl::detail {

class allocation_table final : public context_part {
public:
  explicit allocation_table(context_impl &context)
      : context_(context), plugin_(context.get_plugin()) {}
  /// Gives back what is still live.
  ~allocation_table() override;

  /// Nothing if the device is out of memory.
  std::optional<pi_allocation_info> allocate(const device_impl &device, pi_memory_kind kind,
                                             std::size_t bytes, std::size_t alignment);
  /// From now on it is not live, but its memory stays until it is given back.
  std::optional<pi_allocation_info> withdraw(void *address);
  void give_back(const pi_allocation_info &block) const noexcept;

  /// The live allocation that holds the address, or native code's; else PI_MEMORY_PAGEABLE.
  pi_allocation_info find_live(const void *address);
  /// How a copy must treat the address, which may also be of another context.
  pi_memory_kind kind_of(const void *address);

  /// Called with each allocation that is live at the context's end.
  std::atomic<void (*)(const void *address)> on_abandoned = nullptr;

private:
  std::optional<pi_allocation_info> find_own(const void *address);
  pi_allocation_info ask_driver(const void *address) const;

  context_impl &context_;
  const plugin &plugin_;
  spin_lock lock_;
  std::map<const void *, pi_allocation_info> blocks_;
};

} // namespace sycl::detail
