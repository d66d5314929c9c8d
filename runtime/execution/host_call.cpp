#include <runtime/execution/host_call.hpp>

#include <runtime/queue/queue_impl.hpp>

namespace sycl {
namespace detail {

struct interop_scope {
  operation::host_call &call;
  queue_impl &queue;
  pi_queue native_queue;
  std::exception_ptr thrown = nullptr;

  /// That of the function which this thread is running. A host task's submit may run another.
  static inline thread_local const interop_scope *innermost = nullptr;

  void run() {
    struct guard {
      const interop_scope *outer;
      ~guard() { innermost = outer; }
    } const entered{std::exchange(innermost, this)};
    call.function->run(object_access::make<interop_handle>(this));
  }

  native_handle lend(backend which, pi_object_kind kind, void *handle) const {
    const plugin &owner = queue.device().get_plugin();
    owner.require_backend(which);
    return owner.get<pi_native, &pi_plugin::native_get>(kind, handle, queue.device().handle());
  }
};

pi_queue lent_queue(const queue_impl &queue) noexcept {
  const interop_scope *scope = interop_scope::innermost;
  return scope && (&scope->queue == &queue || scope->call.origin == &queue) ? scope->native_queue
                                                                            : nullptr;
}

void run_with_handles(operation::host_call &call, queue_impl &queue, pi_queue native_queue) {
  interop_scope scope{call, queue, native_queue};
  void (*const run)(void *) = [](void *data) {
    auto &called = *static_cast<interop_scope *>(data);
    try {
      called.run();
    } catch (...) {
      called.thrown = std::current_exception();
    }
  };
  queue.device().get_plugin().call<&pi_plugin::context_call>(queue.context().handle(),
                                                             queue.device().handle(), run, &scope);
  if (scope.thrown) std::rethrow_exception(scope.thrown);
}

void run_host_call(operation::host_call &call, queue_impl &queue) {
  if (call.kind == host_function_kind::plain) return interop_scope{call, queue, nullptr}.run();
  lane &lent = queue.free_lane();
  const plugin &owner = queue.device().get_plugin();
  try {
    run_with_handles(call, queue, lent.handle());
  } catch (...) {
    owner.try_call<&pi_plugin::queue_finish>(lent.handle());
    throw;
  }
  if (owner.has<&pi_plugin::native_get>()) owner.call<&pi_plugin::queue_finish>(lent.handle());
}

} // namespace detail

backend interop_handle::get_backend() const noexcept {
  return scope_->queue.device().get_plugin().get_backend();
}

detail::native_handle interop_handle::native_memory(backend which,
                                                    const detail::accessor_impl *accessor) const {
  const detail::queue_impl &queue = scope_->queue;
  const detail::plugin &owner = queue.device().get_plugin();
  owner.require_backend(which);
  const auto &memories = scope_->call.memories;
  const auto found =
      std::ranges::find(memories, accessor, &detail::operation::lent_memory::accessor);
  if (found == memories.end())
    detail::throw_error(errc::invalid, "get_native_mem needs an accessor of target::device that "
                                       "this command group requires");
  if (found->bytes == 0) return 0;
  return owner.get<pi_native, &pi_plugin::memory_get_native>(
      queue.context().handle(), queue.device().handle(), found->address, found->bytes);
}

detail::native_handle interop_handle::native_queue(backend which) const {
  return scope_->lend(which, PI_OBJECT_QUEUE, scope_->native_queue);
}

detail::native_handle interop_handle::native_device(backend which) const {
  return scope_->lend(which, PI_OBJECT_DEVICE, scope_->queue.device().handle());
}

detail::native_handle interop_handle::native_context(backend which) const {
  return scope_->lend(which, PI_OBJECT_CONTEXT, scope_->queue.context().handle());
}

} // namespace sycl
