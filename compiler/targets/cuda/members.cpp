// Tells each of a sub-group's collectives which lanes of the warp take part.
//
//   __spoke_shuffle(x, lane)    ->    __spoke_cuda_shuffle(width, x, lane, members)
#include "support/members.hpp"
#include "targets/cuda/passes.hpp"

using namespace llvm;

namespace spoke::compiler::cuda {

void bind_collectives(Function &item, unsigned width) {
  if (none_of(instructions(item), is_collective)) return;
  IRBuilder<> builder(&*item.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *whole = width == warp ? static_cast<Value *>(builder.getInt32(~0U))
                               : call_pure(builder, library_prefix + "own_lanes",
                                           builder.getInt32Ty(), builder.getInt32(width));
  const DenseMap<BasicBlock *, Value *> masks =
      members_of_blocks(item, whole, [](IRBuilderBase &at, Value *condition, Value *mask) {
        return call_named(at, library_prefix + "lanes_with", mask->getType(), {condition, mask});
      });
  for (CallInst *call : all<CallInst>(item)) {
    if (!is_collective(*call)) continue;
    builder.SetInsertPoint(call);
    SmallVector<Value *> arguments{builder.getInt32(width)};
    append_range(arguments, call->args());
    arguments.push_back(masks.lookup_or(call->getParent(), whole));
    replace(call, call_named(builder, library_prefix + intrinsic_called(call)->name(),
                             call->getType(), arguments));
  }
}

} // namespace spoke::compiler::cuda
