// The intrinsics on NVIDIA GPUs: a call of __spoke_NAME(...) becomes one of
// __spoke_cuda_NAME(geometry, ...). A work-group is a block, and a sub-group a warp.
#include <spoke/cuda_abi.hpp>

using spoke::cuda_abi::geometry;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

#define SPOKE_REGISTER(function, name)                                                             \
  u32 function##_x() __asm__("llvm.nvvm.read.ptx.sreg." name ".x");                                \
  u32 function##_y() __asm__("llvm.nvvm.read.ptx.sreg." name ".y");                                \
  u32 function##_z() __asm__("llvm.nvvm.read.ptx.sreg." name ".z");                                \
  static u32 function(int axis) {                                                                  \
    return axis == 0 ? function##_x() : axis == 1 ? function##_y() : function##_z();               \
  }
SPOKE_REGISTER(thread_index, "tid")
SPOKE_REGISTER(block_size, "ntid")
SPOKE_REGISTER(block_index, "ctaid")

u32 lane_index() __asm__("llvm.nvvm.read.ptx.sreg.laneid");
void block_barrier(u32 number) __asm__("llvm.nvvm.barrier.cta.sync.aligned.all");
void warp_barrier(u32 members) __asm__("llvm.nvvm.bar.warp.sync");
u32 shuffle(u32 members, u32 value, u32 lane, u32 last) __asm__("llvm.nvvm.shfl.sync.idx.i32");
u32 vote(u32 members, bool predicate) __asm__("llvm.nvvm.vote.ballot.sync");
bool is_shared(const void *) __asm__("llvm.nvvm.isspacep.shared");
bool is_thread_local(const void *) __asm__("llvm.nvvm.isspacep.local");

namespace {

constexpr u32 warp = 32;
/// PTX waits only for the named threads that exist and have not exited, so this suits a partial
/// warp.
constexpr u32 whole_warp = ~0U;

u32 block_threads() { return block_size(0) * block_size(1) * block_size(2); }

} // namespace

extern "C" {

// The plugin keeps the number of work-groups on each axis under 2^31.
u64 __spoke_cuda_group_id(const geometry *shape, int axis) {
  const u32 id = block_index(axis) + (axis == 0 ? 0 : static_cast<u32>(shape->first_block[axis]));
  __builtin_assume(id < 1U << 31);
  return id;
}
u64 __spoke_cuda_group_count(const geometry *shape, int axis) { return shape->groups[axis]; }
u64 __spoke_cuda_local_id(const geometry *, int axis) { return thread_index(axis); }
u64 __spoke_cuda_local_size(const geometry *, int axis) { return block_size(axis); }
u64 __spoke_cuda_global_id(const geometry *shape, int axis) {
  return __spoke_cuda_group_id(shape, axis) * block_size(axis) + thread_index(axis);
}
u64 __spoke_cuda_global_size(const geometry *shape, int axis) { return shape->global[axis]; }
u64 __spoke_cuda_global_offset(const geometry *shape, int axis) { return shape->offset[axis]; }

/// The id of a thread's first item in a range kernel, where it has `items` on this axis.
u64 __spoke_cuda_range_id(const geometry *shape, int axis, u32 items) {
  return (block_index(axis) + shape->first_block[axis]) * (block_size(axis) * items) +
         thread_index(axis);
}

u32 __spoke_cuda_lane_id(const geometry *) { return lane_index(); }
u32 __spoke_cuda_sub_group_id(const geometry *) {
  return ((thread_index(2) * block_size(1) + thread_index(1)) * block_size(0) + thread_index(0)) /
         warp;
}
u32 __spoke_cuda_sub_group_count(const geometry *) { return (block_threads() + warp - 1) / warp; }
u32 __spoke_cuda_sub_group_size(const geometry *shape) {
  const u32 left = block_threads() - __spoke_cuda_sub_group_id(shape) * warp;
  return left < warp ? left : warp;
}

void __spoke_cuda_work_group_barrier(const geometry *) { block_barrier(0); }
void __spoke_cuda_sub_group_barrier(const geometry *) { warp_barrier(whole_warp); }
u32 __spoke_cuda_shuffle(const geometry *, u32 value, u32 lane) {
  return shuffle(whole_warp, value, lane, warp - 1);
}
u64 __spoke_cuda_ballot(const geometry *, bool predicate) { return vote(whole_warp, predicate); }

bool __spoke_cuda_is_local(const geometry *, const void *address) { return is_shared(address); }
bool __spoke_cuda_is_private(const geometry *, const void *address) {
  return is_thread_local(address);
}
}
