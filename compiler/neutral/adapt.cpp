// Takes out what only the host can do.
//
//   invoke @f() to %next unwind %cleanup    ->    call @f()
//   call @__spoke_on_device()               ->    true
//   call @__ubsan_handle_add_overflow(...)  ->    nothing
//   call @f(i32 noundef %x)                 ->    call @f(i32 %x)
#include "neutral/neutral.hpp"
#include "support/ir.hpp"

using namespace llvm;

namespace spoke::compiler {
namespace {

/// The host's checks and counters need its runtime libraries.
void drop_instrumentation(Function &function) {
  for (const unsigned kind :
       {LLVMContext::MD_func_sanitize, LLVMContext::MD_kcfi_type, LLVMContext::MD_type})
    function.eraseMetadata(kind);
  for (CallInst *call : all<CallInst>(function)) {
    const StringRef callee = callee_name(call);
    if (callee.starts_with("__ubsan_") || callee.starts_with("llvm.instrprof.") ||
        callee.starts_with("llvm.var.annotation") || callee == "llvm.ubsantrap")
      call->eraseFromParent();
  }
}

/// GPU code sets a variable in one work-item, and has all pass it to a broadcast. If that were
/// undefined, as it is in C++, the optimiser would conclude that all of them had set it.
void allow_unset_arguments(auto &function_or_call) {
  for (unsigned index = 0; index < function_or_call.arg_size(); ++index)
    function_or_call.removeParamAttr(index, Attribute::NoUndef);
}

} // namespace

void adapt_to_device(Module &module) {
  for (InvokeInst *invoke : all<InvokeInst>(module)) changeToCall(invoke);
  fold_calls(module, intrinsic::on_device, true);
  for (CallInst *call : all<CallInst>(module))
    if (!isa<IntrinsicInst>(call)) allow_unset_arguments(*call);
  for (LoadInst *load : all<LoadInst>(module)) load->setMetadata(LLVMContext::MD_noundef, nullptr);
  for (Function &function : module) {
    if (function.isIntrinsic()) continue;
    allow_unset_arguments(function);
    drop_host_attributes(function);
    function.setDoesNotThrow();
    if (function.isDeclaration()) continue;
    removeUnreachableBlocks(function);
    function.setPersonalityFn(nullptr);
    drop_instrumentation(function);
  }
}

} // namespace spoke::compiler
