// Most packs lie away from every edge that a kernel tests for, and their lanes all go one way. They
// get a second body, which needs no masks for those tests. The loops ask how many such packs lie
// ahead, and run them without asking again.
//
//   if (i < n) a[i] = 0;    ->    measure_interior:  (i < n) == (i + 15 < n) ? (n - i) / 16 : 0
//                                 interior:          if (i < n) a[i .. i + 15] = 0;
//                                 start:             the body with masks
#include "targets/host/pack_abi.hpp"
#include "targets/host/passes.hpp"
#include "targets/host/widener.hpp"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// Whether it gives the same at the kernel's start, if its operands do.
bool can_run_first(const Instruction &step) {
  if (isa<LoadInst>(step)) return reads_fixed_argument(step);
  if (const intrinsic_row *row = intrinsic_called(&step))
    return row->about == intrinsic_row::subject::position;
  return !isa<PHINode, AllocaInst>(step) && !step.mayReadOrWriteMemory() &&
         isSafeToSpeculativelyExecute(&step);
}

/// Adds what `value` is made from, and then itself. False if the kernel's start cannot compute it.
bool add_steps(Value *value, const shapes &shapes, SetVector<Instruction *> &steps,
               unsigned depth = 0) {
  constexpr unsigned deepest = 12;
  auto *step = dyn_cast<Instruction>(value);
  if (!step || steps.contains(step)) return true;
  if (depth == deepest || shapes.of(step).kind == shape::varying || !can_run_first(*step))
    return false;
  for (Value *operand : step->operands())
    if (!add_steps(operand, shapes, steps, depth + 1)) return false;
  steps.insert(step);
  return true;
}

/// The tests that compare a work-item's place with a bound. Each then has the place on its left.
SmallVector<ICmpInst *> find_edge_tests(Function &function, const shapes &shapes,
                                        SetVector<Instruction *> &steps) {
  constexpr std::int64_t longest_stride = 1 << 16;
  SmallVector<ICmpInst *> tests;
  for (ICmpInst *test : all<ICmpInst>(function)) {
    if (shapes.of(test).is_uniform()) continue;
    if (shapes.of(test->getOperand(0)).is_uniform()) test->swapOperands();
    Value *place = test->getOperand(0), *bound = test->getOperand(1);
    const std::int64_t stride = shapes.of(place).stride;
    if (place->getType()->getScalarSizeInBits() < 32 || stride == 0 || stride > longest_stride ||
        stride < -longest_stride || !shapes.of(bound).is_uniform() ||
        !add_steps(place, shapes, steps) || !add_steps(bound, shapes, steps))
      continue;
    test->dropPoisonGeneratingFlags(); // the first lane, which answers for all, may be off
    tests.push_back(test);
  }
  return tests;
}

} // namespace

Value *widener::lanes_agree(ICmpInst &test) {
  Value *place = test.getOperand(0), *bound = first(test.getOperand(1));
  const std::int64_t span = shapes_.of(place).stride * (lanes_ - 1);
  Value *length = ConstantInt::get(place->getType(), std::abs(span));
  Value *low = span > 0 ? first(place) : builder_.CreateSub(first(place), length);
  Value *agree = builder_.CreateICmpUGT(builder_.CreateSub(bound, low), length);
  if (!test.isEquality()) {
    Value *high = builder_.CreateAdd(low, length);
    Value *at_low = builder_.CreateICmp(test.getPredicate(), low, bound);
    agree = builder_.CreateICmpEQ(at_low, builder_.CreateICmp(test.getPredicate(), high, bound));
    Value *does_not_wrap =
        builder_.CreateICmp(test.isSigned() ? ICmpInst::ICMP_SLT : ICmpInst::ICMP_ULT, low, high);
    agree = builder_.CreateAnd(agree, does_not_wrap);
  }
  return builder_.CreateFreeze(builder_.CreateAnd(agree, is_linear(place)));
}

Value *widener::packs_that_agree(ICmpInst &test) {
  // A place that is linear over any pack is so over a whole row.
  const shape form = shapes_.of(test.getOperand(0));
  if (form.kind != shape::linear) return builder_.getInt64(1);
  Value *place = first(test.getOperand(0)), *bound = first(test.getOperand(1));
  if (form.stride < 0) place = builder_.CreateNot(place), bound = builder_.CreateNot(bound);
  Value *room = builder_.CreateSub(bound, place);
  if (!test.isEquality()) {
    const unsigned width = place->getType()->getIntegerBitWidth();
    Value *highest = builder_.getInt(test.isSigned() ? APInt::getSignedMaxValue(width)
                                                     : APInt::getMaxValue(width));
    room =
        builder_.CreateBinaryIntrinsic(Intrinsic::umin, room, builder_.CreateSub(highest, place));
  }
  return builder_.CreateUDiv(
      builder_.CreateZExt(builder_.CreateFreeze(room), builder_.getInt64Ty()),
      builder_.getInt64(std::abs(form.stride) * lanes_));
}

void widener::add_interior() {
  forms_[scalar_.getArg(0)].first = wide_.getArg(0);
  SetVector<Instruction *> steps;
  const SmallVector<ICmpInst *> tests = find_edge_tests(scalar_, shapes_, steps);
  if (tests.empty() || any_of(all(scalar_), [](Instruction *each) { return cooperates(*each); }))
    return;

  BasicBlock *const with_masks = &wide_.getEntryBlock();
  LLVMContext &context = builder_.getContext();
  builder_.SetInsertPoint(BasicBlock::Create(context, "", &wide_, with_masks));
  SwitchInst *choice = builder_.CreateSwitch(
      call_intrinsic(builder_, intrinsic::resume_point, builder_.getInt32Ty()), with_masks);
  builder_.SetInsertPoint(BasicBlock::Create(context, "", &wide_));
  choice->addCase(builder_.getInt32(measure_interior), builder_.GetInsertBlock());
  mask_ = splat(builder_.getTrue());
  for (Instruction *step : steps) {
    step->dropUBImplyingAttrsAndMetadata();
    widen_instruction(*step);
  }
  Value *is_inside = builder_.getTrue(), *packs = builder_.getInt64(-1);
  for (ICmpInst *test : tests) {
    is_inside = builder_.CreateAnd(lanes_agree(*test), is_inside);
    packs = builder_.CreateBinaryIntrinsic(Intrinsic::umin, packs, packs_that_agree(*test));
  }
  packs = builder_.CreateBinaryIntrinsic(Intrinsic::umax, packs, builder_.getInt64(1));
  call_intrinsic(builder_, intrinsic::interior_packs, builder_.getVoidTy(),
                 builder_.CreateSelect(is_inside, packs, builder_.getInt64(0)));
  builder_.CreateRetVoid();

  choice->addCase(builder_.getInt32(interior), widener(scalar_, wide_, flow_, lanes_, tests).run());
  for (AllocaInst *variable : all<AllocaInst>(wide_))
    if (variable != &wide_.front().front()) variable->moveBefore(wide_.front().begin());
  wide_.addFnAttr(has_interior);
}

} // namespace spoke::compiler::host
