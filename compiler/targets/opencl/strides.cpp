// Intel's CPU runtime follows how a number grows from one work-item to the next. It takes a sign
// extension, a shift right by 32 or a conversion to a real number to keep that step, although the
// number may wrap, lose bits or be rounded, and it extends numbers itself to compare them. Where
// that can happen, the number passes through a mask that the driver cannot know. Indices keep the
// plain `int` if its step is small, since the driver makes vector accesses of those.
//
//   (long)(short)(id << 10)    ->    (long)(short)(id << 10 & all_ones)
#include "targets/opencl/passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spoke::compiler::opencl {
namespace {

constexpr unsigned bits_of_index_step = 16;

/// Bounds on the bits of a number's step, along any axis.
struct step {
  unsigned lowest_bit, highest_bit;
  bool may_wrap = false; ///< in 32 bits, though the ids do not
};
using step_map = DenseMap<const Value *, step>;

/// Whether an operand that follows no id may take the number past the end of an `int`.
bool may_move_far(const Instruction &instruction, const step_map &known) {
  if (isa<PHINode>(instruction)) return true;
  if (!isa<OverflowingBinaryOperator>(instruction) || isa<TruncInst>(instruction) ||
      (instruction.hasNoSignedWrap() && instruction.getType()->isIntegerTy(32)))
    return false;
  return any_of(instruction.operand_values(), [&](const Value *operand) {
    const auto *number = dyn_cast<ConstantInt>(operand);
    return number ? number->getValue().getSignificantBits() > bits_of_index_step
                  : !known.contains(operand) && !axis_of_group_start(operand);
  });
}

/// Nothing if the number is no sum of multiples of ids. A factor that is not constant counts as 1,
/// and a shift that is not as any.
std::optional<step> step_of(const Instruction &instruction, const step_map &known) {
  if (is_work_item_id(&instruction)) return step{0, 0};
  std::optional<step> joined;
  for (const Value *operand : instruction.operands())
    if (const auto found = known.find(operand); found != known.end()) {
      const step own = found->second, others = joined.value_or(own);
      joined = step{std::min(others.lowest_bit, own.lowest_bit),
                    std::max(others.highest_bit, own.highest_bit), others.may_wrap || own.may_wrap};
    }
  if (!joined) return {};
  joined->may_wrap |= may_move_far(instruction, known);

  const auto moved = [&](int lowest, int highest, bool turns = false) {
    return step{joined->lowest_bit + lowest, joined->highest_bit + highest,
                joined->may_wrap || turns};
  };
  const APInt *constant = nullptr;
  if (match(&instruction, m_Shl(m_Value(), m_APInt(constant)))) {
    const int count = static_cast<int>(constant->getLimitedValue(64));
    return moved(count, count);
  }
  if (instruction.getOpcode() == Instruction::Shl && known.contains(instruction.getOperand(0)))
    return moved(0, static_cast<int>(instruction.getType()->getScalarSizeInBits()) - 1, true);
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

bool extends_an_int(const Instruction &instruction) {
  return isa<SExtInst>(instruction) || (instruction.getType()->isIntegerTy(64) &&
                                        match(&instruction, m_AShr(m_Value(), m_SpecificInt(32))));
}

bool wraps_soon(const Value &number, const step &own) {
  const unsigned bits = number.getType()->getScalarSizeInBits();
  return bits < 32 || (bits == 32 && own.highest_bit > bits_of_index_step);
}

/// Whether the driver would be misled even about an index.
bool loses_its_step(const Instruction &instruction, const step &of_operand) {
  if (isa<UIToFPInst, SIToFPInst>(instruction)) return true;
  if (isa<SExtInst>(instruction)) return wraps_soon(*instruction.getOperand(0), of_operand);
  return extends_an_int(instruction) &&
         (of_operand.lowest_bit < 32 || of_operand.highest_bit > 32 + bits_of_index_step);
}

bool goes_into_indices(const User *user, unsigned depth) {
  return isa<GetElementPtrInst>(user) ||
         (depth > 0 && isa<OverflowingBinaryOperator>(user) && is_only_an_index(user, depth - 1));
}

void give_indices_a_copy(Instruction &number) {
  const auto is_index = [](const Use &use) {
    return goes_into_indices(use.getUser(), index_depth);
  };
  if (none_of(number.uses(), is_index)) return;
  number.replaceUsesWithIf(IRBuilder<>(&number).Insert(number.clone()), is_index);
}

} // namespace

bool is_only_an_index(const Value *number, unsigned depth) {
  return all_of(number->users(), [&](const User *user) { return goes_into_indices(user, depth); });
}

void hide_wrapping_steps(Function &kernel) {
  step_map known;
  std::vector<Use *> misleading;
  for (BasicBlock *block : ReversePostOrderTraversal(&kernel))
    for (Instruction &instruction : *block) {
      if (auto *test = dyn_cast<ICmpInst>(&instruction); test && test->isRelational())
        for (Use &side : test->operands())
          if (const auto found = known.find(side);
              found != known.end() && wraps_soon(*side, found->second))
            misleading.push_back(&side);
      if (instruction.getType()->isIntegerTy(1)) continue;
      const auto operand = isa<SExtInst, AShrOperator, UIToFPInst, SIToFPInst>(instruction)
                               ? known.find(instruction.getOperand(0))
                               : known.end();
      if (operand != known.end() && loses_its_step(instruction, operand->second)) {
        misleading.push_back(&instruction.getOperandUse(0));
      } else if (operand != known.end() && operand->second.may_wrap &&
                 extends_an_int(instruction) && !is_only_an_index(&instruction)) {
        give_indices_a_copy(instruction);
        misleading.push_back(&instruction.getOperandUse(0));
      } else if (const std::optional<step> own = step_of(instruction, known)) {
        known[&instruction] = *own;
      }
    }
  mask_with_hidden_ones(kernel, misleading);
}

} // namespace spoke::compiler::opencl
