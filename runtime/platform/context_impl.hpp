// A context: a plugin's context, its devices, and what the rest of the runtime keeps for it.
#pragma once

#include <runtime/platform/device_impl.hpp>
#include <sycl/context.hpp>

#include <array>
#include <atomic>
#include <memory>
#include <vector>

namespace sycl::detail {

/// State that another part of the runtime keeps for each context. See context_impl::part.
struct context_part {
  virtual ~context_part() = default;
};

class context_impl : public std::enable_shared_from_this<context_impl> {
public:
  context_impl(owned<pi_context> handle, std::vector<device_impl *> devices, async_handler handler,
               property_list properties);
  ~context_impl();

  /// The devices are distinct, of one platform, and at least one. `flags` are of pi_context_flag.
  static std::shared_ptr<context_impl> create(std::vector<device_impl *> devices,
                                              async_handler handler = {},
                                              const property_list &properties = {},
                                              std::uint32_t flags = 0);

  const plugin &get_plugin() const noexcept { return devices_.front()->get_plugin(); }
  pi_context handle() const noexcept { return handle_.get(); }
  const std::vector<device_impl *> &devices() const noexcept { return devices_; }
  const property_list &properties() const noexcept { return properties_; }

  /// Empty if the user gave none.
  const async_handler &get_async_handler() const noexcept { return handler_; }

  /// Its members' sub-devices count too.
  bool contains(const device_impl &wanted) const noexcept;

  /// For what needs any device of the context, so that no driver opens one that is not in use.
  device_impl &device_in_use() const noexcept { return *in_use_.load(std::memory_order_relaxed); }
  void note_use_of(device_impl &member) noexcept {
    in_use_.store(&member, std::memory_order_relaxed);
  }

  /// The device with this handle that it contains, or null.
  device_impl *find(pi_device wanted) const noexcept;

  /// This context's one `Part`, constructed from `context_impl &` on first use; lock-free after
  /// that. Parts are destroyed before the native context is released, and not in a forked child.
  template <typename Part> Part &part() {
    static const std::size_t slot = new_part_slot();
    context_part *found = parts_[slot].load(std::memory_order_acquire);
    if (!found) [[unlikely]]
      found = make_part(slot, [](context_impl &self) -> context_part * { return new Part(self); });
    return static_cast<Part &>(*found);
  }

private:
  static constexpr std::size_t max_parts = 8;

  static std::size_t new_part_slot() noexcept;
  context_part *make_part(std::size_t slot, context_part *(*make)(context_impl &));

  owned<pi_context> handle_;
  std::vector<device_impl *> devices_;
  std::atomic<device_impl *> in_use_ = devices_.front();
  async_handler handler_;
  property_list properties_;

  std::array<std::atomic<context_part *>, max_parts> parts_{};
  leaf_mutex parts_mutex_;
  std::vector<std::unique_ptr<context_part>> parts_in_order_;
};

} // namespace sycl::detail
