// A kernel's loop often strides too far for the processor's prefetcher, since it was written for
// lanes that run side by side. So each round asks for a part of what later packs will
// need. Where each work-group has a block of its own, that is what the next one reads and writes.
// Otherwise it is what one of the next few packs in the row reads.
//
//   for (k ...) a[group * n + k * size + i]    ->    fetch_block(&a[...], n)
#include "targets/host/pack_abi.hpp"
#include "targets/host/passes.hpp"
#include "targets/host/widener.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// Work-groups that lie just that far apart share rows, and have no blocks of their own.
bool is_group_size(const Value *factor) {
  const auto *conversion = dyn_cast<CastInst>(factor);
  return is_call_of(conversion ? conversion->getOperand(0) : factor, intrinsic::local_size);
}

} // namespace

/// Only a guess, which ignores wrapping. Null for what does not seem to move.
Value *widener::step_to_next_group(Value *value, unsigned &budget) {
  auto *step = dyn_cast<Instruction>(value);
  if (!step || budget == 0 || !step->getType()->isIntOrPtrTy()) return nullptr;
  --budget;
  Type *const word = builder_.getInt64Ty();
  const auto of_operand = [&](unsigned index) {
    return step_to_next_group(step->getOperand(index), budget);
  };
  const auto sum = [&](Value *one, Value *other) {
    return one && other ? builder_.CreateAdd(one, other) : one ? one : other;
  };
  const auto scaled = [&](unsigned moving) -> Value * {
    Value *const factor = step->getOperand(!moving);
    if (!shapes_.of(factor).is_uniform() || is_group_size(factor)) return nullptr;
    Value *inner = of_operand(moving);
    return inner ? builder_.CreateBinOp(cast<BinaryOperator>(step)->getOpcode(), inner,
                                        builder_.CreateSExtOrTrunc(first(factor), word))
                 : nullptr;
  };

  if (is_call_of(step, intrinsic::group_id) && literal_argument(*cast<CallInst>(step), 0) == 0)
    return builder_.getInt64(1);
  switch (step->getOpcode()) {
  case Instruction::PHI: {
    const auto entered = flow_.entered_at.find(step->getParent());
    if (entered == flow_.entered_at.end()) return nullptr;
    return step_to_next_group(
        cast<PHINode>(step)->getIncomingValueForBlock(flow_.constructs[entered->second].before),
        budget);
  }
  case Instruction::GetElementPtr: {
    Value *total = of_operand(0);
    for (auto level = gep_type_begin(step); level != gep_type_end(step); ++level)
      if (Value *inner = step_to_next_group(level.getOperand(), budget))
        total =
            sum(total, builder_.CreateMul(inner, builder_.getInt64(level.getSequentialElementStride(
                                                     step->getDataLayout()))));
    return total;
  }
  case Instruction::Add:
  case Instruction::Or: {
    Value *left = of_operand(0);
    return sum(left, of_operand(1));
  }
  case Instruction::Mul:
    if (Value *product = scaled(1)) return product;
    [[fallthrough]];
  case Instruction::Shl: return scaled(0);
  case Instruction::Sub:
  case Instruction::Trunc:
  case Instruction::SExt:
  case Instruction::ZExt:
  case Instruction::Freeze: return of_operand(0);
  default: return nullptr;
  }
}

void widener::fetch_ahead(Instruction &access, Value *start, std::uint64_t bytes) {
  // What lies farther ahead would have left the cache by the time that it is read.
  constexpr std::uint64_t along_row = 128, largest_block = 64 << 10;
  Value *const address = getLoadStorePointerOperand(&access);
  const Value *base = getUnderlyingObject(address, 0);
  if (!in_loop_ || isa<AllocaInst>(base) || is_groups_memory(base)) return;
  unsigned budget = 32;
  Value *const nearby = builder_.getInt64(along_row);
  if (Value *step = step_to_next_group(address, budget);
      step && fetched_blocks_ < most_fetched_blocks) {
    step = builder_.CreateFreeze(step);
    Value *distance = builder_.CreateSelect(
        builder_.CreateICmpULE(step, builder_.getInt64(largest_block)), step, nearby);
    call_intrinsic(
        builder_, intrinsic::fetch_block, builder_.getVoidTy(),
        {builder_.getInt32(fetched_blocks_++), start, distance, builder_.getInt64(bytes)});
  } else if (isa<LoadInst>(access)) {
    Value *const reading = builder_.getInt32(0), *const data = builder_.getInt32(1);
    Value *const into_first_cache = builder_.getInt32(3);
    builder_.CreateIntrinsic(
        Intrinsic::prefetch, {start->getType()},
        {builder_.CreatePtrAdd(start, nearby), reading, into_first_cache, data});
  }
}

} // namespace spoke::compiler::host
