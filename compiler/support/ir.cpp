#include "support/ir.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>

using namespace llvm;

namespace spoke::compiler {

StringRef callee_name(const Value *value) {
  const auto *call = dyn_cast<CallBase>(value);
  return call && call->getCalledFunction() ? call->getCalledFunction()->getName() : StringRef();
}

std::vector<CallInst *> calls_of(Module &module, StringRef callee) {
  std::vector<CallInst *> calls;
  if (Function *function = module.getFunction(callee))
    for (Use &use : function->uses())
      if (auto *call = dyn_cast<CallInst>(use.getUser()); call && call->isCallee(&use))
        calls.push_back(call);
  return calls;
}

std::vector<CallInst *> calls_of(Function &caller, StringRef callee) {
  std::vector<CallInst *> calls = all<CallInst>(caller);
  erase_if(calls, [&](CallInst *call) { return callee_name(call) != callee; });
  return calls;
}

SmallVector<const Value *> objects_of(const Value *address) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(address, objects, nullptr, /*MaxLookup=*/0);
  return objects;
}

bool is_plain_access(const Instruction &instruction) {
  return isa<LoadInst, StoreInst>(instruction) && !instruction.isAtomic() &&
         !instruction.isVolatile();
}

std::optional<std::uint64_t> offset_in_arguments(const Value *value) {
  const auto *load = dyn_cast<LoadInst>(value);
  if (!load) return std::nullopt;
  const DataLayout &layout = load->getDataLayout();
  APInt offset(layout.getIndexTypeSizeInBits(load->getPointerOperandType()), 0);
  const auto *block = dyn_cast<Argument>(
      load->getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true));
  return block && block->getArgNo() == 0 ? std::optional(offset.getZExtValue()) : std::nullopt;
}

void replace(Instruction *instruction, Value *value) {
  if (!instruction->getType()->isVoidTy()) instruction->replaceAllUsesWith(value);
  instruction->eraseFromParent();
}

CallInst *call_named(IRBuilderBase &builder, const Twine &name, Type *result,
                     ArrayRef<Value *> arguments) {
  SmallVector<Type *> types;
  for (Value *argument : arguments) types.push_back(argument->getType());
  Module &module = *builder.GetInsertBlock()->getModule();
  CallInst *call = builder.CreateCall(
      module.getOrInsertFunction(name.str(), FunctionType::get(result, types, false)), arguments);
  call->setDoesNotThrow();
  return call;
}

CallInst *call_pure(IRBuilderBase &builder, const Twine &name, Type *result,
                    ArrayRef<Value *> arguments) {
  CallInst *call = call_named(builder, name, result, arguments);
  if (Function *callee = call->getCalledFunction(); callee && callee->isDeclaration()) {
    callee->setDoesNotAccessMemory();
    callee->setDoesNotThrow();
    callee->setWillReturn();
  }
  return call;
}

uint64_t literal_argument(const CallBase &call, unsigned index) {
  return cast<ConstantInt>(call.getArgOperand(index))->getZExtValue();
}

Function *append_parameters(Function &function, ArrayRef<Type *> added) {
  SmallVector<Type *> types(function.getFunctionType()->params());
  append_range(types, added);
  Function *wider = Function::Create(FunctionType::get(function.getReturnType(), types, false),
                                     function.getLinkage(), "", function.getParent());
  wider->copyAttributesFrom(&function);
  wider->copyMetadata(&function, 0);
  wider->takeName(&function);
  wider->splice(wider->begin(), &function);
  for (Argument &argument : function.args())
    argument.replaceAllUsesWith(wider->getArg(argument.getArgNo()));
  function.eraseFromParent();
  return wider;
}

Function *copy_of(Function &function) {
  ValueToValueMapTy unused;
  return CloneFunction(&function, unused);
}

Value *align_up(IRBuilderBase &builder, Value *address, Align alignment) {
  Value *bits = builder.CreatePtrToInt(address, builder.getInt64Ty());
  return builder.CreateInBoundsPtrAdd(
      address, builder.CreateAnd(builder.CreateNeg(bits), alignment.value() - 1));
}

void drop_host_attributes(Function &function) {
  // Most of clang's options that instrument code or choose a processor leave an attribute.
  const auto holds_on_devices = [](StringRef name) {
    return name.starts_with("spoke-") || name.starts_with("nvvm") ||
           name.starts_with("no-builtin") || name.contains("-math");
  };
  for (const Attribute attribute : function.getAttributes().getFnAttrs())
    if (attribute.isStringAttribute() && !holds_on_devices(attribute.getKindAsString()))
      function.removeFnAttr(attribute.getKindAsString());
  // At -O0 clang marks every function so, which is not the user's wish.
  if (function.hasOptNone()) function.removeFnAttr(Attribute::NoInline);
  for (const Attribute::AttrKind kind :
       {Attribute::OptimizeNone, Attribute::OptimizeForSize, Attribute::MinSize,
        Attribute::OptimizeForDebugging, Attribute::UWTable, Attribute::StackProtect,
        Attribute::StackProtectStrong, Attribute::StackProtectReq, Attribute::SanitizeAddress,
        Attribute::SanitizeThread, Attribute::SanitizeMemory, Attribute::NonLazyBind,
        Attribute::SafeStack, Attribute::ShadowCallStack, Attribute::SpeculativeLoadHardening,
        Attribute::FnRetThunkExtern})
    function.removeFnAttr(kind);
}

