// Native handles of queues and events, in both directions.
#include <runtime/execution/host_call.hpp>
#include <runtime/queue/queue_impl.hpp>

#include <sycl/detail/interop_core.hpp>
#include <sycl/queue.hpp>

namespace sycl::detail {

native_handles natives_of(backend which, const queue &object) {
  queue_impl &self = *impl_of(object);
  const plugin &owner = self.device().get_plugin();
  owner.require_backend(which);
  // Only work on the command's own native queue is part of the command. A native command also holds
  // that lane's lock, so it must not wait for the lanes. An in-order queue's own lane must
  // still be marked as shared.
  if (const pi_queue lent = lent_queue(self);
      lent && !(self.is_in_order() && lent == self.first_lane().handle()))
    return {owner.export_native(PI_OBJECT_QUEUE, lent)};
  // One native queue cannot stand for the work on several.
  if (!self.is_in_order()) self.finish_lanes();
  self.first_lane().share();
  return {owner.export_native(PI_OBJECT_QUEUE, self.first_lane().handle())};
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
  self->wait_until_issued();
  if (lane *issued = self->issued_to())
    natives.push_back(owner.export_native(PI_OBJECT_EVENT, issued->marker_of(*self)));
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
  command_ref made = command::create(queue_impl::create(home, *home->devices().front(), {}, {}),
                                     operation::wait_for_native());
  for (const native_handle native : natives) {
    made->imported.push_back(
        owner.make<pi_event, &pi_plugin::event_from_native>(home->handle(), native));
    std::get<operation::wait_for_native>(made->work).events.push_back(made->imported.back().get());
  }
  made->queue()->disown_work();
  made->is_submitted = true;
  if (const std::exception_ptr refusal = made->try_start()) std::rethrow_exception(refusal);
  return object_access::make<event>(made.detach());
}

} // namespace sycl::detail
