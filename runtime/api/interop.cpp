// Native handles of queues and events, in both directions.
#include <runtime/execute/host_call.hpp>
#include <runtime/execute/waiting.hpp>
#include <runtime/observe/choice.hpp>
#include <runtime/queue/queue_impl.hpp>

#include <sycl/detail/interop_core.hpp>
#include <sycl/queue.hpp>

namespace sycl::detail {

native_handles natives_of(backend which, const queue &object) {
  work_queue &self = *impl_of(object)->work();
  const plugin &owner = self.device().get_plugin();
  owner.require_backend(which);
  stream &first = self.first_stream();
  // Only work on the command's own native queue is part of the command. The user may keep that of
  // an in-order queue.
  if (const pi_queue lent = lent_queue(self)) {
    if (self.is_in_order() && lent == first.handle()) first.share();
    return {owner.export_native(PI_OBJECT_QUEUE, lent)};
  }
  impl_of(object)->catch_up_natively(self.newest_open());
  // One native queue cannot stand for the work on several.
  if (!self.is_in_order()) self.finish_streams();
  first.share();
  return {owner.export_native(PI_OBJECT_QUEUE, first.handle())};
}

native_handles natives_of(backend which, const event &object) {
  command *self = command_of(object);
  if (!self) return {};
  const plugin &owner = self->queue()->device().get_plugin();
  owner.require_backend(which);
  std::vector<native_handle> natives;
  natives.reserve(self->imported.size());
  for (const owned<pi_event> &each : self->imported)
    natives.push_back(owner.export_native(PI_OBJECT_EVENT, each.get()));
  if (!natives.empty()) return natives;
  wait_until_issued(*self);
  if (self->issued_to())
    natives.push_back(owner.export_native(PI_OBJECT_EVENT, self->done.event_for_user()));
  return natives;
}

queue queue_from_native(backend which, native_handle native, const context &target,
                        const async_handler &handler) {
  const std::shared_ptr<context_impl> &home = impl_of(target);
  const plugin &owner = home->get_plugin();
  owner.require_backend(which);
  pi_queue raw = nullptr;
  pi_device member = nullptr;
  std::uint32_t flags = 0;
  owner.call<&pi_plugin::queue_from_native>(home->handle(), native, &raw, &member, &flags);
  owned<pi_queue> handle(owner, raw);
  device_impl *device = home->find(member);
  if (!device) throw_error(errc::invalid, "the native queue's device is not in the context");
  const property::queue::in_order in_order;
  const property_list properties =
      flags & PI_QUEUE_PROFILING ? property_list(in_order, property::queue::enable_profiling())
                                 : property_list(in_order);
  return from_impl<queue>(
      queue_impl::create(home, *device, handler, properties, std::move(handle)));
}

event event_from_native(backend which, list_view<native_handle> natives, const context &target) {
  const std::shared_ptr<context_impl> &home = impl_of(target);
  const plugin &owner = home->get_plugin();
  owner.require_backend(which);
  // A queue of its own, so that nothing else is held up behind the user's event.
  start_observers();
  command_ref made =
      command::create(work_queue::create(home, home->device_in_use(), home->get_async_handler(),
                                         {.owns_work = false}),
                      operation::wait_for_native());
  for (const native_handle native : natives) {
    made->imported.push_back(
        owner.make<pi_event, &pi_plugin::event_from_native>(home->handle(), native));
    std::get<operation::wait_for_native>(made->work).events.push_back(made->imported.back().get());
  }
  made->from = command::origin::submission;
  prepare(*made);
  submission pending;
  pending.add(made, /*is_users_own=*/true);
  pending.finish();
  return object_access::make<event>(made.detach());
}

} // namespace sycl::detail
