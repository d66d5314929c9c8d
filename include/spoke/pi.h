/* The plugin interface: all that the runtime knows of a backend.
 *
 * A plugin is a shared library that exports spoke_pi_plugin. It offers devices, memory, code and
 * in-order queues, and knows nothing of buffers or dependencies.
 *
 * - A function returns NULL on success. An error stays valid until the same thread next calls the
 *   same plugin, and the outputs of a failed call mean nothing.
 * - Any thread may call any function. The runtime serialises the queue_* and event_record calls of
 *   one queue, except queue_finish and queue_query, which may overlap the others.
 * - Enqueuing waits for no work, short of a driver's queue being full, except as
 *   PI_FEATURE_BLOCKING_PAGEABLE_COPY allows.
 * - A handle is used only with the plugin that made it, and is released before its context.
 * - Calls leave the driver's per-thread state (CUDA's current context) as they found it.
 * - A plugin is never unloaded, and is called from static destructors: it keeps no static object
 *   that has a destructor, and a release after the driver has shut down succeeds.
 * - Within one PI_VERSION_MAJOR, enumerations and structures only grow at their end.
 */
#ifndef SPOKE_PI_H
#define SPOKE_PI_H

/* NOLINTBEGIN(modernize-*): this header is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PI_VERSION_MAJOR 2
#define PI_VERSION_MINOR 0

typedef struct pi_device_t *pi_device;
typedef struct pi_context_t *pi_context;
typedef struct pi_module_t *pi_module;
typedef struct pi_kernel_t *pi_kernel;
typedef struct pi_queue_t *pi_queue;
typedef struct pi_event_t *pi_event;
typedef struct pi_graph_t *pi_graph;
typedef struct pi_texels_t *pi_texels;

/* A driver's own handle, such as a CUstream or a cl_context. */
typedef uintptr_t pi_native;

typedef enum pi_status {
  PI_ERROR_DRIVER = 1,  /* any failure that has no closer match */
  PI_ERROR_NO_DRIVER,   /* the driver is missing or did not start */
  PI_ERROR_INVALID,     /* a bad argument */
  PI_ERROR_UNSUPPORTED, /* the device cannot do this */
  PI_ERROR_OUT_OF_MEMORY,
  PI_ERROR_IMAGE_MISMATCH, /* the image is not for this device or driver */
  PI_ERROR_BUILD,          /* the message holds the driver's log */
  PI_ERROR_LAUNCH_SHAPE,   /* the work-group is too large for this kernel or device */
  PI_ERROR_KERNEL_FAULT    /* a kernel failed while it ran */
} pi_status;

typedef struct pi_error {
  pi_status status;
  int64_t native_code; /* the driver's own code, or 0 */
  const char *message; /* what failed, with the driver's own text */
} pi_error;

typedef const pi_error *pi_result;

/* Devices */

typedef enum pi_backend { PI_BACKEND_HOST, PI_BACKEND_CUDA, PI_BACKEND_OPENCL } pi_backend;

typedef enum pi_device_type {
  PI_DEVICE_CPU,
  PI_DEVICE_GPU,
  PI_DEVICE_ACCELERATOR,
  PI_DEVICE_CUSTOM
} pi_device_type;

