// The object of a device_global or a work_group_static only names a variable, by its address. These
// passes leave each use of one with a global for its argument.
//
//   %name = alloca work_group_static         ->    @name = internal global work_group_static
//   __spoke_device_global(c ? &a : &b)       ->    c ? __spoke_device_global(&a) : ...(&b)
#include "neutral/neutral.hpp"
#include "support/ir.hpp"

#include <llvm/ADT/MapVector.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

bool is_work_group_static(const Type *type) {
  const auto *record = dyn_cast<StructType>(type);
  return record && record->hasName() &&
         record->getName().contains("sycl::ext::oneapi::experimental::work_group_static");
}

/// Finds the globals whose addresses a pointer may hold.
class origin_finder {
public:
  explicit origin_finder(Function &function) : function_(function) {}

  /// False if it may hold anything else.
  bool add_pointer(Value *pointer) {
    if (!pointers_.insert(pointer).second || isa<ConstantData>(pointer)) return true;
    const auto add = [&](Value *each) { return add_pointer(each); };
    if (auto *variable = dyn_cast<GlobalVariable>(pointer)) return found.insert(variable), true;
    if (auto *table = dyn_cast<ConstantAggregate>(pointer)) return all_of(table->operands(), add);
    if (auto *choice = dyn_cast<PHINode>(pointer)) return all_of(choice->incoming_values(), add);
    if (auto *choice = dyn_cast<SelectInst>(pointer))
      return add(choice->getTrueValue()) && add(choice->getFalseValue());
    const auto *load = dyn_cast<LoadInst>(pointer);
    return load && add_contents(load->getPointerOperand());
  }

  SetVector<GlobalVariable *> found;

private:
  bool add_contents(const Value *address) {
    return all_of(objects_of(address), [&](const Value *table) {
      if (!tables_.insert(table).second) return true;
      if (const auto *constant = dyn_cast<GlobalVariable>(table))
        return constant->isConstant() && constant->hasInitializer() &&
               add_pointer(const_cast<Constant *>(constant->getInitializer()));
      return isa<AllocaInst>(table) && all_of(instructions(function_), [&](Instruction &each) {
               return add_what_it_writes(each, table);
             });
    });
  }

  bool add_what_it_writes(Instruction &instruction, const Value *table) {
    const auto points_there = [&](const Value *value) {
      return value->getType()->isPointerTy() && is_contained(objects_of(value), table);
    };
    if (!instruction.mayWriteToMemory() || instruction.isLifetimeStartOrEnd() ||
        none_of(instruction.operands(), points_there))
      return true;
    if (const auto *copy = dyn_cast<MemTransferInst>(&instruction))
      return !points_there(copy->getDest()) || add_contents(copy->getSource());
    auto *store = dyn_cast<StoreInst>(&instruction);
    return store && add_pointer(store->getValueOperand());
  }

  Function &function_;
  SmallPtrSet<const Value *, 8> pointers_, tables_;
};

/// No device has the host's object, so a constant stands for the address of one that may change.
using stand_ins = MapVector<GlobalVariable *, GlobalVariable *>;

GlobalVariable *stand_in_for(GlobalVariable &variable, stand_ins &made) {
  if (variable.isConstant()) return &variable;
  GlobalVariable *&stand_in = made[&variable];
  if (stand_in) return stand_in;
  // They differ, so that nothing merges them.
  Constant *number = ConstantInt::get(Type::getInt32Ty(variable.getContext()), made.size());
  return stand_in = new GlobalVariable(*variable.getParent(), number->getType(), true,
                                       GlobalValue::InternalLinkage, number, "variable_name");
}

void choose_among(CallInst &call, ArrayRef<GlobalVariable *> variables, stand_ins &made) {
  IRBuilder<> builder(&call);
  Value *chosen = nullptr;
  for (GlobalVariable *variable : variables) {
    Instruction *own = builder.Insert(call.clone());
    own->setOperand(0, variable);
    Value *is_meant = builder.CreateICmpEQ(call.getArgOperand(0), stand_in_for(*variable, made));
    chosen = chosen ? builder.CreateSelect(is_meant, own, chosen) : own;
  }
  replace(&call, chosen);
}

bool names_variable(const Value *user) {
  return is_call_of(user, intrinsic::device_global) || is_call_of(user, intrinsic::local_variable);
}

/// A table may hold the addresses of other things too.
bool suits(const GlobalVariable &variable, const CallInst &call) {
  if (is_call_of(&call, intrinsic::local_variable))
    return is_work_group_static(variable.getValueType());
  return !variable.hasGlobalUnnamedAddr() &&
         call.getDataLayout().getTypeAllocSize(variable.getValueType()) ==
             literal_argument(call, 1);
}

} // namespace

void make_group_variables_static(Function &function) {
  for (AllocaInst *automatic : all<AllocaInst>(function)) {
    Type *type = automatic->getAllocatedType();
    if (!is_work_group_static(type)) continue;
    for (User *user : make_early_inc_range(automatic->users()))
      if (isa<LifetimeIntrinsic>(user)) cast<Instruction>(user)->eraseFromParent();
    auto *lasting =
        new GlobalVariable(*function.getParent(), type, false, GlobalValue::InternalLinkage,
                           Constant::getNullValue(type), "work_group_static");
    lasting->setAlignment(automatic->getAlign());
    replace(automatic, lasting);
  }
}

void name_chosen_variables(Module &module) {
  stand_ins made;
  for (CallInst *call : all<CallInst>(module)) {
    if (!names_variable(call) || isa<GlobalVariable>(call->getArgOperand(0))) continue;
    // The checks report a pointer that cannot be followed.
    origin_finder origins(*call->getFunction());
    if (!origins.add_pointer(call->getArgOperand(0))) continue;
    origins.found.remove_if([&](const GlobalVariable *each) { return !suits(*each, *call); });
    if (!origins.found.empty()) choose_among(*call, origins.found.getArrayRef(), made);
  }
  for (const auto &[variable, stand_in] : made)
    variable->replaceUsesWithIf(stand_in,
                                [](const Use &use) { return !names_variable(use.getUser()); });
}

} // namespace spoke::compiler
