// A call through a pointer becomes a choice among direct calls, where the pointer can only come
// from constant tables and named functions. std::visit has such tables.
//
//   f = load (table + i); call f(x)    ->    switch (numbers[i]) { 1: call a(x); 2: call b(x) }
//
// No function gets an address on the device, so one that a kernel would store is still an error.
#include "neutral/neutral.hpp"
#include "support/ir.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>

#include <numeric>

using namespace llvm;

namespace spoke::compiler {
namespace {

constexpr unsigned pointer_bytes = 8;

Constant *pointer_at(GlobalVariable &table, std::uint64_t offset) {
  return ConstantFoldLoadFromConst(table.getInitializer(),
                                   PointerType::getUnqual(table.getContext()), APInt(64, offset),
                                   table.getDataLayout());
}

std::uint64_t size_of(const GlobalVariable &table) {
  return table.getDataLayout().getTypeAllocSize(table.getValueType());
}

GlobalVariable *table_of(Value *address) {
  auto *table = dyn_cast<GlobalVariable>(getUnderlyingObject(address, 0));
  return table && table->isConstant() && table->hasInitializer() ? table : nullptr;
}

/// What a pointer may be.
struct candidates {
  SetVector<Function *> functions;
  bool has_data = false; ///< or the address of a variable, from another column of a table

  /// False if it may also be something unknown.
  bool add(Value *pointer) {
    SmallSetVector<Value *, 8> sources;
    sources.insert(pointer);
    for (std::size_t next = 0; next < sources.size(); ++next) {
      Value *source = sources[next];
      if (auto *function = dyn_cast<Function>(source)) {
        functions.insert(function);
      } else if (auto *merge = dyn_cast<PHINode>(source)) {
        sources.insert_range(merge->incoming_values());
      } else if (auto *choice = dyn_cast<SelectInst>(source)) {
        sources.insert_range(drop_begin(choice->operand_values()));
      } else if (auto *load = dyn_cast<LoadInst>(source)) {
        if (!add_table(*load)) return false;
      } else if (!isa<ConstantPointerNull, UndefValue>(source)) {
        return false;
      }
    }
    return true;
  }

  bool add_table(LoadInst &load) {
    GlobalVariable *table = table_of(load.getPointerOperand());
    if (!table || load.getAlign() < pointer_bytes) return false;
    for (std::uint64_t offset = 0; offset < size_of(*table); offset += pointer_bytes)
      if (Constant *entry = pointer_at(*table, offset); isa_and_nonnull<Function>(entry))
        functions.insert(cast<Function>(entry));
      else
        has_data |= entry && entry->needsRelocation();
    return true;
  }
};

/// Gives functions numbers from 1, and computes them beside the addresses.
class function_numbers {
public:
  explicit function_numbers(Module &module) : module_(module) {}

  bool run() {
    bool has_changed = false;
    for (CallInst *call : all<CallInst>(module_))
      if (candidates callees; call->isIndirectCall() && callees.add(call->getCalledOperand()) &&
                              !callees.functions.empty()) {
        call_by_number(*call, callees.functions.getArrayRef());
        has_changed = true;
      }
    if (!has_changed) return false;
    for (ICmpInst *test : all<ICmpInst>(module_)) {
      Value *const left = test->getOperand(0), *const right = test->getOperand(1);
      if (candidates both; test->isEquality() && left->getType()->isPointerTy() && both.add(left) &&
                           both.add(right) && !both.functions.empty() && !both.has_data) {
        Value *number = number_of(left);
        replace(test, IRBuilder<>(test).CreateICmp(test->getPredicate(), number, number_of(right)));
      }
    }
    return true;
  }

private:
  ConstantInt *number_of_constant(Value *pointer) {
    auto *function = dyn_cast_or_null<Function>(pointer);
    const unsigned number =
        function ? numbers_.try_emplace(function, numbers_.size() + 1).first->second : 0;
    return ConstantInt::get(Type::getInt32Ty(module_.getContext()), number);
  }

  /// A table with a number for each pointer's worth of the other.
  GlobalVariable *numbers_for(GlobalVariable &table) {
    GlobalVariable *&twin = tables_[&table];
    if (twin) return twin;
    SmallVector<std::uint32_t> numbers;
    for (std::uint64_t offset = 0; offset < size_of(table); offset += pointer_bytes)
      numbers.push_back(number_of_constant(pointer_at(table, offset))->getZExtValue());
    Constant *contents = ConstantDataArray::get(module_.getContext(), numbers);
    return twin = new GlobalVariable(module_, contents->getType(), true,
                                     GlobalValue::PrivateLinkage, contents, "spoke.functions");
  }

