// Most packs lie away from every edge that a kernel tests for, and their lanes all go one way. They
// get a second body, which needs no masks for those tests.
//
//   if (i < n) a[i] = 0;    ->    if (the pack is full && (i < n) == (i + 15 < n))
//                                   { if (i < n) a[i .. i + 15] = 0; }
//                                 else the body with masks
#include "targets/host/passes.hpp"
#include "targets/host/widener.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// Whether it gives the same at the kernel's start, if its operands do.
bool can_run_first(const Instruction &step) {
  if (const auto *load = dyn_cast<LoadInst>(&step)) {
    const auto *arguments =
        dyn_cast<Argument>(load->getPointerOperand()->stripInBoundsConstantOffsets());
    return load->isSimple() && arguments && arguments->onlyReadsMemory();
  }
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

void widener::add_interior() {
  forms_[scalar_.getArg(0)].first = wide_.getArg(0);
  SetVector<Instruction *> steps;
  const SmallVector<ICmpInst *> tests = find_edge_tests(scalar_, shapes_, steps);
  if (tests.empty() || any_of(all(scalar_), [](Instruction *each) { return cooperates(*each); }))
    return;

  BasicBlock *const with_masks = &wide_.getEntryBlock();
  builder_.SetInsertPoint(BasicBlock::Create(builder_.getContext(), "", &wide_, with_masks));
  mask_ = splat(builder_.getTrue());
  for (Instruction *step : steps) {
    step->dropUBImplyingAttrsAndMetadata();
    widen_instruction(*step);
  }
  Value *is_inside = builder_.CreateICmpEQ(
      call_intrinsic(builder_, intrinsic::active_lanes, builder_.getInt32Ty()),
      builder_.getInt32(lanes_));
  for (ICmpInst *test : tests) is_inside = builder_.CreateAnd(is_inside, lanes_agree(*test));

  BasicBlock *const inside = widener(scalar_, wide_, flow_, lanes_, tests).run();
  builder_.CreateCondBr(is_inside, inside, with_masks,
                        MDBuilder(builder_.getContext()).createBranchWeights(8, 1));
  for (AllocaInst *variable : all<AllocaInst>(wide_))
    if (variable != &wide_.front().front()) variable->moveBefore(wide_.front().begin());
  wide_.addFnAttr(has_interior);
}

} // namespace spoke::compiler::host
