// The table of the shared passes, and their order.
#include "neutral/neutral.hpp"
#include "support/alias_scopes.hpp"
#include "support/debugging.hpp"
#include "support/ir.hpp"

#include <llvm/IR/DebugInfo.h>

using namespace llvm;

namespace spoke::compiler {
namespace {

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

Error link_common_library(unit &code) {
  return link_device_library(code.ir, code.options.resource_folder, "common");
}

// The inliner works from the leaves up, so that each function is simplified once and not in each of
// its callers. Calls through pointers that become direct are inlined in the next round.
constexpr StringRef inline_everything =
    "cgscc(devirt<4>(inline,function(sroa,early-cse,instsimplify,simplifycfg))),globaldce,"
    "function(lower-constant-intrinsics,lower-expect,sroa,instcombine<no-verify-fixpoint>,"
    "simplifycfg)";

/// A function from a table may be given another table, which shows only once it is inlined.
Error settle_calls(unit &code) {
  constexpr unsigned most_rounds = 4;
  for (unsigned round = 0; round < most_rounds; ++round) {
    const bool has_new_calls = resolve_call_tables(code.ir);
    if (!fold_long_logarithms(code.ir) && !has_new_calls) break;
    SPOKE_TRY(run_steps(code, neutral_passes(), {"choose-inlining", inline_everything}));
  }
  return Error::success();
}

constexpr pass table[] = {{"require-declared-aspects", on_module<require_declared_aspects>},
                          {"adapt-to-device", on_module<adapt_to_device>},
                          {"drop-strict-math", on_functions<drop_strict_math>},
                          {"rewrite-vector-builtins", on_functions<rewrite_vector_builtins>},
                          {"bound-library-recursion", on_module<bound_library_recursion>},
                          {"prepare-library-calls", on_module<prepare_library_calls>},
                          {"link-common-library", on_unit<link_common_library>},
                          {"static-group-variables", on_functions<make_group_variables_static>},
                          {"keep-variables", on_module<keep_users_variables>},
                          {"lower-hierarchical", on_module<lower_hierarchical_kernels>},
                          {"choose-inlining", on_module<choose_inlining>},
                          {"settle-calls", on_unit<settle_calls>},
                          {"set-aside-alias-scopes", on_functions<set_aside_alias_scopes>},
                          {"name-chosen-variables", on_module<name_chosen_variables>},
                          {"resolve-intrinsics", on_unit<resolve_intrinsics>},
                          {"ask-for-full-unrolling", on_functions<ask_for_full_unrolling>},
                          {"make-tables", on_functions<make_tables_of_fixed_arrays>},
                          {"resolve-print-buffer", on_unit<resolve_print_buffer>},
                          {"find-facts", on_unit<find_facts>}};

constexpr StringRef tidy = "function(adce),globaldce,strip-dead-prototypes";

constexpr StringRef prune = "function(sroa,instsimplify,simplifycfg),globaldce";

constexpr StringRef simplify =
    "function(loop(loop-deletion,loop-unroll-full),sroa,early-cse<memssa>,instcombine<no-verify-"
    "fixpoint>,simplifycfg,gvn,sccp,dse,adce,"
    "instcombine<no-verify-fixpoint>,simplifycfg),globaldce,cgscc(function-attrs),"
    "strip-dead-prototypes,strip-dead-debug-info";

} // namespace

ArrayRef<pass> neutral_passes() { return table; }

Expected<std::vector<violation>> make_neutral(unit &code, bool keeps_variables) {
  const auto run = [&](ArrayRef<StringRef> steps) { return run_steps(code, table, steps); };
  SPOKE_TRY(run({"require-declared-aspects", "adapt-to-device", "drop-strict-math",
                 "rewrite-vector-builtins", "bound-library-recursion", "prepare-library-calls",
                 "globaldce", "link-common-library", "adapt-to-device", "static-group-variables"}));
  if (keeps_variables) SPOKE_TRY(run({"keep-variables"}));
  SPOKE_TRY(run({"lower-hierarchical", prune, "choose-inlining", inline_everything, "settle-calls",
                 "set-aside-alias-scopes", "name-chosen-variables", "resolve-intrinsics"}));
  SPOKE_TRY(keeps_variables ? run({tidy})
                            : run({"ask-for-full-unrolling", simplify, "make-tables"}));
  SPOKE_TRY(run({"resolve-print-buffer", "strip-dead-prototypes"}));

  std::vector<violation> violations = check_kernels(code);
  if (!violations.empty()) return violations;
  if (!code.options.keeps_positions()) StripDebugInfo(code.ir);
  if (!keeps_variables) SPOKE_TRY(run({"find-facts"}));
  SPOKE_TRY(verify(code.ir));
  return violations;
}

} // namespace spoke::compiler
