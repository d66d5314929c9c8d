// The intrinsics on NVIDIA GPUs: a call of __spoke_NAME(...) becomes one of
// __spoke_cuda_NAME(geometry, ...). A work-group is a block, and a sub-group a warp or a part of
// one. Those about sub-groups take their width in place of the geometry, and the collectives end
// with the warp's lanes that take part.
#include <spoke/cuda_abi.hpp>
#include <spoke/intrinsics.hpp>

using spoke::cuda_abi::geometry;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

// A call that stayed in a loop would hide its step from the passes that come before the inliner.
#define SPOKE_HELPER [[gnu::always_inline]] static inline

#define SPOKE_REGISTER(function, name)                                                             \
  u32 function##_x() __asm__("llvm.nvvm.read.ptx.sreg." name ".x");                                \
  u32 function##_y() __asm__("llvm.nvvm.read.ptx.sreg." name ".y");                                \
  u32 function##_z() __asm__("llvm.nvvm.read.ptx.sreg." name ".z");                                \
  SPOKE_HELPER u32 function(int axis) {                                                            \
    return axis == 0 ? function##_x() : axis == 1 ? function##_y() : function##_z();               \
  }
SPOKE_REGISTER(thread_index, "tid")
SPOKE_REGISTER(block_size, "ntid")
SPOKE_REGISTER(block_index, "ctaid")

u32 lane_index() __asm__("llvm.nvvm.read.ptx.sreg.laneid");
void block_barrier(u32 number) __asm__("llvm.nvvm.barrier.cta.sync.aligned.all");
void warp_barrier(u32 members) __asm__("llvm.nvvm.bar.warp.sync");
u32 shuffle(u32 members, u32 value, u32 lane, u32 last) __asm__("llvm.nvvm.shfl.sync.idx.i32");
u32 butterfly(u32 members, u32 value, u32 bits, u32 last) __asm__("llvm.nvvm.shfl.sync.bfly.i32");
u32 vote(u32 members, bool predicate) __asm__("llvm.nvvm.vote.ballot.sync");
u32 warp_sum(u32 value, u32 members) __asm__("llvm.nvvm.redux.sync.add");
u32 warp_signed_minimum(u32 value, u32 members) __asm__("llvm.nvvm.redux.sync.min");
u32 warp_signed_maximum(u32 value, u32 members) __asm__("llvm.nvvm.redux.sync.max");
u32 warp_unsigned_minimum(u32 value, u32 members) __asm__("llvm.nvvm.redux.sync.umin");
u32 warp_unsigned_maximum(u32 value, u32 members) __asm__("llvm.nvvm.redux.sync.umax");
u32 warp_and(u32 value, u32 members) __asm__("llvm.nvvm.redux.sync.and");
u32 warp_or(u32 value, u32 members) __asm__("llvm.nvvm.redux.sync.or");
u32 warp_xor(u32 value, u32 members) __asm__("llvm.nvvm.redux.sync.xor");
bool is_shared(const void *) __asm__("llvm.nvvm.isspacep.shared");
bool is_thread_local(const void *) __asm__("llvm.nvvm.isspacep.local");

namespace {

constexpr u32 warp = 32;

SPOKE_HELPER u32 narrow(u32 number) {
  __builtin_assume(number < 1U << 31);
  return number;
}

SPOKE_HELPER u32 block_threads() { return block_size(0) * block_size(1) * block_size(2); }
SPOKE_HELPER u32 first_lane(u32 width) { return lane_index() % warp & ~(width - 1); }

} // namespace

