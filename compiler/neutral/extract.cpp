// Takes kernels out of a host module.
//
//   define @kernel_entry<...>(ptr %body)      define @symbol(ptr %arguments) {
//   define @main()                        ->    call @kernel_entry<...>(ptr %arguments) }
//                                             define internal @kernel_entry<...>(ptr %body)
#include "neutral/neutral.hpp"
#include "support/ir.hpp"

#include <llvm/IR/DebugInfo.h>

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

void add_kernel_function(Module &module, const kernel_source &kernel) {
  Function *entry = module.getFunction(kernel.entry);
  Function *function = Function::Create(entry->getFunctionType(), GlobalValue::ExternalLinkage,
                                        kernel.facts.symbol, module);
  function->addParamAttr(0, Attribute::NoAlias);
  function->addDereferenceableParamAttr(0, kernel.facts.object_bytes);
  function->addParamAttr(
      0, Attribute::getWithAlignment(module.getContext(), Align(kernel.facts.argument_alignment)));
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", function));
  describe_like(*function, *entry, builder);
  Value *object = function->getArg(0);
  if (kernel.is_rearranged) {
    AllocaInst *own =
        builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), kernel.device_bytes));
    own->setAlignment(Align(kernel.device_alignment));
    const auto at = [&](Value *base, std::uint32_t offset) {
      return builder.CreateConstInBoundsGEP1_32(builder.getInt8Ty(), base, offset);
    };
    for (const moved_bytes &move : kernel.moves)
      builder.CreateMemCpy(at(own, move.to), Align(1), at(object, move.from), Align(1), move.bytes);
    object = own;
  }
  builder.CreateCall(entry, object);
  builder.CreateRetVoid();
}

/// The host's checks and counters need its runtime libraries.
void drop_instrumentation(Function &function) {
  function.eraseMetadata(LLVMContext::MD_func_sanitize);
  for (CallInst *call : all<CallInst>(function)) {
    const StringRef callee = callee_name(call);
    if (callee.starts_with("__ubsan_") || callee.starts_with("llvm.instrprof.") ||
        callee.starts_with("llvm.var.annotation") || callee == "llvm.ubsantrap")
      call->eraseFromParent();
  }
}

/// Clang fuses within an expression alone; like other device compilers, we fuse across statements.
void allow_contraction(Function &function) {
  for (Instruction *instruction : all(function))
    if (is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul},
                     instruction->getOpcode()))
      instruction->setHasAllowContract(true);
}

} // namespace

std::unique_ptr<Module> extract_functions(const Module &source, ArrayRef<const Function *> roots) {
  const SetVector<const Constant *> reached = reached_constants(roots);
  ValueToValueMapTy copies;
  std::unique_ptr<Module> module = CloneModule(
      source, copies, [&](const GlobalValue *value) { return reached.contains(value); });
  module->setModuleInlineAsm("");
  for (NamedMDNode &node : make_early_inc_range(module->named_metadata()))
    if (node.getName() != "llvm.dbg.cu" && node.getName() != "llvm.module.flags")
      node.eraseFromParent();
  for (GlobalValue &value : module->global_values()) {
    if (value.isDeclaration()) continue;
    value.setVisibility(GlobalValue::DefaultVisibility);
    value.setLinkage(GlobalValue::InternalLinkage);
    if (auto *object = dyn_cast<GlobalObject>(&value)) {
      object->setComdat(nullptr);
      object->setSection("");
    }
  }
  for (GlobalAlias &alias : make_early_inc_range(module->aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
  return module;
}

std::unique_ptr<Module> extract_kernels(const Module &source, ArrayRef<kernel_source> kernels) {
  std::vector<const Function *> entries;
  for (const kernel_source &kernel : kernels) entries.push_back(source.getFunction(kernel.entry));
  std::unique_ptr<Module> module = extract_functions(source, entries);
  for (const kernel_source &kernel : kernels) add_kernel_function(*module, kernel);
  return module;
}

void adapt_to_device(Module &module, const lowering_options &options) {
  for (InvokeInst *invoke : all<InvokeInst>(module)) changeToCall(invoke);
  fold_calls(module, "__spoke_on_device", true);
  for (Function &function : module) {
    if (function.isIntrinsic()) continue;
    drop_host_attributes(function);
    function.setDoesNotThrow();
    if (function.isDeclaration()) continue;
    removeUnreachableBlocks(function);
    function.setPersonalityFn(nullptr);
    drop_instrumentation(function);
    if (options.contract_across_statements) allow_contraction(function);
  }
}

} // namespace spoke::compiler
