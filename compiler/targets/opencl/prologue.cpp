// The macros and functions that a kernel's source begins with, which hide how drivers differ.
#include "targets/opencl/passes.hpp"

#include <spoke/opencl_abi.hpp>

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

// OpenCL C 1.2 has no fence beyond the work-group. spoke/opencl_abi.hpp lists the macros by which
// the plugin says what the device has instead. Where it has nothing, such a fence does not build.
constexpr StringRef common = R"(#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double __attribute__((may_alias)) any_double;
typedef double __attribute__((may_alias, aligned(16))) any_double_at16;
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef half __attribute__((may_alias)) any_half;
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
typedef uchar any_uchar;
typedef ushort __attribute__((may_alias)) any_ushort;
typedef uint __attribute__((may_alias)) any_uint;
typedef ulong __attribute__((may_alias)) any_ulong;
typedef float __attribute__((may_alias)) any_float;
typedef uint __attribute__((may_alias, aligned(8))) any_uint_at8;
typedef uint __attribute__((may_alias, aligned(16))) any_uint_at16;
typedef float __attribute__((may_alias, aligned(8))) any_float_at8;
typedef float __attribute__((may_alias, aligned(16))) any_float_at16;
typedef ulong __attribute__((may_alias, aligned(16))) any_ulong_at16;
#ifdef SPOKE_NVIDIA
#define MULTIPLY_ADD(result, a, b, c) result = fma(a, b, c)
#define NEGATE(result, x) asm("not.b32 %0, %1; add.s32 %0, %0, 1;" : "=r"(result) : "r"(x))
uint hidden_uint(uint x) { asm("mov.b32 %0, %0;" : "+r"(x)); return x; }
ulong hidden_ulong(ulong x) { asm("mov.b64 %0, %0;" : "+l"(x)); return x; }
float normal_rsqrt(float x) { asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x)); return x; }
#else
#define normal_rsqrt rsqrt
#define hidden_uint(x) x
#define hidden_ulong(x) x
#define NEGATE(result, x) result = ZERO - (x)
#define MULTIPLY_ADD(result, a, b, c) { _Pragma("OPENCL FP_CONTRACT ON") result = a * b + c; }
#endif
#ifdef SPOKE_GPU
#define HIDDEN_ZERO(zero) 0
#else
#define HIDDEN_ZERO(zero) zero * HIDING_FACTOR
#endif
#ifdef SPOKE_INTEL_CPU
#define ALL_ONES ((get_local_size(0) >> 31) * HIDING_FACTOR - 1)
#define ZERO (ALL_ONES + 1)
#define MASKED(type, number) (type)(number & (type)ALL_ONES)
#define MINUS(real, bits, x) as_##real((bits)(as_##bits(x) ^ (ALL_ONES & 1UL << (sizeof(bits) * 8 - 1))))
#else
#define ZERO 0
#define MASKED(type, number) number
#define MINUS(real, bits, x) -x
#endif
#ifdef POCL_DEVICE_ADDRESS_BITS
#define PINNED(number, all_ones) min(number, all_ones)
#define LASTING_ONES ((get_num_groups(0) * (get_num_groups(0) + 1) & 1) - 1)
#else
#define PINNED(number, all_ones) number
#endif
#define ALL_MEMORY (CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)
#ifdef SPOKE_SEQ_CST
#define STRONGEST memory_order_seq_cst
#else
#define STRONGEST memory_order_acq_rel
#endif
#ifdef SPOKE_DEVICE_SCOPE
#define GROUP_FENCE(order) atomic_work_item_fence(ALL_MEMORY, order, memory_scope_work_group)
#define DEVICE_FENCE(order) atomic_work_item_fence(ALL_MEMORY, order, memory_scope_device)
#define ATOM(space, type, address) (volatile space atomic_##type *)address
#define LOAD(atom, scope) atomic_load_explicit(atom, memory_order_relaxed, scope)
#define STORE(atom, value, scope) atomic_store_explicit(atom, value, memory_order_relaxed, scope)
#define UPDATE(scoped, old, atom, value, scope) scoped(atom, value, memory_order_relaxed, scope)
#define SWAP(seen, old, atom, expected, value, scope) (seen = expected, \
  atomic_compare_exchange_strong_explicit(atom, &seen, value, memory_order_relaxed, memory_order_relaxed, scope), seen)
#else
#define GROUP_FENCE(order) mem_fence(ALL_MEMORY)
#ifdef SPOKE_NVIDIA
#define DEVICE_FENCE(order) asm volatile("membar.gl;" ::: "memory")
#elif defined(SPOKE_IN_ORDER)
#define DEVICE_FENCE(order) mem_fence(ALL_MEMORY)
#else
#define DEVICE_FENCE(order) this_device_has_no_fence_of_device_scope
#endif
#define ATOM(space, type, address) (volatile space type *)address
#define LOAD(atom, scope) *atom
#define STORE(atom, value, scope) *atom = value
#define UPDATE(scoped, old, atom, value, scope) old(atom, value)
#define SWAP(seen, old, atom, expected, value, scope) old(atom, expected, value)
#endif
)";