extern "C" {

// The plugin keeps the number of work-groups on each axis under 2^31.
u64 __spoke_cuda_group_id(const geometry *shape, int axis) {
  return narrow(block_index(axis) + (axis == 0 ? 0 : static_cast<u32>(shape->first_block[axis])));
}
u64 __spoke_cuda_group_count(const geometry *shape, int axis) { return shape->groups[axis]; }
u64 __spoke_cuda_local_id(const geometry *, int axis) { return thread_index(axis); }
u64 __spoke_cuda_local_size(const geometry *, int axis) { return block_size(axis); }
u64 __spoke_cuda_global_id(const geometry *shape, int axis) {
  return __spoke_cuda_group_id(shape, axis) * block_size(axis) + thread_index(axis);
}
u64 __spoke_cuda_global_size(const geometry *shape, int axis) { return shape->global[axis]; }
u64 __spoke_cuda_global_offset(const geometry *shape, int axis) { return shape->offset[axis]; }

u64 __spoke_cuda_range_id(const geometry *shape, int axis) {
  return (block_index(axis) + shape->first_block[axis]) * block_size(axis) + thread_index(axis);
}

// A kernel's variants have these, since they run only in narrow launches.
/// The id of a thread's first item, where it has `items` on this axis.
u64 __spoke_cuda_narrow_range_id(const geometry *shape, int axis, u32 items) {
  const u32 block = __spoke_cuda_group_id(shape, axis);
  return narrow(block * (block_size(axis) * items) + thread_index(axis));
}
u64 __spoke_cuda_narrow_global_id(const geometry *shape, int axis) {
  return __spoke_cuda_narrow_range_id(shape, axis, 1);
}
u64 __spoke_cuda_narrow_global_size(const geometry *shape, int axis) {
  return narrow(shape->global[axis]);
}
u64 __spoke_cuda_narrow_global_offset(const geometry *, int) { return 0; }

// For a block that runs several work-groups, which are neighbours on axis 0.
u64 __spoke_cuda_first_group(const geometry *, u32 groups) {
  return narrow(block_index(0) * groups);
}
u64 __spoke_cuda_id_in_group(u64 group) {
  return narrow(static_cast<u32>(group) * block_size(0) + thread_index(0));
}

u32 __spoke_cuda_lane_id(u32 width) { return lane_index() % width; }
u32 __spoke_cuda_sub_group_id(u32 width) {
  return ((thread_index(2) * block_size(1) + thread_index(1)) * block_size(0) + thread_index(0)) /
         width;
}
u32 __spoke_cuda_sub_group_count(u32 width) { return (block_threads() + width - 1) / width; }
u32 __spoke_cuda_sub_group_size(u32 width) {
  const u32 left = block_threads() - __spoke_cuda_sub_group_id(width) * width;
  return left < width ? left : width;
}

/// The lanes of the caller's sub-group. PTX waits only for the named threads that exist and have
/// not exited, so this suits a partial one.
u32 __spoke_cuda_own_lanes(u32 width) { return ~0U >> (warp - width) << first_lane(width); }
u32 __spoke_cuda_lanes_with(bool predicate, u32 members) {
  return vote(members, predicate) & members;
}

void __spoke_cuda_work_group_barrier(const geometry *) { block_barrier(0); }
void __spoke_cuda_sub_group_barrier(u32, u32 members) { warp_barrier(members); }
u32 __spoke_cuda_shuffle(u32 width, u32 value, u32 lane, u32 members) {
  // The upper byte has the bits of a lane's number that name its part of the warp.
  return shuffle(members, value, lane, (warp - width) << 8 | (warp - 1));
}
u32 __spoke_cuda_shuffle_xor(u32 width, u32 value, u32 bits, u32 members) {
  return butterfly(members, value, bits % width, warp - 1);
}
u64 __spoke_cuda_ballot(u32 width, bool predicate, u32 members) {
  return __spoke_cuda_lanes_with(predicate, members) >> first_lane(width);
}
u32 __spoke_cuda_reduce_lanes(u32, u32 value, unsigned function, u32 members) {
  switch (static_cast<spoke::lane_function>(function)) {
    using enum spoke::lane_function;
  case sum: return warp_sum(value, members);
  case signed_minimum: return warp_signed_minimum(value, members);
  case signed_maximum: return warp_signed_maximum(value, members);
  case unsigned_minimum: return warp_unsigned_minimum(value, members);
  case unsigned_maximum: return warp_unsigned_maximum(value, members);
  case bit_and: return warp_and(value, members);
  case bit_or: return warp_or(value, members);
  case bit_xor: return warp_xor(value, members);
  }
  __builtin_unreachable();
}

bool __spoke_cuda_is_local(const geometry *, const void *address) { return is_shared(address); }
bool __spoke_cuda_is_private(const geometry *, const void *address) {
  return is_thread_local(address);
}
}
