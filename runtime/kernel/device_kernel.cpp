#include <runtime/kernel/loading.hpp>
#include <runtime/kernel/read_ahead.hpp>
#include <runtime/kernel/registry.hpp>
#include <runtime/plugin/flat_copy.hpp>
#include <runtime/support/costs.hpp>
#include <sycl/ext/oneapi/experimental/device_architecture.hpp>

#include <algorithm>
#include <cstring>
#include <map>
#include <optional>

namespace sycl::detail {
namespace {

using spoke::image::field;
using spoke::image::hidden_field;

/// A context's device_global variables. Its end is also that of the context's kernels.
class context_code final : public context_part {
public:
  explicit context_code(context_impl &context) : context_(context) {}

  ~context_code() override {
    unload_kernels(context_);
    for (const auto &[key, address] : variables_) free(*key.first, address);
  }

  void *variable(device_impl &device, const void *host_address, std::size_t bytes,
                 std::size_t alignment) {
    const std::pair key(&device, host_address);
    if (const std::lock_guard lock(mutex_); variables_.contains(key)) return variables_[key];

    const plugin &owner = context_.get_plugin();
    void *address = owner.get<void *, &pi_plugin::memory_allocate>(
        context_.handle(), device.handle(), PI_MEMORY_DEVICE, bytes,
        std::max<std::size_t>(alignment, device.info().base_alignment_bytes));
    try {
      const auto queue =
          owner.make<pi_queue, &pi_plugin::queue_create>(context_.handle(), device.handle(), 0U);
      const pi_copy copy =
          flat_copy(address, PI_MEMORY_DEVICE, host_address, PI_MEMORY_PAGEABLE, bytes);
      owner.call<&pi_plugin::queue_copy>(queue.get(), &copy);
      owner.call<&pi_plugin::queue_finish>(queue.get());
    } catch (...) {
      free(device, address);
      throw;
    }
    std::unique_lock lock(mutex_);
    void *const first = variables_.try_emplace(key, address).first->second;
    lock.unlock();
    if (first != address) free(device, address); // another thread was quicker
    return first;
  }

  /// Held while the object's code is loaded there, which holds up no other code or device.
  ranked_mutex<lock_rank::loading> &loading_mutex(const registered_object &object,
                                                  const device_impl &device) {
    const std::lock_guard lock(mutex_);
    return loading_.try_emplace({&object, &device}).first->second;
  }

private:
  void free(const device_impl &device, void *address) const noexcept {
    context_.get_plugin().try_call<&pi_plugin::memory_free>(context_.handle(), device.handle(),
                                                            PI_MEMORY_DEVICE, address);
  }

