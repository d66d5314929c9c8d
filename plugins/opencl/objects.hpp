// What the plugin's handles point to, and the entry points that its files define.
#pragma once

#include "common/block_registry.hpp"
#include "common/launch_needs.hpp"
#include "opencl/api.hpp"

#include <spoke/divisor.hpp>

#include <array>
#include <atomic>
#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>

namespace spoke::opencl {

/// Intel's extension for unified shared memory.
struct usm_functions {
  clHostMemAllocINTEL_fn allocate_host;
  clDeviceMemAllocINTEL_fn allocate_device;
  clSharedMemAllocINTEL_fn allocate_shared;
  clMemFreeINTEL_fn free;
  clEnqueueMemcpyINTEL_fn copy;
  clEnqueueMemFillINTEL_fn fill;
  clSetKernelArgMemPointerINTEL_fn set_argument;
};

std::span<const pi_device> all_devices();
/// A root device, or a sub-device of one.
pi_device device_for(cl_device_id handle);

} // namespace spoke::opencl

struct pi_device_t {
  pi_device_t(cl_platform_id its_platform, std::uint32_t platform_index, cl_device_id device);

  /// Its memory is then cl_mem objects; see buffers.cpp.
  bool lacks_addresses() const { return !usm && !has_svm; }

  cl_platform_id platform;
  cl_device_id handle;
  std::optional<spoke::opencl::usm_functions> usm; ///< without it, all memory is SVM
  bool has_svm = false;
  bool needs_svm_declared = false; ///< to each kernel that may reach it
  bool takes_spirv = false, divides_exactly = false;
  bool is_pocl_cpu = false, is_intel_cpu = false, is_oclgrind = false; ///< for their faults
  std::string atomics_options;                                         ///< for building the source
  std::string abilities; ///< as the targets of images name them
  /// The room for the private memory of a whole work-group, or 0 where the driver checks that.
  std::size_t group_stack_bytes = 0;
  /// SPOKE_OPENCL_COARSEN, which lets tests reach each variant on any device and at any size.
  const std::optional<bool> forced_coarsening =
      spoke::settings::is_on(spoke::settings::opencl_coarsen);
  std::string name, vendor, version, driver_version, extensions;
  std::string platform_name, platform_vendor, platform_version, platform_extensions;
  pi_device_info info{};
};

struct pi_texels_t {
  pi_context context;
  pi_texels_desc desc;
  spoke::opencl::owned<cl_mem> image;
  spoke::opencl::owned<cl_sampler> sampler;
};

struct pi_context_t {
  /// The first call makes it.
  cl_context handle();
  /// The device itself, or the one that it is part of.
  pi_device member_for(pi_device device) const;

  struct allocation {
    pi_device device;
    std::size_t bytes;
    bool is_svm;
    spoke::plugin::block_registry::entry entry;
    spoke::opencl::owned<cl_mem> buffer = nullptr; ///< of a device that lacks addresses
    std::map<std::pair<void *, std::size_t>, spoke::opencl::owned<cl_mem>> views = {};
  };
  using allocation_map = std::map<void *, allocation>;
  /// The caller holds the lock.
  allocation_map::iterator find(const void *address);
  /// Whether the device's calls for that address are those of SVM, and not of Intel's USM.
  bool takes_svm_calls(const pi_device_t &device, const void *address);

  std::vector<pi_device> devices;
  std::mutex mutex;
  spoke::opencl::owned<cl_context> native;
  allocation_map allocations;
  std::shared_ptr<void> placeholder; ///< SVM for a kernel that reaches none; see launch.cpp
  std::set<const void *> images;     ///< its pi_texels
  /// By their cache entries and devices. One that has been asked for has no future.
  std::map<std::pair<std::string, const pi_device_t *>,
           std::future<spoke::opencl::owned<cl_program>>>
      prepared_programs;
  /// A plane and a volume, for the parameters that a launch does not use.
  std::array<std::unique_ptr<pi_texels_t>, 2> blank_images;
};

struct pi_module_t {
  pi_device device;
  spoke::opencl::owned<cl_program> program; ///< null until its kernel is made
  pi_context context = nullptr;
  std::string_view code = {}; ///< of its image
  bool is_source = false;
};

