// Tells each of a sub-group's collectives which lanes of the warp take part.
//
//   __spoke_shuffle(x, lane)              ->    __spoke_cuda_shuffle(width, x, lane, members)
//   __spoke_shuffle(x, own_lane ^ bits)   ->    __spoke_cuda_shuffle_xor(width, x, bits, members)
#include "support/members.hpp"
#include "targets/cuda/passes.hpp"

using namespace llvm;

namespace spoke::compiler::cuda {
namespace {

/// Null unless it is a shuffle with the lane whose number differs in those bits. The instruction
/// then takes them as they are, and needs no register for each partner.
Value *bits_of_partner(const CallInst &call) {
  const auto *partner = is_call_of(&call, intrinsic::shuffle)
                            ? dyn_cast<BinaryOperator>(call.getArgOperand(1))
                            : nullptr;
  if (!partner || partner->getOpcode() != Instruction::Xor) return nullptr;
  for (const unsigned side : {0, 1})
    if (is_call_of(partner->getOperand(side), intrinsic::lane_id))
      return partner->getOperand(!side);
  return nullptr;
}

} // namespace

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
    StringRef name = intrinsic_called(call)->name();
    if (Value *bits = bits_of_partner(*call)) name = "shuffle_xor", arguments[2] = bits;
    replace(call, call_named(builder, library_prefix + name, call->getType(), arguments));
  }
}

} // namespace spoke::compiler::cuda
