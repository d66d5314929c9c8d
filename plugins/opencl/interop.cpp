// Native handles in both directions.
#include "opencl/objects.hpp"
#include "opencl/turns.hpp"

#include <algorithm>

namespace spoke::opencl {
namespace {

template <typename Handle> Handle as(pi_native native) { return reinterpret_cast<Handle>(native); }
pi_native native_of(const void *handle) { return reinterpret_cast<pi_native>(handle); }

void native_get(pi_object_kind kind, void *handle, pi_device, pi_native *native) {
  switch (kind) {
  case PI_OBJECT_PLATFORM: *native = native_of(static_cast<pi_device>(handle)->platform); return;
  case PI_OBJECT_DEVICE: *native = native_of(static_cast<pi_device>(handle)->handle); return;
  case PI_OBJECT_CONTEXT: *native = native_of(static_cast<pi_context>(handle)->handle()); return;
  case PI_OBJECT_EVENT: *native = native_of(static_cast<pi_event>(handle)->handle.get()); return;
  case PI_OBJECT_MODULE: *native = native_of(static_cast<pi_module>(handle)->program.get()); return;
  case PI_OBJECT_KERNEL: *native = native_of(static_cast<pi_kernel>(handle)->handle.get()); return;
  case PI_OBJECT_QUEUE:
    static_cast<pi_queue>(handle)->is_lent = true;
    *native = native_of(static_cast<pi_queue>(handle)->handle.get());
    return;
  default: throw error(PI_ERROR_INVALID, "this kind of object has no handle of the plugin's");
  }
}

template <bool Retains> void count_reference(pi_object_kind kind, pi_native native) {
  switch (kind) {
#define SPOKE_COUNTED(object_kind, type, name)                                                     \
  case object_kind:                                                                                \
    return check((Retains ? clRetain##name : clRelease##name)(as<type>(native)),                   \
                 "counting a reference");
    SPOKE_COUNTED(PI_OBJECT_DEVICE, cl_device_id, Device)
    SPOKE_COUNTED(PI_OBJECT_CONTEXT, cl_context, Context)
    SPOKE_COUNTED(PI_OBJECT_QUEUE, cl_command_queue, CommandQueue)
    SPOKE_COUNTED(PI_OBJECT_EVENT, cl_event, Event)
    SPOKE_COUNTED(PI_OBJECT_MODULE, cl_program, Program)
    SPOKE_COUNTED(PI_OBJECT_KERNEL, cl_kernel, Kernel)
    SPOKE_COUNTED(PI_OBJECT_MEMORY, cl_mem, MemObject)
#undef SPOKE_COUNTED
  case PI_OBJECT_PLATFORM: return;
  }
}
void native_retain(pi_object_kind kind, pi_native native) { count_reference<true>(kind, native); }
void native_release(pi_object_kind kind, pi_native native) { count_reference<false>(kind, native); }

template <typename Handle> owned<Handle> retained(pi_object_kind kind, pi_native native) {
  native_retain(kind, native);
  return owned<Handle>(as<Handle>(native));
}

void require_context(pi_context context, cl_context actual) {
  if (actual != context->handle())
    throw error(PI_ERROR_INVALID, "the native object is of another OpenCL context");
}

void device_from_native(pi_object_kind kind, pi_native native, pi_device *device) {
  if (kind == PI_OBJECT_DEVICE) {
    *device = device_for(as<cl_device_id>(native));
    return;
  }
  const auto found =
      std::ranges::find(all_devices(), as<cl_platform_id>(native), &pi_device_t::platform);
  if (found == all_devices().end())
    throw error(PI_ERROR_INVALID, "the handle is no OpenCL platform with a device");
  *device = *found;
}

void context_from_native(pi_native native, pi_context *context, const pi_device **devices,
                         uint32_t *count) {
  auto made = std::make_unique<pi_context_t>();
  made->native = retained<cl_context>(PI_OBJECT_CONTEXT, native);
  for (const cl_device_id each :
       list_of<cl_device_id>(clGetContextInfo, made->native.get(), CL_CONTEXT_DEVICES))
    made->devices.push_back(device_for(each));
  *devices = made->devices.data();
  *count = made->devices.size();
  *context = made.release();
}

void queue_from_native(pi_context context, pi_native native, pi_queue *queue, pi_device *device,
                       uint32_t *flags) {
  auto handle = retained<cl_command_queue>(PI_OBJECT_QUEUE, native);
  require_context(context,
                  value_of<cl_context>(clGetCommandQueueInfo, handle.get(), CL_QUEUE_CONTEXT));
  *device =
      device_for(value_of<cl_device_id>(clGetCommandQueueInfo, handle.get(), CL_QUEUE_DEVICE));
  const auto properties =
      value_of<cl_bitfield>(clGetCommandQueueInfo, handle.get(), CL_QUEUE_PROPERTIES);
  *flags = properties & CL_QUEUE_PROFILING_ENABLE ? PI_QUEUE_PROFILING : 0;
  *queue = new pi_queue_t{context, *device, std::move(handle),
                          (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0, true};
}

void event_from_native(pi_context context, pi_native native, pi_event *event) {
  auto handle = retained<cl_event>(PI_OBJECT_EVENT, native);
  require_context(context, value_of<cl_context>(clGetEventInfo, handle.get(), CL_EVENT_CONTEXT));
  if (const auto source =
          value_of<cl_command_queue>(clGetEventInfo, handle.get(), CL_EVENT_COMMAND_QUEUE);
      source && value_of<cl_int>(clGetEventInfo, handle.get(), CL_EVENT_COMMAND_EXECUTION_STATUS) ==
                    CL_QUEUED)
    SPOKE_CL(clFlush, source);
  *event = new pi_event_t{std::move(handle)};
}

void kernel_from_native(pi_context context, pi_native native, pi_kernel *kernel) {
  auto made = std::make_unique<pi_kernel_t>();
  made->handle = retained<cl_kernel>(PI_OBJECT_KERNEL, native);
  require_context(context,
                  value_of<cl_context>(clGetKernelInfo, made->handle.get(), CL_KERNEL_CONTEXT));
  made->name = text_of(clGetKernelInfo, made->handle.get(), CL_KERNEL_FUNCTION_NAME);
  *kernel = made.release();
}

void native_memory_get_size(pi_native native, size_t *bytes) {
  *bytes = value_of<std::size_t>(clGetMemObjectInfo, as<cl_mem>(native), CL_MEM_SIZE);
}

template <typename Function, typename Pointer>
void transfer_whole(Function function, pi_context context, pi_native native, Pointer host) {
  std::size_t bytes = 0;
  native_memory_get_size(native, &bytes);
  const auto queue =
      SPOKE_CL_MAKE(clCreateCommandQueue, context->handle(), context->devices.front()->handle, 0);
  check(function(queue.get(), as<cl_mem>(native), CL_TRUE, 0, bytes, host, 0, nullptr, nullptr),
        "copying a cl_mem");
  SPOKE_CL(clFinish, queue.get());
}
void native_memory_read(pi_context context, pi_native native, void *to) {
  transfer_whole(clEnqueueReadBuffer, context, native, to);
}
void native_memory_write(pi_context context, pi_native native, const void *from) {
  transfer_whole(clEnqueueWriteBuffer, context, native, from);
}

void native_program_get_state(pi_native program, pi_program_state *state) {
  *state = PI_PROGRAM_SOURCE;
  for (const cl_device_id device :
       list_of<cl_device_id>(clGetProgramInfo, as<cl_program>(program), CL_PROGRAM_DEVICES)) {
    const auto type = value_of<cl_program_binary_type>(
        clGetProgramBuildInfo, as<cl_program>(program), device, CL_PROGRAM_BINARY_TYPE);
    if (type != CL_PROGRAM_BINARY_TYPE_NONE)
      *state = std::max(*state, type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE ? PI_PROGRAM_EXECUTABLE
                                                                          : PI_PROGRAM_OBJECT);
  }
}

void native_program_build(pi_context context, const pi_device *devices, uint32_t device_count,
                          const pi_native *programs, uint32_t program_count, pi_program_state state,
                          pi_native *result) {
  std::vector<cl_device_id> targets;
  for (const pi_device each : std::span(devices, device_count)) targets.push_back(each->handle);
  std::vector<cl_program> inputs;
  for (const pi_native each : std::span(programs, program_count))
    inputs.push_back(as<cl_program>(each));
  pi_program_state given{};
  native_program_get_state(programs[0], &given);
  cl_int status = CL_SUCCESS;
  owned<cl_program> built;
  if (given != PI_PROGRAM_SOURCE) {
    built.reset(clLinkProgram(context->handle(), device_count, targets.data(), "", program_count,
                              inputs.data(), nullptr, nullptr, &status));
  } else {
    built = retained<cl_program>(PI_OBJECT_MODULE, programs[0]);
    status = state == PI_PROGRAM_EXECUTABLE
                 ? clBuildProgram(built.get(), device_count, targets.data(), "", nullptr, nullptr)
                 : clCompileProgram(built.get(), device_count, targets.data(), "", 0, nullptr,
                                    nullptr, nullptr, nullptr);
  }
  check_build(status, built.get(), targets);
  *result = native_of(built.release());
}

void native_program_create_kernels(pi_native program, pi_native *kernels, uint32_t *count) {
  SPOKE_CL(clCreateKernelsInProgram, as<cl_program>(program), kernels ? *count : 0,
           reinterpret_cast<cl_kernel *>(kernels), count);
}

} // namespace

void add_interop_entries(pi_plugin &table) {
  SPOKE_SET_OPENCL_ENTRY(native_get)
  SPOKE_SET_OPENCL_ENTRY(native_retain)
  SPOKE_SET_OPENCL_ENTRY(native_release)
  SPOKE_SET_OPENCL_ENTRY(device_from_native)
  SPOKE_SET_OPENCL_ENTRY(context_from_native)
  SPOKE_SET_OPENCL_ENTRY(queue_from_native)
  SPOKE_SET_OPENCL_ENTRY(event_from_native)
  SPOKE_SET_OPENCL_ENTRY(kernel_from_native)
  SPOKE_SET_OPENCL_ENTRY(queue_launch_native)
  SPOKE_SET_OPENCL_ENTRY(memory_get_native)
  SPOKE_SET_OPENCL_ENTRY(native_memory_get_size)
  SPOKE_SET_OPENCL_ENTRY(native_memory_read)
  SPOKE_SET_OPENCL_ENTRY(native_memory_write)
  SPOKE_SET_OPENCL_ENTRY(native_program_get_state)
  SPOKE_SET_OPENCL_ENTRY(native_program_build)
  SPOKE_SET_OPENCL_ENTRY(native_program_create_kernels)
}

} // namespace spoke::opencl
