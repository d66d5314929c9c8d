#include <runtime/execute/host_call.hpp>

#include <runtime/execute/work_queue.hpp>

#include <cassert>

namespace sycl {
namespace detail {

struct interop_scope {
  operation::host_call &call;
  work_queue &queue;
  pi_queue native_queue;
  bool offers_graph = false;
  pi_native native_graph = 0; ///< once the function has asked for it
  std::exception_ptr thrown = nullptr;

  /// That of the function which this thread is running. A host task's submit may run another.
  static inline thread_local const interop_scope *innermost = nullptr;

  void run() {
    assert(holds_no_lock());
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

pi_queue lent_queue(const work_queue &queue) noexcept {
  const interop_scope *scope = interop_scope::innermost;
  return scope && (&scope->queue == &queue || scope->call.origin == &queue) ? scope->native_queue
                                                                            : nullptr;
}

namespace {

/// Calls the function, set up for native calls.
void run_in_context(interop_scope &scope) {
  work_queue &queue = scope.queue;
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

void run_with_handles(operation::host_call &call, work_queue &queue, pi_queue native_queue) {
  interop_scope scope{call, queue, native_queue};
  run_in_context(scope);
}

void make_follow(const plugin &owner, pi_queue later, pi_queue earlier) {
  const auto end = owner.make<pi_event, &pi_plugin::event_record>(earlier, 0U);
  owner.call<&pi_plugin::queue_wait_event>(later, end.get());
}

/// The function may capture its queue into the graph, which another thread's wait for that queue
/// would break. So it gets one of its own.
void offer_graph(operation::host_call &call, work_queue &queue, pi_queue native_queue) {
  const plugin &owner = queue.device().get_plugin();
  const pi_context context = queue.context().handle();
  const pi_device device = queue.device().handle();
  const auto own = owner.make<pi_queue, &pi_plugin::queue_create>(context, device, 0U);
  make_follow(owner, own.get(), native_queue);
  interop_scope scope{call, queue, own.get(), /*offers_graph=*/true};
  std::exception_ptr failure;
  try {
    run_in_context(scope);
    if (scope.native_graph)
      call.recorded->graph =
          owner.make<pi_graph, &pi_plugin::graph_from_native>(context, device, scope.native_graph);
    call.recorded->was_offered = true;
  } catch (...) {
    failure = std::current_exception();
  }
  if (scope.native_graph) owner.try_call<&pi_plugin::native_graph_release>(scope.native_graph);
  if (failure) queue.errors().add(failure);
  make_follow(owner, native_queue, own.get());
}

} // namespace

void run_native_command(operation::host_call &call, work_queue &queue, pi_queue native_queue) {
  const plugin &owner = queue.device().get_plugin();
  try {
    const bool is_offered = call.recorded && !call.recorded->was_offered &&
                            owner.has<&pi_plugin::native_graph_create>();
    if (is_offered) offer_graph(call, queue, native_queue);
    if (call.recorded && call.recorded->graph)
      owner.call<&pi_plugin::queue_launch_graph>(native_queue, call.recorded->graph.get());
    else if (!is_offered)
      run_with_handles(call, queue, native_queue);
  } catch (...) {
    queue.errors().add(std::current_exception());
  }
}

void run_host_call(operation::host_call &call, work_queue &queue) {
  if (call.kind == host_function_kind::plain) return interop_scope{call, queue, nullptr}.run();
  const plugin &owner = queue.device().get_plugin();
  if (!owner.has<&pi_plugin::native_get>()) return run_with_handles(call, queue, nullptr);

  // Other commands keep off the stream, so that neither side waits for the other's work.
  const struct loan {
    explicit loan(stream &of) : lent(of) { ++lent.borrowers; }
    ~loan() { --lent.borrowers; }
    stream &lent;
  } own(queue.is_in_order() ? queue.first_stream() : *queue.free_stream().target);
  try {
    run_with_handles(call, queue, own.lent.handle());
  } catch (...) {
    owner.try_call<&pi_plugin::queue_finish>(own.lent.handle());
    throw;
  }
  owner.call<&pi_plugin::queue_finish>(own.lent.handle());
}

} // namespace detail

backend interop_handle::get_backend() const noexcept {
  return scope_->queue.device().get_plugin().get_backend();
}

detail::native_handle interop_handle::native_memory(backend which,
                                                    const detail::accessor_impl *accessor) const {
  const detail::work_queue &queue = scope_->queue;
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

bool interop_handle::ext_codeplay_has_graph() const noexcept { return scope_->offers_graph; }

detail::native_handle interop_handle::native_graph(backend which) const {
  const detail::work_queue &queue = scope_->queue;
  const detail::plugin &owner = queue.device().get_plugin();
  if (!scope_->offers_graph)
    detail::throw_error(errc::invalid,
                        "there is no native graph; ask ext_codeplay_has_graph first");
  owner.require_backend(which);
  if (!scope_->native_graph)
    scope_->native_graph = owner.get<pi_native, &pi_plugin::native_graph_create>(
        queue.context().handle(), queue.device().handle());
  return scope_->native_graph;
}

} // namespace sycl