namespace spoke::opencl {

inline constexpr std::uint32_t nvidia = 0x10de; ///< a vendor id

/// One function of a program, and what a launch passes to it.
struct entry_point {
  struct parameter {
    enum {
      word,
      block,
      size,
      offset,
      local,
      scratch,
      rounds,
      tables,
      read_plane,
      written_plane,
      read_volume,
      written_volume,
      sampler,
      reciprocal
    } kind;
    std::uint32_t index; ///< an offset, an axis, or a place in `divisors`
  };

  owned<cl_kernel> handle;
  std::vector<parameter> parameters;
  std::vector<divisor> divisors;
  std::size_t most_items = 1;
};

struct variant : entry_point {
  std::string name;
  plugin::launch_needs needs;
};

} // namespace spoke::opencl

struct pi_kernel_t : spoke::opencl::entry_point {
  pi_device built_for = nullptr; ///< unless it is the user's
  std::mutex mutex;              ///< from the first argument to the enqueue
  std::string name;
  bool is_from_source = false; ///< and not from SPIR-V
  pi_kernel_kind kind = PI_KERNEL_ND_RANGE;
  std::uint32_t dimensions = 1, argument_bytes = 0, scratch_slot_bytes = 0, sub_group_size = 1;
  std::size_t private_bytes = 0;
  std::size_t most_items_on_stack = SIZE_MAX; ///< may be 0
  spoke::opencl::owned<cl_mem> tables;
  bool has_declared_allocations = false;
  std::vector<spoke::opencl::variant> variants;
  std::vector<std::uint32_t> pointer_offsets;
  /// The pointers that come as a cl_mem and an offset, after the other parameters.
  std::vector<std::uint32_t> buffer_offsets;
  bool reaches_other_memory = true;

  bool needs_short_ids = false;

  struct other_builds {
    const pi_module_t *module;
    std::string symbol;
    std::string_view source;
    bool needs_wide_groups, needs_whole_rows;
    /// By the axis that changes places with axis 0, which is 0 for a group of one.
    std::array<spoke::opencl::owned<cl_kernel>, 3> widened = {};
    /// By the sides of a work-group that becomes one row.
    std::map<std::array<std::size_t, 3>, spoke::opencl::owned<cl_kernel>> as_one_row = {};
    spoke::opencl::owned<cl_kernel> for_long_ids = nullptr;
  };
  std::optional<other_builds> others; ///< see odd_launches.cpp
};

struct pi_queue_t {
  /// Runs `call`, which enqueues one command and sets its event, and starts that command.
  template <typename Call> void enqueue(Call call) {
    cl_event event = nullptr;
    call(&event);
    note_enqueued(event);
  }
  void note_enqueued(cl_event event);

  pi_context context;
  pi_device device;
  spoke::opencl::owned<cl_command_queue> handle;
  bool is_out_of_order = false; ///< as one of the user's may be
  /// Whether the user may have enqueued behind `last`.
  std::atomic<bool> is_lent = false;
  std::mutex mutex = {};
  spoke::opencl::owned<cl_event> last = nullptr;
};

struct pi_event_t {
  spoke::opencl::owned<cl_event> handle;
  std::uint64_t enqueued_at = 0; ///< on the host's clock, if it is timed
};

