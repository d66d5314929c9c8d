#include <runtime/graph/node_body.hpp>

#include <runtime/execute/enqueue.hpp>
#include <runtime/execute/work_queue.hpp>

#include <cstring>

namespace sycl::detail {
namespace {

/// Calls `visit(accessor, set_address)` for each accessor among a kernel's arguments.
template <typename Visitor> void for_each_accessor(operation::any &kernel, Visitor visit) {
  if (auto *native = std::get_if<operation::native_launch>(&kernel)) {
    for (operation::native_argument &each : native->arguments)
      if (each.accessor)
        visit(each.accessor,
              [&](std::byte *first) { each.address = first - each.accessor->offset(); });
    return;
  }
  auto &launch = std::get<operation::launch>(kernel);
  for (const spoke::image::field &each : launch.kernel->facts.fields) {
    if (each.what != spoke::image::field::kind::accessor) continue;
    std::byte *slot = &launch.arguments[each.offset];
    const accessor_impl *accessor = nullptr;
    std::memcpy(&accessor, slot + offsetof(accessor_slot, impl), sizeof(void *));
    if (accessor)
      visit(accessor, [&](std::byte *first) {
        std::memcpy(slot + offsetof(accessor_slot, data), &first, sizeof first);
      });
  }
}

recorded_command copy_of(const recorded_ref &source) {
  return {copy_of_work(source), source->requirements, source->kept_alive,
          source->subgraph,     source->type,         source->where};
}

} // namespace

std::vector<node_body::alternative> node_body::alternatives() const {
  const std::lock_guard lock(mutex_);
  return alternatives_;
}

void node_body::activate(std::size_t index) {
  if (index >= alternatives_.size())
    throw_error(errc::invalid, "the dynamic command group has no command group " +
                                   std::to_string(index) + "; it has " +
                                   std::to_string(alternatives_.size()));
  active_ = index;
}

/// `change` may allocate a buffer, so it works on a copy without the lock. It says whether it
/// changed that.
template <typename Change> recorded_ref node_body::change_active(Change change) {
  for (;;) {
    alternative &shared = alternatives_[active_];
    std::unique_lock lock(mutex_);
    alternative own{shared.command, shared.bindings, {}};
    lock.unlock();
    recorded_ref before = own.command;
    if (!change(own)) return before;
    lock.lock();
    if (shared.command != before) continue;
    shared.bindings.swap(own.bindings);
    return shared.command = own.command;
  }
}

void node_body::rebind(recorded_command &changed, std::vector<binding> &bindings) const {
  std::set<const accessor_impl *> unused;
  for (binding &each : bindings) {
    unused.insert(each.applied->accessor.get());
    each.applied = each.source->get();
    if (each.argument) write_argument(changed.work, *each.argument, *each.applied);
  }
  const auto find = [&](const accessor_impl *wanted) {
    return std::ranges::find_if(changed.requirements,
                                [&](const requirement &each) { return each.accessor == wanted; });
  };
  for (const binding &each : bindings) {
    accessor_impl *accessor = each.applied->accessor.get();
    unused.erase(accessor);
    if (!accessor || find(accessor) != changed.requirements.end()) continue;
    if (const auto reason = why_unusable(*accessor, home_->device()))
      throw_error(errc::invalid, *reason);
    changed.requirements.push_back({accessor, accessor->storage->on_device(home_),
                                    accessor->setup.discards && !has_no_items(changed.work)});
  }
  for_each_accessor(changed.work, [&](const accessor_impl *accessor, auto set_address) {
    unused.erase(accessor);
    set_address(find(accessor)->place->data + accessor->first_byte());
  });
  std::erase_if(changed.requirements,
                [&](const requirement &each) { return unused.contains(each.accessor.get()); });
}

recorded_ref node_body::current() {
  return change_active([&](alternative &own) {
    if (std::ranges::all_of(own.bindings,
                            [](const binding &each) { return each.applied == each.source->get(); }))
      return false;
    recorded_command changed = copy_of(own.command);
    rebind(changed, own.bindings);
    own.command = std::make_shared<recorded_command>(std::move(changed));
    return true;
  });
}

void node_body::set_geometry(const pi_geometry &geometry) {
  change_active([&](alternative &own) {
    recorded_command changed = copy_of(own.command);
    if (auto *launch = std::get_if<operation::launch>(&changed.work))
      launch->geometry = geometry;
    else
      std::get<operation::native_launch>(changed.work).geometry = geometry;
    for (requirement &each : changed.requirements)
      each.discards = each.accessor->setup.discards && !has_no_items(changed.work);
    own.command = std::make_shared<recorded_command>(std::move(changed));
    return true;
  });
}

} // namespace sycl::detail