enum pi_feature {
  PI_FEATURE_FP16 = 1 << 0,
  PI_FEATURE_FP64 = 1 << 1,
  PI_FEATURE_ATOMIC64 = 1 << 2,
  PI_FEATURE_USM_DEVICE = 1 << 3,
  PI_FEATURE_USM_HOST = 1 << 4,
  PI_FEATURE_USM_SHARED = 1 << 5,
  PI_FEATURE_USM_ATOMIC_HOST = 1 << 6,
  PI_FEATURE_USM_ATOMIC_SHARED = 1 << 7,
  PI_FEATURE_USM_SYSTEM = 1 << 8,
  PI_FEATURE_PROFILING = 1 << 9,
  PI_FEATURE_ONLINE_COMPILER = 1 << 10,
  PI_FEATURE_HOST_DEBUGGABLE = 1 << 11,
  PI_FEATURE_ERROR_CORRECTION = 1 << 12,
  PI_FEATURE_DEDICATED_LOCAL_MEMORY = 1 << 13,
  /* Kernels run on host memory at full speed, so buffers use it in place. */
  PI_FEATURE_HOST_MEMORY = 1 << 14,
  /* A copy or fill of pageable memory may block its caller until the queue has drained. */
  PI_FEATURE_BLOCKING_PAGEABLE_COPY = 1 << 15,
  /* queue_wait_event takes events of any context of this plugin, not only the queue's own. */
  PI_FEATURE_CROSS_CONTEXT_WAIT = 1 << 16,
  /* queue_copy reaches device memory of any device and context of this plugin. */
  PI_FEATURE_CROSS_DEVICE_COPY = 1 << 17,
  PI_FEATURE_GRAPHS = 1 << 18,
  PI_FEATURE_FREE_MEMORY_QUERY = 1 << 19,
  /* A kernel may run in larger work-groups than kernel_get_info says, so only a launch can tell. */
  PI_FEATURE_UNDERSTATED_WORK_GROUPS = 1 << 20,
  /* A sub-group that waits in a loop does not hold up the others of its work-group. */
  PI_FEATURE_CONCURRENT_SUB_GROUPS = 1 << 21,
  /* The driver may crash if the process exits while a queue still has work. */
  PI_FEATURE_MUST_DRAIN_AT_EXIT = 1 << 22,
  /* A call that enqueues may take long, as when it compiles or waits for room in the queue. */
  PI_FEATURE_ENQUEUING_MAY_WAIT = 1 << 23,
  /* Its kernels take images: in place with PI_FEATURE_HOST_MEMORY, and otherwise as pi_texels. */
  PI_FEATURE_IMAGES = 1 << 24
};

/* The values are those of sycl::info::partition_property. */
typedef enum pi_partition_kind {
  PI_PARTITION_NONE,
  PI_PARTITION_EQUALLY,
  PI_PARTITION_BY_COUNTS,
  PI_PARTITION_BY_DOMAIN
} pi_partition_kind;

/* A domain is a sycl::info::partition_affinity_domain. Bit n of a mask stands for the value n. */
typedef struct pi_partitions {
  uint32_t kinds, domains, most_parts; /* how the device can be divided */
  pi_device parent;                    /* NULL for a root device */
  pi_partition_kind made_by;
  uint32_t made_along; /* a domain, or 0 */
} pi_partitions;

/* What only some drivers tell. A member that is unknown is all 0. */
typedef struct pi_hardware {
  /* An enumerator of sycl::ext::oneapi::experimental::architecture, such as "nvidia_gpu_sm_90".
   * Intel's GPUs leave out their revision: "intel_gpu_12_60". */
  char model[32];
  char pci_address[24]; /* such as "0000:3b:00.0" */
  unsigned char uuid[16];
  uint32_t device_id; /* PCI's, or another number that tells the kind of device */
  uint32_t work_group_registers;
  uint32_t memory_clock_mhz, memory_bus_bits;
  uint64_t memory_bytes_per_second;
  /* Of Intel's GPUs: slices hold subslices, and those hold execution units. */
  uint32_t slices, subslices, units, unit_threads, unit_lanes;
} pi_hardware;

/* Wherever three sizes stand together, axis 0 varies fastest: it is SYCL's last dimension.
 * Bit n of a mask of orders, scopes or floating-point abilities is the SYCL enumerator of value n
 * (sycl::memory_order, sycl::memory_scope, sycl::info::fp_config), in the specification's order. */
typedef struct pi_device_info {
  const char *name, *vendor, *version, *driver_version;
  const char *architecture; /* such as "sm_90" */
  const char *extensions;   /* separated by spaces */
  const char *unusable;     /* NULL, or why Spoke cannot run kernels on this device */
  /* Devices with the same index share a platform, and may share a context. */
  uint32_t platform_index;
  const char *platform_name, *platform_vendor, *platform_version, *platform_extensions;
  pi_device_type type;
  uint64_t features; /* of pi_feature */
  uint32_t vendor_id, compute_units, clock_mhz;
  uint64_t max_work_group_size, max_work_item_sizes[3], max_work_groups[3];
  uint32_t max_sub_groups;
  uint32_t sub_group_sizes[8]; /* ends at the first 0 */
  uint32_t vector_bytes;       /* of the native vectors; 0 on a scalar device */
  uint64_t global_memory_bytes, max_allocation_bytes, local_memory_bytes;
  uint64_t cache_bytes, cache_line_bytes, base_alignment_bytes;
  uint64_t max_parameter_bytes, timer_resolution_ns;
  uint32_t atomic_orders, atomic_scopes, fence_orders, fence_scopes;
  uint32_t half_config, single_config, double_config;
  pi_hardware hardware;
  uint64_t max_image_2d[2], max_image_3d[3];
  uint32_t max_read_images, max_written_images, max_samplers; /* in one kernel */
  pi_partitions partitions;
} pi_device_info;

