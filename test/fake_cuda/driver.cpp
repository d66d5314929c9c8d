#include "work.hpp"

#include "cuda/own_kernels.hpp"

#include <chrono>
#include <cstring>
#include <list>
#include <map>

struct CUmod_st {
  std::string text;
  std::list<std::string> functions = {};
};
struct CUstream_st {
  CUcontext context;
};
struct CUevent_st {
  std::chrono::steady_clock::time_point time;
};

state &fake_cuda::seen() {
  static state &instance = *new state;
  return instance;
}

std::vector<CUctx_st *> &fake_cuda::context_stack() {
  thread_local auto &stack = *new std::vector<CUctx_st *>;
  return stack;
}

namespace {

int setting(const char *name, int usual) {
  const char *text = std::getenv(name);
  return text ? std::stoi(text) : usual;
}

constexpr std::size_t all_bytes = 1 << 30;

struct allocation {
  CUdeviceptr base;
  std::size_t bytes;
  int type; ///< CU_MEMORYTYPE_UNIFIED stands for managed memory, and 0 for pageable
  int device;
};
struct heap {
  std::mutex mutex;
  std::map<CUdeviceptr, allocation> blocks;
} &memory = *new heap;

allocation find(CUdeviceptr address) {
  const std::lock_guard lock(memory.mutex);
  const auto after = memory.blocks.upper_bound(address);
  if (after == memory.blocks.begin()) return {};
  const allocation &found = std::prev(after)->second;
  return address < found.base + found.bytes ? found : allocation{};
}

/// Like the real driver, it rounds sizes up.
CUresult allocate(CUdeviceptr *address, std::size_t bytes, int type) {
  if (!current()) return CUDA_ERROR_INVALID_CONTEXT;
  if (bytes > all_bytes - seen().allocated_bytes) return CUDA_ERROR_OUT_OF_MEMORY;
  bytes = (bytes + 511) / 512 * 512;
  const CUdeviceptr next = seen().next_address;
  if (next) seen().next_address += bytes;
  *address = next ? next : reinterpret_cast<CUdeviceptr>(std::aligned_alloc(256, bytes));
  const std::lock_guard lock(memory.mutex);
  memory.blocks[*address] = {*address, bytes, type, current()->device};
  IN_CONTEXT(++seen().allocations_made, seen().allocated_bytes += bytes);
}

CUresult release(CUdeviceptr address) {
  seen().busy.wait();
  const std::lock_guard lock(memory.mutex);
  IN_CONTEXT(seen().allocated_bytes -= memory.blocks.extract(address).mapped().bytes,
             address < unbacked ? std::free(at(address)) : void());
}

/// A copy is synchronous with pageable memory, and may be unless a side is sure to be the device's.
void wait_as_a_copy_may(CUdeviceptr to, CUdeviceptr from) {
  const std::set<int> types{find(to).type, find(from).type};
  if (types.contains(0) ||
      (types.contains(CU_MEMORYTYPE_HOST) && !types.contains(CU_MEMORYTYPE_DEVICE)))
    seen().busy.wait();
}

template <typename Word> CUresult fill(CUdeviceptr to, Word value, std::size_t count) {
  if (to % sizeof(Word)) return CUDA_ERROR_INVALID_VALUE;
  std::fill_n(reinterpret_cast<Word *>(to), count, value);
  return CUDA_SUCCESS;
}

} // namespace

std::function<void()> fake_cuda::work_of(CUfunction function, void **parameters) {
  const auto word = [&](int index) { return *static_cast<std::uint64_t *>(parameters[index]); };
  if (name_of(function) == "fill")
    return [to = word(0), count = word(1), value = word(2)] { fill(to, value, count); };
  if (name_of(function) == "store")
    return [to = word(0), count = word(1),
            bytes = std::string(static_cast<char *>(parameters[2]), own_kernels::stored_bytes)] {
      bytes.copy(at(to), count);
    };
  if (name_of(function) == "move")
    return [to = word(0), count = word(1), from = word(2), bytes = word(3), row_words = word(4),
            to_pitch = word(5), from_pitch = word(6)] {
      for (std::uint64_t index = 0; index < count; ++index) {
        const std::uint64_t row = index / row_words, offset = index % row_words * bytes;
        const CUdeviceptr target = to + row * to_pitch + offset;
        const CUdeviceptr source = from + row * from_pitch + offset;
        if ((target | source) % bytes) std::abort(); // a GPU faults
        std::memcpy(at(target), at(source), bytes);
      }
    };
  return nullptr;
}

