// What the plugin's handles point to.
#pragma once

#include "cuda/allocator.hpp"
#include "cuda/staging.hpp"
#include "cuda/tuner.hpp"

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

struct pi_device_t {
  pi_device_t(int ordinal, int version_of_driver);

  /// Without concurrent access, the host may touch no managed memory while any kernel runs, which
  /// SYCL allows. Shared USM is then pinned host memory.
  pi_memory_kind actual_kind(pi_memory_kind asked) const {
    return asked == PI_MEMORY_SHARED && !has_concurrent_managed_access ? PI_MEMORY_HOST : asked;
  }

  spoke::cuda::CUdevice handle = 0;
  int driver_version;
  unsigned sm = 0;
  std::uint64_t resident_threads = 0;
  bool has_concurrent_managed_access = false, has_cooperative_launch = false;
  /// SPOKE_CUDA_COARSEN, which lets tests reach either form of a kernel with a launch of any size.
  const std::optional<bool> forced_coarsening =
      spoke::settings::is_on(spoke::settings::cuda_coarsen);
  std::string name, architecture, version, driver_text;
  pi_device_info info{};
  spoke::cuda::reclaimer frees;
};

namespace spoke::cuda {

inline constexpr unsigned warp_size = 32;

/// Starts the driver on first use.
std::span<const pi_device> all_devices();

/// A moment on both the device's clock and the host's.
struct clock_reading {
  clock_reading();
  clock_reading(const clock_reading &) = delete;
  ~clock_reading();

  CUevent event = nullptr;
  std::uint64_t host_nanoseconds = 0;
};

/// One device's part of a context.
class device_context {
public:
  enum class origin { primary, own, users };

  device_context(pi_device of, origin source, CUcontext given = nullptr)
      : device(of), memory(*this, *of), origin_(source), handle_(given) {}
  ~device_context();

  /// The first call makes or retains the native context.
  CUcontext handle() {
    const CUcontext known = handle_.load(std::memory_order_acquire);
    return known ? known : activate();
  }

  bool is_active() const { return handle_.load(std::memory_order_acquire) != nullptr; }
  /// Whether it is a primary context that other code in the process keeps open.
  bool is_open_elsewhere() const;

  /// With SPOKE_CUDA_BIND_CONTEXT, a thread that has no current context gets this one for good, if
  /// it is the primary one.
  void bind_thread_if_asked();

  // The caller of the rest has made the context current.

  CUevent take_untimed_event();
  void recycle_untimed_event(CUevent event);
  /// Times are floats, so one that is measured from a recent moment is more precise.
  std::shared_ptr<const clock_reading> recent_clock_reading();

  /// One of own_kernels.hpp.
  CUfunction own_kernel(const char *name);

  const pi_device device;
  allocator memory;
  std::unique_ptr<staging> stager = std::make_unique<staging>();

private:
  CUcontext activate();

  const origin origin_;
  std::atomic<CUcontext> handle_;
  std::mutex mutex_;
  std::vector<CUevent> spare_events_;
  std::shared_ptr<const clock_reading> clock_;

  std::mutex own_kernels_mutex_; ///< held while the driver compiles them
  CUmodule own_module_ = nullptr;
  std::map<std::string, CUfunction> own_kernels_;
};

/// Device memory for arguments past the limit of a kernel's parameters. A block that it outgrows
/// may still be in use, so the owner frees them all at its end.
class argument_room {
public:
  CUdeviceptr at_least(device_context &home, std::size_t bytes);
  std::span<void *const> blocks() const { return blocks_; }

private:
  std::vector<void *> blocks_;
  std::size_t bytes_ = 0; ///< of the last
};

bool has_lines(const char *ptx);
/// `most_registers` limits those of each thread, unless it is 0.
/// It waits for all kernels that are running in the context.
CUmodule load_module(const pi_device_t &device, const void *image, bool has_lines = false,
                     std::uint64_t most_registers = 0);

/// The kernel, or a form of it that has room for a block of that many threads.
pi_kernel_t &form_for_group(pi_kernel_t &kernel, std::uint64_t threads);

/// What all forms of a kernel have in common.
struct kernel_source {
  device_context *home;
  std::string symbol, variants;
  const char *ptx; ///< of its whole file; may be empty
  pi_kernel_kind kind;
  std::uint32_t argument_bytes;
  unsigned sub_group_size;
};

} // namespace spoke::cuda