enum pi_context_flag {
  /* A native context of its own, where the default is one that the whole process shares. */
  PI_CONTEXT_PRIVATE = 1 << 0
};

/* Memory */

typedef enum pi_memory_kind {
  PI_MEMORY_PAGEABLE, /* ordinary host memory, which the driver does not know */
  PI_MEMORY_HOST,
  PI_MEMORY_DEVICE,
  PI_MEMORY_SHARED,
  /* For queue_copy alone, whose address is then a pi_texels. It copies them all, to or from
   * pageable memory that has the pitches of their description. */
  PI_MEMORY_TEXELS
} pi_memory_kind;

typedef struct pi_allocation_info {
  pi_memory_kind kind;
  pi_device device; /* NULL for host and pageable memory */
  void *base;
  size_t bytes;
  /* Whether memory_allocate made it, for any context, even if it has been freed since. */
  uint32_t is_plugins_own;
} pi_allocation_info;

/* `slices` of `rows` of `bytes`. A flat copy has one row and one slice, and ignores the pitches. */
typedef struct pi_copy {
  void *to;
  const void *from;
  pi_memory_kind to_kind, from_kind;
  size_t bytes, rows, slices;
  size_t to_row_pitch, to_slice_pitch, from_row_pitch, from_slice_pitch;
} pi_copy;

typedef enum pi_channels {
  PI_CHANNELS_BITS, /* for kernels that read and write texels, and convert them themselves */
  /* The rest are for kernels that sample four equal channels. */
  PI_CHANNELS_UNORM,
  PI_CHANNELS_FLOAT,
  PI_CHANNELS_SIGNED,
  PI_CHANNELS_UNSIGNED
} pi_channels;

/* The values are those of sycl::addressing_mode. The first two need normalised coordinates. */
typedef enum pi_addressing {
  PI_ADDRESS_MIRROR,
  PI_ADDRESS_REPEAT,
  PI_ADDRESS_EDGE,
  PI_ADDRESS_BORDER
} pi_addressing;

/* A texel has 1, 2, 4, 8 or 16 bytes. From 4 on, those are four channels, and below that one. */
typedef struct pi_texels_desc {
  uint32_t dimensions; /* 2 or 3 */
  uint32_t texel_bytes;
  size_t size[3];                /* none is 0, and each is within the device's limit */
  size_t row_pitch, slice_pitch; /* on the host; the second is a multiple of the first */
  pi_channels channels;
  pi_addressing addressing;
  uint32_t is_normalized, is_linear; /* integers are never filtered */
} pi_texels_desc;

/* Code */

/* One form of an object file's kernels. The strings are those of spoke::image::device_image. */
typedef struct pi_image {
  const char *format, *target;
  const void *data; /* followed by a zero byte; valid until the module is released */
  size_t bytes;
  const void *host_code; /* spoke_object::host_code of the object that holds the image */
} pi_image;

typedef enum pi_kernel_kind {
  PI_KERNEL_SINGLE_TASK,
  PI_KERNEL_RANGE, /* the plugin maps items to threads as it likes */
  PI_KERNEL_ND_RANGE
} pi_kernel_kind;

/* Valid during kernel_create only. */
typedef struct pi_kernel_desc {
  const char *symbol;
  const char *display_name;
  pi_kernel_kind kind;
  uint32_t dimensions;
  uint32_t argument_bytes, argument_alignment;
  const uint32_t *pointer_offsets; /* of every device address in the argument block */
  uint32_t pointer_count;
  uint32_t reaches_other_memory; /* whether it also follows addresses that it loads or computes */
  uint32_t scratch_slot_bytes;   /* see __spoke_group_scratch */
  uint32_t required_sub_group_size; /* or 0 */
  const char *variants; /* spoke::image::entry::variants, which a lowering writes for its plugin */
  /* The module's code in the image that ranks next, if that one's target begins this one's; or
   * null. Its data lasts as the module's does. */
  const pi_image *other_form;
} pi_kernel_desc;

