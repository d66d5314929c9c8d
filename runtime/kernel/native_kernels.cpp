// Kernels and bundles from a driver's own programs and kernels, and the reverse.
#include <runtime/kernel/kernel_impl.hpp>
#include <runtime/kernel/registry.hpp>
#include <sycl/detail/interop_core.hpp>

#include <algorithm>

namespace sycl::detail {
namespace {

bundle_pointer native_bundle(backend which, const context &target, list_view<device> devices) {
  impl_of(target)->get_plugin().require_backend(which);
  auto bundle = std::make_shared<kernel_bundle_impl>();
  bundle->context = impl_of(target);
  bundle->devices = checked_devices(devices, bundle->context->devices(), "context");
  return bundle;
}

std::shared_ptr<kernel_id_impl> adopt_kernel(const kernel_bundle_impl &target, pi_native native) {
  const plugin &owner = target.context->get_plugin();
  auto id = std::make_shared<kernel_id_impl>();
  id->native = std::make_unique<native_kernel>(
      target.context,
      owner.make<pi_kernel, &pi_plugin::kernel_from_native>(target.context->handle(), native));
  id->name = owner
                 .get<pi_kernel_info, &pi_plugin::kernel_get_info>(id->native->handle.get(),
                                                                   target.devices.front()->handle())
                 .name;
  return id;
}

/// Takes over the caller's reference to the program.
image_pointer adopt_program(const kernel_bundle_impl &target, pi_native program,
                            bundle_state state) {
  const plugin &owner = target.context->get_plugin();
  auto image = std::make_shared<device_image_impl>();
  image->program = std::make_unique<native_reference>(owner, PI_OBJECT_MODULE, program);
  if (state != bundle_state::executable) return image;

  constexpr auto create_kernels = &pi_plugin::native_program_create_kernels;
  auto count = owner.get<std::uint32_t, create_kernels>(program, static_cast<pi_native *>(nullptr));
  std::vector<pi_native> natives(count);
  if (count != 0) owner.call<create_kernels>(program, natives.data(), &count);
  std::deque<native_reference> references;
  for (const pi_native each : natives) references.emplace_back(owner, PI_OBJECT_KERNEL, each);
  for (const pi_native each : natives) image->kernels.push_back(adopt_kernel(target, each));
  return image;
}

} // namespace

image_pointer build_native_image(const kernel_bundle_impl &target,
                                 const std::vector<pi_native> &programs, bundle_state state) {
  std::vector<pi_device> devices;
  devices.reserve(target.devices.size());
  for (const device_impl *each : target.devices) devices.push_back(each->handle());
  const auto built = target.context->get_plugin().get<pi_native, &pi_plugin::native_program_build>(
      target.context->handle(), devices.data(), static_cast<std::uint32_t>(devices.size()),
      programs.data(), static_cast<std::uint32_t>(programs.size()),
      static_cast<pi_program_state>(state));
  return adopt_program(target, built, state);
}

bundle_pointer bundle_from_native_programs(backend which, list_view<native_handle> programs,
                                           const context &target, list_view<device> devices,
                                           bundle_state state) {
  const bundle_pointer bundle = native_bundle(which, target, devices);
  const plugin &owner = bundle->context->get_plugin();
  for (const pi_native program : programs) {
    const auto reached = static_cast<bundle_state>(
        owner.get<pi_program_state, &pi_plugin::native_program_get_state>(program));
    if (reached > state)
      throw_error(errc::invalid, "the native program is built further than the bundle's state");
    if (reached == state) owner.call<&pi_plugin::native_retain>(PI_OBJECT_MODULE, program);
    bundle->images.push_back(reached == state ? adopt_program(*bundle, program, state)
                                              : build_native_image(*bundle, {program}, state));
  }
  return bundle;
}

bundle_pointer bundle_from_native_kernels(backend which, list_view<native_handle> kernels,
                                          const context &target, list_view<device> devices) {
  const bundle_pointer bundle = native_bundle(which, target, devices);
  for (const pi_native each : kernels)
    bundle->images.emplace_back(std::make_shared<device_image_impl>())->kernels = {
        adopt_kernel(*bundle, each)};
  return bundle;
}

kernel kernel_from_native(backend which, native_handle native, const context &target) {
  const auto bundle = from_impl<executable_bundle>(
      bundle_from_native_kernels(which, {native}, target, target.get_devices()));
  return bundle.get_kernel(bundle.get_kernel_ids().front());
}

native_handles natives_of(backend which, const kernel &object) {
  const kernel_impl &self = *impl_of(object);
  const plugin &owner = self.bundle->context->get_plugin();
  owner.require_backend(which);
  if (self.native_handle()) return {owner.export_native(PI_OBJECT_KERNEL, self.native_handle())};

  const auto &devices = self.bundle->devices;
  const auto fitting = std::ranges::find_if(
      devices, [&](const device_impl *each) { return self.id->runs_on(*each); });
  device_impl &where = fitting == devices.end() ? *devices.front() : **fitting;
  return {owner.export_native(PI_OBJECT_KERNEL, self.load(where).handle.get())};
}

native_handles natives_of(backend which, const bundle_base &object) {
  const bundle_pointer &bundle = bundle_impl_of(object);
  const plugin &owner = bundle->context->get_plugin();
  owner.require_backend(which);

  std::vector<native_handle> programs;
  for (const image_pointer &image : bundle->images) {
    if (image->program) {
      programs.push_back(image->program->get());
    } else if (image->kernels.front()->image) {
      const kernel_impl each{bundle, image->kernels.front()};
      for (device_impl *where : bundle->devices)
        if (each.id->runs_on(*where))
          programs.push_back(owner.get<pi_native, &pi_plugin::native_get>(
              PI_OBJECT_MODULE, each.load(*where).module, where->handle()));
    }
  }
  std::ranges::sort(programs);
  programs.erase(std::unique(programs.begin(), programs.end()), programs.end());
  if (owner.has<&pi_plugin::native_retain>())
    for (const pi_native each : programs)
      owner.call<&pi_plugin::native_retain>(PI_OBJECT_MODULE, each);
  return programs;
}

} // namespace sycl::detail