struct pi_context_t {
  std::deque<spoke::cuda::device_context> members;
  std::vector<pi_device> devices;

  spoke::cuda::device_context &on(pi_device device);
  /// For work that any member can do: one that opens no context on a GPU that is not in use, if
  /// there is one.
  spoke::cuda::device_context &on_any(pi_device preferred);
};

struct pi_module_t {
  spoke::cuda::device_context &home;
  spoke::cuda::CUmodule handle;
  const char *ptx; ///< null for a cubin
};

struct pi_kernel_t : spoke::cuda::kernel_source {
  /// The module's context is current.
  pi_kernel_t(kernel_source source, spoke::cuda::CUmodule module)
      : kernel_source(std::move(source)), functions(module, symbol, variants) {}
  ~pi_kernel_t();

  spoke::cuda::kernel_variants functions;
  spoke::cuda::tuner timing;

  std::mutex larger_mutex;
  std::unique_ptr<pi_kernel_t> larger; ///< for more threads than these take, once it is needed
  spoke::cuda::CUmodule own_module = nullptr; ///< of such a form
};

struct pi_queue_t {
  spoke::cuda::device_context &home;
  spoke::cuda::CUstream stream;
  bool is_owned;
  spoke::cuda::argument_room arguments = {};
  std::shared_ptr<spoke::cuda::stream_end> end = std::make_shared<spoke::cuda::stream_end>(stream);
  std::shared_ptr<spoke::cuda::stream_load> load = home.device->frees.add_stream();
};

struct pi_event_t {
  spoke::cuda::device_context &home;
  spoke::cuda::CUevent handle;
  bool is_owned;
  std::shared_ptr<const spoke::cuda::clock_reading> base = nullptr; ///< of a timed event
  /// Of the stream that it was recorded on, and what that had been given by then.
  std::weak_ptr<spoke::cuda::stream_load> load = {};
  std::uint64_t load_given = 0;
};

namespace spoke::cuda {

// code.cpp
void image_rank(pi_device device, const pi_image *image, uint32_t *rank);
void module_create(pi_context context, pi_device device, const pi_image *image, pi_module *module);
void module_release(pi_module module);
void kernel_create(pi_module module, const pi_kernel_desc *desc, pi_kernel *kernel);
void kernel_get_info(pi_kernel kernel, pi_device device, pi_kernel_info *info);
void kernel_release(pi_kernel kernel);

// graph.cpp
void graph_create(pi_context context, pi_device device, const pi_node *nodes, uint32_t count,
                  pi_graph *graph);
void graph_update(pi_graph graph, const pi_node *nodes, uint32_t count);
void native_graph_create(pi_context context, pi_device device, pi_native *native);
void native_graph_release(pi_native native);
void graph_from_native(pi_context context, pi_device device, pi_native native, pi_graph *graph);
void queue_launch_graph(pi_queue queue, pi_graph graph);
void graph_release(pi_graph graph);

// launch.cpp
void kernel_get_concurrent_groups(pi_kernel kernel, uint64_t group_size, uint64_t local_bytes,
                                  uint64_t *count);

// allocator.cpp
void memory_query(pi_context context, const void *address, pi_allocation_info *info);

// texels.cpp
void texels_create(pi_context context, pi_device device, const pi_texels_desc *desc,
                   pi_texels *texels, uint64_t *handle);
void texels_release(pi_texels texels);
/// The queue's context is current.
void copy_texels(pi_queue_t &queue, const pi_copy &copy);

// stream.cpp
void queue_launch(pi_queue queue, pi_kernel kernel, const pi_launch *launch);
void queue_copy(pi_queue queue, const pi_copy *copy);
void queue_fill(pi_queue queue, void *to, pi_memory_kind kind, const void *pattern,
                size_t pattern_bytes, size_t bytes);

} // namespace spoke::cuda