  Value *number_of(Value *pointer) {
    auto *instruction = dyn_cast<Instruction>(pointer);
    if (!instruction) return number_of_constant(pointer);
    if (Value *known = computed_.lookup(pointer)) return known;
    IRBuilder<> builder(instruction);
    Type *const type = builder.getInt32Ty();
    if (auto *merge = dyn_cast<PHINode>(pointer)) {
      PHINode *number = builder.CreatePHI(type, merge->getNumIncomingValues());
      computed_[pointer] = number;
      for (const auto &[value, block] : zip(merge->incoming_values(), merge->blocks()))
        number->addIncoming(number_of(value), block);
      return number;
    }
    Value *number = nullptr;
    if (auto *choice = dyn_cast<SelectInst>(pointer)) {
      Value *if_true = number_of(choice->getTrueValue());
      number =
          builder.CreateSelect(choice->getCondition(), if_true, number_of(choice->getFalseValue()));
    } else {
      Value *address = cast<LoadInst>(pointer)->getPointerOperand();
      GlobalVariable *table = table_of(address);
      Value *index = builder.CreatePtrDiff(builder.getInt64Ty(), address, table);
      number = builder.CreateLoad(type, builder.CreateGEP(type, numbers_for(*table), index));
    }
    return computed_[pointer] = number;
  }

  /// A pointer that is null, or to a function of another type, traps.
  void call_by_number(CallInst &call, ArrayRef<Function *> callees) {
    Value *number = number_of(call.getCalledOperand());
    BasicBlock *before = call.getParent(), *after = SplitBlock(before, &call);
    before->getTerminator()->eraseFromParent();
    IRBuilder<> builder(&call);
    PHINode *result = call.use_empty() ? nullptr : builder.CreatePHI(call.getType(), 0);
    const auto begin_block = [&] {
      builder.SetInsertPoint(BasicBlock::Create(call.getContext(), "", before->getParent(), after));
      return builder.GetInsertBlock();
    };
    SwitchInst *choice = SwitchInst::Create(number, begin_block(), callees.size(), before);
    builder.CreateIntrinsic(Intrinsic::trap, {});
    builder.CreateUnreachable();
    for (Function *callee : callees) {
      if (callee->getFunctionType() != call.getFunctionType()) continue;
      choice->addCase(number_of_constant(callee), begin_block());
      auto *direct = builder.Insert(cast<CallInst>(call.clone()));
      direct->setCalledFunction(callee);
      if (result) result->addIncoming(direct, builder.GetInsertBlock());
      builder.CreateBr(after);
    }
    if (result) call.replaceAllUsesWith(result);
    call.eraseFromParent();
  }

  Module &module_;
  DenseMap<Function *, unsigned> numbers_;
  DenseMap<GlobalVariable *, GlobalVariable *> tables_;
  DenseMap<Value *, Value *> computed_;
};

/// Whether nothing that `address` leads to may read a function's address from the table. It lies
/// `offset` bytes into that, plus some multiple of `stride`.
bool misses_functions(GlobalVariable &table, const Value &address, std::int64_t offset = 0,
                      std::int64_t stride = 0) {
  const DataLayout &layout = table.getDataLayout();
  return all_of(address.users(), [&](const User *user) {
    if (const auto *step = dyn_cast<GEPOperator>(user)) {
      SmallMapVector<Value *, APInt, 4> factors;
      APInt constant(64, 0);
      if (!step->collectOffset(layout, 64, factors, constant)) return false;
      std::int64_t own_stride = stride;
      for (const auto &[index, factor] : factors)
        own_stride = std::gcd(own_stride, factor.getSExtValue());
      return misses_functions(table, *step, offset + constant.getSExtValue(), own_stride);
    }
    if (!isa<LoadInst>(user)) return isa<PtrToIntOperator>(user);
    const std::int64_t bytes = layout.getTypeStoreSize(user->getType()), size = size_of(table);
    for (std::int64_t start = stride ? offset % stride : offset; start < size;
         start += stride ? stride : size)
      for (std::int64_t at = std::max<std::int64_t>(start, 0) / pointer_bytes * pointer_bytes;
           at < start + bytes; at += pointer_bytes)
        if (isa_and_nonnull<Function>(pointer_at(table, at))) return false;
    return true;
  });
}

Constant *without_functions(Constant *value) {
  if (isa<Function>(value)) return Constant::getNullValue(value->getType());
  if (!isa<ConstantStruct, ConstantArray>(value)) return value;
  SmallVector<Constant *> parts;
  for (Value *part : value->operands()) parts.push_back(without_functions(cast<Constant>(part)));
  return isa<ConstantStruct>(value) ? ConstantStruct::get(cast<StructType>(value->getType()), parts)
                                    : ConstantArray::get(cast<ArrayType>(value->getType()), parts);
}

} // namespace

bool resolve_call_tables(Module &module) {
  if (!function_numbers(module).run()) return false;
  for (Function &function : module)
    if (!function.isDeclaration()) run_passes(function, "adce");
  // A table may have other columns, which kernels still read.
  for (GlobalVariable &table : module.globals())
    if (table.hasInitializer() && table.getInitializer()->needsRelocation() &&
        misses_functions(table, table))
      table.setInitializer(without_functions(table.getInitializer()));
  return true;
}

} // namespace spoke::compiler
