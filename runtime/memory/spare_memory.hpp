// The memory of buffers that have ended, which only one native queue's work still uses.
//
// A buffer that comes meanwhile takes it and queues behind that work, with no wait for the host.
#pragma once

#include <runtime/memory/device_memory.hpp>
#include <runtime/support/small_vector.hpp>

namespace sycl::detail {

class spare_memory {
public:
  static constexpr std::size_t largest = std::size_t{32} << 20;

  /// False, and `memory` is left alone, if enough is kept already.
  bool keep(std::unique_ptr<device_memory> &memory, std::uint64_t used_until) {
    const std::lock_guard lock(lock_);
    if (spares_.size() == most || memory->size() > largest) return false;
    spares_.push_back({std::move(memory), used_until});
    return may_have_any_ = true;
  }

  std::unique_ptr<device_memory> take(std::size_t bytes, std::size_t alignment) {
    if (!may_have_any_) return nullptr;
    const std::lock_guard lock(lock_);
    const auto found = std::ranges::find_if(spares_, [&](const spare &each) {
      return each.memory->size() == bytes &&
             reinterpret_cast<std::uintptr_t>(each.memory->data()) % alignment == 0;
    });
    if (found == spares_.end()) return nullptr;
    std::unique_ptr<device_memory> taken = std::move(found->memory);
    spares_.erase(found);
    return taken;
  }

  /// The queue's work up to `position` has ended.
  void free_through(std::uint64_t position) {
    if (!may_have_any_) return;
    small_vector<std::unique_ptr<device_memory>, most> freed; // after the lock
    const std::lock_guard lock(lock_);
    for (spare &each : spares_)
      if (each.used_until <= position) freed.push_back(std::move(each.memory));
    std::erase_if(spares_, [](const spare &each) { return !each.memory; });
    may_have_any_ = !spares_.empty();
  }

private:
  static constexpr std::size_t most = 8;

  struct spare {
    std::unique_ptr<device_memory> memory;
    std::uint64_t used_until;
  };
  spin_lock lock_;
  std::vector<spare> spares_;
  std::atomic<bool> may_have_any_ = false;
};

} // namespace sycl::detail
