//   asm "$( neg.f32 $0, $1; $)", "=rRRR,rRRR,~{flags}"    ->    asm "{ neg.f32 $0, $1; }", "=f,f"
//   call @__nvvm_activemask()                             ->    call @llvm.nvvm.activemask()
#include "support/ptx.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

constexpr StringRef ptx_attribute = "spoke-ptx";

/// Each becomes `r`, and then as many `R` as its place here.
constexpr StringRef register_letters = "rhlfdcq";

std::string restore_constraints(StringRef list) {
  SmallVector<std::string> restored;
  for (const StringRef constraint : split(list, ',')) {
    if (is_contained({"", "~{dirflag}", "~{fpsr}", "~{flags}"}, constraint)) continue;
    const StringRef start = constraint.rtrim('R');
    const std::size_t place = constraint.size() - start.size();
    restored.push_back(start.ends_with("r") && place < register_letters.size()
                           ? start.drop_back().str() + register_letters[place]
                           : constraint.str());
  }
  return join(restored, ",");
}

/// On x86, braces and bars separate the dialects of an instruction.
std::string restore_braces(StringRef text) {
  std::string restored;
  while (!text.empty()) {
    const std::size_t escape =
        text.size() > 1 && text[0] == '$' ? StringRef("(|)$").find(text[1]) : StringRef::npos;
    static constexpr StringRef meanings[] = {"{", "|", "}", "$$"};
    restored += escape == StringRef::npos ? text.take_front() : meanings[escape];
    text = text.drop_front(escape == StringRef::npos ? 1 : 2);
  }
  return restored;
}

/// The host's calling convention passes a short vector as a number.
Value *convert(IRBuilder<> &builder, Value *value, Type *type) {
  if (type->isIntegerTy() && value->getType()->isIntegerTy())
    return type->isIntegerTy(1) ? builder.CreateIsNotNull(value)
                                : builder.CreateZExtOrTrunc(value, type);
  return type->isPointerTy() ? builder.CreateAddrSpaceCast(value, type)
                             : builder.CreateBitCast(value, type);
}

} // namespace

std::string disguise_constraint(StringRef letter) {
  const std::size_t place = letter.size() == 1 ? register_letters.find(letter) : StringRef::npos;
  return place == 0 || place == StringRef::npos ? "" : "r" + std::string(place, 'R');
}

bool is_plain_nvvm_builtin(StringRef name) {
  const Intrinsic::ID id = Intrinsic::getIntrinsicForClangBuiltin("nvvm", name);
  return id && Intrinsic::isTargetIntrinsic(id) && !Intrinsic::isOverloaded(id);
}

void adopt_nvvm_builtins(Module &module) {
  for (CallBase *call : all<CallBase>(module)) {
    if (!is_plain_nvvm_builtin(callee_name(call))) continue;
    const Intrinsic::ID id = Intrinsic::getIntrinsicForClangBuiltin("nvvm", callee_name(call));
    if (auto *invoke = dyn_cast<InvokeInst>(call)) call = changeToCall(invoke);
    Function *callee = Intrinsic::getOrInsertDeclaration(&module, id);
    IRBuilder<> builder(call);
    SmallVector<Value *> arguments;
    for (const auto &[argument, type] : zip(call->args(), callee->getFunctionType()->params()))
      arguments.push_back(convert(builder, argument, type));
    Value *result = builder.CreateCall(callee, arguments);
    if (!call->use_empty()) call->replaceAllUsesWith(convert(builder, result, call->getType()));
    call->eraseFromParent();
  }
}

void adopt_ptx(Module &module) {
  for (CallInst *call : all<CallInst>(module)) {
    const auto *text = dyn_cast<InlineAsm>(call->getCalledOperand());
    if (!text) continue;
    call->setCalledOperand(
        InlineAsm::get(text->getFunctionType(), restore_braces(text->getAsmString()),
                       restore_constraints(text->getConstraintString()), text->hasSideEffects()));
    call->setConvergent();
    call->addFnAttr(Attribute::get(module.getContext(), ptx_attribute));
  }
}

bool is_ptx(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && (call->isInlineAsm() ? call->hasFnAttr(ptx_attribute)
                                      : callee_name(call).starts_with("llvm.nvvm."));
}

bool has_ptx(Module &module) {
  return any_of(module, [](Function &function) { return any_of(instructions(function), is_ptx); });
}

} // namespace spoke::compiler
