#include "cuda/allocator.hpp"

#include "common/sizes.hpp"
#include "cuda/objects.hpp"

#include <bit>
#include <cstring>
#include <utility>

namespace spoke::cuda {
namespace {

/// compute-sanitizer must see every allocation's true size and end.
bool keeps_blocks() {
  static const bool keeps = settings::text(settings::compute_sanitizer).empty();
  return keeps;
}

/// Rounds up by at most a sixteenth, so that a block serves requests of nearly its size too.
std::size_t size_class(std::size_t bytes) {
  constexpr std::size_t largest_rounded = std::size_t{64} << 20;
  if (!keeps_blocks() || bytes > largest_rounded) return bytes;
  const std::size_t step = std::max(std::bit_floor(bytes) / 16, natural_alignment);
  return (bytes + step - 1) / step * step;
}

/// The end of one allocation must not be the start of the next, if are_distinct is to tell them
/// apart. Between these sizes, the driver's pages of 2 MiB would make a gap too costly.
std::size_t with_gap(std::size_t bytes) {
  constexpr std::size_t small = 1 << 20, large = 64 << 20;
  const bool is_cheap = bytes < small || (bytes >= large && bytes < SIZE_MAX);
  return bytes + (keeps_blocks() && is_cheap);
}

CUresult try_allocate(pi_memory_kind kind, std::size_t bytes, void *&base) {
  if (kind == PI_MEMORY_HOST)
    return driver::allocate_host.unchecked(&base, bytes,
                                           CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
  CUdeviceptr address = 0;
  const CUresult result =
      kind == PI_MEMORY_SHARED
          ? driver::allocate_managed.unchecked(&address, bytes, CU_MEM_ATTACH_GLOBAL)
          : driver::allocate_device.unchecked(&address, bytes);
  base = reinterpret_cast<void *>(address);
  return result;
}

} // namespace

void *allocator::allocate(pi_memory_kind kind, std::size_t bytes, std::size_t alignment) {
  const bool gets_page = kind == PI_MEMORY_SHARED && keeps_blocks() && results.wants(bytes);
  const std::size_t own_bytes = gets_page ? shared_results::page_bytes : bytes;
  if (gets_page) alignment = std::max(alignment, own_bytes);
  block made{kind,
             size_class(with_gap(plugin::padded_size(own_bytes, alignment, natural_alignment)))};
  std::unique_lock lock(mutex_);
  if (const auto reused = cached_.extract({kind, made.bytes})) {
    made = reused.mapped();
    cached_bytes_ -= made.bytes;
  } else {
    lock.unlock();
    const context_guard current(home_.handle());
    CUresult result = try_allocate(kind, made.bytes, made.base);
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
      make_room();
      result = try_allocate(kind, made.bytes, made.base);
    }
    if (result) fail(result, "allocating " + std::to_string(bytes) + " bytes on " + device_.name);
    made.entry = plugin::block_registry::instance().add(made.base, made.bytes);
    lock.lock();
  }
  void *address = made.base;
  std::size_t room = made.bytes;
  if (alignment > natural_alignment) std::align(alignment, own_bytes, address, room);
  if (gets_page) results.add(address);
  made.asked_bytes = bytes;
  live_[address] = made;
  return address;
}

void allocator::free(void *address, std::shared_ptr<stream_end> last_use) {
  // Other libraries in the process cannot have what we keep, so it is a small part of the whole.
  const std::size_t most_cached =
      std::min<std::size_t>(device_.info.global_memory_bytes / 32, 1 << 30);
  constexpr std::size_t most_cached_blocks = 4096, most_spent_blocks = 256;
  std::unique_lock lock(mutex_);
  auto node = live_.extract(address);
  if (!node) throw error(PI_ERROR_INVALID, "the address is not that of an allocation");
  block &unused = node.mapped();
  if (unused.kind == PI_MEMORY_SHARED) {
    const context_guard current(home_.handle());
    results.forget(address, device_.handle);
  }
  unused.last_use = std::move(last_use);
  if (!keeps_blocks()) {
    lock.unlock();
    const context_guard current(home_.handle());
    return give_back(unused);
  }

  // Managed memory remembers its advice.
  if (unused.kind == PI_MEMORY_SHARED || unused.bytes > most_cached || unused.last_use) {
    spent_.push_back(unused);
    spent_bytes_ += unused.bytes;
  } else {
    if (cached_bytes_ + unused.bytes > most_cached || cached_.size() == most_cached_blocks)
      spend_cached_blocks();
    cached_.emplace(std::pair(unused.kind, unused.bytes), unused);
    cached_bytes_ += unused.bytes;
  }
  // Each batch takes a thread, so small blocks wait for others.
  if (spent_bytes_ <= most_cached / 16 && spent_.size() < most_spent_blocks) return;
  hand_over_spent_blocks();
  lock.unlock();
  device_.frees.run_if_idle();
}

bool allocator::owns(void *address) {
  const std::lock_guard lock(mutex_);
  return live_.contains(address);
}

bool allocator::are_distinct(const void *arguments, std::span<const pointer_argument> pointers) {
  const auto value_of = [&](const pointer_argument &pointer) {
    std::byte *address = nullptr;
    std::memcpy(static_cast<void *>(&address),
                static_cast<const std::byte *>(arguments) + pointer.offset, sizeof address);
    return address;
  };
  const std::lock_guard lock(mutex_);
  for (const pointer_argument &own : pointers) {
    std::byte *const start = value_of(own);
    if (!start) continue;
    const auto found = live_.find(start);
    if (found == live_.end()) return false;
    for (const pointer_argument &other : pointers)
      if (&other != &own && (own.is_written || other.is_written) &&
          (value_of(other) == start || value_of(other) == start + found->second.asked_bytes))
        return false;
  }
  return true;
}

void allocator::give_all_back() {
  std::unique_lock lock(mutex_);
  spend_cached_blocks();
  hand_over_spent_blocks();
  const reclaimer::ticket last = last_handed_over_;
  lock.unlock();
  if (last) device_.frees.wait_for(last);
}

void allocator::make_room() {
  give_all_back();
  device_.frees.wait_for_all();
}

void allocator::give_back(const block &unused) noexcept {
  if (unused.last_use) unused.last_use->wait();
  if (unused.kind == PI_MEMORY_HOST)
    driver::free_host.unchecked(unused.base);
  else
    driver::free_device.unchecked(to_device(unused.base));
  plugin::block_registry::instance().remove(unused.entry);
}

void allocator::spend_cached_blocks() {
  spent_.reserve(spent_.size() + cached_.size());
  for (const auto &[key, each] : std::exchange(cached_, {})) spent_.push_back(each);
  spent_bytes_ += std::exchange(cached_bytes_, 0);
}

void allocator::hand_over_spent_blocks() {
  if (spent_.empty()) return;
  hand_over(
      [blocks = std::exchange(spent_, {})]() mutable {
        for (const block &each : std::exchange(blocks, {})) give_back(each);
      },
      std::exchange(spent_bytes_, 0));
}

void allocator::hand_over(std::function<void()> job, std::size_t bytes) {
  // Managed and pinned memory never make an allocation fail, and so must not pile up for ever.
  const std::size_t urgent_bytes =
      std::max<std::size_t>(device_.info.global_memory_bytes / 4, 1UL << 31);
  last_handed_over_ = device_.frees.post(
      [context = home_.handle(), job = std::move(job)] {
        const context_guard current(context);
        job();
      },
      bytes, urgent_bytes);
}

void allocator::give_back_later(std::function<void()> job, std::size_t bytes) {
  std::unique_lock lock(mutex_);
  hand_over(std::move(job), bytes);
  lock.unlock();
  device_.frees.run_if_idle();
}

void memory_query(pi_context, const void *address, pi_allocation_info *info) {
  unsigned type = 0, is_managed = 0, ordinal = 0;
  *info = {};
  CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                 CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                 CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                 CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  void *answers[] = {&type, &is_managed, &ordinal, static_cast<void *>(&info->base), &info->bytes};
  if (driver::get_pointer_attributes.unchecked(std::size(asked), asked, answers,
                                               to_device(address)) ||
      !type)
    return;
  info->kind = is_managed                   ? PI_MEMORY_SHARED
               : type == CU_MEMORYTYPE_HOST ? PI_MEMORY_HOST
                                            : PI_MEMORY_DEVICE;
  if (info->kind != PI_MEMORY_HOST && ordinal < all_devices().size())
    info->device = all_devices()[ordinal];
  // The driver may count its own rounding to a block.
  plugin::block_registry &own = plugin::block_registry::instance();
  info->is_plugins_own = own.covers(address) || own.covers(info->base);
}

} // namespace spoke::cuda
