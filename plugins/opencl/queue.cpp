// Queues and events.
#include "common/clock.hpp"
#include "opencl/objects.hpp"

void pi_queue_t::note_enqueued(cl_event event) {
  {
    const std::lock_guard lock(mutex);
    last.reset(event);
  }
  if (is_out_of_order) SPOKE_CL(clEnqueueBarrierWithWaitList, handle.get(), 0, nullptr, nullptr);
  SPOKE_CL(clFlush, handle.get());
}

namespace spoke::opencl {
namespace {

bool is_complete(cl_event event) {
  const auto status = value_of<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  if (status < 0)
    throw error(PI_ERROR_KERNEL_FAULT,
                "an OpenCL command ended with error " + std::to_string(status), status);
  return status == CL_COMPLETE;
}

owned<cl_event> mark(pi_queue_t &queue) {
  cl_event marker = nullptr;
  SPOKE_CL(clEnqueueMarkerWithWaitList, queue.handle.get(), 0, nullptr, &marker);
  owned<cl_event> made(marker);
  SPOKE_CL(clFlush, queue.handle.get());
  return made;
}

owned<cl_event> last_of(pi_queue_t &queue) {
  const std::lock_guard lock(queue.mutex);
  if (queue.last) SPOKE_CL(clRetainEvent, queue.last.get());
  return owned<cl_event>(queue.last.get());
}

} // namespace

void queue_create(pi_context context, pi_device device, uint32_t flags, pi_queue *queue) {
  const auto create_on = [&](pi_device runner) {
    return SPOKE_CL_MAKE(clCreateCommandQueue, context->handle(), runner->handle,
                         flags & PI_QUEUE_PROFILING ? CL_QUEUE_PROFILING_ENABLE : 0);
  };
  // Intel's driver refuses a sub-device in its parent's context, so the parent does the work.
  const bool is_intel = device->platform_name.starts_with("Intel");
  *queue =
      new pi_queue_t{context, device, create_on(is_intel ? context->member_for(device) : device)};
}

void queue_wait_event(pi_queue queue, pi_event event) {
  const cl_event awaited = event->handle.get();
  queue->enqueue([&](cl_event *done) {
    SPOKE_CL(clEnqueueBarrierWithWaitList, queue->handle.get(), 1, &awaited, done);
  });
}

void queue_finish(pi_queue queue) {
  const owned<cl_event> last = last_of(*queue);
  const cl_int result = clFinish(queue->handle.get());
  // Mesa 22's clFinish does not wait for commands that have been flushed.
  if (const cl_event awaited = last.get(); awaited && !is_complete(awaited)) {
    clWaitForEvents(1, &awaited);
    is_complete(awaited);
  }
  check(result, "clFinish");
}

void queue_query(pi_queue queue, uint32_t *idle) {
  const owned<cl_event> last = last_of(*queue);
  *idle = !last || is_complete(last.get());
  // OpenCL cannot say whether a queue is empty, so the user's own work is waited for.
  if (*idle && queue->is_lent) SPOKE_CL(clFinish, queue->handle.get());
}

void event_record(pi_queue queue, uint32_t flags, pi_event *event) {
  auto made = std::make_unique<pi_event_t>();
  if (flags & PI_EVENT_TIMED)
    made->enqueued_at = plugin::host_nanoseconds();
  else if (!queue->is_lent)
    made->handle = last_of(*queue);
  if (!made->handle) made->handle = mark(*queue);
  *event = made.release();
}

void event_wait(pi_event event) {
  const cl_event awaited = event->handle.get();
  const cl_int result = clWaitForEvents(1, &awaited);
  is_complete(awaited);
  check(result, "clWaitForEvents");
}

void event_query(pi_event event, uint32_t *complete) {
  *complete = is_complete(event->handle.get());
}

void event_get_time(pi_event event, uint64_t *nanoseconds) {
  if (!event->enqueued_at) throw error(PI_ERROR_INVALID, "the event was not recorded as timed");
  event_wait(event);
  const auto time = [&](cl_profiling_info which) {
    return value_of<cl_ulong>(clGetEventProfilingInfo, event->handle.get(), which);
  };
  // Intel's CPU runtime leaves the time at which a marker was queued at zero.
  const cl_ulong queued = time(CL_PROFILING_COMMAND_QUEUED);
  *nanoseconds = event->enqueued_at + (time(CL_PROFILING_COMMAND_END) -
                                       (queued ? queued : time(CL_PROFILING_COMMAND_SUBMIT)));
}

} // namespace spoke::opencl