namespace spoke::opencl {

// code.cpp
void image_prepare(pi_context context, pi_device device, const pi_image *image,
                   const char *variants);

// sub_devices.cpp
void describe_partitions(pi_device_t &device);
void device_partition(pi_device device, pi_partition_kind kind, const uint32_t *numbers,
                      uint32_t number_count, pi_device *parts, uint32_t *part_count);

// texels.cpp
void describe_images(pi_device_t &device);
void texels_create(pi_context context, pi_device device, const pi_texels_desc *desc,
                   pi_texels *texels, uint64_t *handle);
void texels_release(pi_texels texels);
void copy_texels(pi_queue_t &queue, const pi_copy &copy);
/// Those with that handle and that many dimensions, where 0 stands for any; or else blank ones.
const pi_texels_t &texels_for(pi_context_t &context, const void *handle, unsigned dimensions);

// buffers.cpp
struct buffer_place {
  cl_mem buffer; ///< null for an address that is in none, which is then the offset
  std::size_t offset;
};
buffer_place place_of(pi_context_t &context, const void *address);
void *allocate_buffer(pi_context_t &context, pi_device device, std::size_t bytes,
                      std::size_t alignment);
void free_addresses(void *base, std::size_t bytes);
void copy_between_buffers(pi_queue_t &queue, void *to, const void *from, std::size_t bytes);
/// Fills in the kernel's buffer_offsets, and gives the source that takes them.
std::string with_buffer_parameters(std::string_view source, pi_kernel_t &kernel);

// memory.cpp
void memory_allocate(pi_context context, pi_device device, pi_memory_kind kind, size_t bytes,
                     size_t alignment, void **address);
void memory_free(pi_context context, pi_device device, pi_memory_kind kind, void *address);
void memory_query(pi_context context, const void *address, pi_allocation_info *info);
void memory_get_native(pi_context context, pi_device device, void *address, size_t bytes,
                       pi_native *native);
void queue_copy(pi_queue queue, const pi_copy *copy);
void queue_fill(pi_queue queue, void *to, pi_memory_kind kind, const void *pattern,
                size_t pattern_bytes, size_t bytes);

// code.cpp
/// The format that SPOKE_OPENCL_IMAGE asks for, or nothing.
std::string_view forced_format();
void image_rank(pi_device device, const pi_image *image, uint32_t *rank);
owned<cl_kernel> create_kernel(cl_program program, const pi_device_t &device, const char *symbol);
void module_create(pi_context context, pi_device device, const pi_image *image, pi_module *module);
void kernel_create(pi_module module, const pi_kernel_desc *desc, pi_kernel *kernel);
void kernel_get_info(pi_kernel kernel, pi_device device, pi_kernel_info *info);

// programs.cpp
struct kernel_code {
  std::string_view text;
  bool is_source; ///< and not SPIR-V
  bool has_sub_groups;
  bool has_variants = false; ///< which are to be built too
};
owned<cl_program> build_program(pi_context_t &context, const pi_device_t &device,
                                const kernel_code &code);
/// Loads it for the next build_program, if the cache has it.
void prepare_program(pi_context_t &context, const pi_device_t &device, const kernel_code &code);
/// Throws the driver's log if `result` is a failure.
void check_build(cl_int result, cl_program program, std::span<const cl_device_id> devices);

struct grid {
  std::size_t global[3], local[3];
};

// odd_launches.cpp
void prepare_for_odd_launches(pi_kernel_t &kernel, const pi_module_t &module,
                              const pi_kernel_desc &desc);
/// It may change the shape to suit. The caller holds the kernel's lock.
cl_kernel handle_for_launch(pi_kernel_t &kernel, const pi_geometry &geometry, grid &shape);

// variants.cpp
bool takes_variants(const pi_device_t &device);
/// Null for the plain kernel. It may change the shape to suit.
const variant *variant_for_launch(const pi_kernel_t &kernel, const pi_launch &launch, grid &shape);

// launch.cpp
/// Work-groups for a range kernel, which are `width` wide unless that is 0.
grid cover_range(const entry_point &kernel, const pi_device_t &device, const pi_geometry &geometry,
                 std::size_t width);
void queue_launch(pi_queue queue, pi_kernel kernel, const pi_launch *launch);
void queue_launch_native(pi_queue queue, pi_kernel kernel, uint32_t dimensions,
                         const pi_geometry *geometry, const pi_argument *arguments, uint32_t count);

// queue.cpp
void queue_create(pi_context context, pi_device device, uint32_t flags, pi_queue *queue);
void queue_wait_event(pi_queue queue, pi_event event);
void queue_finish(pi_queue queue);
void queue_query(pi_queue queue, uint32_t *idle);
void event_record(pi_queue queue, uint32_t flags, pi_event *event);
void event_wait(pi_event event);
void event_query(pi_event event, uint32_t *complete);
void event_get_time(pi_event event, uint64_t *nanoseconds);

// interop.cpp
void add_interop_entries(pi_plugin &table);

} // namespace spoke::opencl
