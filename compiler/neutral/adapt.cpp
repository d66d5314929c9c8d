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

} // namespace

void adapt_to_device(Module &module) {
  for (InvokeInst *invoke : all<InvokeInst>(module)) changeToCall(invoke);
  fold_calls(module, intrinsic::on_device, true);
  allow_unset_values(module);
  for (Function &function : module) {
    if (function.isIntrinsic()) continue;
    drop_host_attributes(function);
    function.setDoesNotThrow();
    if (function.isDeclaration()) continue;
    removeUnreachableBlocks(function);
    function.setPersonalityFn(nullptr);
    drop_instrumentation(function);
  }
}

} // namespace spoke::compiler
