// LLVM moves a choice between null and a shared or private pointer into that address space, from
// which null does not come back as null. It cannot move a value that it does not know.
//
//   select %c, %in_shared, null    ->    select %c, %in_shared, %hidden_zero
#include "targets/cuda/passes.hpp"

using namespace llvm;

namespace spoke::compiler::cuda {
namespace {

bool is_generic_null(const Value *value) {
  return isa<ConstantPointerNull>(value) && value->getType()->getPointerAddressSpace() == 0;
}

/// A global address is the same number as its generic one.
bool may_be_in_a_window(const Value *pointer) {
  if (!pointer->getType()->isPointerTy()) return false;
  return any_of(objects_of(pointer), [](const Value *object) {
    return isa<AllocaInst>(object) || object->getType()->getPointerAddressSpace() > global_space;
  });
}

} // namespace

void hide_null_pointers(Function &function) {
  CallInst *hidden = nullptr;
  for (Instruction *user : all(function)) {
    if (!isa<PHINode, SelectInst, ICmpInst>(user) || none_of(user->operands(), is_generic_null) ||
        none_of(user->operands(), may_be_in_a_window))
      continue;
    if (!hidden) hidden = hidden_zero(function, PointerType::getUnqual(function.getContext()));
    user->replaceUsesOfWith(Constant::getNullValue(hidden->getType()), hidden);
  }
}

} // namespace spoke::compiler::cuda