// For own_functions.cpp. NVIDIA's driver has warps and real atomics only through PTX, and OpenCL
// itself has no way to ask for a size of sub-group.
constexpr StringRef own_functions = R"(#ifdef SPOKE_NVIDIA
#define SUB_GROUPS_OF(size)
#define spoke_may_leave() 1
#define GROUP_ITEMS (uint)(get_local_size(0) * get_local_size(1) * get_local_size(2))
#define ITEM (uint)((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0))
#define get_max_sub_group_size() 32u
#define get_sub_group_local_id() (ITEM % 32)
#define get_sub_group_id() (ITEM / 32)
#define get_num_sub_groups() ((GROUP_ITEMS + 31) / 32)
#define get_sub_group_size() min(32u, GROUP_ITEMS - ITEM / 32 * 32)
#define spoke_sub_group_barrier(members) asm volatile("bar.warp.sync %0;" :: "r"((uint)(members)) : "memory")
uint spoke_shuffle(uint value, uint lane, uint members) {
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, %2;" : "+r"(value) : "r"(lane), "r"(members));
  return value;
}
uint spoke_lanes_with(uint vote, uint members) {
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, %1; }" : "+r"(vote) : "r"(members));
  return vote & members;
}
#define spoke_ballot (ulong)spoke_lanes_with
#define REAL_ADDS(real, bits, swap, instruction, letter) \
  real add_global_##real(global uchar *address, real value) { \
    asm volatile(instruction " %0, [%1], %0;" : letter(value) : "l"((ulong)address) : "memory"); \
    return value; \
  } \
  real add_local_##real(local uchar *address, real value) { \
    bits seen = *(volatile local bits *)address, old; \
    do old = seen; while ((seen = swap((volatile local bits *)address, old, as_##bits(as_##real(old) + value))) != old); \
    return as_##real(old); \
  }
REAL_ADDS(float, uint, atomic_cmpxchg, "atom.global.add.f32", "+f")
#ifdef SPOKE_DOUBLE_ADDS
REAL_ADDS(double, ulong, atom_cmpxchg, "atom.global.add.f64", "+d")
#endif
#define ADD_REAL(space, real, address, value, scope) add_##space##_##real(address, value)
#else
#ifdef cl_intel_required_subgroup_size
#define SUB_GROUPS_OF(size) __attribute__((intel_reqd_sub_group_size(size)))
#else
#define SUB_GROUPS_OF(size)
#endif
#define spoke_may_leave() 0
#define spoke_lanes_with(vote, members) 0
#define spoke_sub_group_barrier(members) sub_group_barrier(ALL_MEMORY)
#ifdef cl_intel_subgroups
#define spoke_shuffle(value, lane, members) intel_sub_group_shuffle((uint)(value), (uint)(lane))
#else
#define spoke_shuffle(value, lane, members) sub_group_shuffle((uint)(value), (uint)(lane))
#endif
#ifdef cl_khr_subgroup_ballot
#define spoke_ballot(vote, members) as_ulong(sub_group_ballot(vote).xy)
#else
#define spoke_ballot(vote, members) sub_group_reduce_add((ulong)(vote) << get_sub_group_local_id())
#endif
#define ADD_REAL(space, real, address, value, scope) \
  atomic_fetch_add_explicit(ATOM(space, real, address), value, memory_order_relaxed, scope)
#endif
#ifdef SPOKE_GROUP_FUNCTIONS
#define spoke_has_group_functions() 1
#define IN_GROUP(call) call
#else
#define spoke_has_group_functions() 0
#define IN_GROUP(call) 0
#endif
)";

// For images.cpp.
constexpr StringRef images = R"(#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif
#define spoke_read_plane(image, x, y, z) read_imageui(image, (int2)(x, y))
#define spoke_read_volume(image, x, y, z) read_imageui(image, (int4)(x, y, z, 0))
#define spoke_write_plane(image, x, y, z, r, g, b, a) write_imageui(image, (int2)(x, y), (uint4)(r, g, b, a))
#define spoke_write_volume(image, x, y, z, r, g, b, a) write_imageui(image, (int4)(x, y, z, 0), (uint4)(r, g, b, a))
#define spoke_sample_plane_f(image, sampler, x, y, z) as_uint4(read_imagef(image, sampler, (float2)(x, y)))
#define spoke_sample_plane_i(image, sampler, x, y, z) as_uint4(read_imagei(image, sampler, (float2)(x, y)))
#define spoke_sample_plane_u(image, sampler, x, y, z) read_imageui(image, sampler, (float2)(x, y))
#define spoke_sample_volume_f(image, sampler, x, y, z) as_uint4(read_imagef(image, sampler, (float4)(x, y, z, 0)))
#define spoke_sample_volume_i(image, sampler, x, y, z) as_uint4(read_imagei(image, sampler, (float4)(x, y, z, 0)))
#define spoke_sample_volume_u(image, sampler, x, y, z) read_imageui(image, sampler, (float4)(x, y, z, 0))
)";

} // namespace

std::string prologue_for(const Function &kernel) {
  return (common + "#define HIDING_FACTOR " + Twine(opencl_abi::hiding_factor) + "UL\n" +
          (kernel.hasFnAttribute(uses_own_functions) ? own_functions : "") +
          (takes_images(kernel) ? images : ""))
      .str();
}

} // namespace spoke::compiler::opencl