typedef struct pi_kernel_info {
  uint64_t max_work_group_size, preferred_work_group_multiple, private_memory_bytes;
  uint32_t sub_group_size;
  uint32_t argument_count; /* of a native kernel */
  const char *name;        /* of a native kernel; lives as long as the kernel */
} pi_kernel_info;

typedef struct pi_geometry {
  uint64_t global[3]; /* none is 0; unused axes are 1 */
  uint64_t local[3];  /* divides `global`; all 0 when the plugin is to choose */
  uint64_t offset[3];
} pi_geometry;

enum pi_launch_flag {
  /* All work-groups must run at once. There are no more than kernel_get_concurrent_groups gives. */
  PI_LAUNCH_CONCURRENT = 1 << 0
};

#define PI_VARIANT_BYTES 32

typedef struct pi_launch {
  pi_geometry geometry;
  const void *arguments; /* the kernel's argument_bytes; the call copies them */
  uint64_t local_bytes;  /* of __spoke_local_memory */
  uint32_t flags;        /* of pi_launch_flag */
  /* A hint: bit n is set if the nth 8 bytes of the arguments point to a reduction's variable. */
  uint64_t results;
  /* NULL, or PI_VARIANT_BYTES of zeros, where the call may name the form of the kernel that it
   * chose.
   */
  char *variant;
} pi_launch;

typedef enum pi_argument_kind {
  PI_ARGUMENT_VALUE,  /* `bytes` bytes at `value` */
  PI_ARGUMENT_MEMORY, /* `value` is a device address */
  PI_ARGUMENT_LOCAL   /* `bytes` bytes of local memory */
} pi_argument_kind;

typedef struct pi_argument {
  pi_argument_kind kind;
  const void *value;
  size_t bytes;
} pi_argument;

/* How far a native program, such as a cl_program, has been built. */
typedef enum pi_program_state {
  PI_PROGRAM_SOURCE,
  PI_PROGRAM_OBJECT,
  PI_PROGRAM_EXECUTABLE
} pi_program_state;

/* Graphs */

typedef struct pi_fill {
  void *to;
  pi_memory_kind kind;
  const void *pattern;
  size_t pattern_bytes, bytes;
} pi_fill;

typedef enum pi_node_kind {
  PI_NODE_EMPTY,
  PI_NODE_LAUNCH,
  PI_NODE_COPY,
  PI_NODE_FILL
} pi_node_kind;

/* What queue_launch, queue_copy or queue_fill would do, with no pageable memory. All that it points
 * to is copied, except for the kernel and the memory that is worked on. */
typedef struct pi_node {
  pi_node_kind kind;
  pi_kernel kernel;
  pi_launch launch;
  pi_copy copy;
  pi_fill fill;
  const uint32_t *after; /* the indices of distinct earlier nodes */
  uint32_t after_count;
} pi_node;

/* Queues and events */

enum pi_queue_flag {
  PI_QUEUE_PROFILING = 1 << 0,
  PI_QUEUE_PRIORITY_LOW = 1 << 1,
  PI_QUEUE_PRIORITY_HIGH = 1 << 2
};

enum pi_event_flag { PI_EVENT_TIMED = 1 << 0 /* needs PI_QUEUE_PROFILING */ };

typedef enum pi_object_kind {
  PI_OBJECT_PLATFORM, /* the handle is any pi_device of the platform */
  PI_OBJECT_DEVICE,
  PI_OBJECT_CONTEXT,
  PI_OBJECT_QUEUE,
  PI_OBJECT_EVENT,
  PI_OBJECT_MODULE,
  PI_OBJECT_KERNEL,
  PI_OBJECT_MEMORY
} pi_object_kind;

