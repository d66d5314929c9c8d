// An accessor's part of a buffer, and how a command that requires it is ordered.
#pragma once

#include <runtime/buffer/buffer_calls.hpp>
#include <runtime/buffer/buffer_storage.hpp>

namespace sycl::detail {

/// The same bytes, with rows or slices that touch joined into one.
access_region simplified(access_region region);

class accessor_impl final : public recycled<accessor_impl> {
public:
  accessor_impl(std::shared_ptr<buffer_storage> bytes, const access_setup &how);
  ~accessor_impl();

  std::size_t first_byte() const noexcept { return setup.region.base + setup.region.first; }
  bool is_host_accessor() const noexcept { return hold_ != nullptr; }
  std::span<const byte_range> ranges() const noexcept { return {ranges_.data(), ranges_.size()}; }
  /// Whether `ranges` has no bytes that the accessor does not cover.
  bool is_exact() const noexcept { return is_exact_; }

  /// Makes it a host accessor: waits for the data, and holds later commands back while it lives.
  void acquire(std::shared_ptr<buffer_impl> buffer);

  const std::shared_ptr<buffer_storage> storage;
  const access_setup setup;
  mutable std::atomic<std::byte *> host_address = nullptr;
  std::atomic<std::uint32_t> references = 0;

private:
  small_vector<byte_range, 1> ranges_;
  bool is_exact_ = true;
  std::shared_ptr<buffer_impl> buffer_; ///< a host accessor puts off the write-back
  command_ref hold_;
};

inline void intrusive_ptr_add_ref(accessor_impl *held) noexcept { retain(held); }
inline void intrusive_ptr_release(accessor_impl *held) noexcept { release(held); }

struct requirement {
  boost::intrusive_ptr<accessor_impl> accessor;
  std::optional<buffer_place_ref> place = std::nullopt;
  bool discards = false;
};

/// Makes `next` depend on the commands that it conflicts with, and later ones on it. Returns the
/// transfers that it needs, which the caller starts in order.
std::vector<command_ref> plan_accesses(const command_ref &next,
                                       std::span<const requirement> requirements);

} // namespace sycl::detail
