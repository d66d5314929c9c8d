#include <runtime/platform/context_impl.hpp>

#include <algorithm>
#include <cassert>

namespace sycl {
namespace detail {

context_impl::context_impl(owned<pi_context> handle, std::vector<device_impl *> devices,
                           async_handler handler, property_list properties)
    : handle_(std::move(handle)), devices_(std::move(devices)), handler_(std::move(handler)),
      properties_(std::move(properties)) {}

context_impl::~context_impl() {
  assert(holds_no_lock());
  // A later part may use an earlier one to its end.
  for (; !parts_in_order_.empty(); parts_in_order_.pop_back()) {
    context_part *last = parts_in_order_.back().release();
    if (!forked()) delete last;
  }
}

std::shared_ptr<context_impl> context_impl::create(std::vector<device_impl *> devices,
                                                   async_handler handler,
                                                   const property_list &properties,
                                                   std::uint32_t flags) {
  refuse_if_forked();
  std::vector<pi_device> handles;
  handles.reserve(devices.size());
  for (const device_impl *each : devices) handles.push_back(each->handle());
  auto handle = devices.front()->get_plugin().make<pi_context, &pi_plugin::context_create>(
      handles.data(), static_cast<std::uint32_t>(handles.size()), flags);
  drain_first_at_exit();
  return std::make_shared<context_impl>(std::move(handle), std::move(devices), std::move(handler),
                                        properties);
}

bool context_impl::contains(const device_impl &wanted) const noexcept {
  return wanted.is_within(devices_);
}

device_impl *context_impl::find(pi_device wanted) const noexcept {
  const auto found = std::ranges::find(devices_, wanted, &device_impl::handle);
  if (found != devices_.end()) return *found;
  device_impl *part = find_sub_device(wanted);
  return part && contains(*part) ? part : nullptr;
}

std::size_t context_impl::new_part_slot() noexcept {
  static std::atomic<std::size_t> used = 0;
  const std::size_t slot = used++;
  assert(slot < max_parts);
  return slot;
}

context_part *context_impl::make_part(std::size_t slot, context_part *(*make)(context_impl &)) {
  refuse_if_forked();
  const std::lock_guard lock(parts_mutex_);
  if (context_part *found = parts_[slot].load(std::memory_order_relaxed)) return found;
  std::unique_ptr<context_part> made(make(*this));
  context_part *part = parts_in_order_.emplace_back(std::move(made)).get();
  parts_[slot].store(part, std::memory_order_release);
  return part;
}

} // namespace detail

context::context(const detail::context_devices &devices, async_handler asyncHandler,
                 const property_list &propList, detail::strict_bool UseCUDAPrimaryContext) {
  const std::vector<device> members = devices.all_of
                                          ? devices.all_of->get_devices()
                                          : std::vector(devices.list.begin(), devices.list.end());
  if (members.empty()) detail::throw_error(errc::invalid, "a context needs a device");
  for (const device &each : members)
    if (each.get_platform() != members.front().get_platform())
      detail::throw_error(errc::invalid,
                          "the devices of a context must be of one platform, which " +
                              detail::impl_of(members.front())->description() + " and " +
                              detail::impl_of(each)->description() + " are not");

  const bool shared = UseCUDAPrimaryContext.value ||
                      propList.has_property<property::context::cuda::use_primary_context>();
  impl_ = detail::context_impl::create(detail::impls_of(members), std::move(asyncHandler), propList,
                                       shared ? 0 : PI_CONTEXT_PRIVATE);
}

backend context::get_backend() const noexcept { return impl_->get_plugin().get_backend(); }

platform context::get_platform() const { return impl_->devices().front()->get_platform().object(); }

const property_list &context::properties() const noexcept { return impl_->properties(); }

} // namespace sycl
