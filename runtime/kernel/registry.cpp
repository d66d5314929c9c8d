#include <runtime/kernel/kernel_impl.hpp>
#include <runtime/kernel/registry.hpp>

#include <algorithm>
#include <unordered_map>

namespace sycl::detail {
namespace {

using spoke::image::kernel_names;
using id_table = std::unordered_map<std::string_view, kernel_id_impl *>;

struct registry {
  ranked_mutex<lock_rank::registry> mutex;
  std::deque<registered_object> all;
  std::vector<registered_object *> live;

  std::vector<std::shared_ptr<kernel_id_impl>> ids;
  id_table external_ids;
};

registered_object &decoded(registered_object &object) {
  if (std::exchange(object.decoded, true)) return object;
  try {
    if (object.source.size > sizeof object.source)
      throw spoke::image::format_error(
          "a later Spoke built these kernels. Update the Spoke runtime");
    std::string_view bytes(static_cast<const char *>(object.source.container),
                           object.source.container_bytes);
    object.contents = spoke::image::decode(bytes);
    object.damage = object.contents.fault;
    if (!object.damage.empty()) object.contents = {};
  } catch (const spoke::image::format_error &error) {
    object.damage = error.what();
  }
  auto images = images_by_kernel(object.contents);
  for (std::size_t i = 0; i < images.size(); ++i)
    object.records.emplace_back(object, i, std::move(images[i]));
  for (const spoke::image::device_image &image : object.contents.images)
    for (const spoke::image::entry &kernel : image.entries)
      for (const spoke::image::hidden_field &each : kernel.facts.hidden_fields)
        if (each.has_variable()) object.variables.insert(object.source.variables[each.variable]);
  return object;
}

/// The caller holds the registry's lock.
kernel_record &search(registry &state, const spoke_kernel_ref &kernel) {
  if (!kernel.name)
    throw_error(errc::runtime, "the file that launches or names this kernel was not compiled by "
                               "spoke++, so the program holds no code for it");

  std::string damage;
  const auto search_in = [&](registered_object &object) -> kernel_record * {
    if (!decoded(object).damage.empty()) damage = object.damage;
    for (const auto name : {&kernel_names::name, &kernel_names::user_name})
      for (kernel_record &record : object.records)
        if (record.names.*name == kernel.name) return &record;
    return nullptr;
  };

  if (kernel.object && kernel.object->runtime_state) {
    if (auto *found = search_in(*static_cast<registered_object *>(kernel.object->runtime_state)))
      return *found;
    // Another file may have a different kernel of the same name.
    if (!damage.empty()) throw_error(errc::runtime, damage);
  }
  for (registered_object *object : state.live)
    if (kernel_record *found = search_in(*object)) return *found;
  throw_error(errc::runtime,
              damage.empty()
                  ? std::string("no part of the program defines the kernel ") + kernel.name
                  : damage);
}

void assign_ids(registry &state) {
  for (registered_object *object : state.live) {
    if (std::exchange(object->has_ids, true)) continue;
    id_table own;
    for (kernel_record &record : decoded(*object).records) {
      const kernel_names &names = record.names;
      kernel_id_impl *&id = own[names.user_name];
      if (!id && names.external) id = state.external_ids[names.user_name];
      if (!id) {
        const auto &made = state.ids.emplace_back(std::make_shared<kernel_id_impl>());
        made->name = names.display_name;
        made->image = std::make_shared<device_image_impl>();
        made->image->kernels = {made};
        id = made.get();
      }
      if (names.external) state.external_ids[names.user_name] = id;
      id->records.push_back(&record);
      record.id = id;
    }
  }
}

void release_code(registered_object &object, const context_impl *context) noexcept {
  if (object.modules.empty()) return;
  for (kernel_record &record : object.records) record.unload(context);
  object.modules.remove_if([&](const auto &each) { return !context || each.context == context; });
}

} // namespace

kernel_record &resolve(spoke_kernel_ref &kernel) {
  refuse_if_forked();
  auto &state = immortal<registry>();
  const std::lock_guard lock(state.mutex);
  const std::atomic_ref known(kernel.runtime_state);
  auto *record = static_cast<kernel_record *>(known.load());
  if (!record || record->object.unloaded) record = &search(state, kernel);
  known.store(record, std::memory_order_release);
  return *record;
}

bool program_runs_on(const device_impl &device) {
  refuse_if_forked();
  auto &state = immortal<registry>();
  const std::lock_guard lock(state.mutex);
  bool has_kernels = false;
  for (registered_object *object : state.live)
    for (const kernel_record &record : decoded(*object).records) {
      if (record.runs_on(device)) return true;
      has_kernels = true;
    }
  return !has_kernels;
}

bool is_used_by_kernel(const void *variable) {
  refuse_if_forked();
  auto &state = immortal<registry>();
  const std::lock_guard lock(state.mutex);
  return std::ranges::any_of(state.live, [&](registered_object *object) {
    return decoded(*object).variables.contains(variable);
  });
}

std::vector<std::shared_ptr<kernel_id_impl>> application_kernels() {
  refuse_if_forked();
  auto &state = immortal<registry>();
  const std::lock_guard lock(state.mutex);
  assign_ids(state);
  auto ids = state.ids;
  std::erase_if(ids, [](const auto &id) { return id->records.empty(); });
  return ids;
}

std::vector<kernel_record *> records_of(const kernel_id_impl &id) {
  refuse_if_forked();
  const std::lock_guard lock(immortal<registry>().mutex);
  return id.records;
}

kernel_id kernel_id_of(spoke_kernel_ref &kernel) {
  const kernel_record &record = resolve(kernel);
  auto &state = immortal<registry>();
  const std::lock_guard lock(state.mutex);
  if (!record.id) assign_ids(state);
  return from_impl<kernel_id>(record.id.load()->image->kernels.front());
}

void unload_kernels(const context_impl &context) noexcept {
  auto &state = immortal<registry>();
  const std::lock_guard lock(state.mutex);
  for (registered_object *object : state.live) {
    const std::lock_guard object_lock(object->mutex);
    release_code(*object, &context);
  }
}

} // namespace sycl::detail

using namespace sycl::detail;

void spoke_add_object(spoke_object *object) {
  if (forked()) return;
  auto &state = immortal<registry>();
  const std::lock_guard lock(state.mutex);
  object->runtime_state = state.live.emplace_back(&state.all.emplace_back(*object));
}

void spoke_remove_object(spoke_object *object) {
  if (forked() || !object->runtime_state) return;
  auto &self = *static_cast<registered_object *>(object->runtime_state);
  auto &state = immortal<registry>();

  std::unique_lock lock(state.mutex);
  if (self.decoded) {
    lock.unlock();
    drain_commands();
    // At exit the code stays mapped, and another library's destructors may still launch it.
    if (exiting()) return;
    lock.lock();
  }

  const std::lock_guard object_lock(self.mutex);
  self.unloaded = true;
  std::erase(state.live, &self);
  release_code(self, nullptr);
  for (auto &image : self.contents.images) std::string().swap(image.code);
  for (kernel_record &record : self.records)
    if (const kernel_id_impl *id = record.id)
      std::erase(id->image->kernels.front()->records, &record);
}
