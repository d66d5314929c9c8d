// What has no vector form runs in a loop over the lanes that are on.
#include "targets/host/passes.hpp"
#include "targets/host/widener.hpp"

using namespace llvm;

namespace spoke::compiler::host {

/// An address costs a lane less to work out from its index, and that to read again, than it would
/// to take them out of a vector.
SmallVector<Instruction *> widener::steps_of_lanes(Instruction &instruction) const {
  constexpr unsigned most_steps = 6;
  SmallVector<Instruction *> steps{&instruction};
  if (!isa<AtomicRMWInst>(instruction)) return steps;
  const auto moves = [&](Value *operand) { return !shapes_.of(operand).is_uniform(); };
  const auto is_cheap = [&](Instruction *step) {
    return (isa<GetElementPtrInst, SExtInst, ZExtInst, TruncInst>(step) || step->isShift() ||
            step->isBitwiseLogicOp()) &&
           count_if(step->operands(), moves) == 1;
  };
  auto *step = dyn_cast<Instruction>(instruction.getOperand(0));
  for (; step && is_cheap(step) && steps.size() < most_steps;
       step = cast<Instruction>(*find_if(step->operands(), moves)))
    steps.insert(steps.begin(), step);

  // Only a lane that runs in step could count on reading before another's update.
  if (auto *load = dyn_cast_or_null<LoadInst>(step);
      load && load->isSimple() && shapes_.of(load->getPointerOperand()).kind == shape::linear &&
      load->getParent() == instruction.getParent() && !scalar_.hasFnAttribute(runs_in_step) &&
      std::none_of(load->getIterator(), instruction.getIterator(),
                   [](const Instruction &between) { return between.mayWriteToMemory(); }))
    steps.insert(steps.begin(), load);
  return steps;
}

Value *widener::lane_by_lane(Instruction &instruction) {
  const SmallVector<Instruction *> steps = steps_of_lanes(instruction);
  const auto is_spaced = [&](Value *operand) {
    return shapes_.of(operand).kind == shape::linear && !shapes_.of(operand).is_uniform();
  };
  SmallDenseMap<Value *, Value *> operands;
  for (Instruction *step : steps)
    for (Value *operand : step->operands())
      if (!shapes_.of(operand).is_uniform() && !is_spaced(operand) && !is_contained(steps, operand))
        operands[operand] = spill(vector(operand));

  const auto for_lane = [&](Value *lane) {
    SmallDenseMap<Value *, Value *> made;
    for (Instruction *step : steps)
      made[step] = copy(*step, [&](Value *operand) {
        if (Value *own = made.lookup(operand)) return own;
        if (is_spaced(operand)) {
          Value *step_size = stride(operand);
          Value *offset =
              builder_.CreateMul(builder_.CreateZExtOrTrunc(lane, step_size->getType()), step_size);
          return operand->getType()->isPointerTy() ? builder_.CreatePtrAdd(first(operand), offset)
                                                   : builder_.CreateAdd(first(operand), offset);
        }
        Value *wide = operands.lookup(operand);
        return wide ? extract_lane(wide, lane, operand->getType()) : first(operand);
      });
    return made[&instruction];
  };
  Type *const result = instruction.use_empty() ? nullptr : wide_type(instruction.getType());
  const auto for_some = [&] { return for_each_lane(mask_bits(mask_), result, for_lane); };
  if (getAtomicSyncScopeID(&instruction) != SyncScope::SingleThread) return for_some();
  // That will be a plain update, which costs less than finding the next lane.
  return choose(
      is_full(), [&] { return for_each_lane(nullptr, result, for_lane); }, for_some, odds::lower);
}

Value *widener::for_each_lane(Value *bits, Type *result_type,
                              function_ref<Value *(Value *)> write) {
  BasicBlock *before = builder_.GetInsertBlock();
  BasicBlock *loop = BasicBlock::Create(builder_.getContext(), "", &wide_);
  BasicBlock *after = BasicBlock::Create(builder_.getContext(), "", &wide_);
  builder_.CreateBr(loop);

  builder_.SetInsertPoint(loop);
  PHINode *progress = builder_.CreatePHI(builder_.getIntNTy(lanes_), 2);
  PHINode *earlier = result_type ? builder_.CreatePHI(result_type, 2) : nullptr;
  Value *lane = bits ? builder_.CreateBinaryIntrinsic(Intrinsic::cttz, progress, builder_.getTrue())
                     : static_cast<Value *>(progress);
  Value *result = write(lane);
  if (earlier) {
    result = insert_lane(earlier, result, lane);
    earlier->addIncoming(PoisonValue::get(result_type), before);
    earlier->addIncoming(result, loop);
  }
  Value *const one = builder_.getIntN(lanes_, 1);
  Value *next = bits ? builder_.CreateAnd(progress, builder_.CreateSub(progress, one))
                     : builder_.CreateAdd(progress, one);
  progress->addIncoming(bits ? bits : builder_.getIntN(lanes_, 0), before);
  progress->addIncoming(next, loop);
  builder_.CreateCondBr(builder_.CreateICmpEQ(next, builder_.getIntN(lanes_, bits ? 0 : lanes_)),
                        after, loop);
  builder_.SetInsertPoint(after);
  return earlier ? result : nullptr;
}

} // namespace spoke::compiler::host