CUresult cuInit(unsigned) { return setting("FAKE_CUDA_INIT", CUDA_SUCCESS); }
CUresult cuDriverGetVersion(int *version) {
  ANYWHERE(*version = setting("FAKE_CUDA_VERSION", 12000));
}
CUresult cuGetErrorName(CUresult, const char **name) { ANYWHERE(*name = "FAKE_ERROR"); }
CUresult cuGetErrorString(CUresult, const char **text) {
  ANYWHERE(*text = "the fake driver's text");
}
CUresult cuDeviceGetCount(int *count) { ANYWHERE(*count = 2); }
CUresult cuDeviceGet(CUdevice *device, int ordinal) { ANYWHERE(*device = ordinal); }
CUresult cuDeviceGetName(char *name, int room, CUdevice) {
  ANYWHERE(std::strncpy(name, "Fake GPU", room));
}
CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice device) {
  ANYWHERE(std::fill_n(uuid->bytes, sizeof uuid->bytes, device + 1));
}
CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice) { ANYWHERE(*bytes = 1 << 30); }

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  // Only the first GPU tells CU_DEVICE_ATTRIBUTE_GPU_PCI_DEVICE_ID.
  if (attribute == 139) return *value = 0x233010de, device == 0 ? 0 : CUDA_ERROR_INVALID_VALUE;
  const int sm = device == 0 ? setting("FAKE_CUDA_SM0", 90) : setting("FAKE_CUDA_SM1", 60);
  std::map<int, int> values{{CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
                            {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 1024},
                            {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 1024},
                            {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 64},
                            {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 4},
                            {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 2048},
                            {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 100000},
                            {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK, 65536},
                            {CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, 0xfa4e},
                            {CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, 0x3b + device},
                            {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 2500000},
                            {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 4096},
                            {CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, device == 0},
                            {CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, device == 0},
                            {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, sm / 10},
                            {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, sm % 10}};
  ANYWHERE(*value = values[attribute]);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  ANYWHERE(++(*context = &seen().primary[device])->references);
}
CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
  ANYWHERE(--seen().primary[device].references);
}
CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *is_active) {
  ANYWHERE(*flags = 0, *is_active = seen().primary[device].references > 0);
}
CUresult cuCtxCreate_v2(CUcontext *context, unsigned, CUdevice device) {
  ANYWHERE(++seen().own_contexts, context_stack().push_back(*context = new CUctx_st{device}));
}
CUresult cuCtxDestroy_v2(CUcontext context) { ANYWHERE(--seen().own_contexts, delete context); }
CUresult cuCtxGetCurrent(CUcontext *context) { ANYWHERE(*context = current()); }
CUresult cuCtxPushCurrent_v2(CUcontext context) { ANYWHERE(context_stack().push_back(context)); }
CUresult cuCtxPopCurrent_v2(CUcontext *context) {
  if (!current()) return CUDA_ERROR_INVALID_CONTEXT;
  ANYWHERE(*context = current(), context_stack().pop_back());
}
CUresult cuCtxGetDevice(CUdevice *device) { IN_CONTEXT(*device = current()->device); }
CUresult cuCtxGetStreamPriorityRange(int *lowest, int *highest) {
  IN_CONTEXT(*lowest = 0, *highest = -1);
}

