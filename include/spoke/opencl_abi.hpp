// How the OpenCL plugin launches what spoke++ compiles.
// Users keep binaries, so within a soname a new need gets a new word in the variants.
//
// An image holds one kernel. Its target is "cpu", "gpu", or empty if it suits either. A range
// kernel may be launched on more items than it has. A sub-group is one work-item, unless the kernel
// requires a size.
//
// image::entry::variants lists the kernel's parameters in order, separated by spaces:
//   "w8"       a ulong: the argument block's word at that offset, padded with zeros
//   "block"    a global pointer to a copy of the whole argument block
//   "size0"    a ulong: the global size on that axis
//   "offset0"  a ulong: the global offset on that axis
//   "local"    local memory, for __spoke_local_memory
//   "scratch"  local memory, for __spoke_group_scratch
//   "rounds"   local memory of `rounds_bytes`, by which a group learns that all of it has ended
//   "tables"   a global pointer to the kernel's constants, if they are too many for constant memory
// Among them stand facts, which are no parameters:
//   "table-bytes=0A00"   those constants, in hexadecimal
//   "private-bytes=64"   the size of a work-item's arrays
//
// The source asks for these macros:
//   SPOKE_DEVICE_SCOPE   it is built as OpenCL C 2.0 or 3.0, with atomics of device scope
//   SPOKE_SEQ_CST        fences may also be sequentially consistent
//   SPOKE_NVIDIA         the driver takes inline PTX
//   SPOKE_INTEL_CPU      it is Intel's runtime for CPUs
// The plugin may also redefine the work-item functions and `barrier`, and add a first statement.
#pragma once

#include <cstdint>

namespace spoke::opencl_abi {

/// Every device takes 1024 bytes of parameters.
inline constexpr std::uint32_t most_words = 112;
inline constexpr std::uint32_t word_bytes = 8;
inline constexpr std::uint32_t rounds_bytes = 8;

} // namespace spoke::opencl_abi
