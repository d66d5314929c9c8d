// OpenCL's rules for memory that the drivers at hand do not enforce.
#include "contract/fixture.hpp"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <cstring>
#include <set>

#define REAL(function) reinterpret_cast<decltype(&function)>(dlsym(RTLD_NEXT, #function))

namespace {

constexpr cl_ulong small_limit = 1 << 20;
cl_device_id small_device = nullptr;
std::set<void *> svm_blocks;
std::vector<void *> memory_under_buffers;

} // namespace

/// Lists a platform's first device a second time, as a device with little memory.
cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                      cl_device_id *devices, cl_uint *count) {
  const cl_int result = REAL(clGetDeviceIDs)(platform, type, room ? 1 : 0, devices, count);
  if (count) *count = 2;
  if (result != CL_SUCCESS || room < 2) return result;
  devices[1] = devices[0];
  if (!small_device) small_device = devices[0];
  return result;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, size_t room, void *value,
                       size_t *bytes) {
  static int times_asked = 0;
  const cl_int result = REAL(clGetDeviceInfo)(device, key, room, value, bytes);
  if (device == small_device && key == CL_DEVICE_MAX_MEM_ALLOC_SIZE && ++times_asked == 2)
    *static_cast<cl_ulong *>(value) = small_limit;
  return result;
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t bytes, cl_uint alignment) {
  return *svm_blocks.insert(REAL(clSVMAlloc)(context, flags, bytes, alignment)).first;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *memory,
                      cl_int *status) {
  if (flags & CL_MEM_USE_HOST_PTR) memory_under_buffers.push_back(memory);
  return REAL(clCreateBuffer)(context, flags, bytes, memory, status);
}

namespace {

using opencl_memory = test::plugin_fixture;

TEST_F(opencl_memory, is_svm_where_a_cl_mem_lies_over_it) {
  pi_native native = 0;
  fill(7);
  OK(pi.queue_finish(queue));
  OK(pi.memory_get_native(context, device, memory, size, &native));
  ASSERT_EQ(memory_under_buffers.size(), 1U);
  EXPECT_TRUE(svm_blocks.contains(memory_under_buffers[0]));

  std::vector<unsigned char> values(size);
  OK(pi.native_memory_read(context, native, values.data()));
  EXPECT_EQ(values, std::vector<unsigned char>(size, 7));
  values.assign(size, 9);
  OK(pi.native_memory_write(context, native, values.data()));
  EXPECT_EQ(read(queue), values);
}

TEST_F(opencl_memory, is_no_svm_beyond_the_limit_of_the_contexts_smallest_device) {
  allocate(PI_MEMORY_DEVICE, small_limit + 1);
  pi_context both = nullptr;
  void *address = nullptr;
  OK(pi.context_create(devices, 2, 0, &both));
  svm_blocks.clear();
  const pi_result error =
      pi.memory_allocate(both, device, PI_MEMORY_DEVICE, small_limit + 1, 16, &address);
  EXPECT_TRUE(svm_blocks.empty());
  if (std::strstr(info->extensions, "cl_intel_unified_shared_memory")) {
    OK(error);
    pi_native native = 0;
    EXPECT_EQ(test::status_of(pi.memory_get_native(both, device, address, 16, &native)),
              PI_ERROR_UNSUPPORTED);
    OK(pi.memory_free(both, device, PI_MEMORY_DEVICE, address));
  } else {
    ASSERT_EQ(test::status_of(error), PI_ERROR_OUT_OF_MEMORY);
    EXPECT_NE(std::strstr(error->message, "a context of its own"), nullptr) << error->message;
  }
  OK(pi.context_release(both));
}

} // namespace
