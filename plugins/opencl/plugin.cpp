// The table of entry points, with those that have little to do.
#include "opencl/objects.hpp"
#include "opencl/turns.hpp"

cl_context pi_context_t::handle() {
  const std::lock_guard lock(mutex);
  if (!native) {
    std::vector<cl_device_id> handles;
    handles.reserve(devices.size());
    for (const pi_device each : devices) handles.push_back(each->handle);
    const cl_context_properties properties[] = {
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(devices.front()->platform), 0};
    native = SPOKE_CL_MAKE(clCreateContext, properties, handles.size(), handles.data(), nullptr,
                           nullptr);
  }
  return native.get();
}

namespace spoke::opencl {

void check(cl_int result, const char *what) {
  if (result == CL_SUCCESS) return;
  struct known_error {
    cl_int code;
    const char *name;
    pi_status status;
  };
#define SPOKE_KNOWN(code, status)                                                                  \
  {                                                                                                \
    code, #code, PI_ERROR_##status                                                                 \
  }
  static constexpr known_error known[] = {
      SPOKE_KNOWN(CL_MEM_OBJECT_ALLOCATION_FAILURE, OUT_OF_MEMORY),
      SPOKE_KNOWN(CL_OUT_OF_HOST_MEMORY, OUT_OF_MEMORY),
      SPOKE_KNOWN(CL_OUT_OF_RESOURCES, DRIVER),
      SPOKE_KNOWN(CL_INVALID_WORK_GROUP_SIZE, LAUNCH_SHAPE),
      SPOKE_KNOWN(CL_INVALID_WORK_ITEM_SIZE, LAUNCH_SHAPE),
      SPOKE_KNOWN(CL_INVALID_GLOBAL_WORK_SIZE, LAUNCH_SHAPE),
      SPOKE_KNOWN(CL_INVALID_BINARY, BUILD),
      SPOKE_KNOWN(CL_INVALID_KERNEL_NAME, BUILD),
      SPOKE_KNOWN(CL_IMAGE_FORMAT_NOT_SUPPORTED, UNSUPPORTED),
      SPOKE_KNOWN(CL_INVALID_VALUE, INVALID),
      SPOKE_KNOWN(CL_INVALID_KERNEL_ARGS, INVALID),
      SPOKE_KNOWN(CL_INVALID_ARG_INDEX, INVALID),
      SPOKE_KNOWN(CL_INVALID_ARG_SIZE, INVALID),
      SPOKE_KNOWN(CL_INVALID_ARG_VALUE, INVALID),
      SPOKE_KNOWN(CL_INVALID_OPERATION, DRIVER)};
#undef SPOKE_KNOWN
  const std::string text =
      std::string(what) + " failed with OpenCL error " + std::to_string(result);
  for (const known_error &each : known)
    if (each.code == result) throw error(each.status, text + ", " + each.name, result);
  throw error(PI_ERROR_DRIVER, text, result);
}

namespace {

void devices_get(const pi_device **devices, uint32_t *count) {
  *devices = all_devices().data();
  *count = all_devices().size();
  // In image_rank, a mistake would only make the selector pass these devices over.
  if (*count != 0) forced_format();
}
void device_get_info(pi_device device, const pi_device_info **info) { *info = &device->info; }

void context_create(const pi_device *devices, uint32_t count, uint32_t, pi_context *context) {
  if (devices[0]->is_oclgrind) calls_take_turns = true;
  *context = new pi_context_t;
  (*context)->devices.assign(devices, devices + count);
}
void context_call(pi_context, pi_device, void (*function)(void *), void *data) { function(data); }

void queue_prefetch(pi_queue, const void *, size_t) {}
void queue_advise(pi_queue, const void *, size_t, int) {}

void context_release(pi_context context) { delete context; }
void module_release(pi_module module) { delete module; }
void kernel_release(pi_kernel kernel) { delete kernel; }
void queue_release(pi_queue queue) { delete queue; }
void event_release(pi_event event) { delete event; }

pi_plugin make_table() {
  pi_plugin table = plugin::empty_table(PI_BACKEND_OPENCL);
  SPOKE_REQUIRED_ENTRIES(SPOKE_SET_OPENCL_ENTRY)
  SPOKE_SET_ENTRY(context_call) // the user's function keeps its thread and its traps
  SPOKE_SET_OPENCL_ENTRY(texels_create)
  SPOKE_SET_OPENCL_ENTRY(texels_release)
  SPOKE_SET_OPENCL_ENTRY(device_partition)
  SPOKE_SET_OPENCL_ENTRY(image_prepare)
  add_interop_entries(table);
  return table;
}

} // namespace
} // namespace spoke::opencl

const pi_plugin *spoke_pi_plugin() {
  static const pi_plugin table = spoke::opencl::make_table();
  return &table;
}