CUresult cuMemGetInfo_v2(size_t *free, size_t *total) {
  IN_CONTEXT(*free = (*total = all_bytes) - seen().allocated_bytes);
}
CUresult cuMemHostAlloc(void **address, size_t bytes, unsigned) {
  CUdeviceptr made = 0;
  const CUresult result = allocate(&made, bytes, CU_MEMORYTYPE_HOST);
  *address = at(made);
  return result;
}
CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t bytes) {
  return allocate(address, bytes, CU_MEMORYTYPE_DEVICE);
}
CUresult cuMemAllocManaged(CUdeviceptr *address, size_t bytes, unsigned) {
  return allocate(address, bytes, CU_MEMORYTYPE_UNIFIED);
}
CUresult cuMemFreeHost(void *address) { return release(reinterpret_cast<CUdeviceptr>(address)); }
CUresult cuMemFree_v2(CUdeviceptr address) { return release(address); }
CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *asked, void **answers,
                                CUdeviceptr address) {
  const allocation found = find(address);
  const bool is_managed = found.type == CU_MEMORYTYPE_UNIFIED;
  for (unsigned i = 0; i < count; ++i) {
    const auto answer = [&](CUpointer_attribute attribute, auto value) {
      if (asked[i] == attribute) std::memcpy(answers[i], &value, sizeof value);
    };
    answer(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, is_managed ? CU_MEMORYTYPE_DEVICE : found.type);
    answer(CU_POINTER_ATTRIBUTE_IS_MANAGED, int{is_managed});
    answer(CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, found.device);
    answer(CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, found.base);
    answer(CU_POINTER_ATTRIBUTE_RANGE_SIZE, found.bytes);
  }
  return CUDA_SUCCESS;
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream) {
  IN_CONTEXT(wait_as_a_copy_may(to, from), std::memmove(at(to), at(from), bytes));
}
CUresult cuMemcpy2DAsync_v2(const CUDA_MEMCPY2D *copy, CUstream) {
  wait_as_a_copy_may(copy->to.device, copy->from.device);
  for (std::size_t row = 0; row < copy->rows; ++row)
    std::memmove(at(copy->to.device) + row * copy->to.pitch,
                 at(copy->from.device) + row * copy->from.pitch, copy->row_bytes);
  return CUDA_SUCCESS;
}
CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream) {
  return fill(to, value, count);
}
CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream) {
  return fill(to, value, count);
}
CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream) {
  return fill(to, value, count);
}
CUresult cuMemPrefetchAsync(CUdeviceptr, size_t, CUdevice, CUstream) {
  return CUDA_ERROR_NOT_SUPPORTED;
}
CUresult cuMemAdvise(CUdeviceptr, size_t, CUmem_advise advice, CUdevice) {
  seen().advice.push_back(advice);
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count,
                            CUjit_option *options, void **values) {
  seen().most_registers = 0;
  seen().compiler_threads = 1;
  for (unsigned i = 0; i < count; ++i) {
    const auto value = reinterpret_cast<size_t>(values[i]);
    if (options[i] == CU_JIT_MAX_REGISTERS) seen().most_registers = value;
    if (options[i] == jit_threads) seen().compiler_threads = value;
  }
  if (seen().next_load_result) {
    std::strncpy(static_cast<char *>(values[0]), "the assembler's log",
                 reinterpret_cast<size_t>(values[1]));
    return seen().next_load_result;
  }
  const bool is_cubin = std::memcmp(image, "\177ELF", 4) == 0;
  if (is_cubin && setting("FAKE_CUDA_REFUSES_CUBINS", 0)) return CUDA_ERROR_INVALID_IMAGE;
  seen().last_module = is_cubin ? "cubin" : static_cast<const char *>(image);
  if (setting("FAKE_CUDA_LOG", 0)) {
    const std::string &text = seen().last_module;
    const std::size_t target = is_cubin ? 0 : text.find("sm_");
    std::printf("loaded %s\n", text.substr(target, text.find('\n', target) - target).c_str());
  }
  IN_CONTEXT(*module = new CUmod_st{seen().last_module});
}
CUresult cuModuleUnload(CUmodule module) { IN_CONTEXT(delete module); }
CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  if (module->text != "cubin" &&
      module->text.find(std::string(".entry ") + name + "(") == std::string::npos)
    return CUDA_ERROR_NOT_FOUND;
  seen().loaded_functions.emplace_back(name);
  IN_CONTEXT(*function = reinterpret_cast<CUfunction>(&module->functions.emplace_back(name)));
}
CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
  if (attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK &&
      name_of(function) == seen().one_warp_function)
    IN_CONTEXT(*value = 32);
  // Each kernel takes 128 registers, unless the module that was loaded last allows fewer.
  const int threads = seen().most_registers ? int(65536 / seen().most_registers) : 512;
  IN_CONTEXT(*value = attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? threads : 0);
}
CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute, int) { IN_CONTEXT(void()); }
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction, int threads,
                                                     size_t shared_bytes) {
  IN_CONTEXT(*blocks = std::min<int>(2048 / threads, 100000 / std::max<size_t>(shared_bytes, 1)));
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **parameters,
                          void **) {
  const std::string &name = name_of(function);
  if (const std::function<void()> work = work_of(function, parameters)) IN_CONTEXT(work());
  if (config->grid[1] > 65535 || config->grid[2] > 65535 || config->block[2] > 64)
    return CUDA_ERROR_INVALID_VALUE;
  if (seen().next_launch_result) return seen().next_launch_result;
  if (seen().duration_of) seen().time_in_kernels += seen().duration_of(name);
  const bool is_cooperative =
      config->attribute_count == 1 && config->attributes->id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
  IN_CONTEXT(seen().keeps_launches ? seen().launches.push_back({name, *config, is_cooperative})
                                   : void());
}

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned, int) {
  IN_CONTEXT(*stream = new CUstream_st{current()});
}
CUresult cuStreamDestroy_v2(CUstream stream) { IN_CONTEXT(delete stream); }
CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
  ANYWHERE(*context = stream->context);
}
CUresult cuStreamSynchronize(CUstream) { IN_CONTEXT(seen().busy.wait()); }
CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *) { return CUDA_SUCCESS; }
CUresult cuStreamIsCapturing(CUstream, CUstreamCaptureStatus *status) {
  IN_CONTEXT(*status = seen().is_capturing);
}
CUresult cuStreamQuery(CUstream) {
  if (current() && seen().busy.is_running()) return CUDA_ERROR_NOT_READY;
  IN_CONTEXT(void());
}
CUresult cuStreamWaitEvent(CUstream, CUevent, unsigned) { IN_CONTEXT(++seen().stream_waits); }
CUresult cuEventCreate(CUevent *event, unsigned) { IN_CONTEXT(*event = new CUevent_st); }
CUresult cuEventDestroy_v2(CUevent event) { ANYWHERE(delete event); }
CUresult cuEventRecord(CUevent event, CUstream) {
  IN_CONTEXT(event->time = std::chrono::steady_clock::now() + seen().time_in_kernels);
}
CUresult cuEventSynchronize(CUevent) { IN_CONTEXT(seen().busy.wait()); }
CUresult cuEventQuery(CUevent) { IN_CONTEXT(void()); }
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
  if (seen().busy.is_running()) return CUDA_ERROR_NOT_READY;
  IN_CONTEXT(*milliseconds =
                 std::chrono::duration<float, std::milli>(end->time - start->time).count());
}

// The first GPU reaches the second, without atomics.
CUresult cuDeviceCanAccessPeer(int *reaches, CUdevice device, CUdevice) {
  ANYWHERE(*reaches = device == 0);
}
CUresult cuDeviceGetP2PAttribute(int *value, CUdevice_P2PAttribute, CUdevice, CUdevice) {
  ANYWHERE(*value = 0);
}
CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned) {
  return seen().peers.emplace(current()->device, peer->device).second
             ? CUDA_SUCCESS
             : CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
}
CUresult cuCtxDisablePeerAccess(CUcontext peer) {
  return seen().peers.erase({current()->device, peer->device}) ? CUDA_SUCCESS
                                                               : CUDA_ERROR_PEER_ACCESS_NOT_ENABLED;
}
