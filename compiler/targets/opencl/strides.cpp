// Intel's CPU runtime follows how a number grows from one work-item to the next. It takes a sign
// extension, a shift right by 32 or a conversion to a real number to keep that step, although the
// number may wrap, lose bits or be rounded. Where that can happen, the number passes through a mask
// that the driver cannot know. An `int` index with a small step is left alone, since the driver
// makes vector accesses of those.
//
//   (long)(short)(id << 10)    ->    (long)(short)(id << 10 & all_ones)
#include "targets/opencl/passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spoke::compiler::opencl {
namespace {

/// Bounds on the bits of a number's step, along any axis.
struct step {
  unsigned lowest_bit, highest_bit;
  bool may_fall = false;
};
using step_map = DenseMap<const Value *, step>;

/// Nothing if the number is no sum of multiples of ids. A factor that is not constant counts as 1.
std::optional<step> step_of(const Instruction &instruction, const step_map &known) {
  if (is_work_item_id(&instruction)) return step{0, 0};
  std::optional<step> joined;
  for (const Value *operand : instruction.operands())
    if (const auto found = known.find(operand); found != known.end()) {
      const step own = found->second, others = joined.value_or(own);
      joined = step{std::min(others.lowest_bit, own.lowest_bit),
                    std::max(others.highest_bit, own.highest_bit), others.may_fall || own.may_fall};
    }
  if (!joined) return {};

  const auto moved = [&](int lowest, int highest, bool turns = false) {
    return step{joined->lowest_bit + lowest, joined->highest_bit + highest,
                joined->may_fall || turns};
  };
  const APInt *constant = nullptr;
  if (match(&instruction, m_Shl(m_Value(), m_APInt(constant)))) {
    const int count = static_cast<int>(constant->getLimitedValue(64));
    return moved(count, count);
  }
  if (match(&instruction, m_c_Mul(m_Value(), m_APInt(constant))))
    return moved(static_cast<int>(constant->countr_zero()),
                 static_cast<int>(constant->abs().ceilLogBase2()), constant->isNegative());
  if (match(&instruction, m_AShr(m_Value(), m_APInt(constant))) &&
      constant->ule(joined->lowest_bit)) {
    const int count = static_cast<int>(constant->getZExtValue());
    return moved(-count, -count);
  }
  if (instruction.getOpcode() == Instruction::Sub)
    return moved(0, 0, known.contains(instruction.getOperand(1)));
  if (match(&instruction, m_Not(m_Value()))) return moved(0, 0, true);
  const bool keeps_step =
      isa<TruncInst, SExtInst, ZExtInst, PHINode>(instruction) ||
      is_contained({Instruction::Add, Instruction::Mul, Instruction::Or, Instruction::And},
                   instruction.getOpcode());
  return keeps_step ? joined : std::nullopt;
}

bool misleads_driver(const Instruction &instruction, const step &of_operand) {
  constexpr unsigned bits_of_index_step = 16;
  if (isa<UIToFPInst, SIToFPInst>(instruction)) return true;
  const unsigned width = instruction.getOperand(0)->getType()->getScalarSizeInBits();
  const bool falls_as_number = of_operand.may_fall && !is_only_an_index(&instruction);
  if (isa<SExtInst>(instruction))
    return width < 32 || of_operand.highest_bit > bits_of_index_step || falls_as_number;
  return width == 64 && match(&instruction, m_AShr(m_Value(), m_SpecificInt(32))) &&
         (of_operand.lowest_bit < 32 || of_operand.highest_bit > 32 + bits_of_index_step ||
          falls_as_number);
}

} // namespace

bool is_only_an_index(const Value *number, unsigned depth) {
  return all_of(number->users(), [&](const User *user) {
    return isa<GetElementPtrInst>(user) ||
           (depth > 0 && isa<OverflowingBinaryOperator>(user) && is_only_an_index(user, depth - 1));
  });
}

void hide_wrapping_steps(Function &kernel) {
  step_map known;
  std::vector<Instruction *> misleading;
  for (BasicBlock *block : ReversePostOrderTraversal(&kernel))
    for (Instruction &instruction : *block) {
      if (instruction.getType()->isIntegerTy(1)) continue;
      const auto operand = isa<SExtInst, AShrOperator, UIToFPInst, SIToFPInst>(instruction)
                               ? known.find(instruction.getOperand(0))
                               : known.end();
      if (operand != known.end() && misleads_driver(instruction, operand->second))
        misleading.push_back(&instruction);
      else if (const std::optional<step> own = step_of(instruction, known))
        known[&instruction] = *own;
    }
  if (misleading.empty()) return;

  Value *all_ones = hidden_all_ones(kernel);
  for (Instruction *instruction : misleading) {
    IRBuilder<> builder(instruction);
    Value *number = instruction->getOperand(0);
    instruction->setOperand(
        0, builder.CreateAnd(number, builder.CreateTrunc(all_ones, number->getType())));
  }
}

} // namespace spoke::compiler::opencl
