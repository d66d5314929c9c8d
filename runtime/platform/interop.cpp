// Native handles of platforms, devices and contexts, in both directions.
#include <runtime/platform/context_impl.hpp>
#include <runtime/platform/discovery.hpp>
#include <sycl/detail/interop_core.hpp>
#include <sycl/detail/ur.hpp>

#include <algorithm>
#include <span>

namespace sycl::detail {
namespace {

const plugin &started_plugin(backend which) {
  const discovered_backend &found = discover(which);
  if (found.devices.empty())
    throw_error(errc::runtime,
                std::string("the ") + name_of(which) + " backend has no device: " + found.failure);
  return *found.loaded;
}

device_impl &visible_device(backend which, pi_device handle) {
  discovered_backend &found = discover(which);
  for (device_impl &each : found.devices)
    if (each.handle() == handle) return each;
  for (const auto &each : found.hidden)
    if (each.handle == handle)
      throw_error(errc::invalid, each.name + " is not available: " + each.reason);
  const auto *facts =
      found.loaded->get<const pi_device_info *, &pi_plugin::device_get_info>(handle);
  if (const pi_device parent = facts->partitions.parent)
    return visible_device(which, parent).part(handle);
  throw_error(errc::invalid, "the native handle is of no known device");
}

/// What other libraries want called at the end of a context.
class deleter_list final : public context_part {
public:
  explicit deleter_list(context_impl &) {}
  ~deleter_list() override {
    for (const auto &[deleter, data] : deleters_) deleter(data);
  }

  void add(void (*deleter)(void *), void *data) {
    const std::lock_guard lock(mutex_);
    deleters_.emplace_back(deleter, data);
  }

private:
  leaf_mutex mutex_;
  std::vector<std::pair<void (*)(void *), void *>> deleters_;
};

} // namespace

void pi::contextSetExtendedDeleter(const context &owner, void (*deleter)(void *), void *data) {
  impl_of(owner)->part<deleter_list>().add(deleter, data);
}

native_handles natives_of(backend which, const platform &object) {
  const device_impl &member = *impl_of(object)->devices().front();
  member.get_plugin().require_backend(which);
  return {member.get_plugin().export_native(PI_OBJECT_PLATFORM, member.handle())};
}

native_handles natives_of(backend which, const device &object) {
  const device_impl &self = *impl_of(object);
  self.get_plugin().require_backend(which);
  return {self.get_plugin().export_native(PI_OBJECT_DEVICE, self.handle())};
}

native_handles natives_of(backend which, const context &object) {
  const context_impl &self = *impl_of(object);
  const plugin &owner = self.get_plugin();
  owner.require_backend(which);
  std::vector<native_handle> natives;
  for (const device_impl *each : self.devices()) {
    const auto lent = owner.get<pi_native, &pi_plugin::native_get>(PI_OBJECT_CONTEXT, self.handle(),
                                                                   each->handle());
    if (std::ranges::count(natives, lent) == 0)
      natives.push_back(owner.export_native(PI_OBJECT_CONTEXT, self.handle(), each->handle()));
  }
  return natives;
}

platform platform_from_native(backend which, native_handle native) {
  const plugin &owner = started_plugin(which);
  const auto member =
      owner.get<pi_device, &pi_plugin::device_from_native>(PI_OBJECT_PLATFORM, native);
  // The environment may hide that device and leave others of its platform.
  const auto *info = owner.get<const pi_device_info *, &pi_plugin::device_get_info>(member);
  for (const device_impl &each : discover(which).devices)
    if (each.info().platform_index == info->platform_index) return each.get_platform().object();
  return visible_device(which, member).get_platform().object();
}

device device_from_native(backend which, native_handle native) {
  const auto handle = started_plugin(which).get<pi_device, &pi_plugin::device_from_native>(
      PI_OBJECT_DEVICE, native);
  return visible_device(which, handle).object();
}

context context_from_native(backend which, native_handle native, const async_handler &handler) {
  const plugin &owner = started_plugin(which);
  pi_context raw = nullptr;
  const pi_device *members = nullptr;
  std::uint32_t count = 0;
  owner.call<&pi_plugin::context_from_native>(native, &raw, &members, &count);
  owned<pi_context> handle(owner, raw);

  std::vector<device_impl *> devices;
  for (const pi_device member : std::span(members, count))
    devices.push_back(&visible_device(which, member));
  return from_impl<context>(std::make_shared<context_impl>(std::move(handle), std::move(devices),
                                                           handler, property_list()));
}

} // namespace sycl::detail
