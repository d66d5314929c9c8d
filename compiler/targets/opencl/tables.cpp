// Puts all constants in one array of bytes. An address among them becomes a tagged offset, so a
// table may point at any other, or into itself.
//
//   @a = constant i32 7, @b = constant ptr @a    ->    @tables = [7, 0, ..., tag + 0]
#include "targets/opencl/pointers.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

namespace spoke::compiler::opencl {
namespace {

/// Devices promise 64 KiB of constant memory, and a SPIR-V instruction has under 65,536 operands.
constexpr std::uint64_t most_constant_bytes = std::uint64_t{48} << 10;

/// `to` starts as zeros. Fails on what is still not a number.
bool write_bytes(Constant *value, MutableArrayRef<std::uint8_t> to, const DataLayout &layout) {
  if (value->isNullValue() || isa<UndefValue>(value)) return true;
  if (auto *plain = dyn_cast<ConstantDataArray>(value)) {
    copy(plain->getRawDataValues(), to.begin());
    return true;
  }
  Type *type = value->getType();
  if (type->isAggregateType()) {
    auto *record = dyn_cast<StructType>(type);
    return all_of(seq(value->getNumOperands()), [&](unsigned index) {
      const std::uint64_t offset =
          record ? layout.getStructLayout(record)->getElementOffset(index)
                 : layout.getTypeAllocSize(type->getArrayElementType()) * index;
      return write_bytes(value->getAggregateElement(index), to.drop_front(offset), layout);
    });
  }
  if (type->isPointerTy()) value = ConstantExpr::getPtrToInt(value, layout.getIntPtrType(type));
  value = ConstantFoldConstant(value, layout);
  // LLVM reads no bytes from an integer that ends within one.
  if (auto *number = dyn_cast<ConstantInt>(value); number && type->isIntegerTy())
    value = ConstantInt::get(type->getContext(),
                             number->getValue().zext(layout.getTypeStoreSizeInBits(type)));
  for (std::uint64_t at = 0; at < layout.getTypeStoreSize(type); ++at) {
    Constant *byte = ConstantFoldLoadFromConst(value, Type::getInt8Ty(type->getContext()),
                                               APInt(64, at), layout);
    if (!isa_and_nonnull<ConstantInt, UndefValue>(byte)) return false;
    if (auto *known = dyn_cast<ConstantInt>(byte)) to[at] = known->getZExtValue();
  }
  return true;
}

Value *place_bytes(unit &code, ArrayRef<std::uint8_t> bytes) {
  LLVMContext &context = code.ir.getContext();
  if (bytes.size() > most_constant_bytes) {
    code.variants += "tables table-bytes=" + toHex(bytes) + " ";
    Function *kernel = append_parameters(code.kernel(), PointerType::get(context, global_space));
    return kernel->getArg(kernel->arg_size() - 1);
  }
  Constant *contents = ConstantDataArray::get(context, bytes);
  auto *tables =
      new GlobalVariable(code.ir, contents->getType(), true, GlobalValue::InternalLinkage, contents,
                         "tables", nullptr, GlobalValue::NotThreadLocal, constant_space);
  tables->setAlignment(most_alignment);
  return tables;
}

} // namespace

Error gather_tables(unit &code) {
  SPOKE_TRY(run_passes(code.ir, "globaldce"));
  const DataLayout &layout = code.ir.getDataLayout();
  std::vector<std::pair<GlobalVariable *, std::uint64_t>> offsets;
  std::uint64_t size = 0;
  bool holds_addresses = false;
  for (GlobalVariable &table : code.ir.globals()) {
    assert(table.hasInitializer() && "the shared checks admit only constants");
    size = alignTo(size, table.getPointerAlignment(layout));
    offsets.emplace_back(&table, size);
    size += std::max<std::uint64_t>(layout.getTypeAllocSize(table.getValueType()), 1);
    holds_addresses |= table.getInitializer()->needsRelocation();
  }
  if (offsets.empty()) return Error::success();

  for (const auto &[table, offset] : offsets) convertUsersOfConstantsToInstructions(table);
  IRBuilder<> builder(&*code.kernel().getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  // The array can be made only when the tables hold numbers in place of addresses.
  std::vector<std::pair<Instruction *, Value *>> stand_ins;
  for (const auto &[table, offset] : offsets) {
    Constant *tagged = builder.getInt64(tag_of(constant_space) + offset);
    Instruction *stand_in = builder.Insert(new FreezeInst(PoisonValue::get(table->getType())));
    table->replaceUsesWithIf(stand_in, [](Use &use) { return isa<Instruction>(use.getUser()); });
    table->replaceAllUsesWith(ConstantExpr::getIntToPtr(tagged, table->getType()));
    stand_ins.emplace_back(stand_in, tagged);
  }
  std::vector<std::uint8_t> bytes(size);
  for (const auto &[table, offset] : offsets) {
    if (!write_bytes(table->getInitializer(), MutableArrayRef(bytes).drop_front(offset), layout))
      return failure("OpenCL has no form of the constant '" + table->getName() + "'");
    table->eraseFromParent();
  }
  Value *tables = place_bytes(code, bytes);
  for (const auto &[stand_in, tagged] : stand_ins) {
    builder.SetInsertPoint(stand_in);
    replace(stand_in, call_pure(builder, table_address, stand_in->getType(),
                                {tables, tagged, builder.getInt1(holds_addresses)}));
  }
  return Error::success();
}

} // namespace spoke::compiler::opencl
