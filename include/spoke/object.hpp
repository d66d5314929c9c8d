// What spoke++ leaves in an object file, and how compiled code names a kernel to the runtime.
// Users keep binaries, so these layouts only grow at the end.
#pragma once

#include <cstddef>

extern "C" {

/// One for each object file that holds kernels.
struct spoke_object {
  std::size_t size;      ///< of this structure, as its compiler knew it
  const void *container; ///< see spoke/image.hpp
  std::size_t container_bytes;
  const void *host_code; ///< the host target's entry points, or null; see spoke/host_abi.hpp
  /// The host's specialization_id and device_global variables, by image::hidden_field::variable.
  const void *const *variables;
  void *runtime_state; ///< starts null
};

/// One for each kernel that a program launches or names.
struct spoke_kernel_ref {
  const char *name; ///< image::kernel_facts::name or user_name
  /// Searched first, since names with internal linkage repeat between files. Null, or without the
  /// kernel, when the kernel is defined elsewhere in the process.
  spoke_object *object;
  void *runtime_state; ///< starts null
};

/// Called before an object's static constructors and after its destructors; no driver is touched.
__attribute__((visibility("default"))) void spoke_add_object(spoke_object *object);
__attribute__((visibility("default"))) void spoke_remove_object(spoke_object *object);
}