void erase_unused(Function &function) {
  auto candidates = to_vector_of<WeakTrackingVH>(all(function));
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(candidates);
}

void allow_unset_values(Module &module) {
  const auto allow = [](auto &function_or_call, const Function *function) {
    for (unsigned index = 0; index < function_or_call.arg_size(); ++index)
      function_or_call.removeParamAttr(index, Attribute::NoUndef);
    // What is only declared, such as an id, is no variable of the user's.
    if (!function || !function->isDeclaration()) function_or_call.removeRetAttr(Attribute::NoUndef);
  };
  for (Function &function : module)
    if (!function.isIntrinsic()) allow(function, &function);
  for (Instruction *instruction : all(module)) {
    instruction->setMetadata(LLVMContext::MD_noundef, nullptr);
    if (auto *call = dyn_cast<CallBase>(instruction)) allow(*call, call->getCalledFunction());
  }
}

void force_inline(Function &function) {
  function.removeFnAttr(Attribute::OptimizeNone);
  function.removeFnAttr(Attribute::NoInline);
  function.addFnAttr(Attribute::AlwaysInline);
  for (User *user : function.users())
    if (auto *call = dyn_cast<CallBase>(user)) call->removeFnAttr(Attribute::NoInline);
}

void describe_like(Function &wrapper, const Function &model, IRBuilderBase &builder) {
  if (!model.getSubprogram()) return;
  DISubprogram *own = MDNode::replaceWithDistinct(model.getSubprogram()->clone());
  own->replaceRetainedNodes(MDTuple::get(wrapper.getContext(), {}));
  own->replaceLinkageName(nullptr);
  wrapper.setSubprogram(own);
  builder.SetCurrentDebugLocation(DILocation::get(wrapper.getContext(), own->getLine(), 0, own));
}

void call_barrier(IRBuilderBase &builder) {
  call_intrinsic(builder, intrinsic::work_group_barrier, builder.getVoidTy());
}

std::vector<Function *> reached_functions(Function &kernel) {
  SetVector<Function *, std::vector<Function *>> reached;
  reached.insert(&kernel);
  for (std::size_t next = 0; next < reached.size(); ++next)
    for (CallInst *call : all<CallInst>(*reached[next]))
      if (Function *callee = call->getCalledFunction(); callee && !callee->isDeclaration())
        reached.insert(callee);
  return reached.takeVector();
}

void return_at_traps(Function &function, function_ref<void(IRBuilderBase &)> record) {
  for (CallInst *trap : calls_of(function, "llvm.trap")) {
    IRBuilder<> builder(trap);
    record(builder);
    BasicBlock *block = trap->getParent();
    changeToUnreachable(trap);
    ReplaceInstWithInst(block->getTerminator(), ReturnInst::Create(function.getContext()));
  }
  function.removeFnAttr(Attribute::NoReturn);
  function.removeFnAttr(Attribute::Memory);
}

static void answer(Module &module, intrinsic question, bool yes) {
  SetVector<Function *> askers;
  for (CallInst *call : calls_of(module, question)) askers.insert(call->getFunction());
  fold_calls(module, question, yes);
  for (Function *function : askers) run_passes(*function, "instsimplify,simplifycfg,adce");
}

void do_without(Module &module, intrinsic question) {
  answer(module, question, false);
  // Code for a debugger is not simplified, and so keeps what it never runs.
  for (const Function &function : module)
    if (const intrinsic_row *row = intrinsic_of(function);
        row && row->about == row_of(question).about)
      for (CallInst *call : calls_of(module, row->id))
        replace(call, call->getType()->isVoidTy() ? nullptr : PoisonValue::get(call->getType()));
}

void do_with(Module &module, intrinsic question) { answer(module, question, true); }

Constant *constant_text(Module &module, StringRef text) {
  Constant *bytes = ConstantDataArray::getString(module.getContext(), text);
  auto *variable = new GlobalVariable(module, bytes->getType(), true, GlobalValue::PrivateLinkage,
                                      bytes, "spoke.text");
  variable->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  variable->setAlignment(Align(1));
  return variable;
}

StringRef scope_name(const Instruction &atomic) {
  return *atomic.getContext().getSyncScopeName(*getAtomicSyncScopeID(&atomic));
}

bool is_within_work_group(const Instruction &atomic) {
  const StringRef scope = scope_name(atomic);
  return !scope.empty() && scope != "device";
}

} // namespace spoke::compiler
