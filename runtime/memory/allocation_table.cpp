#include <runtime/memory/allocation_table.hpp>

namespace sycl::detail {

allocation_table::~allocation_table() {
  for (const auto &[address, block] : blocks_) {
    if (const auto tell = on_abandoned.load()) tell(address);
    give_back(block);
  }
}

std::optional<pi_allocation_info> allocation_table::allocate(const device_impl &device,
                                                             pi_memory_kind kind, std::size_t bytes,
                                                             std::size_t alignment) {
  void *address = nullptr;
  if (const pi_result error = plugin_.try_call<&pi_plugin::memory_allocate>(
          context_.handle(), device.handle(), kind, bytes, alignment, &address)) {
    if (error->status == PI_ERROR_OUT_OF_MEMORY) return std::nullopt;
    throw_error(*error, "cannot allocate on " + device.description());
  }
  const std::lock_guard lock(lock_);
  return blocks_[address] = {kind, device.handle(), address, bytes, true};
}

std::optional<pi_allocation_info> allocation_table::withdraw(void *address) {
  std::unique_lock lock(lock_);
  const auto found = blocks_.extract(address);
  lock.unlock();
  return found ? std::optional(found.mapped()) : std::nullopt;
}

void allocation_table::give_back(const pi_allocation_info &block) const noexcept {
  plugin_.try_call<&pi_plugin::memory_free>(context_.handle(), block.device, block.kind,
                                            block.base);
}

std::optional<pi_allocation_info> allocation_table::find_own(const void *address) {
  const std::lock_guard lock(lock_);
  const auto after = blocks_.upper_bound(address);
  if (after == blocks_.begin()) return std::nullopt;
  const pi_allocation_info &block = std::prev(after)->second;
  if (std::less<const void *>()(address, static_cast<std::byte *>(block.base) + block.bytes))
    return block;
  return std::nullopt;
}

pi_allocation_info allocation_table::ask_driver(const void *address) const {
  return plugin_.get<pi_allocation_info, &pi_plugin::memory_query>(context_.handle(), address);
}

pi_allocation_info allocation_table::find_live(const void *address) {
  if (const std::optional<pi_allocation_info> own = find_own(address)) return *own;
  const pi_allocation_info other = ask_driver(address);
  return other.is_plugins_own ? pi_allocation_info{} : other;
}

pi_memory_kind allocation_table::kind_of(const void *address) {
  const std::optional<pi_allocation_info> own = find_own(address);
  return own ? own->kind : ask_driver(address).kind;
}

} // namespace sycl::detail