  context_impl &context_;
  leaf_mutex mutex_;
  std::map<std::pair<const registered_object *, const device_impl *>,
           ranked_mutex<lock_rank::loading>>
      loading_;
  std::map<std::pair<device_impl *, const void *>, void *> variables_;
};

/// The caller holds the lock for loading.
pi_module module_for(registered_object &object, const spoke::image::device_image &image,
                     const context_impl &context, const device_impl &device) {
  std::unique_lock lock(object.mutex);
  for (const auto &each : object.modules)
    if (each.context == &context && each.device == &device && each.image == &image)
      return each.handle.get();
  lock.unlock();

  owned<pi_module> made =
      load_module(image, object.source.host_code, object.contents.source, context, device);
  lock.lock();
  object.modules.push_back({&context, &device, &image, std::move(made)});
  return object.modules.back().handle.get();
}

} // namespace

void specialization_values::set(const void *variable, const void *value, std::size_t bytes) {
  const auto *first = static_cast<const std::byte *>(value);
  std::erase_if(values_, [&](const setting &each) { return each.variable == variable; });
  values_.push_back({variable, {first, first + bytes}});
}

const void *specialization_values::get(const void *variable) const noexcept {
  const auto found = std::ranges::find(values_, variable, &setting::variable);
  return found == values_.end() ? variable : found->bytes.data();
}

void specialization_values::merge(const specialization_values &other) {
  for (const setting &each : other.values_)
    if (get(each.variable) == each.variable) values_.push_back(each);
}

void device_kernel::write_variables(std::byte *arguments,
                                    const specialization_values &constants) const noexcept {
  for (const variable &each : variables) {
    std::byte *to = arguments + each.field->offset;
    if (each.device_address)
      std::memcpy(to, &each.device_address, sizeof each.device_address);
    else
      std::memcpy(to, constants.get(each.host_address), each.field->bytes);
  }
  if (architecture_field)
    std::memcpy(arguments + architecture_field->offset, &architecture, sizeof architecture);
}

std::uint64_t device_kernel::most_concurrent_groups(std::uint64_t group_size,
                                                    std::uint64_t local_bytes) const {
  const plugin &owner = device.get_plugin();
  if (!owner.has<&pi_plugin::kernel_get_concurrent_groups>()) return 1;
  return owner.get<std::uint64_t, &pi_plugin::kernel_get_concurrent_groups>(
      handle.get(), group_size, local_bytes);
}

void device_kernel::check_concurrency(const pi_geometry &geometry,
                                      std::uint64_t local_bytes) const {
  if (!needs_concurrent_groups || std::ranges::count(geometry.global, 0U)) return;
  const std::uint64_t size = geometry.local[0] * geometry.local[1] * geometry.local[2];
  const std::uint64_t groups = geometry.global[0] * geometry.global[1] * geometry.global[2] / size;
  if (const std::uint64_t most = most_concurrent_groups(size, local_bytes); groups > most)
    throw_error(errc::nd_range, "the " + std::to_string(groups) + " work-groups of " +
                                    facts.display_name + " must all run at once, but " +
                                    device.description() + " has room for " + std::to_string(most) +
                                    ". Ask the kernel for max_num_work_groups");
}

kernel_record::kernel_record(registered_object &owner, std::size_t place,
                             std::vector<image_candidate> images)
    : object(owner), index(place), names(owner.contents.kernels[place]),
      images_(std::move(images)) {}

image_choice kernel_record::choose(const device_impl &device) const {
  return choose_images(names, images_, object.source.host_code, device);
}

std::unique_ptr<device_kernel> kernel_record::create(const image_candidate &form,
                                                     const image_candidate *next,
                                                     context_impl &context, device_impl &device) {
  const plugin &owner = device.get_plugin();
  const spoke::image::kernel_facts &facts = form.entry->facts;
  const pi_module module = module_for(object, *form.image, context, device);
  std::unique_ptr<device_kernel> kernel(
      new device_kernel{*this,
                        facts,
                        load_kernel(module, form, next, object.source.host_code, device),
                        module,
                        {},
                        {},
                        device});
  for (const hidden_field &each : facts.hidden_fields)
    if (each.what == hidden_field::kind::architecture) {
      kernel->architecture_field = &each;
      kernel->architecture = static_cast<std::uint64_t>(
          device.object().get_info<ext::oneapi::experimental::info::device::architecture>());
    }
  const bool has_root_state =
      std::ranges::count(facts.hidden_fields, hidden_field::kind::root_state, &hidden_field::what);
  kernel->needs_concurrent_groups =
      facts.kind == spoke::image::kernel_kind::nd_range && has_root_state;
  kernel->needs_scratch =
      has_root_state || std::ranges::count(facts.fields, field::kind::scratch, &field::what);
  owner.call<&pi_plugin::kernel_get_info>(kernel->handle.get(), device.handle(), &kernel->info);
  return kernel;
}

const device_kernel &kernel_record::load(context_impl &context, device_impl &device) {
  refuse_if_forked();
  auto &code = context.part<context_code>();
  const std::lock_guard loading(code.loading_mutex(object, device));
  std::unique_lock lock(object.mutex);
  if (const device_kernel *loaded = find(context, device)) return *loaded;
  if (object.unloaded)
    throw_error(errc::invalid, "the library that held " + names.display_name + " was unloaded");

  const image_choice choice = choose(device);
  if (choice.candidates.empty()) throw_error(errc::kernel_not_supported, choice.refusal);
  lock.unlock();

  const cost_timer timed(cost::loading_kernels);
  std::unique_ptr<device_kernel> kernel;
  std::exception_ptr first_failure;
  for (auto form = choice.candidates.begin(); !kernel && form != choice.candidates.end(); ++form) {
    try {
      const driver_build under_way;
      kernel =
          create(*form, form + 1 == choice.candidates.end() ? nullptr : &form[1], context, device);
    } catch (const exception &error) {
      // Another image can help only when the driver objects to this one.
      if (error.code() != errc::build && error.code() != errc::kernel_not_supported) throw;
      trace_discovery(error.what());
      if (!first_failure) first_failure = std::current_exception();
    }
  }
  if (!kernel) std::rethrow_exception(first_failure);

  for (const hidden_field &each : kernel->facts.hidden_fields) {
    if (!each.has_variable()) continue;
    const void *host_address = object.source.variables[each.variable];
    const bool on_device = each.what == hidden_field::kind::device_global;
    kernel->variables.push_back(
        {&each, host_address,
         on_device ? code.variable(device, host_address, each.bytes, each.alignment) : nullptr});
  }

  lock.lock();
  auto place = std::ranges::find_if(storage_, [](const slot &each) { return !each.kernel; });
  if (place == storage_.end()) {
    storage_.emplace_front().next = slots_;
    place = storage_.begin();
    slots_.store(&*place, std::memory_order_release);
  }
  place->device = &device;
  place->kernel = std::move(kernel);
  place->context.store(&context, std::memory_order_release);
  if (!object.unloaded) read_ahead_of(*this, context, device);
  return *place->kernel;
}

const spoke::image::kernel_facts *
kernel_record::facts_of_best_image(const device_impl &device) const {
  const std::lock_guard lock(object.mutex);
  if (object.unloaded) return nullptr;
  const image_choice choice = choose(device);
  return choice.candidates.empty() ? nullptr : &choice.candidates.front().entry->facts;
}

bool kernel_record::runs_on(const device_impl &device) const {
  return facts_of_best_image(device) != nullptr;
}

const spoke::image::kernel_facts *kernel_record::facts_on(const context_impl &context,
                                                          const device_impl &device) const {
  const device_kernel *loaded = find(context, device);
  return loaded ? &loaded->facts : facts_of_best_image(device);
}

void kernel_record::unload(const context_impl *context) noexcept {
  for (slot &each : storage_) {
    if (context && each.context != context) continue;
    each.context = nullptr;
    each.kernel.reset();
  }
}

const device_kernel &find_device_kernel(spoke_kernel_ref &kernel, context_impl &context,
                                        device_impl &device) {
  if (const void *known = std::atomic_ref(kernel.runtime_state).load(std::memory_order_acquire))
    if (const auto *loaded = static_cast<const kernel_record *>(known)->find(context, device))
      return *loaded;
  return resolve(kernel).load(context, device);
}

void *device_global_address(context_impl &context, device_impl &device, const void *variable,
                            std::size_t bytes, std::size_t alignment) {
  refuse_if_forked();
  return context.part<context_code>().variable(device, variable, bytes, alignment);
}

} // namespace sycl::detail
