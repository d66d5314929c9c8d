// Copies part of a module, in time that grows with that part alone.
#include "support/ir.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

/// A variable that may change keeps no value, so that no pass takes its first one for its only one.
bool is_mutable(const Value *value) {
  const auto *variable = dyn_cast<GlobalVariable>(value);
  return variable && !variable->isConstant();
}

SetVector<const Constant *> reached_constants(ArrayRef<const Function *> roots) {
  SetVector<const Constant *> reached(roots.begin(), roots.end());
  const auto add_operands = [&](const User &user) {
    for (const Value *operand : user.operands())
      if (isa<Constant>(operand) && !isa<ConstantData>(operand) && !is_mutable(operand))
        reached.insert(cast<Constant>(operand));
  };
  for (std::size_t next = 0; next < reached.size(); ++next) {
    if (const auto *function = dyn_cast<Function>(reached[next]))
      for (const Instruction &instruction : instructions(function)) add_operands(instruction);
    else
      add_operands(*reached[next]);
  }
  return reached;
}

/// Declares each global of the source in the copy, when it is first met.
class declarer final : public ValueMaterializer {
public:
  explicit declarer(Module &copy) : copy_(copy) {}

  Value *materialize(Value *value) override {
    const auto *global = dyn_cast<GlobalValue>(value);
    if (!global) return nullptr;
    if (const auto *alias = dyn_cast<GlobalAlias>(global)) return map(*alias->getAliasee());
    if (auto *type = dyn_cast<FunctionType>(global->getValueType())) {
      Function *function =
          Function::Create(type, GlobalValue::ExternalLinkage, global->getName(), copy_);
      if (const auto *original = dyn_cast<Function>(global)) {
        function->setAttributes(original->getAttributes());
        function->setCallingConv(original->getCallingConv());
      }
      return function;
    }
    const auto &original = cast<GlobalVariable>(*global);
    auto *variable = new GlobalVariable(copy_, original.getValueType(), original.isConstant(),
                                        GlobalValue::ExternalLinkage, nullptr, original.getName());
    variable->copyAttributesFrom(&original);
    return variable;
  }

  Constant *map(const Constant &constant) {
    return MapValue(&constant, copies_, RF_None, nullptr, this);
  }
  MDNode *map(const MDNode &node) { return MapMetadata(&node, copies_, RF_None, nullptr, this); }

  void define(const Function &original) {
    auto *function = cast<Function>(map(original));
    for (const auto &[from, to] : zip(original.args(), function->args())) copies_[&from] = &to;
    SmallVector<ReturnInst *> returns;
    CloneFunctionInto(function, &original, copies_, CloneFunctionChangeType::ClonedModule, returns,
                      "", nullptr, nullptr, this);
  }

  void define(const GlobalVariable &original) {
    auto *variable = cast<GlobalVariable>(map(original));
    variable->setInitializer(map(*original.getInitializer()));
    SmallVector<DIGlobalVariableExpression *> descriptions;
    original.getDebugInfo(descriptions);
    for (const MDNode *description : descriptions)
      variable->addMetadata(LLVMContext::MD_dbg, *map(*description));
  }

private:
  Module &copy_;
  ValueToValueMapTy copies_;
};

} // namespace

std::unique_ptr<Module> copy_reached(const Module &source, ArrayRef<const Function *> roots) {
  auto copy = std::make_unique<Module>(source.getModuleIdentifier(), source.getContext());
  copy->setSourceFileName(source.getSourceFileName());
  copy->setDataLayout(source.getDataLayout());
  copy->setTargetTriple(source.getTargetTriple());

  declarer globals(*copy);
  for (const Constant *constant : reached_constants(roots)) {
    const auto *original = dyn_cast<GlobalObject>(constant);
    if (!isa_and_nonnull<Function, GlobalVariable>(original) || original->isDeclaration()) continue;
    if (const auto *function = dyn_cast<Function>(original))
      globals.define(*function);
    else
      globals.define(cast<GlobalVariable>(*original));
    auto *object = cast<GlobalObject>(globals.map(*original));
    object->setVisibility(GlobalValue::DefaultVisibility);
    object->setLinkage(GlobalValue::InternalLinkage);
    object->setSection("");
  }
  for (const char *name : {"llvm.dbg.cu", "llvm.module.flags"})
    if (const NamedMDNode *list = source.getNamedMetadata(name))
      for (const MDNode *node : list->operands())
        copy->getOrInsertNamedMetadata(name)->addOperand(globals.map(*node));
  return copy;
}

} // namespace spoke::compiler
