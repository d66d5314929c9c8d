// A range is run row by row, which suits a kernel that streams through its arrays. One that walks
// down columns comes back to each line of the cache in its next row, and is better run in bands of
// rows, column by column.
//
//   out[x][y] = in[y][x]        for (k ...) sum += a[y][k] * b[k][x]
//
// One that reads an array at several places is likely to come back to each plane in its next.
#include "targets/host/passes.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// The values that follow from the id along `axis`; with `as_it_is`, without being multiplied by
/// anything but a small constant.
SmallPtrSet<const Value *, 32> following_from(Function &kernel, unsigned axis, bool as_it_is) {
  SmallVector<const Value *> open;
  for (CallInst *id : calls_of(kernel, intrinsic::global_id))
    if (literal_argument(*id, 0) == axis) open.push_back(id);
  SmallPtrSet<const Value *, 32> found;
  while (!open.empty()) {
    const auto *step = cast<Instruction>(open.pop_back_val());
    const bool scales =
        step->getOpcode() == Instruction::Mul || step->getOpcode() == Instruction::Shl;
    const auto *factor = scales ? dyn_cast<ConstantInt>(step->getOperand(1)) : nullptr;
    const bool spreads = scales && !(factor && !factor->uge(4));
    if (!isa<LoadInst>(step) && !(as_it_is && spreads) && found.insert(step).second)
      append_range(open, step->users());
  }
  return found;
}

bool may_reread_planes(Function &kernel, const LoopInfo &loops) {
  const auto by_plane = following_from(kernel, 2, false);
  SmallDenseMap<std::uint64_t, unsigned> reads;
  return any_of(all<LoadInst>(kernel), [&](const LoadInst *load) {
    const Value *address = load->getPointerOperand();
    const auto argument = offset_in_arguments(getUnderlyingObject(address, 0));
    return argument && by_plane.contains(address) &&
           (++reads[*argument] == 3 || loops.getLoopFor(load->getParent()));
  });
}

} // namespace

void choose_order_of_work(Function &kernel, const image::kernel_facts &facts) {
  if (facts.kind != image::kernel_kind::range || facts.dimensions == 1) return;
  const auto by_column = following_from(kernel, 0, false),
             along_row = following_from(kernel, 0, true), by_row = following_from(kernel, 1, false),
             down_column = following_from(kernel, 1, true);
  const LoopInfo loops{DominatorTree(kernel)};
  if (any_of(instructions(kernel), [&](const Instruction &access) {
        const Value *address = getLoadStorePointerOperand(&access);
        if (!address || !by_column.contains(address)) return false;
        return (down_column.contains(address) && !along_row.contains(address)) ||
               (!by_row.contains(address) && loops.getLoopFor(access.getParent()));
      }))
    kernel.addFnAttr(wants_bands);
  if (facts.dimensions == 3 && may_reread_planes(kernel, loops)) kernel.addFnAttr(wants_bricks);
}

} // namespace spoke::compiler::host
