// The order of the shared passes.
#include "neutral/neutral.hpp"
#include "support/debugging.hpp"
#include "support/ir.hpp"

#include <llvm/IR/DebugInfo.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

/// Whether only a kernel itself can answer a call of this function.
bool is_about_the_work_item(const Function &function) {
  const StringRef name = function.getName();
  return name.starts_with("__spoke_") && !name.ends_with("_f32") && !name.ends_with("_f64") &&
         name != "__spoke_in_scope";
}

/// Everything is inlined, unless it asks not to be and can do without.
void choose_inlining(Module &module) {
  SetVector<Function *> needed;
  for (Function &function : module)
    if (is_about_the_work_item(function) || function.getIntrinsicID() == Intrinsic::trap)
      needed.insert(&function);
  for (std::size_t next = 0; next < needed.size(); ++next)
    for (User *user : needed[next]->users())
      if (auto *call = dyn_cast<CallInst>(user)) needed.insert(call->getFunction());
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    if (needed.contains(&function)) function.setConvergent();
    if (function.hasLocalLinkage() &&
        (needed.contains(&function) || !function.hasFnAttribute(Attribute::NoInline)))
      force_inline(function);
  }
}

/// Those of hierarchical kernels are left out, since where they live is part of their meaning.
void keep_users_variables(Module &module) {
  SmallPtrSet<Function *, 16> left_out;
  for (Function *kernel : hierarchical_kernels(module))
    left_out.insert_range(reached_functions(*kernel));
  for (Function &function : module)
    if (function.getSubprogram() && is_users_file(function.getSubprogram()->getFilename()) &&
        !left_out.contains(&function)) {
      if (!function.hasFnAttribute(Attribute::AlwaysInline))
        function.addFnAttr(Attribute::NoInline);
      for (AllocaInst *variable : all<AllocaInst>(function))
        if (!findDVRDeclares(variable).empty()) keep_in_memory(*variable);
    }
}

constexpr StringRef tidy = "function(adce),globaldce,strip-dead-prototypes";

constexpr StringRef prune = "function(sroa,instsimplify,simplifycfg),globaldce";

// The inliner works from the leaves up, so that each function is simplified once and not in each of
// its callers. Calls through pointers that become direct are inlined in the next round.
constexpr StringRef inline_everything =
    "cgscc(devirt<4>(inline,function(sroa,early-cse,instsimplify,simplifycfg))),globaldce,"
    "function(lower-constant-intrinsics,lower-expect,sroa,instcombine<no-verify-fixpoint>,"
    "simplifycfg)";

constexpr StringRef simplify =
    "function(loop(loop-deletion,loop-unroll-full),sroa,early-cse<memssa>,instcombine<no-verify-"
    "fixpoint>,simplifycfg,gvn,sccp,dse,adce,"
    "instcombine<no-verify-fixpoint>,simplifycfg),globaldce,cgscc(function-attrs),"
    "strip-dead-prototypes,strip-dead-debug-info";

} // namespace

Expected<neutral_result> make_neutral(neutral_result start, const lowering_options &options,
                                      bool keeps_variables) {
  neutral_result result = std::move(start);
  Module &module = *result.code.ir;

  require_declared_aspects(module);
  adapt_to_device(module, options);
  prepare_library_calls(module);
  SPOKE_TRY(run_passes(module, "globaldce"));
  SPOKE_TRY(link_device_library(module, options.resource_folder, "common"));
  lowering_options exact;
  exact.contract_across_statements = false;
  adapt_to_device(module, exact);
  if (keeps_variables) keep_users_variables(module);
  SPOKE_TRY(lower_hierarchical_kernels(module));
  SPOKE_TRY(run_passes(module, prune));

  choose_inlining(module);
  SPOKE_TRY(run_passes(module, inline_everything));
  // Inlining leaves these for parameters that are long gone, and they would stand in passes' way.
  for (Instruction *instruction : all(module)) {
    instruction->setMetadata(LLVMContext::MD_alias_scope, nullptr);
    instruction->setMetadata(LLVMContext::MD_noalias, nullptr);
    if (isa<NoAliasScopeDeclInst>(instruction)) instruction->eraseFromParent();
  }
  resolve_intrinsics(result);
  for (Function &function : module)
    if (!function.isDeclaration() && !keeps_variables) ask_for_full_unrolling(function);
  SPOKE_TRY(run_passes(module, keeps_variables ? tidy : simplify));

  result.violations = check_kernels(result.code);
  if (!result.violations.empty()) return result;
  if (!options.debug_info) StripDebugInfo(module);
  if (!keeps_variables)
    for (image::kernel_facts &facts : result.code.kernels)
      find_facts(*module.getFunction(facts.symbol), facts);
  SPOKE_TRY(verify(module));
  return result;
}

} // namespace spoke::compiler
