// How the OpenCL plugin launches what spoke++ compiles.
// Users keep binaries, so within a soname a new need gets a new word in the variants.
//
// An image holds one kernel. Its target is a list of words: "cpu" or "gpu" unless it suits either,
// and those below for what the driver must have. A range kernel may be launched on more items than
// it has.
//
// image::entry::variants lists the kernel's parameters in order, separated by spaces:
//   "w8"       a ulong: the argument block's word at that offset, padded with zeros
//   "block"    a global pointer to a copy of the whole argument block
//   "size0"    a ulong: the global size on that axis
//   "offset0"  a ulong: the global offset on that axis
//   "over=s8"  a ulong: the reciprocal of that divisor of spoke/divisor.hpp
//   "local"    local memory, for __spoke_local_memory
//   "scratch"  local memory, for __spoke_group_scratch
//   "rounds"   local memory of `rounds_bytes`, by which a group learns that all of it has ended
//   "tables"   a global pointer to the kernel's constants, if they are too many for constant memory
//   "read-plane8", "written-plane8", "read-volume8", "written-volume8", "sampler8"
//              the 2-D or 3-D image whose handle is at that offset, or its sampler. Where the word
//              is no such image's, the kernel does not use the parameter.
// Among them stand facts, which are no parameters:
//   "table-bytes=0A00"   those constants, in hexadecimal
//   "private-bytes=64"   the size of a work-item's arrays
//   "sub-groups"         it has the driver's sub-groups; otherwise each is one work-item
//   "short-ids"          no size or offset may pass `most_short_ids`; the source has no such limit
//
// The source may hold more kernels, which give the same results. Each adds a "|", its name, the
// words of spoke/gpu_abi.hpp for what it needs of a launch, and its own parameters. Its symbol is
// SYMBOL_NAME, and the last that suits a launch is likely to be the fastest on a GPU.
//
// The source asks for these macros:
//   SPOKE_VARIANTS       those kernels are wanted
//   SPOKE_DEVICE_SCOPE   it is built as OpenCL C 2.0 or 3.0, with atomics of device scope
//   SPOKE_SEQ_CST        fences may also be sequentially consistent
//   SPOKE_IN_ORDER       the device never reorders accesses
//   SPOKE_GPU            it is a GPU, whose driver needs nothing hidden by `hiding_factor`
//   SPOKE_NVIDIA         the driver takes inline PTX
//   SPOKE_INTEL_CPU      it is Intel's runtime for CPUs
//   SPOKE_GROUP_FUNCTIONS, SPOKE_DOUBLE_ADDS   the driver has those, as the words below say
// The plugin may also redefine the work-item functions and `barrier`, and add parameters and first
// statements.
#pragma once

#include <cstdint>

namespace spoke::opencl_abi {

/// A small sum of ids and sizes of a work-group, shifted right by 31 and multiplied by this, is a
/// zero of which a driver's optimiser knows no bit.
inline constexpr std::uint64_t hiding_factor = 0x7f4a'7c15'9e37'79b9;

/// SPIR-V may have this specialization constant of 64 bits, which are all ones. A driver that would
/// repeat loads beyond a barrier must be given 0.
inline constexpr std::uint32_t known_ones_id = 0;

/// Every device takes 1024 bytes of parameters.
inline constexpr std::uint32_t most_words = 112, most_divisors = 5;
inline constexpr std::uint32_t word_bytes = 8;
inline constexpr std::uint32_t rounds_bytes = 8;
inline constexpr std::uint64_t most_short_ids = 1 << 29;

/// Of the work-groups of a range kernel that is folded on axis 0.
constexpr std::uint32_t folded_width(std::uint32_t dimensions) {
  return dimensions == 1 ? 256 : 64;
}

/// Sub-groups of up to 64 with shuffles, by Intel's or Khronos' extensions or as NVIDIA's warps.
inline constexpr char own_sub_groups[] = "sub-groups";
/// SPIR-V 1.3, with Khronos' shuffles and ballots.
inline constexpr char spirv_sub_groups[] = "spirv-sub-groups";
/// Reductions and scans over a work-group.
inline constexpr char group_functions[] = "group-functions";
/// Atomic additions in global and local memory.
inline constexpr char float_adds[] = "float-adds", double_adds[] = "double-adds";
/// Such a kernel has the source form alone.
inline constexpr char images[] = "images";

} // namespace spoke::opencl_abi
