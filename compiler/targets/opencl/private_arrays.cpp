// A driver interleaves its work-items' copies of a private array, or keeps it in registers, only if
// each access names an element. One that it sees as bytes, it gathers and scatters.
//
//   ulong bytes[8]; *(float *)((uchar *)bytes + offset)    ->    float a[16]; a[offset / 4]
#include "targets/opencl/passes.hpp"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spoke::compiler::opencl {
namespace {

/// False if the address has any other use than aligned accesses, at an offset or not.
bool add_accesses(Value &address, SmallVectorImpl<Instruction *> &accesses) {
  return all_of(address.users(), [&](User *user) {
    auto &step = *cast<Instruction>(user);
    if (match(&step, m_PtrAdd(m_Specific(&address), m_Value())))
      return add_accesses(step, accesses);
    if (!is_plain_access(step) || (isa<StoreInst>(step) && step.getOperand(0) == &address))
      return false;
    accesses.push_back(&step);
    return getLoadStoreAlignment(&step) >=
           step.getDataLayout().getTypeStoreSize(getLoadStoreType(&step));
  });
}

Value *offset_of(IRBuilder<> &builder, Value *address) {
  Value *base = nullptr, *offset = nullptr;
  if (!match(address, m_PtrAdd(m_Value(base), m_Value(offset)))) return builder.getInt64(0);
  offset = builder.CreateSExt(offset, builder.getInt64Ty());
  return isa<AllocaInst>(base) ? offset : builder.CreateAdd(offset_of(builder, base), offset);
}

void give_type(AllocaInst &variable) {
  SmallVector<Instruction *> accesses;
  if (!add_accesses(variable, accesses) || accesses.empty() ||
      !all_equal(map_range(accesses, [](Instruction *each) { return getLoadStoreType(each); })))
    return;
  Type *element = getLoadStoreType(accesses.front());
  const unsigned bytes = element->getScalarSizeInBits() / 8;
  if (element->isVectorTy() || bytes < 4) return;
  auto *array =
      ArrayType::get(element, *variable.getAllocationSize(variable.getDataLayout()) / bytes);
  variable.setAllocatedType(array);
  for (Instruction *access : accesses) {
    IRBuilder<> builder(access);
    Value *index =
        builder.CreateLShr(offset_of(builder, getLoadStorePointerOperand(access)), Log2_32(bytes));
    access->setOperand(isa<StoreInst>(access),
                       builder.CreateInBoundsGEP(array, &variable, {builder.getInt64(0), index}));
  }
}

} // namespace

void type_private_arrays(Function &kernel) {
  // Intel's CPU runtime may crash on an interleaved array that lives across a barrier.
  if (!work_group_barriers(kernel).empty()) return;
  for (AllocaInst *variable : all<AllocaInst>(kernel)) give_type(*variable);
  erase_unused(kernel);
}

} // namespace spoke::compiler::opencl
