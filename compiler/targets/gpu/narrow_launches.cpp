// SYCL's ids and sizes have 64 bits, and a GPU's arithmetic has 32. A kernel's variants assume that
// the sizes and strides which it is given fit 31 bits, as its ids then do.
//
//   p[y * width + x]    ->    p[y * u64(u32(width)) + x]
#include "targets/gpu/passes.hpp"

#include <llvm/IR/MDBuilder.h>

#include <set>

using namespace llvm;

namespace spoke::compiler::gpu {
namespace {

bool is_position(const Value *value) {
  const intrinsic_row *row = intrinsic_called(value);
  return row && row->about == intrinsic_row::subject::position;
}

bool is_arithmetic(const Value *value) {
  return isa<BinaryOperator, PHINode, SelectInst>(value) && value->getType()->isIntegerTy(64);
}

/// Adds the arithmetic among the neighbours of what is there, at any distance.
template <typename Neighbours> void spread(SetVector<Value *> &found, Neighbours neighbours_of) {
  for (std::size_t next = 0; next < found.size(); ++next)
    for (Value *neighbour : neighbours_of(cast<User>(found[next])))
      if (is_arithmetic(neighbour)) found.insert(neighbour);
}

/// The operations that make an index of an id, or test or divide it. What is multiplied for another
/// purpose, as a hash's seed is, may well be large.
SmallVector<Instruction *> operations_on_ids(Function &item) {
  SetVector<Value *> from_ids, for_addresses;
  from_ids.insert_range(make_filter_range(make_pointer_range(instructions(item)), is_position));
  spread(from_ids, [](User *each) { return each->users(); });
  for_addresses.insert_range(all<GetElementPtrInst>(item));
  spread(for_addresses, [](User *each) { return each->operand_values(); });

  SmallVector<Instruction *> found;
  for (Instruction &each : instructions(item))
    if ((isa<ICmpInst>(each) || each.isIntDivRem() ||
         (each.getOpcode() == Instruction::Mul && for_addresses.contains(&each))) &&
        any_of(each.operand_values(), [&](Value *operand) { return from_ids.contains(operand); }))
      found.push_back(&each);
  return found;
}

/// It has the launch's offset added, unless it is local.
bool is_id(const Value *value) {
  const auto *sum = dyn_cast<AddOperator>(value);
  return sum ? all_of(sum->operand_values(), is_position) : is_position(value);
}

} // namespace

std::string assume_narrow_arguments(Function &item) {
  std::set<std::uint64_t> offsets;
  for (const Instruction *operation : operations_on_ids(item))
    for (const Value *operand : operation->operand_values())
      if (const auto offset = offset_in_arguments(operand);
          offset && operand->getType()->isIntegerTy(64))
        offsets.insert(*offset);

  for (LoadInst *load : all<LoadInst>(item)) {
    const std::optional<std::uint64_t> offset = offset_in_arguments(load);
    if (!offset || !offsets.contains(*offset) || !load->getType()->isIntegerTy(64)) continue;
    IRBuilder<> builder(load);
    LoadInst *low = builder.CreateAlignedLoad(builder.getInt32Ty(), load->getPointerOperand(),
                                              load->getAlign());
    low->setMetadata(LLVMContext::MD_range,
                     MDBuilder(item.getContext()).createRange(APInt(32, 0), APInt(32, 1U << 31)));
    replace(load, builder.CreateZExt(low, load->getType(), "", true));
  }
  std::string words;
  for (const std::uint64_t offset : offsets) words += " narrow@" + std::to_string(offset);
  return words;
}

bool divides_ids(Function &item) {
  // In a longer one the division is lost, and a variant would double the time to compile it.
  constexpr unsigned longest = 2000;
  return item.getInstructionCount() <= longest &&
         any_of(instructions(item), [](const Instruction &each) {
           return each.isIntDivRem() && is_id(each.getOperand(0));
         });
}

} // namespace spoke::compiler::gpu
