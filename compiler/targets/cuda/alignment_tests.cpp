// Code that tests an address in local memory, to choose wide accesses, can mostly be answered here.
// Later the address has changed its space, and LLVM knows none of its bits.
//
//   (address(tile + 40 * row) | 80) & 15    ->    0
#include "support/loops.hpp"
#include "targets/cuda/passes.hpp"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spoke::compiler::cuda {

void fold_alignment_tests(Function &item) {
  const std::vector<CallInst *> starts = calls_of(item, intrinsic::local_memory);
  if (starts.empty() || all<PtrToIntInst>(item).empty()) return;
  for (CallInst *start : starts)
    start->addRetAttr(Attribute::getWithAlignment(item.getContext(), Align(shared_alignment)));

  loop_analyses known(item);
  const auto zeros_of = [&](Value *number) {
    return known.evolution.getMinTrailingZeros(known.evolution.getSCEV(number));
  };
  SmallVector<Instruction *> passed;
  for (BinaryOperator *test : all<BinaryOperator>(item)) {
    Value *address = nullptr, *other = nullptr;
    const APInt *mask = nullptr;
    const auto bits = m_PtrToInt(m_Value(address));
    if (match(test, m_And(m_CombineOr(bits, m_c_Or(bits, m_Value(other))), m_LowBitMask(mask))) &&
        zeros_of(address) >= mask->countr_one() &&
        (!other || zeros_of(other) >= mask->countr_one()))
      passed.push_back(test);
  }
  for (Instruction *test : passed) replace(test, Constant::getNullValue(test->getType()));
}

} // namespace spoke::compiler::cuda
