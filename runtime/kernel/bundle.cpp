// Kernel bundles. The application's kernels are the same in every state, and a driver sees them
// when they are first launched or explicitly built. Only native programs really change state.
#include <runtime/kernel/kernel_impl.hpp>
#include <runtime/kernel/registry.hpp>

#include <algorithm>
#include <unordered_set>

namespace sycl {
namespace detail {
namespace {

using device_list = std::vector<device_impl *>;

bool runs_on_any(const kernel_id_impl &id, const device_list &devices) {
  return std::ranges::any_of(devices, [&](const device_impl *each) { return id.runs_on(*each); });
}

bundle_pointer empty_bundle(std::shared_ptr<context_impl> context, device_list devices) {
  auto bundle = std::make_shared<kernel_bundle_impl>();
  bundle->context = std::move(context);
  bundle->devices = std::move(devices);
  return bundle;
}

bundle_pointer empty_bundle(const context &ctxt, list_view<device> devs) {
  return empty_bundle(impl_of(ctxt), checked_devices(devs, impl_of(ctxt)->devices(), "context"));
}

void drop_repeats(std::vector<image_pointer> &images) {
  std::unordered_set<const device_image_impl *> seen;
  std::erase_if(images, [&](const image_pointer &each) { return !seen.insert(each.get()).second; });
}

/// Whether `test` holds for a specialization constant that one of the bundle's kernels reads.
template <typename Test> bool any_constant(const kernel_bundle_impl &bundle, Test test) {
  using spoke::image::hidden_field;
  const auto reads_one = [&](const kernel_record &record, const device_impl &device) {
    const spoke::image::kernel_facts *facts = record.facts_on(*bundle.context, device);
    return facts && std::ranges::any_of(facts->hidden_fields, [&](const hidden_field &field) {
             return field.what == hidden_field::kind::specialization_constant &&
                    test(record.object.source.variables[field.variable]);
           });
  };
  for (const image_pointer &image : bundle.images)
    for (const auto &id : image->kernels)
      for (const kernel_record *record : records_of(*id))
        if (std::ranges::any_of(bundle.devices,
                                [&](const device_impl *each) { return reads_one(*record, *each); }))
          return true;
  return false;
}

/// The bundles' images in a later state, for those of their devices that `devs` names.
bundle_pointer advance(list_view<bundle_pointer> inputs, list_view<device> devs, bundle_state from,
                       bundle_state to) {
  if (inputs.empty()) throw_error(errc::invalid, "there is no kernel bundle to link");
  const bundle_pointer result = empty_bundle(inputs.front()->context, impls_of(devs));
  std::vector<image_pointer> images;
  for (const bundle_pointer &input : inputs) {
    if (input->context != result->context)
      throw_error(errc::invalid, "the kernel bundles to link are of different contexts");
    checked_devices(devs, input->devices, "kernel bundle");
    images.insert(images.end(), input->images.begin(), input->images.end());
    result->constants.merge(input->constants);
  }
  drop_repeats(images);

  std::vector<pi_native> objects;
  for (const image_pointer &image : images) {
    if (image->program && from == bundle_state::object)
      objects.push_back(image->program->get());
    else if (image->program)
      result->images.push_back(build_native_image(*result, {image->program->get()}, to));
    else if (runs_on_any(*image->kernels.front(), result->devices))
      result->images.push_back(image);
  }
  if (!objects.empty()) result->images.push_back(build_native_image(*result, objects, to));
  return result;
}

} // namespace

device_list checked_devices(list_view<device> devices, const device_list &allowed,
                            const char *owner) {
  if (devices.empty()) throw_error(errc::invalid, "a kernel bundle needs a device");
  device_list impls = impls_of(devices);
  for (const device_impl *each : impls)
    if (!each->is_within(allowed))
      throw_error(errc::invalid, each->description() + " is not a device of the " + owner);
  return impls;
}

bool kernel_bundle_impl::contains(const kernel_id_impl &wanted) const noexcept {
  return std::ranges::any_of(images, [&](const image_pointer &image) {
    return std::ranges::any_of(image->kernels, [&](const auto &id) { return id.get() == &wanted; });
  });
}

bool kernel_bundle_impl::contains(const device_kernel &wanted,
                                  const device_impl &device) const noexcept {
  const kernel_id_impl *id = wanted.record.id;
  return id && contains(*id) && device.is_within(devices);
}

bool image_has_kernel(const device_image_impl &image, const kernel_id &id,
                      const device *dev) noexcept {
  return std::ranges::count(image.kernels, impl_of(id)) != 0 &&
         (!dev || impl_of(id)->runs_on(*impl_of(*dev)));
}

bool bundle_base::empty() const noexcept { return impl_->images.empty(); }

backend bundle_base::get_backend() const noexcept {
  return impl_->context->get_plugin().get_backend();
}

context bundle_base::get_context() const noexcept { return from_impl<context>(impl_->context); }

shared_list<device> bundle_base::list_devices() const { return objects_of(impl_->devices); }

shared_list<kernel_id> bundle_base::list_kernel_ids() const {
  std::vector<kernel_id> ids;
  for (const image_pointer &image : impl_->images)
    for (const auto &id : image->kernels) ids.push_back(from_impl<kernel_id>(id));
  return ids;
}

bool bundle_base::contains_specialization_constants() const noexcept {
  return any_constant(*impl_, [](const void *) { return true; });
}

bool bundle_base::holds(const kernel_id &id, const device *dev) const noexcept {
  return impl_->contains(*impl_of(id)) && (!dev || impl_of(id)->runs_on(*impl_of(*dev)));
}

kernel bundle_base::kernel_of(const kernel_id &id) const {
  if (!holds(id, nullptr))
    throw_error(errc::invalid, std::string("the bundle does not hold the kernel ") + id.get_name());
  const std::lock_guard lock(impl_->kernels_mutex);
  std::weak_ptr<kernel_impl> &known = impl_->kernels[impl_of(id).get()];
  std::shared_ptr<kernel_impl> result = known.lock();
  if (!result) known = result = std::make_shared<kernel_impl>(impl_, impl_of(id));
  return from_impl<kernel>(std::move(result));
}

list_view<image_pointer> bundle_base::images() const noexcept { return impl_->images; }

bool bundle_base::uses_constant(const void *variable) const noexcept {
  return any_constant(*impl_, [&](const void *used) { return used == variable; });
}

void bundle_base::set_constant(const void *variable, const void *value, std::size_t bytes) {
  impl_->constants.set(variable, value, bytes);
}

const void *bundle_base::get_constant(const void *variable) const noexcept {
  return impl_->constants.get(variable);
}

bool equal_bundles(const bundle_base &a, const bundle_base &b) noexcept {
  const kernel_bundle_impl &x = *bundle_impl_of(a), &y = *bundle_impl_of(b);
  return &x == &y || (x.context == y.context && std::ranges::is_permutation(x.devices, y.devices) &&
                      std::ranges::is_permutation(x.images, y.images) && x.constants.empty() &&
                      y.constants.empty());
}

std::size_t hash_bundle(const bundle_base &bundle) noexcept {
  const kernel_bundle_impl &self = *bundle_impl_of(bundle);
  std::size_t sum = std::hash<const void *>()(self.context.get());
  for (const image_pointer &image : self.images) sum += std::hash<image_pointer>()(image);
  return sum;
}

bool has_bundle(bundle_state, const context &ctxt, list_view<device> devs,
                const list_view<kernel_id> *ids) {
  const device_list devices = checked_devices(devs, impl_of(ctxt)->devices(), "context");
  if (!ids)
    return std::ranges::any_of(application_kernels(),
                               [&](const auto &id) { return runs_on_any(*id, devices); });
  return std::ranges::all_of(*ids, [&](const kernel_id &id) {
    return impl_of(id)->image && runs_on_any(*impl_of(id), devices);
  });
}

bundle_pointer get_bundle(bundle_state state, const context &ctxt, list_view<device> devs,
                          const list_view<kernel_id> *ids) {
  if (!ids)
    return select_bundle(state, ctxt, devs, nullptr,
                         [](void *, const image_pointer &) { return true; });
  const bundle_pointer bundle = empty_bundle(ctxt, devs);
  for (const kernel_id &id : *ids) {
    if (!impl_of(id)->image || !runs_on_any(*impl_of(id), bundle->devices))
      throw_error(errc::invalid,
                  std::string("none of the devices can run the kernel ") + id.get_name());
    bundle->images.push_back(impl_of(id)->image);
  }
  drop_repeats(bundle->images);

  // Programs ask for kernels by name to keep their compilation out of the first launch.
  if (state == bundle_state::executable)
    for (const kernel_id &id : *ids)
      for (device_impl *each : bundle->devices)
        if (impl_of(id)->runs_on(*each)) kernel_impl{bundle, impl_of(id)}.load(*each);
  return bundle;
}

bundle_pointer select_bundle(bundle_state, const context &ctxt, list_view<device> devs,
                             void *selector, bool (*select)(void *, const image_pointer &)) {
  const bundle_pointer bundle = empty_bundle(ctxt, devs);
  for (const auto &id : application_kernels())
    if (runs_on_any(*id, bundle->devices) && select(selector, id->image))
      bundle->images.push_back(id->image);
  return bundle;
}

bundle_pointer join_bundles(list_view<bundle_pointer> bundles) {
  if (bundles.empty()) return empty_bundle(platform().khr_get_default_context(), {device()});
  const bundle_pointer result = empty_bundle(bundles.front()->context, bundles.front()->devices);
  for (const bundle_pointer &each : bundles) {
    if (each->context != result->context ||
        !std::ranges::is_permutation(each->devices, result->devices))
      throw_error(errc::invalid, "the kernel bundles to join differ in their context or devices");
    result->images.insert(result->images.end(), each->images.begin(), each->images.end());
    result->constants.merge(each->constants);
  }
  drop_repeats(result->images);
  return result;
}

object_bundle compile_for(const input_bundle &input, list_view<device> devs,
                          const property_list &) {
  return from_impl<object_bundle>(
      advance({bundle_impl_of(input)}, devs, bundle_state::input, bundle_state::object));
}

executable_bundle link_for(list_view<object_bundle> objects, list_view<device> devs,
                           const property_list &) {
  std::vector<bundle_pointer> inputs;
  inputs.reserve(objects.size());
  for (const object_bundle &each : objects) inputs.push_back(bundle_impl_of(each));
  return from_impl<executable_bundle>(
      advance(inputs, devs, bundle_state::object, bundle_state::executable));
}

executable_bundle build_for(const input_bundle &input, list_view<device> devs,
                            const property_list &) {
  return from_impl<executable_bundle>(
      advance({bundle_impl_of(input)}, devs, bundle_state::input, bundle_state::executable));
}

shared_list<device> common_devices(list_view<object_bundle> objects) {
  if (objects.empty()) return {};
  device_list common = bundle_impl_of(objects.front())->devices;
  for (const object_bundle &each : objects)
    std::erase_if(common, [&](const device_impl *dev) {
      return std::ranges::count(bundle_impl_of(each)->devices, dev) == 0;
    });
  return objects_of(common);
}

} // namespace detail

detail::object_bundle compile(const detail::input_bundle &inputBundle,
                              const property_list &propList) {
  return compile(inputBundle, inputBundle.get_devices(), propList);
}

detail::executable_bundle link(const detail::object_bundle &objectBundle,
                               const property_list &propList) {
  return link(objectBundle, objectBundle.get_devices(), propList);
}

detail::executable_bundle build(const detail::input_bundle &inputBundle,
                                const property_list &propList) {
  return build(inputBundle, inputBundle.get_devices(), propList);
}

} // namespace sycl
