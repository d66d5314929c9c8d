// Intel's CPU runtime follows how a number grows from one work-item to the next, and takes a sign
// extension or a shift right by 32 to keep that step, although the number may wrap or lose bits.
// Where that can happen, the number passes through a mask that the driver cannot know. An `int`
// index with a small step is left alone, since the driver makes vector accesses of those.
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
};
using step_map = DenseMap<const Value *, step>;

/// Nothing if the number is no sum of multiples of ids, or if no constant gives their factors.
std::optional<step> step_of(const Instruction &instruction, const step_map &known) {
  if (is_work_item_id(&instruction)) return step{0, 0};
  std::optional<step> joined;
  for (const Value *operand : instruction.operands())
    if (const auto found = known.find(operand); found != known.end())
      joined =
          step{std::min(joined.value_or(found->second).lowest_bit, found->second.lowest_bit),
               std::max(joined.value_or(found->second).highest_bit, found->second.highest_bit)};
  if (!joined) return {};

  const APInt *constant = nullptr;
  if (match(&instruction, m_Shl(m_Value(), m_APInt(constant)))) {
    const unsigned count = constant->getLimitedValue(64);
    return step{joined->lowest_bit + count, joined->highest_bit + count};
  }
  if (match(&instruction, m_c_Mul(m_Value(), m_APInt(constant))))
    return step{joined->lowest_bit + constant->countr_zero(),
                joined->highest_bit + constant->abs().ceilLogBase2()};
  if (match(&instruction, m_AShr(m_Value(), m_APInt(constant))) &&
      constant->ule(joined->lowest_bit)) {
    const unsigned count = constant->getZExtValue();
    return step{joined->lowest_bit - count, joined->highest_bit - count};
  }
  const bool keeps_step =
      isa<TruncInst, SExtInst, ZExtInst, PHINode>(instruction) ||
      is_contained({Instruction::Add, Instruction::Sub, Instruction::Or, Instruction::And},
                   instruction.getOpcode());
  return keeps_step ? joined : std::nullopt;
}

bool misleads_driver(const Instruction &instruction, const step &of_operand) {
  constexpr unsigned bits_of_index_step = 16;
  const unsigned width = instruction.getOperand(0)->getType()->getScalarSizeInBits();
  if (isa<SExtInst>(instruction)) return width < 32 || of_operand.highest_bit > bits_of_index_step;
  return width == 64 && match(&instruction, m_AShr(m_Value(), m_SpecificInt(32))) &&
         (of_operand.lowest_bit < 32 || of_operand.highest_bit > 32 + bits_of_index_step);
}

} // namespace

void hide_wrapping_steps(Function &kernel) {
  step_map known;
  std::vector<Instruction *> misleading;
  for (BasicBlock *block : ReversePostOrderTraversal(&kernel))
    for (Instruction &instruction : *block) {
      if (!instruction.getType()->isIntegerTy() || instruction.getType()->isIntegerTy(1)) continue;
      const auto operand = isa<SExtInst, AShrOperator>(instruction)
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
