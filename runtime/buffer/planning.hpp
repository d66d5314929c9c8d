// Orders a command among the others that use its buffers, and brings it their bytes.
#pragma once

#include <runtime/buffer/accessor_impl.hpp>

namespace sycl::detail {

/// Holds the locks of a command's buffers, so that commands over several buffers have one order.
/// Its maker is postponing.
class locked_buffers {
public:
  explicit locked_buffers(std::span<const requirement> requirements);
  locked_buffers(const locked_buffers &) = delete;
  ~locked_buffers();

  /// Each buffer once.
  std::span<buffer_storage *const> storages() const noexcept {
    return {storages_.data(), storages_.size()};
  }

  /// Gives the commands that `next` must follow to `follow`, and makes later ones follow `next`.
  /// Appends the transfers that it needs, which the caller starts in order.
  void plan(const command_ref &next, command_list &transfers,
            const std::function<void(command &, edge_kind)> &follow) const;
  /// The same, where `next` simply depends on them.
  void plan(const command_ref &next, command_list &transfers) const;

private:
  template <typename Follow>
  void plan_with(const command_ref &next, command_list &transfers, const Follow &follow) const;

  std::span<const requirement> requirements_;
  small_vector<buffer_storage *, 4> storages_;
};

} // namespace sycl::detail
