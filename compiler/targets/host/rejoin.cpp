// The optimiser likes to work a value out on each way to a join. If lanes part ways there, the
// result would differ between them for all we know, and each address made from it would be
// gathered.
//
//   if (c) x = n * 4; else y = n * 4; phi(x, y)    ->    n * 4
#include "targets/host/passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>

using namespace llvm;

namespace spoke::compiler::host {
namespace {

/// Whether it gives the same wherever it stands.
bool follows_from_operands(const Instruction &step) {
  if (const intrinsic_row *row = intrinsic_called(&step))
    return !step.mayReadOrWriteMemory() && !row->is_convergent();
  return isa<BinaryOperator, CastInst, GetElementPtrInst, CmpInst, SelectInst>(step) ||
         reads_fixed_argument(step);
}

bool are_equal(const Value *one, const Value *other, unsigned &budget) {
  if (one == other) return true;
  const auto *first = dyn_cast<Instruction>(one), *second = dyn_cast<Instruction>(other);
  if (!first || !second || budget == 0) return false;
  --budget;
  if (!follows_from_operands(*first) || !follows_from_operands(*second) ||
      !first->isSameOperationAs(second, Instruction::CompareIgnoringAlignment))
    return false;
  return all_of(zip(first->operands(), second->operands()), [&](const auto &pair) {
    return are_equal(std::get<0>(pair), std::get<1>(pair), budget);
  });
}

/// The values are equal, and there is one for each way to the join.
Value *compute_at(Instruction &next, ArrayRef<Value *> values) {
  if (all_equal(values)) return values.front();
  Instruction *made = cast<Instruction>(values.front())->clone();
  made->dropUBImplyingAttrsAndMetadata();
  for (Value *each : values) {
    made->andIRFlags(each);
    combineMetadataForCSE(made, cast<Instruction>(each), true);
  }
  for (Use &operand : made->operands())
    operand = compute_at(next, map_to_vector(values, [&](Value *each) {
                           return cast<User>(each)->getOperand(operand.getOperandNo());
                         }));
  made->insertBefore(next.getIterator());
  return made;
}

} // namespace

void rejoin_values(Function &form) {
  if (lanes_of(form) == 1) return;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&form))
    for (PHINode &phi : make_early_inc_range(block->phis())) {
      const SmallVector<Value *> values(phi.incoming_values());
      if (!all_equal(values) && all_of(values, [&](const Value *value) {
            unsigned budget = 32;
            return are_equal(values.front(), value, budget);
          }))
        replace(&phi, compute_at(*block->getFirstInsertionPt(), values));
    }
  run_passes(form, "early-cse");
}

} // namespace spoke::compiler::host