typedef struct pi_plugin {
  uint32_t version_major, version_minor;
  pi_backend backend;

  /* Starts the driver, but creates no context. The list and its devices live for ever.
   * PI_ERROR_INVALID with no native code is a bad setting in the environment, which stops the
   * program. After any other failure it goes on without this backend. */
  pi_result (*devices_get)(const pi_device **devices, uint32_t *count);
  pi_result (*device_get_info)(pi_device device, const pi_device_info **info);

  /* A device of the context costs nothing until it is first used. */
  pi_result (*context_create)(const pi_device *devices, uint32_t count, uint32_t flags,
                              pi_context *context);
  pi_result (*context_release)(pi_context context);
  /* Runs `function` on this thread, set up for native calls on the device. */
  pi_result (*context_call)(pi_context context, pi_device device, void (*function)(void *),
                            void *data);

  /* `bytes` is not 0 and `alignment` is a power of two. `device` is never NULL. A device with no
   * PI_FEATURE_USM_DEVICE gives addresses that only the plugin's own calls understand, and may
   * refuse more than its base alignment. */
  pi_result (*memory_allocate)(pi_context context, pi_device device, pi_memory_kind kind,
                               size_t bytes, size_t alignment, void **address);
  /* No enqueued work uses the memory any more. It waits for no other work either. */
  pi_result (*memory_free)(pi_context context, pi_device device, pi_memory_kind kind,
                           void *address);
  /* Describes memory that native code allocated; PI_MEMORY_PAGEABLE if the driver cannot tell. */
  pi_result (*memory_query)(pi_context context, const void *address, pi_allocation_info *info);

  /* How well an image suits the device: the highest rank is tried first. Rank 0 is another
   * backend's format; PI_ERROR_IMAGE_MISMATCH says why one of this backend's does not fit. */
  pi_result (*image_rank)(pi_device device, const pi_image *image, uint32_t *rank);
  pi_result (*module_create)(pi_context context, pi_device device, const pi_image *image,
                             pi_module *module);
  pi_result (*module_release)(pi_module module);
  pi_result (*kernel_create)(pi_module module, const pi_kernel_desc *desc, pi_kernel *kernel);
  pi_result (*kernel_get_info)(pi_kernel kernel, pi_device device, pi_kernel_info *info);
  pi_result (*kernel_release)(pi_kernel kernel);

  /* Queues are in order and run beside one another. Enqueued work starts with no further call, and
   * never on the enqueuing thread. Releasing a busy queue neither waits nor cancels. */
  pi_result (*queue_create)(pi_context context, pi_device device, uint32_t flags, pi_queue *queue);
  pi_result (*queue_release)(pi_queue queue);
  pi_result (*queue_launch)(pi_queue queue, pi_kernel kernel, const pi_launch *launch);
  pi_result (*queue_copy)(pi_queue queue, const pi_copy *copy);
  /* Any pattern size at any address; `bytes` is a multiple of it. The call copies the pattern. */
  pi_result (*queue_fill)(pi_queue queue, void *to, pi_memory_kind kind, const void *pattern,
                          size_t pattern_bytes, size_t bytes);
  /* Hints, which a plugin may ignore. */
  pi_result (*queue_prefetch)(pi_queue queue, const void *address, size_t bytes);
  pi_result (*queue_advise)(pi_queue queue, const void *address, size_t bytes, int advice);
  pi_result (*queue_wait_event)(pi_queue queue, pi_event event);
  /* Waits for the work enqueued before the call, and may help to run it. */
  pi_result (*queue_finish)(pi_queue queue);
  pi_result (*queue_query)(pi_queue queue, uint32_t *idle);

  /* An event completes when the work enqueued before it has. If that work faulted, waiting and
   * querying fail. A pending event may be released. */
  pi_result (*event_record)(pi_queue queue, uint32_t flags, pi_event *event);
  pi_result (*event_wait)(pi_event event);
  pi_result (*event_query)(pi_event event, uint32_t *complete);
  /* When a timed event completed, in nanoseconds of the host's CLOCK_MONOTONIC. */
  pi_result (*event_get_time)(pi_event event, uint64_t *nanoseconds);
  pi_result (*event_release)(pi_event event);

  /* All that follows is optional: NULL means unsupported. */

  pi_result (*device_get_free_memory)(pi_context context, pi_device device, uint64_t *bytes);
  pi_result (*device_can_access_peer)(pi_device device, pi_device peer, uint32_t *access,
                                      uint32_t *atomics);
  pi_result (*context_set_peer_access)(pi_context context, pi_device device, pi_device peer,
                                       uint32_t enabled);

  /* Lends a handle for as long as the object lives. `device` picks within a context. */
  pi_result (*native_get)(pi_object_kind kind, void *handle, pi_device device, pi_native *native);
  /* Takes and drops a reference, where the driver counts them. */
  pi_result (*native_retain)(pi_object_kind kind, pi_native native);
  pi_result (*native_release)(pi_object_kind kind, pi_native native);
  /* The user's own reference or ownership is untouched by these, and by the later release. */
  pi_result (*device_from_native)(pi_object_kind kind, pi_native native, pi_device *device);
  /* The list of devices lives as long as the context. */
  pi_result (*context_from_native)(pi_native native, pi_context *context, const pi_device **devices,
                                   uint32_t *count);
  pi_result (*queue_from_native)(pi_context context, pi_native native, pi_queue *queue,
                                 pi_device *device, uint32_t *flags);
  pi_result (*event_from_native)(pi_context context, pi_native native, pi_event *event);
  pi_result (*kernel_from_native)(pi_context context, pi_native native, pi_kernel *kernel);
  pi_result (*queue_launch_native)(pi_queue queue, pi_kernel kernel, uint32_t dimensions,
                                   const pi_geometry *geometry, const pi_argument *arguments,
                                   uint32_t count);
  /* A native memory object over part of an allocation, lent until the allocation is freed. */
  pi_result (*memory_get_native)(pi_context context, pi_device device, void *address, size_t bytes,
                                 pi_native *native);
  pi_result (*native_memory_get_size)(pi_native native, size_t *bytes);
  /* Blocking copies of a whole native memory object to or from host memory. */
  pi_result (*native_memory_read)(pi_context context, pi_native native, void *to);
  pi_result (*native_memory_write)(pi_context context, pi_native native, const void *from);

  /* Nodes that no edges order may run at once. PI_ERROR_UNSUPPORTED if a node cannot be held. */
  pi_result (*graph_create)(pi_context context, pi_device device, const pi_node *nodes,
                            uint32_t count, pi_graph *graph);
  /* Gives a graph other nodes with the same edges, for its later launches alone. After a failure
   * the graph can only be released. */
  pi_result (*graph_update)(pi_graph graph, const pi_node *nodes, uint32_t count);
  /* An empty graph of the driver's own, such as a CUgraph, for the user to add nodes to. */
  pi_result (*native_graph_create)(pi_context context, pi_device device, pi_native *native);
  pi_result (*native_graph_release)(pi_native native);
  /* What the native graph holds by now. It may be released afterwards. */
  pi_result (*graph_from_native)(pi_context context, pi_device device, pi_native native,
                                 pi_graph *graph);
  /* One launch of a graph ends before the next begins. */
  pi_result (*queue_launch_graph)(pi_queue queue, pi_graph graph);
  /* Its launches have ended. */
  pi_result (*graph_release)(pi_graph graph);

  /* Native programs are of PI_OBJECT_MODULE. The caller owns a reference to each result. */
  pi_result (*native_program_get_state)(pi_native program, pi_program_state *state);
  /* Compiles or builds one source program, or links object programs. */
  pi_result (*native_program_build)(pi_context context, const pi_device *devices,
                                    uint32_t device_count, const pi_native *programs,
                                    uint32_t program_count, pi_program_state state,
                                    pi_native *result);
  /* With `kernels` NULL it only sets `count`; otherwise `count` is the room in `kernels`. */
  pi_result (*native_program_create_kernels)(pi_native program, pi_native *kernels,
                                             uint32_t *count);

  /* How many work-groups of a size that the kernel allows are sure to run at once; 0 if not even
   * one fits. Without this function it is 1. */
  pi_result (*kernel_get_concurrent_groups)(pi_kernel kernel, uint64_t group_size,
                                            uint64_t local_bytes, uint64_t *count);

  /* An image's memory. A kernel's arguments name it by `handle`, in the place of an address. */
  pi_result (*texels_create)(pi_context context, pi_device device, const pi_texels_desc *desc,
                             pi_texels *texels, uint64_t *handle);
  /* As for memory_free. */
  pi_result (*texels_release)(pi_texels texels);

  /* `numbers` has the compute units of every part, those of each part, or a domain, as `kind` says;
   * they are within the device's limits. `parts` has room for most_parts. The new devices live for
   * ever, and may be used in any context that has an ancestor of theirs. */
  pi_result (*device_partition)(pi_device device, pi_partition_kind kind, const uint32_t *numbers,
                                uint32_t number_count, pi_device *parts, uint32_t *part_count);

  /* A worker's hint, for a CPU, that this image of one kernel may be loaded soon. It may do ahead
   * what module_create and kernel_create would, short of compiling. */
  pi_result (*image_prepare)(pi_context context, pi_device device, const pi_image *image,
                             const char *variants);
} pi_plugin;

/* The one symbol that a plugin exports. It must not touch the driver. */
__attribute__((visibility("default"))) const pi_plugin *spoke_pi_plugin(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
