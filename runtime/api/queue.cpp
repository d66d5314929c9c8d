#include <runtime/api/command_group.hpp>
#include <runtime/execute/observer.hpp>

#include <sycl/queue.hpp>

namespace sycl {

queue::queue(const context *syclContext, const device &syclDevice,
             const async_handler *asyncHandler, const property_list &propList) {
  detail::device_impl &target = *impl_of(syclDevice);
  const auto &home =
      syclContext ? impl_of(*syclContext) : target.get_platform().default_context(target);
  if (!home->contains(target))
    detail::throw_error(errc::invalid, target.description() + " is not in the queue's context");
  impl_ = detail::queue_impl::create(home, target, asyncHandler ? *asyncHandler : async_handler(),
                                     propList);
}

backend queue::get_backend() const noexcept { return impl_->device().get_plugin().get_backend(); }
context queue::get_context() const {
  return detail::from_impl<context>(impl_->context().shared_from_this());
}
device queue::get_device() const { return impl_->device().object(); }
bool queue::is_in_order() const { return impl_->is_in_order(); }
const property_list &queue::properties() const noexcept { return impl_->properties(); }

bool queue::khr_empty() const {
  const bool is_empty = impl_->work()->is_empty();
  if (is_empty) detail::observe_wait(*impl_->work());
  return is_empty;
}

sycl::context info::queue::context::query(const sycl::queue &source) {
  return source.get_context();
}
sycl::device info::queue::device::query(const sycl::queue &source) { return source.get_device(); }

void queue::wait() {
  if (impl_->recorder())
    detail::throw_error(errc::invalid, "a queue cannot be waited for while it records to a graph");
  impl_->work()->wait();
  detail::observe_wait(*impl_->work());
}

void queue::wait_and_throw() {
  wait();
  throw_asynchronous();
}

void queue::throw_asynchronous() {
  detail::refuse_if_forked();
  impl_->work()->errors().deliver();
}

event queue::submit_group(detail::group_function function, events depEvents,
                          detail::source_position where) {
  detail::command_group group(impl_, where);
  handler commands = group.make_handler();
  commands.depends_on(depEvents);
  function.call(function.object, commands);
  return group.submit();
}

event queue::memcpy(void *dest, const void *src, std::size_t numBytes, events depEvents,
                    detail::source_position where) {
  return after(depEvents, where, [&](handler &group) { group.memcpy(dest, src, numBytes); });
}

event queue::memset(void *ptr, int value, std::size_t numBytes, events depEvents,
                    detail::source_position where) {
  return after(depEvents, where, [&](handler &group) { group.memset(ptr, value, numBytes); });
}

event queue::prefetch(const void *ptr, std::size_t numBytes, events depEvents,
                      detail::source_position where) {
  return after(depEvents, where, [&](handler &group) { group.prefetch(ptr, numBytes); });
}

event queue::mem_advise(const void *ptr, std::size_t numBytes, int advice, events depEvents,
                        detail::source_position where) {
  return after(depEvents, where, [&](handler &group) { group.mem_advise(ptr, numBytes, advice); });
}

event queue::ext_oneapi_memcpy2d(void *dest, std::size_t destPitch, const void *src,
                                 std::size_t srcPitch, std::size_t width, std::size_t height,
                                 events depEvents, detail::source_position where) {
  return after(depEvents, where, [&](handler &group) {
    group.ext_oneapi_memcpy2d(dest, destPitch, src, srcPitch, width, height);
  });
}

event queue::ext_oneapi_memset2d(void *dest, std::size_t destPitch, int value, std::size_t width,
                                 std::size_t height, events depEvents,
                                 detail::source_position where) {
  return after(depEvents, where, [&](handler &group) {
    group.ext_oneapi_memset2d(dest, destPitch, value, width, height);
  });
}

event queue::ext_oneapi_submit_barrier(detail::source_position where) {
  return after({}, where, [](handler &group) { group.ext_oneapi_barrier(); });
}

event queue::ext_oneapi_submit_barrier(events waitList, detail::source_position where) {
  return after({}, where, [&](handler &group) { group.ext_oneapi_barrier(waitList); });
}

} // namespace sycl
